//! What the child process does: it limits itself, and hands the file to its format's reader.

use std::path::Path;

use serde::Serialize;
use tomc_messages::message;
use tomc_system::{Limits, limit_this_process};

use super::extracted::Extracted;
use super::extractor::{EXTRACTION_TIMEOUT, WorkerReply};
use super::format::Format;
use super::grid::Grid;
use super::{html, office, pdf, pictures, sheets, tables};
use crate::error::{Error, Result};

const LIMITS: Limits = Limits {
    memory_bytes: 1 << 30,
    processor_time: EXTRACTION_TIMEOUT,
};

/// Reads a document in this process, and returns what the child is to print.
pub fn extract_here(path: &Path, tesseract: Option<&Path>) -> String {
    reply_of(|| read(path, tesseract).and_then(Extracted::unless_nothing_was_read))
}

/// As [`extract_here`], for the cells of a CSV file or a workbook.
pub fn extract_cells_here(path: &Path) -> String {
    reply_of(|| match Format::of(path) {
        Some(Format::Sheets) => sheets::grids(path),
        _ => Ok(vec![Grid::read(path)?]),
    })
}

fn reply_of<T: Serialize>(read: impl FnOnce() -> Result<T>) -> String {
    limit_this_process(LIMITS);
    let reply: WorkerReply<T> = read().map_err(|error| match error {
        Error::Unextracted(reason) => reason.into(),
        error => message!(documents.file_fault, cause = error.message()).into(),
    });
    format!("\n{}", serde_json::to_string(&reply).unwrap_or_default())
}

fn read(path: &Path, tesseract: Option<&Path>) -> Result<Extracted> {
    match Format::of(path) {
        Some(Format::Table) => Ok(tables::table_sections(&Grid::read(path)?).into()),
        Some(Format::Html) => html::read(path),
        Some(Format::Pdf) => pdf::read(path, tesseract),
        Some(Format::Word) => office::read_word(path),
        Some(Format::Slides) => office::read_slides(path),
        Some(Format::Sheets) => sheets::read(path),
        Some(Format::Image) => pictures::read(path, tesseract),
        // No caller sends these. The reader of pictures refuses whatever is not one.
        Some(Format::Markdown | Format::Canvas | Format::Text | Format::Data) | None => {
            pictures::read(path, tesseract)
        }
    }
}
