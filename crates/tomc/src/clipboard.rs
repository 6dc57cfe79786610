//! Copies text from a command that is about to end.

use std::io::{self, Write};
use std::time::Duration;

use arboard::Clipboard;
use tomc_ops::{Code, Error, Result};

/// The holder looks this often whether the clipboard still has its text.
const HOLD_POLL_INTERVAL: Duration = Duration::from_secs(2);

fn refused(cause: impl std::fmt::Display) -> Error {
    Error::new(
        Code::ClipboardUnavailable,
        format!("The clipboard did not take the handoff: {cause}"),
        "Leave out --copy to print it.",
    )
}

#[cfg(not(target_os = "linux"))]
pub(super) fn copy(text: &str) -> Result<()> {
    Clipboard::new()
        .and_then(|mut clipboard| clipboard.set_text(text))
        .map_err(refused)
}

/// On Linux copied text lives in a process, so one is left behind to [`hold`] it.
#[cfg(target_os = "linux")]
pub(super) fn copy(text: &str) -> Result<()> {
    if !crate::has_display() {
        return Err(refused("there is no display."));
    }
    let has_copied = start_holder(text).map_err(refused)?;
    if !has_copied {
        return Err(refused("the display could not be reached."));
    }
    Ok(())
}

/// Starts `tomc hold-clipboard` on the text, and returns whether it says that it has copied it.
#[cfg(target_os = "linux")]
fn start_holder(text: &str) -> io::Result<bool> {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    // The holder keeps no folder in use, and with a group of its own it outlives the terminal.
    let mut holder = Command::new(std::env::current_exe()?)
        .arg("hold-clipboard")
        .current_dir("/")
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    if let Some(mut input) = holder.stdin.take() {
        input.write_all(text.as_bytes())?;
    }
    let mut confirmation = String::new();
    if let Some(output) = holder.stdout.take() {
        BufReader::new(output).read_line(&mut confirmation)?;
    }
    Ok(!confirmation.is_empty())
}

/// Copies stdin, and prints a line to say so. It then stays until something else is copied or the
/// display is gone.
pub(super) fn hold() -> Result<()> {
    let text = tomc_ops::read_input(io::stdin())?;
    let mut clipboard = Clipboard::new().map_err(refused)?;
    clipboard.set_text(&text).map_err(refused)?;
    _ = io::stdout().write_all(b"copied\n");
    // The library's own wait never ends if the display goes away.
    while clipboard.get_text().is_ok_and(|held| held == text) {
        std::thread::sleep(HOLD_POLL_INTERVAL);
    }
    Ok(())
}
