//! Knows where on this computer the assistants keep their settings, chats and programs.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::paths::entries_of;

/// Installers put programs in these folders, within the home folder.
const INSTALL_FOLDERS: [&str; 12] = [
    ".local/bin",
    ".npm-global/bin",
    ".opencode/bin",
    ".bun/bin",
    ".volta/bin",
    ".local/share/pnpm",
    ".local/share/mise/shims",
    ".claude/local",
    ".asdf/shims",
    ".nix-profile/bin",
    "Library/pnpm",
    "scoop/shims",
];
/// Managers of Node keep a folder for each version in the first of these, within the home folder.
/// A version's programs are in the second.
const NODE_VERSIONS: [(&str, &str); 3] = [
    (".nvm/versions/node", "bin"),
    (".local/share/fnm/node-versions", "installation/bin"),
    (
        "Library/Application Support/fnm/node-versions",
        "installation/bin",
    ),
];
/// The folders of Homebrew and MacPorts. An app that the Finder starts has none on its `PATH`.
const MACOS_FOLDERS: [&str; 3] = ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"];
/// VS Code and the editors that are built on it, as their folders are named.
const EDITORS: [&str; 5] = ["Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"];

/// The variables that move an assistant's folders, or say where programs are.
const VARIABLES: &[&str] = &[
    "AIDER_CHAT_HISTORY_FILE",
    "APPDATA",
    "CLAUDE_CONFIG_DIR",
    "CLINE_DATA_DIR",
    "CLINE_DIR",
    "CLINE_MCP_SETTINGS_PATH",
    "CLINE_SESSION_DATA_DIR",
    "CODEBUDDY_CONFIG_DIR",
    "CODEX_HOME",
    "CONTINUE_GLOBAL_DIR",
    "COPILOT_HOME",
    "FLATPAK_XDG_DATA_HOME",
    "GEMINI_CLI_HOME",
    "GOOSE_PATH_ROOT",
    "KIMI_CODE_HOME",
    "KIMI_SHARE_DIR",
    "LOCALAPPDATA",
    "OPENCODE_CONFIG",
    "OPENCODE_DB",
    "PATH",
    "PI_CODING_AGENT_DIR",
    "ProgramFiles",
    "QWEN_HOME",
    "QWEN_RUNTIME_DIR",
    "TERMINAL",
    "TRAECLI_HOME",
    "TRAE_HOME",
    "WORKBUDDY_CONFIG_DIR",
    "USERDOMAIN",
    "USERNAME",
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
    /// The folder that this program was started in.
    pub(crate) working_folder: Option<PathBuf>,
    variables: BTreeMap<&'static str, OsString>,
}

impl Places {
    /// `variable` looks up one variable of the environment. An empty one counts as unset.
    pub fn new(system: System, home: PathBuf, variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let mut variables = BTreeMap::new();
        for &name in VARIABLES {
            if let Some(value) = variable(name)
                && !value.is_empty()
            {
                variables.insert(name, value);
            }
        }
        Self {
            system,
            home,
            working_folder: None,
            variables,
        }
    }

    /// Adds the folder that this program was started in. Aider keeps its chats in each project,
    /// and lists them nowhere else.
    pub fn started_in(self, working_folder: Option<PathBuf>) -> Self {
        Self {
            working_folder,
            ..self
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

    pub(crate) fn copilot(&self) -> PathBuf {
        self.folder("COPILOT_HOME", ".copilot")
    }

    pub(crate) fn qwen(&self) -> PathBuf {
        self.folder("QWEN_HOME", ".qwen")
    }

    pub(crate) fn kimi(&self) -> PathBuf {
        self.folder("KIMI_CODE_HOME", ".kimi-code")
    }

    /// The folder of Kimi CLI, which came before Kimi Code.
    pub(crate) fn older_kimi(&self) -> PathBuf {
        self.folder("KIMI_SHARE_DIR", ".kimi")
    }

    pub(crate) fn codebuddy(&self) -> PathBuf {
        self.folder("CODEBUDDY_CONFIG_DIR", ".codebuddy")
    }

    pub(crate) fn continue_dev(&self) -> PathBuf {
        self.folder("CONTINUE_GLOBAL_DIR", ".continue")
    }

    pub(crate) fn cline_data(&self) -> PathBuf {
        self.variable("CLINE_DATA_DIR")
            .unwrap_or_else(|| self.folder("CLINE_DIR", ".cline").join("data"))
    }

    /// Goose's folder of this `kind`, which is `config` or `data`. On Linux and macOS it lies in
    /// `unix_parent`.
    pub(crate) fn goose(&self, kind: &str, unix_parent: &Path) -> PathBuf {
        match self.variable("GOOSE_PATH_ROOT") {
            Some(root) => root.join(kind),
            None if self.system == System::Windows => {
                self.applications().join("Block/goose").join(kind)
            }
            None => unix_parent.join("goose"),
        }
    }

    /// The folder `User` of VS Code, and then that of each editor which is built on it.
    pub(crate) fn editors(&self) -> [PathBuf; EDITORS.len()] {
        EDITORS.map(|name| self.applications().join(name).join("User"))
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
        for (versions, programs) in NODE_VERSIONS {
            let versions = entries_of(&self.home.join(versions));
            folders.extend(versions.map(|version| version.path().join(programs)));
        }
        match self.system {
            System::Linux => {}
            System::MacOs => folders.extend(MACOS_FOLDERS.map(PathBuf::from)),
            System::Windows => {
                folders.push(self.applications().join("npm"));
                // Tesseract's installer does not add its folder to the `PATH`.
                let programs = self.variable("ProgramFiles");
                folders.extend(programs.map(|folder| folder.join("Tesseract-OCR")));
            }
        }
        which::which_in(name, std::env::join_paths(folders).ok(), &self.home).ok()
    }
}
