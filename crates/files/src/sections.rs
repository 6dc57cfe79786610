//! Splits a text into the sections that a search result can cite.

use std::ops::Range;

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
    let mut blocks = fenced_blocks(text).into_iter().peekable();
    for line in text.split_inclusive('\n') {
        end += line.len();
        blocks.next_if(|block| block.end <= end);
        let is_fenced = blocks.peek().is_some_and(|block| block.start < end);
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

/// Where the blocks of code are, with their fences. A fence that is never closed makes no block.
fn fenced_blocks(text: &str) -> Vec<Range<usize>> {
    let mut blocks = Vec::new();
    let mut opening: Option<(usize, &str)> = None;
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        let line_start = end;
        end += line.len();
        let Some((fence, rest)) = split_fence(line.trim()) else {
            continue;
        };
        match opening {
            // With another backtick on its line, the fence opens code within a sentence.
            None if !rest.contains('`') => opening = Some((line_start, fence)),
            Some((start, opening_fence)) if fence.starts_with(opening_fence) && rest.is_empty() => {
                blocks.push(start..end);
                opening = None;
            }
            _ => {}
        }
    }
    blocks
}

/// The run of three or more backticks or tildes with which a line starts, and what follows it.
fn split_fence(line: &str) -> Option<(&str, &str)> {
    let rest = if line.starts_with("```") {
        line.trim_start_matches('`')
    } else if line.starts_with("~~~") {
        line.trim_start_matches('~')
    } else {
        return None;
    };
    Some(line.split_at(line.len() - rest.len()))
}

#[test]
fn only_a_closed_fence_keeps_its_text_in_one_section() {
    let paragraphs = "The heron nests by the old mill pond.\n\n".repeat(100);
    for (before, after, is_whole) in [
        ("```rust", "```", true),
        ("~~~", "~~~~", true),
        ("````\n```", "````", true),
        ("```a``` is inline", "```", false),
        ("```", "", false),
        ("```", "~~~", false),
        ("```\ncode\n```", "", false),
    ] {
        let sections = sections_of(None, &format!("{before}\n{paragraphs}{after}\n"));
        assert_eq!(sections.len() == 1, is_whole, "{before} … {after}");
    }
}
