//! Copies text from a command that is about to end.

use arboard::Clipboard;
use tomc_ops::{Code, Error, Result};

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
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    if !crate::has_display() {
        return Err(refused("there is no display."));
    }
    let start = || {
        let mut holder = Command::new(std::env::current_exe()?);
        holder
            .arg("hold-clipboard")
            .current_dir("/")
            .process_group(0);
        let mut holder = holder
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        holder
            .stdin
            .take()
            .map(|mut input| input.write_all(text.as_bytes()))
            .transpose()?;
        holder
            .stdout
            .take()
            .and_then(|output| BufReader::new(output).lines().next())
            .transpose()
    };
    start()
        .map_err(refused)?
        .map(drop)
        .ok_or_else(|| refused("the display could not be reached."))
}

/// Copies stdin, prints a line to say so, and stays until something else is copied or the display is gone.
pub(super) fn hold() -> Result<()> {
    let text = tomc_ops::read_input(std::io::stdin())?;
    let mut clipboard = Clipboard::new().map_err(refused)?;
    clipboard.set_text(&text).map_err(refused)?;
    _ = std::io::Write::write_all(&mut std::io::stdout(), b"copied\n");
    // The library's own wait never ends if the display goes away.
    while clipboard.get_text().is_ok_and(|held| held == text) {
        std::thread::sleep(std::time::Duration::from_secs(2));
    }
    Ok(())
}
