//! One look at everything: the settings, what is stored, who is connected and what last happened.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::admin::models::Meaning;
use crate::core::clients::client_title;
use crate::core::settings::Settings;
use crate::core::sizes::Reduction;
use crate::core::wording::{counted, figure, iso};
use crate::sessions::ListSessions;
use crate::sessions::hook::last_fault;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Tool, VERSION};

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
    pub max_chars: Option<usize>,
    pub last_preparation: Option<LastPreparation>,
}

#[derive(Debug, Serialize, TS)]
pub struct OwnSession {
    pub host: String,
    pub id: String,
    pub paused: bool,
}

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
        description: "Show TOMC's settings, what is stored, whether this session is paused, and the last preparation.",
    });
    type Output = Status;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Status>> {
        let settings = call.settings;
        let sessions = ListSessions {
            from_disk: Some(false),
        }
        .run(app, call)?
        .data;
        let mut hooks_seen: Vec<String> = sessions
            .sessions
            .iter()
            .filter(|session| session.has_hook)
            .map(|session| session.client.clone())
            .collect();
        hooks_seen.sort();
        hooks_seen.dedup();
        let (notebooks, contexts, last) = app.store(|store| {
            Ok((
                store.notebooks()?.len(),
                store.snapshots(settings.cutoff(app.now()), "")?.len(),
                store.last_preparation()?,
            ))
        })?;

        let is_paused = call.session_pause.is_some();
        let state = match (settings.enabled, is_paused) {
            (false, _) => "paused",
            (true, true) => "on, but this session is paused",
            (true, false) => "on",
        };
        let stored = [
            (notebooks, "notebook"),
            (contexts, "snapshot"),
            (sessions.active, "active session"),
        ]
        .map(|(number, noun)| counted(number, noun));
        let status = Status {
            version: VERSION.to_owned(),
            database: app.database().display().to_string(),
            settings,
            session: call.session_id().map(|id| OwnSession {
                host: call.client.clone(),
                id: id.to_owned(),
                paused: is_paused,
            }),
            notebooks,
            contexts,
            sessions: sessions.sessions.len(),
            active_sessions: sessions.active,
            hooks_seen,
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
        Ok(Reply::new(
            format!("TOMC Memory {VERSION} is {state}: {}.", stored.join(", ")),
            status,
        )
        .with_body(body))
    }
}

fn describe(status: &Status) -> String {
    let last = status.last_preparation.as_ref().map(|last| {
        format!(
            "{}, {}, {} → {} tokens",
            last.at,
            last.client,
            figure(last.reduction.input_tokens),
            figure(last.reduction.output_tokens)
        )
    });
    let rows = [
        ("meaning", Some(status.meaning.describe())),
        ("database", Some(status.database.clone())),
        (
            "session",
            status
                .session
                .as_ref()
                .map(|session| format!("{} {}", session.host, session.id)),
        ),
        (
            "hooks seen",
            Some(if status.hooks_seen.is_empty() {
                "none".to_owned()
            } else {
                status.hooks_seen.join(", ")
            }),
        ),
        ("last hook fault", status.hook_fault.clone()),
        (
            "result cap",
            status.max_chars.map(|max| counted(max, "character")),
        ),
        ("last preparation", Some(last.unwrap_or("none".to_owned()))),
    ];
    let lines = rows
        .into_iter()
        .filter_map(|(name, value)| Some(format!("\n{name:<18}{}", value?)));
    status.settings.describe() + &lines.collect::<String>()
}
