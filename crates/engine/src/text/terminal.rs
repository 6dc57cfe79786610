//! Removes what a terminal would act on, rather than show.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

/// `text` without the codes that colour a terminal's output or move its cursor.
pub(crate) fn without_colour(text: &str) -> Cow<'_, str> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;?]*[A-Za-z]"));
    if !text.contains('\u{1b}') {
        return text.into();
    }
    CODE.replace_all(text, "")
}

/// `text` with Unix line ends, and with no colour codes or other control characters but tabs. A
/// secret is looked for in this form, since the rest of a colour code would pass for its start.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_unprintable = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let lines = without_colour(text)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    lines.replace(is_unprintable, "").into()
}
