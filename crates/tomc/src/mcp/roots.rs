//! The folders that a client says it has open. An editor may start us in the home folder, and say
//! only in this way which project the user is in.

#![expect(
    deprecated,
    reason = "roots are deprecated, but every revision that we serve still has them"
)]

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequests, InputRequiredResult, ListRootsRequest,
    ListRootsResult,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use serde::Deserialize;
use url::Url;

/// Calls wait this long for a client that offers roots and does not list them.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(3);
/// The name of our question in a result, and of its answer in the repeated call.
const QUESTION_ID: &str = "roots";

/// The roots of a client that began with `initialize`, which is asked then and whenever they
/// change.
#[derive(Default)]
pub(super) struct Roots {
    folders: Mutex<Vec<PathBuf>>,
    /// This is held while a question is open. It is fair, so the calls that wait for it keep their
    /// order.
    asking: tokio::sync::Mutex<()>,
}

impl Roots {
    /// Asks the client for its roots, if it offers any.
    pub(super) async fn refresh(&self, client: &Peer<RoleServer>) {
        let info = client.peer_info();
        let offers_roots = info.is_some_and(|info| info.capabilities.roots.is_some());
        if !offers_roots {
            return;
        }
        let asking = self.asking.lock().await;
        let mut question = std::pin::pin!(client.list_roots());
        let answer = tokio::time::timeout(ANSWER_TIMEOUT, &mut question).await;
        let answer = match answer {
            Ok(answer) => answer,
            Err(_) => {
                // Calls go on with the old roots, and a late answer still counts.
                drop(asking);
                question.await
            }
        };
        let folders = answer.map(|answer| folders_in(&answer)).unwrap_or_default();
        *self.folders.lock().unwrap_or_else(PoisonError::into_inner) = folders;
    }

    /// The roots that a repeated call brings, or else the last that were listed. It waits for an
    /// open question, so that a call just after a change does not go to the old project.
    pub(super) async fn for_call(&self, call: &CallToolRequestParams) -> Vec<PathBuf> {
        let _answered = self.asking.lock().await;
        if let Some(brought) = answered_in(call) {
            return brought;
        }
        let folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        folders.clone()
    }
}

/// Without `initialize` a server sends no requests. It answers a call with this question instead,
/// and the client repeats the call with its roots.
pub(super) fn question_for(
    call: &CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> Option<InputRequiredResult> {
    let is_without_initialize = context
        .protocol_version()
        .is_some_and(|version| !version.has_initialize());
    let is_repeated = call.request_state.is_some() || call.input_responses.is_some();
    if !is_without_initialize || is_repeated || context.client_capabilities()?.roots.is_none() {
        return None;
    }
    let question = InputRequest::ListRoots(ListRootsRequest::default());
    let questions = InputRequests::from([(QUESTION_ID.to_owned(), question)]);
    let request_state = QUESTION_ID.to_owned();
    Some(InputRequiredResult::new(
        Some(questions),
        Some(request_state),
    ))
}

/// The roots that a repeated call brings.
fn answered_in(call: &CallToolRequestParams) -> Option<Vec<PathBuf>> {
    let answer = call.input_responses.as_ref()?.get(QUESTION_ID)?;
    Some(folders_in(&ListRootsResult::deserialize(answer).ok()?))
}

fn folders_in(answer: &ListRootsResult) -> Vec<PathBuf> {
    answer
        .roots
        .iter()
        .filter_map(|root| Url::parse(&root.uri).ok()?.to_file_path().ok())
        .collect()
}
