use std::ffi::{CString, c_char, c_void};
use std::ptr::null_mut;

use engine::Session;

use crate::boundary::{self, UserData, guard, guard_status};
use crate::status::chuhe_status;

/// An engine behind the UCI and UCCI text protocols. A process may hold many.
pub struct chuhe_session(Session);

/// Creates a session, which the caller owns and frees with `chuhe_session_free`.
/// Returns null if `on_line` is null, or if memory or threads have run out.
///
/// `on_line` gets each line of output as UTF-8 with no line ending, valid until it returns. It runs on a
/// thread of the session's, one call at a time, and may itself send to the session or free it.
///
/// # Safety
/// `on_line` must be fit to call with `user` on another thread until the session is freed. It must not
/// throw or jump out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_session_new(
    on_line: Option<unsafe extern "C" fn(user: *mut c_void, line: *const c_char)>,
    user: *mut c_void,
) -> *mut chuhe_session {
    guard(null_mut(), || {
        let (Some(on_line), user) = (on_line, UserData::new(user)) else { return null_mut() };
        let session = Session::new(move |line| {
            if let Ok(line) = CString::new(line) {
                // SAFETY: the caller promises this callback, and the line outlives the call.
                unsafe { on_line(user.pointer(), line.as_ptr()) }
            }
        });
        session.map_or(null_mut(), |session| boundary::into_handle(chuhe_session(session)))
    })
}

/// Queues a line of UTF-8, of at most 1 MiB, and returns without waiting for it. The line is copied.
/// Any thread may call this.
///
/// `CHUHE_OK` means that the line was taken. If the engine then refuses the command, it says why in an
/// `info string error:` line.
///
/// # Safety
/// `session` is null or has not been freed, and `line` is null or ends in a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_session_send(
    session: *mut chuhe_session,
    line: *const c_char,
) -> chuhe_status {
    guard_status(|| {
        // SAFETY: as the caller promises.
        let (session, line) = unsafe { (boundary::borrow(session)?, boundary::bytes(line)?) };
        Ok(session.0.send(line)?)
    })
}

/// Stops any search, waits for the session's threads, and frees it. Lines that are still queued are dropped,
/// and `on_line` is never called again. Null is ignored.
///
/// A running `on_line` is waited for, so do not hold a lock that it takes. From inside `on_line` this does
/// not wait: the threads end once the callback returns.
///
/// # Safety
/// `session` is null or has not been freed. No other thread may be inside a call on it, save the callback's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_session_free(session: *mut chuhe_session) {
    guard((), || {
        // The callback may be sending through this handle, so it must be over before the handle goes.
        // SAFETY: as the caller promises.
        if let Ok(session) = unsafe { boundary::borrow(session) } {
            session.0.close();
        }
        // SAFETY: as the caller promises, and the callback is no longer using it.
        unsafe { boundary::free(session) }
    });
}
