use engine::{Error, ErrorKind};

/// What a call came to. Later versions may add values, all of them failures.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum chuhe_status {
    /// Success.
    CHUHE_OK = 0,
    /// A pointer that must not be null is null.
    CHUHE_NULL_POINTER = 1,
    /// The line is not UTF-8, or the session has had `quit`.
    CHUHE_INVALID_COMMAND = 2,
    /// An input is past a stated limit.
    CHUHE_TOO_LARGE = 3,
    /// The call cannot be served now, and may be tried again.
    CHUHE_BUSY = 4,
    /// A bug in Chuhe.
    CHUHE_INTERNAL = 5,
}

impl From<Error> for chuhe_status {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::InvalidCommand => Self::CHUHE_INVALID_COMMAND,
            ErrorKind::TooLarge => Self::CHUHE_TOO_LARGE,
            ErrorKind::Busy => Self::CHUHE_BUSY,
            _ => Self::CHUHE_INTERNAL,
        }
    }
}
