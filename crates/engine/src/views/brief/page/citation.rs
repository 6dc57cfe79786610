//! The number before a bullet, which says when its words were said.

use std::fmt;

/// `[12]` is the user's twelfth message or what followed it, and `[0.3]` is the third such turn
/// that an earlier brief told of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Citation {
    pub(crate) turn: usize,
    /// This counts from 1, and is 0 for anything of the chat's own.
    pub(crate) earlier_place: usize,
}

impl Citation {
    pub(crate) fn of_turn(turn: usize) -> Self {
        Self {
            turn,
            earlier_place: 0,
        }
    }

    /// The citation that opens `bullet`, and the text after it.
    pub(crate) fn split_off(bullet: &str) -> Option<(Self, &str)> {
        let (label, rest) = bullet.strip_prefix('[')?.split_once("] ")?;
        let (turn, earlier_place) = label.split_once('.').unwrap_or((label, "0"));
        let citation = Self {
            turn: turn.parse().ok()?,
            earlier_place: earlier_place.parse().ok()?,
        };
        Some((citation, rest))
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.earlier_place {
            0 => write!(f, "[{}]", self.turn),
            place => write!(f, "[{}.{place}]", self.turn),
        }
    }
}
