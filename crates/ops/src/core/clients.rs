//! The names by which assistants, people and models refer to a client.

use serde::Serialize;
use tomc_engine::CharCap;
use tomc_files::{CLIENTS, Client, DEFAULT_CAP};
use ts_rs::TS;

/// A client chooses its own name, so only this much of it is kept and shown.
const MAX_ID_CHARS: usize = 40;
/// An alias that is no longer than this, such as `pi`, also begins many unrelated names.
const MAX_SHORT_ALIAS_BYTES: usize = 3;
/// Codex gives only this much room to a model that is not in its catalogue.
const CODEX_CAP_FOR_OTHER_MODELS: CharCap = CharCap::JsonBytes(11_500);

/// A client that is a part of TOMC. The window names these in its own language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OwnClient {
    CommandLine,
    Window,
}

impl OwnClient {
    pub(crate) fn with_id(id: &str) -> Option<Self> {
        match id {
            "cli" => Some(Self::CommandLine),
            "desktop" => Some(Self::Window),
            _ => None,
        }
    }
}

/// Our id for a client that calls itself `name`.
pub fn client_id(name: &str) -> String {
    let plain_character = |c: char| {
        if c.is_alphanumeric() || c == '.' {
            c
        } else {
            '-'
        }
    };
    let name: String = name
        .trim()
        .to_lowercase()
        .chars()
        .map(plain_character)
        .take(MAX_ID_CHARS)
        .collect();
    let known = CLIENTS.iter().find(|client| {
        client
            .aliases
            .iter()
            .any(|alias| starts_with_alias(&name, alias))
    });
    match known {
        Some(client) => client.id.to_owned(),
        None if name.is_empty() => "mcp".to_owned(),
        None => name,
    }
}

/// A short alias counts only as a whole word.
fn starts_with_alias(name: &str, alias: &str) -> bool {
    name.strip_prefix(alias).is_some_and(|rest| {
        alias.len() > MAX_SHORT_ALIAS_BYTES || !rest.starts_with(char::is_alphanumeric)
    })
}

/// The assistant that a person or a model means by the whole of `word`.
pub(crate) fn known_client(word: &str) -> Option<&'static Client> {
    let word = word.trim().to_lowercase().replace([' ', '_'], "-");
    let word = if word == "claude" {
        "claude-code"
    } else {
        &word
    };
    let with_alias = |alias: &str| {
        CLIENTS
            .iter()
            .find(|client| client.aliases.contains(&alias))
    };
    with_alias(word).or_else(|| with_alias(word.trim_end_matches("-cli")))
}

/// The name under which a client is shown. An unknown client is shown by its id.
pub fn client_title(id: &str) -> String {
    Client::with_id(id)
        .map_or(id, |client| client.title)
        .to_owned()
}

/// The longest result that the client passes to its model whole.
pub fn mcp_cap(id: &str, model: Option<&str>) -> CharCap {
    if id == "codex" && model.is_some_and(|model| !is_in_codex_catalogue(model)) {
        return CODEX_CAP_FOR_OTHER_MODELS;
    }
    Client::with_id(id).map_or(DEFAULT_CAP, |client| client.cap)
}

fn is_in_codex_catalogue(model: &str) -> bool {
    (model.starts_with("gpt-") && !model.contains("oss")) || model.starts_with("codex")
}

#[cfg(test)]
mod tests {
    use super::client_id;

    #[test]
    fn a_short_alias_is_a_whole_word_and_a_longer_one_is_a_start() {
        for (name, id) in [
            ("Roo Code", "roo"),
            ("pi", "pi"),
            ("pipeline", "pipeline"),
            ("kilocode", "kilo"),
            ("trae-cli", "trae-cli"),
            ("Trae", "trae"),
        ] {
            assert_eq!(client_id(name), id);
        }
    }
}
