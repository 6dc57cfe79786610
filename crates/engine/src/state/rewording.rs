//! Finds a change of mind that gives no value which can be read: a later note says much the same as
//! an earlier one, and also says that something has changed.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::read::words::{alternatives, any_of_ignoring_case};
use crate::text::cue_pattern;
use crate::text::terms::{index_terms, is_glyph};

/// A longer note speaks of several things, so a change in one of them does not overtake it.
const MAX_NOTE_BYTES: usize = 400;
/// A note of so few terms is about any name that it has.
const MAX_TERSE_TERMS: usize = 4;
/// A rewording repeats at least this share of the earlier note's terms.
const MIN_SHARED_PERCENT: usize = 45;

static CHANGE: LazyLock<Regex> = LazyLock::new(|| any_of_ignoring_case(|words| words.changes));
static MUSING: LazyLock<Regex> = LazyLock::new(|| any_of_ignoring_case(|words| words.musings));
/// This finds the name of what was left: "from Heroku", "从 npm".
static LEFT_BEHIND: LazyLock<Regex> = LazyLock::new(|| {
    let departure = alternatives(|words| words.departures);
    cue_pattern(&format!("(?:{departure})([A-Za-z][A-Za-z0-9.+#-]*)"))
});

/// A note that tells of a change.
struct Change {
    place: usize,
    terms: Vec<String>,
    left_behind: FxHashSet<String>,
}

impl Change {
    fn read(place: usize, note: &str) -> Option<Self> {
        if note.len() > MAX_NOTE_BYTES || !CHANGE.is_match(note) || MUSING.is_match(note) {
            return None;
        }
        let lower_case = note.to_lowercase();
        let names = LEFT_BEHIND
            .captures_iter(&lower_case)
            .filter_map(|found| Some(found.get(1)?.as_str()));
        Some(Self {
            place,
            terms: terms_of(note),
            left_behind: index_terms(names),
        })
    }

    /// Whether this says much the same as the earlier note. Notes that differ by a number alone are
    /// about two things, as often as not.
    fn repeats(&self, earlier: &[String]) -> bool {
        let (shared, others): (Vec<_>, Vec<_>) =
            earlier.iter().partition(|term| self.terms.contains(term));
        shared.len() > 1
            && shared.len() * 100 >= earlier.len() * MIN_SHARED_PERCENT
            && others
                .iter()
                .any(|term| !term.starts_with(char::is_numeric))
    }

    /// Whether this leaves the very thing that a terse earlier note is about.
    fn leaves(&self, earlier: &[String]) -> bool {
        earlier.len() <= MAX_TERSE_TERMS
            && earlier.iter().any(|term| self.left_behind.contains(term))
            && earlier
                .iter()
                .filter(|term| !self.terms.contains(term))
                .count()
                <= 1
    }
}

fn terms_of(note: &str) -> Vec<String> {
    // In lower case, a name such as FastAPI is one term, and not three.
    let terms = index_terms([note.to_lowercase().as_str()]);
    terms.into_iter().filter(|term| !is_glyph(term)).collect()
}

/// Returns each note that a later one rewords, with the latest such note. Both are given by their
/// places among `notes`, which are in order.
pub fn rewordings(notes: &[&str]) -> Vec<(usize, usize)> {
    let changes: Vec<Change> = (1..notes.len())
        .filter_map(|place| Change::read(place, notes[place]))
        .collect();
    let Some(last_change) = changes.last() else {
        return Vec::new();
    };
    let mut pairs = Vec::new();
    for (place, note) in notes[..last_change.place].iter().enumerate() {
        if note.len() > MAX_NOTE_BYTES || MUSING.is_match(note) {
            continue;
        }
        let terms = terms_of(note);
        let rewords = |change: &&Change| {
            change.place > place && (change.repeats(&terms) || change.leaves(&terms))
        };
        if let Some(change) = changes.iter().rfind(rewords) {
            pairs.push((place, change.place));
        }
    }
    pairs
}

#[test]
fn only_a_like_note_that_tells_of_a_change_counts() {
    let cases = [
        ("日志归档在北京的仓库。", "日志改为归档在成都的仓库。", true),
        (
            "Invoices go out by post each month.",
            "Invoices now go out by email each month.",
            true,
        ),
        (
            "Invoices go out by post each month.",
            "Should invoices now go out by email each month?",
            false,
        ),
        (
            "Invoices go out by post each month.",
            "The cache now expires each month.",
            false,
        ),
        (
            "The web framework is FastAPI.",
            "Moved the shop to FastAPI.",
            false,
        ),
        (
            "We deploy on Heroku.",
            "We moved from Heroku to Fly.io.",
            true,
        ),
        ("我们用 npm。", "我们从 npm 换成了 pnpm。", true),
        (
            "Alice owns the billing service.",
            "Bob took over the billing service from Alice.",
            true,
        ),
        (
            "Alice likes green tea.",
            "Bob took over the billing service from Alice.",
            false,
        ),
        (
            "Ticket 12 moved to review.",
            "Ticket 13 moved to review.",
            false,
        ),
    ];
    for (old, new, is_rewording) in cases {
        assert_eq!(rewordings(&[old, new]) == [(0, 1)], is_rewording, "{new}");
    }
}
