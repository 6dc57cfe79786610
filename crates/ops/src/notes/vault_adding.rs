//! Adds a note or a file to a vault, as a new page.

use std::fs::File;
use std::path::Path;

use serde_json::json;
use tomc_files::documents::Format;
use tomc_files::vault::{Base, Draft, Kind, body_of, name_key, read_markdown};
use tomc_store::{Entry, NotebookHandle};

use crate::core::limits::MAX_LABEL_CHARS;
use crate::core::wording::one_line;
use crate::notes::vault_writing::{
    WrittenPage, create_page, error_about, is_raw_material, keep_evidence, link_to, supersede_page,
};
use crate::sources::vault::Vault;
use crate::sources::vault::pages::{Indexed, resolve};
use crate::{App, Error, Result};

/// A title that is made from the first sentence is cut to this length, since it names the file.
const MAX_MADE_TITLE_CHARS: usize = 60;
/// A longer ending is part of the file's name, and says nothing about its format.
const MAX_ENDING_BYTES: usize = 11;
/// Only this many of a note's links are resolved, since each takes a look-up.
const MAX_LINKS_RESOLVED: usize = 20;

impl Vault {
    /// Makes a page of a note. Its key is the title, and supersedes a note of ours with that title.
    pub(super) fn remember(
        &self,
        app: &App,
        note: &Entry<'_>,
        reason: Option<&str>,
    ) -> Result<WrittenPage> {
        self.change(app, reason, |base| {
            let draft = self.draft(app, note)?;
            if draft.kind() == Kind::Evidence {
                return keep_evidence(base, draft, ".txt", note.text.as_bytes());
            }
            if let Some(old) = self.page_with_title_of(app, &draft)?
                && let Ok(old_text) = base.read(&old.path)
            {
                return write_beside_namesake(base, note, draft, &old, &old_text);
            }
            create_page(base, &draft)
        })
    }

    /// The newest current page of ours that has the draft's title. If the draft has a category,
    /// only that category's folder counts.
    fn page_with_title_of(&self, app: &App, draft: &Draft<'_>) -> Result<Option<Indexed>> {
        let title = name_key(&draft.title);
        let stem = draft.stem(&self.base);
        let is_namesake = |page: &Indexed| {
            let is_in_same_folder = Path::new(&page.path).parent() == Path::new(&stem).parent();
            page.path.starts_with(&format!("{}/", self.base))
                && !page.about.is_superseded()
                && (draft.category.is_none() || is_in_same_folder)
                && name_key(&page.about.title) == title
        };
        let pages = app.read_book(&self.address(), |book| Ok(book.pages_mentioning(&title)?))?;
        Ok(pages
            .into_iter()
            .map(Indexed::from)
            .filter(is_namesake)
            .max_by_key(|page| page.positions.start))
    }

    /// The page that a note would become. Its frontmatter lists the sources that the note links to.
    pub(super) fn draft<'a>(&self, app: &App, note: &'a Entry<'_>) -> Result<Draft<'a>> {
        let title = title_of(note);
        let mut text = note.text.trim_start_matches('\u{feff}').trim();
        let linked = app.read_book(&self.address(), |book| Ok(linked_pages(book, text)?))?;
        let sources: Vec<String> = linked
            .iter()
            .filter(|page| is_raw_material(page, &self.base))
            .map(|page| link_to(&page.path))
            .collect();
        let sources = (!sources.is_empty()).then_some(sources);
        // The page gets its title as a heading, which must not stand twice.
        if text.lines().next() == Some(&format!("# {title}")) {
            text = body_of(text);
        }
        Ok(Draft {
            id: uuid::Uuid::new_v4().to_string(),
            title,
            text,
            category: note.category.as_deref(),
            tags: &note.labels.tags,
            now: app.now(),
            fields: vec![
                ("sources", json!(sources)),
                ("file", json!(note.labels.file)),
            ],
        })
    }

    /// Copies a file in, with the labels of `note`.
    pub(super) fn copy_in(
        &self,
        app: &App,
        file: &Path,
        note: &Entry<'_>,
        reason: Option<&str>,
    ) -> Result<WrittenPage> {
        self.change(app, reason, |base| {
            let mut draft = self.draft(app, note)?;
            draft.title = note
                .labels
                .key
                .clone()
                .unwrap_or_else(|| title_of_file(file));
            copy_file(base, file, draft)
        })
    }
}

pub(super) fn title_of_file(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    one_line(&stem, MAX_LABEL_CHARS)
}

/// A source that is text becomes a page, and any other file is kept as it is beside a page about it.
pub(super) fn copy_file(base: &Base<'_>, file: &Path, mut draft: Draft<'_>) -> Result<WrittenPage> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let unreadable = |error| Error::file(file.display(), error);
    draft.fields.push(("original_filename", json!(name)));
    let is_text = matches!(Format::of(file), Some(Format::Markdown | Format::Text));
    if draft.kind() == Kind::Source && is_text {
        let text = tomc_files::read_text_file(file).map_err(unreadable)?;
        return create_page(
            base,
            &Draft {
                text: &text,
                ..draft
            },
        );
    }
    let content = File::open(file).map_err(|error| unreadable(error.into()))?;
    let written = keep_evidence(base, draft, &safe_ending(file), content)?;
    base.guard_like(&written.path, file)
        .map_err(error_about(&written.path))?;
    Ok(written)
}

/// Writes a note whose title a page already has. Only a title that was given as a key supersedes
/// that page, and raw material neither supersedes nor is superseded.
fn write_beside_namesake<'a>(
    base: &Base<'_>,
    note: &Entry<'_>,
    mut draft: Draft<'a>,
    old: &'a Indexed,
    old_text: &str,
) -> Result<WrittenPage> {
    let old_body = body_of(old_text).replace("\r\n", "\n");
    if old_body.trim_end() == body_of(&draft.page()).trim_end() {
        return Ok(WrittenPage {
            path: old.path.clone(),
            is_new: false,
            superseded: None,
        });
    }
    if note.labels.key.is_none() || draft.kind() == Kind::Source || is_raw_material(old, base.name)
    {
        return create_page(base, &draft);
    }
    if draft.category.is_none() {
        draft.category = old.about.category.as_deref().or(old.about.kind.as_deref());
    }
    if draft.tags.is_empty() {
        draft.tags = &old.about.tags;
    }
    supersede_page(base, draft, &old.path, old_text)
}

/// A note's key, or else the title in its own Markdown, or else its first sentence.
fn title_of(note: &Entry<'_>) -> String {
    if let Some(key) = &note.labels.key {
        return one_line(key, MAX_LABEL_CHARS);
    }
    let markdown = read_markdown("", &note.text);
    if !markdown.about.title.is_empty() {
        return one_line(&markdown.about.title, MAX_LABEL_CHARS);
    }
    let first_sentence = markdown
        .sections
        .iter()
        .flat_map(|section| section.text.lines())
        .flat_map(tomc_engine::sentences)
        .next()
        .unwrap_or("Note");
    let without_brackets = first_sentence.replace(['[', ']'], "");
    one_line(
        without_brackets.trim_end_matches(['.', '。']),
        MAX_MADE_TITLE_CHARS,
    )
}

/// The file's ending with its dot, or `.bin` if it has none that is safe in a name.
fn safe_ending(file: &Path) -> String {
    match file.extension().and_then(|ending| ending.to_str()) {
        Some(ending)
            if ending.len() <= MAX_ENDING_BYTES && ending.chars().all(char::is_alphanumeric) =>
        {
            format!(".{ending}")
        }
        _ => ".bin".to_owned(),
    }
}

/// The pages that a text links to.
pub(super) fn linked_pages(
    book: &NotebookHandle<'_>,
    text: &str,
) -> tomc_store::Result<Vec<Indexed>> {
    let links = read_markdown("", text).about.links;
    let mut pages = Vec::new();
    for link in links.iter().take(MAX_LINKS_RESOLVED) {
        pages.extend(resolve(book, link, "")?);
    }
    Ok(pages)
}
