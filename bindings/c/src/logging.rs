use std::ffi::{CString, c_char, c_void};

use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::boundary::{UserData, attempt};
use crate::status::chuhe_status::{self, *};
use crate::status::{Failure, chuhe_error};

/// How much a message matters. A level lets through itself and those before it.
#[repr(i32)]
pub enum chuhe_log_level {
    #[expect(dead_code, reason = "only hosts name it")]
    CHUHE_LOG_OFF = 0,
    CHUHE_LOG_ERROR = 1,
    CHUHE_LOG_WARN = 2,
    CHUHE_LOG_INFO = 3,
    CHUHE_LOG_DEBUG = 4,
}

struct Logger(unsafe extern "C" fn(*mut c_void, chuhe_log_level, *const c_char), UserData);

impl Log for Logger {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        let level = match record.level() {
            Level::Error => chuhe_log_level::CHUHE_LOG_ERROR,
            Level::Warn => chuhe_log_level::CHUHE_LOG_WARN,
            Level::Info => chuhe_log_level::CHUHE_LOG_INFO,
            Level::Debug | Level::Trace => chuhe_log_level::CHUHE_LOG_DEBUG,
        };
        if let Ok(message) = CString::new(record.args().to_string()) {
            // SAFETY: the host promised this callback for good, and the message outlives the call.
            unsafe { self.0(self.1.pointer(), level, message.as_ptr()) }
        }
    }

    fn flush(&self) {}
}

/// Sends the whole process's log to `on_log`, at `CHUHE_LOG_INFO`. Until then nothing is logged.
///
/// This works once: `on_log` and `user` must stay valid for good, and a second call gets `CHUHE_BUSY`.
/// `on_log` runs on any thread, on several at once too. Its message is valid until it returns. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_log_set_callback(
    on_log: Option<unsafe extern "C" fn(user: *mut c_void, level: chuhe_log_level, message: *const c_char)>,
    user: *mut c_void,
    error: *mut chuhe_error,
) -> chuhe_status {
    let install = || {
        let on_log = on_log.ok_or_else(|| Failure::new(CHUHE_NULL_POINTER, "on_log is null"))?;
        log::set_boxed_logger(Box::new(Logger(on_log, UserData::new(user))))
            .map_err(|_| Failure::new(CHUHE_BUSY, "the log already has a callback"))?;
        log::set_max_level(LevelFilter::Info);
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { attempt(error, install) }
}

/// Sets the `chuhe_log_level` of the whole process. A value out of range counts as the nearest. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn chuhe_log_set_level(level: i32) {
    log::set_max_level(LevelFilter::iter().nth(level.max(0) as usize).unwrap_or(LevelFilter::max()));
}
