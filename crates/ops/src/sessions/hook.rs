//! What an assistant's hook tells us, and what we tell its model. Only the hook door calls these.

use std::path::{Path, PathBuf};

use tomc_engine::{CharCap, Limits, Purpose};
use tomc_files::transcripts::Pick;
use tomc_store::Sighting;

use crate::core::limits::checked_session_id;
use crate::core::wording::iso;
use crate::handoff::chats::Opened;
use crate::search::offers::Occasion;
use crate::{App, Call, Caller, Code, Effect, Operation, Reply, Result, Scope, client_id};

/// Claude Code passes 10,000 characters on whole and Codex 10,000 bytes, of which the session's id takes some.
const CONTEXT: CharCap = CharCap::JsonBytes(9600);
const RECAP: Limits = Limits {
    budget_tokens: 1500,
    max_chars: Some(CharCap::JsonBytes(9000)),
};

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

impl Notice<'_> {
    /// The hook as a caller. The gate finds its session, and that session's pause, by the id in the event.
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
pub struct RegisterEvent<'a>(pub Notice<'a>);

impl Operation for RegisterEvent<'_> {
    const NAME: &'static str = "register_event";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Option<String>;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Option<String>>> {
        let Self(notice) = self;
        let (client, id, at) = (
            &call.caller.client,
            checked_session_id(notice.session_id)?,
            app.now(),
        );
        let transcript_path = notice
            .transcript_path
            .filter(|path| call.settings.read_transcripts && Path::new(path).is_absolute());
        let see = |event| {
            let folder = notice.folder;
            let sighting = Sighting {
                client,
                id,
                is_connection: false,
                folder,
                transcript_path,
                event,
                at,
            };
            app.store(|store| store.see_session(sighting))
        };
        let is_news_to_the_model = match notice.event {
            Event::Start | Event::Resumed => see("start").map(|_| true)?,
            Event::Compacted => see("compact").map(|_| true)?,
            Event::Prompt => see("prompt")?,
            Event::Limit => see("limit").map(|_| false)?,
            Event::End => app
                .store(|store| store.end_session(client, id, at))
                .map(|()| false)?,
        };
        clear_fault(app);
        let words = is_news_to_the_model.then(|| {
            format!("When a TOMC Memory tool takes them, pass tomc_host=\"{client}\" and tomc_session_id=\"{id}\".")
        });
        Ok(Reply::new("", words))
    }
}

/// What else the model should know: a recap of its chat, and what its project's notebook says.
#[derive(Debug)]
pub struct BriefModel<'a>(pub Notice<'a>);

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
            return Ok(Reply::new("", None));
        }
        let recap = if call.settings.read_transcripts {
            recap(app, notice)?
        } else {
            None
        };
        let occasion = Occasion {
            session_id: notice.session_id,
            folder: call.folder.as_deref().unwrap_or_default(),
            prominence: call.settings.prominence,
            room: CONTEXT.less(recap.as_deref().map_or(0, |recap| CONTEXT.width(recap))),
        };
        let offer = match notice.event {
            Event::Start | Event::Compacted => {
                app.store(|store| store.withdraw_offers(notice.session_id))?;
                occasion.at_start(app)?
            }
            Event::Prompt => occasion.at_prompt(app, notice.prompt.unwrap_or_default())?,
            // A chat that is resumed in another project has not been told of that one's notebook.
            Event::Resumed => occasion.at_start(app)?,
            Event::Limit | Event::End => None,
        };
        let words = [recap, offer]
            .into_iter()
            .flatten()
            .reduce(|recap, offer| format!("{recap}\n\n{offer}"));
        Ok(Reply::new("", words))
    }
}

/// What a summary is apt to lose, for a chat that has just been compacted or resumed.
fn recap(app: &App, notice: Notice<'_>) -> Result<Option<String>> {
    let is_restart = matches!(notice.event, Event::Compacted | Event::Resumed);
    let Some(path) = notice
        .transcript_path
        .map(Path::new)
        .filter(|path| is_restart && path.is_file())
    else {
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
