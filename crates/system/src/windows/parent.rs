//! The process that started this one.

use std::os::windows::io::{AsRawHandle, OwnedHandle};

use windows_sys::Win32::Foundation::WAIT_OBJECT_0;
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

use super::handle::owned;

/// The process that started this one. It is held by a handle, since Windows soon reuses an id.
#[derive(Debug)]
pub struct Parent(OwnedHandle);

impl Parent {
    /// There is none if it is gone already, or may not be watched.
    pub fn find() -> Option<Self> {
        let id = parent_id()?;
        // SAFETY: the call takes no pointer, and the handle is new.
        unsafe { owned(OpenProcess(PROCESS_SYNCHRONIZE, 0, id)) }.map(Self)
    }

    pub fn is_alive(&self) -> bool {
        // SAFETY: the handle is open for as long as `self` lives.
        unsafe { WaitForSingleObject(self.0.as_raw_handle(), 0) != WAIT_OBJECT_0 }
    }
}

fn parent_id() -> Option<u32> {
    // SAFETY: the call takes no pointer, and the handle is new.
    let processes = unsafe { owned(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0)) }?;
    let mut entry = PROCESSENTRY32W {
        dwSize: size_of::<PROCESSENTRY32W>() as u32,
        ..Default::default()
    };
    // SAFETY: the handle is open, and the entry states its own size.
    let mut has_entry = unsafe { Process32FirstW(processes.as_raw_handle(), &mut entry) } != 0;
    while has_entry {
        if entry.th32ProcessID == std::process::id() {
            return Some(entry.th32ParentProcessID);
        }
        // SAFETY: as for the first entry.
        has_entry = unsafe { Process32NextW(processes.as_raw_handle(), &mut entry) } != 0;
    }
    None
}
