//! Finds the values that are assigned to a label: `password = …`, `"token": "…"`, `<secret>…`. The sign shows where
//! such a value starts, so it may hold any character, and may be an everyday word.

use std::ops::Range;

use super::labels::{Label, Labels, Meaning};
use super::phrases::MIN_PHRASE_WORDS;
use super::shape::{PASSWORD_SIGNS, Shape};
use super::{span_in, text_after, text_before};
use crate::text::script::{fold, is_han};
use crate::text::terms::is_stop_word;

/// A longer value is generated, and is found by its shape.
const MAX_VALUE_BYTES: usize = 400;
/// More words after an equals sign are a remark about the password.
const MAX_BARE_WORDS: usize = 8;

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
/// These are types and constants, and the words that documentation puts in a value's place.
const NO_VALUES: &str = "none null nil true false undefined string str text bytes bool boolean int number any \
    required optional empty unset hidden password secret token value example";
const QUOTES: [(&str, &str); 7] = [
    ("\\\"", "\\\""),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("「", "」"),
    ("『", "』"),
];

/// What stands between a label and its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sign {
    /// With no space after it, as in a shell.
    Equals,
    /// With a space after it, as in code, in a file of settings, and between a note's key and its text.
    SpacedEquals,
    Colon,
    /// The label is an element's tag.
    Tag,
    /// "is" or 是, after which a sentence may go on in any way.
    Verb,
    /// "to", a bracket or a mere space, after which a sentence or a call nearly always goes on.
    Loose,
}

pub(super) fn find(text: &str, labels: &Labels) -> Vec<Range<usize>> {
    let assignable = |label: &&Label| label.meaning != Meaning::Login;
    let values = labels.of_secrets().filter(assignable).filter_map(|label| {
        let (sign, rest) = sign_after(text, label)?;
        let names_a_secret = |value: &str| {
            labels
                .within(span_in(text, value))
                .iter()
                .any(|label| !label.is_harmless())
        };
        let value = match quoted(rest) {
            Some(value) => is_secret_literal(label.meaning, sign, value, names_a_secret(value))
                .then_some(value),
            None => unquoted_secret(label.meaning, sign, rest, &names_a_secret),
        };
        Some(span_in(text, value?))
    });
    values.collect()
}

/// The sign that follows a label, and the text from its value on.
fn sign_after<'a>(text: &'a str, label: &Label) -> Option<(Sign, &'a str)> {
    let after = without_place(text_after(text, label.span.end, MAX_VALUE_BYTES));
    let before_name = text_before(text, label.span.start, 80)
        .trim_end_matches(|c: char| c.is_alphanumeric() || "_-.".contains(c));
    if let Some(rest) = after
        .strip_prefix('>')
        .filter(|_| before_name.ends_with('<'))
    {
        return Some((Sign::Tag, rest));
    }
    if let Some(rest) = after.strip_prefix(") ").filter(|_| label.is_in_title(text)) {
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
    let signs = [
        ("==", None),
        ("::", None),
        ("=>", Some(Sign::SpacedEquals)),
        (":=", Some(Sign::SpacedEquals)),
        ("= ", Some(Sign::SpacedEquals)),
        ("=", Some(Sign::Equals)),
        ("＝", Some(Sign::Equals)),
        (":", Some(Sign::Colon)),
        ("：", Some(Sign::Colon)),
        ("is: ", Some(Sign::Colon)),
        ("是：", Some(Sign::Colon)),
        ("is ", Some(Sign::Verb)),
        ("was ", Some(Sign::Verb)),
        ("to ", Some(Sign::Loose)),
        ("是", Some(Sign::Verb)),
        ("为", Some(Sign::Verb)),
        ("為", Some(Sign::Verb)),
        ("改成", Some(Sign::Verb)),
        ("(", Some(Sign::Loose)),
        ("", Some(Sign::Loose)),
    ];
    let (sign, rest) = signs
        .iter()
        .find_map(|&(written, sign)| Some((sign, after.strip_prefix(written)?)))?;
    let rest = rest
        .trim_start_matches("** ")
        .trim_start_matches([' ', '\t']);
    Some((
        sign?,
        value_in_next_line(rest)
            .filter(|_| sign == Some(Sign::Colon))
            .unwrap_or(rest),
    ))
}

fn without_place(mut after: &str) -> &str {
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

fn quoted(rest: &str) -> Option<&str> {
    let (inside, close) = QUOTES
        .iter()
        .find_map(|&(open, close)| Some((rest.strip_prefix(open)?, close)))?;
    let (value, _) = inside.lines().next()?.split_once(close)?;
    Some(value)
}

fn is_no_value(value: &str) -> bool {
    value.len() < 3
        || !value.contains(char::is_alphanumeric)
        || NO_VALUES
            .split(' ')
            .any(|word| word.eq_ignore_ascii_case(value))
}

/// `names_a_secret` says that the value itself holds a label, as "Enter your password" and `OPENAI_API_KEY` do.
fn is_secret_literal(meaning: Meaning, sign: Sign, value: &str, names_a_secret: bool) -> bool {
    let shape = Shape::of(value);
    let is_words = matches!(shape, Shape::Word | Shape::Name | Shape::Other);
    // The closing quote of `"password: " + name` opens no value.
    let is_code =
        value.starts_with([' ', ',', ')', '+']) || value.contains("${") || value.starts_with("%s");
    if is_no_value(value) || is_code || shape == Shape::StandIn || (is_words && names_a_secret) {
        return false;
    }
    match meaning {
        Meaning::Password => sign != Sign::Loose || shape != Shape::Name,
        Meaning::Secret if matches!(sign, Sign::Verb | Sign::Loose) => !is_words,
        Meaning::Secret => value.len() >= 6,
        // Under a mere "key" or "salt", only the signs of a generated value show that it is secret.
        Meaning::Hint => {
            value.len() >= 24 && value.matches(PASSWORD_SIGNS).count() >= 4 && !value.contains("  ")
        }
        _ => !is_words && shape != Shape::Digits && value.len() >= 8,
    }
}

fn unquoted_secret<'a>(
    meaning: Meaning,
    sign: Sign,
    rest: &'a str,
    names_a_secret: &dyn Fn(&str) -> bool,
) -> Option<&'a str> {
    let line = rest.lines().next().filter(|_| meaning != Meaning::Hint)?;
    if let Some(phrase) = passphrase(sign, line).filter(|_| meaning == Meaning::Password) {
        return Some(phrase);
    }
    if matches!(sign, Sign::Verb | Sign::Loose) {
        return None;
    }
    if line.starts_with(is_han) {
        return chinese_password(line).filter(|_| meaning == Meaning::Password);
    }
    let written = unquoted(sign, line);
    let value = written.trim_end_matches(['.', ',', ';', ')', '}', '"', '\'', '`']);
    let shape = Shape::of(value);
    if is_no_value(value) || value.len() < 4 || shape == Shape::StandIn || is_expression(written) {
        return None;
    }
    let is_secret = match shape {
        Shape::Word | Shape::Name => {
            let is_variable =
                names_a_secret(value) || value.contains('.') || written.ends_with([';', ')']);
            let is_field = written.ends_with(',') && line.trim_end().len() == written.len();
            let is_sentence =
                sign != Sign::Equals && opens_a_sentence(value, &line[written.len()..]);
            meaning != Meaning::Token && !is_variable && !is_field && !is_sentence
        }
        Shape::Digits | Shape::Other => {
            meaning == Meaning::Password || (meaning == Meaning::Secret && value.len() >= 8)
        }
        _ => meaning == Meaning::Password || value.len() >= 8,
    };
    is_secret.then_some(value)
}

/// The value with which `line` starts. It ends at a space, or where the next setting of a query or a connection starts.
fn unquoted(sign: Sign, line: &str) -> &str {
    let ends_value =
        |c: char| !c.is_ascii_graphic() || c == '\\' || (sign == Sign::Tag && c == '<');
    let value = line.split(ends_value).next().unwrap_or_default();
    let starts_setting = |at: &usize| {
        let name_and_rest = &value[at + 1..];
        name_and_rest.starts_with(['"', '\''])
            || name_and_rest
                .trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_')
                .starts_with(['=', ':'])
    };
    let next_setting = value
        .match_indices(['&', ';', ','])
        .map(|(at, _)| at)
        .find(starts_setting);
    &value[..next_setting.unwrap_or(value.len())]
}

/// Whether a value is a call, a look-up or a type, such as `getpass()`, `env["KEY"]` or `Option<String>`.
fn is_expression(written: &str) -> bool {
    let Some((name, inside)) = written.split_once(['(', '[', '<', '{']) else {
        return written.starts_with(['&', '*', '!'])
            && matches!(Shape::of(&written[1..]), Shape::Word | Shape::Name);
    };
    let is_name = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "._:&!?".contains(c));
    let text_follows = inside.rsplit_once(')').is_some_and(|(_, rest)| {
        rest.trim_start_matches(PASSWORD_SIGNS)
            .starts_with(char::is_alphanumeric)
    });
    let ends_like_a_password = written.ends_with(['!', '#', '$', '@']);
    is_name && Shape::of(name) != Shape::Strong && !text_follows && !ends_like_a_password
}

/// Whether a word starts a sentence or an expression, as in "Wrong password: try again" and `secret = await load()`.
fn opens_a_sentence(word: &str, rest: &str) -> bool {
    let next = rest
        .strip_prefix(' ')
        .and_then(|rest| rest.split(' ').next())
        .unwrap_or_default();
    let goes_on =
        next.starts_with(char::is_alphanumeric) && !next.contains([':', '=']) && next != "and";
    goes_on || is_stop_word(&fold(word))
}

/// The several words with which `line` starts, if they are one value. `nearby` finds other passphrases.
fn passphrase(sign: Sign, line: &str) -> Option<&str> {
    // All that is assigned is the value, if it is a few words with no punctuation of code or of a sentence.
    let is_bare = line
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || " -'!".contains(c));
    if sign == Sign::SpacedEquals
        && is_bare
        && (2..=MAX_BARE_WORDS).contains(&line.split_whitespace().count())
    {
        return Some(line.trim());
    }
    // Some services issue a password as groups of four random letters.
    let is_group = |word: &&str| {
        word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !is_stop_word(word)
    };
    let groups: Vec<&str> = line.split([' ', ',', '.']).take_while(is_group).collect();
    let last = groups.last().filter(|_| groups.len() >= MIN_PHRASE_WORDS)?;
    Some(&line[..span_in(line, last).end])
}

/// Chinese characters after a sign are a password, unless they hold a word of grammar or a number.
fn chinese_password(line: &str) -> Option<&str> {
    let value = line
        .split(|c: char| !c.is_alphanumeric() && !c.is_ascii_punctuation())
        .next()?;
    let has_grammar = fold(value)
        .chars()
        .any(|c| is_han(c) && is_stop_word(c.encode_utf8(&mut [0; 4])));
    let counts_something = value.ends_with(is_han) && value.contains(|c: char| c.is_ascii_digit());
    (value.chars().count() >= 4 && !has_grammar && !counts_something).then_some(value)
}
