//! Takes the offered passages that fit, and writes them by session and in the order they were said.

use std::convert::Infallible;

use rustc_hash::FxHashSet;

use crate::pack::{Draft, Limits, Overflow, Room, Size, fit, give_back_newest, take_until_full};
use crate::retrieve::past::{PastPassage, ReadChunks};
use crate::source::chunk::{ChunkId, ChunkPiece, PieceKind, SessionNumber, passages_of};

/// After this many passages in a row have not fitted, the page is full.
const MAX_MISFITS: usize = 12;
/// A quotation's turn and kind take about this much.
const LABEL_SIZE: Size = Size {
    tokens: 5,
    chars: 16,
};
/// This stands where a part of a message is left out.
const GAP: &str = "…";

/// What is quoted of one message or call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quotation {
    pub turn: u32,
    pub kind: PieceKind,
    pub text: String,
}

/// What is quoted of one session.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QuotedSession {
    pub session: SessionNumber,
    pub quotations: Vec<Quotation>,
}

/// A finished text about past sessions.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PastPage {
    pub text: String,
    pub sessions: Vec<QuotedSession>,
}

/// A session that a page may quote, with the line that would stand above it.
#[derive(Debug, Clone)]
pub struct Heading {
    pub session: SessionNumber,
    pub text: String,
}

/// Every passage of a chunk, in order.
pub(super) fn passages_in(chunks: &ReadChunks, chunk: ChunkId) -> Vec<PastPassage> {
    let mut passages = Vec::new();
    for (piece, ChunkPiece(_, text)) in chunks.0[&chunk].pieces.iter().enumerate() {
        let spans = passages_of(text).into_iter();
        passages.extend(spans.map(|span| PastPassage { chunk, piece, span }));
    }
    passages
}

/// Writes the `offers` that fit, of which the first is wanted most. The sessions come in the order
/// of `headings`.
pub(super) fn write_page<'a>(
    chunks: &'a ReadChunks,
    headings: &'a [Heading],
    offers: impl IntoIterator<Item = &'a PastPassage>,
    limits: Limits,
) -> PastPage {
    let mut room = Room::new(limits);
    let mut page = Page {
        chunks,
        headings,
        taken: Vec::new(),
    };
    let mut opened = FxHashSet::default();
    take_until_full(offers, MAX_MISFITS, |passage| {
        let session = passage.chunk.session();
        let mut size = room.size_of(chunks.text_of(passage)) + LABEL_SIZE;
        if !opened.contains(&session)
            && let Some(heading) = headings.iter().find(|heading| heading.session == session)
        {
            size += room.size_of_line(&heading.text);
        }
        let fits = room.take(size);
        if fits {
            opened.insert(session);
            page.taken.push((passage, size));
        }
        fits
    });
    let Ok(fitted) = fit(&mut page, Room::new(limits));
    PastPage {
        text: fitted.text,
        sessions: fitted.details,
    }
}

struct Page<'a> {
    chunks: &'a ReadChunks,
    headings: &'a [Heading],
    /// The passages in the order in which they were taken, each with its estimated size.
    taken: Vec<(&'a PastPassage, Size)>,
}

impl Page<'_> {
    fn quotations_of(&self, session: SessionNumber) -> Vec<Quotation> {
        let taken = self.taken.iter().map(|&(passage, _)| passage);
        let mut passages: Vec<&PastPassage> = taken
            .filter(|passage| passage.chunk.session() == session)
            .collect();
        passages.sort_by_key(|passage| (passage.chunk, passage.piece, passage.span.start));
        let pieces = passages.chunk_by(|a, b| (a.chunk, a.piece) == (b.chunk, b.piece));
        pieces.map(|passages| self.quote(passages)).collect()
    }

    /// Joins passages of one piece, and marks what is left out around them.
    fn quote(&self, passages: &[&PastPassage]) -> Quotation {
        let ChunkPiece(kind, whole) = self.chunks.piece_of(passages[0]);
        let mut text = String::new();
        let mut quoted_until = 0;
        for passage in passages {
            match &whole[quoted_until..passage.span.start] {
                between if between.trim().is_empty() => text += between,
                _ => text.extend([" ", GAP, " "]),
            }
            text += &whole[passage.span.clone()];
            quoted_until = passage.span.end;
        }
        if quoted_until < whole.len() {
            text.extend([" ", GAP]);
        }
        Quotation {
            turn: passages[0].chunk.position().turn,
            kind: *kind,
            text: text.trim_start().to_owned(),
        }
    }
}

/// Every further line is indented, so that stored text cannot pass for a heading or a turn.
fn write_quotation(quotation: &Quotation, text: &mut String) {
    *text += &format!("[{}] {}: ", quotation.turn, quotation.kind.name());
    let lines = quotation
        .text
        .lines()
        .filter(|line| !line.trim().is_empty());
    *text += &lines.collect::<Vec<_>>().join("\n  ");
    text.push('\n');
}

impl Draft for Page<'_> {
    type Details = Vec<QuotedSession>;
    type Error = Infallible;

    fn render(&mut self) -> Result<(String, Vec<QuotedSession>), Infallible> {
        let mut text = String::new();
        let mut sessions = Vec::new();
        for heading in self.headings {
            let quotations = self.quotations_of(heading.session);
            if quotations.is_empty() {
                continue;
            }
            text.extend(["\n", &heading.text, "\n"]);
            for quotation in &quotations {
                write_quotation(quotation, &mut text);
            }
            sessions.push(QuotedSession {
                session: heading.session,
                quotations,
            });
        }
        Ok((text.trim().to_owned(), sessions))
    }

    fn give_back(&mut self, overflow: Overflow) -> Result<(), Infallible> {
        give_back_newest(&mut self.taken, overflow.excess);
        Ok(())
    }
}
