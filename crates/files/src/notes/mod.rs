//! Notebooks as files: our own export, and the stores of other memory tools.

mod dated;
mod graph;
mod optmem;
mod own;
mod toon_memory;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, Result, read_text_file};
pub use own::{Form, to_toon};

/// A notebook's content. As JSON it is our export, so a field that has been released stays.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Notes {
    pub name: Option<String>,
    /// The repository whose notebook it is, so that a clone on another computer finds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<RepositoryMarks>,
    /// Oldest first.
    pub entries: Vec<Note>,
    #[serde(default)]
    pub summaries: Vec<Summary>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RepositoryMarks {
    pub remote: Option<String>,
    pub root_commit: Option<String>,
}

/// A value within a note that no longer holds, by its key and its bytes in the text.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outdated {
    pub key: String,
    pub start: usize,
    pub end: usize,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub id: usize,
    pub date: Option<Date>,
    pub key: Option<String>,
    pub category: Option<String>,
    pub text: String,
    pub tags: Vec<String>,
    pub file: Option<String>,
    pub role: Option<String>,
    pub speaker: Option<String>,
    pub pinned: bool,
    pub archived: bool,
    pub superseded_by: Option<usize>,
    /// Its successor is the same note in other words.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub corrected: bool,
    /// It was first written in another notebook, so its time and not its number tells when it was said.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moved_in: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outdated: Vec<Outdated>,
    /// A later note, since deleted, may have changed it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub doubted: bool,
    pub created: Option<Timestamp>,
    pub touched: Option<Timestamp>,
    /// The source's other fields.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub extra: Map<String, Value>,
}

/// Both ids are included.
#[derive(Debug, Serialize, Deserialize)]
pub struct Summary {
    pub first: usize,
    pub last: usize,
    pub text: String,
}

/// What an import has found.
#[derive(Debug, Default)]
pub struct Found {
    pub format: &'static str,
    pub notes: Notes,
    /// Where it was kept, if that tells its project.
    pub folder: Option<PathBuf>,
    /// What was not taken, or is uncertain. These give line numbers, never text.
    pub skipped: Vec<String>,
    pub remarks: Vec<String>,
    /// The source was encrypted on disk, so its owner may not want it stored as plain text.
    pub was_encrypted: bool,
}

impl Found {
    fn new(format: &'static str) -> Self {
        Self {
            format,
            ..Self::default()
        }
    }

    /// Adds the next note.
    fn push(&mut self, note: Note) {
        self.notes.entries.push(Note {
            id: self.notes.entries.len(),
            ..note
        });
    }
}

/// Recognises a file or folder by what it holds. `toon_key` opens an encrypted toon-memory store.
pub fn read(path: &Path, toon_key: Option<&str>) -> Result<Found> {
    if path.is_dir() {
        return read_folder(path, toon_key);
    }
    if optmem::is_log(path)? {
        return optmem::read(path);
    }
    let text = match read_text_file(path) {
        Err(Error::TooLarge) => return own::read_large(path),
        text => text?,
    };
    let start = text.trim_start();
    if toon_memory::is_store(start) {
        return toon_memory::read(path, toon_key);
    }
    if let Some(found) = graph::read(&text) {
        return Ok(found);
    }
    // JSON and TOON may have a date near their top too.
    if !start.starts_with('{')
        && !start.starts_with("format: ")
        && let Some(found) = dated::read(&text)?
    {
        return Ok(found);
    }
    let document = own::parse(start)?;
    if document.get("exported_at").is_some() {
        toon_memory::read_export(document)
    } else {
        own::read(document)
    }
}

/// Reads the first store that a folder has, and names any other.
fn read_folder(folder: &Path, toon_key: Option<&str>) -> Result<Found> {
    const PLACES: [&str; 5] = [
        "",
        "memory",
        ".toon-memory/memory",
        ".opencode/memory",
        ".optmem/memory",
    ];
    let stores_at = |place: &str| {
        let existing = |name: &str| {
            Some(Path::new(place).join(name)).filter(|file| folder.join(file).is_file())
        };
        let toon = existing(toon_memory::DATA).or_else(|| existing(toon_memory::ARCHIVE));
        [toon, existing(toon_memory::GLOBAL), existing(optmem::LOG)]
    };
    let mut stores = PLACES.into_iter().flat_map(stores_at).flatten();
    let store = folder.join(stores.next().ok_or(Error::NotNotes)?);
    let mut found = if store.ends_with(optmem::LOG) {
        optmem::read(&store)?
    } else {
        toon_memory::read(&store, toon_key)?
    };
    found.remarks.extend(stores.map(|other| {
        format!(
            "{} is another store. Import it by its path.",
            other.display()
        )
    }));
    Ok(found)
}
