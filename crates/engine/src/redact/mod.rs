//! Replaces secrets in text that is about to be stored or handed on.
//!
//! `shape` says what a value looks like, `around` gives the text beside it, and `labels` finds the
//! words that say what it is. Each of the other modules finds the secrets that stand in one kind of
//! place. docs/secrets.md describes the result.

mod around;
mod assigned;
mod filed;
mod formats;
mod labels;
mod links;
mod nearby;
mod parts;
mod phrases;
mod prose;
mod sayings;
mod settings;
mod shape;
mod signs;
mod stand_ins;
mod syntax;
mod tables;
mod values;
mod webhooks;

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::source::history::Message;
use around::{last_line, text_before};
pub use filed::{Filing, filed_secrets};
use labels::Labels;
use shape::Shape;

/// The text that takes a secret's place.
pub const REDACTED: &str = "[REDACTED]";

/// A shorter secret is not followed into other lines, since it would take ordinary text with it.
const MIN_LEARNED_BYTES: usize = 4;
/// A shorter secret is replaced in other lines only where it is a whole word.
const MIN_BYTES_WITHIN_A_WORD: usize = 8;

/// A role and its colon fit in this many bytes before a message.
const MAX_ROLE_BYTES: usize = 20;

/// Where the secrets in `text` stand. They are in no order, and may overlap.
fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let labels = Labels::of(text);
    let mut secrets = formats::find(text, &labels);
    secrets.extend(formats::find_partners(text, &labels, &secrets));
    secrets.extend(syntax::find(text));
    secrets.extend(phrases::find_seeds(text));
    secrets.extend(webhooks::find(text, &labels));
    secrets.extend(assigned::find(text, &labels));
    secrets.extend(prose::find(text, &labels));
    secrets.extend(sayings::find(text, &labels));
    secrets.extend(tables::find(text, &labels));
    secrets.extend(nearby::find(text, &labels));
    secrets
}

/// Whether redaction would replace anything in `text`.
pub fn holds_secret(text: &str) -> bool {
    !find_secrets(text).is_empty()
}

/// Replaces what looks like a secret, and whatever looked like one in a source that it has studied.
#[derive(Debug, Default)]
pub struct Redactor {
    learned: Option<AhoCorasick>,
    has_seen_a_secret: bool,
}

impl Redactor {
    /// Learns the secrets of a whole source. A selection can part a secret from the words that give
    /// it away: one line of a private key, a record that copies a password, or an answer without
    /// its question.
    pub fn studying(source: &str) -> Self {
        Self::studying_with_known(source, &[])
    }

    /// Learns the secrets of a source, and also `known` ones, such as [`filed_secrets`] gives.
    pub fn studying_with_known(source: &str, known: &[String]) -> Self {
        let spans = find_secrets(source);
        if spans.is_empty() && known.is_empty() {
            return Self::default();
        }
        // A password that is an everyday word is replaced only where it is named, unless it was a
        // whole answer.
        let can_be_followed = |span: &Range<usize>| {
            Shape::of(&source[span.clone()]) != Shape::Word || is_whole_line(source, span)
        };
        let lines = spans
            .into_iter()
            .filter(can_be_followed)
            .flat_map(|span| source[span].lines().map(str::trim));
        let mut secrets: Vec<&str> = lines
            .chain(known.iter().map(String::as_str))
            .flat_map(with_and_without_closing_marks)
            .filter(|secret| secret.len() >= MIN_LEARNED_BYTES)
            .collect();
        secrets.sort_unstable();
        secrets.dedup();
        let learned = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(secrets)
            .ok();
        Self {
            learned,
            has_seen_a_secret: true,
        }
    }

    /// Studies messages in their order, each with its title, which for a note holds its key.
    pub fn studying_messages(messages: &[Message<'_>], known: &[String]) -> Self {
        let mut source = String::new();
        for message in messages {
            if let (None, Some(title)) = (message.role, &message.name) {
                source.extend(["(", title, ") "]);
            }
            source.extend([&message.text, "\n\n"]);
        }
        Self::studying_with_known(&source, known)
    }

    /// Whether the source that was studied holds a secret.
    pub fn has_seen_a_secret(&self) -> bool {
        self.has_seen_a_secret
    }

    /// Returns `text` with [`REDACTED`] in place of each secret, or of each run of overlapping
    /// ones.
    pub fn redact(&self, text: &str) -> String {
        let mut spans = find_secrets(text);
        if let Some(learned) = &self.learned {
            let copies = learned.find_iter(text).map(|found| found.range());
            spans.extend(
                copies.filter(|span| {
                    is_distinctive(&text[span.clone()]) || is_whole_word(text, span)
                }),
            );
        }
        spans.sort_unstable_by_key(|span| span.start);
        let mut redacted = String::with_capacity(text.len());
        let mut done = 0;
        for span in spans {
            if span.start >= done {
                redacted.push_str(&text[done..span.start]);
                redacted.push_str(REDACTED);
            }
            done = done.max(span.end);
        }
        redacted + &text[done..]
    }
}

/// A record that reads a secret out of a sentence takes its last signs for the sentence's end.
fn with_and_without_closing_marks(secret: &str) -> impl Iterator<Item = &str> {
    let bare = secret.trim_end_matches(['.', '!']);
    let is_telling = bare.len() < secret.len() && Shape::of(bare) != Shape::Word;
    std::iter::once(secret).chain(is_telling.then_some(bare))
}

/// Whether a secret is unlikely to be a part of an ordinary word or number.
fn is_distinctive(secret: &str) -> bool {
    secret.len() >= MIN_BYTES_WITHIN_A_WORD
        && !matches!(Shape::of(secret), Shape::Word | Shape::Weak | Shape::Digits)
}

fn is_whole_line(text: &str, span: &Range<usize>) -> bool {
    let before = links::without_role(last_line(text_before(text, span.start, MAX_ROLE_BYTES)));
    before.is_empty() && (span.end == text.len() || text[span.end..].starts_with('\n'))
}

fn is_whole_word(text: &str, span: &Range<usize>) -> bool {
    let joins = |c: char| c.is_ascii_alphanumeric();
    !text[..span.start].ends_with(joins) && !text[span.end..].starts_with(joins)
}
