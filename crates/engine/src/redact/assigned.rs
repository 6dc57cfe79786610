//! Finds the values that are assigned to a label: `password = …`, `"token": "…"`, `<secret>…`. The
//! sign shows where such a value starts, so it may hold any character, and may be an everyday word.

use std::ops::Range;

use super::around::text_after;
use super::labels::{Label, Labels, Meaning};
use super::parts::parts;
use super::phrases::MIN_PHRASE_WORDS;
use super::settings;
use super::shape::{PASSWORD_SIGNS, Shape};
use super::signs::{Sign, sign_after};
use super::stand_ins::points_elsewhere;
use crate::text::script::{fold, is_han, is_word_char};
use crate::text::span_in;
use crate::text::terms::is_stop_word;

/// More words after an equals sign are a remark about the password.
const MAX_BARE_WORDS: usize = 8;
/// A shorter value is no secret, even in quotes after "password".
const MIN_QUOTED_BYTES: usize = 3;
/// Without quotes, a password has at least this many characters, as a PIN does.
const MIN_PASSWORD_CHARS: usize = 4;
/// A value in quotes after "secret" is taken from this length on, whatever it looks like.
const MIN_QUOTED_SECRET_BYTES: usize = 6;
/// Any other secret that a program issues is at least this long.
const MIN_ISSUED_BYTES: usize = 8;
/// Under a mere "key" or "salt", only this length and this many signs show that a value is secret.
const MIN_HINTED_BYTES: usize = 24;
const MIN_HINTED_SIGNS: usize = 4;
/// The parts of a name are words, which are longer than this on average.
const MAX_JUMBLED_PART_BYTES: usize = 3;
/// This much of the text after a value shows whether its line goes on.
const MAX_LINE_END_BYTES: usize = 16;
/// Some services issue a password as groups of this many random letters.
const GROUP_LETTERS: usize = 4;

/// These are types and constants, and the words that say how a value is treated.
const NO_VALUES: &str = "none null nil true false undefined string str text bytes bool boolean int \
    number any required optional empty unset hidden blank";
/// Documentation puts these words in a value's place, and people keep them as their password.
const PLACEHOLDERS: [&str; 6] = ["password", "secret", "token", "value", "example", "default"];
pub(super) const QUOTES: [(&str, &str); 7] = [
    ("\\\"", "\\\""),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("「", "」"),
    ("『", "』"),
];

/// A label and its sign, with the text in which they stand.
struct Assignment<'a> {
    text: &'a str,
    labels: &'a Labels,
    label: &'a Label,
    sign: Sign,
}

pub(super) fn find(text: &str, labels: &Labels) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for label in labels.of_secrets() {
        // What is assigned to "login" is an account's name.
        if label.meaning == Meaning::Login {
            continue;
        }
        let Some((sign, rest)) = sign_after(text, label) else {
            continue;
        };
        let assignment = Assignment {
            text,
            labels,
            label,
            sign,
        };
        if let Some(secret) = assignment.secret_in(rest) {
            secrets.push(span_in(text, secret));
        }
    }
    secrets
}

impl Assignment<'_> {
    /// Returns the value with which `rest` starts, if it is a secret.
    fn secret_in<'t>(&self, rest: &'t str) -> Option<&'t str> {
        match quoted(rest) {
            Some(value) => self.is_secret_literal(value).then_some(value),
            None => self.unquoted_secret(rest.lines().next()?),
        }
    }

    fn names_a_secret(&self, value: &str) -> bool {
        self.labels.name_a_secret_within(span_in(self.text, value))
    }

    /// Whether a value that stands in quotes is a secret.
    fn is_secret_literal(&self, value: &str) -> bool {
        let shape = Shape::of(value);
        let is_words = matches!(shape, Shape::Word | Shape::Name | Shape::Other);
        // The closing quote of `"password: " + name` opens no value.
        let is_code = value.starts_with([' ', ',', ')', '+'])
            || value.contains("${")
            || value.starts_with("%s");
        let only_names_one = is_words && self.names_a_secret(value);
        if is_placeholder(value) {
            // `PASSWORD = "password"` is the name of a field.
            return self.label.meaning == Meaning::Password
                && self.sign != Sign::Loose
                && !value.eq_ignore_ascii_case(&self.text[self.label.span.clone()]);
        }
        if is_no_value(value) || is_code {
            return false;
        }
        if shape == Shape::StandIn || only_names_one {
            return self.is_literal_despite_its_looks(value);
        }
        match self.label.meaning {
            Meaning::Password => self.sign != Sign::Loose || shape != Shape::Name,
            Meaning::Secret if matches!(self.sign, Sign::Verb | Sign::Loose) => !is_words,
            Meaning::Secret => value.len() >= MIN_QUOTED_SECRET_BYTES,
            Meaning::Hint => {
                value.len() >= MIN_HINTED_BYTES
                    && value.matches(PASSWORD_SIGNS).count() >= MIN_HINTED_SIGNS
                    && !value.contains("  ")
            }
            _ => !is_words && shape != Shape::Digits && value.len() >= MIN_ISSUED_BYTES,
        }
    }

    /// Whether a quoted value that reads like a name or a file, as `"dev_password"` does, is the
    /// secret itself. A prompt has spaces, and the name of a variable has capitals.
    fn is_literal_despite_its_looks(&self, value: &str) -> bool {
        if value.contains(|c: char| !c.is_ascii_graphic() || c.is_ascii_uppercase()) {
            return false;
        }
        match (self.label.meaning, self.sign) {
            (Meaning::Hint | Meaning::Token, _) | (_, Sign::Loose) => false,
            (Meaning::Password, _) => !points_elsewhere(value),
            _ => {
                let after =
                    text_after(self.text, span_in(self.text, value).end, MAX_LINE_END_BYTES);
                let rest = after
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches(['\\', '"', '\'']);
                settings::is_literal(self.text, self.label, self.sign, value, rest)
            }
        }
    }

    /// Whether the label is a parameter of an address, and its value is a jumble: `?key=aB_cDxEfg`.
    fn is_key_in_query(&self, value: &str) -> bool {
        self.text[..self.label.span.start].ends_with(['?', '&'])
            && value.len() >= MIN_ISSUED_BYTES
            && value.contains(char::is_uppercase)
            && parts(value).len() * MAX_JUMBLED_PART_BYTES >= value.len()
            && Shape::of(value) != Shape::StandIn
    }

    /// Whether the placeholder with which `line` starts is a setting's value, as in
    /// `DB_PASSWORD=secret`, and neither a variable nor the start of a sentence.
    fn is_set_to_placeholder(&self, value: &str, line: &str) -> bool {
        let rest = &line[value.len()..];
        // A record gives a value, and then in brackets the line that set it.
        let is_in_record = self.sign == Sign::SpacedEquals && rest.starts_with(" (");
        let is_sentence = self.sign != Sign::Equals && opens_a_sentence(value, rest);
        is_in_record
            || (!is_sentence && settings::is_literal(self.text, self.label, self.sign, value, rest))
    }

    /// Returns the secret with which `line` starts, where no quotes show its end.
    fn unquoted_secret<'t>(&self, line: &'t str) -> Option<&'t str> {
        let is_password = self.label.meaning == Meaning::Password;
        if is_password && let Some(phrase) = passphrase(self.sign, line) {
            return Some(phrase);
        }
        if matches!(self.sign, Sign::Verb | Sign::Loose) {
            return None;
        }
        if line.starts_with(is_han) {
            return if is_password {
                chinese_password(line)
            } else {
                None
            };
        }
        let run = if is_password {
            typed_run(line)
        } else {
            issued_run(line)
        };
        let written = unquoted(self.sign, run);
        let value = written.trim_end_matches(['.', ',', ';', ')', '}', '"', '\'', '`']);
        if is_placeholder(value) {
            return (is_password && self.is_set_to_placeholder(value, line)).then_some(value);
        }
        if is_no_value(value) || value.len() < MIN_PASSWORD_CHARS || is_expression(written) {
            return None;
        }
        if self.is_key_in_query(value) {
            return Some(value);
        }
        if self.label.meaning == Meaning::Hint {
            return None;
        }
        let is_long = value.len() >= MIN_ISSUED_BYTES;
        let rest = &line[written.len()..];
        let is_sentence = self.sign != Sign::Equals && opens_a_sentence(value, rest);
        let is_setting = settings::is_literal(
            self.text,
            self.label,
            self.sign,
            value,
            &line[value.len()..],
        );
        let is_secret = match Shape::of(value) {
            Shape::StandIn => is_setting && !is_sentence,
            Shape::Name if is_setting => true,
            Shape::Word | Shape::Name => {
                let reads_as_code = self.names_a_secret(value)
                    || value.contains('.')
                    || written.ends_with([';', ')']);
                let is_variable = reads_as_code && !is_setting;
                let is_field = written.ends_with(',') && rest.trim_end().is_empty();
                self.label.meaning != Meaning::Token && !is_variable && !is_field && !is_sentence
            }
            // A word with letters beyond ASCII may open a sentence, as any other word may.
            Shape::Other if !value.is_ascii() && value.chars().all(char::is_alphabetic) => {
                !is_sentence
            }
            Shape::Digits | Shape::Other => {
                is_password || (self.label.meaning == Meaning::Secret && is_long)
            }
            _ => is_password || is_long,
        };
        is_secret.then_some(value)
    }
}

/// Returns what stands between the quotes with which `rest` opens, if they close in the same line.
fn quoted(rest: &str) -> Option<&str> {
    let (inside, close) = QUOTES
        .iter()
        .find_map(|&(open, close)| Some((rest.strip_prefix(open)?, close)))?;
    let (value, _) = inside.lines().next()?.split_once(close)?;
    Some(value)
}

pub(super) fn is_no_value(value: &str) -> bool {
    value.len() < MIN_QUOTED_BYTES
        || !value.contains(char::is_alphanumeric)
        || is_placeholder(value)
        || NO_VALUES
            .split(' ')
            .any(|word| word.eq_ignore_ascii_case(value))
}

pub(super) fn is_placeholder(value: &str) -> bool {
    PLACEHOLDERS
        .iter()
        .any(|word| word.eq_ignore_ascii_case(value))
}

/// The characters at the start of `line` that a program could have issued as a secret.
fn issued_run(line: &str) -> &str {
    let end = line.find(|c: char| !c.is_ascii_graphic() || c == '\\');
    &line[..end.unwrap_or(line.len())]
}

/// The characters at the start of `line` that a person could have chosen as a password. These take
/// in letters beyond ASCII, and a backslash unless it escapes a quote or white space.
fn typed_run(line: &str) -> &str {
    let end = line.find(|c: char| !c.is_ascii_graphic() && !is_word_char(c));
    let run = &line[..end.unwrap_or(line.len())];
    let is_escape = |at: &usize| {
        let escaped = run[*at..].trim_start_matches('\\');
        escaped.is_empty() || escaped.starts_with(['n', 'r', 't', '"', '\''])
    };
    let escape = run.match_indices('\\').map(|(at, _)| at).find(is_escape);
    &run[..escape.unwrap_or(run.len())]
}

/// The value with which `run` starts. It ends at a closing tag, or where the next setting of a
/// query or a connection starts.
fn unquoted(sign: Sign, run: &str) -> &str {
    let ends_value = |c: char| sign == Sign::Tag && c == '<';
    let value = run.split(ends_value).next().unwrap_or_default();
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

/// Whether a value is a call, a look-up or a type, such as `getpass()`, `env["KEY"]` or
/// `Option<String>`.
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

/// Whether a word starts a sentence or an expression, as in "Wrong password: try again" and
/// `secret = await load()`.
fn opens_a_sentence(word: &str, rest: &str) -> bool {
    let next = rest
        .strip_prefix(' ')
        .and_then(|rest| rest.split(' ').next())
        .unwrap_or_default();
    let goes_on =
        next.starts_with(char::is_alphanumeric) && !next.contains([':', '=']) && next != "and";
    goes_on || is_stop_word(&fold(word))
}

/// The several words with which `line` starts, if they are one value. `nearby` finds other
/// passphrases.
fn passphrase(sign: Sign, line: &str) -> Option<&str> {
    // All that is assigned is the value, if it is a few words with no punctuation of code or of a
    // sentence.
    let is_bare = line
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || " -'!".contains(c));
    if sign == Sign::SpacedEquals
        && is_bare
        && (2..=MAX_BARE_WORDS).contains(&line.split_whitespace().count())
    {
        return Some(line.trim());
    }

    let is_group = |word: &&str| {
        word.len() == GROUP_LETTERS
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && !is_stop_word(word)
    };
    let groups: Vec<&str> = line.split([' ', ',', '.']).take_while(is_group).collect();
    if groups.len() < MIN_PHRASE_WORDS {
        return None;
    }
    let last = groups.last()?;
    Some(&line[..span_in(line, last).end])
}

/// Chinese characters after a sign are a password, unless they hold a word of grammar or a number.
pub(super) fn chinese_password(line: &str) -> Option<&str> {
    let value = line
        .split(|c: char| !c.is_alphanumeric() && !c.is_ascii_punctuation())
        .next()?;
    let has_grammar = fold(value)
        .chars()
        .any(|c| is_han(c) && is_stop_word(c.encode_utf8(&mut [0; 4])));
    let counts_something = value.ends_with(is_han) && value.contains(|c: char| c.is_ascii_digit());
    (value.chars().count() >= MIN_PASSWORD_CHARS && !has_grammar && !counts_something)
        .then_some(value)
}
