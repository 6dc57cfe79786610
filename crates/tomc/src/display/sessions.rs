//! How sessions, and what is quoted of them, look.

use std::collections::HashSet;

use tomc_ops::past::{QuotedPassage, SessionHit};
use tomc_ops::sessions::{SessionCard, SessionState};
use tomc_ops::{Query, client_title};

use super::{Line, Tone, ago, columns, markup};

/// An id is shortened to no fewer characters than this.
const MIN_ID_CHARS: usize = 8;
/// A project's name is cut to this width, so that a title keeps its room.
const MAX_PROJECT_COLUMNS: usize = 14;

/// One row for each session, the newest last, where it stays in view above the prompt.
pub(crate) fn table(cards: &[SessionCard], width: usize) -> Vec<Line> {
    let id_chars = telling_length(cards.iter().map(|card| &*card.id).collect());
    let row = |card: &SessionCard| {
        let title = Line::plain(card.title.as_deref().unwrap_or_default());
        vec![
            Line::new(start_of(&card.id, id_chars), Tone::Accent),
            Line::faint(ago(&card.last_seen)),
            Line::faint(&card.client),
            project_cell(card.project.as_deref()),
            with_state(card, title),
        ]
    };
    let rows = columns(cards.iter().rev().map(row).collect());
    rows.iter().map(|row| row.cut(width)).collect()
}

pub(crate) fn project_cell(project: Option<&str>) -> Line {
    Line::faint(project.unwrap_or_default()).cut(MAX_PROJECT_COLUMNS)
}

fn start_of(id: &str, chars: usize) -> &str {
    id.char_indices()
        .nth(chars)
        .map_or(id, |(end, _)| &id[..end])
}

/// How many characters it takes to tell all these ids apart.
fn telling_length(ids: HashSet<&str>) -> usize {
    let is_enough = |&chars: &usize| {
        let starts: HashSet<&str> = ids.iter().map(|id| start_of(id, chars)).collect();
        starts.len() == ids.len()
    };
    (MIN_ID_CHARS..).find(is_enough).unwrap_or(usize::MAX)
}

/// Puts a session's state before its title, unless it is at rest.
pub(crate) fn with_state(card: &SessionCard, title: Line) -> Line {
    let (state, tone) = match card.state {
        _ if card.paused => (text!(display.paused), Tone::Warning),
        SessionState::Limited => (text!(display.limited), Tone::Bad),
        SessionState::Active => (text!(display.active), Tone::Good),
        SessionState::Idle | SessionState::Ended => return title,
    };
    Line::new(format!("[{state}] "), tone).then(title)
}

/// Each session's heading, with its passages below it.
pub(crate) fn hits(hits: &[SessionHit], query: Option<&Query>) -> Vec<Line> {
    let block = |hit: &SessionHit| {
        let mut facts = vec![client_title(&hit.client)];
        facts.extend(hit.project.clone());
        facts.push(hit.date.clone());
        let facts = Line::faint(format!("{}  ", facts.join(" · ")));
        let mut lines = vec![
            Line::new(&hit.title, Tone::Heading).highlighted(query),
            facts.with(&hit.session, Tone::Accent),
        ];
        lines.extend(changed_since(hit));
        lines.extend(passages(&hit.passages, query));
        lines
    };
    let blocks: Vec<Vec<Line>> = hits.iter().map(block).collect();
    blocks.join(&Line::default())
}

pub(crate) fn changed_since(hit: &SessionHit) -> Option<Line> {
    if hit.changed_since.is_empty() {
        return None;
    }
    let warning = text!(display.changed_since, files = hit.changed_since.join(", "));
    Some(Line::new(warning, Tone::Warning))
}

/// One line for each line of each passage. The first has the passage's turn and kind.
pub(crate) fn passages(passages: &[QuotedPassage], query: Option<&Query>) -> Vec<Line> {
    let mut rows = Vec::new();
    for passage in passages {
        let mut labels = vec![
            Line::faint(format!("[{}]", passage.turn)).right_aligned(),
            kind_of(passage),
        ];
        for line in passage.text.lines() {
            labels.push(markup::with_code(line, Tone::Plain).highlighted(query));
            rows.push(std::mem::replace(&mut labels, vec![Line::default(); 2]));
        }
    }
    columns(rows)
}

fn kind_of(passage: &QuotedPassage) -> Line {
    let (name, tone) = match passage.kind {
        "user" => (text!(display.by_user), Tone::Strong),
        "assistant" => (text!(display.by_assistant), Tone::Accent),
        "title" => (text!(display.title), Tone::Faint),
        "plan" => (text!(display.plan), Tone::Accent),
        "summary" => (text!(display.summary), Tone::Accent),
        "report" => (text!(display.report), Tone::Accent),
        "ran" => (text!(display.ran), Tone::Faint),
        "succeeded" => (text!(display.succeeded), Tone::Good),
        "failed" => (text!(display.failed), Tone::Bad),
        "declined" => (text!(display.declined), Tone::Warning),
        "error" => (text!(display.error), Tone::Bad),
        "edited" => (text!(display.edited), Tone::Faint),
        other => (other.to_owned(), Tone::Faint),
    };
    Line::new(name, tone)
}
