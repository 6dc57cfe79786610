//! Reads the sign that assigns a value to a label, such as `=`, `:` or "is".

use super::around::{text_after, text_before};
use super::labels::{Label, MAX_WHOLE_NAME_BYTES};

/// A longer value is generated, and is found by its shape.
const MAX_VALUE_BYTES: usize = 400;

/// A name may end with the place where its value holds, as `DB_PASSWORD_PROD` does.
const PLACES: [&str; 9] = [
    "prod",
    "production",
    "dev",
    "staging",
    "test",
    "live",
    "local",
    "old",
    "new",
];

/// What stands between a label and its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    /// With no space after it, as in a shell.
    Equals,
    /// With a space after it, as in code, in a file of settings, and between a note's key and its
    /// text.
    SpacedEquals,
    Colon,
    /// The label is an element's tag.
    Tag,
    /// "is" or 是, after which a sentence may go on in any way.
    Verb,
    /// "to", a bracket or a mere space, after which a sentence or a call nearly always goes on.
    Loose,
}

/// How each sign is written. The first that fits is taken.
const SIGNS: [(&str, Sign); 17] = [
    ("=>", Sign::SpacedEquals),
    (":=", Sign::SpacedEquals),
    ("= ", Sign::SpacedEquals),
    ("=", Sign::Equals),
    ("＝", Sign::Equals),
    (":", Sign::Colon),
    ("：", Sign::Colon),
    ("is: ", Sign::Colon),
    ("是：", Sign::Colon),
    ("is ", Sign::Verb),
    ("was ", Sign::Verb),
    ("to ", Sign::Loose),
    ("是", Sign::Verb),
    ("为", Sign::Verb),
    ("為", Sign::Verb),
    ("改成", Sign::Verb),
    ("(", Sign::Loose),
];

/// The sign that follows a label, and the text from its value on.
pub(super) fn sign_after<'a>(text: &'a str, label: &Label) -> Option<(Sign, &'a str)> {
    let after = without_place(text_after(text, label.span.end, MAX_VALUE_BYTES));
    let before_name = text_before(text, label.span.start, MAX_WHOLE_NAME_BYTES)
        .trim_end_matches(|c: char| c.is_alphanumeric() || "_-.".contains(c));
    if let Some(rest) = after.strip_prefix('>')
        && before_name.ends_with('<')
    {
        return Some((Sign::Tag, rest));
    }
    if let Some(rest) = after.strip_prefix(") ")
        && label.is_in_title(text)
    {
        return Some((Sign::SpacedEquals, rest));
    }

    let after = after.trim_start_matches(['\\', '"', '\'', '`', '*', ']']);
    // Kubernetes gives a variable's name and its value in two lines.
    let after = after
        .trim_start()
        .strip_prefix("value")
        .unwrap_or(after)
        .trim_start_matches([' ', '\t']);
    let after = without_type(after);
    // These compare or qualify a name, and assign nothing.
    if after.starts_with("==") || after.starts_with("::") {
        return None;
    }
    let written_sign = SIGNS
        .iter()
        .find_map(|&(written, sign)| Some((sign, after.strip_prefix(written)?)));
    let (sign, rest) = written_sign.unwrap_or((Sign::Loose, after));
    let rest = rest
        .trim_start_matches("** ")
        .trim_start_matches([' ', '\t']);
    if sign == Sign::Colon
        && let Some(value) = value_in_next_line(rest)
    {
        return Some((sign, value));
    }
    Some((sign, rest))
}

/// Passes over the end of a name that only says where its value holds, or numbers it.
pub(super) fn without_place(mut after: &str) -> &str {
    while let Some(rest) = after.strip_prefix('_') {
        let (ending, rest) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_alphanumeric())
                .unwrap_or(rest.len()),
        );
        let ending = ending
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .to_ascii_lowercase();
        if ending.len() > 1 && !PLACES.contains(&ending.as_str()) {
            break;
        }
        after = rest;
    }
    after.trim_start_matches(|c: char| c.is_ascii_digit())
}

/// Passes over the type in `password: string = "…"`.
fn without_type(after: &str) -> &str {
    let Some(typed) = after.strip_prefix(": ") else {
        return after;
    };
    let rest = typed.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '&');
    if rest.starts_with(" = ") {
        &rest[1..]
    } else {
        after
    }
}

/// YAML may put a value alone in the next line, indented.
fn value_in_next_line(rest: &str) -> Option<&str> {
    let line = rest
        .trim_start_matches('\r')
        .strip_prefix("\n ")?
        .lines()
        .next()?
        .trim();
    (!line.contains([' ', ':'])).then_some(line)
}
