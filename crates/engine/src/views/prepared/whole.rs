//! Gives a history that fits its limits whole.

use super::request::Request;
use super::result::{Method, Prepared, Quote};
use crate::retrieve::analysis::Analysis;
use crate::retrieve::reason::Reason;
use crate::source::history::History;
use crate::state::Record;
use crate::text::tokens::count_tokens;

/// The history as it stands or, for a notebook, with its entries' numbers and the records of the
/// values that have changed. It gives `None` if those take the text past the limits.
pub(super) fn whole(analysis: &Analysis, request: &Request<'_>) -> Option<Prepared> {
    let history = &analysis.history;
    let mut prepared = Prepared {
        text: history.text().to_owned(),
        tokens: analysis.tokens(),
        method: Method::Raw,
        records: Vec::new(),
        quotes: (0..history.segments.len())
            .map(|segment| Quote::new(history, segment, Reason::Fits))
            .collect(),
        source_messages: (0..history.message_starts.len()).collect(),
        nothing_matches: false,
        hit_char_cap: false,
    };
    if !history.is_notebook() {
        return Some(prepared);
    }
    prepared.records = changed_values(analysis);
    let records = prepared.records.iter().map(|record| format!("{record}\n"));
    prepared.text = records.chain([with_entry_numbers(history)]).collect();
    prepared.tokens = count_tokens(&prepared.text);
    let fits = request
        .limits
        .admit_counted(&prepared.text, prepared.tokens);
    fits.then_some(prepared)
}

/// The record of each value that has replaced another, or may itself have been replaced.
fn changed_values(analysis: &Analysis) -> Vec<Record> {
    let facts = analysis.ledger.facts.iter().filter(|fact| fact.is_shown());
    facts
        .filter(|fact| !fact.is_certain() || fact.replaced().next().is_some())
        .map(|fact| fact.record(&analysis.history))
        .collect()
}

fn with_entry_numbers(history: &History) -> String {
    let mut text = String::new();
    let mut written = 0;
    for entry in history
        .segments
        .chunk_by(|a, b| a.label.entry == b.label.entry)
    {
        let first = &entry[0];
        text.push_str(&history.text()[written..first.span.start]);
        text.push_str(&first.label.to_string());
        text.push(first.separator_after_label());
        written = first.span.start;
    }
    text + &history.text()[written..]
}
