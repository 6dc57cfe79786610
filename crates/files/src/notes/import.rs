//! Tells which format a file or folder of notes has, and hands it to that format's reader.

use std::path::{Path, PathBuf};

use tomc_messages::message;

use super::content::ImportedNotes;
use super::{dated, graph, optmem, own, toon_memory};
use crate::error::{Error, Result};
use crate::text::read_text_file;

/// A file that may hold notes.
struct Candidate<'a> {
    path: &'a Path,
    text: &'a str,
    toon_key: Option<&'a str>,
}

/// A reader gives nothing for a text that is not in its format.
type TextReader = fn(&Candidate<'_>) -> Result<Option<ImportedNotes>>;

/// The readers in the order in which they are tried. The more certain a format's signs, the earlier
/// it stands.
const TEXT_READERS: &[TextReader] = &[
    |file| toon_memory::read_if_store(file.path, file.text, file.toon_key),
    |file| Ok(graph::read(file.text)),
    |file| read_export(file.text),
    |file| dated::read(file.text),
];

/// The folders, within the one that the user names, in which the other tools keep a store.
const STORE_FOLDERS: [&str; 5] = [
    "",
    "memory",
    ".toon-memory/memory",
    ".opencode/memory",
    ".optmem/memory",
];

/// Recognises a file or folder by what it holds. `toon_key` opens an encrypted toon-memory store.
pub fn read(path: &Path, toon_key: Option<&str>) -> Result<ImportedNotes> {
    if path.is_dir() {
        return read_folder(path, toon_key);
    }
    // A pipe gives its bytes only once.
    let can_be_reopened = path.is_file();
    // OptMem's log is read record by record, so that one damaged record does not cost the rest.
    if can_be_reopened && optmem::is_log(path)? {
        return optmem::read(path);
    }
    let text = match read_text_file(path) {
        Err(Error::TooLarge) if can_be_reopened => return own::read_large(path),
        text => text?,
    };
    let candidate = Candidate {
        path,
        text: &text,
        toon_key,
    };
    for reader in TEXT_READERS {
        if let Some(found) = reader(&candidate)? {
            return Ok(found);
        }
    }
    Err(Error::NotNotes)
}

/// Our export and toon-memory's are each one document, which is parsed only once to tell them
/// apart.
fn read_export(text: &str) -> Result<Option<ImportedNotes>> {
    let Some(document) = own::parse(text.trim_start())? else {
        return Ok(None);
    };
    let found = if document.get("exported_at").is_some() {
        toon_memory::read_export(document)?
    } else {
        own::read(document)?
    };
    Ok(Some(found))
}

/// Reads the first store that a folder has, and names any other.
fn read_folder(folder: &Path, toon_key: Option<&str>) -> Result<ImportedNotes> {
    let stores = stores_within(folder);
    let (first, others) = stores.split_first().ok_or(Error::NotNotes)?;
    let store = folder.join(first);
    let mut found = if store.ends_with(optmem::LOG) {
        optmem::read(&store)?
    } else {
        toon_memory::read(&store, &read_text_file(&store)?, toon_key)?
    };
    for other in others {
        let other = other.display();
        found.remarks.push(message!(imports.another_store, other));
    }
    Ok(found)
}

/// The main file of each store, as a path from `folder`.
fn stores_within(folder: &Path) -> Vec<PathBuf> {
    let mut stores = Vec::new();
    for store_folder in STORE_FOLDERS {
        let existing = |name: &str| {
            let file = Path::new(store_folder).join(name);
            folder.join(&file).is_file().then_some(file)
        };
        // An archive is read together with its main file, and counts as a store only without one.
        stores.extend(existing(toon_memory::DATA).or_else(|| existing(toon_memory::ARCHIVE)));
        stores.extend(existing(toon_memory::GLOBAL));
        stores.extend(existing(optmem::LOG));
    }
    stores
}
