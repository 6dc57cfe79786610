//! Cuts text into the pieces that could be values.

/// This much of the text after a value is enough to see its padding, or the sign that follows it.
pub(super) const BYTES_AFTER_A_VALUE: usize = 4;

/// These signs stand between values in code, in settings and in tables.
const DELIMITERS: [char; 17] = [
    '"', '\'', '`', '=', ':', ',', ';', '(', ')', '[', ']', '{', '}', '<', '>', '|', '\\',
];

/// The runs of visible ASCII in `text`. Chinese puts no spaces around a value, so its characters
/// also end a run.
pub(super) fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_graphic())
        .filter(|run| !run.is_empty())
}

/// The possible values in a run, without the punctuation and the emphasis around them.
pub(super) fn values_in(run: &str) -> impl Iterator<Item = &str> {
    // In a query, `?` and `&` stand between the parameters. Elsewhere they may be part of a
    // password.
    let is_query = run.trim_end_matches('=').contains('=');
    let pieces =
        run.split(move |c: char| DELIMITERS.contains(&c) || (is_query && matches!(c, '?' | '&')));
    pieces.map(|piece| {
        piece
            .trim_start_matches("**")
            .trim_end_matches(['.', '?'])
            .trim_end_matches("**")
    })
}

/// Returns the length of the padding with which `after` may end a value in Base64.
pub(super) fn padding_length(after: &str) -> usize {
    let rest = after.trim_start_matches('=');
    if rest.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        0
    } else {
        after.len() - rest.len()
    }
}
