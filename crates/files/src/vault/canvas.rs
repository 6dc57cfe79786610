//! Reads an Obsidian canvas: the text of its cards, its labels, and the files that it shows.

use serde_json::Value;

use super::markdown::read_markdown;
use super::page::VaultPage;
use crate::error::{Error, Result};
use crate::paths::stem_of;

/// `path` is from the vault's root.
pub fn read_canvas(path: &str, json: &str) -> Result<VaultPage> {
    let canvas = parse(json)?;
    let mut blocks = Vec::new();
    let items = ["nodes", "edges"].map(|list| canvas[list].as_array());
    for item in items.into_iter().flatten().flatten() {
        for field in ["label", "text", "url"] {
            blocks.extend(item[field].as_str().map(str::to_owned));
        }
        blocks.extend(item["file"].as_str().map(|file| format!("[[/{file}]]")));
    }
    // The heading keeps a card's own from becoming the title of the whole canvas.
    let title = stem_of(path);
    Ok(read_markdown(
        path,
        &format!("# {title}\n\n{}", blocks.join("\n\n")),
    ))
}

/// Obsidian saves a new canvas as an empty file.
pub(super) fn parse(json: &str) -> Result<Value> {
    if json.trim().is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_str(json).map_err(Error::json_syntax)
}
