//! A transcript in the making. It bounds the memory that text takes, and `calls` matches results
//! to calls.

mod calls;
mod ending;

use std::ops::Range;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use tomc_engine::{Action, Event, Receipt, Step, Transcript, start_of};
use xxhash_rust::xxh3::xxh3_64;

use super::dialogs::Dialog;
use super::plans::PlanDraft;
use super::reports;
use super::todos::TodoCall;
use super::token_uses::TokenUses;
use super::tools::ExpectedOutput;
use crate::error::{Error, Result};
use crate::limits::MAX_INPUT_BYTES;
pub(super) use ending::Ending;

/// Once a chat has passed the size limit, the texts of its older events are cut to this.
const SHORTENED_BYTES: usize = 120;
/// This many events at each end of a chat are never shortened, since a brief needs them most.
const WHOLE_AT_EACH_END: usize = 50;
/// The id for a call that has none. The next outcome given with it goes to the latest such call.
pub(super) const NO_ID: &str = "";

/// Stands for an id or a text, in far less memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(u64);

impl Fingerprint {
    pub(super) fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()))
    }
}

#[derive(Clone, Copy)]
struct KnownCall {
    position: usize,
    output: ExpectedOutput,
}

/// Every format's reader fills one of these.
#[derive(Default)]
pub(super) struct TranscriptBuilder {
    /// The chat's id, title and so on. Its events are added by [`Self::finish`].
    pub(super) header: Transcript,
    /// The time of the record that is being read, which each new event gets.
    pub(super) time: Option<Timestamp>,
    /// Where a command runs if its call does not say, for a client whose shell remembers `cd`.
    pub(super) shell_folder: Option<String>,
    pub(super) token_uses: TokenUses,
    /// An event that was taken back leaves a gap, so that positions hold.
    events: Vec<Option<Event>>,
    calls: FxHashMap<Fingerprint, KnownCall>,
    /// Each call that changes the to-do list, with the position of its event.
    todo_calls: Vec<(usize, TodoCall)>,
    /// The number of the task that was made last.
    task_number: usize,
    /// The dialogs that have not been answered, by their calls.
    dialogs: FxHashMap<Fingerprint, Dialog>,
    pub(super) plan_draft: PlanDraft,
    /// The position of the latest plan that has not been approved.
    proposal: Option<usize>,
    /// A client may deliver one report in several ways.
    reports: FxHashSet<Fingerprint>,
    text_bytes: usize,
    next_to_shorten: usize,
}

impl TranscriptBuilder {
    /// `client` is the id of the assistant's row in [`CLIENTS`](crate::CLIENTS).
    pub(super) fn new(client: &'static str) -> Self {
        Self {
            header: Transcript {
                client,
                ..Transcript::default()
            },
            next_to_shorten: WHOLE_AT_EACH_END,
            ..Self::default()
        }
    }

    /// The position that the next event will have.
    pub(super) fn end(&self) -> usize {
        self.events.len()
    }

    /// The step at a position, unless it was taken back.
    pub(super) fn step(&self, position: usize) -> Option<&Step> {
        Some(&self.events.get(position)?.as_ref()?.step)
    }

    fn step_mut(&mut self, position: usize) -> Option<&mut Step> {
        Some(&mut self.events.get_mut(position)?.as_mut()?.step)
    }

    pub(super) fn push(&mut self, step: Step) {
        self.push_event(Event::new(self.time, step));
    }

    pub(super) fn push_event(&mut self, mut event: Event) {
        self.text_bytes += text_of(&mut event.step).map_or(0, |text| text.len());
        self.events.push(Some(event));
        while self.text_bytes > MAX_INPUT_BYTES
            && self.next_to_shorten + WHOLE_AT_EACH_END < self.events.len()
        {
            self.shorten_next();
        }
    }

    fn shorten_next(&mut self) {
        if let Some(text) = self.step_mut(self.next_to_shorten).and_then(text_of) {
            let short = start_of(text, SHORTENED_BYTES).into_owned();
            let saved_bytes = text.len().saturating_sub(short.len());
            *text = short;
            self.text_bytes -= saved_bytes;
        }
        self.next_to_shorten += 1;
        self.header.is_abridged = true;
    }

    /// Adds the step that `kind` makes of `text`, unless that is blank.
    pub(super) fn say(&mut self, kind: fn(String) -> Step, text: &str) {
        if !text.trim().is_empty() {
            self.push(kind(text.trim().to_owned()));
        }
    }

    /// Adds more of the assistant's message that stands at `position`.
    pub(super) fn continue_reply(&mut self, position: usize, text: &str) {
        if !text.trim().is_empty()
            && let Some(Step::Assistant(reply)) = self.step_mut(position)
        {
            reply.extend(["\n\n", text.trim()]);
            self.text_bytes += text.len();
        }
    }

    /// Takes back the events at these positions, as when the user has rewound the chat.
    pub(super) fn retract(&mut self, positions: Range<usize>) {
        self.events[positions].fill(None);
    }

    /// Takes back the user's last `count` prompts, and everything since.
    pub(super) fn retract_turns(&mut self, count: usize) {
        let end = self.end();
        let prompts = (0..end)
            .rev()
            .filter(|&position| matches!(self.step(position), Some(Step::User(_))));
        let start = prompts.take(count).last().unwrap_or(end);
        self.retract(start..end);
    }

    /// Adds a subagent's final report, unless it has been delivered before.
    pub(super) fn report(&mut self, text: &str) {
        if self.reports.insert(Fingerprint::of(text.trim())) {
            self.say(Step::Report, &reports::bounded(text.trim()));
        }
    }

    /// The text of the latest plan that has not been approved.
    fn proposed_plan(&self) -> Option<&str> {
        match self.step(self.proposal?)? {
            Step::Proposal(plan) => Some(plan),
            _ => None,
        }
    }

    /// Adds a plan that awaits approval, unless another record has told of it.
    pub(super) fn propose(&mut self, plan: &str) {
        if self.proposed_plan() != Some(plan.trim()) && !plan.trim().is_empty() {
            self.proposal = Some(self.end());
            self.say(Step::Proposal, plan);
        }
    }

    /// Replaces the latest proposal with an approved plan. `as_approved` is its text where the
    /// client repeats that, since the user may have edited it.
    pub(super) fn approve_plan(&mut self, as_approved: Option<&str>) {
        let plan = as_approved
            .or(self.proposed_plan())
            .unwrap_or_default()
            .to_owned();
        if let Some(position) = self.proposal.take() {
            self.retract(position..position + 1);
        }
        self.say(Step::Plan, &plan);
    }

    /// Notes the branch that a record names. A change is also noted on the latest event, which
    /// orders it among the checkouts that the assistant made.
    pub(super) fn note_branch(&mut self, name: &str) {
        // Outside a repository, and on no branch, the clients write `HEAD` or nothing.
        if matches!(name, "" | "HEAD") || self.header.branch.as_deref() == Some(name) {
            return;
        }
        let is_change = self.header.branch.replace(name.to_owned()).is_some();
        if is_change && let Some(event) = self.events.iter_mut().flatten().next_back() {
            let change = [Receipt::Branch(name.to_owned())];
            event.receipts = [&event.receipts[..], &change].concat().into();
        }
    }

    /// As [`Self::finish`], for a file that gives the version of its format. One that we do not
    /// know is read as far as it can be, but is never taken for an empty chat.
    pub(super) fn finish_version(self, is_known: bool) -> Result<Transcript> {
        let chat = self.finish();
        if is_known || chat.events.iter().any(|event| event.step.said().is_some()) {
            Ok(chat)
        } else {
            Err(Error::UnknownVersion)
        }
    }

    pub(super) fn finish(mut self) -> Transcript {
        self.replay_todos();
        #[expect(
            clippy::filter_map_identity,
            reason = "unlike `flatten`, this reuses the allocation"
        )]
        let events = self.events.into_iter().filter_map(|event| event).collect();
        Transcript {
            events,
            token_uses: self.token_uses.into_list(),
            ..self.header
        }
    }
}

/// The text of a step that can be long.
fn text_of(step: &mut Step) -> Option<&mut String> {
    match step {
        Step::User(text)
        | Step::Correction(text)
        | Step::Aside(text)
        | Step::Assistant(text)
        | Step::Summary(text)
        | Step::Plan(text)
        | Step::Proposal(text)
        | Step::Report(text)
        | Step::Call(Action::Run(text), _) => Some(text),
        _ => None,
    }
}
