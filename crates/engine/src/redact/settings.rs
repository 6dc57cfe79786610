//! Tells an assignment in an environment or a file of settings from one in code. In code a bare
//! name is a variable, but in a setting it is the value itself.

use super::around::{last_line, text_before};
use super::labels::{Label, Labels, MAX_WHOLE_NAME_BYTES, Meaning};
use super::links::without_role;
use super::signs::Sign;
use super::stand_ins::points_elsewhere;

/// Whether `value` is the literal value of a setting. `rest` is what follows it in its line.
pub(super) fn is_literal(text: &str, label: &Label, sign: Sign, value: &str, rest: &str) -> bool {
    let written_label = &text[label.span.clone()];
    if points_elsewhere(value) || is_reference(value, written_label) {
        return false;
    }
    let is_environment_variable =
        written_label.contains(char::is_uppercase) && !written_label.contains(char::is_lowercase);
    let ends_line = rest.trim().is_empty() || rest.starts_with(" #");
    let ends_field = rest.starts_with([')', '}']) || rest.trim_end() == ",";
    // The name of a type starts with a capital, and most things called "token" are no secret.
    let could_be_a_setting =
        ends_line && !value.starts_with(char::is_uppercase) && label.meaning != Meaning::Token;
    let margin = margin_before(text, label);
    let is_indented = !margin.is_empty() && margin.trim().is_empty();
    match sign {
        Sign::Equals | Sign::Colon if is_environment_variable => !ends_field,
        Sign::Colon => could_be_a_setting,
        // An indented `password=name` is an argument of a call.
        Sign::Equals => could_be_a_setting && !is_indented,
        // Code assigns so as well, but mostly within a block or after a keyword.
        Sign::SpacedEquals => could_be_a_setting && margin.is_empty(),
        Sign::Tag | Sign::Verb | Sign::Loose => false,
    }
}

/// Whether a value names the place where the secret is kept, as `DB_PASSWORD` and `config.password`
/// do, or is the file of a key.
fn is_reference(value: &str, written_label: &str) -> bool {
    let names_a_secret = |name: &str| Labels::of(name).of_secrets().next().is_some();
    match value.rsplit_once('.') {
        Some((_, field)) => {
            names_a_secret(field) || written_label.to_ascii_lowercase().ends_with("key")
        }
        None => !value.contains(char::is_lowercase) && names_a_secret(value),
    }
}

/// What stands in its line before the name that ends with `label`.
fn margin_before<'t>(text: &'t str, label: &Label) -> &'t str {
    let before_name = last_line(text_before(text, label.span.start, MAX_WHOLE_NAME_BYTES))
        .trim_end_matches(|c: char| c.is_alphanumeric() || "_-.".contains(c));
    without_role(before_name)
}
