//! The status: the settings, what is stored, who is connected and what last happened.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::admin::models::Meaning;
use crate::core::clients::client_title;
use crate::core::settings::Settings;
use crate::core::sizes::Reduction;
use crate::core::wording::{counted, figure, iso};
use crate::sessions::hook::last_fault;
use crate::sessions::{ListSessions, SessionCard};
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Tool, VERSION};

/// The value of each row of the status starts in this column, as that of each setting does.
const NAME_WIDTH: usize = 18;

/// Shows the status. It gives figures only, so no pause stops it.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
pub struct GetStatus {}

#[derive(Debug, Serialize, TS)]
pub struct Status {
    pub version: String,
    pub database: String,
    pub settings: Settings,
    /// The caller's session, if it has one.
    pub session: Option<OwnSession>,
    pub notebooks: usize,
    pub contexts: usize,
    pub sessions: usize,
    pub active_sessions: usize,
    /// The clients whose hooks have registered a session.
    pub hooks_seen: Vec<String>,
    pub hook_fault: Option<String>,
    pub meaning: Meaning,
    /// The cap on the caller's results, if it has one.
    pub max_chars: Option<usize>,
    pub last_preparation: Option<LastPreparation>,
}

/// The session that the call came from.
#[derive(Debug, Serialize, TS)]
pub struct OwnSession {
    pub host: String,
    pub id: String,
    pub paused: bool,
}

/// The latest preparation or handoff, by any client.
#[derive(Debug, Serialize, TS)]
pub struct LastPreparation {
    pub at: String,
    pub client: String,
    pub method: String,
    #[serde(flatten)]
    pub reduction: Reduction,
}

impl Operation for GetStatus {
    const NAME: &str = "get_status";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Housekeeping;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: true,
        title: "Show status",
        description: "Show TOMC's settings, what is stored, whether this session is paused, and \
            the last preparation.",
    });
    type Output = Status;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Status>> {
        let settings = call.settings;
        let registered_only = ListSessions {
            from_disk: Some(false),
        };
        let sessions = registered_only.run(app, call)?.data;
        let (notebooks, contexts, last) = app.store(|store| {
            Ok((
                store.notebook_count()?,
                store.snapshot_count(settings.cutoff(app.now()))?,
                store.last_preparation()?,
            ))
        })?;

        let status = Status {
            version: VERSION.to_owned(),
            database: app.database().display().to_string(),
            settings,
            session: call.session_id().map(|id| OwnSession {
                host: call.client.clone(),
                id: id.to_owned(),
                paused: call.session_pause.is_some(),
            }),
            notebooks,
            contexts,
            sessions: sessions.sessions.len(),
            active_sessions: sessions.active,
            hooks_seen: clients_with_hooks(&sessions.sessions),
            hook_fault: last_fault(app),
            meaning: Meaning::of(app)?,
            max_chars: call.caller.cap.map(|cap| cap.max()),
            last_preparation: last.map(|last| LastPreparation {
                at: iso(last.at),
                client: client_title(&last.client),
                method: last.method,
                reduction: Reduction::new(last.input_tokens, last.output_tokens),
            }),
        };
        let body = describe(&status);
        Ok(Reply::new(summary_of(&status, call), status).with_body(body))
    }
}

fn clients_with_hooks(sessions: &[SessionCard]) -> Vec<String> {
    let mut clients: Vec<String> = sessions
        .iter()
        .filter(|session| session.has_hook)
        .map(|session| session.client.clone())
        .collect();
    clients.sort();
    clients.dedup();
    clients
}

fn summary_of(status: &Status, call: &Call) -> Message {
    let state = if !status.settings.enabled {
        message!(settings.state_paused)
    } else if call.session_pause.is_some() {
        message!(settings.state_session_paused)
    } else {
        message!(settings.state_on)
    };
    message!(
        settings.status,
        version = VERSION,
        state,
        notebooks = status.notebooks,
        snapshots = status.contexts,
        sessions = status.active_sessions
    )
}

/// The settings, followed by one row for each other fact.
fn describe(status: &Status) -> String {
    let mut text = status.settings.describe();
    let mut add_row = |name: &str, value: &str| text += &format!("\n{name:<NAME_WIDTH$}{value}");
    add_row("meaning", &status.meaning.describe().to_string());
    add_row("database", &status.database);
    if let Some(session) = &status.session {
        add_row("session", &format!("{} {}", session.host, session.id));
    }
    if status.hooks_seen.is_empty() {
        add_row("hooks seen", "none");
    } else {
        add_row("hooks seen", &status.hooks_seen.join(", "));
    }
    if let Some(fault) = &status.hook_fault {
        add_row("last hook fault", fault);
    }
    if let Some(max_chars) = status.max_chars {
        add_row("result cap", &counted(max_chars, "character"));
    }
    match &status.last_preparation {
        Some(last) => add_row("last preparation", &last.describe()),
        None => add_row("last preparation", "none"),
    }
    text
}

impl LastPreparation {
    fn describe(&self) -> String {
        format!(
            "{}, {}, {} → {} tokens",
            self.at,
            self.client,
            figure(self.reduction.input_tokens),
            figure(self.reduction.output_tokens)
        )
    }
}
