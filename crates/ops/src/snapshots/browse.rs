//! Listing, reading, renaming and deleting snapshots, which users know as contexts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{CharCap, Redactor};
use tomc_messages::{Message, message};
use tomc_store::Snapshot;
use ts_rs::TS;

use crate::core::deletion::{Deleted, deletion_reply};
use crate::core::limits::{ENVELOPE_CHARS, checked_name, fit_list, fitting_start};
use crate::core::wording::figure;
use crate::snapshots::card::SnapshotCard;
use crate::snapshots::lookup::find_snapshot;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Tool};

/// The tool's description promises this many snapshots when no limit is given.
const DEFAULT_LIST_LIMIT: u32 = 100;
/// The task gets at most a quarter of a capped reply, so that most is left for the text.
const TASK_SHARE_DIVISOR: usize = 4;
/// Even the tightest cap gets this much text, so that reading on by offset comes to an end.
const MIN_PART_CHARS: usize = 8;

/// The newest snapshots, and how many there are in all.
#[derive(Debug, Serialize, TS)]
pub struct Contexts {
    pub contexts: Vec<SnapshotCard>,
    pub total: usize,
}

/// Lists up to `limit` of the snapshots that hold `query`. Every snapshot holds an empty query.
fn list_snapshots(app: &App, call: &Call, query: &str, limit: usize) -> Result<Reply<Contexts>> {
    let cutoff = call.settings.cutoff(app.now());
    let headers = app.store(|store| store.snapshots(cutoff, query.trim()))?;
    let total = headers.len();
    let mut contexts: Vec<SnapshotCard> = headers
        .iter()
        .take(limit)
        .map(|header| SnapshotCard::new(header, &call.settings))
        .collect();
    fit_list(&mut contexts, call.caller.cap);

    let shown = contexts.len();
    let summary = if total == 0 && query.is_empty() && !call.settings.save_mcp_results {
        message!(snapshots.none)
    } else if shown < total {
        message!(snapshots.listed_newest, shown, in_all = total)
    } else {
        message!(snapshots.listed, in_all = total)
    };
    let lines: Vec<String> = contexts.iter().map(list_line).collect();
    Ok(Reply::new(summary, Contexts { contexts, total }).with_body(lines.join("\n")))
}

fn list_line(card: &SnapshotCard) -> String {
    format!(
        "{}  {}  {:>7} tokens  {}",
        card.id,
        card.created,
        figure(card.output_tokens),
        card.title
    )
}

/// Lists the newest snapshots.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ListContexts {
    /// 100 by default.
    #[schemars(range(min = 1, max = 1000))]
    pub limit: Option<u32>,
}

impl Operation for ListContexts {
    const NAME: &str = "list_contexts";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Browsing;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "List snapshots",
        description: "List the saved snapshots, newest first, without their \
            text.",
    });
    type Output = Contexts;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Contexts>> {
        let limit = self.limit.unwrap_or(DEFAULT_LIST_LIMIT);
        list_snapshots(app, call, "", limit as usize)
    }
}

/// Lists every snapshot that holds `query` in its title, task or text.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct FindContexts {
    pub query: String,
}

impl Operation for FindContexts {
    const NAME: &str = "find_contexts";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Browsing;
    type Output = Contexts;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Contexts>> {
        list_snapshots(app, call, &self.query, usize::MAX)
    }
}

/// Reads a snapshot, or as much of it as the caller can take.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct GetContext {
    pub context_id: String,
    pub offset: Option<u32>,
}

/// A snapshot with its task and its text.
#[derive(Debug, Serialize, TS)]
pub struct Context {
    #[serde(flatten)]
    pub card: SnapshotCard,
    pub task: String,
    pub memory: String,
    /// Where the rest of a text that did not fit starts, in characters.
    pub next_offset: Option<usize>,
}

impl Operation for GetContext {
    const NAME: &str = "get_context";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Read a snapshot",
        description: "Read one saved snapshot: its task and its prepared text.",
    });
    type Output = Context;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Context>> {
        let snapshot = find_snapshot(app, &self.context_id)?;
        let context = Context::fitting(&snapshot, self.offset.unwrap_or(0) as usize, call);
        let mut summary = message!(
            snapshots.shown,
            created = context.card.created,
            output_tokens = context.card.output_tokens
        );
        if let Some(offset) = context.next_offset {
            summary += message!(snapshots.shown_in_part, offset);
        }
        let body = format!("Task: {}\n\n{}", context.task, context.memory);
        Ok(Reply::new(summary, context).with_body(body))
    }
}

impl Context {
    /// As many whole lines as fit the caller's cap, starting `offset` characters into the text.
    fn fitting(snapshot: &Snapshot, offset: usize, call: &Call) -> Self {
        let card = SnapshotCard::new(&snapshot.header, &call.settings);
        // The card is measured, so only half the usual allowance is kept for the rest of the reply.
        let card_bytes = serde_json::to_string(&card).map_or(0, |json| json.len());
        let room = match call.caller.cap {
            Some(cap) => cap.less(ENVELOPE_CHARS / 2 + card_bytes),
            None => CharCap::Plain(usize::MAX),
        };

        let whole_task = &snapshot.header.task;
        let room_for_task = room.with_max(room.max() / TASK_SHARE_DIVISOR);
        let mut task = fitting_start(whole_task, room_for_task).to_owned();
        if task.len() < whole_task.len() {
            task.push('…');
        }

        let rest = match snapshot.text.char_indices().nth(offset) {
            Some((start, _)) => &snapshot.text[start..],
            None => "",
        };
        let chars_left = room.less(room.width(&task)).max();
        let part = fitting_start(rest, room.with_max(chars_left.max(MIN_PART_CHARS)));
        let is_cut = part.len() < rest.len();
        Self {
            card,
            task,
            memory: part.to_owned(),
            next_offset: is_cut.then(|| offset + part.chars().count()),
        }
    }
}

/// Gives a snapshot a new title.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RenameContext {
    pub context_id: String,
    pub title: String,
}

impl Operation for RenameContext {
    const NAME: &str = "rename_context";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = SnapshotCard;

    fn run(self, app: &App, call: &Call) -> Result<Reply<SnapshotCard>> {
        let title =
            Redactor::default().redact(checked_name(message!(snapshots.a_title), &self.title)?);
        let mut header = find_snapshot(app, &self.context_id)?.header;
        app.store(|store| store.rename_snapshot(&header.id, &title))?;
        header.title = title;
        let card = SnapshotCard::new(&header, &call.settings);
        Ok(Reply::new(message!(snapshots.renamed), card))
    }
}

/// Deletes a snapshot for good.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct DeleteContext {
    pub context_id: String,
}

impl Operation for DeleteContext {
    const NAME: &str = "delete_context";
    const EFFECT: Effect = Effect::Destroy;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Deleted;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Deleted>> {
        let id = find_snapshot(app, &self.context_id)?.header.id;
        let purged = app.purge(|store| store.delete_snapshot(&id))?;
        Ok(deletion_reply(
            app,
            message!(deleting.snapshot),
            Message::default(),
            purged,
        ))
    }
}
