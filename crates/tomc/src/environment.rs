//! What the process takes from its surroundings: the database, its own path, a display and a log.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tomc_messages::message;
use tomc_ops::{App, Caller, Code, Config, DEFAULT_DATABASE, Error, Places, Result, System};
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
    let memory_path = match NAMED_DATABASE.get() {
        Some(named) => Some(OsString::from(named)),
        None => env::var_os("TOMC_MEMORY_PATH"),
    };
    Ok(App::new(Config {
        database: database_path(memory_path)?,
        places: places(),
        program,
        probe: crate::mcp::probe::probe,
        keychain: crate::keychain::KEYCHAIN,
        clock: Timestamp::now,
        time_zone: TimeZone::system,
    }))
}

fn places() -> Places {
    let home = env::home_dir().unwrap_or_default();
    Places::new(System::THIS, home, |name| env::var_os(name)).started_in(env::current_dir().ok())
}

/// The path by which an assistant's settings should name this program.
///
/// Package managers keep each release in a folder of its own behind a link. A link is preferred to
/// the file itself, since it still works after an upgrade.
fn program() -> PathBuf {
    let file = prefer_tomc(env::current_exe().unwrap_or_default());
    let candidates = [path_as_typed().map(prefer_tomc), places().program("tomc")];
    for candidate in candidates.into_iter().flatten() {
        if is_link_to(&candidate, &file) {
            return candidate;
        }
    }
    file
}

/// The `tomc` beside a program, if there is one. Unlike the desktop app, it loads no web view.
fn prefer_tomc(program: PathBuf) -> PathBuf {
    let tomc = program.with_file_name(format!("tomc{}", env::consts::EXE_SUFFIX));
    if tomc.is_file() { tomc } else { program }
}

/// The path by which this process was started, unless that was a bare name.
fn path_as_typed() -> Option<PathBuf> {
    let typed = PathBuf::from(env::args_os().next()?);
    if typed.components().count() <= 1 {
        return None;
    }
    std::path::absolute(typed).ok()
}

fn is_link_to(candidate: &Path, file: &Path) -> bool {
    candidate.canonicalize().ok() == file.canonicalize().ok()
        && candidate.file_name() == file.file_name()
        && candidate.ancestors().any(Path::is_symlink)
        && !candidate
            .components()
            .any(|part| part == Component::ParentDir)
}

fn database_path(named: Option<OsString>) -> Result<PathBuf> {
    let named = match named {
        Some(path) if !path.is_empty() => PathBuf::from(path),
        _ => Path::new("~").join(DEFAULT_DATABASE),
    };
    // A client's configuration file passes through no shell that would expand the tilde.
    let path = expand_home(&named);
    // On Windows, this also turns every slash into a backslash.
    let path = path.and_then(|path| std::path::absolute(path).ok());
    path.ok_or_else(|| {
        Error::new(
            Code::DatabaseUnusable,
            message!(doors.no_home),
            message!(doors.fix_no_home),
        )
    })
}

/// Puts the home folder in place of a leading `~`. It gives nothing if that folder is not known.
fn expand_home(path: &Path) -> Option<PathBuf> {
    match path.strip_prefix("~") {
        Ok(within_home) => Some(env::home_dir()?.join(within_home)),
        Err(_) => Some(path.to_owned()),
    }
}

/// The folder that an answer means, which no shell has read. A folder that is dragged into a
/// terminal comes in quotes, or on macOS with a backslash before each space.
pub(crate) fn typed_folder(answer: &str) -> PathBuf {
    let mut path = answer.trim().trim_matches(['"', '\'']).to_owned();
    if !cfg!(windows) {
        path = path.replace("\\ ", " ");
    }
    expand_home(Path::new(&path)).unwrap_or_else(|| path.into())
}

/// Whether a window could open.
pub fn has_display() -> bool {
    if !cfg!(target_os = "linux") {
        return true;
    }
    let is_set = |name: &str| env::var_os(name).is_some_and(|value| !value.is_empty());
    is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// The person who has started this command, in the current folder.
pub(crate) fn person_at_terminal(progress: fn(usize, usize)) -> Caller {
    let folder = env::current_dir().ok();
    Caller {
        folder: folder.map(|folder| folder.display().to_string()),
        progress: Some(progress),
        ..Caller::person("cli")
    }
}

/// What has been logged since the log was held back, if it is.
static HELD_LOG: Mutex<Option<Vec<u8>>> = Mutex::new(None);

fn held_log() -> MutexGuard<'static, Option<Vec<u8>>> {
    HELD_LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Holds the log back for as long as it lives, and then writes it.
pub(crate) struct HeldLog(());

impl HeldLog {
    pub(crate) fn start() -> Self {
        *held_log() = Some(Vec::new());
        Self(())
    }
}

impl Drop for HeldLog {
    fn drop(&mut self) {
        _ = io::stderr().write_all(&held_log().take().unwrap_or_default());
    }
}

struct LogWriter;

impl Write for LogWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match held_log().as_mut() {
            Some(held) => held.write(bytes),
            None => io::stderr().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Sends our own warnings to stderr. Libraries' logs and panic messages can quote what they were
/// given, so they are left out.
pub fn start_logging() {
    let our_warnings = Targets::new().with_target("tomc", Level::WARN);
    let log = tracing_subscriber::fmt::layer()
        .with_writer(|| LogWriter)
        .with_filter(our_warnings);
    _ = tracing_subscriber::registry().with(log).try_init();
    std::panic::set_hook(Box::new(|panic| match panic.location() {
        Some(location) => tracing::error!("internal error at {location}"),
        None => tracing::error!("internal error at ?"),
    }));
}
