//! Says only what differs from a result that the caller already has.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::prepared::render::{render, without_loose_fences};
use super::prepared::{Prepared, Quote};
use crate::pack::Limits;
use crate::retrieve::analysis::Analysis;
use crate::source::history::Label;
use crate::state::{Record, RecordKind};

/// How many of a history's lines are remembered in order to know it again.
const SAMPLE_LINES: usize = 64;

/// What was sent, as hashes. It holds no text but the keys of its records.
#[derive(Debug, Clone)]
pub struct Delivered {
    lines: BTreeMap<Label, u64>,
    /// The records, by what each is about.
    records: BTreeMap<String, u64>,
    /// Lines from all over the history, whether or not they were sent.
    sample: Vec<u64>,
}

/// How a result differs from an earlier one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delta {
    Unchanged,
    /// The new and changed records and lines, and a `[GONE]` line for those that no longer hold or
    /// matter.
    Changed(String),
}

impl Delivered {
    /// Remembers that `prepared` was sent.
    pub fn new(analysis: &Analysis, prepared: &Prepared) -> Self {
        let segments = analysis.history.segments.len();
        Self {
            lines: prepared
                .quotes
                .iter()
                .map(|quote| (quote.label, hash_of(analysis, quote.segment)))
                .collect(),
            records: prepared.records.iter().map(identify).collect(),
            sample: (0..segments)
                .step_by(segments.div_ceil(SAMPLE_LINES))
                .map(|segment| hash_of(analysis, segment))
                .collect(),
        }
    }

    /// Whether `analysis` is of the same history, grown or lightly edited. It is if at least half
    /// of the sample is still there.
    pub fn is_from(&self, analysis: &Analysis) -> bool {
        let mut missing: FxHashSet<u64> = self.sample.iter().copied().collect();
        let sampled = missing.len();
        for segment in 0..analysis.history.segments.len() {
            missing.remove(&hash_of(analysis, segment));
        }
        missing.len() * 2 <= sampled
    }

    /// The step from this delivery to `prepared`, or `None` if writing it would break the limits.
    pub fn delta_to(
        &self,
        analysis: &Analysis,
        prepared: &Prepared,
        limits: Limits,
    ) -> Option<Delta> {
        let now = Self::new(analysis, prepared);
        let records = self.changed_records(prepared);
        let quotes = self.changed_quotes(&now, analysis, prepared);
        let note = self.note_on_what_is_gone(&now);
        let text = render(&analysis.history, &records, note.as_deref(), &quotes);
        if text.is_empty() {
            Some(Delta::Unchanged)
        } else if limits.admit(&text) {
            Some(Delta::Changed(text))
        } else {
            None
        }
    }

    fn changed_records(&self, prepared: &Prepared) -> Vec<Record> {
        let mut changed = Vec::new();
        for record in &prepared.records {
            let (name, hash) = identify(record);
            if self.records.get(&name) != Some(&hash) {
                changed.push(record.clone());
            }
        }
        changed
    }

    fn changed_quotes(&self, now: &Self, analysis: &Analysis, prepared: &Prepared) -> Vec<Quote> {
        let mut wanted = FxHashSet::default();
        for quote in &prepared.quotes {
            if self.lines.get(&quote.label) != now.lines.get(&quote.label) {
                wanted.insert(quote.segment);
                // Without its headings, a new line would be read under another one.
                wanted.extend(analysis.history.headings_of(quote.segment));
            }
        }
        let mut quotes = prepared.quotes.clone();
        quotes.retain(|quote| wanted.contains(&quote.segment));
        without_loose_fences(&analysis.history, &quotes)
    }

    /// Names the records and lines that were sent before and are not now: `[GONE] port, u3-u7`.
    fn note_on_what_is_gone(&self, now: &Self) -> Option<String> {
        let mut gone: Vec<String> = self.records.keys().cloned().collect();
        gone.retain(|name| !now.records.contains_key(name));

        let mut labels: Vec<Label> = self.lines.keys().copied().collect();
        labels.retain(|label| !now.lines.contains_key(label));
        let are_adjacent_lines =
            |a: &Label, b: &Label| a.sentence == 0 && b.sentence == 0 && a.line + 1 == b.line;
        for run in labels.chunk_by(are_adjacent_lines) {
            gone.push(match run {
                [first, .., last] if first.to_string() != last.to_string() => {
                    format!("{first}-{last}")
                }
                _ => run[0].to_string(),
            });
        }

        // The lines of one entry all have its number.
        gone.dedup();
        if gone.is_empty() {
            return None;
        }
        Some(format!("[GONE] {}", gone.join(", ")))
    }
}

fn hash_of(analysis: &Analysis, segment: usize) -> u64 {
    let span = analysis.history.segments[segment].span.clone();
    xxh3_64(analysis.history.text()[span].as_bytes())
}

/// What a record is about, and the hash of what it says.
fn identify(record: &Record) -> (String, u64) {
    let name = match record.kind {
        RecordKind::State => record.subject.clone(),
        RecordKind::Path => format!("{} {}", record.subject, record.value),
        RecordKind::Count => format!("count of \"{}\"", record.subject),
    };
    (name, xxh3_64(record.to_string().as_bytes()))
}
