//! How a past session, and what is quoted of it, is given to a caller.

use std::path::Path;

use jiff::SignedDuration;
use serde::Serialize;
use tomc_engine::pack::{Room, Size};
use tomc_engine::past::{Heading, PastPage, Quotation, SessionNumber};
use tomc_engine::{CharCap, Limits};
use tomc_messages::{Message, message};
use tomc_store::{IndexedSession, modified_at};
use ts_rs::TS;

use super::library::{Library, project_of};
use crate::core::clients::client_title;
use crate::core::limits::{ENVELOPE_CHARS, MAX_LABEL_CHARS, size_in_list};
use crate::core::wording::one_line;
use crate::{Call, Code, Error, Result};

const DEFAULT_BUDGET_TOKENS: u32 = 2000;
/// A smaller budget has no room for a summary, a heading and a passage.
const MIN_BUDGET_TOKENS: u32 = 200;
const MAX_HEADING_TITLE_CHARS: usize = 60;
/// Only this many of a session's files are looked at, and this many are named as changed.
const MAX_CHECKED_FILES: usize = 12;
const MAX_NAMED_FILES: usize = 3;
/// A formatter or a commit's hook may rewrite a file just after the session's last record.
const SETTLING_TIME: SignedDuration = SignedDuration::from_mins(2);

/// A past session, with what is quoted of it.
#[derive(Debug, Clone, Serialize, TS)]
pub struct SessionHit {
    /// The assistant's own id for the session.
    pub session: String,
    /// The client's id.
    pub client: String,
    pub project: Option<String>,
    /// The day on which it was last active.
    pub date: String,
    pub title: String,
    pub turns: u32,
    /// The turn that matches best, or that was asked for.
    pub turn: Option<u32>,
    /// Some of the files that it changed, and that have been changed or deleted since.
    pub changed_since: Vec<String>,
    pub passages: Vec<QuotedPassage>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct QuotedPassage {
    pub turn: u32,
    /// A command is `succeeded`, `failed`, `declined`, or `ran` if its outcome is not known.
    #[ts(
        type = r#""title" | "user" | "assistant" | "plan" | "summary" | "report" | "ran" | "succeeded" | "failed" | "declined" | "error" | "edited""#
    )]
    pub kind: &'static str,
    pub text: String,
}

impl From<Quotation> for QuotedPassage {
    fn from(quotation: Quotation) -> Self {
        Self {
            turn: quotation.turn,
            kind: quotation.kind.name(),
            text: quotation.text,
        }
    }
}

impl SessionHit {
    /// A hit that quotes nothing yet.
    pub(super) fn of(library: &Library<'_>, session: &IndexedSession) -> Self {
        let facts = &session.facts;
        Self {
            session: facts.id.clone(),
            client: facts.client.clone(),
            project: project_of(session)
                .map(|project| one_line(project.name(), MAX_HEADING_TITLE_CHARS)),
            date: library.app.day_of(facts.last_active_at).to_string(),
            title: facts.title.clone(),
            turns: session.turns,
            turn: None,
            changed_since: Vec::new(),
            passages: Vec::new(),
        }
    }

    /// A hit that also tells which files have changed since, those nearest to `turn` first.
    pub(super) fn at_turn(library: &Library<'_>, session: &IndexedSession, turn: u32) -> Self {
        let mut hit = Self::of(library, session);
        hit.turn = Some(turn);
        let folder = session.facts.folder.as_deref().map(Path::new);
        let Some(folder) = folder.filter(|folder| folder.is_absolute() && folder.is_dir()) else {
            return hit;
        };
        let mut edits = library.index.edits_of(session.number).unwrap_or_default();
        edits.retain(|edit| Path::new(&edit.path).is_relative());
        edits.sort_by_key(|edit| edit.turn.abs_diff(turn));
        let settled_at = session.facts.last_active_at + SETTLING_TIME;
        for edit in edits.into_iter().take(MAX_CHECKED_FILES) {
            let time = modified_at(&folder.join(&edit.path));
            let path = one_line(&edit.path, MAX_LABEL_CHARS);
            if time.is_none_or(|time| time > settled_at) && !hit.changed_since.contains(&path) {
                hit.changed_since.push(path);
            }
        }
        hit.changed_since.truncate(MAX_NAMED_FILES);
        hit
    }

    /// The line above its passages.
    pub(super) fn heading(&self) -> String {
        let mut facts = vec![client_title(&self.client)];
        facts.extend(self.project.clone());
        facts.extend([self.date.clone(), self.session.clone()]);
        let title = one_line(&self.title, MAX_HEADING_TITLE_CHARS);
        let mut heading = format!("## {title} ({})", facts.join(", "));
        if !self.changed_since.is_empty() {
            heading += &format!(
                "\nChanged or deleted since: {}",
                self.changed_since.join(", ")
            );
        }
        heading
    }
}

/// The limits of a reply's body. Its summary, which is no longer than `longest_summary`, counts
/// toward the budget too.
pub(super) fn body_limits(
    budget: Option<u32>,
    longest_summary: &Message,
    call: &Call,
) -> Result<Limits> {
    let budget = budget.unwrap_or(DEFAULT_BUDGET_TOKENS);
    if budget < MIN_BUDGET_TOKENS {
        return Err(Error::new(
            Code::BudgetTooSmall,
            message!(past.budget_too_small),
            message!(past.fix_budget_too_small, tokens = MIN_BUDGET_TOKENS),
        ));
    }
    let limits = Limits {
        budget_tokens: budget as usize,
        max_chars: call.caller.cap.map(|cap| cap.less(ENVELOPE_CHARS)),
    };
    let summary = Room::new(limits).size_of(&format!("{longest_summary}\n\n"));
    Ok(limits.less(Size::of_tokens(summary.tokens)))
}

/// A page, and the hits that hold its quotations.
pub(super) struct Shown {
    pub(super) text: String,
    pub(super) hits: Vec<SessionHit>,
}

/// Has `write` make a page within `limits`, and gives each quotation to its hit among `hits`. The
/// hits are longer than the text, so the page is made smaller until they too are within the cap.
pub(super) fn show(
    hits: &[(SessionNumber, SessionHit)],
    mut limits: Limits,
    write: impl Fn(&[Heading], Limits) -> PastPage,
) -> Shown {
    let cap = limits.max_chars;
    let headings = hits.iter().map(|(session, hit)| Heading {
        session: *session,
        text: hit.heading(),
    });
    let headings: Vec<Heading> = headings.collect();
    loop {
        let page = write(&headings, limits);
        let mut shown = Vec::new();
        for quoted in page.sessions {
            let hit = hits.iter().find(|(number, _)| *number == quoted.session);
            shown.extend(hit.map(|(_, hit)| SessionHit {
                passages: quoted.quotations.into_iter().map(Into::into).collect(),
                ..hit.clone()
            }));
        }
        let chars = |cap: CharCap| {
            shown
                .iter()
                .map(|hit| size_in_list(hit, cap).chars)
                .sum::<usize>()
        };
        match cap {
            Some(cap) if chars(cap) > cap.max() => {
                let smaller = cap.width(&page.text) * cap.max() / chars(cap);
                limits.max_chars = Some(cap.with_max(smaller));
            }
            _ => {
                return Shown {
                    text: page.text,
                    hits: shown,
                };
            }
        }
    }
}
