//! The tokens that an assistant's replies took, as its transcript records them.

use std::ops::AddAssign;

use jiff::Timestamp;

/// Three counts that do not overlap.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TokenCounts {
    /// What the model was sent, apart from what it read from its cache.
    pub input: u64,
    /// What the model read from its cache.
    pub cached: u64,
    /// What the model wrote, its reasoning included.
    pub output: u64,
}

impl TokenCounts {
    pub fn total(self) -> u64 {
        self.input
            .saturating_add(self.cached)
            .saturating_add(self.output)
    }

    /// The larger of each count. A reply's counts rise while it is streamed.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self {
            input: self.input.max(other.input),
            cached: self.cached.max(other.cached),
            output: self.output.max(other.output),
        }
    }
}

impl AddAssign for TokenCounts {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cached = self.cached.saturating_add(other.cached);
        self.output = self.output.saturating_add(other.output);
    }
}

/// The tokens of one reply. A reply that the user has rewound past took its tokens all the same.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TokenUse {
    /// The same number stands for this reply in every transcript that has a copy of it.
    pub fingerprint: u64,
    pub at: Option<Timestamp>,
    /// It is missing if the part of the transcript that was read does not name it.
    pub model: Option<String>,
    pub counts: TokenCounts,
}
