//! A search's words, and how well a note answers them. No character of a query is syntax.

use std::cmp::Reverse;
use std::ops::Range;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;

use crate::error::Error;
use crate::text::script::{fold, is_unspaced, is_word_char, one_spelling};
use crate::text::sentences::sentences;
use crate::text::terms::{
    for_each_word, index_terms, is_glyph, is_stop_word, shortened, terms, terms_of_word,
};
use crate::text::{offset_in, span_in};

/// The parts that a note has must fit the bits of a `u32`, and each costs a look-up in the index.
const MAX_PARTS: usize = 24;
/// The parts are chosen among this many of a long query's first terms.
const MAX_TERMS_READ: usize = MAX_PARTS * 4;
/// A note with less than this share of a query is noise. One word alone has to carry more.
const MIN_SHARE: f32 = 0.2;
const MIN_SHARE_OF_ONE_WORD: f32 = 0.27;
/// The best sentence is looked for in only this much of a text.
const MAX_READ_BYTES: usize = 200_000;
/// These stems say that something is being asked, and not what.
const ASKING: &str = "tell know rememb recal pleas find search anyth someth current now latest use \
    decid say 用 存 放 做 叫 选 找";
/// These characters serve the grammar of a question, though they are no stop words.
const QUESTION_GRAMMAR: &str = "里多少为";

/// What a term does in a query.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum PartKind {
    Word,
    /// Two Chinese characters side by side.
    Pair,
    /// A word that only asks or only serves the grammar, or one character of a pair. It adds to a
    /// match, and cannot make one.
    Minor,
}

/// One term of a query.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub term: String,
    kind: PartKind,
}

impl Part {
    /// Its worth where `found` of `all` notes have it.
    pub fn worth(&self, found: usize, all: usize) -> f32 {
        let rarity = (1.0 + all as f32 / found.max(1) as f32).ln() + 1.0;
        // A term that no note has counts against every note, so it weighs less. Most pairs of
        // Chinese characters that no note has merely straddle two words.
        let weight = match (self.kind, found) {
            (PartKind::Word, 0) => 0.7,
            (PartKind::Word, _) => 1.0,
            (PartKind::Pair, 0) => 0.25,
            (PartKind::Pair, _) => 0.7,
            (PartKind::Minor, 0) => 0.0,
            (PartKind::Minor, _) => 0.2,
        };
        rarity * weight
    }
}

fn is_pair(term: &str) -> bool {
    term.starts_with(is_unspaced) && !is_glyph(term)
}

/// Whether a term has a character of Chinese grammar. Some Latin letters are stop words too, as
/// the "a" of "a port" is, but they say nothing of a word that holds them.
fn is_grammar(term: &str) -> bool {
    let mut glyphs = term.chars().filter(|&c| is_unspaced(c));
    glyphs.any(|c| is_stop_word(c.encode_utf8(&mut [0; 4])) || QUESTION_GRAMMAR.contains(c))
}

fn is_minor(term: &str) -> bool {
    ASKING.split(' ').any(|word| word == term) || is_grammar(term)
}

/// Whether `glyph` is half of a pair among `terms` that may be a word, and so is counted already.
fn is_within_a_word(glyph: &str, terms: &[String]) -> bool {
    terms
        .iter()
        .any(|pair| is_pair(pair) && !is_grammar(pair) && pair.contains(glyph))
}

/// What a person or an assistant searches a notebook for.
#[derive(Debug, Clone)]
pub struct Query {
    /// The parts that can make a match stand before the minor ones.
    pub parts: Vec<Part>,
    /// The query as it was typed, folded for comparing.
    literal: String,
}

impl Query {
    /// Reads any text as a query.
    pub fn new(text: &str) -> Self {
        let mut distinct: Vec<String> = terms(text).into_iter().map(shortened).collect();
        let mut seen = FxHashSet::default();
        distinct.retain(|term| seen.insert(term.clone()));
        // In a query of minor words alone, those words are what is wanted.
        let has_subject = distinct.iter().any(|term| !is_minor(term));

        let mut parts = Vec::new();
        for term in &distinct {
            let kind = if has_subject && is_minor(term) {
                PartKind::Minor
            } else if is_pair(term) {
                PartKind::Pair
            } else if is_glyph(term) && is_within_a_word(term, &distinct) {
                PartKind::Minor
            } else {
                PartKind::Word
            };
            let term = term.clone();
            parts.push(Part { term, kind });
            if parts.len() == MAX_TERMS_READ {
                break;
            }
        }
        parts.sort_by_key(|part| part.kind == PartKind::Minor);
        parts.truncate(MAX_PARTS);
        Self {
            parts,
            literal: fold(text.trim()),
        }
    }

    /// The share of the query that a note has, or nothing if that is too little to be more than
    /// noise. `worths` has a number for each part, and `matched` a bit.
    pub fn share(&self, worths: &[f32], matched: u32) -> Option<f32> {
        let least = match self.major_parts_among(matched) {
            1 => MIN_SHARE_OF_ONE_WORD,
            _ => MIN_SHARE,
        };
        let share = self.share_however_small(worths, matched)?;
        (share >= least).then_some(share)
    }

    /// As [`Self::share`], but it gives nothing only for a note that has minor parts alone.
    pub fn share_however_small(&self, worths: &[f32], matched: u32) -> Option<f32> {
        if self.major_parts_among(matched) == 0 {
            return None;
        }
        let matched_parts = (0..worths.len()).filter(|at| (matched >> at) & 1 == 1);
        let matched_worth: f32 = matched_parts.map(|at| worths[at]).sum();
        Some(matched_worth / worths.iter().sum::<f32>())
    }

    fn major_parts_among(&self, matched: u32) -> usize {
        let parts = self.parts.iter().enumerate();
        parts
            .filter(|(at, part)| (matched >> at) & 1 == 1 && part.kind != PartKind::Minor)
            .count()
    }

    /// Whether the query is one name, such as `app.config.ts` or `OPS-42`, of which a part is no
    /// match.
    pub fn is_one_name(&self) -> bool {
        let inside = self.literal.trim_matches(|c: char| !c.is_alphanumeric());
        !inside.contains(|c: char| c.is_whitespace() || is_unspaced(c) || c == ',')
            && inside.contains(|c: char| !c.is_alphanumeric())
    }

    /// Whether the text holds the query as it was typed, and not within a longer word.
    pub fn stands_in(&self, text: &str) -> bool {
        let text = fold(text);
        let literal = &self.literal;
        text.match_indices(literal).any(|(at, _)| {
            let joins_before =
                literal.starts_with(is_word_char) && text[..at].ends_with(is_word_char);
            let joins_after = literal.ends_with(is_word_char)
                && text[at + literal.len()..].starts_with(is_word_char);
            !joins_before && !joins_after
        })
    }

    /// The words of a text that match, in order and without overlap, for a display to highlight.
    /// The query's last word also matches a longer one, since it may be only half typed.
    pub fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        let is_wanted = |term: &String| {
            let mut parts = self.parts.iter();
            parts.any(|part| part.kind != PartKind::Minor && part.term == *term)
        };
        let last_word = self.literal.rsplit(|c| !is_word_char(c)).next();
        let half_typed = last_word.filter(|word| word.len() > 1 && !is_stop_word(word));
        let mut places: Vec<Range<usize>> = Vec::new();
        for_each_word(text, |word| {
            let is_begun = half_typed.is_some_and(|start| fold(word).starts_with(start));
            if !is_begun && !terms_of_word(word).iter().any(is_wanted) {
                return;
            }
            let span = span_in(text, word);
            match places.last_mut() {
                Some(last) if span.start <= last.end => last.end = span.end,
                _ => places.push(span),
            }
        });
        places
    }

    /// Where the sentence that has most of the query starts.
    pub fn best_place(&self, text: &str) -> usize {
        let text = &text[..text.floor_char_boundary(MAX_READ_BYTES)];
        let score = |sentence: &str| {
            let held = index_terms([sentence]);
            let parts = self.parts.iter().filter(|part| held.contains(&part.term));
            parts.count() + usize::from(self.stands_in(sentence))
        };
        // Of sentences that score alike, `min_by_key` gives the first.
        text.lines()
            .flat_map(sentences)
            .min_by_key(|sentence| Reverse(score(sentence)))
            .map_or(0, |best| offset_in(text, best))
    }
}

/// A user's regular expression. It ignores case, and takes time in proportion to the text.
#[derive(Debug, Clone)]
pub struct Pattern {
    as_typed: Regex,
    /// The expression in [`one_spelling`]. One that is all ASCII needs none.
    respelt: Option<Regex>,
}

impl Pattern {
    /// Compiles the expression, or says what is wrong with it.
    pub fn new(source: &str) -> Result<Self, Error> {
        let as_typed = compiled(source).map_err(|error| Error::BadPattern(cause_of(&error)))?;
        // Respelling can turn a range of characters round, which leaves only the typed form.
        let respelt = if source.is_ascii() {
            None
        } else {
            compiled(&one_spelling(source)).ok()
        };
        Ok(Self { as_typed, respelt })
    }

    /// Where the first match starts. In a text with decomposed letters, it may start a bit later.
    pub fn place_in(&self, text: &str) -> Option<usize> {
        if let Some(found) = self.as_typed.find(text) {
            return Some(found.start());
        }
        let respelt = self.respelt.as_ref().filter(|_| !text.is_ascii())?;
        let found = respelt.find(&one_spelling(text))?.start();
        Some(text.floor_char_boundary(found))
    }
}

fn compiled(source: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(source)
        .case_insensitive(true)
        .multi_line(true)
        .crlf(true)
        .build()
}

/// The last line of the library's message gives the cause, and the others quote the pattern.
fn cause_of(error: &regex::Error) -> String {
    let message = error.to_string();
    let last_line = message.lines().last().unwrap_or_default();
    last_line.replace("error: ", "")
}
