//! What the tests of this crate share: an app that knows only a temporary folder.

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::Value;
use tomc_ops::{App, Caller, Config, Keychain, Places, Response, Result, System, find_operation};

/// The configuration of an app whose home is `folder`. It sees no variable and no keychain.
pub(crate) fn config_in(folder: &Path) -> Config {
    Config {
        database: folder.join("memory.sqlite3"),
        places: Places::new(System::THIS, folder.to_owned(), |_| None),
        program: Default::default,
        probe: |_| Ok(0),
        keychain: Keychain {
            read: || Ok(None),
            write: |_| Ok(()),
        },
        clock: Timestamp::now,
        time_zone: || TimeZone::UTC,
    }
}

/// Calls an operation by its name, as the window does.
pub(crate) fn call(app: &App, name: &str, input: Value) -> Result<Response> {
    let operation = find_operation(name).expect("the test names an operation that exists");
    (operation.invoke)(app, &Caller::person("desktop"), input)
}
