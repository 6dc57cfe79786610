//! A transcript in the making. It matches results to calls, and bounds the memory that text takes.

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde_json::Value;
use tomc_engine::{Action, Event, Outcome, Step, Todo, TodoState, Transcript, start_of};
use xxhash_rust::xxh3::xxh3_64;

use super::tools::{self, TodoChanges, Tool};
use crate::MAX_INPUT_BYTES;

/// Past the limit, older events are cut to this, but never those at either end of the chat.
const THINNED_BYTES: usize = 120;
const WHOLE_AT_EACH_END: usize = 50;
const MAX_TODOS: usize = 100;

/// Stands for an id, in far less memory.
pub(super) fn key(id: &str) -> u64 {
    xxh3_64(id.as_bytes())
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
}

#[derive(Default)]
pub(super) struct Log {
    pub(super) about: Transcript,
    /// The time of the record that is being read.
    pub(super) at: Option<Timestamp>,
    /// An event that was taken back leaves a gap, so that positions hold.
    events: Vec<Option<Event>>,
    /// Each call's position, and whether its output may be a brief of ours.
    calls: FxHashMap<u64, (usize, bool)>,
    todo_changes: Vec<(usize, TodoChanges)>,
    tasks_made: usize,
    bytes: usize,
    thinned: usize,
}

impl Log {
    pub(super) fn new(client: &'static str) -> Self {
        Self {
            about: Transcript {
                client,
                ..Transcript::default()
            },
            thinned: WHOLE_AT_EACH_END,
            ..Self::default()
        }
    }

    /// The position that the next event will have.
    pub(super) fn end(&self) -> usize {
        self.events.len()
    }

    pub(super) fn step(&mut self, position: usize) -> Option<&mut Step> {
        Some(&mut self.events.get_mut(position)?.as_mut()?.step)
    }

    pub(super) fn push(&mut self, mut step: Step) {
        self.bytes += text_of(&mut step).map_or(0, |text| text.len());
        self.events.push(Some(Event { at: self.at, step }));
        while self.bytes > MAX_INPUT_BYTES && self.thinned + WHOLE_AT_EACH_END < self.events.len() {
            if let Some(text) = self.events[self.thinned]
                .as_mut()
                .and_then(|event| text_of(&mut event.step))
            {
                let short = start_of(text, THINNED_BYTES).into_owned();
                self.bytes -= text.len().saturating_sub(short.len());
                *text = short;
            }
            (self.thinned, self.about.is_abridged) = (self.thinned + 1, true);
        }
    }

    /// Adds the step that `kind` makes of `text`, unless that is blank.
    pub(super) fn say(&mut self, kind: fn(String) -> Step, text: &str) {
        if !text.trim().is_empty() {
            self.push(kind(text.trim().to_owned()));
        }
    }

    /// Adds more of the assistant's message that stands at `position`.
    pub(super) fn continue_reply(&mut self, position: usize, text: &str) {
        if let Some(Step::Assistant(reply)) =
            self.step(position).filter(|_| !text.trim().is_empty())
        {
            reply.extend(["\n\n", text.trim()]);
            self.bytes += text.len();
        }
    }

    pub(super) fn retract(&mut self, positions: std::ops::Range<usize>) {
        self.events[positions].fill(None);
    }

    pub(super) fn call(&mut self, id: &str, name: &str, input: &Value) {
        match tools::interpret(name, input) {
            Tool::Acts(action) => self.act(id, action, tools::may_give_brief(name, input)),
            Tool::Plans(mut changes) => {
                // Claude Code numbers its tasks from 1, in the order of their making.
                for (id, ..) in changes.items.iter_mut().filter(|(id, ..)| id.is_none()) {
                    self.tasks_made += usize::from(!changes.is_whole);
                    *id = (!changes.is_whole).then(|| self.tasks_made.to_string());
                }
                self.todo_changes.push((self.end(), changes));
                self.push(Step::Todos(Vec::new()));
            }
        }
    }

    /// Gives each change that is still live the list as it then stood.
    fn replay_todos(&mut self) {
        let mut list: Vec<(Option<String>, Todo)> = Vec::new();
        for (position, TodoChanges { is_whole, items }) in std::mem::take(&mut self.todo_changes) {
            let Some(Step::Todos(then)) = self.step(position) else {
                continue;
            };
            list.retain(|_| !is_whole);
            for (id, text, state) in items {
                let todo = match list
                    .iter()
                    .position(|(known, _)| id.is_some() && *known == id)
                {
                    Some(place) => &mut list[place].1,
                    None => {
                        &mut list
                            .push_mut((
                                id,
                                Todo {
                                    text: String::new(),
                                    state: TodoState::Pending,
                                },
                            ))
                            .1
                    }
                };
                *todo = Todo {
                    text: text.unwrap_or(todo.text.clone()),
                    state: state.unwrap_or(todo.state),
                };
            }
            let open = list
                .iter()
                .map(|(_, todo)| todo)
                .filter(|todo| !todo.text.is_empty() && todo.state != TodoState::Closed);
            *then = open.take(MAX_TODOS).cloned().collect();
        }
    }

    /// Adds a call, unless it is one that another record has told of.
    pub(super) fn act(&mut self, id: &str, action: Action, may_give_brief: bool) {
        if id.is_empty() || !self.calls.contains_key(&key(id)) {
            self.calls.insert(key(id), (self.end(), may_give_brief));
            self.push(Step::Call(action, Outcome::Unknown));
        }
    }

    /// Whether the output of this call could change what a brief says. Most outputs are never decoded.
    pub(super) fn wants_output(&mut self, id: &str) -> bool {
        let Some(&(position, may_give_brief)) = self.calls.get(&key(id)) else {
            return false;
        };
        may_give_brief || matches!(self.step(position), Some(Step::Call(Action::Run(_), _)))
    }

    /// Gives a call its outcome, unless it has one.
    pub(super) fn settle(&mut self, id: &str, ending: Ending, output: &str) {
        let Some(&(position, may_give_brief)) = self.calls.get(&key(id)) else {
            return;
        };
        let Some(Step::Call(action, outcome @ Outcome::Unknown)) = self.step(position) else {
            return;
        };
        *outcome = match ending {
            Ending::Declined => Outcome::Declined,
            _ => Outcome::of(action, ending == Ending::Failed, output),
        };
        if may_give_brief && ending == Ending::Done {
            self.say(Step::Brief, &tools::brief_in(output));
        }
    }

    pub(super) fn into_events(self) -> Vec<Event> {
        self.finish().events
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
            ..self.about
        }
    }
}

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
