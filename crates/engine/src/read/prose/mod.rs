//! Reads values out of ordinary sentences.
//!
//! Each language cuts a sentence into [`clause::Clause`]s and says what each one does. The reader
//! in `state::prose` then decides what that means for the ledger.

mod chinese;
pub(crate) mod clause;
mod english;
mod english_classes;
mod english_frames;
mod english_lexer;
mod english_words;

pub(crate) use english_words::{is_quantity, look_of};

use crate::text::script::is_han;
use clause::{Clause, Look, Mood};

/// Cuts a sentence into clauses, by the grammar of the language that it is mostly in.
pub(crate) fn clauses(sentence: &str) -> Vec<Clause<'_>> {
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
    clauses(text).iter().all(Clause::is_asserted)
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
