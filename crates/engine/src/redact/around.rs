//! The text around a value. Every look at it is bounded, so that the time to redact stays in
//! proportion to the text.

/// At most `max_bytes` of the text before `end`.
pub(super) fn text_before(text: &str, end: usize, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(end.saturating_sub(max_bytes))..end]
}

/// At most `max_bytes` of the text from `start` on.
pub(super) fn text_after(text: &str, start: usize, max_bytes: usize) -> &str {
    &text[start..text.floor_char_boundary(start + max_bytes)]
}

/// What follows the last line break in `text`.
pub(super) fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}
