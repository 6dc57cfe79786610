//! What an assistant's hook tells us, and what we tell its model. Only the hook door calls these.

use std::path::{Path, PathBuf};

use tomc_engine::{CharCap, Limits, Purpose};
use tomc_files::transcripts::Pick;
use tomc_store::Sighting;

use super::settings::Settings;
use crate::briefing::Opened;
use crate::identity::checked_session_id;
use crate::memory::offers::Occasion;
use crate::wording::iso;
use crate::{App, Code, Result, client_id};

/// Claude Code passes 10,000 characters on whole and Codex 10,000 bytes, of which the session's id takes some.
const CONTEXT: CharCap = CharCap::JsonBytes(9600);
const RECAP: Limits = Limits { budget_tokens: 1500, max_chars: Some(CharCap::JsonBytes(9000)) };

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Start,
    /// A start after which the model has lost what it was told.
    Compacted,
    Resumed,
    Prompt,
    /// A turn has failed on a usage limit.
    Limit,
    End,
}

#[derive(Debug, Clone, Copy)]
pub struct Notice<'a> {
    pub client: &'a str,
    pub session_id: &'a str,
    pub folder: Option<&'a str>,
    pub transcript_path: Option<&'a str>,
    pub prompt: Option<&'a str>,
    /// The event is from one of the assistant's subagents.
    pub is_subagent: bool,
    pub event: Event,
}

/// Registers the event, and returns what the model should be told, if anything.
pub fn register(app: &App, notice: Notice<'_>) -> Result<Option<String>> {
    let (client, id, at) = (&client_id(notice.client), checked_session_id(notice.session_id)?, app.now());
    let see = |event| {
        app.store_at_once(|store| {
            let may_read = Settings::load(store)?.read_transcripts;
            let transcript_path = notice.transcript_path.filter(|path| may_read && Path::new(path).is_absolute());
            store.see_session(Sighting {
                client,
                id,
                is_connection: false,
                folder: notice.folder,
                transcript_path,
                event,
                at,
            })
        })
    };
    let is_news_to_the_model = match notice.event {
        Event::Start | Event::Resumed => see("start").map(|_| true)?,
        Event::Compacted => see("compact").map(|_| true)?,
        Event::Prompt => see("prompt")?,
        Event::Limit => see("limit").map(|_| false)?,
        Event::End => app.store_at_once(|store| store.end_session(client, id, at)).map(|()| false)?,
    };
    clear_fault(app);
    Ok(is_news_to_the_model.then(|| {
        format!("When a TOMC Memory tool takes them, pass tomc_host=\"{client}\" and tomc_session_id=\"{id}\".")
    }))
}

/// What else the model should know: a recap of its chat, and what its project's notebook says.
pub fn briefing(app: &App, notice: Notice<'_>) -> Result<Option<String>> {
    let (settings, sessions) = app.store_at_once(|store| Ok((Settings::load(store)?, store.sessions()?)))?;
    let is_paused = sessions.iter().any(|session| session.paused && session.id == notice.session_id);
    if !settings.enabled || is_paused || notice.is_subagent {
        return Ok(None);
    }
    let recap = if settings.read_transcripts { recap(app, notice)? } else { None };
    let room = CONTEXT.less(recap.as_deref().map_or(0, |recap| CONTEXT.width(recap)));
    let folder =
        sessions.iter().find(|session| session.id == notice.session_id).and_then(|session| session.folder.as_deref());
    let occasion = Occasion {
        session_id: notice.session_id,
        folder: folder.unwrap_or_default(),
        prominence: settings.prominence,
        room,
    };
    let offer = match notice.event {
        Event::Start | Event::Compacted => {
            app.store_at_once(|store| store.withdraw_offers(notice.session_id)).and_then(|()| occasion.at_start(app))?
        }
        Event::Prompt => occasion.at_prompt(app, notice.prompt.unwrap_or_default())?,
        // A chat that is resumed in another project has not been told of that one's notebook.
        Event::Resumed => occasion.at_start(app)?,
        Event::Limit | Event::End => None,
    };
    Ok([recap, offer].into_iter().flatten().reduce(|recap, offer| format!("{recap}\n\n{offer}")))
}

/// What a summary is apt to lose, for a chat that has just been compacted or resumed.
fn recap(app: &App, notice: Notice<'_>) -> Result<Option<String>> {
    let is_restart = matches!(notice.event, Event::Compacted | Event::Resumed);
    let Some(path) = notice.transcript_path.map(Path::new).filter(|path| is_restart && path.is_file()) else {
        return Ok(None);
    };
    match Opened::read(app, path, Pick::Newest, notice.folder)
        .and_then(|opened| opened.brief(app, Purpose::Recap, None, RECAP, Default::default()))
    {
        Ok(recap) => Ok(Some(recap.text).filter(|text| !text.is_empty())),
        Err(error) if error.code == Code::NoMessages => Ok(None),
        Err(error) => Err(error),
    }
}

/// A hook may not fail, so its last fault is kept for the status to show. It goes in a file of its
/// own, because the database may be the fault.
pub fn record_fault(app: &App, fault: &str) {
    _ = tomc_store::write_private(&fault_file(app), &format!("{}: {fault}", iso(app.now())));
}

pub(crate) fn clear_fault(app: &App) {
    _ = std::fs::remove_file(fault_file(app));
}

pub(crate) fn last_fault(app: &App) -> Option<String> {
    std::fs::read_to_string(fault_file(app)).ok()
}

fn fault_file(app: &App) -> PathBuf {
    app.database().with_added_extension("hook-fault")
}
