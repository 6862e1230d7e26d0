//! The panic boundary, and every conversion between C's pointers and Rust's values.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::status::chuhe_status;

/// Wraps the body of every exported function, so that no panic reaches C.
pub fn guard<R>(on_panic: R, body: impl FnOnce() -> R) -> R {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(on_panic)
}

pub fn guard_status(body: impl FnOnce() -> Result<(), chuhe_status>) -> chuhe_status {
    guard(chuhe_status::CHUHE_INTERNAL, || body().err().unwrap_or(chuhe_status::CHUHE_OK))
}

pub fn into_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// # Safety
/// `handle` is null, or came from [`into_handle`] and is not freed during `'a`.
pub unsafe fn borrow<'a, T>(handle: *const T) -> Result<&'a T, chuhe_status> {
    // SAFETY: as the caller promises.
    unsafe { handle.as_ref() }.ok_or(chuhe_status::CHUHE_NULL_POINTER)
}

/// # Safety
/// `handle` is null, or came from [`into_handle`] and is never used again.
pub unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: as the caller promises.
        drop(unsafe { Box::from_raw(handle) });
    }
}

/// # Safety
/// `text` is null, or ends in a NUL and does not change during `'a`.
pub unsafe fn bytes<'a>(text: *const c_char) -> Result<&'a [u8], chuhe_status> {
    // SAFETY: as the caller promises.
    (!text.is_null())
        .then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
        .ok_or(chuhe_status::CHUHE_NULL_POINTER)
}

/// The host's own pointer, which is only ever handed back to it.
#[derive(Clone, Copy)]
pub struct UserData(*mut c_void);

// SAFETY: Rust never reads through it, and the header says on which thread the host gets it back.
unsafe impl Send for UserData {}

impl UserData {
    pub fn new(pointer: *mut c_void) -> Self {
        Self(pointer)
    }

    pub fn pointer(self) -> *mut c_void {
        self.0
    }
}
