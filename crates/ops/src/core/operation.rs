//! What an operation is: its input, what it declares about itself, and its reply.

use serde::Serialize;
use serde_json::{Map, Value};
use tomc_messages::Message;

use crate::{App, Call, Consent, Effect, Error, Result, Right, Scope};

/// What a model is told about an operation that it may call.
#[derive(Debug, Clone, Copy)]
pub struct Tool {
    pub title: &'static str,
    pub description: &'static str,
    /// The tool's result may come near a client's cap.
    pub can_be_long: bool,
    /// The tool takes `tomc_host` and `tomc_session_id`, by which a model names its chat.
    pub takes_session: bool,
}

/// An operation is its own input. The doc comments on its fields describe a tool's arguments.
///
/// It only declares what it needs. The gate applies pauses, consent and the caller's rights
/// before `run`.
pub trait Operation: Sized {
    const NAME: &'static str;
    const EFFECT: Effect;
    const SCOPE: Scope;
    /// An assistant may call only an operation that has this. An operation that names a path or
    /// changes a setting never has it.
    const TOOL: Option<Tool> = None;
    /// What a caller over HTTP needs, for any input.
    const RIGHT: Right = Right::for_effect(Self::EFFECT);
    /// A caller that is limited to some notebooks may run this without naming one, because it uses
    /// nothing stored, or keeps to those notebooks itself.
    const HEEDS_NOTEBOOK_LIMITS: bool = false;
    /// The operation judges which notes are current, so the gate has the engine get ready for that
    /// while the database is being opened.
    const JUDGES_NOTES: bool = false;
    type Output: Serialize;

    /// The right for this input, if that can differ from [`Self::RIGHT`].
    fn right(&self) -> Right {
        Self::RIGHT
    }

    /// The scope for this input, if that can differ from [`Self::SCOPE`].
    fn scope(&self, _app: &App) -> Scope {
        Self::SCOPE
    }

    /// What the user must have allowed for this input.
    fn consent(&self) -> Option<Consent> {
        None
    }

    /// The result to give while a pause holds. With none, the call fails.
    fn result_while_paused(&self) -> Option<Self::Output> {
        None
    }

    /// Does the work, once the gate has let the call through.
    fn run(self, app: &App, call: &Call) -> Result<Reply<Self::Output>>;
}

/// A whole result, which reads as an object or as text.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Reply<T> {
    pub summary: Message,
    #[serde(flatten)]
    pub data: T,
    /// The data as plain text.
    #[serde(skip)]
    pub body: String,
}

impl<T: Serialize> Reply<T> {
    pub(crate) fn new(summary: Message, data: T) -> Self {
        Self {
            summary,
            data,
            body: String::new(),
        }
    }

    pub(crate) fn with_body(self, body: String) -> Self {
        Self { body, ..self }
    }

    /// Turns the data into a JSON object, for a door that handles every operation alike.
    pub fn into_response(self) -> Result<Response> {
        match serde_json::to_value(self.data).map_err(Error::internal)? {
            Value::Object(data) => Ok(Reply {
                summary: self.summary,
                data,
                body: self.body,
            }),
            _ => Err(Error::internal("an output is not an object")),
        }
    }
}

/// A reply whose type is no longer known.
pub type Response = Reply<Map<String, Value>>;
