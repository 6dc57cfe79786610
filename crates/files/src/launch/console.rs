//! Opens a console window for an assistant, on Windows.
//!
//! A program that we start gets our standard streams even in a new console, and the desktop app's
//! lead nowhere. So our own program is started there first, and gives the assistant the console's.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;

use tomc_system::Console;

use super::command::Launch;
use crate::places::Places;

/// Our program calls [`host_assistant`] when this is its first argument.
pub const HOST_ASSISTANT: &str = "host-assistant";
const CREATE_NEW_CONSOLE: u32 = 0x10;

/// The command that opens the window.
pub(super) fn window_for(launch: &Launch, _: &Places, our_program: &Path) -> io::Result<Command> {
    File::create_new(launch.start_file())?;
    let mut command = Command::new(our_program);
    command
        .arg(HOST_ASSISTANT)
        .args([&launch.brief_folder, &launch.project, &launch.program])
        .args(&launch.arguments)
        .env("PATH", &launch.path)
        .creation_flags(CREATE_NEW_CONSOLE);
    Ok(command)
}

/// Runs an assistant in this process's console, and then deletes its brief. The arguments are those
/// that follow [`HOST_ASSISTANT`].
pub fn host_assistant(arguments: &[OsString]) -> io::Result<()> {
    let [brief_folder, project, program, arguments @ ..] = arguments else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let launch = Launch {
        program: program.into(),
        arguments: arguments.to_vec(),
        path: std::env::var_os("PATH").unwrap_or_default(),
        project: project.into(),
        brief_folder: brief_folder.into(),
    };
    let mut console = Console::open()?;
    let mut assistant = launch
        .command()
        .stdin(console.keyboard.try_clone()?)
        .stdout(console.screen.try_clone()?)
        .stderr(console.screen.try_clone()?)
        .spawn()?;
    // This also fails for a folder that holds no brief, which is then not deleted.
    fs::remove_file(launch.start_file())?;
    let status = assistant.wait()?;
    _ = fs::remove_dir_all(&launch.brief_folder);
    if !status.success() {
        // The window stays open until Enter is pressed, so that the failure can be read.
        writeln!(console.screen, "{status}")?;
        BufReader::new(console.keyboard).read_line(&mut String::new())?;
    }
    Ok(())
}
