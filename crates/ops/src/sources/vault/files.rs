//! A vault's folder as two sources: its pages and its documents.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;

use tomc_files::vault::{ListedFile, Obstacle, VaultPage, is_bare, walk};

use crate::sources::documents::{Documents, format_of, is_document};
use crate::sources::source::{START, Source, Status};
use crate::sources::vault::Vault;
use crate::sources::vault::reading::{is_generated, read_document, read_page};
use crate::{App, Result};

// Each of these marks flips one bit of a file's stamp. A stored stamp that bears other marks than
// the listed one differs from it, and so the file is read again. The lowest bit is the documents'.

/// Marks a stored file whose error may pass. It is tried again with the next change to any file.
pub(super) const TO_BE_RETRIED: u64 = 1 << 1;
/// Marks a page that a call has stored ahead of a backlog. The job stores it again in its turn, so
/// that a vault's entries stay in the order of their files' ages.
pub(super) const OUT_OF_TURN: u64 = 1 << 2;

/// The files that a vault's folder held when it was walked.
pub(crate) struct VaultFiles {
    pages: Pages,
    documents: Documents,
    /// The paths that could not be opened, each with a slash at its end.
    unopened_folders: Vec<String>,
    /// The list of excluded files cannot be read, so no page is listed.
    pub(super) is_withheld: bool,
    /// The stamp that the notebook had for the whole folder before the walk.
    indexed_stamp: Option<u64>,
}

impl Vault {
    /// Walks the folder, or gives `None` if it is offline.
    pub(crate) fn files(&self, app: &App) -> Result<Option<VaultFiles>> {
        let notebook = app.notebook(&self.address())?;
        let Ok(listing) = walk(&self.root) else {
            return Ok(None);
        };
        // A disk that is not mounted leaves a bare folder, which must not empty the index.
        if notebook.entries > 0 && listing.files.is_empty() && is_bare(&self.root) {
            return Ok(None);
        }
        let is_withheld = listing.is_withheld();
        let mut files = listing.files;
        let unopened_folders = files
            .iter()
            .filter(|file| file.obstacle == Some(Obstacle::CannotOpen))
            .map(|file| format!("{}/", file.path))
            .collect();
        Ok(Some(VaultFiles {
            documents: Documents::taken_from(app, &self.root, &mut files),
            pages: Pages {
                root: self.root.clone(),
                base: self.base.clone(),
                files,
            },
            unopened_folders,
            is_withheld,
            indexed_stamp: notebook.folder_stamp,
        }))
    }
}

impl VaultFiles {
    pub(super) fn all(&self) -> impl Iterator<Item = &ListedFile> {
        self.pages.list().iter().chain(self.documents.list())
    }

    /// One stamp for the whole folder, which changes whenever any file does.
    pub(super) fn folder_stamp(&self) -> u64 {
        self.all().map(|file| file.stamp).fold(0, u64::wrapping_add)
    }

    /// Whether the index already matched these files before the walk.
    pub(crate) fn are_indexed(&self) -> bool {
        self.indexed_stamp == Some(self.folder_stamp())
    }

    /// Compares the files with the stamps that are stored under their paths.
    pub(super) fn compare(&self, mut stamps: HashMap<String, u64>) -> Comparison<'_> {
        let mut files = self.pages.compare(&mut stamps);
        files.extend(self.documents.compare(&mut stamps));
        let mut gone: Vec<String> = stamps.into_keys().collect();
        gone.retain(|path| !self.is_out_of_reach(path));
        Comparison { files, gone }
    }

    /// Whether a file that is not listed may still exist, in a folder that could not be opened.
    fn is_out_of_reach(&self, path: &str) -> bool {
        let mut folders = self.unopened_folders.iter();
        folders.any(|folder| path.starts_with(folder))
    }

    pub(super) fn read(&self, file: &ListedFile) -> VaultPage {
        if is_document(file) && !is_generated(&file.path, &self.pages.base) {
            read_document(&self.documents, file)
        } else {
            self.pages.read(file, START)
        }
    }

    /// What it takes to read a file.
    pub(super) fn effort(&self, file: &ListedFile) -> Effort {
        if file.obstacle.is_some() || format_of(file).is_none() {
            return Effort::None;
        }
        if !is_document(file) {
            return Effort::Parsing;
        }
        // A locked or forbidden document is retried often, and must not pass for a backlog.
        if self.documents.lacks_reader_for(file) || !self.documents.can_open(file) {
            return Effort::None;
        }
        Effort::Extraction
    }
}

/// How a vault's folder differs from its index.
pub(super) struct Comparison<'a> {
    pub(super) files: Vec<(&'a ListedFile, Status<u64>)>,
    /// The paths of the indexed files that no longer exist.
    pub(super) gone: Vec<String>,
}

/// What it takes to read a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// The file is not read, and only its name is indexed.
    None,
    /// The time grows with the file's size, and is short.
    Parsing,
    /// A process of its own reads the file, which may take minutes.
    Extraction,
}

/// The files of a vault that are no documents.
struct Pages {
    root: PathBuf,
    base: String,
    files: Vec<ListedFile>,
}

impl Source for Pages {
    type File = ListedFile;
    type Stamp = u64;
    type Content = VaultPage;
    type Stored = u64;

    fn list(&self) -> &[ListedFile] {
        &self.files
    }

    fn path(file: &ListedFile) -> Cow<'_, str> {
        Cow::Borrowed(&file.path)
    }

    fn stamp(file: &ListedFile) -> u64 {
        file.stamp
    }

    fn stored_stamp(stored: &u64) -> u64 {
        *stored
    }

    /// A page's properties and headings bear on all that follows them, so it is read whole.
    fn read(&self, file: &ListedFile, _offset: u64) -> VaultPage {
        read_page(&self.root, &self.base, file)
    }
}
