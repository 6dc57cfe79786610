//! Fits the model that tells a standing rule among a notebook's notes.

use std::path::Path;

use tomc_engine::fitting::{SLOTS, Wording, WordingModel, rule_chance_with};

use super::wording::{self, Case};
use super::{for_each_fold, split};
use crate::Result;
use crate::written_notebooks::{self, Notebook};

const PENALTY: f32 = 0.1;

/// Writes the weights into a folder, and prints how many rules each chance would find.
pub(crate) fn write_model(folder: &Path) -> Result<()> {
    let notebooks = written_notebooks::load("fitting")?;
    let by_fold = for_each_fold(|fold| {
        let (own, others) = split(&notebooks, fold);
        let weights = fit(&others);
        let judge = |(note, is_rule)| (rule_chance_with(WordingModel(&weights), note), is_rule);
        labelled(&own).map(judge).collect::<Vec<_>>()
    });
    let rules: usize = notebooks.iter().map(|notebook| notebook.rules.len()).sum();
    for least in [0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5] {
        let mut chosen = by_fold.concat();
        chosen.retain(|&(chance, _)| chance >= least);
        let right = chosen.iter().filter(|&&(_, is_rule)| is_rule).count();
        let all = chosen.len();
        println!("From {least}, {all} notes hold {right} of {rules} rules, cross-validated.");
    }
    let weights = fit(&notebooks.iter().collect::<Vec<_>>());
    std::fs::write(folder.join("rule.weights"), *weights)?;
    Ok(())
}

/// Each note, and whether it is a rule.
fn labelled<'a>(notebooks: &[&'a Notebook]) -> impl Iterator<Item = (&'a str, bool)> {
    notebooks.iter().copied().flat_map(|notebook| {
        let notes = notebook.notes.iter().enumerate();
        notes.map(move |(position, note)| (note.as_str(), notebook.rules.contains(&position)))
    })
}

fn fit(notebooks: &[&Notebook]) -> Box<[u8; SLOTS]> {
    let notes: Vec<(Wording, bool)> = labelled(notebooks)
        .map(|(note, is_rule)| (Wording::of(note), is_rule))
        .collect();
    let cases = notes.iter().map(|(wording, is_rule)| Case {
        wording,
        is_positive: *is_rule,
        weight: 1.0,
    });
    wording::fit(&cases.collect::<Vec<_>>(), PENALTY)
}
