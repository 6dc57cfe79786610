//! How a snapshot is shown in a list.

use serde::Serialize;
use tomc_store::{SnapshotHeader, utc_time};
use ts_rs::TS;

use crate::core::clients::{OwnClient, client_title};
use crate::core::settings::Settings;
use crate::core::wording::{iso, one_line};

/// A title has to fit on one row of a list.
const MAX_TITLE_CHARS: usize = 100;

/// A snapshot without its text.
#[derive(Debug, Clone, Serialize, TS)]
pub struct SnapshotCard {
    pub id: String,
    pub title: String,
    /// The assistant or door that asked for it.
    pub client: Option<String>,
    /// Given if the client is a part of TOMC.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub own_client: Option<OwnClient>,
    pub session_id: Option<String>,
    pub notebook_name: Option<String>,
    pub input_tokens: usize,
    pub output_tokens: usize,
    pub created: String,
    pub expires: String,
}

impl SnapshotCard {
    pub(crate) fn new(header: &SnapshotHeader, settings: &Settings) -> Self {
        Self {
            id: header.id.clone(),
            title: header.title.clone(),
            client: header.client.as_deref().map(client_title),
            own_client: header.client.as_deref().and_then(OwnClient::with_id),
            session_id: header.session_id.clone(),
            notebook_name: header.notebook_name.clone(),
            input_tokens: header.input_tokens,
            output_tokens: header.output_tokens,
            created: iso(utc_time(&header.created_utc).unwrap_or(header.stored_at)),
            expires: iso(header.stored_at + settings.retention()),
        }
    }
}

/// A snapshot is titled after its task until the user renames it.
pub(super) fn default_title(task: &str) -> String {
    one_line(task, MAX_TITLE_CHARS)
}
