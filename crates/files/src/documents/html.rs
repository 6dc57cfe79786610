//! Reads a web page, by way of Markdown.

use std::path::Path;

use super::extracted::{Extracted, damaged};
use crate::error::Result;
use crate::text::read_text_file;
use crate::vault::sections_of_markdown;

/// The converter wraps lines at a width, and this one leaves a paragraph on one line.
pub(super) const LINE_WIDTH: usize = 100_000;

pub(super) fn read(path: &Path) -> Result<Extracted> {
    let markdown = html2text::config::plain()
        .link_footnotes(false)
        .allow_width_overflow()
        .raw_mode(true)
        .string_from_read(read_text_file(path)?.as_bytes(), LINE_WIDTH)
        .map_err(|_| damaged())?;
    Ok(sections_of_markdown(&markdown).into())
}
