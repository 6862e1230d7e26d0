use std::fmt;

use chuhe::ErrorKind;

/// A failure, with a message that names the cause. The object that reported it is unchanged.
/// Later versions may add cases.
#[derive(Clone, Debug, uniffi::Error)]
#[uniffi(flat_error)]
pub enum ChuheError {
    /// A FEN is malformed, or its position is impossible.
    InvalidPosition(String),
    /// A move is malformed or illegal.
    InvalidMove(String),
    /// An option is unknown, or its value is not allowed.
    InvalidOption(String),
    /// A net is cut short, damaged or of an unsupported format.
    InvalidNet(String),
    /// A game record is malformed or cut short.
    InvalidRecord(String),
    /// A book is cut short, damaged or of an unknown format.
    InvalidBook(String),
    /// The cloud book's reply makes no sense.
    CloudFailed(String),
    /// A session's line was not taken.
    InvalidCommand(String),
    /// An argument is out of range.
    InvalidArgument(String),
    /// An input is past a stated limit.
    TooLarge(String),
    /// A file could not be read or written.
    Io(String),
    /// The system refused memory or a thread.
    OutOfResources(String),
    /// The call cannot be served now, as when the engine is searching.
    Busy(String),
    /// The engine has been shut down.
    Closed(String),
    /// The search's listener threw, which stopped the search.
    Listener(String),
    /// A bug in Chuhe.
    Internal(String),
    /// An endgame table is missing, damaged or wrong, or a name stands for no ending.
    InvalidTable(String),
    /// A listener asked for the work to stop.
    Stopped(String),
}

impl fmt::Display for ChuheError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::InvalidPosition(message)
        | Self::InvalidMove(message)
        | Self::InvalidOption(message)
        | Self::InvalidNet(message)
        | Self::InvalidRecord(message)
        | Self::InvalidBook(message)
        | Self::CloudFailed(message)
        | Self::InvalidCommand(message)
        | Self::InvalidArgument(message)
        | Self::TooLarge(message)
        | Self::Io(message)
        | Self::OutOfResources(message)
        | Self::Busy(message)
        | Self::Closed(message)
        | Self::Listener(message)
        | Self::InvalidTable(message)
        | Self::Stopped(message)
        | Self::Internal(message)) = self;
        f.write_str(message)
    }
}

impl From<chuhe::Error> for ChuheError {
    fn from(error: chuhe::Error) -> Self {
        let case = match error.kind() {
            ErrorKind::InvalidPosition => Self::InvalidPosition,
            ErrorKind::InvalidMove => Self::InvalidMove,
            ErrorKind::InvalidOption => Self::InvalidOption,
            ErrorKind::InvalidNet => Self::InvalidNet,
            ErrorKind::InvalidCommand => Self::InvalidCommand,
            ErrorKind::InvalidRecord => Self::InvalidRecord,
            ErrorKind::InvalidBook => Self::InvalidBook,
            ErrorKind::CloudFailed => Self::CloudFailed,
            ErrorKind::TooLarge => Self::TooLarge,
            ErrorKind::Io => Self::Io,
            ErrorKind::OutOfResources => Self::OutOfResources,
            ErrorKind::Busy => Self::Busy,
            ErrorKind::Closed => Self::Closed,
            ErrorKind::InvalidTable => Self::InvalidTable,
            ErrorKind::Stopped => Self::Stopped,
            _ => Self::Internal,
        };
        case(error.to_string())
    }
}

/// What a listener's exception becomes on its way through the library. A listener may throw anything.
#[derive(Debug, uniffi::Error)]
pub enum ListenerError {
    Failed { reason: String },
}

impl fmt::Display for ListenerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Failed { reason } = self;
        write!(f, "the listener threw: {reason}")
    }
}

impl From<uniffi::UnexpectedUniFFICallbackError> for ListenerError {
    fn from(error: uniffi::UnexpectedUniFFICallbackError) -> Self {
        Self::Failed { reason: error.reason }
    }
}

/// Checks a number that the host gave in a wider or a signed type.
pub fn in_range<T: TryFrom<i64>>(name: &str, number: impl Into<i64>) -> Result<T, ChuheError> {
    let number = number.into();
    T::try_from(number).map_err(|_| ChuheError::InvalidArgument(format!("{name} cannot be {number}")))
}
