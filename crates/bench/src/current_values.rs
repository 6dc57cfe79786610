//! Measures whether a prepared text leads its reader to today's value in the written chats.

use std::collections::BTreeMap;
use std::path::Path;

use tomc_engine::notes::Standing;
use tomc_engine::{Prepared, RecordKind, Request};

use crate::Result;
use crate::judge::judge;
use crate::sets::{Question, WRITTEN_CHATS};
use crate::written_chats::{Case, Part, load};

/// How many results of each kind there were.
#[derive(Default)]
struct Tally {
    cases: usize,
    complete: usize,
    misleading: usize,
    /// These count the results in which a `[STATE]` gives today's value, and a wrong one.
    rightly_certain: usize,
    wrongly_certain: usize,
    tokens: usize,
}

impl Tally {
    fn add(&mut self, case: &Case, question: &Question, prepared: &Prepared) {
        let certain_values = || {
            let records = prepared.records.iter();
            records
                .filter(|record| record.kind == RecordKind::State && record.is_certain())
                .map(|record| record.value.as_str())
        };
        let is_right = certain_values().any(|value| case.is_right(value));
        let is_wrong = certain_values().any(|value| case.is_wrong(value));
        let misleads = (is_wrong && !is_right) || case.is_wrong(&prepared.text);
        let is_quoted = judge(question, &prepared.text, usize::MAX).recall >= 1.0;

        self.cases += 1;
        self.complete += usize::from((is_quoted || is_right) && !misleads);
        self.misleading += usize::from(misleads);
        self.rightly_certain += usize::from(is_right);
        self.wrongly_certain += usize::from(is_wrong);
        self.tokens += prepared.tokens;
    }
}

pub(crate) fn print(data: &Path, part: Part) -> Result<()> {
    let cases = load(data, part)?;
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    for (case, chat) in &cases {
        for question in &chat.questions {
            let request = Request::new(&question.task, WRITTEN_CHATS.budget_tokens);
            let prepared = chat.analysis.prepare(&request)?;
            for group in ["all", &case.language] {
                let tally = tallies.entry(group).or_default();
                tally.add(case, question, &prepared);
            }
        }
    }
    println!(
        "{:<8}{:>8}{:>10}{:>10}{:>15}{:>15}{:>8}",
        "", "chats", "complete", "misleads", "right [STATE]", "wrong [STATE]", "tokens"
    );
    for (group, tally) in tallies {
        let percent = |count: usize| 100.0 * count as f64 / tally.cases as f64;
        println!(
            "{group:<8}{:>8}{:>10.1}{:>10.1}{:>15}{:>15}{:>8}",
            tally.cases,
            percent(tally.complete),
            percent(tally.misleading),
            tally.rightly_certain,
            tally.wrongly_certain,
            tally.tokens / tally.cases
        );
    }
    print_old_labels(cases.iter().map(|(case, _)| case));
    Ok(())
}

/// Saves what the people of each chat say as notes, and counts the notes that are labelled "old".
fn print_old_labels<'a>(cases: impl Iterator<Item = &'a Case>) {
    let mut right = 0;
    let mut wrong = 0;
    for case in cases {
        let values = Standing::of(&case.notes()).values;
        for value in values.iter().filter(|value| value.is_settled) {
            for (old_value, _) in &value.replaced {
                if case.is_wrong(old_value) {
                    right += 1;
                } else if case.is_right(old_value) && !case.is_right(&value.value) {
                    wrong += 1;
                }
            }
        }
    }
    println!("As notes, {right} values are rightly labelled \"old\", and {wrong} wrongly.");
}
