//! Reads a page whole, with its properties, outline and links.

use std::ops::Range;
use std::path::Path;

use serde::Serialize;
use tomc_files::documents::Format;
use tomc_files::vault::{body_of, properties_of, version_of, without_comments};
use tomc_messages::Message;
use tomc_store::{Entry, EntryFilter, NotebookHandle, Result};
use ts_rs::TS;

use crate::core::wording::one_line;
use crate::sources::vault::pages::{Indexed, MAX_TITLE_CHARS, backlinks_of};

// These two limits keep a page's properties from crowding its text out of a reply.
const MAX_PROPERTIES: usize = 20;
const MAX_PROPERTY_CHARS: usize = 300;

#[derive(Debug, Serialize, TS)]
pub struct PageFacts {
    pub path: String,
    pub title: String,
    /// What an edit must give, to show that it has seen the page as it is.
    pub version: Option<String>,
    pub properties: Vec<String>,
    pub outline: Vec<String>,
    pub links: Vec<String>,
    pub backlinks: Vec<String>,
}

impl PageFacts {
    /// A line for each list that is not empty, to follow the page's text.
    pub(crate) fn lines(&self) -> String {
        let lists = [
            ("Properties", &self.properties),
            ("Outline", &self.outline),
            ("Links", &self.links),
            ("Backlinks", &self.backlinks),
        ];
        lists
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(name, list)| format!("\n{name}: {}", list.join("; ")))
            .collect()
    }
}

/// A page as one entry. Its text is a Markdown file's as it is now, or else what was indexed.
pub(crate) fn read_whole(
    book: &NotebookHandle<'_>,
    page: &Indexed,
) -> Result<(Entry<'static>, PageFacts)> {
    let markdown = current_markdown(book, page);
    let entry = whole_entry(
        page,
        sections_of(book, page.positions.clone())?,
        markdown.as_deref(),
    );
    let properties = markdown
        .iter()
        .flat_map(|markdown| properties_of(markdown))
        .take(MAX_PROPERTIES)
        .map(|line| one_line(&line, MAX_PROPERTY_CHARS));
    let facts = PageFacts {
        path: page.path.clone(),
        title: one_line(&page.about.title, MAX_TITLE_CHARS),
        version: markdown.as_deref().map(version_of),
        properties: properties.collect(),
        outline: page.about.outline.clone(),
        links: page.about.links.clone(),
        backlinks: backlinks_of(book, page)?,
    };
    Ok((entry, facts))
}

/// What the page's file holds now, if it is Markdown and can be read.
fn current_markdown(book: &NotebookHandle<'_>, page: &Indexed) -> Option<String> {
    let file = Path::new(book.notebook.folder.as_deref()?).join(&page.path);
    // A symbolic link is a page too, and must not be followed.
    if Format::of(&file) != Some(Format::Markdown) || file.is_symlink() {
        return None;
    }
    tomc_files::read_text_file(&file).ok()
}

/// A page's sections at these positions, in the order of its file.
pub(crate) fn sections_of(
    book: &NotebookHandle<'_>,
    positions: Range<usize>,
) -> Result<Vec<Entry<'static>>> {
    let wanted = EntryFilter {
        positions: Some(positions),
        ..EntryFilter::default()
    };
    let mut sections = book.newest(&wanted, usize::MAX, usize::MAX)?;
    sections.reverse();
    Ok(sections)
}

/// An entry with the labels of the page's first section, and the text of all.
fn whole_entry(
    page: &Indexed,
    sections: Vec<Entry<'static>>,
    markdown: Option<&str>,
) -> Entry<'static> {
    let mut text = match markdown {
        Some(markdown) => without_comments(body_of(markdown)).into_owned(),
        None => joined_under_headings(&sections),
    };
    if text.is_empty() {
        let reason = page.about.problem.as_ref().or(page.about.left_out.as_ref());
        text = reason
            .cloned()
            .map(Message::from)
            .unwrap_or_default()
            .to_string();
    }
    let mut entry = sections.into_iter().next().unwrap_or_else(|| Entry {
        said_on: page.about.date.unwrap_or_default(),
        ..Entry::default()
    });
    entry.text = text.into();
    entry.labels.heading = None;
    entry.labels.file = Some(page.path.clone());
    entry
}

fn joined_under_headings(sections: &[Entry<'_>]) -> String {
    let mut blocks = Vec::new();
    for section in sections {
        if let Some(heading) = &section.labels.heading {
            blocks.push(format!("## {heading}"));
        }
        blocks.push(section.text.to_string());
    }
    blocks.join("\n\n")
}
