//! One chat with an assistant, whichever client wrote it: the live branch, without injected text.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::history::{Message, Role};
use super::output;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Transcript {
    /// Our id for the client that wrote it.
    pub client: &'static str,
    pub id: Option<String>,
    /// The name that the user or the client gave it.
    pub title: Option<String>,
    pub folder: Option<String>,
    /// An assistant started it, rather than a person.
    pub is_subagent: bool,
    /// It held too much text to keep, so the middle of it is cut short.
    pub is_abridged: bool,
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    pub at: Option<Timestamp>,
    pub step: Step,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    User(String),
    /// What the user typed into a tool call that they refused.
    Correction(String),
    /// What the user gave some other way: an answer in a dialog, or the arguments of a slash command.
    Aside(String),
    Assistant(String),
    Call(Action, Outcome),
    /// The whole list as it then stood.
    Todos(Vec<Todo>),
    /// A plan that the user approved.
    Plan(String),
    /// What a compaction put in place of the turns before it.
    Summary(String),
    /// A brief of ours that the assistant fetched with a tool.
    Brief(String),
    Interrupted,
    /// The client's notice that a usage limit was reached.
    Limit(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Run(String),
    Change(Vec<FileChange>),
    /// Any other tool, by its name.
    Use(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    pub path: String,
    pub is_deleted: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Unknown,
    Succeeded,
    /// With the lines of the output that say why.
    Failed(String),
    /// It was refused or cancelled, and did not run to its end.
    Declined,
}

impl Outcome {
    /// Judges a finished call, and keeps no more of its output than a brief could quote.
    pub fn of(action: &Action, is_error: bool, output: &str) -> Self {
        let has_failed = if let Action::Run(command) = action {
            output::has_failed(command, is_error, output)
        } else {
            is_error
        };
        match action {
            _ if has_failed => Self::Failed(output::error_lines(output)),
            Action::Run(command) if output::hides_outcome(command, output) => Self::Unknown,
            _ => Self::Succeeded,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Todo {
    pub text: String,
    pub state: TodoState,
}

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
    /// The visible turns of the user and of the assistant.
    pub fn turns(&self) -> (usize, usize) {
        let count =
            |is: fn(&Step) -> bool| self.events.iter().filter(|event| is(&event.step)).count();
        (
            count(|step| matches!(step, Step::User(_))),
            count(|step| matches!(step, Step::Assistant(_))),
        )
    }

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
        self.events.into_iter().filter_map(|Event { at, step }| {
            let (role, text) = match step {
                Step::User(text) | Step::Correction(text) | Step::Aside(text) => (Role::User, text),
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
