//! The size of a text, in the two measures that are limited.

use std::ops::{Add, AddAssign};

/// How much of a budget and of a cap some text takes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Size {
    pub tokens: usize,
    /// Characters, by the measure of the cap.
    pub chars: usize,
}

impl Size {
    /// A size for a room that limits only tokens.
    pub fn of_tokens(tokens: usize) -> Self {
        Self { tokens, chars: 0 }
    }

    /// A size for a room that limits only characters.
    pub fn of_chars(chars: usize) -> Self {
        Self { tokens: 0, chars }
    }

    pub(crate) fn saturating_sub(self, other: Self) -> Self {
        Self {
            tokens: self.tokens.saturating_sub(other.tokens),
            chars: self.chars.saturating_sub(other.chars),
        }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tokens: self.tokens + other.tokens,
            chars: self.chars + other.chars,
        }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
