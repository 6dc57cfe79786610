//! Finds the passphrases that read like a sentence, as in "the password is my dog eats socks".
//!
//! What follows "the password is" mostly describes the password: "kept in the safe", "the same as
//! before". A passphrase is a clause of its own there, with a subject that the sentence has no
//! place for.

use std::ops::{Range, RangeInclusive};

use super::around::{last_line, text_after, text_before};
use super::labels::{Label, Labels, Meaning};
use super::links::{Link, link_within_sentence, without_role};
use super::prose::could_describe;
use super::signs::{Sign, sign_after};
use crate::text::span_in;
use crate::text::terms::is_stop_word;

/// People choose passphrases of this many words.
const WORDS: RangeInclusive<usize> = 3..=12;
/// A name such as "the office door code" has fewer words in a row than a subject, a verb and an
/// object have.
const MIN_CLAUSE_WORDS: usize = 4;
/// This much is read on each side of a label.
const CLAUSE_BYTES: usize = 160;

const SUBJECTS: [&str; 6] = ["i", "we", "you", "he", "she", "they"];
const DETERMINERS: [&str; 7] = ["the", "a", "an", "my", "our", "your", "all"];
const AUXILIARIES: [&str; 8] = ["is", "are", "was", "were", "has", "have", "can", "will"];

/// Finds the passphrases that read as sentences. A clause that names another secret talks about
/// passwords, and is not one.
pub(super) fn find(text: &str, labels: &Labels) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for label in labels.of_secrets() {
        if label.meaning == Meaning::Password
            && let Some(rest) = given_to(text, label)
            && let Some(saying) = saying_at_start_of(rest)
            && !labels.name_a_secret_within(span_in(text, saying))
        {
            secrets.push(span_in(text, saying));
        }
    }
    secrets
}

/// The text from where the sentence gives a label its value.
fn given_to<'t>(text: &'t str, label: &Label) -> Option<&'t str> {
    let is_plural = text[label.span.clone()].ends_with('s');
    if is_plural {
        return None;
    }
    if let Some(answer) = answer_to(text, label) {
        return Some(answer);
    }
    match sign_after(text, label)? {
        (Sign::Verb | Sign::Equals | Sign::SpacedEquals, rest) => Some(rest),
        (Sign::Colon, rest) => is_field_of_note(text, label).then_some(rest),
        (Sign::Tag, _) => None,
        // In "the password for the NAS is", other words stand before the verb.
        (Sign::Loose, _) => {
            let after = text_after(text, label.span.end, CLAUSE_BYTES);
            let (narrowing, rest) = after.split_once(" is ")?;
            let is_plain = narrowing
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == ' ');
            let gap = &after[..after.len() - rest.len()];
            (is_plain && link_within_sentence(gap) == Link::Direct).then_some(rest)
        }
    }
}

/// The line after a question that ends with the label. One that starts with "I" or "we" talks about
/// the password, and does not hand it over.
fn answer_to<'t>(text: &'t str, label: &Label) -> Option<&'t str> {
    let later = text_after(text, label.span.end, CLAUSE_BYTES).strip_prefix("?\n")?;
    let answer = without_role(later.trim_start().lines().next()?);
    let first_word = answer.split(' ').next()?.to_ascii_lowercase();
    (!SUBJECTS.contains(&first_word.as_str())).then_some(answer)
}

/// Documentation explains an indented `password:`, and an error goes on after "Wrong password:".
fn is_field_of_note(text: &str, label: &Label) -> bool {
    let before = last_line(text_before(text, label.span.start, CLAUSE_BYTES));
    let word_before = before.split_whitespace().next_back();
    !before.starts_with([' ', '\t'])
        && !word_before.is_some_and(|word| {
            !is_stop_word(&word.to_lowercase()) && could_describe(&word.to_lowercase())
        })
}

/// The words with which `rest` starts, up to the end of their clause, if they are a passphrase.
pub(super) fn saying_at_start_of(rest: &str) -> Option<&str> {
    let is_in_clause = |c: char| c.is_ascii_alphanumeric() || c == ' ' || c == '\'';
    let (clause, after) = rest.split_at(rest.find(|c| !is_in_clause(c)).unwrap_or(rest.len()));
    let mut signs = after.chars();
    let ends_clause = match signs.next() {
        Some('.' | ',' | ';' | '!') => signs.next().is_none_or(char::is_whitespace),
        Some('(') => clause.ends_with(' '),
        Some(sign) => sign.is_whitespace() || !sign.is_ascii(),
        None => true,
    };
    let lower_case = clause.to_ascii_lowercase();
    let words: Vec<&str> = lower_case.split_whitespace().collect();
    (ends_clause && WORDS.contains(&words.len()) && is_clause(&words)).then(|| clause.trim())
}

fn is_clause(words: &[&str]) -> bool {
    match words {
        [first, ..] if SUBJECTS.contains(first) => true,
        [first, rest @ ..] if DETERMINERS.contains(first) => has_subject_and_verb(rest),
        [first, second, ..] if AUXILIARIES.contains(second) => !could_describe(first),
        // One word before a word of grammar is a predicate, as in "set to expire" and "part of it".
        [first, second, ..] => [first, second]
            .iter()
            .all(|word| word.starts_with(char::is_alphabetic) && !could_describe(word)),
        _ => false,
    }
}

/// Whether the words after "the" or "my" do more than name a thing. Of a subject and its verb, one
/// ends in an s: "cat sleeps", "cats sleep".
fn has_subject_and_verb(words: &[&str]) -> bool {
    let row_length = words.iter().take_while(|word| !is_stop_word(word)).count();
    let (row, later) = words.split_at(row_length);
    if row.len() < 2
        || row
            .iter()
            .any(|word| word.ends_with("ed") || word.contains('\''))
    {
        return false;
    }
    // In "the first letters of my name", the word with an s is still a part of the name.
    let goes_on_naming = later
        .first()
        .is_none_or(|word| ["of", "from", "for"].contains(word));
    let candidates = &row[..row.len() - usize::from(goes_on_naming)];
    let has_ending = candidates
        .iter()
        .any(|word| word.ends_with('s') && !word.ends_with("ss"));
    has_ending || row.len() >= MIN_CLAUSE_WORDS
}
