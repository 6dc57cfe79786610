//! What is recorded about one assistant.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::CharCap;
use tomc_messages::Message;

use crate::places::Places;

/// In [`Client::start`], this stands for the line that tells the assistant to read the brief.
pub(crate) const PROMPT: &str = "{prompt}";
/// In [`Client::start`], this stands for the folder that holds the brief.
pub(crate) const BRIEF_FOLDER: &str = "{folder}";
/// In [`Client::resume`], this stands for the session's id.
pub(super) const SESSION_ID: &str = "{id}";

/// An assistant, or another door through which calls arrive.
#[derive(Debug)]
pub struct Client {
    /// The name by which commands and stored data know the client.
    pub id: &'static str,
    /// The name that a person is shown.
    pub title: &'static str,
    /// A client that introduces itself with a name that starts with one of these is this one. The
    /// first row that fits is taken.
    pub aliases: &'static [&'static str],
    /// The longest result that the client passes to its model whole.
    pub cap: CharCap,
    /// The name of the client's executable.
    pub program: Option<&'static str>,
    /// The arguments that start the client on a brief. A client that asks before reading outside
    /// the project is given the brief's folder.
    pub(crate) start: &'static [&'static str],
    /// The arguments that open one of the client's own sessions again.
    pub(super) resume: &'static [&'static str],
    pub settings: Option<Settings>,
    pub hooks: Option<Hooks>,
    /// The folder in which the client looks for the user's skills.
    pub(crate) skills: Option<fn(&Places) -> PathBuf>,
}

/// Where and how a client lists its MCP servers.
#[derive(Debug)]
pub struct Settings {
    /// Each file that some release of the client reads. Those whose folders exist are used, or else
    /// the first.
    pub(super) files: fn(&Places) -> Vec<PathBuf>,
    /// Other files of the user's in which a server or a plugin may be listed. Setup never edits
    /// them.
    pub(crate) others: fn(&Places) -> Vec<PathBuf>,
    /// The same, as paths within a project.
    pub(crate) in_project: &'static [&'static str],
    /// The key under which the servers stand.
    pub(crate) root: &'static str,
    pub(crate) shape: Shape,
    /// How the client's install links begin.
    pub(crate) link: Option<&'static str>,
    /// Makes the entry for a server at a URL, if the client can take the key from `TOMC_API_KEY`.
    pub remote: Option<fn(&str) -> Value>,
}

/// How a client spells the entry of a server.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// `command`, `args` and `env`, under the server's name.
    Standard,
    /// The same, with `"type": "stdio"`.
    Typed,
    /// Like `Standard`, but the client cuts `command` at a space.
    Unspaced,
    /// The program and its arguments in one `command` list, and `environment`.
    OpenCode,
    /// Like `Standard`, with `"type": "local"` and the `tools` that may be used.
    Copilot,
    /// `cmd`, `args` and `envs`, with the server's `name` and whether it is `enabled`.
    Goose,
    /// A list of standard entries, each with its `name`.
    List,
}

/// Where and how a client lists its hooks.
#[derive(Debug)]
pub struct Hooks {
    pub(crate) file: fn(&Places) -> PathBuf,
    /// The same file, seen from the folder of a settings file that the user names; empty for that
    /// file itself.
    pub(crate) beside: &'static str,
    pub(crate) events: &'static [&'static str],
    pub(crate) layout: HookLayout,
    /// What the user must do before the client runs the hooks.
    pub trust: fn() -> Message,
}

/// How a client's file arranges the handlers of an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum HookLayout {
    /// Each event has groups, and each group has a list of handlers.
    Grouped,
    /// The handlers stand directly under each event, in a file with a `version`.
    Flat,
}

impl Client {
    /// Whether we know how to start the client on a brief.
    pub fn can_be_started(&self) -> bool {
        !self.start.is_empty()
    }

    /// The arguments with which [`Self::program`] resumes a session, when it is run in that
    /// session's folder. There are none if we know no such command, or if the client would take
    /// the id for an option.
    pub fn resume_arguments(&self, id: &str) -> Option<Vec<String>> {
        if self.resume.is_empty() || id.is_empty() || id.starts_with('-') {
            return None;
        }
        let filled_in = |argument: &&str| argument.replace(SESSION_ID, id);
        Some(self.resume.iter().map(filled_in).collect())
    }

    /// The files that the client's servers go in.
    pub fn files(&self, places: &Places) -> Vec<PathBuf> {
        let Some(settings) = &self.settings else {
            return Vec::new();
        };
        let has_folder = |file: &PathBuf| file.parent().is_some_and(Path::is_dir);
        let mut files = (settings.files)(places);
        if files.iter().any(has_folder) {
            files.retain(has_folder);
        } else {
            files.truncate(1);
        }
        files
    }

    /// Whether this computer has a file, a folder or a program of the client's.
    pub fn is_found(&self, places: &Places) -> bool {
        let mut files = self.files(places);
        if let Some(hooks) = &self.hooks {
            files.push((hooks.file)(places));
        }
        let is_own_folder = |folder: &Path| folder != places.home && folder.is_dir();
        let has_files = files
            .iter()
            .any(|file| file.exists() || file.parent().is_some_and(is_own_folder));
        has_files
            || self
                .program
                .is_some_and(|program| places.program(program).is_some())
    }
}
