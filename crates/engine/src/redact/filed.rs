//! Finds the secrets of a note that is filed under a name for one, such as the key "router login"
//! or the tag "password". The name says what the note is, so its text may look like anything.

use super::assigned::{is_no_value, is_placeholder};
use super::labels::{Labels, Meaning};
use super::nearby::is_labelled_harmless;
use super::sayings::saying_at_start_of;
use super::shape::Shape;
use super::signs::without_place;
use super::stand_ins::points_elsewhere;
use super::values::{runs, values_in};
use crate::text::script::{fold, is_han};
use crate::text::span_in;
use crate::text::terms::is_stop_word;
use crate::text::tokens::is_frequent_word;

/// A longer note is a document about its subject, and no line of it is taken whole.
const MAX_BARE_NOTE_BYTES: usize = 400;
/// Fewer words make no sentence, whichever words they are.
const MIN_SENTENCE_WORDS: usize = 3;
/// People put these between an account's name and its password.
const FIELD_SEPARATORS: [char; 8] = ['/', ',', ':', '|', ';', '／', '，', '：'];

/// How a note is filed under a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Filing {
    /// A key says what the note is.
    Key,
    /// A category or a tag may only say what the note is about.
    Topic,
}

/// The parts of a note's `text` that are secret because the note is filed under `name`.
pub fn filed_secrets<'a>(name: &str, filing: Filing, text: &'a str) -> Vec<&'a str> {
    let Some(meaning) = secret_named_by(name) else {
        return Vec::new();
    };
    let subject = Subject { meaning, filing };
    let mut secrets = subject.telling_values(text);
    if text.len() > MAX_BARE_NOTE_BYTES {
        return secrets;
    }
    for line in text.lines().map(str::trim) {
        if subject.covers_all_of(line) {
            secrets.push(line);
            // A copy may hold only a part of the line, and a password stands last.
            let last_word = line.rsplit(' ').next().unwrap_or(line);
            if !is_frequent_word(&fold(last_word)) {
                secrets.push(last_word);
            }
        }
    }
    secrets
}

/// The kind of secret that `name` stands for. "wifi password" and "password for the NAS" name one,
/// and "password policy" does not.
fn secret_named_by(name: &str) -> Option<Meaning> {
    let labels = Labels::of(name);
    let head = labels.of_secrets().find(|label| {
        let rest = without_place(&name[label.span.end..]).trim_start_matches([' ', '_', '-']);
        let next_word = rest.split([' ', '_', '-']).next().unwrap_or_default();
        !rest.starts_with(char::is_alphabetic) || is_stop_word(&fold(next_word))
    })?;
    // An account's name tells that a password may be near, but is no secret itself.
    let is_a_name = fold(&name[head.span.clone()]).ends_with("name");
    (!is_a_name).then_some(head.meaning)
}

/// What a note's key, category or tag says of it.
struct Subject {
    meaning: Meaning,
    filing: Filing,
}

impl Subject {
    /// Whether the whole line is the secret.
    fn covers_all_of(&self, line: &str) -> bool {
        let is_one_value = !line.contains(' ');
        if self.meaning == Meaning::Password && self.filing == Filing::Key {
            let saying = saying_at_start_of(line);
            if saying == Some(line.trim_end_matches(['.', '!'])) || is_placeholder(line) {
                return true;
            }
        }
        if is_no_value(line) || is_sentence(line) || (is_one_value && points_elsewhere(line)) {
            return false;
        }
        match (self.meaning, self.filing) {
            (Meaning::Hint | Meaning::Harmless, _) => false,
            // Tokens are also counted.
            (Meaning::Token, _) => is_one_value && !line.starts_with(char::is_numeric),
            (_, Filing::Key) | (Meaning::Password, Filing::Topic) => true,
            (_, Filing::Topic) => is_one_value || line.contains(FIELD_SEPARATORS),
        }
    }

    /// The values that look enough like a secret to be taken even from a sentence.
    fn telling_values<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let takes_weak_values = matches!(
            (self.meaning, self.filing),
            (Meaning::Password | Meaning::Secret, _) | (Meaning::Login, Filing::Key)
        );
        let is_telling = |value: &&str| match Shape::of(value) {
            Shape::Random | Shape::Hex => true,
            Shape::Strong => self.meaning != Meaning::Hint || *value == text.trim(),
            Shape::Weak => takes_weak_values && value.contains(char::is_numeric),
            _ => false,
        };
        let labels = Labels::of(text);
        runs(text)
            .flat_map(values_in)
            .filter(is_telling)
            .filter(|value| !is_labelled_harmless(text, &labels, &span_in(text, value)))
            .collect()
    }
}

/// Whether a line is plainly a sentence: it has words of grammar, or several words and a full stop.
fn is_sentence(line: &str) -> bool {
    let line = fold(line);
    let words: Vec<&str> = line.split_whitespace().collect();
    let has_grammar = words.iter().any(|word| is_stop_word(word));
    let has_chinese_grammar = line.matches(is_han).any(is_stop_word);
    has_chinese_grammar
        || line.ends_with('。')
        || (words.len() >= MIN_SENTENCE_WORDS && (has_grammar || line.ends_with('.')))
}
