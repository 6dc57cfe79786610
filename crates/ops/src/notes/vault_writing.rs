//! What remembering, revising and forgetting do to a vault's files.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tomc_engine::notes::Query;
use tomc_files::documents::Format;
use tomc_files::vault::{
    BASE, Base, Draft, Edit, Kind, body_of, link_key, name_key, path_key, read_markdown,
    version_of, with_body, with_fields,
};
use tomc_store::{Book, Entry, Wanted};

use crate::core::wording::{iso, one_line};
use crate::notes::entries::{ReviseMemory, Revision};
use crate::sources::vault::Vault;
use crate::sources::vault::pages::{Indexed, page_named, resolve};
use crate::sources::vault::syncing::Freshness;
use crate::{App, Code, Error, Result};

const TITLE_CHARS: usize = 60;

/// A page that has been written.
#[derive(Debug, Default)]
pub(crate) struct Written {
    pub(crate) path: String,
    pub(crate) is_new: bool,
    pub(crate) superseded: Option<String>,
}

fn link_to(path: &str) -> String {
    format!("[[{}]]", path.trim_end_matches(".md"))
}

fn failed(path: &str) -> impl Fn(tomc_files::Error) -> Error {
    move |error| Error::file(path, error)
}

impl Vault {
    /// Runs a change on an index that is up to date, while no other of ours does, and then indexes it.
    fn change<T>(&self, app: &App, change: impl FnOnce(&Base<'_>) -> Result<T>) -> Result<T> {
        let busy = || {
            Error::new(
                Code::DatabaseBusy,
                "Another process is writing to that vault.",
                "Try again in a moment.",
            )
        };
        let _turn = self
            .lock(app, "write", Duration::from_secs(20))?
            .ok_or_else(busy)?;
        let refusal = |cause: &str, fix: &str| {
            Error::new(
                Code::FileUnusable,
                format!("{} {cause}, so nothing was changed.", self.root.display()),
                fix,
            )
        };
        match crate::sources::vault::syncing::freshen(app, &self.address())? {
            Freshness::Current | Freshness::Indexing | Freshness::Halted => {}
            Freshness::Offline => {
                return Err(refusal("cannot be reached", "Connect it, and try again."));
            }
            Freshness::Withheld => {
                return Err(refusal(
                    "has a list of excluded files that cannot be read",
                    "`tomc review` says why.",
                ));
            }
        }
        let base = Base {
            root: &self.root,
            now: app.now(),
        };
        base.check_log()
            .map_err(failed(&format!("{BASE}/log.md")))?;
        let outcome = change(&base);
        // The file is safe by now, and the next search would index it anyway.
        _ = self.sync(app);
        outcome
    }

    /// Makes a page of a note. Its key is the title, and a conclusion that has that title is superseded.
    pub(crate) fn remember(&self, app: &App, note: &Entry<'_>) -> Result<Written> {
        self.change(app, |base| {
            let mut draft = self.draft(app, note)?;
            if draft.kind() == Kind::Evidence {
                return keep_evidence(base, draft, ".txt", note.text.as_bytes());
            }
            let namesake = app.read_book(&self.address(), |book| {
                let is_ours = |page: &Indexed| {
                    page.path.starts_with(&format!("{BASE}/"))
                        && !page.about.is_superseded()
                        && (note.category.is_none()
                            || Path::new(&page.path).parent() == Path::new(&draft.stem()).parent())
                        && name_key(&page.about.title) == name_key(&draft.title)
                };
                Ok(book
                    .pages_mentioning(&name_key(&draft.title))?
                    .into_iter()
                    .map(Indexed::from)
                    .filter(is_ours)
                    .max_by_key(|page| page.positions.start))
            })?;
            let Some((old, text)) =
                namesake.and_then(|old| base.read(&old.path).ok().map(|text| (old, text)))
            else {
                return create(base, &draft);
            };
            if body_of(&text).replace("\r\n", "\n").trim_end() == body_of(&draft.page()).trim_end()
            {
                return Ok(Written {
                    path: old.path,
                    ..Written::default()
                });
            }
            if note.labels.key.is_none() || draft.kind() == Kind::Source || is_raw(&old) {
                return create(base, &draft);
            }
            draft.category = draft
                .category
                .or(old.about.category.as_deref())
                .or(old.about.kind.as_deref());
            draft.tags = if draft.tags.is_empty() {
                &old.about.tags
            } else {
                draft.tags
            };
            supersede(base, draft, &old.path, &text)
        })
    }

    fn draft<'a>(&self, app: &App, note: &'a Entry<'_>) -> Result<Draft<'a>> {
        let (text, read) = (
            note.text.trim_start_matches('\u{feff}').trim(),
            read_markdown("", &note.text),
        );
        let first = || {
            read.sections
                .iter()
                .flat_map(|section| section.text.lines())
                .flat_map(tomc_engine::sentences)
                .next()
                .unwrap_or("Note")
                .replace(['[', ']'], "")
        };
        let title = note
            .labels
            .key
            .clone()
            .or(Some(read.about.title.clone()).filter(|title| !title.is_empty()));
        let title = title.map_or_else(
            || one_line(first().trim_end_matches(['.', '。']), TITLE_CHARS),
            |title| one_line(&title, 260),
        );
        let cited = app.read_book(&self.address(), |book| Ok(linked_pages(book, text)?))?;
        let sources: Vec<String> = cited
            .iter()
            .filter(|page| is_raw(page))
            .map(|page| link_to(&page.path))
            .collect();
        Ok(Draft {
            id: uuid::Uuid::new_v4().to_string(),
            text: if text.lines().next() == Some(&format!("# {title}")) {
                body_of(text)
            } else {
                text
            },
            title,
            category: note.category.as_deref(),
            tags: &note.labels.tags,
            now: app.now(),
            fields: vec![
                (
                    "sources",
                    json!(Some(sources).filter(|sources| !sources.is_empty())),
                ),
                ("file", json!(note.labels.file)),
            ],
        })
    }

    /// Copies a file in, as evidence or as a source. A source that is not text is kept beside its page.
    pub(crate) fn copy_in(&self, app: &App, file: &Path, note: &Entry<'_>) -> Result<Written> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let ending = file
            .extension()
            .and_then(|ending| ending.to_str())
            .filter(|ending| ending.len() < 12 && ending.chars().all(char::is_alphanumeric));
        let (ending, unreadable) = (
            ending.map_or(".bin".to_owned(), |ending| format!(".{ending}")),
            |error| Error::file(file.display(), error),
        );
        self.change(app, |base| {
            let title = note.labels.key.clone().unwrap_or_else(|| {
                one_line(&file.file_stem().unwrap_or_default().to_string_lossy(), 260)
            });
            let mut draft = Draft {
                title,
                ..self.draft(app, note)?
            };
            draft.fields.push(("original_filename", json!(name)));
            if draft.kind() == Kind::Source
                && matches!(Format::of(file), Some(Format::Markdown | Format::Text))
            {
                return create(
                    base,
                    &Draft {
                        text: &tomc_files::read_text_file(file).map_err(unreadable)?,
                        ..draft
                    },
                );
            }
            let written = keep_evidence(
                base,
                draft,
                &ending,
                std::fs::File::open(file).map_err(|error| unreadable(error.into()))?,
            )?;
            base.guard_like(&written.path, file)
                .map_err(failed(&written.path))
                .map(|()| written)
        })
    }

    /// Up to three other pages that a new one might link to.
    pub(crate) fn related(&self, app: &App, text: &str, own: &str) -> Result<Vec<String>> {
        let (text, mut links) = (&text[..text.floor_char_boundary(400)], Vec::new());
        app.read_book(&self.address(), |book| {
            let (query, linked) = (Query::new(text), linked_pages(book, text)?);
            for (position, mask) in
                crate::search::ranking::Matches::of(book, &query, &Wanted::default(), 200)?
                    .found
                    .into_iter()
                    .take(12)
            {
                let path = book
                    .entry(position)?
                    .filter(|entry| entry.superseded_by.is_none() && mask.count_ones() > 1)
                    .and_then(|entry| entry.labels.file);
                let is_news = |path: &String| {
                    !path.starts_with(own) && linked.iter().all(|page| page.path != *path)
                };
                links.extend(
                    path.filter(is_news)
                        .map(|path| link_to(&path))
                        .filter(|link| !links.contains(link)),
                );
            }
            Ok(())
        })?;
        links.truncate(3);
        Ok(links)
    }

    /// Says what was done, and to which page.
    pub(crate) fn revise(
        &self,
        app: &App,
        order: &ReviseMemory,
        action: Revision,
    ) -> Result<(String, String)> {
        self.change(app, |base| {
            let key = link_key(&order.entry);
            let is_named = |(path, kept): &(String, String)| {
                let has_title =
                    |text: String| name_key(&read_markdown(path, &text).about.title) == name_key(&order.entry);
                path_key(path) == key
                    || path_key(path).ends_with(&format!("/{key}"))
                    || base.read(kept).is_ok_and(has_title)
            };
            if let Some(kept) =
                (action == Revision::Restore).then(|| base.trashed().into_iter().find(is_named)).flatten()
            {
                base.restore(&kept).and_then(|()| base.record("restore", &kept.0)).map_err(failed(&kept.0))?;
                return Ok((format!("Restored {} from the trash.", kept.0), kept.0));
            }
            let page = app.read_book(&self.address(), |book| page_named(book, &order.entry))?;
            let (path, before) = (&page.path, editable(base, &page)?);
            if order.content.is_some() && is_raw(&page) {
                return Err(Error::invalid(
                    format!("{path} is a raw source, which stays as it was captured."),
                    "Save a note that cites it.",
                ));
            }
            if order.version.as_ref().map_or(order.content.is_some(), |version| version.trim() != version_of(&before)) {
                let message =
                    format!("{path} has changed since it was read, or no version was given. Nothing was changed.");
                return Err(Error::new(
                    Code::PageChanged,
                    message,
                    "Read it again, and pass the version that comes with it.",
                ));
            }
            let mut note = Entry {
                text: order.content.as_deref().unwrap_or(body_of(&before)).into(),
                category: page.about.category.clone().or(page.about.kind.clone()),
                ..Entry::default()
            };
            (note.labels.key, note.labels.tags) = (Some(page.about.title.clone()), page.about.tags.clone());
            order.labelling.apply(&mut note)?;
            let mut fields = vec![("updated", json!(iso(app.now())))];
            let (operation, done) = match action {
                Revision::Supersede if !page.about.is_superseded() => {
                    let written = supersede(base, self.draft(app, &note)?, path, &before)?;
                    return Ok((format!("Wrote {}, which supersedes {path}.", written.path), written.path));
                }
                _ if page.about.is_superseded() => {
                    return Err(Error::invalid(
                        format!("{path} has been superseded."),
                        "Revise the page that replaced it.",
                    ));
                }
                Revision::Correct | Revision::Supersede => {
                    let labels = &order.labelling;
                    let given = [
                        ("category", labels.category.is_some(), json!(note.category)),
                        ("tags", labels.tags.is_some(), json!(note.labels.tags)),
                        ("file", labels.file.is_some(), json!(note.labels.file)),
                    ];
                    fields.extend(
                        given.into_iter().filter(|(_, is_given, _)| *is_given).map(|(name, _, value)| (name, value)),
                    );
                    ("edit", "Edited")
                }
                Revision::Pin => (fields = vec![("pinned", json!(true))], ("pin", "Pinned")).1,
                Revision::Unpin => (fields = vec![("pinned", Value::Null)], ("unpin", "Unpinned")).1,
                Revision::Archive => (fields = vec![("status", json!("archived"))], ("archive", "Archived")).1,
                Revision::Restore if page.about.status.as_deref() != Some("archived") => {
                    return Ok((format!("{path} is neither deleted nor archived. Nothing was changed."), path.clone()));
                }
                Revision::Restore => (fields = vec![("status", json!("active"))], ("restore", "Restored")).1,
            };
            let after = with_fields(
                &order.content.as_deref().map_or(before.clone(), |content| with_body(&before, content)),
                &fields,
            )
            .map_err(failed(path))?;
            let edit = if order.content.is_some() { Edit::Rewrite } else { Edit::Amend };
            base.replace(path, &before, &after, edit)
                .and_then(|()| base.record(operation, path))
                .map_err(failed(path))?;
            Ok((format!("{done} {path}."), path.clone()))
        })
    }

    /// Moves a page to the trash, and gives its path.
    pub(crate) fn discard(&self, app: &App, word: &str) -> Result<String> {
        self.change(app, |base| {
            let page = app.read_book(&self.address(), |book| page_named(book, word))?;
            editable(base, &page)?;
            base.trash(&page.path)
                .and_then(|()| base.record("delete", &page.path))
                .map_err(failed(&page.path))?;
            Ok(page.path)
        })
    }
}

fn linked_pages(book: &Book<'_>, text: &str) -> tomc_store::Result<Vec<Indexed>> {
    read_markdown("", text)
        .about
        .links
        .iter()
        .take(20)
        .filter_map(|link| resolve(book, link, "").transpose())
        .collect()
}

pub(crate) fn is_raw(page: &Indexed) -> bool {
    page.about.kind.as_deref() == Some("source")
        || ["Sources", "Evidence"]
            .iter()
            .any(|folder| page.path.starts_with(&format!("{BASE}/{folder}/")))
}

/// The text of a page that we may change.
fn editable(base: &Base<'_>, page: &Indexed) -> Result<String> {
    if page.path.starts_with(&format!("{BASE}/Evidence/"))
        || page.positions.is_empty()
        || Format::of(Path::new(&page.path)) != Some(Format::Markdown)
    {
        return Err(Error::invalid(
            format!(
                "{} is evidence, or not a note, and TOMC does not change it.",
                page.path
            ),
            "Add a new page instead.",
        ));
    }
    base.read(&page.path).map_err(failed(&page.path))
}

fn create(base: &Base<'_>, draft: &Draft<'_>) -> Result<Written> {
    let path = base
        .create(&draft.stem(), ".md", draft.page().as_bytes())
        .map_err(failed(BASE))?;
    base.record("add", &path).map_err(|error| Error {
        message: format!("{path} was written, but the log {error}."),
        ..Error::file("", error)
    })?;
    Ok(Written {
        path,
        is_new: true,
        superseded: None,
    })
}

/// The new page comes first, so that a failure between the two loses nothing.
fn supersede(base: &Base<'_>, mut draft: Draft<'_>, old: &str, old_text: &str) -> Result<Written> {
    let marked = |by: &str| {
        with_fields(
            old_text,
            &[
                ("status", json!("superseded")),
                ("updated", json!(iso(base.now))),
                ("superseded_by", json!([link_to(by)])),
            ],
        )
        .map_err(failed(old))
    };
    marked("")?;
    draft.fields.push(("supersedes", json!(link_to(old))));
    let written = create(base, &draft)?;
    base.replace(old, old_text, &marked(&written.path)?, Edit::Amend)
        .and_then(|()| base.record("supersede", old))
        .map_err(failed(old))?;
    Ok(Written {
        superseded: Some(old.to_owned()),
        ..written
    })
}

/// Keeps the bytes as they are, with a page beside them that gives their SHA-256.
fn keep_evidence(
    base: &Base<'_>,
    mut draft: Draft<'_>,
    ending: &str,
    content: impl Read,
) -> Result<Written> {
    let path = base
        .create(&draft.stem(), ending, content)
        .map_err(failed(BASE))?;
    let (hash, bytes) = base.digest(&path).map_err(failed(&path))?;
    let text = format!("[[{path}]] has {bytes} bytes, and the SHA-256 `{hash}`.");
    draft.fields.extend([
        ("evidence_file", json!(path)),
        ("binary_sha256", json!(hash)),
        ("binary_size", json!(bytes)),
    ]);
    base.create(
        &path,
        ".md",
        Draft {
            text: &text,
            ..draft
        }
        .page()
        .as_bytes(),
    )
    .and_then(|_| base.record("preserve", &path))
    .map_err(failed(&path))?;
    Ok(Written {
        path,
        is_new: true,
        superseded: None,
    })
}
