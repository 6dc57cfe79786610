//! Owns the handles that Windows returns.

use std::os::windows::io::{FromRawHandle, OwnedHandle};

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};

/// Takes over the handle that a call has returned, unless the call failed.
///
/// # Safety
///
/// Nothing else may close the handle.
pub(super) unsafe fn owned(handle: HANDLE) -> Option<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return None;
    }
    // SAFETY: the handle is valid, and the caller has given it up.
    Some(unsafe { OwnedHandle::from_raw_handle(handle) })
}
