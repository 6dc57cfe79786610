//! Keeps count of how much of a budget and a cap is used, and takes what still fits.

use super::limits::{CharCap, Limits, percent_of};
use super::size::Size;
use crate::text::tokens::count_tokens;

/// A line break takes two characters once it is escaped in JSON.
pub(crate) const LINE_BREAK_CHARS: usize = 2;

/// A budget, a cap or both, and how much of them is used.
#[derive(Debug, Clone, Copy)]
pub struct Room {
    max_tokens: Option<usize>,
    max_chars: Option<CharCap>,
    used: Size,
}

impl Room {
    /// An empty room with both limits.
    pub fn new(limits: Limits) -> Self {
        Self::of_chars(limits.max_chars).with_max_tokens(limits.budget_tokens)
    }

    /// An empty room that limits only tokens.
    pub fn of_tokens(max_tokens: usize) -> Self {
        Self::of_chars(None).with_max_tokens(max_tokens)
    }

    /// An empty room that limits only characters, and so spends no time on counting tokens.
    pub fn of_chars(max_chars: Option<CharCap>) -> Self {
        Self {
            max_tokens: None,
            max_chars,
            used: Size::default(),
        }
    }

    /// The same room, as full as it is, under another budget.
    pub(crate) fn with_max_tokens(self, max_tokens: usize) -> Self {
        Self {
            max_tokens: Some(max_tokens),
            ..self
        }
    }

    /// The same room with exactly this much of it used, whether or not that fits.
    pub fn with_used(self, used: Size) -> Self {
        Self { used, ..self }
    }

    /// The same room, as full as it is, with only `percent` of its limits.
    pub fn share(self, percent: usize) -> Self {
        Self {
            max_tokens: self.max_tokens.map(|max| percent_of(max, percent)),
            max_chars: self.max_chars.map(|cap| cap.share(percent)),
            used: self.used,
        }
    }

    pub fn used(&self) -> Size {
        self.used
    }

    /// The characters of `text` by the cap's measure. With no cap, its bytes stand in for them.
    pub(crate) fn chars_of(&self, text: &str) -> usize {
        match self.max_chars {
            Some(cap) => cap.width(text),
            None => text.len(),
        }
    }

    /// The exact size of `text`.
    pub fn size_of(&self, text: &str) -> Size {
        let tokens = match self.max_tokens {
            Some(_) => count_tokens(text),
            None => 0,
        };
        Size {
            tokens,
            chars: self.chars_of(text),
        }
    }

    /// The size of `line` with the characters of the line break after it.
    pub(crate) fn size_of_line(&self, line: &str) -> Size {
        self.size_of(line) + Size::of_chars(LINE_BREAK_CHARS)
    }

    /// How far what is used passes each limit. It is zero for a limit that holds.
    pub(super) fn excess(&self) -> Size {
        self.used.saturating_sub(Size {
            tokens: self.max_tokens.unwrap_or(usize::MAX),
            chars: self.max_chars.map_or(usize::MAX, CharCap::max),
        })
    }

    /// Whether more is used than the limits allow.
    pub(crate) fn is_overfull(&self) -> bool {
        self.excess() != Size::default()
    }

    pub fn has_space_for(&self, size: Size) -> bool {
        !self.with_used(self.used + size).is_overfull()
    }

    /// Uses `size` if it fits, and says whether it did.
    pub fn take(&mut self, size: Size) -> bool {
        let fits = self.has_space_for(size);
        if fits {
            self.used += size;
        }
        fits
    }

    /// Takes sizes in order up to the first that does not fit, and says how many it took.
    pub fn take_leading(&mut self, sizes: impl IntoIterator<Item = Size>) -> usize {
        sizes
            .into_iter()
            .take_while(|&size| self.take(size))
            .count()
    }

    /// Takes lines in order up to the first that does not fit, and says how many it took.
    pub fn take_leading_lines<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) -> usize {
        let measure = *self;
        self.take_leading(lines.into_iter().map(|line| measure.size_of_line(line)))
    }

    /// Frees what something took.
    pub(crate) fn give_back(&mut self, size: Size) {
        self.used = self.used.saturating_sub(size);
    }
}

/// Calls `take` on each offer, which says whether there was room for it. A small offer may fit
/// after a large one did not, so the room counts as full only after `max_misfits` in a row.
pub(crate) fn take_until_full<T>(
    offers: impl IntoIterator<Item = T>,
    max_misfits: usize,
    mut take: impl FnMut(T) -> bool,
) {
    let mut misfits = 0;
    for offer in offers {
        if take(offer) {
            misfits = 0;
        } else {
            misfits += 1;
        }
        if misfits > max_misfits {
            break;
        }
    }
}
