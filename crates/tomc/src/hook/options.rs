//! The hook's command line. It is read by hand and unknown arguments are ignored, since a usage
//! error from a hook would block the user's prompt.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

/// The database that the command line names.
pub(super) fn database() -> Option<PathBuf> {
    let named = value_of("--memory-path").or_else(|| value_of("--store"));
    named.map(PathBuf::from)
}

/// The client that this hook was installed for.
pub(super) fn client() -> Option<String> {
    value_of("--client")?.into_string().ok()
}

/// The value of `--name VALUE` or `--name=VALUE`.
fn value_of(option: &str) -> Option<OsString> {
    let mut from_option_on = env::args_os().skip_while(|argument| argument != option);
    if let Some(value) = from_option_on.nth(1) {
        return Some(value);
    }
    let prefix = format!("{option}=");
    env::args_os().find_map(|argument| {
        let value = argument.to_str()?.strip_prefix(&prefix)?;
        Some(OsString::from(value))
    })
}
