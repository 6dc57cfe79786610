//! Splits a text into the sections that a search result can cite.

use serde::{Deserialize, Serialize};

/// Past this size a section ends at the next blank line.
const SPLIT_AT_PARAGRAPH_BYTES: usize = 1200;
/// Past this size a section ends with the line, even within a paragraph.
const SPLIT_AT_LINE_BYTES: usize = 3600;

/// A stretch of a vault's page or of a document.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PageSection {
    /// What the section is cited by: a heading, or the name of a page, slide or sheet.
    pub heading: Option<String>,
    pub text: String,
}

/// As [`sections_of`], but a heading with nothing under it becomes its own text, so that it can be
/// found.
pub(crate) fn sections_under(heading: Option<&str>, text: &str) -> Vec<PageSection> {
    match heading {
        Some(heading) if text.trim().is_empty() => sections_of(Some(heading), heading),
        _ => sections_of(heading, text),
    }
}

/// Splits `text` between paragraphs, or failing that between lines, but never within a code fence.
pub(crate) fn sections_of(heading: Option<&str>, text: &str) -> Vec<PageSection> {
    let mut sections = Vec::new();
    let mut add = |part: &str| {
        let part = part.trim_matches('\n').trim_end();
        if !part.is_empty() {
            sections.push(PageSection {
                heading: heading.map(str::to_owned),
                text: part.to_owned(),
            });
        }
    };
    let mut start = 0;
    let mut end = 0;
    let mut is_fenced = false;
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with("```") {
            is_fenced = !is_fenced;
        }
        end += line.len();
        let limit = if line.trim().is_empty() {
            SPLIT_AT_PARAGRAPH_BYTES
        } else {
            SPLIT_AT_LINE_BYTES
        };
        if !is_fenced && end - start > limit {
            add(&text[start..end]);
            start = end;
        }
    }
    add(&text[start..]);
    sections
}
