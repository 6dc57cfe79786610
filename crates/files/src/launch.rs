//! Starts another assistant on a brief that lies in a file.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::clients::{BRIEF_FOLDER, Client, PROMPT};
use crate::places::Places;

/// How long a terminal has to open its window. Many hand over to a server of theirs and exit at
/// once.
#[cfg(unix)]
const START_TIMEOUT: Duration = Duration::from_secs(8);
/// An assistant that fails this soon closes its console before the user can read why.
#[cfg(windows)]
const START_TIMEOUT: Duration = Duration::from_secs(1);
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

/// An assistant that is ready to start on a brief.
#[derive(Debug)]
pub struct Launch {
    program: PathBuf,
    arguments: Vec<OsString>,
    /// The value of `PATH` for the assistant.
    path: OsString,
    project: PathBuf,
    /// The folder that holds the brief, which is deleted when the assistant ends.
    pub brief_folder: PathBuf,
}

impl Launch {
    fn command(&self) -> Command {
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

    /// Starts the assistant in a terminal window of its own, and returns once that has opened.
    pub fn open(&self, places: &Places) -> io::Result<()> {
        let mut child = self.in_terminal(places)?.spawn()?;
        let outcome = self.wait_for_start(&mut child);
        std::thread::spawn(move || child.wait());
        outcome
    }

    #[cfg(windows)]
    fn wait_for_start(&self, assistant: &mut Child) -> io::Result<()> {
        let deadline = Instant::now() + START_TIMEOUT;
        while Instant::now() < deadline {
            match assistant.try_wait()? {
                Some(status) if status.success() => break,
                Some(status) => {
                    return Err(io::Error::other(format!("it ended at once ({status})")));
                }
                None => std::thread::sleep(START_POLL),
            }
        }
        Ok(())
    }

    /// A terminal's exit code cannot tell a handover from a failure, but the script deletes itself
    /// when it runs.
    #[cfg(unix)]
    fn wait_for_start(&self, terminal: &mut Child) -> io::Result<()> {
        let deadline = Instant::now() + START_TIMEOUT;
        loop {
            let exit = terminal.try_wait()?;
            let is_late = Instant::now() >= deadline;
            if !self.script().exists() {
                return Ok(());
            }
            match exit {
                Some(status) if is_late || !status.success() => {
                    return Err(io::Error::other(format!(
                        "the terminal closed without running it ({status})"
                    )));
                }
                // The terminal is open, and may be asking the user something.
                None if is_late => return Ok(()),
                _ => std::thread::sleep(START_POLL),
            }
        }
    }

    #[cfg(unix)]
    fn script(&self) -> PathBuf {
        self.brief_folder.join("start.command")
    }

    #[cfg(windows)]
    fn in_terminal(&self, _: &Places) -> io::Result<Command> {
        const CREATE_NEW_CONSOLE: u32 = 0x10;
        let mut command = self.command();
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_CONSOLE);
        Ok(command)
    }

    #[cfg(unix)]
    fn in_terminal(&self, places: &Places) -> io::Result<Command> {
        use std::os::unix::process::CommandExt;

        let script = self.write_script()?;
        let mut command = if places.system == crate::places::System::MacOs {
            Command::new("/usr/bin/open")
        } else {
            terminal_command(places)?
        };
        command.arg(script).process_group(0);
        Ok(command)
    }

    /// Terminals differ in how they pass on arguments, the folder and the environment, but all can
    /// run one file.
    #[cfg(unix)]
    fn write_script(&self) -> io::Result<PathBuf> {
        use std::ffi::OsStr;
        use std::os::unix::ffi::OsStrExt;
        use std::os::unix::fs::OpenOptionsExt;

        let quoted = |words: &[&OsStr]| {
            shlex::bytes::try_join(words.iter().map(|word| word.as_bytes()))
                .map_err(io::Error::other)
        };
        let mut command = vec![self.program.as_os_str()];
        command.extend(self.arguments.iter().map(OsString::as_os_str));
        let script = self.script();
        let lines = [
            &b"#!/bin/sh\nexport PATH=\"$PATH\":"[..],
            &quoted(&[&self.path])?,
            b"\n/bin/rm -f ",
            &quoted(&[script.as_os_str()])?,
            b"\ncd ",
            &quoted(&[self.project.as_os_str()])?,
            b" && ",
            &quoted(&command)?,
            // The window stays open on a failure, so that it can be read.
            b" || read -r _\nrm -rf ",
            &quoted(&[self.brief_folder.as_os_str()])?,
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
}

/// The user's own terminal, or else the first installed one, ready to be given a command.
#[cfg(unix)]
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
        return Err(io::Error::other("no terminal was found"));
    };
    let arguments = match TERMINALS.iter().find(|(name, _)| program.ends_with(name)) {
        Some((_, arguments)) => *arguments,
        None => &["-e"],
    };
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}
