//! What in a notebook deserves a look. It measures and shows, and changes no note.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::Address;
use ts_rs::TS;

use crate::core::limits::fit_list;
use crate::core::wording::counted;
use crate::notes::review_items::items_of;
use crate::sources::notebooks::refresh;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope, Target, Tool};

const SNOOZE: SignedDuration = SignedDuration::from_hours(30 * 24);
const PAGE: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Triage {
    Dismiss,
    Snooze,
    Reopen,
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ReviewMemory {
    pub item: Option<String>,
    pub action: Option<Triage>,
    pub offset: Option<u32>,
    #[serde(flatten)]
    pub target: Target,
}

/// The most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    Unreadable,
    BrokenSupersession,
    Conflict,
    BrokenLink,
    NearDuplicate,
    UncitedSource,
    Stale,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct ReviewItem {
    pub kind: Concern,
    /// A page's path, or an entry's number.
    pub entry: String,
    /// The other page or entry, the link, or the cause.
    pub other: String,
    /// The values in question, or the entry's first words.
    pub detail: String,
    pub id: String,
    pub notebook: String,
}

impl ReviewItem {
    fn line(&self) -> String {
        let Self {
            kind,
            entry,
            other,
            detail,
            id,
            notebook,
        } = self;
        let what = match kind {
            Concern::Unreadable => format!("could not be read whole. {other}"),
            Concern::BrokenSupersession if other.is_empty() => {
                "is superseded, and has no successor".to_owned()
            }
            Concern::BrokenSupersession => {
                format!("and {other} disagree on what supersedes what, or one is missing")
            }
            Concern::Conflict => format!("may conflict with {other}"),
            Concern::BrokenLink => format!("links to [[{other}]], which is not there"),
            Concern::NearDuplicate => format!("says nearly the same as {other}"),
            Concern::UncitedSource => "is a source that no note cites".to_owned(),
            Concern::Stale => format!("has not been touched since {other}"),
        };
        format!(
            "{id}  {notebook}: {entry} {what}{}{detail}",
            if detail.is_empty() { "" } else { ": " }
        )
    }
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Review {
    pub items: Vec<ReviewItem>,
    pub total: usize,
    pub next_offset: Option<usize>,
}

impl Operation for ReviewMemory {
    const NAME: &str = "review_memory";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        title: "Review a notebook",
        description: "List conflicts, duplicates, broken links and stale notes; or put one item aside.",
        can_be_long: false,
        takes_session: true,
    });
    type Output = Review;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Review>> {
        let (mut items, mut dismissed) = (Vec::new(), HashSet::new());
        // A person who names no notebook reviews them all, but for those that are encrypted.
        let names = match self.target.name {
            None if !call.caller.is_assistant => app
                .store(|store| store.notebooks())?
                .into_iter()
                .filter(|notebook| !notebook.is_sealed())
                .map(|notebook| Some(notebook.name).into())
                .collect(),
            _ => vec![self.target],
        };
        let mut remarks = String::new();
        for target in names {
            let address = target.address(app, call)?;
            remarks += &refresh(app, &address)?.remark_on_backlog();
            app.read_book(&address, |book| {
                items.extend(items_of(book, app.today())?);
                Ok(book.dismissed(app.now()).map(|ids| dismissed.extend(ids))?)
            })?;
        }
        match (self.item.as_deref().map(str::trim), self.action) {
            (None, None) => {}
            (Some(id), Some(action)) => {
                let unknown = || {
                    Error::new(
                        Code::NotFound,
                        "The review has no item with that id.",
                        "List the items again.",
                    )
                };
                let address = Address::Name(
                    items
                        .iter()
                        .find(|item| item.id == id)
                        .ok_or_else(unknown)?
                        .notebook
                        .clone(),
                );
                let (until, summary) = match action {
                    Triage::Dismiss => (Timestamp::MAX, "Dismissed."),
                    Triage::Snooze => (app.now() + SNOOZE, "Snoozed for 30 days."),
                    Triage::Reopen => (Timestamp::UNIX_EPOCH, "Reopened."),
                };
                return app.change_book(&address, false, |book| {
                    Ok(book
                        .dismiss(id, until)
                        .map(|()| Reply::new(summary, Review::default()))?)
                });
            }
            _ => {
                return Err(Error::invalid(
                    "An item and an action go together.",
                    "Give both, or neither.",
                ));
            }
        }
        items.retain(|item| !dismissed.contains(&item.id));
        let (total, offset) = (items.len(), self.offset.unwrap_or_default() as usize);
        let mut items: Vec<ReviewItem> = items.into_iter().skip(offset).take(PAGE).collect();
        fit_list(
            &mut items,
            call.caller
                .cap
                .map(|cap| cap.with_max(cap.max().min(20_000))),
        );
        let next_offset =
            Some(offset + items.len()).filter(|&next| next < total && !items.is_empty());
        let mut summary = format!("{} to review. Nothing was changed.", counted(total, "item"));
        summary.extend(next_offset.map(|next| format!(" There are more from offset {next}.")));
        summary += &remarks;
        let body = items
            .iter()
            .map(ReviewItem::line)
            .collect::<Vec<_>>()
            .join("\n");
        Ok(Reply::new(
            summary,
            Review {
                items,
                total,
                next_offset,
            },
        )
        .with_body(body))
    }
}

/// The list alone, which writes nothing.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListReview {
    pub name: String,
}

impl Operation for ListReview {
    const NAME: &str = "list_review";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    type Output = Review;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Review>> {
        ReviewMemory {
            item: None,
            action: None,
            offset: None,
            target: Some(self.name).into(),
        }
        .run(app, call)
    }
}
