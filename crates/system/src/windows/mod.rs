//! The calls of Windows.

mod console;
mod identity;
mod job;
mod parent;
mod rights;
mod strain;

use std::os::windows::io::{FromRawHandle, OwnedHandle};

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};

pub use console::{Console, keep_streams_from_children};
pub use identity::lasting_id;
pub(crate) use job::set_limits;
pub use parent::Parent;
pub use rights::{gives_rights_to_others, restrict_to_owner};
pub(crate) use strain::is_on_battery;
pub use strain::lower_priority;

/// Takes over the handle that a call has returned, unless the call failed.
///
/// # Safety
///
/// Nothing else may close the handle.
unsafe fn owned(handle: HANDLE) -> Option<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return None;
    }
    // SAFETY: the handle is valid, and the caller has given it up.
    Some(unsafe { OwnedHandle::from_raw_handle(handle) })
}
