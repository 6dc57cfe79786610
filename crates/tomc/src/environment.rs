//! What the process takes from its surroundings.

use std::env;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tomc_ops::{App, Code, Config, DEFAULT_DATABASE, Error, Places, Result, System};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// The database that the command line names, which comes before the one in the environment.
static NAMED_DATABASE: OnceLock<PathBuf> = OnceLock::new();

pub(crate) fn use_database(path: PathBuf) {
    _ = NAMED_DATABASE.set(path);
}

/// The product, on the user's database and the system's clock.
pub fn app() -> Result<App> {
    app_on(
        NAMED_DATABASE
            .get()
            .map(OsString::from)
            .or_else(|| env::var_os("TOMC_MEMORY_PATH")),
    )
}

pub(crate) fn app_on(memory_path: Option<OsString>) -> Result<App> {
    let (database, probe) = (database(memory_path)?, crate::mcp::probe::probe);
    Ok(App::new(Config {
        database,
        places: places(),
        program,
        probe,
        keychain: crate::keychain::KEYCHAIN,
        clock: Timestamp::now,
        time_zone: TimeZone::system,
    }))
}

fn places() -> Places {
    Places::new(System::THIS, env::home_dir().unwrap_or_default(), |name| {
        env::var_os(name)
    })
}

/// Package managers keep each release in a folder of its own behind a link, so a link is preferred
/// to the file itself. `tomc` is preferred to the desktop app, since it loads no web view.
fn program() -> PathBuf {
    let lean = |path: PathBuf| {
        Some(path.with_file_name(format!("tomc{}", env::consts::EXE_SUFFIX)))
            .filter(|lean| lean.is_file())
            .unwrap_or(path)
    };
    let file = lean(env::current_exe().unwrap_or_default());
    let real = file.canonicalize().ok();
    let typed = env::args_os()
        .next()
        .map(PathBuf::from)
        .filter(|typed| typed.components().count() > 1);
    let names = [
        typed
            .and_then(|typed| std::path::absolute(typed).ok())
            .map(lean),
        places().program("tomc"),
    ];
    let is_link_to_it = |name: &PathBuf| {
        name.canonicalize().ok() == real
            && name.file_name() == file.file_name()
            && name.ancestors().any(|part| part.is_symlink())
            && !name.components().any(|part| part == Component::ParentDir)
    };
    names
        .into_iter()
        .flatten()
        .find(is_link_to_it)
        .unwrap_or(file)
}

fn database(named: Option<OsString>) -> Result<PathBuf> {
    let named = named
        .filter(|path| !path.is_empty())
        .map_or(Path::new("~").join(DEFAULT_DATABASE), PathBuf::from);
    // A client's configuration file passes through no shell that would expand the tilde.
    let path = match named.strip_prefix("~") {
        Ok(within_home) => env::home_dir().map(|home| home.join(within_home)),
        Err(_) => std::path::absolute(&named).ok(),
    };
    path.ok_or_else(|| {
        Error::new(
            Code::DatabaseUnusable,
            "The home folder is unknown.",
            "Set TOMC_MEMORY_PATH to where the database should be.",
        )
    })
}

/// Whether a window could open.
pub fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// Sends our own warnings to stderr. Libraries' logs and panic messages can quote what they were
/// given, so they are left out.
pub fn start_logging() {
    let ours = Targets::new().with_target("tomc", Level::WARN);
    _ = tracing_subscriber::registry()
        .with(
            tracing_subscriber::fmt::layer()
                .with_writer(std::io::stderr)
                .with_filter(ours),
        )
        .try_init();
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(
            "internal error at {}",
            panic.location().map_or("?".to_owned(), ToString::to_string)
        )
    }));
}
