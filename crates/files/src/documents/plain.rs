//! Reads the text and data files that need no parser.

use super::format::Format;
use crate::sections::{PageSection, sections_of};
use crate::text::with_unix_line_ends;

/// Splits a text into sections. Data is fenced, so that its fields are not taken for anyone's
/// decisions.
pub fn read_plain(text: &str, format: Format) -> Vec<PageSection> {
    let mut sections = sections_of(None, &with_unix_line_ends(text));
    if format == Format::Data {
        for section in &mut sections {
            section.text = format!("````\n{}\n````", section.text);
        }
    }
    sections
}
