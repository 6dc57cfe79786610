//! Which database a server's entry names, by `--store` or by a variable.

use std::path::Path;

use serde_json::Value;

use super::entries::words;
use super::shell::{self, Word};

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

/// The entry's command as words, including those of a whole command line that stands in one string.
pub(super) fn command_words(entry: &Value) -> Vec<Word> {
    let split = |word: &str| {
        let is_command_line =
            !word.starts_with('-') && word.split_whitespace().skip(1).any(|part| part == "mcp");
        if is_command_line {
            shell::split(word)
        } else {
            vec![Word::literal(word)]
        }
    };
    words(entry).into_iter().flat_map(split).collect()
}

pub(super) fn named_by_option(entry: &Value, home: &Path) -> Option<String> {
    shell::option_value(&command_words(entry), STORE_OPTION)
        .and_then(|path| resolved(path, entry, home))
}

pub(super) fn named_by_variable(entry: &Value, home: &Path) -> Option<String> {
    let path = ["env", "environment"]
        .into_iter()
        .find_map(|key| entry[key][MEMORY_PATH_VARIABLE].as_str())?;
    resolved(path, entry, home)
}

/// Whether the path has a variable that only the client can fill in, such as `${workspaceFolder}`.
pub fn has_client_variable(path: &str) -> bool {
    path.starts_with(['$', '%']) || path.contains("${") || path.contains("{env:")
}

/// The path in a form that means the same to a hook, which has neither the entry's folder nor its shell.
fn resolved(path: &str, entry: &Value, home: &Path) -> Option<String> {
    if path.is_empty() {
        return None;
    }
    let path = with_home(path, home);
    match entry["cwd"].as_str() {
        Some(folder) if !has_client_variable(&path) => Some(
            Path::new(&with_home(folder, home))
                .join(path)
                .display()
                .to_string(),
        ),
        _ => Some(path),
    }
}

fn with_home(path: &str, home: &Path) -> String {
    let within_home = HOME_SPELLINGS
        .into_iter()
        .find_map(|start| path.strip_prefix(start)?.strip_prefix(['/', '\\']));
    within_home.map_or_else(
        || path.to_owned(),
        |rest| home.join(rest).display().to_string(),
    )
}

/// `arguments` without `--store` and its value.
pub(super) fn without_store_option<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    let (mut kept, mut rest) = (Vec::new(), arguments.iter().copied());
    while let Some(argument) = rest.next() {
        if argument == STORE_OPTION {
            rest.next();
        } else if argument
            .split_once('=')
            .is_none_or(|(name, _)| name != STORE_OPTION)
        {
            kept.push(argument);
        }
    }
    kept
}
