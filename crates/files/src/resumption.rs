//! Continues a session in the assistant that it belongs to.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use tomc_messages::message;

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

    /// The command as it is typed into a shell, which on Windows is PowerShell.
    pub fn command_line(&self) -> String {
        let command = format!("{} {}", self.program, self.arguments.join(" "));
        let Some(folder) = self.folder.as_deref().map(Path::to_string_lossy) else {
            return command;
        };
        if cfg!(windows) {
            return format!("cd -LiteralPath {}; {command}", powershell_word(&folder));
        }
        match shlex::try_quote(&folder) {
            Ok(folder) => format!("cd {folder} && {command}"),
            Err(_) => command,
        }
    }

    pub fn is_installed(&self, places: &Places) -> bool {
        places.program(self.program).is_some()
    }

    /// Runs the assistant in this process's terminal, until it ends.
    pub fn run(&self, places: &Places) -> io::Result<ExitStatus> {
        let program = places.program(self.program);
        let program = program.ok_or(io::Error::other(message!(files.not_installed)))?;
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

/// Quotes text for PowerShell, which takes curly quotes for quotes too.
fn powershell_word(text: &str) -> String {
    let mut word = String::from('\'');
    for character in text.chars() {
        if matches!(character, '\'' | '\u{2018}'..='\u{201b}') {
            word.push(character);
        }
        word.push(character);
    }
    word.push('\'');
    word
}

#[test]
fn a_quote_stays_within_a_word_of_powershell() {
    assert_eq!(powershell_word(r"C:\O'Neil’s $x"), r"'C:\O''Neil’’s $x'");
}
