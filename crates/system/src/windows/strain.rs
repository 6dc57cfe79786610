//! The battery, and this process's priority.

use windows_sys::Win32::System::Power::{GetSystemPowerStatus, SYSTEM_POWER_STATUS};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, IDLE_PRIORITY_CLASS, SetPriorityClass,
};

pub(crate) fn is_on_battery() -> bool {
    const OFF_MAINS: u8 = 0;
    let mut status = SYSTEM_POWER_STATUS::default();
    // SAFETY: `status` is a place of the right type, and outlives the call.
    let is_known = unsafe { GetSystemPowerStatus(&raw mut status) } != 0;
    is_known && status.ACLineStatus == OFF_MAINS
}

/// Lets every other program go first.
pub fn lower_priority() {
    // SAFETY: the handle of the current process is always valid.
    unsafe { SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS) };
}
