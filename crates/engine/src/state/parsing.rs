//! Parses the sentences of a history for the replay. No sentence's parse depends on another's, so
//! this part of the work can be shared between threads.

use super::voices::opening_name;
use crate::read::prose::clause::Clause;
use crate::read::prose::clauses;
use crate::read::statements::{Statement, statements};
use crate::source::history::{History, Kind, Role, Turn};
use crate::text::sentences::sentences;

/// Longer sentences are pasted data, or too tangled to read.
const MAX_SENTENCE_BYTES: usize = 900;

/// What one sentence says, before it is held against the ledger.
pub(super) struct Parsed<'a> {
    pub(super) sentence: &'a str,
    pub(super) statements: Vec<Statement<'a>>,
    /// Only prose that states nothing outright, and that may tell of a value, has clauses.
    pub(super) clauses: Option<Vec<Clause<'a>>>,
}

pub(super) fn parsed_sentences(history: &History, segment: usize) -> Vec<Parsed<'_>> {
    let turn = history.turn_of(segment);
    // A tool's long output is a file or a log, whose lines nobody asserted.
    let is_dump = turn.role == Some(Role::Tool) && !turn.is_short;
    if history.segments[segment].kind != Kind::Prose || is_dump {
        return Vec::new();
    }
    let parse = |sentence| {
        let statements = trusted_statements(sentence, history, history.segments[segment].turn);
        let is_read = statements.is_empty() && may_tell_of_a_value(sentence, turn);
        Parsed {
            sentence,
            statements,
            clauses: is_read.then(|| clauses(sentence)),
        }
    };
    sentences(history.body(segment)).map(parse).collect()
}

/// An assistant's long reply is mostly advice, whose lists and sums are not the user's facts.
pub(super) fn is_advice(turn: &Turn) -> bool {
    !turn.is_human() && !turn.is_short
}

/// Returns the sentence's statements, without those that are only a speaker's label or advice.
fn trusted_statements<'a>(sentence: &'a str, history: &History, turn: usize) -> Vec<Statement<'a>> {
    let is_advice = is_advice(&history.turns[turn]);
    if is_advice && !sentence.contains('=') {
        return Vec::new();
    }
    let mut found = statements(sentence);
    found.retain(|statement| match statement {
        Statement::List { key, .. } => {
            !is_advice && !history.labels.contains(*key) && opening_name(history, turn) != Some(key)
        }
        Statement::Assign { key, value } => {
            let is_a_setting = key.len() > 2 && !key.contains(' ') && !value.contains(' ');
            !is_advice || is_a_setting
        }
        Statement::Copy { .. } | Statement::Edge { .. } => true,
    });
    found
}

fn may_tell_of_a_value(sentence: &str, turn: &Turn) -> bool {
    sentence.len() <= MAX_SENTENCE_BYTES
        && (!is_advice(turn) || may_be_report(sentence))
        && !is_formula(sentence)
}

/// Arithmetic and LaTeX are full of numbers that are the value of nothing.
fn is_formula(sentence: &str) -> bool {
    sentence.contains("\\(")
        || (sentence.contains(" = ") && !sentence.contains(char::is_alphabetic))
}

/// A cheap test that spares reading most of an assistant's long reply.
fn may_be_report(sentence: &str) -> bool {
    const OPENINGS: [&str; 7] = ["I ", "I've ", "I’ve ", "We ", "We've ", "我", "已"];
    const MARKS: [&str; 3] = [" is now ", " has been ", "已"];
    let sentence = sentence.trim_start_matches(['-', '*', ' ']);
    let first_word = sentence.split(' ').next().unwrap_or_default();
    first_word.ends_with("ed")
        || OPENINGS.iter().any(|start| sentence.starts_with(start))
        || MARKS.iter().any(|mark| sentence.contains(mark))
}
