//! What an assistant's hook tells us, and what we tell its model. Only the hook door calls these.

use std::path::{Path, PathBuf};

use tomc_engine::past::error_in;
use tomc_engine::{CharCap, Limits, Purpose};
use tomc_files::transcripts::ChatChoice;
use tomc_messages::Message;
use tomc_store::{HookEvent, Sighting};

use crate::core::limits::checked_session_id;
use crate::core::settings::Prominence;
use crate::core::wording::iso;
use crate::input::chat::{BriefOptions, OpenChat};
use crate::jobs::{session_indexing, worker};
use crate::past::lookups::offer_of_earlier_fix;
use crate::search::offers::Occasion;
use crate::{App, Call, Caller, Code, Effect, Operation, Reply, Result, Scope, client_id};

/// Claude Code passes 10,000 characters on to its model whole, and Codex 10,000 bytes. The sentence
/// with the session's id takes the rest.
const CONTEXT_CAP: CharCap = CharCap::JsonBytes(9600);
/// A recap leaves a part of that cap for what the project's notebook says.
const RECAP_LIMITS: Limits = Limits {
    budget_tokens: 1500,
    max_chars: Some(CharCap::JsonBytes(9000)),
};

/// What has happened in a chat, in the same terms for every client.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Start,
    /// The chat has started again, and its model has lost what it was told.
    Compacted,
    Resumed,
    Prompt,
    CommandFailed,
    /// A turn has failed on a usage limit.
    Limit,
    End,
}

/// What a client has told its hook.
#[derive(Debug, Clone, Copy)]
pub struct HookNotice<'a> {
    pub client: &'a str,
    pub session_id: &'a str,
    pub folder: Option<&'a str>,
    pub transcript_path: Option<&'a str>,
    pub prompt: Option<&'a str>,
    /// What a command that has failed has printed.
    pub failed_output: Option<&'a str>,
    /// The event is from one of the assistant's subagents.
    pub is_subagent: bool,
    pub event: Event,
}

impl HookNotice<'_> {
    /// The hook as a caller. The gate finds its session, and any pause, by the id in the event.
    pub fn caller(&self) -> Caller {
        Caller {
            client: client_id(self.client),
            session_hint: Some(self.session_id.trim().to_owned()),
            must_be_quick: true,
            ..Caller::default()
        }
    }
}

/// Registers the event. The result is what the model should be told, if anything.
#[derive(Debug)]
pub struct RegisterEvent<'a>(pub HookNotice<'a>);

impl Operation for RegisterEvent<'_> {
    const NAME: &'static str = "register_event";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Option<String>;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Option<String>>> {
        let Self(notice) = self;
        let client = &call.caller.client;
        let id = checked_session_id(notice.session_id)?;
        let is_new_session = register(app, call, notice, id)?;
        clear_fault(app);
        if matches!(notice.event, Event::Start | Event::End) && call.settings.search_sessions {
            session_indexing::request(app)?;
            worker::start_if_jobs_wait(app);
        }

        let model_lacks_id = match notice.event {
            Event::Start | Event::Resumed | Event::Compacted => true,
            // The hooks may have been installed after the chat had started.
            Event::Prompt => is_new_session,
            Event::CommandFailed | Event::Limit | Event::End => false,
        };
        if !model_lacks_id {
            return Ok(Reply::new(Message::default(), None));
        }
        let instruction = format!(
            "When a TOMC Memory tool takes them, pass tomc_host=\"{client}\" and \
             tomc_session_id=\"{id}\"."
        );
        Ok(Reply::new(Message::default(), Some(instruction)))
    }
}

/// Stores the event with its session, and returns whether that session is new.
fn register(app: &App, call: &Call, notice: HookNotice<'_>, id: &str) -> Result<bool> {
    let client = &call.caller.client;
    let event = match notice.event {
        Event::Start | Event::Resumed => HookEvent::Start,
        Event::Compacted => HookEvent::Compact,
        Event::Prompt => HookEvent::Prompt,
        Event::Limit => HookEvent::Limit,
        Event::CommandFailed => return Ok(false),
        Event::End => {
            app.store(|store| store.end_session(client, id, app.now()))?;
            return Ok(false);
        }
    };
    // The path is kept only while the user allows transcripts to be read.
    let transcript_path = match notice.transcript_path {
        Some(path) if call.settings.read_transcripts && Path::new(path).is_absolute() => Some(path),
        _ => None,
    };
    let sighting = Sighting {
        client,
        id,
        is_connection: false,
        folder: notice.folder,
        transcript_path,
        hook_event: Some(event),
        at: app.now(),
    };
    app.store(|store| store.see_session(sighting))
}

/// What else the model should know: a recap of its chat, and what its project's notebook says.
#[derive(Debug)]
pub struct BriefModel<'a>(pub HookNotice<'a>);

impl Operation for BriefModel<'_> {
    const NAME: &'static str = "brief_model";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    type Output = Option<String>;

    fn result_while_paused(&self) -> Option<Option<String>> {
        Some(None)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Option<String>>> {
        let Self(notice) = self;
        if notice.is_subagent {
            return Ok(Reply::new(Message::default(), None));
        }
        let is_restart = matches!(notice.event, Event::Compacted | Event::Resumed);
        let past = if is_restart && call.settings.read_transcripts {
            recap_of_chat(app, notice)?
        } else {
            earlier_fix(app, call, notice)
        };
        let past_width = past.as_deref().map_or(0, |past| CONTEXT_CAP.width(past));
        let offer = offer_from_notebook(app, call, notice, CONTEXT_CAP.less(past_width))?;
        let context = match (past, offer) {
            (Some(past), Some(offer)) => Some(format!("{past}\n\n{offer}")),
            (past, offer) => past.or(offer),
        };
        Ok(Reply::new(Message::default(), context))
    }
}

/// What a client's own summary is apt to lose, for a chat that has been compacted or resumed.
fn recap_of_chat(app: &App, notice: HookNotice<'_>) -> Result<Option<String>> {
    let path = match notice.transcript_path.map(Path::new) {
        Some(path) if path.is_file() => path,
        _ => return Ok(None),
    };
    let options = BriefOptions::new(Purpose::Recap, RECAP_LIMITS);
    let chat = OpenChat::of_file(app, path, ChatChoice::Newest, notice.folder);
    match chat.and_then(|chat| chat.brief(app, &options)) {
        Ok(recap) => Ok(Some(recap.text)),
        Err(error) if error.code == Code::NoMessages => Ok(None),
        Err(error) => Err(error),
    }
}

/// What an earlier session did about the error in a prompt, or in the output of a failed command.
fn earlier_fix(app: &App, call: &Call, notice: HookNotice<'_>) -> Option<String> {
    let may_offer = matches!(
        call.settings.prominence,
        Prominence::Balanced | Prominence::Maximal
    );
    if !may_offer || !call.settings.search_sessions {
        return None;
    }
    let error = error_in(notice.prompt.or(notice.failed_output)?)?;
    offer_of_earlier_fix(app, call, &error, CONTEXT_CAP)
}

/// What the project's notebook has to say at this event, within `room`.
fn offer_from_notebook(
    app: &App,
    call: &Call,
    notice: HookNotice<'_>,
    room: CharCap,
) -> Result<Option<String>> {
    let occasion = Occasion {
        session_id: notice.session_id,
        folder: call.folder.as_deref().unwrap_or_default(),
        settings: call.settings,
        room,
    };
    match notice.event {
        Event::Start | Event::Compacted => {
            // The model does not have what was offered before, so all of it may be offered again.
            app.store(|store| store.withdraw_offers(notice.session_id))?;
            occasion.at_start(app)
        }
        Event::Prompt => occasion.at_prompt(app, notice.prompt.unwrap_or_default()),
        // A chat that is resumed in another project has not been told of that one's notebook.
        Event::Resumed => occasion.at_start(app),
        Event::CommandFailed | Event::Limit | Event::End => Ok(None),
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
