//! Saves the prepared history that the window shows as a snapshot.

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_messages::message;
use ts_rs::TS;

use crate::core::sizes::Reduction;
use crate::handoff::DEFAULT_BUDGET_TOKENS;
use crate::handoff::analysed::HandoffInput;
use crate::handoff::compose::{HandoffToSend, LineOrigins, handoff_to_send};
use crate::handoff::request::WriteHandoff;
use crate::input::history::HistoryVersion;
use crate::snapshots::card::SnapshotCard;
use crate::snapshots::record::{
    PendingSnapshot, RecordStatus, RecordedMethod, RedactedResult, entries_behind, record,
};
use crate::{App, Call, Code, Consent, Effect, Error, Operation, Reply, Result, Scope};

/// A bundle cannot hold a larger budget, so this one stands for a handoff that has only a cap.
const MAX_SAVED_BUDGET_TOKENS: usize = u32::MAX as usize;

/// Keeps a previewed history's result as a snapshot.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct SaveSnapshot {
    pub handoff: WriteHandoff,
}

impl Operation for SaveSnapshot {
    const NAME: &str = "save_snapshot";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = SnapshotCard;

    fn consent(&self) -> Option<Consent> {
        Some(Consent::SaveSnapshots)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<SnapshotCard>> {
        let HandoffToSend::Written(handoff) = handoff_to_send(app, call, &self.handoff)? else {
            return Err(Error::invalid(
                message!(handoffs.already_a_snapshot),
                message!(handoffs.fix_save_elsewhere),
            ));
        };
        let (HandoffInput::History(history), LineOrigins::Prepared(prepared, task, _)) =
            (&handoff.input, &handoff.output.origins)
        else {
            return Err(Error::invalid(
                message!(handoffs.brief_is_no_snapshot),
                message!(handoffs.fix_save_elsewhere),
            ));
        };

        let sizes = Reduction::new(history.analysis.tokens(), prepared.tokens);
        let budget_tokens = self.handoff.limits(DEFAULT_BUDGET_TOKENS).budget_tokens;
        let positions = history.entry_positions.as_deref();
        let result = RedactedResult {
            task,
            text: prepared.text.clone(),
            notebook_name: history.version.notebook_name(),
            drawn_from: positions.map(|positions| entries_behind(prepared, positions)),
            budget_tokens: budget_tokens.min(MAX_SAVED_BUDGET_TOKENS),
            input_tokens: sizes.input_tokens,
        };
        let pending = PendingSnapshot {
            snapshot: result.into_snapshot(app, call),
            purges_before_reading: match history.version {
                HistoryVersion::Notebook { purges, .. } => purges,
                // No other history was stored, so no deletion since it was read can concern it.
                _ => app.store(|store| store.purges())?,
            },
        };
        let card = SnapshotCard::new(&pending.snapshot.header, &call.settings);
        let recorded = record(app, call, RecordedMethod::Selected, sizes, Some(pending));
        if recorded.status != RecordStatus::Saved {
            return Err(Error::new(
                Code::DatabaseBusy,
                message!(common.snapshot_not_saved),
                message!(errors.fix_try_later),
            ));
        }
        Ok(Reply::new(message!(handoffs.saved), card))
    }
}
