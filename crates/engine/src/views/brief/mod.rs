//! The handover note for a chat: what the next assistant must know, in the chat's own words.
//!
//! Build a [`Chat`] from a transcript once, then call [`Chat::brief`] for each task and size.
//! `offers` gathers everything that the brief could say as items, each part of which has a worth.
//! `page` takes the parts that fit, `sections` writes them, and `frame` writes what stands around.

mod carried;
mod chat;
mod edits;
mod evidence;
mod files;
mod frame;
mod item;
mod offers;
mod opening;
mod overruled;
mod page;
mod replies;
mod requests;
mod runs;
mod section;
mod sections;
mod standings;
mod steps;
mod stop;
mod todos;
mod user_message;
mod values;

use jiff::Timestamp;

pub use carried::{BRIEF_FILE_PREFIX, pointer_to};
pub use chat::Chat;
pub use section::Section;

use super::prepared::Edits;
use crate::error::Error;
use crate::pack::{Draft, Limits, Overflow, Room, fit};
use crate::read::intent::intent_of;
use crate::redact::Redactor;
use crate::retrieve::analysis::Analysis;
use crate::source::history::History;
use crate::source::output::looks_like_error;
use crate::text::script::Language;
use crate::text::tokens::count_tokens;
use item::Item;
use page::Page;
use sections::write_sections;

/// Past this share, a note on work turns into a log.
const MAX_DISCUSSION_PERCENT: usize = 30;

/// A working tree as it is now.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repository {
    pub branch: String,
    /// Each with its status letters, as in `M src/main.rs`.
    pub uncommitted: Vec<String>,
}

/// Whom a brief is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// For an assistant that knows nothing of the chat.
    Handoff,
    /// For the same assistant after a compaction: only what summaries lose.
    Recap,
}

/// What a brief is wanted for, its limits, and what only the caller knows of the chat.
#[derive(Debug, Clone, Copy)]
pub struct BriefRequest<'a> {
    pub purpose: Purpose,
    pub task: Option<&'a str>,
    pub limits: Limits,
    /// The assistant's name.
    pub client: &'a str,
    /// The file that the chat is in.
    pub file: &'a str,
    pub last_active: Timestamp,
    pub now: Timestamp,
    pub repository: Option<&'a Repository>,
    pub edits: Edits<'a>,
    /// The keys of the bullets to leave out.
    pub hidden: &'a [String],
}

/// A finished brief.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Brief {
    /// The text is empty for a recap with nothing to say.
    pub text: String,
    pub tokens: usize,
    pub language: Language,
    /// Where each thing in the text comes from, in its order.
    pub lines: Vec<BriefLine>,
}

/// One thing that a brief says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BriefLine {
    /// Where it starts in the brief's text.
    pub offset: usize,
    pub section: Section,
    pub source: LineSource,
}

/// What a person's edit of a [`BriefLine`] refers to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LineSource {
    /// It quotes the line at this place among the lines of [`Chat::analysis`].
    Line(usize),
    /// It quotes no line, and belongs to the bullet with this key.
    Bullet(String),
}

impl Chat {
    /// Builds the patterns that a process's first brief needs, which takes as long as reading 5 MB.
    pub fn warm_up() {
        const SAMPLE: &str = "We moved the test to port 7002.";
        _ = Redactor::studying(SAMPLE);
        _ = count_tokens(SAMPLE);
        _ = intent_of(SAMPLE);
        _ = looks_like_error(SAMPLE);
        _ = History::parse(SAMPLE).map(Analysis::new);
    }

    /// Writes the brief. It fails if the limits have no room even for the user's last request.
    pub fn brief(&self, request: &BriefRequest<'_>) -> Result<Brief, Error> {
        let items = self.offers(request);
        let mut draft = BriefDraft::new(self, request, &items);
        let fitted = fit(&mut draft, Room::new(request.limits))?;
        Ok(Brief {
            text: fitted.text,
            tokens: fitted.size.tokens,
            language: self.language,
            lines: fitted.details,
        })
    }
}

/// A filled page, with what is needed to write it out.
struct BriefDraft<'a> {
    chat: &'a Chat,
    request: &'a BriefRequest<'a>,
    head: String,
    /// The head and the foot of an empty page, whose foot is the longest that there can be.
    frame: String,
    page: Page<'a>,
}

impl<'a> BriefDraft<'a> {
    fn new(chat: &'a Chat, request: &'a BriefRequest<'a>, items: &'a [Item]) -> Self {
        let discussion_percent = if chat.is_all_talk() {
            100
        } else {
            MAX_DISCUSSION_PERCENT
        };
        let mut page = Page::new(items, chat.language, request.limits, discussion_percent);
        let head = chat.head(request);
        let frame = format!("{head}{}", chat.foot(request, &page));
        page.fill_within(&frame);
        Self {
            chat,
            request,
            head,
            frame,
            page,
        }
    }

    fn last_request(&self) -> Option<&Item> {
        let mut items = self.page.items().iter();
        items.rfind(|item| item.section == Section::LastRequest)
    }

    /// The error that says how large the smallest useful brief would be.
    fn no_room(&self) -> Error {
        let request = self.last_request().map_or("", |item| &item.parts[0].text);
        let smallest = format!("{}\n\n## Last request\n- [00] “{request}” ", self.frame);
        Error::NoRoom {
            tokens: count_tokens(&smallest),
            chars: smallest.chars().count(),
        }
    }
}

impl Draft for BriefDraft<'_> {
    type Details = Vec<BriefLine>;
    type Error = Error;

    fn render(&mut self) -> Result<(String, Vec<BriefLine>), Error> {
        let mut text = self.head.clone();
        let lines = write_sections(&self.page, self.chat.language, &mut text);
        if self.request.purpose == Purpose::Recap && lines.is_empty() {
            return Ok((String::new(), lines));
        }
        let shows_request = lines
            .iter()
            .any(|line| line.section == Section::LastRequest);
        if self.last_request().is_some() && !shows_request {
            return Err(self.no_room());
        }
        text += &self.chat.foot(self.request, &self.page);
        Ok((text, lines))
    }

    fn give_back(&mut self, _: Overflow) -> Result<(), Error> {
        if self.page.give_back_newest() {
            Ok(())
        } else {
            Err(self.no_room())
        }
    }
}
