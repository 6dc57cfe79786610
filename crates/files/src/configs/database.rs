//! Tells which database a server's entry names, by `--store` or by a variable.

use std::path::{MAIN_SEPARATOR_STR, Path};

use serde_json::Value;

use super::command::command_words;
use super::shell;

/// The Python TOMC's setup puts this option in every entry. It outranks the variable.
pub(super) const STORE_OPTION: &str = "--store";
pub(super) const MEMORY_PATH_VARIABLE: &str = "TOMC_MEMORY_PATH";
/// How shells and the clients' settings spell the home folder.
const HOME_SPELLINGS: [&str; 9] = [
    "~",
    "$HOME",
    "${HOME}",
    "${env:HOME}",
    "{env:HOME}",
    "${userHome}",
    "%USERPROFILE%",
    "${USERPROFILE}",
    "${env:USERPROFILE}",
];

pub(super) fn named_by_option(entry: &Value, home: &Path) -> Option<String> {
    let words = command_words(entry);
    resolved(shell::option_value(&words, STORE_OPTION)?, entry, home)
}

pub(super) fn named_by_variable(entry: &Value, home: &Path) -> Option<String> {
    let path = ["env", "envs", "environment"]
        .into_iter()
        .find_map(|key| entry[key][MEMORY_PATH_VARIABLE].as_str())?;
    resolved(path, entry, home)
}

/// Whether the path has a variable that only the client can fill in, such as `${workspaceFolder}`.
pub fn has_client_variable(path: &str) -> bool {
    path.starts_with(['$', '%']) || path.contains("${") || path.contains("{env:")
}

/// The path in a form that means the same to a hook, which has neither the entry's folder nor its
/// shell.
fn resolved(path: &str, entry: &Value, home: &Path) -> Option<String> {
    if path.is_empty() {
        return None;
    }
    let path = with_home(path, home);
    if let Some(folder) = entry["cwd"].as_str()
        && !has_client_variable(&path)
    {
        let folder = with_home(folder, home);
        return Some(Path::new(&folder).join(path).display().to_string());
    }
    Some(path)
}

/// Puts the home folder itself in place of any spelling of it at the start of `path`.
pub(super) fn with_home(path: &str, home: &Path) -> String {
    let within_home = HOME_SPELLINGS
        .into_iter()
        .find_map(|start| path.strip_prefix(start)?.strip_prefix(['/', '\\']));
    match within_home {
        Some(rest) => home
            .join(rest.replace('/', MAIN_SEPARATOR_STR))
            .display()
            .to_string(),
        None => path.to_owned(),
    }
}

/// `arguments` without `--store` and its value.
pub(super) fn without_store_option<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::new();
    let mut rest = arguments.iter().copied();
    while let Some(argument) = rest.next() {
        match argument.split_once('=') {
            Some((STORE_OPTION, _)) => {}
            None if argument == STORE_OPTION => _ = rest.next(),
            _ => kept.push(argument),
        }
    }
    kept
}
