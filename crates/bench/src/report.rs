//! Runs every question, and prints the table.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tomc_engine::{Prepared, Request};

use crate::baseline::Bm25;
use crate::embedder::Embedder;
use crate::judge::{Verdict, judge, squash};
use crate::sets::{Chat, Question, SETS, Set, sets_named};

/// The true mean lies within this many standard errors of the measured one, 95 times in 100.
pub(crate) const STANDARD_ERRORS_FOR_95_PERCENT: f64 = 1.96;

/// How BM25 and the engine did on one question.
#[derive(Clone, Copy)]
struct Verdicts {
    baseline: Verdict,
    ours: Verdict,
}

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
    /// Rank by meaning too, with the English model whose files are in this folder
    #[arg(long)]
    meaning: Option<PathBuf>,
}

impl Report {
    pub(crate) fn sets(&self) -> Vec<Set> {
        sets_named(&self.names)
    }

    fn includes(&self, set: &Set) -> bool {
        self.sets().iter().any(|wanted| wanted.name == set.name)
    }

    /// `prepare` is given each history with its number within its set.
    pub(crate) fn print(
        &self,
        sets: &[(Set, Vec<Chat>)],
        prepare: impl Fn(usize, &Chat, &Request<'_>) -> Result<Prepared, tomc_engine::Error>,
    ) -> crate::Result<()> {
        let mut embedder = self.meaning.as_deref().map(Embedder::load).transpose()?;
        println!(
            "{:<30}{:>10}{:>8}{:>8}{:>8}{:>10}{:>8}{:>8}{:>6}",
            "", "questions", "BM25", "TOMC", "±95%", "complete", "dated", "tokens", "over"
        );
        for (set, chats) in sets.iter().filter(|(set, _)| self.includes(set)) {
            let budget = self.budget.unwrap_or(set.budget_tokens);
            let mut by_category: BTreeMap<&str, Vec<Verdicts>> = BTreeMap::new();
            for (number, chat) in chats.iter().enumerate() {
                let baseline = Bm25::new(&chat.messages);
                for question in &chat.questions {
                    let meaning = match &mut embedder {
                        Some(embedder) => {
                            Some(embedder.meaning_of(&chat.analysis, &question.task)?)
                        }
                        None => None,
                    };
                    let request = Request {
                        meaning: meaning.as_ref(),
                        ..Request::new(&question.task, budget)
                    };
                    let ours = prepare(number, chat, &request)
                        .map(|prepared| prepared.text)
                        .unwrap_or_default();
                    if self.misses {
                        print_misses(question, &ours);
                    }
                    let verdicts = Verdicts {
                        baseline: judge(question, &baseline.select(&question.task, budget), budget),
                        ours: judge(question, &ours, budget),
                    };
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
            if self.categories {
                for (category, verdicts) in &by_category {
                    print_row(&format!("  {category}"), verdicts);
                }
            }
        }
        Ok(())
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
            let is_kept = text.contains(sentence.as_str());
            let mark = if is_kept { "(+)" } else { "(-)" };
            format!("{mark} {sentence}")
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

fn print_row(label: &str, verdicts: &[Verdicts]) {
    let count = verdicts.len() as f64;
    let our_mean = |value: &dyn Fn(&Verdict) -> f64| {
        verdicts.iter().map(|both| value(&both.ours)).sum::<f64>() / count
    };
    let baseline_total: f64 = verdicts.iter().map(|both| both.baseline.recall).sum();
    let baseline = 100.0 * baseline_total / count;
    let recall = our_mean(&|verdict| verdict.recall);
    let variance = our_mean(&|verdict| (verdict.recall - recall).powi(2));
    let margin = 100.0 * STANDARD_ERRORS_FOR_95_PERCENT * (variance / count).sqrt();
    let complete = 100.0 * our_mean(&|verdict| f64::from(verdict.recall == 1.0));
    let datable = our_mean(&|verdict| verdict.datable as f64);
    let dated = if datable > 0.0 {
        let percent = 100.0 * our_mean(&|verdict| verdict.dated as f64) / datable;
        format!("{percent:.1}")
    } else {
        "-".to_owned()
    };
    let tokens = our_mean(&|verdict| verdict.tokens as f64);
    let over = verdicts.iter().filter(|both| both.ours.over_budget).count();
    println!(
        "{label:<30}{count:>10}{baseline:>8.1}{:>8.1}{margin:>8.1}\
         {complete:>10.1}{dated:>8}{tokens:>8.0}{over:>6}",
        100.0 * recall
    );
}
