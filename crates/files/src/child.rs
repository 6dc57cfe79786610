//! Running another program for its output.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::Result;

/// What it prints; or nothing if that is not text within the limit, or does not end in time.
pub(crate) fn output_within(command: &mut Command, patience: Duration) -> Result<Option<String>> {
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, crate::CREATE_NO_WINDOW);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (output, (done, finished)) = (child.stdout.take(), mpsc::channel());
    std::thread::spawn(move || done.send(output.and_then(|output| crate::read_text(output).ok())));
    let text = finished.recv_timeout(patience).ok().flatten();
    _ = child.kill();
    _ = child.wait();
    Ok(text)
}
