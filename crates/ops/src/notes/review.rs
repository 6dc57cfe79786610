//! The operations that list what deserves a look in a notebook. They change no note,
//! and add one only when the user pins a repeated instruction.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::CharCap;
use tomc_messages::{Message, message};
use tomc_store::Address;
use ts_rs::TS;

use crate::core::app::lock;
use crate::core::limits::fit_list;
use crate::notes::remember::RememberMemory;
pub use crate::notes::review_items::item::{ReviewItem, ReviewItemKind};
use crate::notes::review_items::last_reviews::{LastReviews, Occasion};
use crate::notes::review_items::unpinned_items;
use crate::notes::revise::{ReviseMemory, Revision};
use crate::past::instructions::repeated_in_project_of;
use crate::sources::notebooks::refresh;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Right, Scope, Target, Tool};

/// A snoozed item comes back after this long, as the reply says.
const SNOOZE: SignedDuration = SignedDuration::from_hours(30 * 24);
/// One reply has at most this many items, and an assistant's also at most this many characters.
const MAX_ITEMS_PER_PAGE: usize = 100;
const MAX_PAGE_CHARS: usize = 20_000;

// What to do with an item. A doc comment here would become part of the tool list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Triage {
    Dismiss,
    Snooze,
    Reopen,
    Pin,
}

/// Lists the items of a review, or with an item and an action puts one aside or back.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ReviewMemory {
    pub item: Option<String>,
    pub action: Option<Triage>,
    pub offset: Option<u32>,
    #[serde(flatten)]
    pub target: Target,
}

/// One page of items.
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
        description: "List conflicts, duplicates, broken links and stale notes; \
            or put one item aside.",
        can_be_long: false,
        takes_session: true,
    });
    const RIGHT: Right = Right::Read;
    type Output = Review;

    fn right(&self) -> Right {
        if self.action.is_some() {
            Right::Write
        } else {
            Right::Read
        }
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Review>> {
        let mut items = Vec::new();
        let mut dismissed_ids = HashSet::new();
        let mut remarks = Message::default();
        let occasion = Occasion::now(app)?;
        for target in notebooks_to_review(app, call, self.target)? {
            let address = target.address(app, call)?;
            let refreshed = refresh(app, &address)?;
            remarks += refreshed.remark_on_unindexed_files();
            let repeated = repeated_in_project_of(app, call, &app.notebook(&address)?)?;
            let first_item = items.len();
            let reviews = app.kept::<LastReviews>();
            app.read_book(&address, |book| {
                items.extend(lock(&reviews).items_of(book, occasion)?);
                items.extend(unpinned_items(book, &repeated)?);
                dismissed_ids.extend(book.dismissed(app.now())?);
                Ok(())
            })?;
            items[first_item..].sort();
        }
        match (self.item, self.action) {
            (Some(id), Some(action)) => triage(app, call, &items, id.trim(), action),
            (None, None) => {
                items.retain(|item| !dismissed_ids.contains(&item.id));
                let offset = self.offset.unwrap_or_default() as usize;
                let mut reply = page_of(items, offset, call.caller.cap);
                reply.summary += remarks;
                Ok(reply)
            }
            _ => Err(Error::invalid(
                message!(review.item_and_action),
                message!(review.fix_item_and_action),
            )),
        }
    }
}

/// A person who names no notebook reviews them all, except for those that are encrypted.
fn notebooks_to_review(app: &App, call: &Call, target: Target) -> Result<Vec<Target>> {
    if target.name.is_some() || call.caller.is_assistant {
        return Ok(vec![target]);
    }
    let notebooks = app.store(|store| store.notebooks())?;
    Ok(notebooks
        .into_iter()
        .filter(|notebook| !notebook.is_sealed())
        .map(|notebook| Target {
            name: Some(notebook.name),
        })
        .collect())
}

/// Stores the time until which the item with this id is hidden, or pins its instruction.
fn triage(
    app: &App,
    call: &Call,
    items: &[ReviewItem],
    id: &str,
    action: Triage,
) -> Result<Reply<Review>> {
    let Some(item) = items.iter().find(|item| item.id == id) else {
        return Err(Error::new(
            Code::NotFound,
            message!(review.no_such_item),
            message!(review.fix_no_such_item),
        ));
    };
    let (hidden_until, summary) = match action {
        Triage::Pin => return pin(app, call, item),
        Triage::Dismiss => (Timestamp::MAX, message!(review.dismissed)),
        Triage::Snooze => (app.now() + SNOOZE, message!(review.snoozed)),
        Triage::Reopen => (Timestamp::UNIX_EPOCH, message!(review.reopened)),
    };
    let notebook = app.notebook(&Address::Name(item.notebook.clone()))?;
    app.store(|store| store.dismiss(notebook.id, id, hidden_until))?;
    Ok(Reply::new(summary, Review::default()))
}

fn pin(app: &App, call: &Call, item: &ReviewItem) -> Result<Reply<Review>> {
    if item.kind != ReviewItemKind::RepeatedInstruction {
        return Err(Error::invalid(
            message!(review.cannot_be_pinned),
            message!(review.fix_cannot_be_pinned),
        ));
    }
    let target = || Target::from(Some(item.notebook.clone()));
    let note = RememberMemory {
        content: item.other.to_string(),
        target: target(),
        ..RememberMemory::default()
    };
    let number = note
        .run(app, call)?
        .data
        .id
        .ok_or_else(|| Error::internal("the note has no number"))?;
    let pinning = ReviseMemory {
        entry: number.to_string(),
        action: Some(Revision::Pin),
        target: target(),
        ..ReviseMemory::default()
    };
    pinning.run(app, call)?;
    Ok(Reply::new(
        message!(review.pinned, number),
        Review::default(),
    ))
}

fn page_of(all_items: Vec<ReviewItem>, offset: usize, cap: Option<CharCap>) -> Reply<Review> {
    let total = all_items.len();
    let mut items: Vec<ReviewItem> = all_items
        .into_iter()
        .skip(offset)
        .take(MAX_ITEMS_PER_PAGE)
        .collect();
    fit_list(
        &mut items,
        cap.map(|cap| cap.with_max(cap.max().min(MAX_PAGE_CHARS))),
    );
    let end = offset + items.len();
    let next_offset = (end < total && !items.is_empty()).then_some(end);

    let mut summary = message!(review.listed, items = total);
    if let Some(next) = next_offset {
        summary += message!(common.more_from_offset, offset = next);
    }
    let lines: Vec<String> = items.iter().map(ReviewItem::line).collect();
    let review = Review {
        items,
        total,
        next_offset,
    };
    Reply::new(summary, review).with_body(lines.join("\n"))
}

/// Only lists the items, so that a door can show them without declaring a write.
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
