//! Copies text from a program that may be about to end, or may run on another computer.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use arboard::Clipboard;
use ratatui::crossterm::clipboard::CopyToClipboard;
use ratatui::crossterm::execute;
use tomc_messages::{Message, message};
use tomc_ops::{Code, Error, Result};

/// The holder looks this often whether the clipboard still has its text.
const HOLD_POLL_INTERVAL: Duration = Duration::from_secs(2);

/// The way that a copied text took.
pub(crate) enum Route {
    System,
    /// The terminal was asked to copy it, and does not say whether it has.
    Terminal,
}

/// Over SSH, or without a display, only the user's terminal can reach their clipboard.
pub(crate) fn copy(text: &str) -> Result<Route> {
    let is_remote = env::var_os("SSH_CONNECTION").is_some();
    if is_remote && ask_terminal(text) {
        return Ok(Route::Terminal);
    }
    match copy_to_system(text) {
        Ok(()) => Ok(Route::System),
        Err(_) if ask_terminal(text) => Ok(Route::Terminal),
        Err(error) => Err(error),
    }
}

/// Sends the text with the sequence OSC 52, and returns whether there was a terminal to send it to.
fn ask_terminal(text: &str) -> bool {
    let request = CopyToClipboard::to_clipboard_from(text);
    let is_sent = if io::stdout().is_terminal() {
        execute!(io::stdout(), request).is_ok()
    } else {
        io::stderr().is_terminal() && execute!(io::stderr(), request).is_ok()
    };
    if is_sent && env::var_os("TMUX").is_some() {
        _ = ask_tmux(text);
    }
    is_sent
}

/// By default tmux ignores the sequence from a program within it, but sends its own buffer on.
fn ask_tmux(text: &str) -> io::Result<()> {
    let mut tmux = Command::new("tmux")
        .args(["load-buffer", "-w", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let written = tmux
        .stdin
        .take()
        .map(|mut input| input.write_all(text.as_bytes()));
    tmux.wait()?;
    written.unwrap_or(Ok(()))
}

fn refused(cause: Message) -> Error {
    Error::new(
        Code::ClipboardUnavailable,
        message!(cli.clipboard_refused, cause),
        message!(cli.clipboard_refused_fix),
    )
}

fn failed(error: impl std::fmt::Display) -> Error {
    refused(Message::verbatim(error))
}

#[cfg(not(target_os = "linux"))]
fn copy_to_system(text: &str) -> Result<()> {
    Clipboard::new()
        .and_then(|mut clipboard| clipboard.set_text(text))
        .map_err(failed)
}

/// On Linux copied text lives in a process, so one is left behind to [`hold`] it.
#[cfg(target_os = "linux")]
fn copy_to_system(text: &str) -> Result<()> {
    if !crate::has_display() {
        return Err(refused(message!(cli.clipboard_no_display)));
    }
    let has_copied = start_holder(text).map_err(failed)?;
    if !has_copied {
        return Err(refused(message!(cli.clipboard_unreachable)));
    }
    Ok(())
}

/// Starts `tomc hold-clipboard` on the text, and returns whether it says that it has copied it.
#[cfg(target_os = "linux")]
fn start_holder(text: &str) -> io::Result<bool> {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;

    // The holder keeps no folder in use, and with a group of its own it outlives the terminal.
    let mut holder = Command::new(env::current_exe()?)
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
pub(crate) fn hold() -> Result<()> {
    let text = tomc_ops::read_input(io::stdin())?;
    let mut clipboard = Clipboard::new().map_err(failed)?;
    clipboard.set_text(&text).map_err(failed)?;
    _ = io::stdout().write_all(b"copied\n");
    // The library's own wait never ends if the display goes away.
    while clipboard.get_text().is_ok_and(|held| held == text) {
        std::thread::sleep(HOLD_POLL_INTERVAL);
    }
    Ok(())
}
