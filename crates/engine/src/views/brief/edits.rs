//! Applies what a person has pinned or removed to the things that a brief could say.

use super::page::ground::Ground;
use super::page::offers::Offers;
use super::talk::Talk;
use crate::views::prepared::Edits;

/// `hidden` holds the keys of the bullets to leave out.
pub(super) fn apply(talk: &Talk, edits: Edits<'_>, hidden: &[String], offers: &mut Offers<'_>) {
    for &segment in edits.pinned {
        for sentence in talk.sentences_at(segment) {
            offers.parts[sentence].claim(Ground::Pinned, 0.0);
        }
    }
    if edits.removed.is_empty() && hidden.is_empty() {
        return;
    }
    for id in 0..offers.parts.len() {
        let segments = &offers.parts[id].segments;
        offers.parts[id].is_withheld |= if segments.is_empty() {
            hidden.iter().any(|key| key == offers.key_of(id))
        } else {
            edits
                .removed
                .iter()
                .any(|removed| segments.contains(removed))
        };
    }
    // A line would pass for current without the one that overtook it, so it goes too. That one is
    // always later, and is therefore settled first.
    for id in (0..offers.parts.len()).rev() {
        let part = &offers.parts[id];
        let is_stranded = part
            .overtaken_by
            .is_some_and(|later| offers.parts[later].is_withheld);
        if is_stranded && !part.has_claim(Ground::Pinned) {
            offers.parts[id].is_withheld = true;
        }
    }
}
