//! Starts another assistant on a brief that lies in a file.

mod command;
#[cfg(windows)]
pub(crate) mod console;
#[cfg(unix)]
mod terminal;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::{Duration, Instant};

use tomc_messages::message;

use crate::clients::{BRIEF_FOLDER, Client, PROMPT};
use crate::places::Places;
pub use command::Launch;
#[cfg(windows)]
use console::window_for;
#[cfg(unix)]
use terminal::window_for;

/// How long a terminal has to open its window. Many hand over to a server of theirs and exit at
/// once.
const START_TIMEOUT: Duration = Duration::from_secs(8);
const START_POLL: Duration = Duration::from_millis(20);

/// An installed assistant.
#[derive(Debug)]
pub struct Assistant {
    program: PathBuf,
    arguments: &'static [&'static str],
}

impl Assistant {
    /// Finds the client's program, if it has one and that is installed.
    pub fn find(places: &Places, client: &Client) -> Option<Self> {
        Some(Self {
            program: places.program(client.program?)?,
            arguments: client.start,
        })
    }

    /// Prepares to start the assistant in `project`. `prompt` is a short line that names `brief`.
    pub fn on(self, places: &Places, project: &Path, brief: &Path, prompt: &str) -> Launch {
        let brief_folder = brief.parent().unwrap_or(brief).to_owned();
        let mut arguments: Vec<OsString> = Vec::new();
        for &argument in self.arguments {
            arguments.push(match argument {
                PROMPT => prompt.into(),
                BRIEF_FOLDER => brief_folder.clone().into(),
                option => option.into(),
            });
        }
        Launch {
            path: path_with_folder_of(&self.program, places),
            arguments,
            program: self.program,
            project: project.to_owned(),
            brief_folder,
        }
    }
}

/// The value of `PATH` for a program. One that npm installed needs the `node` that lies beside it.
pub(crate) fn path_with_folder_of(program: &Path, places: &Places) -> OsString {
    let path = places.variable("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(program.parent().map(Path::to_owned));
    std::env::join_paths(folders).unwrap_or_default()
}

impl Launch {
    /// Starts the assistant in a terminal window of its own, and returns once that has opened.
    pub fn open(&self, places: &Places, our_program: &Path) -> io::Result<()> {
        let mut child = window_for(self, places, our_program)?.spawn()?;
        let outcome = self.wait_for_start(&mut child);
        std::thread::spawn(move || child.wait());
        outcome
    }

    /// A terminal's exit code cannot tell a handover from a failure, so the start file is watched.
    fn wait_for_start(&self, terminal: &mut Child) -> io::Result<()> {
        let deadline = Instant::now() + START_TIMEOUT;
        loop {
            let exit = terminal.try_wait()?;
            let is_late = Instant::now() >= deadline;
            if !self.start_file().exists() {
                return Ok(());
            }
            match exit {
                Some(status) if is_late || !status.success() => {
                    return Err(io::Error::other(message!(
                        files.terminal_closed,
                        status = status.to_string()
                    )));
                }
                // The terminal is open, and may be asking the user something.
                None if is_late => return Ok(()),
                _ => std::thread::sleep(START_POLL),
            }
        }
    }
}
