//! Reads values out of ordinary sentences.
//!
//! Each language cuts a sentence into [`clause::Clause`]s and says what each one does. The
//! [`Reader`], which knows no language, then decides what that means for the ledger. Only a clause
//! that fits a known frame from end to end can set a value for certain; anything else that might
//! bear on a key casts doubt on it.

mod chinese;
mod clause;
mod english;
mod english_lexer;
mod english_words;
mod reader;
mod reading;

pub(crate) use reader::Reader;
pub(crate) use reading::Remark;

use crate::text::script::is_han;
use clause::{Clause, Look, Mood};

/// In a longer sentence, unless a frame ties them, a key and a value may have nothing to do with each other.
const MAX_GUESSED_BYTES: usize = 120;

fn clauses(sentence: &str) -> Vec<Clause<'_>> {
    let han = sentence.chars().filter(|&c| is_han(c)).count();
    // An English sentence may hold a Chinese name, and a Chinese one several English names.
    let is_chinese =
        han > 0 && (han >= sentence.split(' ').count() || !english_lexer::has_grammar(sentence));
    if is_chinese {
        chinese::clauses(sentence)
    } else {
        english::clauses(sentence)
    }
}

/// Whether `text` is free of questions, conditions, examples, memories and negations.
pub(crate) fn is_assertion(text: &str) -> bool {
    clauses(text)
        .iter()
        .all(|clause| matches!(clause.mood, Mood::Plain | Mood::Reported))
}

/// Whether `text` is itself a sentence about some topic's value.
pub(crate) fn states_a_value(text: &str) -> bool {
    clauses(text).iter().any(|clause| {
        clause
            .frame
            .is_some_and(|frame| frame.topic.is_some() && frame.look == Look::Distinct)
    })
}

/// Whether `text` says that something has ended, changed or is not so.
pub(crate) fn is_denial(text: &str) -> bool {
    clauses(text).iter().any(|clause| {
        clause.mood == Mood::Negated
            || (clause.mood == Mood::Plain && (clause.drops || clause.signals_change))
    })
}
