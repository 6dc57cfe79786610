//! Knows where on this computer the assistants keep their settings, chats and programs.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::paths::entries_of;

/// Installers put programs in these folders, within the home folder.
const INSTALL_FOLDERS: [&str; 8] = [
    ".local/bin",
    ".npm-global/bin",
    ".opencode/bin",
    ".bun/bin",
    ".volta/bin",
    ".local/share/pnpm",
    ".local/share/mise/shims",
    ".claude/local",
];
const HOMEBREW_FOLDERS: [&str; 2] = ["/opt/homebrew/bin", "/usr/local/bin"];

/// The variables that move an assistant's folders, or say where programs are.
const VARIABLES: [&str; 13] = [
    "APPDATA",
    "CLAUDE_CONFIG_DIR",
    "CLINE_MCP_SETTINGS_PATH",
    "CODEX_HOME",
    "COPILOT_HOME",
    "GEMINI_CLI_HOME",
    "LOCALAPPDATA",
    "OPENCODE_CONFIG",
    "OPENCODE_DB",
    "PATH",
    "TERMINAL",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
];

/// An operating system. It is a value, so that a test on one can check the paths of another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

impl System {
    /// The system that this program was built for.
    pub const THIS: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };
}

/// The home folder and the environment, from which every assistant's paths follow.
#[derive(Debug, Clone)]
pub struct Places {
    pub(crate) system: System,
    pub(crate) home: PathBuf,
    variables: BTreeMap<&'static str, OsString>,
}

impl Places {
    /// `variable` looks up one variable of the environment. An empty one counts as unset.
    pub fn new(system: System, home: PathBuf, variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let mut variables = BTreeMap::new();
        for name in VARIABLES {
            if let Some(value) = variable(name)
                && !value.is_empty()
            {
                variables.insert(name, value);
            }
        }
        Self {
            system,
            home,
            variables,
        }
    }

    /// The user's home folder.
    pub fn home(&self) -> &Path {
        &self.home
    }

    pub(crate) fn variable(&self, name: &str) -> Option<PathBuf> {
        debug_assert!(VARIABLES.contains(&name));
        self.variables.get(name).map(PathBuf::from)
    }

    /// The folder that `variable` names, or else `default` within the home folder.
    pub(crate) fn folder(&self, variable: &str, default: &str) -> PathBuf {
        self.variable(variable)
            .unwrap_or_else(|| self.home.join(default))
    }

    pub(crate) fn claude(&self) -> PathBuf {
        self.folder("CLAUDE_CONFIG_DIR", ".claude")
    }

    pub(crate) fn codex(&self) -> PathBuf {
        self.folder("CODEX_HOME", ".codex")
    }

    pub(crate) fn gemini(&self) -> PathBuf {
        self.folder("GEMINI_CLI_HOME", "").join(".gemini")
    }

    /// In the sandbox of macOS, Gemini CLI keeps its chats here instead.
    pub(crate) fn gemini_in_sandbox(&self) -> PathBuf {
        self.folder("GEMINI_CLI_HOME", "").join(".cache/.gemini")
    }

    pub(crate) fn xdg_config(&self) -> PathBuf {
        self.folder("XDG_CONFIG_HOME", ".config")
    }

    pub(crate) fn xdg_data(&self) -> PathBuf {
        self.folder("XDG_DATA_HOME", ".local/share")
    }

    /// Where desktop applications keep their settings.
    pub(crate) fn applications(&self) -> PathBuf {
        match self.system {
            System::Linux => self.xdg_config(),
            System::MacOs => self.home.join("Library/Application Support"),
            System::Windows => self.folder("APPDATA", "AppData/Roaming"),
        }
    }

    /// Where those tools keep their settings that use `~/.config` even on macOS.
    pub(crate) fn tools(&self) -> PathBuf {
        if self.system == System::MacOs {
            self.home.join(".config")
        } else {
            self.applications()
        }
    }

    /// An installed program. A desktop app does not get the shell's `PATH`, so the folders that
    /// installers add to it are searched as well.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        let path = self.variable("PATH").unwrap_or_default();
        let mut folders: Vec<PathBuf> = std::env::split_paths(&path)
            .filter(|folder| folder.is_absolute())
            .collect();
        folders.extend(INSTALL_FOLDERS.map(|folder| self.home.join(folder)));
        for node_version in entries_of(&self.home.join(".nvm/versions/node")) {
            folders.push(node_version.path().join("bin"));
        }
        if self.system == System::MacOs {
            folders.extend(HOMEBREW_FOLDERS.map(PathBuf::from));
        }
        which::which_in(name, std::env::join_paths(folders).ok(), &self.home).ok()
    }
}
