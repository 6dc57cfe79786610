//! Knows the names of the files into which ChatGPT and claude.ai split an export.

use std::io;
use std::path::{Path, PathBuf};

/// Whether the path ends in `conversations.json`, `conversations-000.json` or the like.
pub(super) fn is_export_part(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    name.starts_with("conversations") && name.ends_with(".json")
}

/// The parts of an export that has been unzipped into `folder`, in order.
pub(super) fn export_parts_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut parts: Vec<PathBuf> = folder
        .read_dir()?
        .flatten()
        .map(|entry| entry.path())
        .collect();
    parts.retain(|part| part.to_str().is_some_and(is_export_part));
    parts.sort();
    Ok(parts)
}
