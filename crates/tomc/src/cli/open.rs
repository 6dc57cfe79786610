//! Starts the tray app, or has the one that is running show its window.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use tomc_ops::{Code, Error, Response, Result};

pub(super) fn open() -> Result<Response> {
    if !crate::has_display() {
        return Err(Error::new(
            Code::NotFound,
            "There is no display to open a window on.",
            "Use the commands instead: `tomc --help` lists them.",
        ));
    }
    if let Err(error) = tomc_ops::start_apart(&mut Command::new(desktop_program())) {
        return Err(Error::new(
            Code::NotFound,
            format!("The desktop app could not be started: {error}."),
            "Build it with `make run`, or put tomc-desktop on your PATH.",
        ));
    }
    Ok(Response {
        summary: "Opening the window.".into(),
        ..Response::default()
    })
}

/// The desktop app beside this program, or else its bare name, for the system to find on the PATH.
fn desktop_program() -> PathBuf {
    let name = format!("tomc-desktop{}", env::consts::EXE_SUFFIX);
    if let Ok(this_program) = env::current_exe() {
        let beside_it = this_program.with_file_name(&name);
        if beside_it.is_file() {
            return beside_it;
        }
    }
    PathBuf::from(name)
}
