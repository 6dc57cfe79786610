//! A folder of Markdown and documents that the user owns. All of it is read, and only `Knowledge Base/` is written.

mod base;
mod compose;
mod exclusions;
mod frontmatter;
mod links;
mod litter;
mod markdown;
mod walk;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use base::{BASE, Base, Edit, version_of};
pub use compose::{Draft, Kind, with_body, with_fields};
pub use exclusions::enclosing_vault;
pub use frontmatter::{body_of, properties_of};
pub use links::{link_key, name_key, path_key};
pub use litter::is_bare;
pub use markdown::read_markdown;
pub use walk::{Listed, Listing, Obstacle, walk};

/// A longer stretch is split, so that a result can cite the part that matters.
const SECTION_BYTES: usize = 2400;

/// What a page says about itself. Links are as they were written, except that a relative one starts from the vault's root.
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
    /// Why it is not read although nothing is wrong with it.
    pub left_out: Option<String>,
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

/// A heading with nothing under it is its own text, so that it can be found.
pub(crate) fn sections_under(heading: Option<&str>, text: &str) -> Vec<Section> {
    match heading {
        Some(heading) if text.trim().is_empty() => sections_of(Some(heading), heading),
        _ => sections_of(heading, text),
    }
}

/// `text` under its heading, split between paragraphs or failing that lines, but never within a code fence.
pub(crate) fn sections_of(heading: Option<&str>, text: &str) -> Vec<Section> {
    let (mut parts, mut start, mut end, mut is_fenced) = (Vec::new(), 0, 0, false);
    for line in text.split_inclusive('\n') {
        is_fenced ^= line.trim_start().starts_with("```");
        end += line.len();
        if !is_fenced
            && end - start > SECTION_BYTES * if line.trim().is_empty() { 1 } else { 3 } / 2
        {
            parts.push(&text[std::mem::replace(&mut start, end)..end]);
        }
    }
    let parts = parts
        .into_iter()
        .chain([&text[start..]])
        .map(|part| part.trim_matches('\n').trim_end())
        .filter(|part| !part.is_empty());
    parts
        .map(|part| Section {
            heading: heading.map(str::to_owned),
            text: part.to_owned(),
        })
        .collect()
}
