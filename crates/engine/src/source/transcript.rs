//! One chat with an assistant, whichever client wrote it: the live branch, without injected text.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::call::{Action, Outcome};
use super::history::{Message, Role};
use super::receipt::Receipt;
use super::token_use::TokenUse;

/// One session of an assistant, as a list of what happened in it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Transcript {
    /// Our id for the client that wrote it.
    pub client: &'static str,
    /// The client's own id for the session.
    pub id: Option<String>,
    /// The name that the user or the client gave it.
    pub title: Option<String>,
    /// The folder in which the assistant worked.
    pub folder: Option<String>,
    /// The latest Git branch that the client recorded.
    pub branch: Option<String>,
    /// An assistant started the session, rather than a person.
    pub is_subagent: bool,
    /// The session held too much text to keep, so its middle is cut short.
    pub is_abridged: bool,
    pub events: Vec<Event>,
    /// There is one for each reply whose tokens the client has recorded.
    pub token_uses: Vec<TokenUse>,
}

/// One step, with its time if the client wrote one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    pub at: Option<Timestamp>,
    pub step: Step,
    /// What became known of the repository with this step.
    pub receipts: Box<[Receipt]>,
}

impl Event {
    pub fn new(at: Option<Timestamp>, step: Step) -> Self {
        Self {
            at,
            step,
            receipts: Box::default(),
        }
    }
}

/// Something that was said or done in a session.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    User(String),
    /// What the user typed into a tool call that they refused.
    Correction(String),
    /// What the user gave some other way: a message in the middle of a turn, a slash command with
    /// its arguments, or the answers to a dialog, each on a line as `question → answer`.
    Aside(String),
    Assistant(String),
    /// A call of a tool, and how it ended.
    Call(Action, Outcome),
    /// The whole list as it then stood.
    Todos(Vec<Todo>),
    /// A plan that the user approved.
    Plan(String),
    /// A plan that was proposed, and that the user has not approved.
    Proposal(String),
    /// What a subagent or a teammate reported when it had finished.
    Report(String),
    /// What a compaction put in place of the turns before it, without the client's own words.
    Summary(String),
    /// A brief of ours that the assistant fetched with a tool.
    Brief(String),
    /// The user stopped the assistant.
    Interrupted,
    /// The client's notice that a usage limit was reached.
    Limit(String),
}

/// One item of an assistant's to-do list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Todo {
    pub text: String,
    pub state: TodoState,
}

/// How far a to-do has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TodoState {
    Pending,
    Started,
    Closed,
}

impl Step {
    /// The words of a step that a person gave.
    pub fn typed(&self) -> Option<&str> {
        match self {
            Self::User(text) | Self::Correction(text) | Self::Aside(text) => Some(text),
            _ => None,
        }
    }

    /// The words of a step that either side said.
    pub fn said(&self) -> Option<&str> {
        if let Self::Assistant(text) = self {
            Some(text)
        } else {
            self.typed()
        }
    }
}

impl Transcript {
    /// Counts the visible turns of the user, and then those of the assistant.
    pub fn turns(&self) -> (usize, usize) {
        let count =
            |is: fn(&Step) -> bool| self.events.iter().filter(|event| is(&event.step)).count();
        (
            count(|step| matches!(step, Step::User(_))),
            count(|step| matches!(step, Step::Assistant(_))),
        )
    }

    /// Returns the time of the latest event.
    pub fn last_active(&self) -> Option<Timestamp> {
        self.events.iter().filter_map(|event| event.at).max()
    }

    /// The notice and its time, if the chat stands at a usage limit.
    pub fn limit(&self) -> Option<(&str, Option<Timestamp>)> {
        let last = self
            .events
            .iter()
            .rfind(|event| event.step != Step::Interrupted)?;
        if let Step::Limit(notice) = &last.step {
            Some((notice, last.at))
        } else {
            None
        }
    }

    /// What was said, as the engine takes it.
    pub fn into_messages(self) -> impl Iterator<Item = Message<'static>> {
        self.events
            .into_iter()
            .filter_map(|Event { at, step, .. }| {
                let (role, text) = match step {
                    Step::User(text) | Step::Correction(text) | Step::Aside(text) => {
                        (Role::User, text)
                    }
                    Step::Assistant(text) => (Role::Assistant, text),
                    _ => return None,
                };
                let date = at.map(|at| TimeZone::UTC.to_datetime(at).date());
                Some(Message {
                    role: Some(role),
                    name: None,
                    date: date.into(),
                    text: text.into(),
                })
            })
    }
}
