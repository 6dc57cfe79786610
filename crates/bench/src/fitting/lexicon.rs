//! Fits what the search of past sessions knows of the words that questions use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tomc_engine::fitting::{Lexicon, SLOTS, Wording, WordingModel, terms_of_question};
use tomc_engine::past::{ChunkId, ChunkPiece, Position};

use super::wording::{self, Case};
use crate::Result;
use crate::past::corpus::Corpus;
use crate::past::questions::Question;

/// A term's emphasis starts as if so many questions had used it with the usual success. It is kept
/// only if it ends up below this.
const EMPHASIS_PRIOR: f32 = 2.0;
const MAX_KEPT_EMPHASIS: f32 = 0.8;
/// A command that is run in every session must not outweigh the other answers.
const MAX_CHUNKS_OF_QUESTION: usize = 6;
const WORDING_PENALTY: f32 = 1.0;

pub(super) struct FittedLexicon {
    emphases: BTreeMap<String, f32>,
    asks_for_command: Box<[u8; SLOTS]>,
}

impl FittedLexicon {
    pub(super) fn fit(corpus: &Corpus, questions: &[&Question]) -> Self {
        Self {
            emphases: fit_emphasis(corpus, questions),
            asks_for_command: fit_asks_for_command(corpus, questions),
        }
    }

    pub(super) fn as_lexicon(&self) -> Lexicon<'_> {
        let emphases = self.emphases.iter();
        Lexicon {
            emphases: emphases
                .map(|(term, &emphasis)| (term.as_str(), emphasis))
                .collect(),
            asks_for_command: WordingModel(&self.asks_for_command),
        }
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        let lines = self
            .emphases
            .iter()
            .map(|(term, emphasis)| format!("{term}\t{emphasis:.2}\n"));
        std::fs::write(folder.join("emphasis.tsv"), lines.collect::<String>())?;
        Ok(std::fs::write(
            folder.join("asks_for_command.weights"),
            *self.asks_for_command,
        )?)
    }
}

fn listed_chunks(question: &Question) -> impl Iterator<Item = ChunkId> {
    let listed = question
        .answering_chunks
        .iter()
        .filter(|(_, is_listed)| *is_listed);
    listed.map(|&(id, _)| id).take(MAX_CHUNKS_OF_QUESTION)
}

fn fit_asks_for_command(corpus: &Corpus, questions: &[&Question]) -> Box<[u8; SLOTS]> {
    let mut wordings = Vec::new();
    for question in questions
        .iter()
        .filter(|question| question.session.is_some())
    {
        let mut pieces = listed_chunks(question).flat_map(|id| &corpus.chunks[&id].pieces);
        let is_command =
            pieces.any(|ChunkPiece(kind, text)| kind.is_command() && question.is_answered_by(text));
        wordings.push((Wording::of(&question.text), is_command));
    }
    let cases = wordings.iter().map(|(wording, is_command)| Case {
        wording,
        is_positive: *is_command,
        weight: 1.0,
    });
    wording::fit(&cases.collect::<Vec<_>>(), WORDING_PENALTY)
}

/// A term's emphasis is how often the turn with the answer holds it, beside how often it holds any.
fn fit_emphasis(corpus: &Corpus, questions: &[&Question]) -> BTreeMap<String, f32> {
    let mut counts: BTreeMap<String, (f32, f32)> = BTreeMap::new();
    for question in questions
        .iter()
        .filter(|question| question.session.is_some())
    {
        let mut held = BTreeSet::new();
        for id in listed_chunks(question) {
            let turn = id.position().turn;
            let ids = id.at(Position::start_of(turn))..=id.at(Position::end_of(turn));
            held.extend(
                corpus
                    .chunks
                    .range(ids)
                    .flat_map(|(_, chunk)| chunk.terms()),
            );
        }
        for term in terms_of_question(&question.text) {
            let is_held = held.contains(&term);
            let (asked, answered) = counts.entry(term).or_default();
            *asked += 1.0;
            *answered += f32::from(is_held);
        }
    }
    let all_asked: f32 = counts.values().map(|(asked, _)| asked).sum();
    let usual = counts.values().map(|(_, answered)| answered).sum::<f32>() / all_asked;
    let emphases = counts.into_iter().map(|(term, (asked, answered))| {
        (
            term,
            (answered / usual + EMPHASIS_PRIOR) / (asked + EMPHASIS_PRIOR),
        )
    });
    emphases
        .filter(|&(_, emphasis)| emphasis < MAX_KEPT_EMPHASIS)
        .collect()
}
