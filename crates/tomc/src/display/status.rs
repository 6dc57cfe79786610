//! How the status, the settings and the jobs look.

use serde_json::Value;
use tomc_ops::admin::models::Meaning;
use tomc_ops::admin::status::Status;
use tomc_ops::core::settings::Settings;
use tomc_ops::jobs::operations::ListedJob;
use tomc_ops::jobs::state::JobState;

use super::{Line, Tone, ago, columns, markup};
use crate::language::locale;

const BAR_COLUMNS: usize = 16;

/// What is stored, who is connected, and what last happened.
pub(crate) fn facts(status: &Status) -> Vec<Line> {
    let state = if status.settings.enabled {
        Line::new(text!(display.is_on), Tone::Good)
    } else {
        Line::new(text!(display.paused), Tone::Warning)
    };
    let stored = text!(
        display.stored_counts,
        notebooks = status.notebooks,
        snapshots = status.contexts
    );
    let hooks = match &status.hooks_seen[..] {
        [] => Line::faint(text!(display.none)),
        clients => Line::plain(clients.join(", ")),
    };
    let last = match &status.last_preparation {
        None => Line::faint(text!(display.none)),
        Some(last) => Line::plain(text!(
            display.preparation,
            when = ago(&last.at),
            client = last.client,
            before = last.reduction.input_tokens,
            after = last.reduction.output_tokens
        )),
    };
    let active = Line::plain(status.active_sessions.to_string());
    let mut rows = vec![
        (format!("TOMC {}", status.version), state),
        (text!(display.stored), Line::plain(stored)),
        (text!(display.database), Line::plain(&status.database)),
        (text!(display.meaning), meaning(&status.meaning)),
        (text!(display.active_sessions), active),
        (text!(display.hooks_seen), hooks),
        (text!(display.last_preparation), last),
    ];
    if let Some(fault) = &status.hook_fault {
        rows.push((text!(display.hook_fault), Line::new(fault, Tone::Bad)));
    }
    let cells = |(name, value)| vec![Line::faint(name), value];
    columns(rows.into_iter().map(cells).collect())
}

/// The facts, and below them the settings.
pub(crate) fn with_settings(status: &Status) -> Vec<Line> {
    let heading = Line::new(text!(display.settings), Tone::Heading);
    let between = vec![Line::default(), heading];
    [facts(status), between, settings(&status.settings)].concat()
}

fn meaning(meaning: &Meaning) -> Line {
    let (state, tone) = match meaning.model {
        None => (text!(display.meaning_off), Tone::Plain),
        Some(_) if !meaning.is_ready => (text!(display.meaning_missing), Tone::Bad),
        Some(_) => {
            let (ready, waiting) = (meaning.embedded, meaning.waiting);
            let state = text!(display.meaning_on, ready, waiting);
            (state, Tone::Plain)
        }
    };
    markup::with_code(&state, tone)
}

/// Each setting with its value, both as the command line takes them.
pub(crate) fn settings(settings: &Settings) -> Vec<Line> {
    let Ok(Value::Object(mut fields)) = serde_json::to_value(settings) else {
        return Vec::new();
    };
    // The model has commands of its own.
    fields.shift_remove("model");
    let row = |(name, value): (String, Value)| {
        let value = match value {
            Value::Bool(true) => Line::new("on", Tone::Good),
            Value::Bool(false) => Line::faint("off"),
            Value::String(word) => Line::plain(word),
            other => Line::plain(other.to_string()),
        };
        vec![Line::new(name.replace('_', "-"), Tone::Accent), value]
    };
    columns(fields.into_iter().map(row).collect())
}

pub(crate) fn jobs(jobs: &[ListedJob]) -> Vec<Line> {
    let row = |job: &ListedJob| {
        vec![
            Line::new(job.id.to_string(), Tone::Accent).right_aligned(),
            state_of(job),
            Line::plain(name_of(job)),
            progress(job.done, job.total),
            Line::new(
                job.cause.clone().unwrap_or_default().text(locale()),
                Tone::Bad,
            ),
        ]
    };
    columns(jobs.iter().map(row).collect())
}

pub(crate) fn name_of(job: &ListedJob) -> String {
    let notebook = job.notebook.as_deref().unwrap_or_default();
    match &*job.kind {
        "indexing" => text!(display.job_indexing, notebook),
        "extraction" => text!(display.job_extraction, notebook),
        "session-indexing" => text!(display.job_sessions),
        "media" => text!(display.job_media, notebook),
        "embedding" => text!(display.job_embedding),
        other => other.to_owned(),
    }
}

pub(crate) fn state_of(job: &ListedJob) -> Line {
    match job.state {
        JobState::Waiting => Line::faint(text!(display.waiting)),
        JobState::Running => Line::new(text!(display.running), Tone::Good),
        JobState::Cancelled => Line::new(text!(display.cancelled), Tone::Warning),
        JobState::Failed => Line::new(text!(display.failed), Tone::Bad),
    }
}

/// A bar with its figures. It is empty for work whose size is not known yet.
pub(crate) fn progress(done: usize, total: usize) -> Line {
    let Some(filled) = (done.min(total) * BAR_COLUMNS).checked_div(total) else {
        return Line::default();
    };
    Line::new("━".repeat(filled), Tone::Accent)
        .with("─".repeat(BAR_COLUMNS - filled), Tone::Faint)
        .with(" ", Tone::Plain)
        .with(text!(display.done_of, done, all = total), Tone::Plain)
}
