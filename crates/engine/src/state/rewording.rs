//! A change of mind that gives no value which can be read: a later note says much the same, and that something has changed.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::text::cue_pattern;
use crate::text::terms::{index_terms, is_glyph};

const MAX_NOTE_BYTES: usize = 400;
/// A note of so few terms is about any name that it has.
const MAX_TERSE_TERMS: usize = 4;
/// In percent of the earlier note's terms.
const MIN_SHARED: usize = 45;

static CHANGE: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(
        r"(?i)\b(?:now|no longer|any ?more|instead|moved|switched|changed|replaced|renamed|migrated|stopped|took over)\b|[改换迁搬移][为成到用在至]|不再|现在|现已",
    )
});
/// What was left: "from Heroku", "从 npm".
static LEFT: LazyLock<Regex> =
    LazyLock::new(|| cue_pattern(r"(?:\bfrom |从 ?)([A-Za-z][A-Za-z0-9.+#-]*)"));
static MUSING: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(r"(?i)[?？]|\b(?:if|maybe|might|could|should we)\b|如果|也许|可能|要不要|[吗呢]")
});

/// The earlier and the later note of each such pair, by their places among `notes`, which are in order.
pub fn rewordings(notes: &[&str]) -> Vec<(usize, usize)> {
    let is_short = |at: &usize| notes[*at].len() <= MAX_NOTE_BYTES;
    let tells_change = |at: &usize| CHANGE.is_match(notes[*at]) && !MUSING.is_match(notes[*at]);
    let changes: Vec<usize> = (1..notes.len())
        .filter(is_short)
        .filter(tells_change)
        .collect();
    // In lower case, a name such as FastAPI is one term, and not three.
    let terms = |at: usize| {
        index_terms([&*notes[at].to_lowercase()])
            .into_iter()
            .filter(|term| !is_glyph(term))
            .collect::<Vec<_>>()
    };
    let left = |at: usize| {
        index_terms(
            LEFT.captures_iter(&notes[at].to_lowercase())
                .filter_map(|found| Some(found.get(1)?.as_str())),
        )
    };
    let changes: Vec<_> = changes
        .into_iter()
        .rev()
        .map(|at| (at, terms(at), left(at)))
        .collect();
    let changed = |old: usize| {
        let said = terms(old);
        // Notes that differ by a number alone are about two things, as often as not.
        let is_alike = |new: &[String]| {
            let (shared, other): (Vec<_>, Vec<_>) =
                said.iter().partition(|term| new.contains(term));
            shared.len() > 1
                && shared.len() * 100 >= said.len() * MIN_SHARED
                && other.iter().any(|term| !term.starts_with(char::is_numeric))
        };
        let is_left = |new: &[String], left: &FxHashSet<String>| {
            said.len() <= MAX_TERSE_TERMS
                && said.iter().any(|term| left.contains(term))
                && said.iter().filter(|term| !new.contains(term)).count() <= 1
        };
        changes
            .iter()
            .find(|(new, terms, left)| *new > old && (is_alike(terms) || is_left(terms, left)))
            .map(|&(new, ..)| (old, new))
    };
    (0..changes.first().map_or(0, |&(last, ..)| last))
        .filter(is_short)
        .filter(|&old| !MUSING.is_match(notes[old]))
        .filter_map(changed)
        .collect()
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
    cases.iter().for_each(|(old, new, is_one)| {
        assert_eq!(rewordings(&[old, new]) == [(0, 1)], *is_one, "{new}")
    });
}
