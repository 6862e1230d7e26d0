//! Chess on a torus, with the feature `torus`.

use std::ffi::{c_char, c_void};

use crate::boundary::{attempt, create};
use crate::session::{chuhe_session, forward};
use crate::status::{chuhe_error, chuhe_status};

/// Creates a session that speaks UCI for western chess on a torus, a cylinder or a flat board. You own
/// `*session`, and use it as one from `chuhe_session_new`. Any thread.
///
/// Only a library built with the feature `torus` has this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_torus_session_new(
    on_line: Option<unsafe extern "C" fn(user: *mut c_void, line: *const c_char)>,
    user: *mut c_void,
    session: *mut *mut chuhe_session,
    error: *mut chuhe_error,
) -> chuhe_status {
    let open = || Ok(chuhe_session(chuhe_torus::session(forward(on_line, user)?)?));
    // SAFETY: the header's rules.
    unsafe { attempt(error, || create(session, open)) }
}
