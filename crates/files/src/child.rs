//! Running another program.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::Result;

/// What it prints; or nothing if that is not text within the limit, or does not end in time.
pub(crate) fn output_within(command: &mut Command, patience: Duration) -> Result<Option<String>> {
    crate::hide_console(command);
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (output, (done, finished)) = (child.stdout.take(), mpsc::channel());
    std::thread::spawn(move || done.send(output.and_then(|output| crate::read_text(output).ok())));
    let text = finished.recv_timeout(patience).ok().flatten();
    _ = child.kill();
    _ = child.wait();
    Ok(text)
}

/// Starts a program that outlives this one and its terminal.
pub fn start_apart(command: &mut Command) -> std::io::Result<()> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    crate::hide_console(command);
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// Keeps Windows from flashing a console for the program.
pub fn hide_console(command: &mut Command) -> &mut Command {
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x0800_0000);
    command
}
