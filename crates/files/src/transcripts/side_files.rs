//! Reads the small files in which a client keeps a chat's title, its folder or its own settings.

use std::path::Path;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;

use super::fields::parse;
use crate::text::read_text_file;

/// The data of a JSON file, which may have comments. It is null if the file is missing or broken,
/// since the chat can be read without it.
pub(super) fn json_at(path: &Path) -> Value {
    let text = read_text_file(path).unwrap_or_default();
    let with_comments = || {
        let tree = CstRootNode::parse(&text, &ParseOptions::default()).ok()?;
        tree.value()?.to_serde_value()
    };
    parse(&text).or_else(with_comments).unwrap_or_default()
}

/// As [`json_at`], for the file `name` in the folder that is `levels` above a transcript. The
/// transcript's own folder is one level above it.
pub(super) fn json_above(transcript: Option<&Path>, levels: usize, name: &str) -> Value {
    let folder = transcript.and_then(|path| path.ancestors().nth(levels));
    folder.map_or(Value::Null, |folder| json_at(&folder.join(name)))
}
