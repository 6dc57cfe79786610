//! The search index, and every query that picks entries by what they say or are.

use std::ops::{ControlFlow, Range};

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::types::Value;
use rusqlite::{Row, params_from_iter};
use sha2::{Digest as _, Sha256};
use tomc_engine::notes::{Standing, index_terms};

use crate::entries::COLUMNS;
use crate::notebooks::position_of;
use crate::{Book, Entry, Result, label_key, purge};

const ON_DISK: &str = "entry_index";
const IN_MEMORY: &str = "sealed_index";

/// What the engine makes of an entry. It takes time, so it is worked out before the write lock is taken.
#[derive(Debug, Default)]
pub struct Digest {
    pub(crate) terms: String,
    pub(crate) sets_value: bool,
    pub(crate) sets_rule: bool,
}

impl Digest {
    pub fn of(entries: &[Entry<'_>]) -> Vec<Self> {
        let digests = || {
            entries
                .iter()
                .map(|entry| Self {
                    terms: terms_of(entry),
                    ..Self::default()
                })
                .collect::<Vec<_>>()
        };
        let read = || Standing::of(&entries.iter().map(Entry::message).collect::<Vec<_>>());
        let (mut digests, standing) = match entries.len() {
            0..100 => (digests(), read()),
            _ => std::thread::scope(|scope| {
                let reading = scope.spawn(read);
                (
                    digests(),
                    reading
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                )
            }),
        };
        let keys: Vec<String> = standing
            .values
            .iter()
            .map(|value| facet('k', &value.key))
            .collect();
        for &(note, value) in &standing.setting_values {
            let digest = &mut digests[note.get()];
            digest.sets_value = true;
            digest.terms.extend([" ", &keys[value]]);
        }
        for note in standing.setting_rules {
            digests[note.get()].sets_rule = true;
        }
        digests
    }
}

/// All the terms under which an entry is found.
fn terms_of(entry: &Entry<'_>) -> String {
    let (category, labels) = (entry.category.as_deref(), &entry.labels);
    let tags = || labels.tags.iter().map(String::as_str);
    // A vault's folders say little, and each is in thousands of paths.
    let file = labels.file.as_deref().and_then(|file| {
        if labels.is_of_page() {
            file.rsplit('/').next()
        } else {
            Some(file)
        }
    });
    let texts = [
        Some(&*entry.text),
        labels.key.as_deref(),
        file,
        labels.heading.as_deref(),
        entry.speaker.as_deref(),
        category,
    ];
    let tag_facets = tags().flat_map(with_parent_tags).map(|tag| facet('t', tag));
    let facets = category
        .map(|category| facet('c', category))
        .into_iter()
        .chain(tag_facets);
    index_terms(
        texts
            .into_iter()
            .flatten()
            .chain(tags())
            .chain(labels.names.iter().map(String::as_str)),
    )
    .into_iter()
    .chain(facets)
    .collect::<Vec<_>>()
    .join(" ")
}

/// What is tagged `inbox/later` is also found under `inbox`, as in Obsidian.
fn with_parent_tags(tag: &str) -> impl Iterator<Item = &str> {
    tag.match_indices('/')
        .map(|(end, _)| &tag[..end])
        .chain([tag])
}

/// A term that no text has, which stands for a category, a tag or the key of a value.
fn facet(kind: char, label: &str) -> String {
    format!(
        "_{kind}{}",
        hex::encode(&Sha256::digest(label_key(label))[..8])
    )
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Shelf {
    #[default]
    All,
    /// Nothing has superseded these three kinds.
    Current,
    Pinned,
    Keyed,
    Values,
    Rules,
    /// Current, not archived, and lasting or touched since then.
    Fresh(Timestamp),
    /// All the rest.
    Archived(Timestamp),
}

/// Which entries are wanted. Every condition must hold.
#[derive(Debug, Clone, Default)]
pub struct Wanted<'a> {
    pub terms: Vec<&'a str>,
    /// The terms need only start so.
    pub is_prefix: bool,
    pub category: Option<&'a str>,
    pub tags: &'a [String],
    /// It gives this key a value.
    pub value_key: Option<&'a str>,
    pub from: Option<Date>,
    pub to: Option<Date>,
    pub positions: Option<Range<usize>>,
    pub shelf: Shelf,
}

impl Book<'_> {
    /// Up to `limit` positions, newest first.
    pub fn positions(&self, wanted: &Wanted<'_>, limit: usize) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        self.select(wanted, false, |row| {
            found.push(position_of(row.get(0)?));
            Ok(if found.len() < limit {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        Ok(found)
    }

    /// Visits entries from the newest back.
    pub fn scan(
        &self,
        wanted: &Wanted<'_>,
        mut visit: impl FnMut(Entry<'static>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.select(wanted, true, |row| Ok(visit(self.read_entry(row)?)))
    }

    /// The newest entries, until there are `limit` or they pass `max_bytes`.
    pub fn newest(
        &self,
        wanted: &Wanted<'_>,
        limit: usize,
        max_bytes: usize,
    ) -> Result<Vec<Entry<'static>>> {
        let (mut found, mut bytes) = (Vec::new(), 0);
        self.scan(wanted, |entry| {
            bytes += found.push_mut(entry).text.len();
            if found.len() < limit && bytes < max_bytes {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok(found)
    }

    fn select(
        &self,
        wanted: &Wanted<'_>,
        is_whole: bool,
        mut visit: impl FnMut(&Row<'_>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        const FRESH: &str = "superseded_by ISNULL AND NOT is_archived AND (is_pinned OR key_id NOTNULL OR sets_value OR sets_rule OR touched_at >= ?)";
        let (mut conditions, mut values) = (String::new(), Vec::<Value>::new());
        let mut require = |condition: &str, value: Option<Value>| {
            conditions += &format!(" AND ({condition})");
            values.extend(value);
        };
        wanted
            .from
            .into_iter()
            .for_each(|day| require("said_on >= ?", Some(day.to_string().into())));
        wanted
            .to
            .into_iter()
            .for_each(|day| require("said_on <= ?", Some(day.to_string().into())));
        let (index, condition, since) = match wanted.shelf {
            Shelf::All => (None, None, None),
            Shelf::Current => (None, Some("superseded_by ISNULL".to_owned()), None),
            Shelf::Pinned => (
                Some("pinned_entry"),
                Some("is_pinned AND superseded_by ISNULL".to_owned()),
                None,
            ),
            Shelf::Keyed => (
                Some("keyed_entry"),
                Some("key_id NOT NULL AND superseded_by ISNULL".to_owned()),
                None,
            ),
            Shelf::Values => (
                Some("value_entry"),
                Some("sets_value AND superseded_by ISNULL".to_owned()),
                None,
            ),
            Shelf::Rules => (
                Some("rule_entry"),
                Some("sets_rule AND superseded_by ISNULL".to_owned()),
                None,
            ),
            Shelf::Fresh(since) => (None, Some(FRESH.to_owned()), Some(since)),
            Shelf::Archived(since) => (None, Some(format!("NOT ({FRESH})")), Some(since)),
        };
        condition.iter().for_each(|condition| {
            require(condition, since.map(|since| since.as_millisecond().into()))
        });

        let star = if wanted.is_prefix { "*" } else { "" };
        let facets = wanted
            .category
            .map(|category| facet('c', category))
            .into_iter()
            .chain(wanted.tags.iter().map(|tag| facet('t', tag)));
        let facets = facets.chain(wanted.value_key.map(|key| facet('k', key)));
        let terms = wanted
            .terms
            .iter()
            .map(|term| format!("\"{}\"{star}", term.replace('"', "\"\"")));
        let matching = terms
            .chain(facets.map(|facet| format!("\"{facet}\"")))
            .collect::<Vec<_>>()
            .join(" ");
        let (source, id) = if matching.is_empty() {
            (
                index.map_or("entry".to_owned(), |index| {
                    format!("entry INDEXED BY {index}")
                }),
                "entry.id".to_owned(),
            )
        } else {
            let table = self.fresh_index()?;
            let join = if is_whole || !conditions.is_empty() {
                format!("CROSS JOIN entry ON entry.id = {table}.rowid")
            } else {
                String::new()
            };
            conditions += &format!(" AND {table} MATCH ?");
            values.push(matching.into());
            (format!("{table} {join}"), format!("{table}.rowid"))
        };
        let columns = if is_whole { COLUMNS } else { &id };
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT {columns} FROM {source} WHERE {id} >= ? AND {id} < ?{conditions} ORDER BY {id} DESC"
        ))?;
        let Range { start, end } = wanted.positions.clone().unwrap_or(0..crate::MAX_POSITION);
        let bounds = [start, end].map(|position| Value::from(self.notebook.id_of(position)));
        let mut rows = query.query(params_from_iter(bounds.into_iter().chain(values)))?;
        while let Some(row) = rows.next()?
            && visit(row)?.is_continue()
        {}
        Ok(())
    }

    pub(crate) fn index(&self, position: usize, terms: &str) -> Result<()> {
        // An index in memory that is missing or behind is built when it is next asked.
        if self.seal.is_on() && !self.has_memory_index()? {
            return Ok(());
        }
        self.add_terms(
            if self.seal.is_on() {
                IN_MEMORY
            } else {
                ON_DISK
            },
            position,
            terms,
        )
    }

    fn add_terms(&self, table: &str, position: usize, terms: &str) -> Result<()> {
        let mut insert = self
            .connection
            .prepare_cached(&format!("INSERT INTO {table} (rowid, terms) VALUES (?, ?)"))?;
        Ok(insert
            .execute((self.notebook.id_of(position), terms))
            .map(drop)?)
    }

    fn has_memory_index(&self) -> Result<bool> {
        let now = (purge::count(self.connection)?, self.notebook.revision);
        Ok(self.memory_indexes.borrow().get(&self.notebook.id) == Some(&now))
    }

    fn fresh_index(&self) -> Result<&'static str> {
        if !self.seal.is_on() {
            return Ok(ON_DISK);
        }
        if !self.has_memory_index()? {
            self.connection.execute_batch(&format!(
                "CREATE VIRTUAL TABLE IF NOT EXISTS temp.{IN_MEMORY} USING fts5 (
                    terms, content = '', contentless_delete = 1, detail = none, tokenize = \"ascii tokenchars '+#_'\");
                 DELETE FROM {IN_MEMORY} WHERE rowid BETWEEN {} AND {}",
                self.notebook.ids().start(),
                self.notebook.ids().end()
            ))?;
            let entries = self.entries()?;
            entries
                .iter()
                .zip(Digest::of(&entries))
                .try_for_each(|(entry, digest)| {
                    self.add_terms(IN_MEMORY, entry.position, &digest.terms)
                })?;
            let now = (purge::count(self.connection)?, self.notebook.revision);
            self.memory_indexes
                .borrow_mut()
                .insert(self.notebook.id, now);
        }
        Ok(IN_MEMORY)
    }

    /// Stores an entry whose text is unchanged.
    pub fn relabel(&self, entry: &Entry<'_>) -> Result<()> {
        self.connection.execute(
            "DELETE FROM entry_index WHERE rowid = ?",
            [self.notebook.id_of(entry.position)],
        )?;
        self.memory_indexes.borrow_mut().clear();
        Digest::of(std::slice::from_ref(entry))
            .iter()
            .try_for_each(|digest| self.put(entry, digest))?;
        self.mark_write(None)
    }

    /// Writes `entries`, which are all that it has, again under the present seal, and indexes them afresh.
    pub(crate) fn rewrite(&self, entries: &[Entry<'_>]) -> Result<()> {
        self.connection.execute(
            "DELETE FROM entry_index WHERE rowid BETWEEN ? AND ?",
            self.notebook.ids().into_inner(),
        )?;
        self.memory_indexes.borrow_mut().clear();
        entries
            .iter()
            .zip(Digest::of(entries))
            .try_for_each(|(entry, digest)| self.put(entry, &digest))
    }
}
