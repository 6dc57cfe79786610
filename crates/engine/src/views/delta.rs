//! Says only what differs from a result that the caller already has.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::pack::render::{render, without_loose_fences};
use crate::{Analysis, Label, Limits, Prepared, Quote, Record, RecordKind};

/// How many of a history's lines are remembered in order to know it again.
const SAMPLE_LINES: usize = 64;

/// What was sent, as hashes. It holds no text but the keys of its records.
#[derive(Debug, Clone)]
pub struct Delivered {
    lines: BTreeMap<Label, u64>,
    records: BTreeMap<String, u64>,
    sample: Vec<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delta {
    Unchanged,
    /// The new and changed records and lines, and a `[GONE]` line for those that no longer hold or matter.
    Changed(String),
}

impl Delivered {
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

    /// Whether `analysis` is of the same history, grown or lightly edited.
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
        let is_new = |record: &&Record| {
            let (name, hash) = identify(record);
            self.records.get(&name) != Some(&hash)
        };
        let records: Vec<Record> = prepared.records.iter().filter(is_new).cloned().collect();
        let differs = |quote: &&Quote| self.lines.get(&quote.label) != now.lines.get(&quote.label);
        let changed = prepared
            .quotes
            .iter()
            .filter(differs)
            .map(|quote| quote.segment);
        // A heading is sent again with a new line, which would otherwise be read under another one.
        let wanted: FxHashSet<usize> = changed
            .flat_map(|segment| analysis.history.headings_of(segment).chain([segment]))
            .collect();
        let quotes: Vec<Quote> = prepared
            .quotes
            .iter()
            .filter(|quote| wanted.contains(&quote.segment))
            .cloned()
            .collect();

        let gone_lines: Vec<Label> = self
            .lines
            .keys()
            .filter(|label| !now.lines.contains_key(label))
            .copied()
            .collect();
        let runs = gone_lines
            .chunk_by(|a, b| a.sentence == 0 && b.sentence == 0 && a.line + 1 == b.line)
            .map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            });
        let gone: Vec<String> = self
            .records
            .keys()
            .filter(|name| !now.records.contains_key(*name))
            .cloned()
            .chain(runs)
            .collect();
        let note = (!gone.is_empty()).then(|| format!("[GONE] {}", gone.join(", ")));

        let text = render(
            &analysis.history,
            &records,
            note.as_deref(),
            &without_loose_fences(&analysis.history, &quotes),
        );
        if text.is_empty() {
            Some(Delta::Unchanged)
        } else {
            limits.admit(&text).then_some(Delta::Changed(text))
        }
    }
}

fn hash_of(analysis: &Analysis, segment: usize) -> u64 {
    xxh3_64(analysis.history.text()[analysis.history.segments[segment].span.clone()].as_bytes())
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
