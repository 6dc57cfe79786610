//! Resumes a session: it lifts the session's pause, or else continues it in its own assistant.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::{Client, Resumption};
use tomc_messages::message;
use ts_rs::TS;

use crate::sessions::card::SessionCard;
use crate::sessions::pause::set_pause;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

/// Lifts a session's pause. A session that has none is continued in its own assistant.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ResumeSession {
    /// The session's id, or enough of its start to tell it from the others.
    pub id: String,
    /// The client is needed only when two clients use the same id.
    pub host: Option<String>,
    /// Whether to run the assistant in the caller's terminal until it ends. If not, the reply only
    /// gives the command.
    pub in_this_terminal: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct ResumedSession {
    #[serde(flatten)]
    pub card: SessionCard,
    /// The shell command that continues the session, if its assistant has one.
    pub command: Option<String>,
}

impl Operation for ResumeSession {
    const NAME: &str = "resume_session";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = ResumedSession;

    fn run(self, app: &App, call: &Call) -> Result<Reply<ResumedSession>> {
        let (card, was_paused) = set_pause(app, call, &self.id, self.host.as_deref(), false)?;
        let resumption = resumption_of(&card);
        let command = resumption.as_ref().map(Resumption::command_line);
        let (summary, body) = match resumption {
            _ if was_paused => (message!(sessions.resumed), None),
            None => (message!(sessions.no_command), None),
            Some(resumption) if self.in_this_terminal => {
                // The assistant may run for hours, and this process needs the database no more.
                app.close();
                resumption.run(app.places()).map_err(|error| {
                    let message = message!(handoffs.not_started, client = card.client, error);
                    Error::new(
                        Code::CannotStart,
                        message,
                        message!(sessions.fix_not_started),
                    )
                })?;
                (message!(sessions.assistant_ended), None)
            }
            Some(_) => (message!(sessions.command), command.clone()),
        };
        Ok(Reply::new(summary, ResumedSession { card, command })
            .with_body(body.unwrap_or_default()))
    }
}

impl App {
    /// Whether the session's own assistant is installed, and has a command that continues it.
    pub fn can_resume(&self, card: &SessionCard) -> bool {
        resumption_of(card).is_some_and(|resumption| resumption.is_installed(self.places()))
    }
}

fn resumption_of(card: &SessionCard) -> Option<Resumption> {
    if card.is_connection {
        return None;
    }
    let folder = card.folder.as_deref().map(Path::new);
    Resumption::of(Client::with_id(&card.host)?, &card.id, folder)
}
