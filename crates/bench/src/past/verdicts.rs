//! Counts how often a search gives the right session and the answer, or rightly gives nothing.

use std::collections::BTreeMap;

use super::corpus::Corpus;
use super::questions::Question;

/// A reply is measured at this size, which is the default.
pub(crate) const REPLY_TOKENS: usize = 2000;

#[derive(Default)]
struct Tally {
    questions: usize,
    first: usize,
    in_five: usize,
    answered: usize,
    empty: usize,
}

/// A tally for each kind of question.
#[derive(Default)]
pub(crate) struct Verdicts(BTreeMap<String, Tally>);

impl Verdicts {
    /// `found` holds the ids of the sessions in the reply, in their order.
    pub(crate) fn count(
        &mut self,
        question: &Question,
        found: &[&str],
        reply: &str,
        corpus: &Corpus,
    ) {
        let right = found
            .iter()
            .position(|id| question.is_answered_in(id, corpus));
        let mut rows = vec![question.kind.clone()];
        if question.session.is_some() {
            let is_chinese = question.text.contains(|c| ('一'..='鿿').contains(&c));
            let language = if is_chinese { "Chinese" } else { "English" };
            rows.extend([format!("~ {language}"), "~ all".to_owned()]);
        }
        for row in rows {
            let tally = self.0.entry(row).or_default();
            tally.questions += 1;
            tally.first += usize::from(right == Some(0));
            tally.in_five += usize::from(right.is_some_and(|place| place < 5));
            tally.answered += usize::from(question.is_answered_by(reply));
            tally.empty += usize::from(found.is_empty());
        }
    }

    pub(crate) fn print(&self) {
        println!("questions   count   first  in five  answered  no result");
        for (name, tally) in &self.0 {
            let percent = |count: usize| 100.0 * count as f64 / tally.questions as f64;
            println!(
                "{name:<11}{:>6}{:>8.1}{:>9.1}{:>10.1}{:>11.1}",
                tally.questions,
                percent(tally.first),
                percent(tally.in_five),
                percent(tally.answered),
                percent(tally.empty),
            );
        }
    }
}
