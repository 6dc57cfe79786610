//! Tells from the program's own path who installed it, and so who may upgrade it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tomc_system::real_path;

/// The install scripts leave this file beside the program, with the address of the release in it.
const RECEIPT: &str = ".tomc-release-url";
/// The desktop app's name, by which the system finds it on the `PATH`.
pub(crate) const DESKTOP_APP: &str = "tomc-desktop";

/// How this copy of `tomc` came to be where it is.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Installation {
    /// `install.sh` or `install.ps1` put it there.
    Script {
        release_url: String,
    },
    /// A package manager owns it, and this command upgrades it.
    Managed {
        upgrade: &'static str,
    },
    /// It lies in the cache of a tool such as `npx`, which may delete it at any time. This command
    /// installs it for good.
    Cached {
        install: &'static str,
    },
    /// It came with the tray app.
    DesktopApp,
    Unknown,
}

/// The running program's file, behind any links.
pub(crate) fn this_program() -> PathBuf {
    let program = env::current_exe().unwrap_or_default();
    real_path(&program).unwrap_or(program)
}

/// The desktop app in the folder of `program`, if it is there.
pub(crate) fn desktop_app_beside(program: &Path) -> Option<PathBuf> {
    let app = program.with_file_name(format!("{DESKTOP_APP}{}", env::consts::EXE_SUFFIX));
    app.is_file().then_some(app)
}

impl Installation {
    pub(crate) fn of(program: &Path) -> Self {
        if let Ok(receipt) = fs::read_to_string(program.with_file_name(RECEIPT)) {
            let release_url = receipt.trim().to_owned();
            return Self::Script { release_url };
        }
        if let Some(install) = command_to_leave_cache(program) {
            return Self::Cached { install };
        }
        if let Some(upgrade) = command_to_upgrade(program) {
            return Self::Managed { upgrade };
        }
        if desktop_app_beside(program).is_some() {
            Self::DesktopApp
        } else {
            Self::Unknown
        }
    }
}

fn command_to_leave_cache(program: &Path) -> Option<&'static str> {
    let is_of_pnpm_dlx = is_within(program, "dlx") && is_within(program, ".pnpm");
    if is_within(program, "_npx") || is_of_pnpm_dlx {
        Some("npm install --global tomc-memory")
    } else if is_within(program, "archive-v0") {
        Some("uv tool install tomc-memory")
    } else {
        None
    }
}

fn command_to_upgrade(program: &Path) -> Option<&'static str> {
    // Python's environments and Cargo keep a file of their own beside their folder of programs.
    let prefix = program.parent()?.parent()?;
    let has_file = |name: &str| prefix.join(name).is_file();
    let command = if is_within(program, ".pnpm") {
        "pnpm update --global --latest tomc-memory"
    } else if is_within(program, ".bun") {
        "bun update --global --latest tomc-memory"
    } else if is_within(program, "node_modules") {
        "npm install --global tomc-memory@latest"
    } else if is_within(program, "Cellar") {
        "brew upgrade tomc"
    } else if has_file("uv-receipt.toml") {
        "uv tool upgrade tomc-memory"
    } else if has_file("pipx_metadata.json") {
        "pipx upgrade tomc-memory"
    } else if has_file("pyvenv.cfg") {
        "pip install --upgrade tomc-memory"
    } else if has_file(".crates.toml") {
        "cargo install --locked --path crates/tomc"
    } else {
        return None;
    };
    Some(command)
}

fn is_within(program: &Path, folder: &str) -> bool {
    program.iter().any(|part| part == folder)
}
