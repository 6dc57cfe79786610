//! The two promises made about a result's size: a budget of tokens, and a cap on characters.

use super::size::Size;
use crate::text::tokens::count_tokens;

/// A short history gains nothing from being cut, so no default budget is smaller than this.
const MIN_DEFAULT_BUDGET_TOKENS: usize = 1024;

/// The budget for a caller who names none: 80% of a history of up to 10K tokens, sliding on a log
/// scale to 60% at 1M.
pub fn default_budget(history_tokens: usize) -> usize {
    let tokens = history_tokens as f64;
    let decades_past_10k = (tokens / 10_000.0).log10().clamp(0.0, 2.0);
    let percent = 80.0 - 10.0 * decades_past_10k;
    ((tokens * percent / 100.0) as usize).max(MIN_DEFAULT_BUDGET_TOKENS)
}

/// A share of a limit, rounded down. The limit may be as large as `usize::MAX`.
pub(crate) fn percent_of(limit: usize, percent: usize) -> usize {
    limit.saturating_mul(percent) / 100
}

/// A cap on a result's length.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CharCap {
    /// Characters of the text as it stands.
    Plain(usize),
    /// UTF-16 units of the text once it is escaped as a JSON string, which is what clients measure.
    Json(usize),
    /// The same in bytes of UTF-8, which other clients measure.
    JsonBytes(usize),
}

impl CharCap {
    /// The greatest length that the cap allows.
    pub fn max(self) -> usize {
        match self {
            Self::Plain(max) | Self::Json(max) | Self::JsonBytes(max) => max,
        }
    }

    /// Another cap by the same measure.
    pub fn with_max(self, max: usize) -> Self {
        match self {
            Self::Plain(_) => Self::Plain(max),
            Self::Json(_) => Self::Json(max),
            Self::JsonBytes(_) => Self::JsonBytes(max),
        }
    }

    /// A cap of `percent` of this one.
    pub fn share(self, percent: usize) -> Self {
        self.with_max(percent_of(self.max(), percent))
    }

    /// What is left of the cap once `taken` characters are used.
    pub fn less(self, taken: usize) -> Self {
        self.with_max(self.max().saturating_sub(taken))
    }

    /// The length of `text` by this cap's measure.
    pub fn width(self, text: &str) -> usize {
        match self {
            Self::Plain(_) => text.chars().count(),
            Self::JsonBytes(_) => text.chars().map(|c| json_width(c).max(c.len_utf8())).sum(),
            Self::Json(_) => text.chars().map(json_width).sum(),
        }
    }

    /// Whether `text` is within the cap.
    pub fn admits(self, text: &str) -> bool {
        self.width(text) <= self.max()
    }
}

/// The longest start of `text` that is within `cap`. It ends at a line end if it holds one.
pub fn fitting_start(text: &str, cap: CharCap) -> &str {
    let mut used = 0;
    for (at, c) in text.char_indices() {
        used += cap.width(&text[at..at + c.len_utf8()]);
        if used > cap.max() {
            let end = text[..at].rfind('\n').map_or(at, |line_end| line_end + 1);
            return &text[..end];
        }
    }
    text
}

/// The UTF-16 units that a character takes in a JSON string.
fn json_width(c: char) -> usize {
    match c {
        '"' | '\\' | '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => 2,
        '\0'..='\u{1f}' => 6,
        _ => c.len_utf16(),
    }
}

/// What a result may take, in `o200k_base` tokens and in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub budget_tokens: usize,
    pub max_chars: Option<CharCap>,
}

impl Limits {
    /// Whether `text` is within both limits.
    pub fn admit(self, text: &str) -> bool {
        // Characters are far quicker to count than tokens, so the cap is tried first.
        self.cap_admits(text) && count_tokens(text) <= self.budget_tokens
    }

    /// Whether a text whose tokens are already counted is within both limits.
    pub(crate) fn admit_counted(self, text: &str, tokens: usize) -> bool {
        tokens <= self.budget_tokens && self.cap_admits(text)
    }

    fn cap_admits(self, text: &str) -> bool {
        self.max_chars.is_none_or(|cap| cap.admits(text))
    }

    /// What is left of the limits once `taken` is used.
    pub fn less(self, taken: Size) -> Self {
        Self {
            budget_tokens: self.budget_tokens.saturating_sub(taken.tokens),
            max_chars: self.max_chars.map(|cap| cap.less(taken.chars)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_budget_slides_with_the_history() {
        let budgets = [0, 500, 10_000, 100_000, 1_000_000, 5_000_000].map(default_budget);
        assert_eq!(budgets, [1024, 1024, 8000, 70_000, 600_000, 3_000_000]);
    }

    #[test]
    fn json_width_is_the_length_of_the_escaped_string() {
        let text = "a\"b\\c\n\t\u{1}中😀";
        let escaped = serde_json::Value::from(text).to_string();
        assert_eq!(
            CharCap::Json(0).width(text),
            escaped.encode_utf16().count() - 2
        );
    }
}
