//! The things that a brief could say: each bullet is an item, whose parts are taken one by one.

use super::Section;
use super::chat::Sentence;

/// The worth of a line of our own.
const NOTE_WORTH: f32 = 7.0;
/// An item of this urgency leads its section.
pub(super) const MOST_URGENT: usize = usize::MAX;
/// A part worth less than this is noise, however much room there is.
pub(super) const MIN_WORTH: f32 = 1.5;

/// Whose words a part holds, which decides how it is set off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    User,
    /// The assistant's question that the user was answering.
    Asked,
    Assistant,
    /// Our own words, a command or its output.
    Plain,
    /// One name of several.
    Listed,
}

/// The least that is kept or left out.
#[derive(Debug, Clone)]
pub(super) struct Part {
    pub(super) voice: Voice,
    pub(super) text: String,
    /// Parts whose places do not follow each other have something left out between them.
    pub(super) place: usize,
    pub(super) starts_line: bool,
    /// How much it tells the next assistant, from 0 to about 10.
    pub(super) worth: f32,
    /// It is taken first, within its section's share.
    pub(super) is_essential: bool,
    /// The part of the same item without which it means nothing.
    pub(super) needs: Option<usize>,
    /// The line of the chat that it comes from.
    pub(super) segment: Option<usize>,
    pub(super) is_pinned: bool,
    /// Our own words on it, written after the quotation.
    pub(super) remark: String,
}

impl Part {
    pub(super) fn new(voice: Voice, text: impl Into<String>, worth: f32) -> Self {
        Self {
            voice,
            text: text.into(),
            place: 0,
            starts_line: false,
            worth,
            is_essential: false,
            needs: None,
            segment: None,
            is_pinned: false,
            remark: String::new(),
        }
    }

    /// A part that quotes a sentence of the chat.
    pub(super) fn quoting(voice: Voice, sentence: &Sentence<'_>, worth: f32) -> Self {
        Self {
            place: sentence.place,
            starts_line: sentence.starts_line,
            segment: Some(sentence.segment),
            ..Self::new(voice, sentence.text, worth)
        }
    }

    pub(super) fn essential(self) -> Self {
        Self {
            is_essential: true,
            ..self
        }
    }
}

/// One bullet.
#[derive(Debug, Clone)]
pub(super) struct Item {
    pub(super) section: Section,
    /// The number of the user's message that it comes from or answers; 0 for an earlier chat.
    pub(super) turn: Option<usize>,
    /// Its place among the things from earlier chats, from 1.
    pub(super) earlier_place: usize,
    /// Its rank among its section's essentials, which the newest usually lead.
    pub(super) urgency: usize,
    /// This is written before whichever parts are kept.
    pub(super) lead: String,
    pub(super) parts: Vec<Part>,
}

impl Item {
    pub(super) fn new(section: Section, turn: Option<usize>, parts: Vec<Part>) -> Self {
        Self {
            section,
            turn,
            earlier_place: 0,
            urgency: turn.unwrap_or_default(),
            lead: String::new(),
            parts,
        }
    }

    /// An essential line of our own.
    pub(super) fn note(section: Section, turn: Option<usize>, text: impl Into<String>) -> Self {
        Self::new(
            section,
            turn,
            vec![Part::new(Voice::Plain, text, NOTE_WORTH).essential()],
        )
    }

    /// The text that stands for the item in an edit, when it quotes no line of the chat.
    pub(super) fn key(&self) -> String {
        match self.parts.first() {
            Some(first) if self.lead.is_empty() => first.text.clone(),
            _ => self.lead.clone(),
        }
    }

    /// The start of its bullet, up to its first part.
    pub(super) fn opening(&self) -> String {
        let citation = match (self.turn, self.earlier_place) {
            (None, _) => String::new(),
            (Some(turn), 0) => format!("[{turn}] "),
            (Some(turn), place) => format!("[{turn}.{place}] "),
        };
        format!("\n- {citation}{}", self.lead)
    }
}
