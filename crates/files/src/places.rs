//! Where on this computer the assistants keep their things.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The variables that move an assistant's folders, or say where programs are.
const VARIABLES: [&str; 12] = [
    "APPDATA",
    "CLAUDE_CONFIG_DIR",
    "CLINE_MCP_SETTINGS_PATH",
    "CODEX_HOME",
    "COPILOT_HOME",
    "GEMINI_CLI_HOME",
    "LOCALAPPDATA",
    "OPENCODE_CONFIG",
    "PATH",
    "TERMINAL",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

impl System {
    pub const THIS: Self = match () {
        () if cfg!(windows) => Self::Windows,
        () if cfg!(target_os = "macos") => Self::MacOs,
        () => Self::Linux,
    };
}

#[derive(Debug, Clone)]
pub struct Places {
    pub(crate) system: System,
    pub(crate) home: PathBuf,
    variables: BTreeMap<&'static str, OsString>,
}

impl Places {
    pub fn new(system: System, home: PathBuf, variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let set = VARIABLES
            .into_iter()
            .filter_map(|name| Some((name, variable(name).filter(|value| !value.is_empty())?)));
        Self {
            system,
            home,
            variables: set.collect(),
        }
    }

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

    /// Where tools keep their settings that use `~/.config` on macOS too.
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
        const USUAL: [&str; 8] = [
            ".local/bin",
            ".npm-global/bin",
            ".opencode/bin",
            ".bun/bin",
            ".volta/bin",
            ".local/share/pnpm",
            ".local/share/mise/shims",
            ".claude/local",
        ];
        let path = self.variable("PATH").unwrap_or_default();
        let nodes = std::fs::read_dir(self.home.join(".nvm/versions/node"))
            .into_iter()
            .flatten()
            .flatten();
        let brewed = ["/opt/homebrew/bin", "/usr/local/bin"]
            .into_iter()
            .filter(|_| self.system == System::MacOs);
        let folders = std::env::split_paths(&path)
            .filter(|folder| folder.is_absolute())
            .chain(USUAL.map(|folder| self.home.join(folder)))
            .chain(nodes.map(|node| node.path().join("bin")))
            .chain(brewed.map(PathBuf::from));
        which::which_in(name, std::env::join_paths(folders).ok(), &self.home).ok()
    }
}
