//! How the items of a review look.

use tomc_ops::notes::review::{ReviewItem, ReviewItemKind};

use super::{Line, Tone};

pub(crate) fn items(items: &[ReviewItem]) -> Vec<Line> {
    let mut lines = Vec::new();
    for item in items {
        let heading = Line::new(&item.id, Tone::Accent).with("  ", Tone::Plain);
        let notebook = Line::faint(format!("  {}", item.notebook));
        lines.push(heading.then(kind_of(item)).then(notebook));
        lines.push(Line::plain(finding(item)).indented(2));
        if !item.detail.is_empty() {
            lines.push(Line::faint(&item.detail).indented(2));
        }
    }
    lines
}

pub(crate) fn kind_of(item: &ReviewItem) -> Line {
    let (name, tone) = match item.kind {
        ReviewItemKind::Unreadable => (text!(display.kind_unreadable), Tone::Bad),
        ReviewItemKind::BrokenSupersession => (text!(display.kind_supersession), Tone::Bad),
        ReviewItemKind::Conflict => (text!(display.kind_conflict), Tone::Warning),
        ReviewItemKind::RepeatedInstruction => (text!(display.kind_repeated), Tone::Good),
        ReviewItemKind::BrokenLink => (text!(display.kind_broken_link), Tone::Warning),
        ReviewItemKind::NearDuplicate => (text!(display.kind_duplicate), Tone::Plain),
        ReviewItemKind::UncitedSource => (text!(display.kind_uncited), Tone::Plain),
        ReviewItemKind::Stale => (text!(display.kind_stale), Tone::Plain),
    };
    Line::new(name, tone)
}

/// What was found, as a sentence.
pub(crate) fn finding(item: &ReviewItem) -> String {
    let (entry, other) = (item.entry.as_str(), &item.other);
    match item.kind {
        ReviewItemKind::Unreadable => text!(display.found_unreadable, entry, cause = other),
        ReviewItemKind::BrokenSupersession if other.is_empty() => {
            text!(display.found_no_successor, entry)
        }
        ReviewItemKind::BrokenSupersession => {
            text!(display.found_supersession, entry, other)
        }
        ReviewItemKind::Conflict => text!(display.found_conflict, entry, other),
        ReviewItemKind::RepeatedInstruction => text!(display.found_repeated, instruction = other),
        ReviewItemKind::BrokenLink => text!(display.found_broken_link, entry, link = other),
        ReviewItemKind::NearDuplicate => {
            text!(display.found_duplicate, entry, other)
        }
        ReviewItemKind::UncitedSource => text!(display.found_uncited, entry),
        ReviewItemKind::Stale => text!(display.found_stale, entry, day = other),
    }
}
