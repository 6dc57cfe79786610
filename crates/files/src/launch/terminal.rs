//! Opens a terminal window for an assistant, on Linux and macOS.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tomc_messages::message;

use super::command::Launch;
use crate::places::{Places, System};

/// The command that opens the window. Our own program has no part in it.
pub(super) fn window_for(launch: &Launch, places: &Places, _: &Path) -> io::Result<Command> {
    let script = write_script(launch)?;
    // macOS opens a `.command` file in Terminal, or in whichever app the user has chosen for those.
    let mut command = if places.system == System::MacOs {
        Command::new("/usr/bin/open")
    } else {
        terminal_command(places)?
    };
    command.arg(script).process_group(0);
    Ok(command)
}

/// Terminals differ in how they pass on arguments, the folder and the environment, but all can
/// run one file.
fn write_script(launch: &Launch) -> io::Result<PathBuf> {
    let quoted = |words: &[&OsStr]| {
        shlex::bytes::try_join(words.iter().map(|word| word.as_bytes())).map_err(io::Error::other)
    };
    let mut command = vec![launch.program.as_os_str()];
    command.extend(launch.arguments.iter().map(OsString::as_os_str));
    let script = launch.start_file();
    let lines = [
        &b"#!/bin/sh\nexport PATH=\"$PATH\":"[..],
        &quoted(&[&launch.path])?,
        b"\n/bin/rm -f ",
        &quoted(&[script.as_os_str()])?,
        b"\ncd ",
        &quoted(&[launch.project.as_os_str()])?,
        b" && ",
        &quoted(&command)?,
        // The window stays open on a failure, so that it can be read.
        b" || read -r _\nrm -rf ",
        &quoted(&[launch.brief_folder.as_os_str()])?,
        b"\n",
    ];
    let mut file = std::fs::File::options()
        .write(true)
        .create_new(true)
        .mode(0o700)
        .open(&script)?;
    io::Write::write_all(&mut file, &lines.concat())?;
    Ok(script)
}

/// The user's own terminal, or else the first installed one, ready to be given a command.
fn terminal_command(places: &Places) -> io::Result<Command> {
    /// Each terminal comes with the arguments that precede a command.
    const TERMINALS: [(&str, &[&str]); 12] = [
        ("xdg-terminal-exec", &[]),
        ("x-terminal-emulator", &["-e"]),
        ("ptyxis", &["--new-window", "--"]),
        ("gnome-terminal", &["--"]),
        ("konsole", &["-e"]),
        ("xfce4-terminal", &["-x"]),
        ("ghostty", &["-e"]),
        ("kitty", &[]),
        ("alacritty", &["-e"]),
        ("wezterm", &["start", "--"]),
        ("foot", &[]),
        ("xterm", &["-e"]),
    ];
    let chosen = places.variable("TERMINAL");
    let chosen = chosen.as_deref().and_then(Path::to_str);
    let mut names = chosen.into_iter().chain(TERMINALS.map(|(name, _)| name));
    let Some(program) = names.find_map(|name| places.program(name)) else {
        return Err(io::Error::other(message!(files.no_terminal)));
    };
    let arguments = match TERMINALS.iter().find(|(name, _)| program.ends_with(name)) {
        Some((_, arguments)) => *arguments,
        None => &["-e"],
    };
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}
