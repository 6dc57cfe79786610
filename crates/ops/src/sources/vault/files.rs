//! A vault's folder as a source: its pages and documents, and their stamps.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use tomc_files::documents::{Extractor, Format};
use tomc_files::vault::{ListedFile, Obstacle, VaultPage, is_bare, walk};

use crate::sources::source::Source;
use crate::sources::vault::Vault;
use crate::sources::vault::reading::read_page;
use crate::{App, Result};

// Each of these marks flips one bit of a file's stamp. A stored stamp that bears other marks than
// the listed one differs from it, and so the file is read again.

/// Marks the pictures and scans that are listed while Tesseract is installed.
const WITH_TESSERACT: u64 = 1;
/// Marks a stored file whose error may pass. It is tried again with the next change to any file.
pub(super) const TO_BE_RETRIED: u64 = 1 << 1;
/// Marks a page that a call has stored ahead of a backlog. The job stores it again in its turn, so
/// that a vault's entries stay in the order of their files' ages.
pub(super) const OUT_OF_TURN: u64 = 1 << 2;

/// The files that a vault's folder held when it was walked.
pub(crate) struct VaultFiles {
    root: PathBuf,
    extractor: Extractor,
    files: Vec<ListedFile>,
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
        let extractor = app.extractor();
        let mut files = listing.files;
        let mut unopened_folders = Vec::new();
        for file in &mut files {
            if extractor.tesseract.is_some()
                && matches!(format_of(file), Some(Format::Image | Format::Pdf))
            {
                file.stamp ^= WITH_TESSERACT;
            }
            if file.obstacle == Some(Obstacle::CannotOpen) {
                unopened_folders.push(format!("{}/", file.path));
            }
        }
        Ok(Some(VaultFiles {
            root: self.root.clone(),
            extractor,
            files,
            unopened_folders,
            is_withheld,
            indexed_stamp: notebook.folder_stamp,
        }))
    }
}

impl VaultFiles {
    /// One stamp for the whole folder, which changes whenever any file does.
    pub(super) fn folder_stamp(&self) -> u64 {
        let stamps = self.files.iter().map(|file| file.stamp);
        stamps.fold(0, u64::wrapping_add)
    }

    /// Whether the index already matched these files before the walk.
    pub(crate) fn are_indexed(&self) -> bool {
        self.indexed_stamp == Some(self.folder_stamp())
    }

    /// What it takes to read a file.
    pub(super) fn effort(&self, file: &ListedFile) -> Effort {
        if file.obstacle.is_some() {
            return Effort::None;
        }
        match format_of(file) {
            None => Effort::None,
            Some(Format::Image) if self.extractor.tesseract.is_none() => Effort::None,
            Some(format) if !format.needs_extracting() => Effort::Parsing,
            // A locked or forbidden document is retried often, and must not pass for a backlog.
            Some(_) if std::fs::File::open(self.root.join(&file.path)).is_err() => Effort::None,
            Some(_) => Effort::Extraction,
        }
    }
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

impl Source for VaultFiles {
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

    fn read(&self, file: &ListedFile) -> VaultPage {
        read_page(&self.root, file, &self.extractor)
    }

    fn is_out_of_reach(&self, path: &str) -> bool {
        let mut folders = self.unopened_folders.iter();
        folders.any(|folder| path.starts_with(folder))
    }
}

fn format_of(file: &ListedFile) -> Option<Format> {
    Format::of(Path::new(&file.path))
}
