//! Tells whether an error was met in a past session, and quotes what followed it there.
//!
//! Nobody has asked, so it is not enough that a session is likely: it must hold the error itself.

use rustc_hash::FxHashSet;

use super::page::{Heading, PastPage, write_page};
use crate::pack::Limits;
use crate::retrieve::past::{Findings, PastPassage};
use crate::source::chunk::{PieceKind, SessionNumber};
use crate::source::output::{error_lines, looks_like_error};
use crate::text::terms::terms;

/// Only this much of a prompt or of an output is looked through.
const MAX_TEXT_BYTES: usize = 8 << 10;
/// A line with fewer terms, such as "build failed", could be any error.
const MIN_TERMS: usize = 4;
/// An error is the same if this share of its terms, in percent, comes back. A path may differ.
const MIN_SHARED_PERCENT: usize = 80;

/// The line of a prompt or of a command's output that tells of an error, if one is distinct enough.
pub fn error_in(text: &str) -> Option<String> {
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let is_distinct = |line: &&str| looks_like_error(line) && terms_of(line).len() >= MIN_TERMS;
    error_lines(text)
        .lines()
        .find(is_distinct)
        .map(str::to_owned)
}

/// Line numbers and times differ from one run to the next.
fn terms_of(text: &str) -> FxHashSet<String> {
    let terms = terms(text).into_iter();
    terms
        .filter(|term| !term.starts_with(char::is_numeric))
        .collect()
}

/// What a session did about an error.
#[derive(Debug)]
pub struct Sequel<'a> {
    pub session: SessionNumber,
    findings: &'a Findings,
    /// The passage that is likeliest to hold the fix comes first.
    passages: Vec<&'a PastPassage>,
}

impl Findings {
    /// These must be the findings for `error`. Of the sessions that met it, the likeliest is taken.
    pub fn sequel_of_error(&self, error: &str) -> Option<Sequel<'_>> {
        let wanted = terms_of(error);
        let is_the_error = |passage: &&PastPassage| {
            matches!(
                self.chunks.kind_of(passage),
                PieceKind::Error | PieceKind::User
            ) && {
                let shared = terms_of(self.chunks.text_of(passage))
                    .intersection(&wanted)
                    .count();
                100 * shared >= MIN_SHARED_PERCENT * wanted.len()
            }
        };
        self.sessions().into_iter().find_map(|best| {
            let mut own: Vec<&(PastPassage, f32)> = self.passages.iter().collect();
            own.retain(|(passage, _)| passage.chunk.session() == best.session());
            let errors = own.iter().map(|(passage, _)| passage).filter(is_the_error);
            let met_at = errors.map(|passage| (passage.chunk, passage.piece)).min()?;
            own.retain(|(passage, _)| {
                let is_setback = matches!(
                    self.chunks.kind_of(passage),
                    PieceKind::Error | PieceKind::Failed | PieceKind::Declined
                );
                (passage.chunk, passage.piece) > met_at && !is_setback
            });
            own.sort_by(|a, b| b.1.total_cmp(&a.1));
            (!own.is_empty()).then(|| Sequel {
                session: best.session(),
                findings: self,
                passages: own.into_iter().map(|(passage, _)| passage).collect(),
            })
        })
    }
}

impl Sequel<'_> {
    pub fn write(&self, headings: &[Heading], limits: Limits) -> PastPage {
        write_page(
            &self.findings.chunks,
            headings,
            self.passages.iter().copied(),
            limits,
        )
    }
}
