//! Fits the models that judge whether a later note changes an earlier one.

use std::path::Path;

use tomc_engine::fitting::{
    Model, NoteList, NoteReaders, PAIR_FEATURES, SLOTS, Wording, WordingModel,
};
use tomc_engine::notes::{Look, Threads};
use tomc_meaning::{Encoder, MULTILINGUAL};

use super::network::{self, Example, Row, Schedule};
use super::wording::{self, Case};
use super::{FOLDS, for_each_fold, sigmoid, split};
use crate::Result;
use crate::handoffs::cuts::labels_folder;
use crate::written_notebooks::{self, Notebook};

const WORDING_PENALTY: f32 = 0.15;
const SCHEDULE: Schedule = Schedule {
    epochs: 8,
    examples_per_step: 32,
    learning_rate: 0.01,
    weight_decay: 0.05,
    dropout: 0.0,
};
/// Few neighbours are linked, so training starts from these log odds.
const PRIOR_LOG_ODDS: f32 = -3.0;
/// The bias is found in this many steps of Newton's method, each of at most one unit.
const BIAS_STEPS: usize = 20;
/// The written pairs are also fitted as notebooks of this many pairs.
const PAIRS_PER_NOTEBOOK: usize = 6;
/// Every notebook starts small, but the written pairs are few beside the notes of the long
/// notebooks. So the network sees each pair this many times.
const PAIR_REPEATS: usize = 5;

/// One notebook that has the notes of each of these in turn, and no closeness.
fn joining(notebooks: &[&Notebook]) -> Notebook {
    let mut joined = Notebook::default();
    for notebook in notebooks {
        let start = joined.notes.len();
        joined.notes.extend(notebook.notes.iter().cloned());
        for (later, earlier) in &notebook.replaces {
            joined.replaces.push((start + later, start + earlier));
        }
    }
    joined
}

/// The neighbours of one note on one side.
struct Neighbours {
    rows: Vec<Row>,
    are_linked: Vec<bool>,
    /// They are the ones that decide a label, in one of the notebooks as it was written.
    decide_label: bool,
}

impl Example for Neighbours {
    fn feature_names(&self) -> &[&'static str] {
        &PAIR_FEATURES
    }

    fn rows(&self) -> &[Row] {
        &self.rows
    }

    fn errors(&self, _: &[usize], scores: &[f32], _random: &mut fastrand::Rng) -> Vec<f32> {
        let labelled = scores.iter().zip(&self.are_linked);
        labelled
            .map(|(score, &is_linked)| sigmoid(score + PRIOR_LOG_ODDS) - f32::from(is_linked))
            .collect()
    }
}

/// Writes the three models into a folder, and prints how right a label would be at each chance.
pub(crate) fn write_models(embedding_model: &Path, folder: &Path) -> Result<()> {
    let notebooks = embedded_notebooks(embedding_model)?;
    let pairs = written_pairs()?;

    // The network must learn how far the readers can be trusted on notes that they have not seen.
    let folds = for_each_fold(|fold| {
        let (own_notebooks, mut others) = split(&notebooks, fold);
        let (own_pairs, other_pairs) = split(&pairs, fold);
        others.extend(other_pairs);
        let [changing, changed] = fit_readers(&others);
        let readers = NoteReaders {
            changing: WordingModel(&changing),
            changed: WordingModel(&changed),
        };
        let mut joined = vec![joining(&own_notebooks)];
        joined.extend(own_pairs.chunks(PAIRS_PER_NOTEBOOK).map(joining));
        let repeated_pairs = own_pairs.repeat(PAIR_REPEATS);
        let all = own_notebooks
            .into_iter()
            .chain(repeated_pairs)
            .chain(&joined);
        all.flat_map(|notebook| examples_of(notebook, readers))
            .collect::<Vec<_>>()
    });
    print_labels_right(&folds);

    let model = fit_network(&folds.iter().flatten().collect::<Vec<_>>());
    let [changing, changed] = fit_readers(&notebooks.iter().chain(&pairs).collect::<Vec<_>>());
    std::fs::write(folder.join("model.json"), network::as_json(&model)?)?;
    std::fs::write(folder.join("changing.weights"), *changing)?;
    std::fs::write(folder.join("changed.weights"), *changed)?;
    Ok(())
}

fn embedded_notebooks(embedding_model: &Path) -> Result<Vec<Notebook>> {
    let encoder = Encoder::load(&MULTILINGUAL, embedding_model)?;
    let mut notebooks = written_notebooks::load("fitting")?;
    for notebook in &mut notebooks {
        let vectors = encoder.encode(&notebook.notes, 1)?;
        for own in &vectors {
            let closeness = vectors.iter().map(|other| {
                let cosine = own.iter().zip(other).map(|(a, b)| a * b).sum();
                MULTILINGUAL.closeness(cosine)
            });
            notebook.closeness.push(closeness.collect());
        }
    }
    Ok(notebooks)
}

/// Each line of the file is a notebook of two notes, after a `+` if the second changes the first.
fn written_pairs() -> Result<Vec<Notebook>> {
    let mut pairs = Vec::new();
    for line in std::fs::read_to_string(labels_folder().join("notebooks/pairs.tsv"))?.lines() {
        let (mark, notes) = line.split_once('\t').ok_or("a line has no tab")?;
        pairs.push(Notebook {
            notes: notes.split('\t').map(str::to_owned).collect(),
            replaces: Vec::from_iter((mark == "+").then_some((1, 0))),
            ..Notebook::default()
        });
    }
    fastrand::Rng::with_seed(0).shuffle(&mut pairs);
    Ok(pairs)
}

/// The weights that tell a note which changes another, and those that tell one which is changed.
fn fit_readers(notebooks: &[&Notebook]) -> [Box<[u8; SLOTS]>; 2] {
    let mut labelled = Vec::new();
    for notebook in notebooks {
        for (position, note) in notebook.notes.iter().enumerate() {
            let links = &notebook.replaces;
            let is_changing = links.iter().any(|&(later, _)| later == position);
            let is_changed = links.iter().any(|&(_, earlier)| earlier == position);
            labelled.push((Wording::of(note), [is_changing, is_changed]));
        }
    }
    [0, 1].map(|reader| {
        let cases = labelled.iter().map(|(wording, labels)| Case {
            wording,
            is_positive: labels[reader],
            weight: 1.0,
        });
        wording::fit(&cases.collect::<Vec<_>>(), WORDING_PENALTY)
    })
}

/// The neighbours of each note on each side, by words alone and then also by meaning.
fn examples_of(notebook: &Notebook, readers: NoteReaders<'_>) -> Vec<Neighbours> {
    let is_as_written = !notebook.closeness.is_empty();
    let mut ways: Vec<&[Vec<f32>]> = vec![&[]];
    if is_as_written {
        ways.push(&notebook.closeness);
    }
    let mut examples = Vec::new();
    for closeness in ways {
        let is_by_words = closeness.is_empty();
        let notes = NoteList::new(&notebook.notes, closeness);
        let mut threads = Threads::with_readers(notes, readers);
        for position in 0..notebook.notes.len() {
            for look in [Look::Back, Look::Ahead] {
                let Ok(described) = threads.described_neighbours(position, look);
                let (others, rows): (Vec<usize>, Vec<Row>) = described.into_iter().unzip();
                let is_linked = |&other: &usize| {
                    let link = (position.max(other), position.min(other));
                    notebook.replaces.contains(&link)
                };
                examples.push(Neighbours {
                    are_linked: others.iter().map(is_linked).collect(),
                    rows,
                    decide_label: is_as_written && is_by_words && look == Look::Ahead,
                });
            }
        }
    }
    examples.retain(|example| !example.rows.is_empty());
    examples
}

/// Fits the network, and then the weight of its constant, so that its chances add up to the links.
fn fit_network(examples: &[&Neighbours]) -> Model {
    let mut model = network::fit(examples, SCHEDULE);
    let scored = scored(&model, examples);
    let mut bias = PRIOR_LOG_ODDS;
    for _ in 0..BIAS_STEPS {
        let mut excess = 0.0;
        let mut slope = 0.0;
        for &(score, is_linked) in &scored {
            let chance = sigmoid(score + bias);
            excess += chance - f32::from(is_linked);
            slope += chance * (1.0 - chance);
        }
        bias -= (excess / slope).clamp(-1.0, 1.0);
    }
    model.inputs[0].direct += bias;
    model
}

/// The score of each pair, and whether it is linked.
fn scored(model: &Model, examples: &[&Neighbours]) -> Vec<(f32, bool)> {
    let pairs = examples
        .iter()
        .flat_map(|example| example.rows.iter().zip(&example.are_linked));
    pairs
        .map(|(row, &is_linked)| (model.score(row), is_linked))
        .collect()
}

fn print_labels_right(folds: &[Vec<Neighbours>]) {
    let by_fold = for_each_fold(|fold| {
        let others = (0..FOLDS).filter(|&other| other != fold);
        let model = fit_network(&others.flat_map(|other| &folds[other]).collect::<Vec<_>>());
        let own = folds[fold].iter().filter(|example| example.decide_label);
        scored(&model, &own.collect::<Vec<_>>())
    });
    for least in [0.05, 0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9] {
        let mut chosen = by_fold.concat();
        chosen.retain(|&(score, _)| sigmoid(score) >= least);
        let right = chosen.iter().filter(|&&(_, is_linked)| is_linked).count();
        let all = chosen.len();
        println!("From a chance of {least}, {right} of {all} links are right, cross-validated.");
    }
}
