//! A folder of Markdown and documents that the user owns. All of it is read, and only `Knowledge Base/` is written.

mod base;
mod compose;
mod markdown;
mod walk;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use base::{BASE, Base, version_of};
pub use compose::{Draft, Kind, with_body, with_fields};
pub use markdown::{body_of, link_key, properties_of, read_markdown};
pub use walk::{Listed, Listing, walk};

/// A longer stretch is split, so that a result can cite the part that matters.
const SECTION_BYTES: usize = 2400;

/// What a page says about itself. Links are as they were written.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub title: String,
    pub aliases: Vec<String>,
    pub tags: Vec<String>,
    /// exomem's type, such as `source` or `insight`.
    pub kind: Option<String>,
    pub category: Option<String>,
    pub status: Option<String>,
    pub is_pinned: bool,
    pub date: Option<Date>,
    pub outline: Vec<String>,
    pub links: Vec<String>,
    pub supersedes: Vec<String>,
    pub superseded_by: Vec<String>,
    /// Why it could not be read, or not all of it.
    pub problem: Option<String>,
    /// The problem is the system's, such as a lock, rather than the file's.
    #[serde(skip)]
    pub may_pass: bool,
}

impl About {
    pub fn is_superseded(&self) -> bool {
        self.status.as_deref() == Some("superseded") || !self.superseded_by.is_empty()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// A heading, or a page, slide or sheet.
    pub heading: Option<String>,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Page {
    pub about: About,
    pub sections: Vec<Section>,
}

/// `text` under its heading, split between paragraphs or failing that lines, but never within a code fence.
pub(crate) fn sections_of(heading: Option<&str>, text: &str) -> Vec<Section> {
    let (mut parts, mut start, mut end, mut is_fenced) = (Vec::new(), 0, 0, false);
    for line in text.split_inclusive('\n') {
        is_fenced ^= line.trim_start().starts_with("```");
        end += line.len();
        if !is_fenced && end - start > SECTION_BYTES * if line.trim().is_empty() { 1 } else { 3 } / 2 {
            parts.push(&text[std::mem::replace(&mut start, end)..end]);
        }
    }
    let parts = parts
        .into_iter()
        .chain([&text[start..]])
        .map(|part| part.trim_matches('\n').trim_end())
        .filter(|part| !part.is_empty());
    parts.map(|part| Section { heading: heading.map(str::to_owned), text: part.to_owned() }).collect()
}
