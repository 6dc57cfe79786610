//! The operation that reads one entry or page with its history, or a range of entries.

use std::cmp::Reverse;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::CharCap;
use tomc_messages::{Message, message};
use tomc_store::{Entry, NotebookHandle};
use ts_rs::TS;

use crate::core::limits::{ENVELOPE_CHARS, fit_list, fitting_start};
use crate::core::notebooks::{BookResult, range_in};
use crate::search::cards::EntryCard;
use crate::search::standing::ValueChanges;
use crate::search::wake::zoom;
use crate::sources::notebooks::{look_up, refresh};
use crate::sources::vault::page_facts::PageFacts;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Target, Tool};

/// Only this much is shown of each entry in the history.
const HISTORY_ENTRY_BYTES: usize = 600;
/// The history may take a third of a capped reply, and each of a page's three lists a twelfth.
const HISTORY_CAP_DIVISOR: usize = 3;
const PAGE_LIST_CAP_DIVISOR: usize = 12;
/// At least this much text is given however small the cap is, so that the offset always advances.
const MIN_TEXT_CHARS: usize = 40;

/// Reads an entry whole. A text that passes the caller's cap comes in parts, by `offset`.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ReadMemory {
    /// A number, key or page, or a range like 16-31.
    pub entry: String,
    pub offset: Option<u32>,
    #[serde(flatten)]
    pub target: Target,
}

/// An entry with its history, or the lines of a range.
#[derive(Debug, Default, Serialize, TS)]
pub struct Reading {
    pub name: String,
    pub entry: Option<EntryCard>,
    pub next_offset: Option<usize>,
    /// The other entries that have had its key or its values, newest first.
    pub history: Vec<EntryCard>,
    pub page: Option<PageFacts>,
    /// A range's lines.
    pub memory: Option<String>,
}

impl Operation for ReadMemory {
    const NAME: &str = "read_memory";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Read an entry",
        description: "Read one entry whole with its history, \
            or zoom into a range from wake_memory.",
    });
    type Output = Reading;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Reading>> {
        let address = self.target.address(app, call)?;
        let refreshed = refresh(app, &address)?;
        let cap = call.caller.cap;
        let outcome = app.read_book(&address, |book| {
            let Some(range) = range_in(&self.entry) else {
                return self.read_entry(book, cap, app.now());
            };
            let (summary, text) = zoom(book, range, cap, app.now())?;
            let reading = Reading {
                name: book.notebook.name.clone(),
                memory: Some(text.clone()),
                ..Reading::default()
            };
            Ok(Reply::new(summary, reading).with_body(text))
        });
        refreshed.with_remark_on_unindexed_files(outcome)
    }
}

impl ReadMemory {
    fn read_entry(
        &self,
        book: &NotebookHandle<'_>,
        cap: Option<CharCap>,
        now: Timestamp,
    ) -> BookResult<Reply<Reading>> {
        let (entry, page) = self.entry_or_page(book, cap)?;
        let changes = ValueChanges::for_entry(book, &entry)?;
        let related = history_of(book, &entry, &changes)?;
        let mut history: Vec<EntryCard> = related
            .iter()
            .map(|other| EntryCard::new(other, &changes, now, (0, HISTORY_ENTRY_BYTES)))
            .collect();
        fit_list(
            &mut history,
            cap.map(|cap| cap.with_max(cap.max() / HISTORY_CAP_DIVISOR)),
        );

        // The card starts without text, since the text gets the room that the rest leaves.
        let without_text = Entry {
            text: "".into(),
            ..entry.clone()
        };
        let mut card = EntryCard::new(&without_text, &changes, now, (0, 0));
        let heading = card.labelled_line();
        let about_page = page.as_ref().map(PageFacts::lines).unwrap_or_default();
        let start = entry
            .text
            .floor_char_boundary(self.offset.unwrap_or_default() as usize);
        let mut text = &entry.text[start..];
        if let Some(cap) = cap {
            text = fitting_start(text, room_for_text(cap, &heading, &about_page, &history));
        }
        card.text = text.to_owned();
        let end = start + text.len();

        let mut body = format!("{heading}\n{text}{about_page}");
        if !history.is_empty() {
            body += "\n\nHistory, newest first:";
            for other in &history {
                body += &format!("\n{}", other.line());
            }
        }
        let reading = Reading {
            name: book.notebook.name.clone(),
            entry: Some(card),
            next_offset: (end < entry.text.len()).then_some(end),
            history,
            page,
            memory: None,
        };
        let summary = summary_of(&reading, entry.position, related.len());
        Ok(Reply::new(summary, reading).with_body(body))
    }

    /// The entry that the call names. In a vault it is a whole page, which comes with its facts.
    fn entry_or_page(
        &self,
        book: &NotebookHandle<'_>,
        cap: Option<CharCap>,
    ) -> BookResult<(Entry<'static>, Option<PageFacts>)> {
        let (entry, facts) = look_up(book, &self.entry)?;
        let Some(mut facts) = facts else {
            return Ok((entry, None));
        };
        let list_cap =
            cap.map(|cap| cap.with_max(ENVELOPE_CHARS + cap.max() / PAGE_LIST_CAP_DIVISOR));
        for list in [&mut facts.outline, &mut facts.links, &mut facts.backlinks] {
            fit_list(list, list_cap);
        }
        Ok((entry, Some(facts)))
    }
}

/// The other entries that have had this one's key or one of its values. Those that nothing has
/// superseded come first, and then the newest.
fn history_of(
    book: &NotebookHandle<'_>,
    entry: &Entry<'_>,
    changes: &ValueChanges,
) -> BookResult<Vec<Entry<'static>>> {
    let mut related = book.history(entry)?;
    for value in &changes.values {
        let mut positions: Vec<usize> = value.replaced.iter().map(|&(_, old)| old).collect();
        positions.push(value.note);
        positions.extend(&value.doubts);
        if !positions.contains(&entry.position) {
            continue;
        }
        for position in positions {
            if related.iter().all(|known| known.position != position) {
                related.extend(book.entry(position)?);
            }
        }
    }
    related.retain(|other| other.position != entry.position);
    // The other sections of a page are part of what is being read.
    related.retain(|other| !other.labels.is_on_page_of(&entry.labels));
    related.sort_by_key(|other| {
        Reverse((other.superseded_by.is_none(), other.said_on, other.position))
    });
    Ok(related)
}

/// What remains of the cap for the entry's own text.
fn room_for_text(cap: CharCap, heading: &str, about_page: &str, history: &[EntryCard]) -> CharCap {
    // As JSON, with its names and quotes, a heading can be twice as wide as its line, and a page's
    // facts a quarter wider than theirs.
    let mut taken = ENVELOPE_CHARS + 2 * cap.width(heading) + cap.width(about_page) * 5 / 4;
    if !history.is_empty() {
        taken += cap.max() / HISTORY_CAP_DIVISOR;
    }
    cap.with_max(cap.less(taken).max().max(MIN_TEXT_CHARS))
}

/// `history_length` also counts the entries of the history that did not fit the reply.
fn summary_of(reading: &Reading, position: usize, history_length: usize) -> Message {
    let mut summary = message!(
        notes.read,
        position,
        name = reading.name,
        others = history_length
    );
    if let Some(page) = &reading.page
        && let Some(version) = &page.version
    {
        summary += message!(notes.version, version);
    }
    if let Some(next) = reading.next_offset {
        summary += message!(notes.goes_on, offset = next);
    }
    summary
}
