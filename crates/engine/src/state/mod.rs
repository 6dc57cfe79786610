//! Replays every fact of a history in order, and answers a task with records.

mod counts;
mod graph;
mod ledger;
mod parsing;
mod phrases;
mod prose;
mod record;
mod replay;
mod replies;
pub(crate) mod rules;
pub(crate) mod standing;
mod subjects;
mod voices;

pub(crate) use counts::count_records;
pub use counts::needs_every_line;
pub(crate) use graph::Graph;
pub(crate) use ledger::{Fact, FactId, Footing, Ledger, Origin, is_same_value};
pub use record::{Record, RecordKind};
pub(crate) use replay::replay;
