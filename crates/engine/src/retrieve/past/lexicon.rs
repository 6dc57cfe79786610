//! What has been learned of the words that questions use.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::fitted::wording::WordingModel;

pub(super) static SHIPPED: LazyLock<Lexicon<'static>> = LazyLock::new(|| {
    // Each line is a term, a tab and its emphasis.
    let row = |line: &'static str| {
        let (term, emphasis) = line.split_once('\t')?;
        Some((term, emphasis.parse().ok()?))
    };
    Lexicon {
        emphases: include_str!("emphasis.tsv")
            .lines()
            .filter_map(row)
            .collect(),
        asks_for_command: WordingModel(include_bytes!("asks_for_command.weights")),
    }
});

#[derive(Debug)]
pub struct Lexicon<'a> {
    /// How far to trust the terms that people use in asking, and that are seldom in the answer,
    /// such as "remember". Any other term has an emphasis of 1.
    pub emphases: FxHashMap<&'a str, f32>,
    /// Judges whether a question's answer is a command.
    pub asks_for_command: WordingModel<'a>,
}
