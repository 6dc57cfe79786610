//! What the process takes from its surroundings.

use std::env;
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tomc_ops::{App, Code, Config, Error, Places, Result, System};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// The product, on the user's database and the system's clock.
pub fn app() -> Result<App> {
    let places = Places::new(System::THIS, env::home_dir().unwrap_or_default(), |name| env::var_os(name));
    Ok(App::new(Config { database: database()?, places, clock: Timestamp::now, time_zone: TimeZone::system }))
}

fn database() -> Result<PathBuf> {
    let named = env::var_os("TOMC_MEMORY_PATH")
        .filter(|path| !path.is_empty())
        .map_or("~/.tomc/memory.sqlite3".into(), PathBuf::from);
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
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// Sends our own warnings to stderr. Libraries' logs and panic messages can quote what they were
/// given, so they are left out.
pub fn start_logging() {
    let ours = Targets::new().with_target("tomc", Level::WARN);
    _ = tracing_subscriber::registry()
        .with(tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_filter(ours))
        .try_init();
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!("internal error at {}", panic.location().map_or("?".to_owned(), ToString::to_string))
    }));
}
