//! Finds the instructions that a user has had to give again in session after session.

use rustc_hash::FxHashSet;

use crate::fitted::wording::Wording;
use crate::read::cues::is_negated;
use crate::read::intent::Intent;
use crate::retrieve::past::ReadChunks;
use crate::source::chunk::{ChunkPiece, PieceKind, SessionNumber};
use crate::text::sentences::sentences;
use crate::text::terms::index_terms;
use crate::views::brief::talk::sentences::is_question;

/// An instruction counts as repeated from this many sessions on.
const MIN_SESSIONS: usize = 3;
/// Being repeated is itself a sign of a rule, so the wording need not be as clear as in a brief.
const MIN_CHANCE_OF_RULE: f32 = 0.4;
/// A longer message was pasted, or expanded from a template, and a longer sentence is no instruction.
const MAX_MESSAGE_BYTES: usize = 1000;
const MAX_SENTENCE_CHARS: usize = 200;
const MIN_TERMS: usize = 2;
/// Two sentences give one instruction if they share this much of their terms, in percent.
const MIN_SHARED_PERCENT: usize = 60;

/// An instruction, in the words in which it was first given.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RepeatedInstruction {
    pub text: String,
    pub sessions: usize,
}

/// The sentences that give one instruction.
struct Group<'a> {
    first: &'a str,
    terms: FxHashSet<String>,
    is_negated: bool,
    sessions: FxHashSet<SessionNumber>,
}

impl Group<'_> {
    fn says_the_same_as(&self, other: &Self) -> bool {
        let shared = self.terms.intersection(&other.terms).count();
        let all = self.terms.len() + other.terms.len() - shared;
        self.is_negated == other.is_negated && 100 * shared >= MIN_SHARED_PERCENT * all
    }
}

pub fn repeated_instructions(chunks: &ReadChunks) -> Vec<RepeatedInstruction> {
    let mut in_order = Vec::from_iter(&chunks.0);
    in_order.sort_by_key(|&(id, chunk)| (chunk.at, *id));
    let mut groups: Vec<Group<'_>> = Vec::new();
    for (id, chunk) in in_order {
        for sentence in chunk.pieces.iter().flat_map(instructions_in) {
            let own = Group {
                first: sentence,
                terms: index_terms([sentence]),
                is_negated: is_negated(sentence),
                sessions: FxHashSet::from_iter([id.session()]),
            };
            match groups.iter_mut().find(|group| group.says_the_same_as(&own)) {
                Some(group) => group.sessions.extend(own.sessions),
                None if own.terms.len() >= MIN_TERMS => groups.push(own),
                None => {}
            }
        }
    }
    groups.retain(|group| group.sessions.len() >= MIN_SESSIONS);
    let repeated = groups.into_iter().map(|group| RepeatedInstruction {
        text: group.first.to_owned(),
        sessions: group.sessions.len(),
    });
    repeated.collect()
}

fn instructions_in(ChunkPiece(kind, text): &ChunkPiece) -> Vec<&str> {
    if *kind != PieceKind::User || text.len() > MAX_MESSAGE_BYTES || text.starts_with('/') {
        return Vec::new();
    }
    let is_instruction = |sentence: &&str| {
        sentence.chars().count() <= MAX_SENTENCE_CHARS
            && !is_question(sentence)
            && Intent::of(&Wording::of(sentence)).rule >= MIN_CHANCE_OF_RULE
    };
    text.lines()
        .flat_map(sentences)
        .filter(is_instruction)
        .collect()
}
