//! Continues a session in the assistant that it belongs to.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use crate::clients::Client;
use crate::launch::path_with_folder_of;
use crate::places::Places;

/// The command that continues one session.
#[derive(Debug)]
pub struct Resumption {
    program: &'static str,
    arguments: Vec<String>,
    /// Several assistants look for a session only in the folder in which it began.
    folder: Option<PathBuf>,
}

impl Resumption {
    /// There is none if the client has no such command.
    pub fn of(client: &Client, session_id: &str, folder: Option<&Path>) -> Option<Self> {
        // A batch file on Windows would read some other characters as commands.
        if !session_id
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.:".contains(c))
        {
            return None;
        }
        Some(Self {
            program: client.program?,
            arguments: client.resume_arguments(session_id)?,
            folder: folder.filter(|folder| folder.is_dir()).map(Path::to_owned),
        })
    }

    /// The command as it is typed into a shell.
    pub fn command_line(&self) -> String {
        let command = format!("{} {}", self.program, self.arguments.join(" "));
        let folder = self.folder.as_deref().map(Path::to_string_lossy);
        match folder.as_deref().map(shlex::try_quote) {
            Some(Ok(folder)) => format!("cd {folder} && {command}"),
            _ => command,
        }
    }

    /// Runs the assistant in this process's terminal, until it ends.
    pub fn run(&self, places: &Places) -> io::Result<ExitStatus> {
        let program = places.program(self.program);
        let program = program.ok_or(io::Error::other("it is not installed, or not on the PATH"))?;
        let mut command = Command::new(&program);
        command
            .args(&self.arguments)
            .env("PATH", path_with_folder_of(&program, places));
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command.status()
    }
}
