mod chat;
#[cfg(target_os = "linux")]
pub(crate) mod clients;
#[cfg(target_os = "linux")]
pub(crate) mod desktop;
mod home;
mod http;
#[cfg(target_os = "linux")]
pub(crate) mod model;
#[cfg(target_os = "linux")]
pub(crate) mod notifications;
mod server;
#[cfg(target_os = "linux")]
pub(crate) mod showcase;
#[cfg(target_os = "linux")]
pub(crate) mod terminal;
#[cfg(target_os = "linux")]
pub(crate) mod webdriver;

use std::time::{Duration, Instant};

pub(crate) use chat::{Chat, save_codex};
pub(crate) use home::{Home, binary, files_under, symlink};
pub(crate) use http::Http;
pub(crate) use server::Server;

/// Long enough for a loaded machine. It only bounds a hang; no test measures speed.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
pub(crate) fn wait_for<T>(what: &str, look: impl FnMut() -> Option<T>) -> T {
    let Some(found) = within(PATIENCE, look) else {
        panic!("gave up waiting for {what}");
    };
    found
}

/// As [`wait_for`], for the work of a large model.
#[track_caller]
pub(crate) fn wait_for_long<T>(what: &str, look: impl FnMut() -> Option<T>) -> T {
    within(PATIENCE * 15, look).unwrap_or_else(|| panic!("gave up waiting for {what}"))
}

fn within<T>(patience: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        let found = look();
        if found.is_some() || started.elapsed() >= patience {
            return found;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

/// `facts`, followed by enough small talk that a selection is needed.
pub(crate) fn long_history(facts: &str) -> String {
    let filler = (0..400).map(|n| {
        format!("Ticket {n} is waiting for someone to look at the wording of its summary.\n")
    });
    format!("{facts}\n{}", filler.collect::<String>())
}

/// Where `make test` has put a model.
pub(crate) fn model_folder(model: &str) -> String {
    format!("{}/../target/models/{model}", env!("CARGO_MANIFEST_DIR"))
}

/// The ids of a search's results, in order.
pub(crate) fn ids(found: &serde_json::Value) -> Vec<u64> {
    found["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["id"].as_u64().unwrap())
        .collect()
}

/// A JSON string's text.
#[track_caller]
pub(crate) fn text(value: &serde_json::Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is not a string"))
}
