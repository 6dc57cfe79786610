//! The tool with which an assistant gets the handoff of an earlier session or of a snapshot.

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_engine::{Limits, Purpose};
use tomc_messages::message;
use ts_rs::TS;

use crate::core::limits::ENVELOPE_CHARS;
use crate::handoff::analysed::HandoffInput;
use crate::handoff::compose::ComposedHandoff;
use crate::handoff::reply::{Handoff, record_and_reply, reply_with_snapshot};
use crate::handoff::{DEFAULT_BUDGET_TOKENS, checked_task, unless_blank};
use crate::input::chat::{BriefOptions, OpenChat};
use crate::input::session_lookup::session_for_assistant;
use crate::snapshots::lookup::find_snapshot;
use crate::{App, Call, Consent, Effect, Error, Operation, Reply, Result, Scope, Tool};

/// Makes a handoff that fits the calling assistant's cap.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct MakeHandoff {
    /// `latest` in this project, an assistant such as `codex`, a session's id, or its subject.
    session: Option<String>,
    /// Or a snapshot.
    context_id: Option<String>,
    /// What comes next, to add its evidence.
    task: Option<String>,
}

impl Operation for MakeHandoff {
    const NAME: &str = "make_handoff";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Make a handoff",
        description: "Get a self-contained brief of an earlier session with any assistant, from \
            its transcript: the story, rules, failures and files. Use it when asked to \
            continue earlier work. Or turn a snapshot into a prompt.",
    });
    type Output = Handoff;

    fn consent(&self) -> Option<Consent> {
        match (unless_blank(&self.context_id), unless_blank(&self.session)) {
            (None, Some(_)) => Some(Consent::ReadTranscripts),
            _ => None,
        }
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Handoff>> {
        let task = checked_task(&self.task)?;
        let limits = |budget_tokens| Limits {
            budget_tokens,
            max_chars: call.caller.cap.map(|cap| cap.less(ENVELOPE_CHARS)),
        };
        match (unless_blank(&self.context_id), unless_blank(&self.session)) {
            (Some(id), None) => {
                reply_with_snapshot(&find_snapshot(app, id)?, task, limits(usize::MAX))
            }
            (None, Some(word)) => {
                let chat = OpenChat::of_session(app, &session_for_assistant(app, call, word)?)?;
                let options = BriefOptions {
                    task,
                    ..BriefOptions::new(Purpose::Handoff, limits(DEFAULT_BUDGET_TOKENS))
                };
                let handoff = ComposedHandoff {
                    output: chat.brief(app, &options)?.into(),
                    input: HandoffInput::Chat(chat),
                };
                Ok(record_and_reply(app, call, &handoff))
            }
            _ => Err(Error::invalid(
                message!(handoffs.session_or_snapshot),
                message!(handoffs.fix_session_or_snapshot),
            )),
        }
    }
}
