//! The names by which assistants, people and models refer to a client.

use tomc_engine::CharCap;
use tomc_files::{CLIENTS, Client, DEFAULT_CAP};

const MAX_ID_CHARS: usize = 40;

/// Our id for a client that calls itself `name`.
pub fn client_id(name: &str) -> String {
    let plain = |c: char| {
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
        .map(plain)
        .take(MAX_ID_CHARS)
        .collect();
    let known = CLIENTS
        .iter()
        .find(|client| client.aliases.iter().any(|alias| name.starts_with(alias)));
    known
        .map_or(if name.is_empty() { "mcp" } else { &name }, |client| {
            client.id
        })
        .to_owned()
}

/// The assistant that a person or a model means by the whole of `word`.
pub(crate) fn known_client(word: &str) -> Option<&'static Client> {
    let word = word.trim().to_lowercase().replace([' ', '_'], "-");
    let word = if word == "claude" {
        "claude-code"
    } else {
        word.trim_end_matches("-cli")
    };
    CLIENTS.iter().find(|client| client.aliases.contains(&word))
}

pub(crate) fn client_title(id: &str) -> String {
    Client::with_id(id)
        .map_or(id, |client| client.title)
        .to_owned()
}

/// The longest result that the client passes to its model whole.
pub fn mcp_cap(id: &str, model: Option<&str>) -> CharCap {
    // Codex gives less room to a model that is not in its catalogue.
    let is_catalogued = |model: &str| {
        (model.starts_with("gpt-") && !model.contains("oss")) || model.starts_with("codex")
    };
    if id == "codex" && !model.is_none_or(is_catalogued) {
        return CharCap::JsonBytes(11_500);
    }
    Client::with_id(id).map_or(DEFAULT_CAP, |client| client.cap)
}
