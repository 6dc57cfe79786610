//! What a preparation returns: its data, and the sentences that sum it up.

use serde::Serialize;
use serde_json::Value;
use tomc_engine::{CharCap, Method};
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::core::sizes::Reduction;
use crate::prepare::delivery::{DeliveryMode, DeliveryReceipt};
use crate::prepare::request::ResultCap;
use crate::search::meaning::Ranking;
use crate::snapshots::record::{ContextRecord, RecordStatus};

/// The result of a preparation. During a pause, only its status has any meaning.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Preparation {
    pub status: PreparationStatus,
    /// The prepared text.
    pub memory: String,
    /// The result as a message list, when that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional, type = "unknown[]")]
    pub messages: Option<Vec<Value>>,
    pub budget: Option<usize>,
    pub max_chars: Option<usize>,
    pub delivery: Option<DeliveryReceipt>,
    pub context_reduction: Option<Reduction>,
    pub context_record: ContextRecord,
    pub details: Option<Details>,
}

impl Preparation {
    pub(super) fn paused() -> Self {
        Self {
            status: PreparationStatus::Paused,
            memory: String::new(),
            messages: None,
            budget: None,
            max_chars: None,
            delivery: None,
            context_reduction: None,
            context_record: ContextRecord::without_id(RecordStatus::Disabled),
            details: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PreparationStatus {
    Prepared,
    Paused,
}

/// How the lines of a result were chosen.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Details {
    /// The method is `raw` if the whole history fits, and otherwise `selected`.
    pub method: String,
    pub lines: usize,
    pub kept_lines: usize,
    pub records: usize,
    pub nothing_matches: bool,
    pub hit_char_cap: bool,
    pub rankings: Vec<Ranking>,
}

/// What the summary of a preparation is written from.
pub(super) struct SummaryFacts<'a> {
    pub(super) method: Method,
    pub(super) receipt: &'a DeliveryReceipt,
    pub(super) sizes: Reduction,
    pub(super) details: &'a Details,
    pub(super) cap: Option<ResultCap>,
    pub(super) context_record: &'a ContextRecord,
}

impl SummaryFacts<'_> {
    pub(super) fn summary(&self) -> Message {
        let mut summary = self.what_was_sent();
        summary += message!(common.evidence);
        if let Some(cap) = self.cap
            && !matches!(cap.on_text, CharCap::Plain(_))
        {
            // Such a client may show its model only the text, and a delta is asked for by this id.
            summary += message!(prepare.delivery, id = self.receipt.id);
        }
        match (self.context_record.status, &self.context_record.id) {
            (RecordStatus::Saved, Some(id)) => summary += message!(prepare.saved, id),
            (RecordStatus::Failed, _) => summary += message!(common.snapshot_not_saved),
            _ => {}
        }
        summary
    }

    fn what_was_sent(&self) -> Message {
        let sizes = message!(
            prepare.sizes,
            input_tokens = self.sizes.input_tokens,
            output_tokens = self.sizes.output_tokens
        );
        match (self.receipt.mode, self.method) {
            (DeliveryMode::Unchanged, _) => message!(prepare.unchanged),
            (DeliveryMode::Delta, _) => message!(prepare.delta, sizes),
            (DeliveryMode::Full, Method::Raw) => {
                message!(prepare.all_fits, input_tokens = self.sizes.input_tokens)
            }
            (DeliveryMode::Full, Method::Selected) => self.what_was_left_out(&sizes),
        }
    }

    fn what_was_left_out(&self, sizes: &Message) -> Message {
        let details = self.details;
        let left_out = message!(
            prepare.left_out,
            left_out = details.lines - details.kept_lines,
            lines = details.lines
        );
        if details.nothing_matches {
            return message!(prepare.nothing_matches, sizes, left_out);
        }
        match self.cap {
            Some(cap) if details.hit_char_cap => message!(
                prepare.cut_to_cap,
                sizes,
                left_out,
                chars = cap.stated_max_chars
            ),
            _ => message!(prepare.cut_to_budget, sizes, left_out),
        }
    }
}
