//! The functions that an entry may call. Text for models is written with two of them as well.

use fluent_bundle::{FluentArgs, FluentValue};

/// Writes `1234567` as `1,234,567`.
pub fn figure(number: usize) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

/// Writes a number with its English noun, as in `1 entry`, `2 entries` and `2 days`.
pub fn counted(number: usize, noun: &str) -> String {
    if number == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e']) => format!("{} {stem}ies", figure(number)),
        _ => format!("{} {noun}s", figure(number)),
    }
}

/// `NUMBER($n)`. Fluent's own function of that name does not group digits.
pub(crate) fn number_function<'a>(values: &[FluentValue<'a>], _: &FluentArgs) -> FluentValue<'a> {
    match values {
        [FluentValue::Number(number)] => figure(number.value as usize).into(),
        _ => FluentValue::Error,
    }
}

/// `COUNT($n, "entry")`.
pub(crate) fn count_function<'a>(values: &[FluentValue<'a>], _: &FluentArgs) -> FluentValue<'a> {
    match values {
        [FluentValue::Number(number), FluentValue::String(noun)] => {
            counted(number.value as usize, noun).into()
        }
        _ => FluentValue::Error,
    }
}

/// `CAPITALISED($clause)`, for a clause that starts an English sentence.
pub(crate) fn capitalised_function<'a>(
    values: &[FluentValue<'a>],
    _: &FluentArgs,
) -> FluentValue<'a> {
    let [FluentValue::String(clause)] = values else {
        return FluentValue::Error;
    };
    let mut text = clause.to_string();
    if let Some(first_letter) = text.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    text.into()
}
