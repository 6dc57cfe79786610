//! The handover note for a chat: the story of the work in the chat's own words, and then its state.
//!
//! Build a [`Chat`] from a transcript once, then call [`Chat::brief`] for each task and size.
//!
//! 1. `talk` splits the transcript into messages and sentences.
//! 2. `selector` scores each sentence with a fitted model.
//! 3. `story` offers the sentences, and `state` what the tool calls show. Some offers have a claim
//!    to room, as the last request has.
//! 4. `page` takes the claims and then the best sentences, and writes them. `frame` writes what
//!    stands around them.

mod edits;
mod frame;
mod page;
mod request;
mod selector;
mod state;
mod story;
pub(crate) mod talk;

pub use page::ground::Ground;
pub use page::writing::{BriefLine, LineSource};
pub use request::{BriefRequest, Purpose};
use selector::Quotable;
pub use selector::WordingScores;
pub use state::Repository;
pub use talk::pointer::{BRIEF_FILE_PREFIX, pointer_to};

use crate::error::Error;
use crate::pack::{Draft, Overflow, Room, fit};
use crate::redact::Redactor;
use crate::retrieve::analysis::Analysis;
use crate::source::history::History;
use crate::source::output::looks_like_error;
use crate::source::transcript::Transcript;
use crate::text::tokens::count_tokens;
use page::Page;
use page::offers::Offers;
use talk::Talk;
use talk::said::Saying;

/// A finished brief.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Brief {
    pub text: String,
    pub tokens: usize,
    /// Where each thing in the text comes from, in its order.
    pub lines: Vec<BriefLine>,
}

/// Everything about a transcript that does not depend on a brief's task or size.
#[derive(Debug)]
pub struct Chat {
    talk: Talk,
    /// The selector's score for each sentence.
    worths: Vec<f32>,
}

impl Chat {
    /// Fails if the user said nothing in the transcript.
    pub fn new(transcript: &Transcript) -> Result<Self, Error> {
        let talk = Talk::new(transcript)?;
        Ok(Self {
            worths: selector::worths(&talk),
            talk,
        })
    }

    /// Builds the patterns that a process's first brief needs, which takes as long as reading 5 MB.
    pub fn warm_up() {
        const SAMPLE: &str = "We moved the test to port 7002.";
        _ = Redactor::studying(SAMPLE);
        _ = count_tokens(SAMPLE);
        _ = looks_like_error(SAMPLE);
        _ = History::parse(SAMPLE).map(Analysis::new);
        selector::warm_up();
    }

    /// The redacted messages, which a brief's quotations point into.
    pub fn analysis(&self) -> &Analysis {
        &self.talk.analysis
    }

    /// How a brief cites a line, such as `[3]`.
    pub fn citation_at(&self, segment: usize) -> String {
        self.talk.citation_at(segment).to_string()
    }

    /// Writes the brief. It fails if the limits have no room even for the user's last request.
    pub fn brief(&self, request: &BriefRequest<'_>) -> Result<Brief, Error> {
        let offers = self.offers(request);
        let mut draft = BriefDraft::new(&self.talk, request, &offers);
        let fitted = fit(&mut draft, Room::new(request.limits))?;
        Ok(Brief {
            text: fitted.text,
            tokens: fitted.size.tokens,
            lines: fitted.details,
        })
    }

    fn offers(&self, request: &BriefRequest<'_>) -> Offers<'_> {
        let talk = &self.talk;
        let mut offers = story::offer(talk, &self.worths);
        if let Some(task) = request.task {
            story::evidence::add_claims(talk, task, request.limits, &mut offers);
        }
        match request.purpose {
            Purpose::Handoff => state::offer_ending(talk, &mut offers),
            // The assistant already has its own summary.
            Purpose::Recap => {
                for (place, part) in offers.parts[..talk.sentences.len()].iter_mut().enumerate() {
                    part.is_withheld = talk.message_of(place).kind() == Saying::Summary;
                }
            }
        }
        state::offer(talk, request.repository, request.edits.removed, &mut offers);
        edits::apply(talk, request.edits, request.hidden, &mut offers);
        offers
    }
}

/// What the code that fits the selector needs.
impl Chat {
    /// The sentences that the selector chooses among.
    pub fn quotables(&self) -> impl Iterator<Item = Quotable<'_>> {
        let sentences = self.talk.sentences.iter().enumerate();
        sentences.map(|(place, sentence)| Quotable {
            text: self.talk.text_of(place),
            tokens: sentence.tokens,
            wording: &sentence.wording,
            is_talk: self.talk.message_of(place).kind().is_talk(),
            is_typed: self.talk.is_typed(place),
        })
    }

    /// Calls `visit` with the named features of each sentence, given the scores of its wording.
    pub fn for_each_features(
        &self,
        scores: &[WordingScores],
        visit: impl FnMut(&[(&'static str, f32)]),
    ) {
        selector::for_each_sentence(&self.talk, scores, visit);
    }

    /// Replaces the shipped model's score for each sentence, so that another can be measured.
    pub fn set_worths(&mut self, worths: Vec<f32>) {
        self.worths = worths;
    }
}

/// A filled page, with what is needed to write it out.
struct BriefDraft<'a> {
    talk: &'a Talk,
    request: &'a BriefRequest<'a>,
    head: String,
    page: Page<'a>,
}

impl<'a> BriefDraft<'a> {
    fn new(talk: &'a Talk, request: &'a BriefRequest<'a>, offers: &'a Offers<'a>) -> Self {
        let mut page = Page::new(offers, talk.language, Room::new(request.limits));
        let head = talk.head(request);
        page.fill_within(&format!("{head}{}", talk.shortest_foot(request)));
        Self {
            talk,
            request,
            head,
            page,
        }
    }

    /// The parts that could quote the last request.
    fn last_request(&self) -> impl Iterator<Item = usize> {
        let parts = &self.page.offers.parts;
        (0..parts.len())
            .filter(|&part| parts[part].has_claim(Ground::LastRequest) && !parts[part].is_withheld)
    }

    /// The error that says how large the smallest useful brief would be.
    fn no_room(&self) -> Error {
        let request = self
            .last_request()
            .next()
            .map_or("", |part| &self.page.offers.parts[part].text);
        let foot = self.talk.foot(self.request, &self.page);
        let smallest = format!(
            "{}\n\n## Last request\n- [00] “{request}” {foot}",
            self.head
        );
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
        let has_request = self.last_request().next().is_some();
        if has_request && !self.last_request().any(|part| self.page.has(part)) {
            return Err(self.no_room());
        }
        let mut text = self.head.clone();
        let lines = self.page.write(&mut text);
        text += &self.talk.foot(self.request, &self.page);
        Ok((text, lines))
    }

    fn give_back(&mut self, overflow: Overflow) -> Result<(), Error> {
        if self.page.give_back(overflow.excess) {
            Ok(())
        } else {
            Err(self.no_room())
        }
    }
}
