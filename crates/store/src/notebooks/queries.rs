//! Picks a notebook's entries by what they say or are.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::types::Value;
use rusqlite::{Row, params_from_iter};

use crate::notebooks::entries::ENTRY_COLUMNS;
use crate::notebooks::terms::{Facet, Sign};
use crate::notebooks::{POSITION_BITS, position_of};
use crate::{Entry, MAX_POSITION, NotebookHandle, Result, Store};

/// The SQL for a fresh entry. Its parameter is the time since which a touch counts.
const IS_FRESH: &str = "superseded_by ISNULL AND NOT is_archived
    AND (is_pinned OR key_id NOTNULL OR sets_value OR sets_rule OR touched_at >= ?)";

/// The state that an entry must be in to be picked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum EntryState {
    #[default]
    All,
    /// Nothing has superseded the entry.
    Current,
    /// The entry is current and pinned.
    Pinned,
    /// The entry is current and has a key.
    Keyed,
    /// The entry is current and gives something a value.
    Values,
    /// The entry is current and states a rule.
    Rules,
    /// The entry is current and not archived, and it is lasting or was touched since this time.
    Fresh(Timestamp),
    /// The entry is not fresh by this time.
    Archived(Timestamp),
}

impl EntryState {
    /// The partial index that lists these entries, which SQLite would not choose by itself.
    fn index(self) -> Option<&'static str> {
        match self {
            Self::Pinned => Some("pinned_entry"),
            Self::Keyed => Some("keyed_entry"),
            Self::Values => Some("value_entry"),
            Self::Rules => Some("rule_entry"),
            Self::All | Self::Current | Self::Fresh(_) | Self::Archived(_) => None,
        }
    }
}

/// Which entries to pick. Every condition must hold.
#[derive(Debug, Clone, Default)]
pub struct EntryFilter<'a> {
    pub terms: Vec<&'a str>,
    /// The entry's terms need only start with `terms`.
    pub is_prefix: bool,
    pub category: Option<&'a str>,
    pub tags: &'a [String],
    /// This is the entry's key or file, or a name of its page.
    pub name: Option<&'a str>,
    pub sign: Option<Sign>,
    /// The entry gives this key a value.
    pub value_key: Option<&'a str>,
    /// The first and the last day on which the entry may have been said.
    pub from: Option<Date>,
    pub to: Option<Date>,
    pub positions: Option<Range<usize>>,
    pub entry_state: EntryState,
}

impl EntryFilter<'_> {
    /// The conditions on the entry's own row.
    fn row_conditions(&self) -> Conditions {
        let mut conditions = Conditions::default();
        if let Some(day) = self.from {
            conditions.add_with("said_on >= ?", day.to_string());
        }
        if let Some(day) = self.to {
            conditions.add_with("said_on <= ?", day.to_string());
        }
        match self.entry_state {
            EntryState::All => {}
            EntryState::Current => conditions.add("superseded_by ISNULL"),
            EntryState::Pinned => conditions.add("is_pinned AND superseded_by ISNULL"),
            EntryState::Keyed => conditions.add("key_id NOT NULL AND superseded_by ISNULL"),
            EntryState::Values => conditions.add("sets_value AND superseded_by ISNULL"),
            EntryState::Rules => conditions.add("sets_rule AND superseded_by ISNULL"),
            EntryState::Fresh(since) => conditions.add_with(IS_FRESH, since.as_millisecond()),
            EntryState::Archived(since) => {
                conditions.add_with(&format!("NOT ({IS_FRESH})"), since.as_millisecond());
            }
        }
        conditions
    }

    /// The query for the full-text index. It is empty if no term or label is asked for.
    fn full_text_query(&self) -> String {
        let wildcard = if self.is_prefix { "*" } else { "" };
        let mut phrases = Vec::new();
        for term in &self.terms {
            phrases.push(format!("{}{wildcard}", quoted(term)));
        }
        if let Some(category) = self.category {
            phrases.push(quoted(&Facet::Category.term(category)));
        }
        for tag in self.tags {
            phrases.push(quoted(&Facet::Tag.term(tag)));
        }
        if let Some(name) = self.name {
            phrases.push(quoted(&Facet::Name.term(name)));
        }
        phrases.extend(self.sign.map(|sign| quoted(sign.term())));
        if let Some(key) = self.value_key {
            phrases.push(quoted(&Facet::ValueKey.term(key)));
        }
        phrases.join(" ")
    }
}

/// Quoting keeps a user's term from being read as an operator of the full-text query.
fn quoted(term: &str) -> String {
    format!("\"{}\"", term.replace('"', "\"\""))
}

/// The tail of a `WHERE` clause, and the values of its parameters.
#[derive(Debug, Default)]
struct Conditions {
    sql: String,
    values: Vec<Value>,
}

impl Conditions {
    fn add(&mut self, condition: &str) {
        self.sql += &format!(" AND ({condition})");
    }

    fn add_with(&mut self, condition: &str, value: impl Into<Value>) {
        self.add(condition);
        self.values.push(value.into());
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Columns {
    IdOnly,
    WholeEntry,
}

impl Store {
    /// The ids of the notebooks that have a term which starts with any of these. An encrypted
    /// notebook and a vault are never among them, since their terms are kept elsewhere.
    pub fn notebooks_with_any(&self, terms: &[&str]) -> Result<HashSet<i64>> {
        let starts: Vec<String> = terms.iter().map(|term| quoted(term) + "*").collect();
        let sql = format!(
            "SELECT DISTINCT rowid >> {POSITION_BITS} FROM entry_index WHERE entry_index MATCH ?"
        );
        let mut query = self.connection.prepare_cached(&sql)?;
        let ids = query.query_map([starts.join(" OR ")], |row| row.get(0))?;
        Ok(ids.collect::<rusqlite::Result<_>>()?)
    }
}

impl NotebookHandle<'_> {
    /// Up to `limit` positions, newest first.
    pub fn positions(&self, wanted: &EntryFilter<'_>, limit: usize) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        self.select(wanted, Columns::IdOnly, |row| {
            found.push(position_of(row.get(0)?));
            Ok(continue_if(found.len() < limit))
        })?;
        Ok(found)
    }

    /// Visits entries from the newest back.
    pub fn scan(
        &self,
        wanted: &EntryFilter<'_>,
        mut visit: impl FnMut(Entry<'static>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.select(wanted, Columns::WholeEntry, |row| {
            Ok(visit(self.read_entry(row)?))
        })
    }

    /// The newest entries, until there are `limit` or they pass `max_bytes`.
    pub fn newest(
        &self,
        wanted: &EntryFilter<'_>,
        limit: usize,
        max_bytes: usize,
    ) -> Result<Vec<Entry<'static>>> {
        let mut found = Vec::new();
        let mut bytes = 0;
        self.scan(wanted, |entry| {
            bytes += entry.text.len();
            found.push(entry);
            continue_if(found.len() < limit && bytes < max_bytes)
        })?;
        Ok(found)
    }

    fn select(
        &self,
        wanted: &EntryFilter<'_>,
        columns: Columns,
        mut visit: impl FnMut(&Row<'_>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (sql, values) = self.statement_for(wanted, columns)?;
        let mut query = self.connection.prepare_cached(&sql)?;
        let mut rows = query.query(params_from_iter(values))?;
        while let Some(row) = rows.next()? {
            if visit(row)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The SQL that picks the entries, newest first, and the values of its parameters.
    fn statement_for(
        &self,
        wanted: &EntryFilter<'_>,
        columns: Columns,
    ) -> Result<(String, Vec<Value>)> {
        let mut conditions = wanted.row_conditions();
        let full_text_query = wanted.full_text_query();
        let mut source = "entry".to_owned();
        let mut id = "entry.id".to_owned();
        if !full_text_query.is_empty() {
            let table = self.search_table()?;
            source = table.to_owned();
            id = format!("{table}.rowid");
            let needs_rows = columns == Columns::WholeEntry || !conditions.sql.is_empty();
            if needs_rows {
                // A cross join makes SQLite walk the matches, and not all the entries.
                source += &format!(" CROSS JOIN entry ON entry.id = {id}");
            }
            conditions.add_with(&format!("{table} MATCH ?"), full_text_query);
        } else if let Some(index) = wanted.entry_state.index() {
            source += &format!(" INDEXED BY {index}");
        }

        let selected = match columns {
            Columns::IdOnly => &id,
            Columns::WholeEntry => ENTRY_COLUMNS,
        };
        let sql = format!(
            "SELECT {selected} FROM {source} WHERE {id} >= ? AND {id} < ?{} ORDER BY {id} DESC",
            conditions.sql
        );
        let positions = wanted.positions.clone().unwrap_or(0..MAX_POSITION);
        let mut values = vec![
            Value::from(self.notebook.id_of(positions.start)),
            Value::from(self.notebook.id_of(positions.end)),
        ];
        values.extend(conditions.values);
        Ok((sql, values))
    }
}

fn continue_if(has_room: bool) -> ControlFlow<()> {
    if has_room {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(())
    }
}
