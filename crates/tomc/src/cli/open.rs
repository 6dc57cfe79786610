//! Starts the tray app, or has the one that is running show its window.

use std::env;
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
    let name = format!("tomc-desktop{}", env::consts::EXE_SUFFIX);
    let beside_us = env::current_exe()
        .map(|ours| ours.with_file_name(&name))
        .ok()
        .filter(|path| path.is_file());
    tomc_ops::start_apart(&mut Command::new(beside_us.unwrap_or(name.into()))).map_err(
        |error| {
            Error::new(
                Code::NotFound,
                format!("The desktop app could not be started: {error}."),
                "Build it with `make run`, or put tomc-desktop on your PATH.",
            )
        },
    )?;
    Ok(Response {
        summary: "Opening the window.".to_owned(),
        ..Response::default()
    })
}
