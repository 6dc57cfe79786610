//! Splits a message into the pieces that a brief may quote: sentences, rows of tables, and short
//! stretches of code.

use std::ops::Range;

use crate::fitted::wording::Wording;
use crate::read::intent::Intent;
use crate::source::history::{History, Kind};
use crate::text::sentences::{opens_with_list_number, sentences};
use crate::text::span_in;
use crate::text::tokens::count_tokens;

/// One line of code says little, so lines are kept together until they have this many bytes.
const CODE_PIECE_BYTES: usize = 240;
/// A longer line in bold is a statement, and no heading.
const MAX_BOLD_HEADING_BYTES: usize = 90;

/// How a piece of a message is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Prose,
    Heading,
    ListItem,
    TableRow,
    Code,
}

/// The least of a message that is quoted.
#[derive(Debug)]
pub(crate) struct Sentence {
    /// Where it stands in the history's text.
    pub(crate) span: Range<usize>,
    pub(crate) segments: Range<usize>,
    pub(crate) message: usize,
    /// The number of its line in the history.
    pub(crate) line: u32,
    /// Its number within that line, from 0.
    pub(crate) place_in_line: usize,
    pub(crate) form: Form,
    pub(crate) tokens: usize,
    /// How many sentences back its heading stands, or the line with a colon that introduces it.
    pub(crate) heading_distance: Option<usize>,
    /// It takes in the words of that heading.
    pub(crate) wording: Wording,
    /// This is judged only for the user's prose.
    pub(crate) intent: Intent,
}

/// A piece of a line, or some lines of code.
struct Piece {
    span: Range<usize>,
    segments: Range<usize>,
    form: Form,
}

/// What can be quoted of a message. Fences and rules of dashes cannot.
pub(super) fn sentences_of(history: &History, message: usize) -> Vec<Sentence> {
    let is_users = history.turns[message].is_human();
    let mut found: Vec<Sentence> = Vec::new();
    let mut heading: Option<(usize, &str)> = None;
    for Piece {
        span,
        segments,
        form,
    } in pieces_of(history, message)
    {
        let text = &history.text()[span.clone()];
        let line = history.segments[segments.start].label.line;
        let before = found.last().filter(|before| before.line == line);
        let mut wording = Wording::of(text);
        let is_judged = is_users && !matches!(form, Form::Code | Form::TableRow);
        let intent = if is_judged {
            Intent::of(&wording)
        } else {
            Intent::default()
        };
        let heading_distance = heading.map(|(place, _)| found.len() - place);
        if let Some((_, words)) = heading {
            wording = wording.under(words);
        }
        if form == Form::Heading || ends_with_colon(text) {
            heading = Some((found.len(), text));
        }
        found.push(Sentence {
            span,
            segments,
            message,
            line,
            place_in_line: before.map_or(0, |before| before.place_in_line + 1),
            form: before.map_or(form, |before| before.form),
            tokens: count_tokens(text),
            heading_distance,
            wording,
            intent,
        });
    }
    found
}

pub(crate) fn ends_with_colon(sentence: &str) -> bool {
    sentence.trim_end_matches('*').ends_with([':', '：'])
}

pub(crate) fn is_question(sentence: &str) -> bool {
    sentence.trim_end_matches('*').ends_with(['?', '？'])
}

fn pieces_of(history: &History, message: usize) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    for index in history.turns[message].segments.clone() {
        let text = words_of(history, index);
        let piece = |text: &str, form| Piece {
            span: span_in(history.text(), text),
            segments: index..index + 1,
            form,
        };
        match history.segments[index].kind {
            Kind::Fence => {}
            Kind::Code => add_code(&mut pieces, piece(text, Form::Code)),
            _ if !text.contains(|c: char| c.is_alphanumeric() || !c.is_ascii()) => {}
            Kind::Table => pieces.push(piece(text.trim(), Form::TableRow)),
            Kind::Prose | Kind::Header => {
                let form = form_of(text.trim());
                let words = without_heading_marks(text.trim());
                pieces.extend(sentences(words).map(|sentence| piece(sentence, form)));
            }
        }
    }
    pieces
}

/// A segment as it was written, with any label of its own but without that of its message.
fn words_of(history: &History, index: usize) -> &str {
    let written = &history.text()[history.segments[index].span.clone()];
    if history.turn_of(index).segments.start != index {
        return written;
    }
    written.split_once(": ").map_or(written, |(_, words)| words)
}

fn add_code(pieces: &mut Vec<Piece>, line: Piece) {
    match pieces.last_mut() {
        Some(last)
            if last.form == Form::Code
                && last.segments.end == line.segments.start
                && last.span.len() < CODE_PIECE_BYTES =>
        {
            last.span.end = line.span.end;
            last.segments.end = line.segments.end;
        }
        _ => pieces.push(line),
    }
}

fn without_heading_marks(line: &str) -> &str {
    line.trim_start_matches('#')
        .strip_prefix(' ')
        .unwrap_or(line)
}

fn form_of(line: &str) -> Form {
    let is_bold = line.starts_with("**")
        && line.trim_end_matches([':', '：']).ends_with("**")
        && line.len() <= MAX_BOLD_HEADING_BYTES;
    if is_bold || without_heading_marks(line).len() < line.len() {
        Form::Heading
    } else if opens_with_list_number(line)
        || ["- ", "* ", "• "].iter().any(|mark| line.starts_with(mark))
    {
        Form::ListItem
    } else {
        Form::Prose
    }
}
