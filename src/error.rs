//! The one error type of the crate.

use std::fmt;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A FEN is malformed, or its position is impossible.
    InvalidPosition,
    /// A move or square is malformed, or the move is illegal.
    InvalidMove,
    /// An option is unknown, or its value is not allowed.
    InvalidOption,
    /// A net is cut short, damaged or of an unsupported format.
    InvalidNet,
    /// A protocol line is unknown or malformed.
    InvalidCommand,
    /// An input is past a stated limit.
    TooLarge,
    /// A file could not be read.
    Io,
    /// The system refused memory or a thread.
    OutOfResources,
    /// The engine is searching.
    Busy,
    /// The engine has been closed.
    Closed,
    /// A bug in Chuhe, or a panic in a callback.
    Internal,
    /// A game record is malformed or cut short.
    InvalidRecord,
    /// A book is cut short, damaged or of an unknown format.
    InvalidBook,
    /// The cloud book is out of reach, or its reply makes no sense.
    CloudFailed,
    /// An endgame table is missing, damaged or of an unknown format, or a name stands for no ending.
    InvalidTable,
    /// The host's callback stopped the work.
    Stopped,
}

/// A failure, with a message that names the cause. The object that reported it is unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn no_memory(purpose: &str) -> Self {
        Self::new(ErrorKind::OutOfResources, format!("cannot allocate memory for {purpose}"))
    }

    /// Says where the failure happened, ahead of its cause.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns an error of the named kind with a formatted message.
macro_rules! refuse {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::error::Error::new($crate::error::ErrorKind::$kind, format!($($message)+)))
    };
}
pub(crate) use refuse;

/// A user's text made fit for a message: quoted, short and on one line.
pub fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 200;
    let shown: String = text.chars().take(MAX_CHARS).map(|c| if c.is_control() { '?' } else { c }).collect();
    let ellipsis = if text.chars().nth(MAX_CHARS).is_some() { "..." } else { "" };
    format!("\"{shown}{ellipsis}\"")
}
