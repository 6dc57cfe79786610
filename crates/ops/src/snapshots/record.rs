//! Records a preparation in the statistics, with its snapshot if one is to be saved.

use serde::Serialize;
use tomc_engine::{Method, Prepared, count_tokens};
use tomc_store::{Snapshot, SnapshotHeader};
use ts_rs::TS;
use uuid::Uuid;

use crate::core::sizes::Reduction;
use crate::snapshots::card::default_title;
use crate::{App, Call, VERSION};

/// A snapshot names the tokenizer that its sizes were counted with.
const TOKENIZER_NAME: &str = "o200k_base";
/// The time has an offset in place of a Z, which Python before 3.11 cannot read.
const CREATED_FORMAT: &str = "%Y-%m-%dT%H:%M:%S+00:00";

/// Tells the caller whether the result was saved as a snapshot, and under which id.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ContextRecord {
    pub status: RecordStatus,
    pub id: Option<String>,
}

impl ContextRecord {
    pub(crate) fn without_id(status: RecordStatus) -> Self {
        Self { status, id: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RecordStatus {
    Saved,
    Disabled,
    Failed,
}

/// How a result was made, as the statistics count it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RecordedMethod {
    /// The whole history fitted the budget.
    Raw,
    Selected,
    Handoff,
}

impl RecordedMethod {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Raw => "raw",
            Self::Selected => "selected",
            Self::Handoff => "handoff",
        }
    }
}

impl From<Method> for RecordedMethod {
    fn from(method: Method) -> Self {
        match method {
            Method::Raw => Self::Raw,
            Method::Selected => Self::Selected,
        }
    }
}

/// The positions of the entries that a result drew on. `entry_positions` has the position of the
/// entry behind each message of the history.
pub(crate) fn entries_behind(prepared: &Prepared, entry_positions: &[usize]) -> Vec<usize> {
    prepared
        .source_messages
        .iter()
        .filter_map(|&message| entry_positions.get(message).copied())
        .collect()
}

/// A result whose task and text have been redacted, and which may therefore become a snapshot.
pub(crate) struct RedactedResult<'a> {
    pub(crate) task: &'a str,
    pub(crate) text: String,
    pub(crate) notebook_name: Option<&'a str>,
    /// The positions of the notebook's entries that the text draws on, if they are known.
    pub(crate) drawn_from: Option<Vec<usize>>,
    pub(crate) budget_tokens: usize,
    pub(crate) input_tokens: usize,
}

impl RedactedResult<'_> {
    pub(crate) fn into_snapshot(self, app: &App, call: &Call) -> Snapshot {
        let source = match self.notebook_name {
            Some(_) => "notebook",
            None => "history",
        };
        let now = app.now();
        let header = SnapshotHeader {
            id: Uuid::new_v4().to_string(),
            title: default_title(self.task),
            task: self.task.to_owned(),
            source: source.to_owned(),
            notebook_name: self.notebook_name.map(str::to_owned),
            client: Some(call.client.clone()),
            session_id: call.session_id().map(str::to_owned),
            preparation_id: None,
            budget_tokens: self.budget_tokens,
            input_tokens: self.input_tokens,
            output_tokens: count_tokens(&self.text),
            counter: TOKENIZER_NAME.to_owned(),
            version: VERSION.to_owned(),
            created_utc: now.strftime(CREATED_FORMAT).to_string(),
            stored_at: now,
        };
        Snapshot {
            header,
            text: self.text,
            drawn_from: self.drawn_from,
        }
    }
}

/// A snapshot that is yet to be saved.
pub(crate) struct PendingSnapshot {
    pub(crate) snapshot: Snapshot,
    /// The store refuses the snapshot if there has been a purge since its source was read, because
    /// it may then hold what the user has deleted.
    pub(crate) purges_before_reading: i64,
}

/// Counts a preparation, and saves its snapshot if it has one. This never fails, since the caller
/// should get its result even when the database cannot take the record of it.
pub(crate) fn record(
    app: &App,
    call: &Call,
    method: RecordedMethod,
    sizes: Reduction,
    pending: Option<PendingSnapshot>,
) -> ContextRecord {
    let folder = call.folder.as_deref();
    let preparation = tomc_store::Preparation {
        at: app.now(),
        client: call.client.clone(),
        session_id: call.session_id().map(str::to_owned),
        project: folder.and_then(|folder| app.project_of(folder)),
        method: method.name().to_owned(),
        input_tokens: sizes.input_tokens,
        output_tokens: sizes.output_tokens,
    };
    let sighting = call.sighting(preparation.at);
    let to_save = pending
        .as_ref()
        .map(|pending| (&pending.snapshot, pending.purges_before_reading));
    let is_saved = match app.store(|store| store.record(&preparation, sighting, to_save)) {
        Ok(is_saved) => is_saved,
        Err(error) => {
            tracing::warn!("a preparation was not recorded: {error}");
            false
        }
    };
    match pending {
        None => ContextRecord::without_id(RecordStatus::Disabled),
        Some(pending) if is_saved => ContextRecord {
            status: RecordStatus::Saved,
            id: Some(pending.snapshot.header.id),
        },
        Some(_) => ContextRecord::without_id(RecordStatus::Failed),
    }
}
