//! Finds the values that stand near a label, in any phrasing. The less a value looks like a secret,
//! the more closely it must be tied to the label.

use std::ops::Range;

use super::around::text_after;
use super::assigned::is_no_value;
use super::labels::{Label, Labels, Meaning};
use super::links::{Link, link_to_earlier_value, link_to_later_value, link_within_sentence};
use super::parts::is_hex;
use super::phrases;
use super::prose::{could_describe, is_only_a_noun};
use super::shape::{PASSWORD_SIGNS, Shape};
use super::values::{BYTES_AFTER_A_VALUE, padding_length, runs, values_in};
use crate::text::script::fold;
use crate::text::span_in;
use crate::text::tokens::is_frequent_word;

/// A label says nothing of a value that starts further after it than this.
const REACH_FORWARD_BYTES: usize = 300;
/// A label says nothing of a value that ends further before it than this.
const REACH_BACK_BYTES: usize = 100;
/// Only this many of the labels before a value are weighed.
const MAX_LABELS: usize = 4;
/// A longer run with brackets in it is code.
const MAX_PASSWORD_BYTES: usize = 32;
/// No shorter value is a secret, and one of letters alone needs the greater length.
const MIN_VALUE_BYTES: usize = 4;
const MIN_WORD_BYTES: usize = 5;
/// Equals signs after a shorter value are an assignment, and not Base64's padding.
const MIN_BASE64_BYTES: usize = 13;
/// A weak value is taken for a key or a token only from this length on.
const MIN_WEAK_KEY_BYTES: usize = 10;
/// Two values that stand further apart are not items of one list.
const MAX_LIST_GAP_BYTES: usize = 16;

/// The loosest link at which a value of this shape is taken for what the label names.
fn loosest_link(meaning: Meaning, shape: Shape) -> Option<Link> {
    use Meaning::{Hint, Login, Password, Secret, Token};
    match (meaning, shape) {
        (Password | Secret | Token, Shape::Random) | (Secret | Token, Shape::Hex) => {
            Some(Link::Far)
        }
        (Hint | Login, Shape::Random) | (Password | Hint, Shape::Hex) => Some(Link::Near),
        (Password | Login, Shape::Strong) => Some(Link::Near),
        (Password | Secret | Token | Hint, Shape::Reference) | (Secret | Token, Shape::Strong) => {
            Some(Link::Stated)
        }
        (Login, Shape::Hex) => Some(Link::Stated),
        (Hint, Shape::Strong) | (Login, Shape::Reference) => Some(Link::Adjacent),
        (Password, Shape::Weak | Shape::Digits) => Some(Link::Adjacent),
        (Password, Shape::Word | Shape::Phrase) => Some(Link::Answered),
        (Password, Shape::Name)
        | (Secret | Token | Hint, Shape::Weak)
        | (Secret, Shape::Digits) => Some(Link::Direct),
        _ => None,
    }
}

struct Value {
    span: Range<usize>,
    shape: Shape,
}

pub(super) fn find(text: &str, labels: &Labels) -> Vec<Range<usize>> {
    let mut secrets: Vec<Value> = Vec::new();
    let mut passphrases = Vec::new();
    for stretch in stretches_around(text, labels) {
        let rows = phrases::candidates(text, &text[stretch.clone()]).into_iter();
        let rows = rows.map(|span| Value {
            span,
            shape: Shape::Phrase,
        });
        passphrases.extend(rows.filter(|phrase| is_labelled_secret(text, labels, phrase, None)));
        for value in runs(&text[stretch]).flat_map(|run| candidates_in(text, run)) {
            let previous = secrets.last();
            if previous.is_some_and(|previous| continues_list(text, previous, &value))
                || is_labelled_secret(text, labels, &value, previous)
            {
                secrets.push(value);
            }
        }
    }
    secrets
        .into_iter()
        .chain(passphrases)
        .map(|secret| secret.span)
        .collect()
}

/// The stretches of text that labels reach. They do not overlap, and cut no value in two.
fn stretches_around(text: &str, labels: &Labels) -> Vec<Range<usize>> {
    let is_in_run = |c: char| c.is_ascii_graphic();
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for label in labels.of_secrets() {
        let done = stretches.last().map_or(0, |last| last.end);
        let reach_end = text.floor_char_boundary(label.span.end + REACH_FORWARD_BYTES);
        if reach_end > done {
            let reach_start = text
                .floor_char_boundary(label.span.start.saturating_sub(REACH_BACK_BYTES))
                .max(done);
            let start = done + text[done..reach_start].trim_end_matches(is_in_run).len();
            let end = text.len() - text[reach_end..].trim_start_matches(is_in_run).len();
            stretches.push(start..end);
        }
    }
    stretches
}

/// Returns the values in a run of visible characters that could be secrets.
fn candidates_in(text: &str, run: &str) -> Vec<Value> {
    let pieces = values_in(run)
        .flat_map(split_login)
        .filter_map(|value| candidate(text, value));
    // A generated password may hold the very signs that stand between values. It could also be
    // code, so it is weak.
    let whole = run
        .trim_matches(['"', '\'', '`'])
        .trim_end_matches(['.', ',']);
    let has_inner_delimiter = values_in(whole).filter(|piece| !piece.is_empty()).count() > 1;
    let is_code =
        whole.contains(['"', '\'', '`', '=', ',']) || whole.ends_with([')', ']', '}', '>', ';']);
    let could_be_password = has_inner_delimiter
        && !is_code
        && whole.len() <= MAX_PASSWORD_BYTES
        && whole.contains(PASSWORD_SIGNS)
        && whole.contains(|c: char| c.is_ascii_digit())
        && Shape::of(whole) == Shape::Strong;
    let whole = could_be_password.then(|| Value {
        span: span_in(text, whole),
        shape: Shape::Weak,
    });
    whole.into_iter().chain(pieces).collect()
}

/// People write an account as `name/password`.
fn split_login(value: &str) -> impl Iterator<Item = &str> {
    let password = value.split_once('/').filter(|(name, password)| {
        !name.is_empty()
            && name.chars().all(|c| c.is_ascii_alphabetic())
            && Shape::of(password) == Shape::Strong
    });
    std::iter::once(value).chain(password.map(|(_, password)| password))
}

fn candidate(text: &str, value: &str) -> Option<Value> {
    let mut span = span_in(text, value);
    let after = text_after(text, span.end, BYTES_AFTER_A_VALUE);
    let is_short_word =
        value.len() < MIN_WORD_BYTES && !value.contains(|c: char| c.is_ascii_digit());
    if value.len() < MIN_VALUE_BYTES || is_short_word {
        return None;
    }
    let is_plain = value.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    if is_plain && is_frequent_word(value) && !could_be_chosen(value, after) {
        return None;
    }
    let shape = Shape::of(value);
    let padding = padding_length(after);
    let is_base64 =
        padding > 0 && value.len() >= MIN_BASE64_BYTES && (value.len() + padding).is_multiple_of(4);
    match shape {
        Shape::Word if is_plain && could_be_chosen(value, after) => {}
        Shape::Word | Shape::StandIn | Shape::Other => return None,
        Shape::Random => span.end += padding,
        Shape::Strong | Shape::Weak if is_base64 => span.end += padding,
        _ if follows_a_name(after) => return None,
        _ => {}
    }
    Some(Value { span, shape })
}

/// Whether `after` shows that what stands before it is the name of a variable or a function.
fn follows_a_name(after: &str) -> bool {
    ["(", "=", " =", " :=", "\":", ":\n", "→\t"]
        .iter()
        .any(|sign| after.starts_with(sign))
}

/// Whether a word is the password in "the password is sunshine", and does not describe it
/// as in "the password is insecure" or "the password is plaintext in the log".
fn could_be_chosen(word: &str, after: &str) -> bool {
    let ends_clause = !after
        .trim_start_matches(' ')
        .starts_with(|c: char| c.is_ascii_alphanumeric() || c == '(');
    if !ends_clause {
        return false;
    }
    let word = word.to_ascii_lowercase();
    // Short words are mostly adjectives that have no other forms, such as "stale" and "bogus".
    let is_long = word.len() > MIN_WORD_BYTES;
    !could_describe(&word) && !is_no_value(&word) && (is_long || is_only_a_noun(&word))
}

/// Whether `value` is one more of the same kind, as in "from X to Y" or in a row of recovery codes.
fn continues_list(text: &str, previous: &Value, value: &Value) -> bool {
    let Some(gap) = text
        .get(previous.span.end..value.span.start)
        .filter(|gap| gap.len() <= MAX_LIST_GAP_BYTES)
    else {
        return false;
    };
    let gap = fold(gap);
    let joint = gap.trim_matches(|c: char| c.is_whitespace() || "\"'`-*".contains(c));
    let is_replacement =
        ["to", ">", "→", "改成", "改成了", "改为", "换成", "换成了"].contains(&joint);
    let is_enumeration = ["", ",", "、", "and", "or", "和", "或"].contains(&joint);
    let is_alike = previous.span.len() == value.span.len()
        && !matches!(value.shape, Shape::Name | Shape::Word);
    (is_replacement && (is_alike || matches!(value.shape, Shape::Strong | Shape::Weak)))
        || (is_enumeration && is_alike)
}

/// Whether a label near the value makes it a secret. `previous` is the secret that was found last.
fn is_labelled_secret(
    text: &str,
    labels: &Labels,
    value: &Value,
    previous: Option<&Value>,
) -> bool {
    if is_labelled_harmless(text, labels, &value.span) {
        return false;
    }
    let surroundings = Surroundings::of(text, labels, value);
    surroundings.is_named_before(previous) || surroundings.is_named_after()
}

/// A value with the labels that stand near enough to speak of it.
struct Surroundings<'a> {
    text: &'a str,
    value: &'a Value,
    earlier: &'a [Label],
    /// Of the labels after a value, only the nearest can speak of it.
    next: Option<&'a Label>,
    could_be_a_hash: bool,
    /// A hash and a key look alike, so where both are spoken of, the label must be tied to the
    /// value.
    is_in_doubt: bool,
}

impl<'a> Surroundings<'a> {
    fn of(text: &'a str, labels: &'a Labels, value: &'a Value) -> Self {
        let span = &value.span;
        let earlier = labels.within(span.start.saturating_sub(REACH_FORWARD_BYTES)..span.start);
        let earlier = &earlier[earlier.len().saturating_sub(MAX_LABELS)..];
        let next = labels.within(span.end..span.end + REACH_BACK_BYTES).first();
        let could_be_a_hash = value.shape == Shape::Reference || is_hex(&text[span.clone()]);
        let is_in_doubt = could_be_a_hash && earlier.iter().chain(next).any(Label::is_harmless);
        Self {
            text,
            value,
            earlier,
            next,
            could_be_a_hash,
            is_in_doubt,
        }
    }

    fn is_named_before(&self, previous: Option<&Value>) -> bool {
        self.earlier.iter().any(|label| {
            let Some(link) = self.link_from(label, previous) else {
                return false;
            };
            let is_tied = link >= Link::Stated
                && (self.is_in_line_of(label) || !asks_for_a_hash(self.text, self.earlier, label));
            self.is_close_enough(label, link) && (is_tied || !self.is_in_doubt)
        })
    }

    /// Returns how closely an earlier label is tied to the value, if it can name it at all.
    fn link_from(&self, label: &Label, previous: Option<&Value>) -> Option<Link> {
        let text = self.text;
        let Value { span, shape } = self.value;
        loosest_link(label.meaning, *shape)?;
        // After a sign, a name is a variable unless `assigned` finds otherwise. Only a sentence can
        // make it a password.
        let gap = &text[label.span.end..span.start];
        let follows_sign = !gap.contains(char::is_alphabetic) && !gap.contains(['|', '\n']);
        if matches!(shape, Shape::Name | Shape::Word) && follows_sign {
            return None;
        }
        let mut link = link_to_later_value(text, label.span.end, span);
        // In `password_db = X`, the rest of the name only says which password is meant. A plural
        // introduces a list.
        let is_narrowed = text[label.span.end..].starts_with(['_', '-'])
            || text[label.span.clone()].ends_with('s');
        if *shape == Shape::Weak && link == Link::Stated && is_narrowed {
            link = Link::Adjacent;
        }
        if self.is_in_line_of(label) && label.is_in_title(text) {
            link = link.max(Link::Stated);
        }
        let has_had_its_value =
            previous.is_some_and(|previous| previous.span.start >= label.span.end);
        if has_had_its_value {
            let closest = if self.could_be_a_hash {
                Link::Named
            } else {
                Link::Near
            };
            link = link.min(closest);
        }
        Some(link)
    }

    fn is_in_line_of(&self, earlier_label: &Label) -> bool {
        !self.text[earlier_label.span.end..self.value.span.start].contains('\n')
    }

    fn is_named_after(&self) -> bool {
        let Some(label) = self.next.filter(|label| !has_own_value(self.text, label)) else {
            return false;
        };
        match link_to_earlier_value(self.text, &self.value.span, label.span.start) {
            Some(Link::Stated) if matches!(self.value.shape, Shape::Weak | Shape::Phrase) => {
                label.meaning == Meaning::Password
            }
            Some(Link::Stated) => self.is_close_enough(label, Link::Stated),
            Some(link) => !self.is_in_doubt && self.is_close_enough(label, link),
            None => false,
        }
    }

    /// Whether a value of this shape, at this link, is what the label names.
    fn is_close_enough(&self, label: &Label, link: Link) -> bool {
        let Value { span, shape } = self.value;
        let could_be_meant =
            *shape != Shape::Weak || suits(label.meaning, &self.text[span.clone()]);
        could_be_meant && loosest_link(label.meaning, *shape).is_some_and(|loosest| link >= loosest)
    }
}

/// Whether a weak value could be what the label names. Letters alone are a password or else a name,
/// as in "the secret is Cloudflare's". A "key" with hyphens is mostly that of a row or a cache.
fn suits(meaning: Meaning, weak_value: &str) -> bool {
    let has_digit = weak_value.contains(|c: char| c.is_ascii_digit());
    match meaning {
        Meaning::Password => true,
        Meaning::Secret => has_digit,
        _ => {
            has_digit
                && weak_value.len() >= MIN_WEAK_KEY_BYTES
                && weak_value.chars().all(|c| c.is_ascii_alphanumeric())
        }
    }
}

/// Whether the line of `label` also speaks of something harmless, as in "Which commit broke the
/// password form?"
fn asks_for_a_hash(text: &str, earlier: &[Label], label: &Label) -> bool {
    earlier
        .iter()
        .filter(|other| other.is_harmless())
        .any(|other| {
            let start = other.span.start.min(label.span.start);
            let end = other.span.end.max(label.span.end);
            !text[start..end].contains('\n')
        })
}

/// Whether a sign or a generated value follows the label.
fn has_own_value(text: &str, label: &Label) -> bool {
    let after =
        text_after(text, label.span.end, REACH_BACK_BYTES).trim_start_matches([' ', '"', '\'']);
    let next_word = after
        .split(|c: char| !c.is_ascii_graphic())
        .next()
        .unwrap_or_default();
    after.starts_with([':', '=', '：']) || Shape::of(next_word).is_generated()
}

/// Whether the value is given as a commit, a checksum, an id or the like.
pub(super) fn is_labelled_harmless(text: &str, labels: &Labels, value: &Range<usize>) -> bool {
    // A checksum may carry its label, as in `sha512-…`.
    let inner = labels.within(value.clone()).first();
    if inner.is_some_and(|label| label.is_harmless() && label.span.start == value.start) {
        return true;
    }
    let nearest = labels
        .within(value.start.saturating_sub(REACH_BACK_BYTES)..value.start)
        .last();
    nearest
        .filter(|label| label.is_harmless())
        .is_some_and(|label| {
            // The digits are those of `sha256`.
            let gap =
                text[label.span.end..value.start].trim_start_matches(|c: char| c.is_ascii_digit());
            !gap.contains('\n') && link_within_sentence(gap) >= Link::Adjacent
        })
}
