//! One message of a chat, and how far the work had come when it was said.

use std::borrow::Cow;

use crate::read::substance::substance;
use crate::source::history::{Message, Role};
use crate::text::start_of;
use crate::views::brief::page::citation::Citation;

/// This much of a message's start is enough to tell how much it says.
const OPENING_BYTES: usize = 600;
/// A message of less substance, such as "go on", asks for nothing new.
const MIN_REQUEST_SUBSTANCE: usize = 2;

/// What kind of message something is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Saying {
    /// The user asks for something new.
    Request,
    /// The user urges the assistant on, answers it, or corrects it while it works.
    Nudge,
    Reply,
    /// A plan that the user approved.
    Plan,
    /// A plan that the user has not approved.
    Proposal,
    Summary,
    /// What a subagent reported.
    Report,
    /// The values that an earlier brief stated. They are replayed, and never quoted.
    Recalled,
}

impl Saying {
    pub(crate) fn is_users(self) -> bool {
        matches!(self, Self::Request | Self::Nudge)
    }

    /// Whether the user or the assistant said it to the other.
    pub(crate) fn is_talk(self) -> bool {
        self.is_users() || self == Self::Reply
    }
}

/// The work that a session has done up to some point.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) calls: usize,
    pub(crate) edits: usize,
    pub(crate) commits: usize,
    /// How many calls had been made when the latest failure came, with that one.
    pub(crate) calls_at_last_failure: usize,
}

/// What is known of a message besides its words.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Occasion {
    pub(crate) kind: Saying,
    pub(crate) citation: Citation,
    pub(crate) progress: Progress,
    /// The user stopped the assistant in order to say it.
    pub(crate) breaks_in: bool,
    /// An earlier brief listed words of it among the rules.
    pub(crate) held_rule: bool,
}

/// One message.
pub(super) struct Said<'a> {
    pub(super) occasion: Occasion,
    pub(super) text: Cow<'a, str>,
}

impl<'a> Said<'a> {
    /// A message that was said before any work was done.
    pub(super) fn new(kind: Saying, citation: Citation, text: impl Into<Cow<'a, str>>) -> Self {
        Self {
            occasion: Occasion {
                kind,
                citation,
                progress: Progress::default(),
                breaks_in: false,
                held_rule: false,
            },
            text: text.into(),
        }
    }

    pub(super) fn is_users(&self) -> bool {
        self.occasion.kind.is_users()
    }

    /// Whether it has anything that a reader would see.
    pub(super) fn is_visible(&self) -> bool {
        let is_visible = |c: char| !c.is_whitespace() && !c.is_control() && c != '\u{feff}';
        self.text.contains(is_visible)
    }

    pub(super) fn message(&self) -> Message<'_> {
        let role = match self.occasion.kind {
            Saying::Request | Saying::Nudge | Saying::Recalled => Role::User,
            Saying::Report => Role::Tool,
            Saying::Reply | Saying::Plan | Saying::Proposal | Saying::Summary => Role::Assistant,
        };
        Message {
            role: Some(role),
            ..Message::note(&self.text)
        }
    }
}

/// How much the start of a message says.
pub(crate) fn opening_substance(message: &str) -> usize {
    substance(&start_of(message, OPENING_BYTES))
}

/// Whether a message of the user's says enough to be a request of its own.
pub(crate) fn asks_for_something(message: &str) -> bool {
    opening_substance(message) >= MIN_REQUEST_SUBSTANCE
}
