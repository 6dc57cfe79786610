//! What an assistant's hook tells us, and what we tell its model. Only the hook door calls these.

use std::path::PathBuf;

use tomc_store::Sighting;

use crate::identity::checked_session_id;
use crate::wording::iso;
use crate::{App, Result, client_id};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Start,
    Prompt,
    End,
}

#[derive(Debug, Clone, Copy)]
pub struct Notice<'a> {
    pub client: &'a str,
    pub session_id: &'a str,
    pub folder: Option<&'a str>,
    pub event: Event,
}

/// Registers the event, and returns what the model should be told, if anything.
pub fn register(app: &App, notice: Notice<'_>) -> Result<Option<String>> {
    let (client, id, at) = (&client_id(notice.client), checked_session_id(notice.session_id)?, app.now());
    let see = |event| {
        app.store_at_once(|store| {
            store.see_session(Sighting { client, id, is_connection: false, folder: notice.folder, event, at })
        })
    };
    let is_news_to_the_model = match notice.event {
        Event::Start => see("start").map(|_| true)?,
        Event::Prompt => see("prompt")?,
        Event::End => app.store_at_once(|store| store.end_session(client, id, at)).map(|()| false)?,
    };
    _ = std::fs::remove_file(fault_file(app));
    Ok(is_news_to_the_model.then(|| {
        format!("When you call TOMC Memory's prepare_context, recall_memory, remember_memory or get_status, pass tomc_host=\"{client}\" and tomc_session_id=\"{id}\".")
    }))
}

/// A hook may not fail, so its last fault is kept for the status to show. It goes in a file of its
/// own, because the database may be the fault.
pub fn record_fault(app: &App, fault: &str) {
    _ = tomc_store::write_private(&fault_file(app), &format!("{}: {fault}", iso(app.now())));
}

pub(crate) fn last_fault(app: &App) -> Option<String> {
    std::fs::read_to_string(fault_file(app)).ok()
}

fn fault_file(app: &App) -> PathBuf {
    app.database().with_added_extension("hook-fault")
}
