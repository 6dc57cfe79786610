//! Records a preparation in the statistics, with its snapshot if one is to be saved.

use serde::Serialize;
use tomc_engine::{Prepared, count_tokens};
use tomc_store::{Snapshot, SnapshotHeader};
use ts_rs::TS;
use uuid::Uuid;

use crate::core::sizes::Reduction;
use crate::snapshots::browse::title_of;
use crate::{App, Call, VERSION};

const COUNTER: &str = "o200k_base";

#[derive(Debug, Clone, Serialize, TS)]
pub struct ContextRecord {
    pub status: RecordStatus,
    pub id: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RecordStatus {
    Saved,
    Disabled,
    Failed,
}

/// The positions of the entries that a result drew on, given the position of each message of its history.
pub(crate) fn entries_behind(prepared: &Prepared, positions: &[usize]) -> Vec<usize> {
    prepared
        .source_messages
        .iter()
        .filter_map(|&message| positions.get(message).copied())
        .collect()
}

/// A redacted result.
pub(crate) struct Outcome<'a> {
    pub(crate) task: &'a str,
    pub(crate) text: String,
    pub(crate) notebook: Option<&'a str>,
    pub(crate) drawn_from: Option<Vec<usize>>,
}

pub(crate) fn new_snapshot(
    app: &App,
    call: &Call,
    Outcome {
        task,
        text,
        notebook,
        drawn_from,
    }: Outcome<'_>,
    budget_tokens: usize,
    input_tokens: usize,
) -> Snapshot {
    let header = SnapshotHeader {
        id: Uuid::new_v4().to_string(),
        title: title_of(task),
        task: task.to_owned(),
        source: if notebook.is_some() {
            "notebook"
        } else {
            "history"
        }
        .to_owned(),
        notebook_name: notebook.map(str::to_owned),
        client: Some(call.client.clone()),
        session_id: call.session_id().map(str::to_owned),
        preparation_id: None,
        budget_tokens,
        input_tokens,
        output_tokens: count_tokens(&text),
        counter: COUNTER.to_owned(),
        version: VERSION.to_owned(),
        // An offset, not a Z, which Python before 3.11 cannot read.
        created_utc: app.now().strftime("%Y-%m-%dT%H:%M:%S+00:00").to_string(),
        stored_at: app.now(),
    };
    Snapshot {
        header,
        text,
        drawn_from,
    }
}

/// The caller still gets its result when the database cannot take the record of it. A snapshot comes
/// with the count of purges from before its source was read.
pub(crate) fn record(
    app: &App,
    call: &Call,
    method: &str,
    sizes: Reduction,
    snapshot: Option<(Snapshot, i64)>,
) -> ContextRecord {
    let preparation = tomc_store::Preparation {
        at: app.now(),
        client: call.client.clone(),
        session_id: call.session_id().map(str::to_owned),
        project: call
            .folder
            .as_deref()
            .and_then(|folder| app.project_of(folder)),
        method: method.to_owned(),
        input_tokens: sizes.input_tokens,
        output_tokens: sizes.output_tokens,
    };
    let sighting = call.sighting("prepare", preparation.at);
    let kept = app.store(|store| {
        store.record(
            &preparation,
            sighting,
            snapshot
                .as_ref()
                .map(|(snapshot, purges)| (snapshot, *purges)),
        )
    });
    match (
        snapshot,
        kept.inspect_err(|error| tracing::warn!("a preparation was not recorded: {error}")),
    ) {
        (None, _) => ContextRecord {
            status: RecordStatus::Disabled,
            id: None,
        },
        (Some((snapshot, _)), Ok(true)) => ContextRecord {
            status: RecordStatus::Saved,
            id: Some(snapshot.header.id),
        },
        (Some(_), _) => ContextRecord {
            status: RecordStatus::Failed,
            id: None,
        },
    }
}
