//! Runs other programs.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::error::Result;
use crate::text::read_text;

/// Runs a program and returns what it prints. There is nothing if the output is not text, is over
/// the size limit, or does not end in time.
pub(crate) fn output_within(command: &mut Command, timeout: Duration) -> Result<Option<String>> {
    let mut child = hide_console(command)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let output = child.stdout.take();
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let text = output.and_then(|output| read_text(output).ok());
        sender.send(text)
    });
    let text = receiver.recv_timeout(timeout).ok().flatten();
    _ = child.kill();
    _ = child.wait();
    Ok(text)
}

/// Starts a program that outlives this one and its terminal.
pub fn start_apart(command: &mut Command) -> std::io::Result<()> {
    tomc_system::keep_streams_from_children();
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = hide_console(command)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    // A child that nobody waits for stays in the process table after it ends.
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// Keeps Windows from flashing a console for the program.
pub fn hide_console(command: &mut Command) -> &mut Command {
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
    }
    command
}
