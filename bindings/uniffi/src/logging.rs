use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::error::{ChuheError, ListenerError};

/// How much a message matters. A level lets through itself and those before it.
#[derive(uniffi::Enum)]
pub enum LogLevel {
    Off,
    Error,
    Warn,
    Info,
    Debug,
}

/// Gets the library's log, on any thread. What it throws is ignored.
#[uniffi::export(callback_interface)]
pub trait LogListener: Send + Sync {
    fn on_log(&self, level: LogLevel, message: String) -> Result<(), ListenerError>;
}

struct Logger(Box<dyn LogListener>);

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        // uniffi may log about a callback, which would call this one again.
        metadata.target().starts_with("chuhe")
    }

    fn log(&self, record: &Record<'_>) {
        let level = match record.level() {
            Level::Error => LogLevel::Error,
            Level::Warn => LogLevel::Warn,
            Level::Info => LogLevel::Info,
            Level::Debug | Level::Trace => LogLevel::Debug,
        };
        if self.enabled(record.metadata()) {
            let _ = self.0.on_log(level, record.args().to_string());
        }
    }

    fn flush(&self) {}
}

/// Sends the whole process's log to `listener`, at the level Info. This works once. On Android the log goes
/// to logcat instead, unless this comes before the first engine or session.
#[uniffi::export]
fn set_log_listener(listener: Box<dyn LogListener>) -> Result<(), ChuheError> {
    log::set_boxed_logger(Box::new(Logger(listener)))
        .map_err(|_| ChuheError::Busy("the log already goes elsewhere".into()))?;
    log::set_max_level(LevelFilter::Info);
    Ok(())
}

/// Sets the level of the whole process's log, once that has somewhere to go.
#[uniffi::export]
fn set_log_level(level: LogLevel) {
    log::set_max_level(LevelFilter::iter().nth(level as usize).unwrap_or(LevelFilter::Off));
}

/// On Android, sends the log to logcat unless it already goes elsewhere.
pub fn default_to_logcat() {
    #[cfg(target_os = "android")]
    {
        let logger = android_logger::AndroidLogger::new(android_logger::Config::default().with_tag("chuhe"));
        if log::set_boxed_logger(Box::new(logger)).is_ok() {
            log::set_max_level(LevelFilter::Info);
        }
    }
}
