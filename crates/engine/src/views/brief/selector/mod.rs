//! Scores each sentence of a chat by what it would do for the next assistant.
//!
//! Two models judge a sentence's wording. A small network then weighs those judgements with where
//! the sentence stands and what it shares with the rest. It was fitted to keep the facts that
//! readers labelled as needed, and to leave out the lines that they labelled as overtaken, within a
//! budget. `tomc-bench fit-briefs` writes all three sets of weights.

mod echoes;
mod form;
mod occasion;

use std::sync::LazyLock;

use super::talk::Talk;
use crate::fitted::Features;
use crate::fitted::network::Model;
use crate::fitted::wording::{Wording, WordingModel};
pub use form::WordingScores;

const NEEDED: WordingModel = WordingModel(include_bytes!("needed.weights"));
const OVERTAKEN: WordingModel = WordingModel(include_bytes!("overtaken.weights"));
static SHIPPED: LazyLock<Model> = LazyLock::new(|| Model::shipped(include_str!("model.json")));

/// A sentence as the code that fits the selector sees it.
#[derive(Debug)]
pub struct Quotable<'a> {
    pub text: &'a str,
    pub tokens: usize,
    pub wording: &'a Wording,
    /// The user or the assistant said it to the other.
    pub is_talk: bool,
    /// The user typed it.
    pub is_typed: bool,
}

/// Reads the model, so that a later call need not wait for it.
pub(super) fn warm_up() {
    LazyLock::force(&SHIPPED);
}

/// The score of each sentence. Scores are comparable only within one chat.
pub(super) fn worths(talk: &Talk) -> Vec<f32> {
    let judge = |wording| WordingScores {
        needed: NEEDED.log_odds(wording),
        overtaken: OVERTAKEN.log_odds(wording),
    };
    let wording_scores: Vec<WordingScores> = talk
        .sentences
        .iter()
        .map(|sentence| judge(&sentence.wording))
        .collect();
    let mut worths = Vec::with_capacity(talk.sentences.len());
    let mut values = Vec::new();
    for_each_sentence(talk, &wording_scores, |features| {
        values.clear();
        values.extend(features.iter().map(|&(_, value)| value));
        worths.push(SHIPPED.score(&values));
    });
    worths
}

/// Calls `visit` with the features of each sentence in turn.
pub(super) fn for_each_sentence(
    talk: &Talk,
    wording_scores: &[WordingScores],
    mut visit: impl FnMut(&[(&'static str, f32)]),
) {
    let occasions = occasion::features_of_messages(talk, wording_scores);
    let echoes = echoes::Echoes::new(talk);
    let mut features = Features::new();
    talk.vocabulary.for_each_with_its_likes(|sentence, likes| {
        features.clear();
        features.extend(&occasions[talk.sentences[sentence].message]);
        form::add_features(talk, sentence, wording_scores, &mut features);
        echoes.add_features(sentence, likes, &mut features);
        visit(&features);
    });
}

#[test]
fn the_shipped_model_was_fitted_on_the_features_that_it_is_given() {
    use crate::source::transcript::{Event, Step, Transcript};
    let transcript = Transcript {
        events: vec![Event::new(None, Step::User("Fix the upload.".into()))],
        ..Transcript::default()
    };
    let scores = [WordingScores {
        needed: 0.0,
        overtaken: 0.0,
    }];
    let mut names = Vec::new();
    for_each_sentence(&Talk::new(&transcript).unwrap(), &scores, |features| {
        names.extend(features.iter().map(|&(name, _)| name));
    });
    let inputs: Vec<&str> = SHIPPED
        .inputs
        .iter()
        .map(|input| input.name.as_str())
        .collect();
    assert_eq!(names, inputs);
}
