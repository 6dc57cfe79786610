//! This process's standard streams and its console.

use std::fs::File;
use std::io;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{
    AllocConsole, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
};

/// Keeps a child that is given other streams from holding ours open as well.
///
/// A child gets every handle that can be inherited. Whoever reads our output would then wait for a
/// background worker to end.
pub fn keep_streams_from_children() {
    for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        // SAFETY: neither call takes a pointer, and the second fails harmlessly on a missing stream.
        unsafe { SetHandleInformation(GetStdHandle(stream), HANDLE_FLAG_INHERIT, 0) };
    }
}

/// The keyboard and the screen of this process's console, wherever its standard streams lead.
#[derive(Debug)]
pub struct Console {
    pub keyboard: File,
    pub screen: File,
}

impl Console {
    /// Makes a console first if the process has none, as the desktop app has not.
    pub fn open() -> io::Result<Self> {
        // SAFETY: it takes no argument, and fails harmlessly if there is a console already.
        unsafe { AllocConsole() };
        // A program can only read and set a console's mode through a handle that has both rights.
        let open = |device| File::options().read(true).write(true).open(device);
        Ok(Self {
            keyboard: open("CONIN$")?,
            screen: open("CONOUT$")?,
        })
    }
}
