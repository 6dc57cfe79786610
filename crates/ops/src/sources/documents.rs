//! Documents, such as PDF and Word files, whose text a process of its own has to extract.

use std::path::Path;

use tomc_engine::Message;
use tomc_files::documents::Extractor;

use crate::{App, Error, Result};

impl App {
    /// What reads documents on this computer.
    pub(crate) fn extractor(&self) -> Extractor {
        Extractor {
            program: self.program(),
            tesseract: self.places().program("tesseract"),
        }
    }
}

/// A document as a history.
pub(super) struct DocumentNotes {
    /// A note for each section, titled by its heading, page or slide.
    pub(super) notes: Vec<Message<'static>>,
    /// A sentence that names the parts that were not read, if there are any.
    pub(super) problem: Option<String>,
}

pub(super) fn read_as_notes(app: &App, path: &Path) -> Result<DocumentNotes> {
    let extracted = app
        .extractor()
        .extract(path)
        .map_err(|error| Error::file(path.display(), error))?;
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
