//! Turns a history, a task and a budget into the lines that matter, with each fact's current value.
//!
//! The engine is pure: it touches no file, clock, environment or network, and the same input gives
//! the same bytes. Parse a [`History`], build its [`Analysis`] once, then call
//! [`Analysis::prepare`] for each task.

mod analysis;
mod brief;
mod delta;
mod error;
mod facts;
mod history;
mod index;
mod limits;
mod logs;
pub mod notes;
mod pack;
mod passage;
mod plan;
mod prepared;
mod rank;
mod redact;
mod render;
mod rules;
mod task;
mod text;
mod traits;
mod transcript;

pub use analysis::{Analysis, Line};
pub use brief::{
    BRIEF_FILE_PREFIX, Brief, BriefLine, BriefRequest, Chat, Purpose, Repository, Section,
    pointer_to,
};
pub use delta::{Delivered, Delta};
pub use error::Error;
pub use facts::{Record, RecordKind, needs_every_line};
pub use history::is_date_field;
pub use history::{
    ChatText, History, Label, Message, Role, parse_export, parse_messages, settle_dates,
};
pub use limits::{CharCap, Limits, default_budget};
pub use prepared::{Closeness, Edits, Method, Prepared, Quote, Reason, Request};
pub use redact::{REDACTED, Redactor, holds_secret};
pub use text::dates::{DateFault, MessageDate, days_meant};
pub use text::json::mend_surrogates;
pub use text::script::Language;
pub use text::sentences::sentences;
pub use text::start_of;
pub use text::tokens::count_tokens;
pub use transcript::{Action, Event, FileChange, Outcome, Step, Todo, TodoState, Transcript};

/// What the code that fits and measures the ranking model needs.
pub mod fitting {
    pub use crate::rank::{Candidate, FEATURES, HIDDEN, Input, Model};
    pub use crate::text::terms::terms;
}
