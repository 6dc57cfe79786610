//! Starts the tray app, or has the one that is running show its window.

use std::path::PathBuf;
use std::process::Command;

use tomc_messages::message;
use tomc_ops::{Code, Error, Response, Result};

use crate::installation::{DESKTOP_APP, desktop_app_beside, this_program};

pub(super) fn open() -> Result<Response> {
    if !crate::has_display() {
        return Err(Error::new(
            Code::NotFound,
            message!(cli.no_display),
            message!(cli.no_display_fix),
        ));
    }
    if let Err(error) = tomc_ops::start_apart(&mut Command::new(desktop_program())) {
        return Err(Error::new(
            Code::NotFound,
            message!(cli.no_desktop_app, error),
            message!(cli.no_desktop_app_fix),
        ));
    }
    Ok(Response {
        summary: message!(cli.opening),
        ..Response::default()
    })
}

/// The desktop app beside this program, or else its bare name, for the system to find on the PATH.
fn desktop_program() -> PathBuf {
    desktop_app_beside(&this_program()).unwrap_or_else(|| DESKTOP_APP.into())
}
