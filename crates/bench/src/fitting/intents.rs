//! Fits the models that tell a standing rule, and a correction, from anything else that a user says.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;
use tomc_engine::fitting::Wording;

use super::wording::{Case, fit};
use crate::Result;
use crate::handoffs::cuts::{Part, Pointer, labels_folder, load_cuts, read_session};

const PENALTY: f32 = 0.15;
/// Real sentences are few beside the written ones, and they are what a brief meets.
const REAL_WEIGHT: f32 = 2.0;
/// What the assistants said and what the users pasted holds almost no rule, so it teaches the
/// wording of ordinary work. It is unlabelled and plentiful, so it weighs little.
const UNLABELLED_WEIGHT: f32 = 0.5;

/// The letter that labels a sentence.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
enum Kind {
    #[serde(rename = "R")]
    Rule,
    #[serde(rename = "C")]
    Correction,
    /// It lifts a rule or reverses a choice.
    #[serde(rename = "W")]
    Withdrawal,
    #[serde(rename = "O")]
    OneOff,
    /// The reader could not tell whether it is a rule.
    #[serde(rename = "U")]
    Unsure,
}

/// The labelled sentences of one real session.
#[derive(Deserialize)]
struct LabelledSession {
    session: String,
    part: Part,
    sentences: Vec<(Kind, Pointer)>,
}

struct Sentence {
    wording: Wording,
    kind: Kind,
    weight: f32,
}

pub(crate) fn write_models(sessions: &Path, folder: &Path) -> Result<()> {
    let mut sentences = written_sentences()?;
    sentences.extend(real_sentences(sessions)?);
    sentences.extend(unlabelled_sentences(sessions)?);
    sentences.retain(|sentence| sentence.kind != Kind::Unsure);
    let models: [(&str, &[Kind]); 2] = [
        ("rule.weights", &[Kind::Rule]),
        ("correction.weights", &[Kind::Correction, Kind::Withdrawal]),
    ];
    for (file, kinds) in models {
        let cases = sentences.iter().map(|sentence| Case {
            wording: &sentence.wording,
            is_positive: kinds.contains(&sentence.kind),
            weight: sentence.weight,
        });
        std::fs::write(folder.join(file), *fit(&cases.collect::<Vec<_>>(), PENALTY))?;
    }
    Ok(())
}

/// Each line of these files is a letter, a tab and a sentence.
fn written_sentences() -> Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    for file in ["written-english.tsv", "written-chinese.tsv"] {
        for line in std::fs::read_to_string(labels_folder().join(file))?.lines() {
            let (letter, text) = line.split_once('\t').ok_or("a line has no tab")?;
            sentences.push(Sentence {
                wording: Wording::of(text),
                kind: serde_json::from_value(letter.into())?,
                weight: 1.0,
            });
        }
    }
    Ok(sentences)
}

fn real_sentences(sessions: &Path) -> Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    for line in std::fs::read_to_string(labels_folder().join("sentences.jsonl"))?.lines() {
        let labelled: LabelledSession = serde_json::from_str(line)?;
        if labelled.part != Part::Fitting {
            continue;
        }
        let session = read_session(sessions, &labelled.session)?;
        for (kind, pointer) in labelled.sentences {
            sentences.push(Sentence {
                wording: Wording::of(&pointer.words_in(&session)?),
                kind,
                weight: REAL_WEIGHT,
            });
        }
    }
    Ok(sentences)
}

/// Every distinct sentence of the cuts for fitting that a user did not type.
fn unlabelled_sentences(sessions: &Path) -> Result<Vec<Sentence>> {
    let cuts = load_cuts(sessions, &labels_folder().join("cuts.jsonl"), |part| {
        part == Part::Fitting
    })?;
    let mut seen = HashSet::new();
    let quotables = cuts.iter().flat_map(|cut| cut.chat.quotables());
    let distinct = quotables.filter(|quotable| !quotable.is_typed && seen.insert(quotable.text));
    let sentences = distinct.map(|quotable| Sentence {
        wording: Wording::of(quotable.text),
        kind: Kind::OneOff,
        weight: UNLABELLED_WEIGHT,
    });
    Ok(sentences.collect())
}
