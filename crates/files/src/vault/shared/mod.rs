//! The folder of a shared notebook, which Git, Syncthing or Dropbox carries between computers.
//!
//! Two computers must never write different bytes to one file, since no tool could merge that. So
//! each entry, each change to an entry and each summary is a file that is written once. A deletion
//! does not remove a file, which Git could take for a rename. It overwrites it with bytes that are
//! the same on every computer.
//!
//! `records` has the three kinds of file, and `contents` works out what they say together.

mod contents;
mod records;

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use jiff::Timestamp;
use tomc_atomic::{IfExists, Links, Permissions, WriteOptions, write_atomically};
use xxhash_rust::xxh3::xxh3_64;

use super::frontmatter::{fields_in, split_frontmatter};
use crate::error::{Error, Result};
use crate::paths::entries_of;
use crate::text::read_text_file;
pub use contents::Contents;
use contents::ReadFile;
use records::{CHANGES, ENTRIES, SUMMARIES, path_of_entry};
pub use records::{Change, Marks, SharedEntry, SharedSummary, is_same_text};

/// This file marks a folder as a shared notebook's. It is the same in all of them.
const MARKER: &str = "tomc-notebook.md";
const MARKER_TEXT: &str = include_str!("marker.md");
const FORMAT: u64 = 1;
/// A shared folder is looked for this deep in a repository, among no more folders than this.
const MAX_SEARCH_DEPTH: usize = 2;
const MAX_SEARCHED_FOLDERS: usize = 500;
const UNSEARCHED_FOLDERS: [&str; 3] = [".git", "node_modules", "target"];

/// The files that a shared folder held at one moment.
#[derive(Debug)]
pub struct SharedFolder {
    root: PathBuf,
    /// When each file was last changed, by its path from the root with forward slashes.
    files: BTreeMap<String, Timestamp>,
    /// The ids that were met when the files were read. A person's page is not named by its id.
    read_ids: HashSet<String>,
    stamp: u64,
}

impl SharedFolder {
    pub fn is_at(root: &Path) -> bool {
        root.join(MARKER).is_file()
    }

    /// Makes `root` a shared folder, unless it is one.
    pub fn create(root: &Path) -> Result<()> {
        fs::create_dir_all(root)?;
        if !Self::is_at(root) {
            write_file(&root.join(MARKER), MARKER_TEXT)?;
        }
        Ok(())
    }

    /// The shared folders near the top of a repository.
    pub fn all_within(repository: &Path) -> Vec<PathBuf> {
        let is_searched = |entry: &walkdir::DirEntry| {
            let mut unsearched = UNSEARCHED_FOLDERS.iter();
            entry.file_type().is_dir() && unsearched.all(|name| entry.file_name() != *name)
        };
        let walk = walkdir::WalkDir::new(repository).max_depth(MAX_SEARCH_DEPTH);
        let folders = walk.into_iter().filter_entry(is_searched).flatten();
        folders
            .take(MAX_SEARCHED_FOLDERS)
            .map(walkdir::DirEntry::into_path)
            .filter(|folder| Self::is_at(folder))
            .collect()
    }

    /// Lists the folder. Without its marker it counts as missing, as on a disk that is not mounted.
    pub fn list(root: &Path) -> Result<Self> {
        let marker = read_text_file(&root.join(MARKER))?;
        let fields = fields_in(split_frontmatter(&marker).0.unwrap_or_default());
        if fields.is_ok_and(|fields| fields["format"].as_u64() > Some(FORMAT)) {
            return Err(Error::UnknownVersion);
        }
        let mut folder = Self {
            root: root.to_owned(),
            files: BTreeMap::new(),
            read_ids: HashSet::new(),
            stamp: 0,
        };
        for kind in [ENTRIES, CHANGES, SUMMARIES] {
            // A cloned repository may hold a link that leads anywhere.
            if root.join(kind).is_symlink() {
                return Err(Error::OutsideBase);
            }
            for file in entries_of(&root.join(kind)) {
                // A sync tool's unfinished file is hidden, or has another ending.
                if let Ok(name) = file.file_name().into_string()
                    && name.ends_with(".md")
                    && !name.starts_with(['.', '~'])
                    && let Ok(metadata) = file.metadata()
                    && metadata.is_file()
                {
                    folder.add(format!("{kind}/{name}"), &metadata);
                }
            }
        }
        Ok(folder)
    }

    /// A number that changes with any file. It allows for the files that were added through `self`.
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    /// Reads every file. The entries with the ids in `deleted` count as deleted.
    pub fn read(&mut self, deleted: &[&str]) -> Contents {
        let files = self.files.iter().map(|(path, &modified)| ReadFile {
            path,
            modified,
            text: read_text_file(&self.root.join(path)).ok(),
        });
        let contents = Contents::of(files, deleted);
        let ids = contents.entries.iter().map(|entry| entry.id.clone());
        self.read_ids = ids.collect();
        contents
    }

    /// Overwrites what remains of deleted entries, and gives an id to each conflict copy and each
    /// page that a person has added.
    pub fn repair(&self, contents: &Contents) -> Result<()> {
        for (path, text) in &contents.repairs {
            write_file(&self.root.join(path), text)?;
        }
        Ok(())
    }

    /// Whether the entry with this id has a file, even one that cannot be read.
    pub fn has_entry(&self, id: &str) -> bool {
        self.read_ids.contains(id) || self.has_path_starting(&format!("{ENTRIES}/{id}"))
    }

    /// Whether a summary has a file, whoever wrote it and whenever.
    pub fn has_summary(&self, summary: &SharedSummary) -> bool {
        self.has_path_starting(&format!("{SUMMARIES}/{}", summary.fingerprint()))
    }

    pub fn add_entry(&mut self, entry: &SharedEntry) -> Result<()> {
        self.write(path_of_entry(&entry.id), &entry.file_text())
    }

    /// `unique` keeps the file's name apart from any that another computer chooses.
    pub fn add_change(&mut self, change: &Change, unique: &str) -> Result<()> {
        let path = format!("{CHANGES}/{}-{unique}.md", change.entry);
        self.write(path, &change.file_text())
    }

    pub fn add_summary(&mut self, summary: &SharedSummary, unique: &str) -> Result<()> {
        let path = format!("{SUMMARIES}/{}-{unique}.md", summary.fingerprint());
        self.write(path, &summary.file_text())
    }

    fn has_path_starting(&self, start: &str) -> bool {
        let first = self.files.range(start.to_owned()..).next();
        first.is_some_and(|(path, _)| path.starts_with(start))
    }

    fn write(&mut self, path: String, text: &str) -> Result<()> {
        let file = self.root.join(&path);
        write_file(&file, text)?;
        self.stamp = self.stamp.wrapping_add(stamp_of(&path, &file.metadata()?));
        Ok(())
    }

    fn add(&mut self, path: String, metadata: &Metadata) {
        self.stamp = self.stamp.wrapping_add(stamp_of(&path, metadata));
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        self.files
            .insert(path, modified.try_into().unwrap_or_default());
    }
}

fn stamp_of(path: &str, metadata: &Metadata) -> u64 {
    let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
    xxh3_64(format!("{path} {} {modified:?}", metadata.len()).as_bytes())
}

fn write_file(path: &Path, text: &str) -> Result<()> {
    if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
        fs::create_dir(folder)?;
    }
    let options = WriteOptions {
        if_exists: IfExists::Replace,
        permissions: Permissions::Ordinary,
        links: Links::DoNotFollow,
    };
    Ok(write_atomically(path, text.as_bytes(), options)?)
}
