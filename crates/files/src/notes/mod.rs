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
    /// Oldest first.
    pub entries: Vec<Note>,
    #[serde(default)]
    pub summaries: Vec<Summary>,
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
        Self { format, ..Self::default() }
    }

    /// Adds the next note.
    fn push(&mut self, note: Note) {
        self.notes.entries.push(Note { id: self.notes.entries.len(), ..note });
    }
}

/// Recognises a file or folder by what it holds. `toon_key` opens an encrypted toon-memory store.
pub fn read(path: &Path, toon_key: Option<&str>) -> Result<Found> {
    let holding = |file: &str, folders: &[&str]| {
        folders.iter().map(|folder| path.join(folder)).find(|folder| folder.join(file).is_file())
    };
    if path.is_dir() {
        let toon = |file| holding(file, &["", "memory", ".toon-memory/memory", ".opencode/memory"]);
        return match (
            toon(toon_memory::DATA).or_else(|| toon(toon_memory::ARCHIVE)),
            holding(optmem::LOG, &["", "memory", ".optmem/memory"]),
        ) {
            (Some(folder), _) => {
                toon_memory::read(&[folder.join(toon_memory::ARCHIVE), folder.join(toon_memory::DATA)], toon_key)
            }
            (_, Some(folder)) => optmem::read(&folder.join(optmem::LOG)),
            _ => Err(Error::NotNotes),
        };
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
        let archive = path.ends_with(toon_memory::DATA).then(|| path.with_file_name(toon_memory::ARCHIVE));
        return toon_memory::read(&archive.into_iter().chain([path.to_owned()]).collect::<Vec<_>>(), toon_key);
    }
    if let Some(found) = graph::read(&text).or_else(|| dated::read(&text)) {
        return Ok(found);
    }
    let document = own::parse(start)?;
    if document.get("exported_at").is_some() { toon_memory::read_export(document) } else { own::read(document) }
}
