//! A search's words, and how well a note answers them. No character of a query is syntax.

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;

use crate::Error;
use crate::text::script::{fold, is_unspaced, is_word_char};
use crate::text::terms::{index_terms, is_glyph, is_stop_word, shortened, terms};

const MAX_PARTS: usize = 24;
/// They say that something is being asked, and not what.
const ASKING: &str = "tell know rememb recal pleas find search anyth someth current now latest use decid say 用 存 放 做 叫 选 找";

#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub term: String,
    weight: f32,
    /// What it weighs if no note has it. Most pairs of Chinese characters straddle two words.
    weight_if_unknown: f32,
    /// It adds to a match, and cannot make one.
    is_minor: bool,
}

impl Part {
    /// Its worth where `found` of `all` notes have it.
    pub fn worth(&self, found: usize, all: usize) -> f32 {
        let rarity = (1.0 + all as f32 / found.max(1) as f32).ln() + 1.0;
        rarity
            * if found == 0 {
                self.weight_if_unknown
            } else {
                self.weight
            }
    }
}

#[derive(Debug, Clone)]
pub struct Query {
    pub parts: Vec<Part>,
    literal: String,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let mut found: Vec<String> = terms(text).into_iter().map(shortened).collect();
        let mut seen = FxHashSet::default();
        found.retain(|term| seen.insert(term.clone()));
        let is_pair = |term: &str| term.starts_with(is_unspaced) && !is_glyph(term);
        let is_grammar = |pair: &str| {
            pair.chars()
                .any(|c| is_stop_word(c.encode_utf8(&mut [0; 4])) || "里多少为".contains(c))
        };
        let is_asking = |term: &str| ASKING.split(' ').any(|word| word == term);
        let has_subject = found
            .iter()
            .any(|term| !is_asking(term) && !is_grammar(term));
        let parts = found.iter().filter_map(|term| {
            let is_in_word = || {
                found
                    .iter()
                    .any(|pair| is_pair(pair) && !is_grammar(pair) && pair.contains(term))
            };
            let (weight, weight_if_unknown, is_minor) = match () {
                () if has_subject && (is_asking(term) || is_grammar(term)) => (0.2, 0.0, true),
                () if is_pair(term) => (0.7, 0.25, false),
                () if is_glyph(term) && is_in_word() => return None,
                () => (1.0, 0.7, false),
            };
            Some(Part {
                term: term.clone(),
                weight,
                weight_if_unknown,
                is_minor,
            })
        });
        let mut parts: Vec<Part> = parts.take(MAX_PARTS * 4).collect();
        parts.sort_by_key(|part| part.is_minor);
        parts.truncate(MAX_PARTS);
        Self {
            parts,
            literal: fold(text.trim()),
        }
    }

    /// The share of the query that a note has, or nothing if that is too little to be more than noise.
    /// `matched` has a bit for each part.
    pub fn share(&self, worths: &[f32], matched: u32) -> Option<f32> {
        let has = |at: &usize| matched >> at & 1 == 1;
        let share = (0..worths.len())
            .filter(has)
            .map(|at| worths[at])
            .sum::<f32>()
            / worths.iter().sum::<f32>();
        let majors = (0..worths.len())
            .filter(has)
            .filter(|&at| !self.parts[at].is_minor)
            .count();
        (majors > 0 && share >= if majors == 1 { 0.27 } else { 0.2 }).then_some(share)
    }

    /// A name such as `app.config.ts` or `OPS-42`, of which a part is no match.
    pub fn is_one_name(&self) -> bool {
        let inside = self.literal.trim_matches(|c: char| !c.is_alphanumeric());
        !inside.contains(|c: char| c.is_whitespace() || is_unspaced(c) || c == ',')
            && inside.contains(|c: char| !c.is_alphanumeric())
    }

    /// Whether the text holds the query as it was typed, and not within a longer word.
    pub fn stands_in(&self, text: &str) -> bool {
        let (text, literal) = (fold(text), &self.literal);
        text.match_indices(literal).any(|(at, _)| {
            let joins_before =
                literal.starts_with(is_word_char) && text[..at].ends_with(is_word_char);
            let joins_after = literal.ends_with(is_word_char)
                && text[at + literal.len()..].starts_with(is_word_char);
            !joins_before && !joins_after
        })
    }

    /// Where the sentence that has most of the query starts.
    pub fn best_place(&self, text: &str) -> usize {
        const READ_BYTES: usize = 200_000;
        let text = &text[..text.floor_char_boundary(READ_BYTES)];
        let score = |sentence: &str| {
            let held = index_terms([sentence]);
            self.parts
                .iter()
                .filter(|part| held.contains(&part.term))
                .count()
                + usize::from(self.stands_in(sentence))
        };
        let sentences = text.lines().flat_map(crate::text::sentences::sentences);
        sentences
            .min_by_key(|sentence| std::cmp::Reverse(score(sentence)))
            .map_or(0, |best| crate::text::offset_in(text, best))
    }
}

/// A user's regular expression. It ignores case, and takes time in proportion to the text.
#[derive(Debug, Clone)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(source: &str) -> Result<Self, Error> {
        let built = RegexBuilder::new(source)
            .case_insensitive(true)
            .multi_line(true)
            .crlf(true)
            .build();
        // The last line of the library's message gives the cause, and the others quote the pattern.
        let cause = |error: regex::Error| {
            error
                .to_string()
                .lines()
                .last()
                .unwrap_or_default()
                .replace("error: ", "")
        };
        built
            .map(Self)
            .map_err(|error| Error::BadPattern(cause(error)))
    }

    pub fn place_in(&self, text: &str) -> Option<usize> {
        self.0.find(text).map(|found| found.start())
    }
}
