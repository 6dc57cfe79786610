//! Runs every question, and prints the table.

use std::collections::BTreeMap;

use tomc_engine::{Prepared, Request};

use crate::baseline::Bm25;
use crate::judge::{Verdict, judge, squash};
use crate::sets::{Chat, Question, SETS, Set};

#[derive(clap::Args)]
pub(crate) struct Report {
    /// Only these sets
    #[arg(value_parser = SETS.map(|set| set.name))]
    names: Vec<String>,
    /// In place of each set's own
    #[arg(long)]
    budget: Option<usize>,
    /// Add a row for each category of question
    #[arg(long)]
    categories: bool,
    /// Print the evidence that was lost
    #[arg(long)]
    misses: bool,
}

impl Report {
    pub(crate) fn sets(&self) -> Vec<Set> {
        SETS.into_iter().filter(|set| self.includes(set)).collect()
    }

    fn includes(&self, set: &Set) -> bool {
        self.names.is_empty() || self.names.iter().any(|name| name == set.name)
    }

    /// `prepare` is given each history with its number within its set.
    pub(crate) fn print(
        &self,
        sets: &[(Set, Vec<Chat>)],
        prepare: impl Fn(usize, &Chat, &Request<'_>) -> Result<Prepared, tomc_engine::Error>,
    ) {
        println!(
            "{:<30}{:>10}{:>8}{:>8}{:>8}{:>10}{:>8}{:>8}{:>6}",
            "", "questions", "BM25", "TOMC", "±95%", "complete", "dated", "tokens", "over"
        );
        for (set, chats) in sets.iter().filter(|(set, _)| self.includes(set)) {
            let budget = self.budget.unwrap_or(set.budget_tokens);
            let mut by_category: BTreeMap<&str, Vec<[Verdict; 2]>> = BTreeMap::new();
            for (number, chat) in chats.iter().enumerate() {
                let baseline = Bm25::new(&chat.messages);
                for question in &chat.questions {
                    let ours = prepare(number, chat, &Request::new(&question.task, budget))
                        .map(|prepared| prepared.text)
                        .unwrap_or_default();
                    if self.misses {
                        print_misses(question, &ours);
                    }
                    let verdicts = [baseline.select(&question.task, budget), ours]
                        .map(|output| judge(question, &output, budget));
                    by_category
                        .entry(&question.category)
                        .or_default()
                        .push(verdicts);
                }
            }
            print_row(
                &format!("{} at {budget}", set.name),
                &by_category.values().flatten().copied().collect::<Vec<_>>(),
            );
            by_category
                .iter()
                .filter(|_| self.categories)
                .for_each(|(category, verdicts)| print_row(&format!("  {category}"), verdicts));
        }
    }
}

fn print_misses(question: &Question, output: &str) {
    let text = squash(output);
    for evidence in question
        .evidence
        .iter()
        .filter(|evidence| evidence.place_in(&text).is_none())
    {
        let marked = evidence.sentences.iter().map(|sentence| {
            format!(
                "{} {sentence}",
                if text.contains(sentence.as_str()) {
                    "(+)"
                } else {
                    "(-)"
                }
            )
        });
        println!(
            "{} 1/{} | {} | {}",
            question.category,
            question.evidence.len(),
            question.task,
            marked.collect::<Vec<_>>().join(" ")
        );
    }
}

fn print_row(label: &str, verdicts: &[[Verdict; 2]]) {
    let count = verdicts.len() as f64;
    let mean = |value: &dyn Fn(&Verdict) -> f64| {
        verdicts.iter().map(|[_, ours]| value(ours)).sum::<f64>() / count
    };
    let baseline = 100.0
        * verdicts
            .iter()
            .map(|[baseline, _]| baseline.recall)
            .sum::<f64>()
        / count;
    let recall = mean(&|verdict| verdict.recall);
    let margin = 196.0 * (mean(&|verdict| (verdict.recall - recall).powi(2)) / count).sqrt();
    let complete = 100.0 * mean(&|verdict| f64::from(verdict.recall == 1.0));
    let dated =
        100.0 * mean(&|verdict| verdict.dated as f64) / mean(&|verdict| verdict.datable as f64);
    let dated = if dated.is_nan() {
        "-".to_owned()
    } else {
        format!("{dated:.1}")
    };
    let (tokens, over) = (
        mean(&|verdict| verdict.tokens as f64),
        verdicts.iter().filter(|[_, ours]| ours.over_budget).count(),
    );
    println!(
        "{label:<30}{count:>10}{baseline:>8.1}{:>8.1}{margin:>8.1}{complete:>10.1}{dated:>8}{tokens:>8.0}{over:>6}",
        100.0 * recall
    );
}
