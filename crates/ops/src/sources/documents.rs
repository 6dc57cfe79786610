//! Documents, such as PDF and Word files, whose text a process of its own has to extract.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use tomc_engine::Message;
use tomc_files::documents::{Extracted, Extractor, Format};
use tomc_files::vault::ListedFile;

use crate::sources::media::{is_recording, transcribe};
use crate::sources::source::Source;
use crate::{App, Error, Result};

/// This bit of a stamp is flipped for the pictures and scans that are listed while Tesseract is
/// installed, so that they are read again once it is.
const WITH_TESSERACT: u64 = 1;

impl App {
    /// What reads documents on this computer.
    pub(crate) fn extractor(&self) -> Extractor {
        Extractor {
            program: self.program(),
            tesseract: self.places().program("tesseract"),
        }
    }
}

/// The documents within a folder.
pub(super) struct Documents {
    folder: PathBuf,
    extractor: Extractor,
    files: Vec<ListedFile>,
}

impl Documents {
    /// Takes the documents out of the listing of a folder.
    pub(super) fn taken_from(app: &App, folder: &Path, listed: &mut Vec<ListedFile>) -> Self {
        let extractor = app.extractor();
        let mut files: Vec<_> = listed.extract_if(.., |file| is_document(file)).collect();
        for file in &mut files {
            let may_be_scan = matches!(format_of(file), Some(Format::Image | Format::Pdf));
            if may_be_scan && extractor.tesseract.is_some() {
                file.stamp ^= WITH_TESSERACT;
            }
        }
        Self {
            folder: folder.to_owned(),
            extractor,
            files,
        }
    }

    /// Whether a document is a picture, and this computer has nothing to read one with.
    pub(super) fn lacks_reader_for(&self, file: &ListedFile) -> bool {
        format_of(file) == Some(Format::Image) && self.extractor.tesseract.is_none()
    }

    pub(super) fn can_open(&self, file: &ListedFile) -> bool {
        std::fs::File::open(self.folder.join(&file.path)).is_ok()
    }
}

impl Source for Documents {
    type File = ListedFile;
    type Stamp = u64;
    type Content = tomc_files::Result<Extracted>;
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

    fn read(&self, file: &ListedFile, _offset: u64) -> Self::Content {
        self.extractor.extract(&self.folder.join(&file.path))
    }
}

pub(super) fn is_document(file: &ListedFile) -> bool {
    format_of(file).is_some_and(Format::needs_extracting)
}

pub(super) fn format_of(file: &ListedFile) -> Option<Format> {
    Format::of(Path::new(&file.path))
}

/// A document as a history.
pub(super) struct DocumentNotes {
    /// A note for each section, titled by its heading, page, slide or time.
    pub(super) notes: Vec<Message<'static>>,
    /// A sentence that names the parts that were not read, if there are any.
    pub(super) problem: Option<tomc_messages::Message>,
}

pub(super) fn read_as_notes(app: &App, path: &Path) -> Result<DocumentNotes> {
    let extracted = if is_recording(path) {
        transcribe(app, path)?.into()
    } else {
        app.extractor()
            .extract(path)
            .map_err(|error| Error::file(path.display(), error))?
    };
    let problem = extracted.problem();
    let notes = extracted.sections.into_iter().map(|section| Message {
        name: section.heading,
        text: section.text.into(),
        ..Message::note("")
    });
    Ok(DocumentNotes {
        notes: notes.collect(),
        problem,
    })
}
