//! The command that starts an assistant on a brief.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

/// An assistant that is ready to start on a brief.
#[derive(Debug)]
pub struct Launch {
    pub(super) program: PathBuf,
    pub(super) arguments: Vec<OsString>,
    /// The value of `PATH` for the assistant.
    pub(super) path: OsString,
    pub(super) project: PathBuf,
    /// The folder that holds the brief, which is deleted when the assistant ends.
    pub brief_folder: PathBuf,
}

impl Launch {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(&self.arguments)
            .current_dir(&self.project)
            .env("PATH", &self.path);
        command
    }

    /// Runs the assistant in this process's terminal, until it ends.
    pub fn run(&self) -> io::Result<ExitStatus> {
        self.command().status()
    }

    /// The file that is deleted as soon as the window has opened.
    pub(super) fn start_file(&self) -> PathBuf {
        self.brief_folder.join("start.command")
    }
}
