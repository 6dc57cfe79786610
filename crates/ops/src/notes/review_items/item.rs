//! One item of a review, and its line in a reply.

use serde::Serialize;
use tomc_messages::Message;
use ts_rs::TS;

/// The kinds of item, the most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReviewItemKind {
    Unreadable,
    BrokenSupersession,
    Conflict,
    RepeatedInstruction,
    BrokenLink,
    NearDuplicate,
    UncitedSource,
    Stale,
}

/// One thing that deserves a look.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct ReviewItem {
    pub kind: ReviewItemKind,
    /// A page's path or an entry's number, or how many sessions repeat an instruction.
    pub entry: String,
    /// The other page or entry, the link, the cause, or the instruction.
    #[ts(as = "String")]
    pub other: Message,
    /// The values in question, or the entry's first words.
    pub detail: String,
    pub id: String,
    pub notebook: String,
}

impl ReviewItem {
    pub(crate) fn line(&self) -> String {
        let Self {
            kind,
            entry,
            other,
            detail,
            id,
            notebook,
        } = self;
        let what = match kind {
            ReviewItemKind::Unreadable => format!("could not be read whole. {other}"),
            ReviewItemKind::BrokenSupersession if other.is_empty() => {
                "is superseded, and has no successor".to_owned()
            }
            ReviewItemKind::BrokenSupersession => {
                format!("and {other} disagree on what supersedes what, or one is missing")
            }
            ReviewItemKind::Conflict => format!("may conflict with {other}"),
            ReviewItemKind::RepeatedInstruction => {
                format!("repeat this instruction, which you can pin: {other}")
            }
            ReviewItemKind::BrokenLink => format!("links to [[{other}]], which is not there"),
            ReviewItemKind::NearDuplicate => format!("says nearly the same as {other}"),
            ReviewItemKind::UncitedSource => "is a source that no note cites".to_owned(),
            ReviewItemKind::Stale => format!("has not been touched since {other}"),
        };
        let separator = if detail.is_empty() { "" } else { ": " };
        format!("{id}  {notebook}: {entry} {what}{separator}{detail}")
    }
}
