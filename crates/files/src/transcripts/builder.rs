//! A transcript in the making. It matches results to calls, and bounds the memory that text takes.

use std::ops::Range;

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde_json::Value;
use tomc_engine::{Action, Event, Outcome, Step, Transcript, start_of};
use xxhash_rust::xxh3::xxh3_64;

use super::todos::{TodoCall, TodoList};
use super::tools::{self, ExpectedOutput, ToolCall};
use crate::limits::MAX_INPUT_BYTES;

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

/// How a call ended, as its client tells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Done,
    Failed,
    Declined,
}

impl Ending {
    pub(super) fn failed_if(is_error: bool) -> Self {
        if is_error { Self::Failed } else { Self::Done }
    }

    /// A call that gives no exit code counts as done.
    pub(super) fn of_exit_code(code: Option<i64>) -> Self {
        Self::failed_if(code.is_some_and(|code| code != 0))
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
    /// An event that was taken back leaves a gap, so that positions hold.
    events: Vec<Option<Event>>,
    calls: FxHashMap<Fingerprint, KnownCall>,
    /// Each call that changes the to-do list, with the position of its event.
    todo_calls: Vec<(usize, TodoCall)>,
    tasks_made: usize,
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

    pub(super) fn push(&mut self, mut step: Step) {
        self.text_bytes += text_of(&mut step).map_or(0, |text| text.len());
        self.events.push(Some(Event {
            at: self.time,
            step,
        }));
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

    /// Adds a call of the tool `name`.
    pub(super) fn call(&mut self, id: &str, name: &str, input: &Value) {
        match tools::interpret(name, input) {
            ToolCall::Acts(action) => self.act(id, action, tools::expected_output(name, input)),
            ToolCall::Plans(call) => self.plan(call),
        }
    }

    /// Adds a call whose action is known, unless another record has told of it.
    pub(super) fn act(&mut self, id: &str, action: Action, output: ExpectedOutput) {
        let fingerprint = Fingerprint::of(id);
        if id == NO_ID || !self.calls.contains_key(&fingerprint) {
            let position = self.end();
            self.calls
                .insert(fingerprint, KnownCall { position, output });
            self.push(Step::Call(action, Outcome::Unknown));
        }
    }

    /// The event's list stays empty until the end, because an earlier call may yet be taken back.
    fn plan(&mut self, mut call: TodoCall) {
        if let TodoCall::Merge(changes) = &mut call {
            // Claude Code numbers its tasks from 1, in the order of their making.
            for change in changes.iter_mut().filter(|change| change.id.is_none()) {
                self.tasks_made += 1;
                change.id = Some(self.tasks_made.to_string());
            }
        }
        self.todo_calls.push((self.end(), call));
        self.push(Step::Todos(Vec::new()));
    }

    /// Gives each to-do event that is still live the list as it then stood.
    fn replay_todos(&mut self) {
        let mut list = TodoList::default();
        for (position, call) in std::mem::take(&mut self.todo_calls) {
            if let Some(Step::Todos(open)) = self.step_mut(position) {
                list.apply(call);
                *open = list.open();
            }
        }
    }

    /// Whether the output of this call could change what a brief says. Most outputs are never
    /// decoded.
    pub(super) fn wants_output(&self, id: &str) -> bool {
        let Some(call) = self.calls.get(&Fingerprint::of(id)) else {
            return false;
        };
        let is_command = matches!(
            self.step(call.position),
            Some(Step::Call(Action::Run(_), _))
        );
        is_command || call.output == ExpectedOutput::Brief
    }

    /// Gives a call its outcome, unless it has one.
    pub(super) fn settle(&mut self, id: &str, ending: Ending, output: &str) {
        let Some(&call) = self.calls.get(&Fingerprint::of(id)) else {
            return;
        };
        let Some(Step::Call(action, outcome @ Outcome::Unknown)) = self.step_mut(call.position)
        else {
            return;
        };
        *outcome = match ending {
            Ending::Declined => Outcome::Declined,
            Ending::Done | Ending::Failed => Outcome::of(action, ending == Ending::Failed, output),
        };
        if call.output == ExpectedOutput::Brief && ending == Ending::Done {
            self.say(Step::Brief, &tools::brief_in(output));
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
        | Step::Call(Action::Run(text), _) => Some(text),
        _ => None,
    }
}
