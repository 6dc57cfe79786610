//! The operation that shows a past session around one of its turns.

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_engine::past::{ChunkId, Position, ReadChunks, turns_around};
use tomc_messages::message;
use ts_rs::TS;

use super::hits::{SessionHit, body_limits, show};
use super::library::{Freshness, with_library};
use crate::{App, Call, Consent, Effect, Error, Operation, Reply, Result, Right, Scope, Tool};

/// At most this many turns on either side are shown, however large the budget.
const MAX_TURNS_AWAY: u32 = 40;

/// Shows the turns around one, with their commands and outcomes.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ReadSession {
    pub session: String,
    pub turn: Option<u32>,
    pub budget: Option<u32>,
}

impl Operation for ReadSession {
    const NAME: &str = "read_session";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Read a session",
        description: "Read a past session around a turn, with its commands and outcomes.",
    });
    const RIGHT: Right = Right::Sessions;
    type Output = SessionHit;

    fn consent(&self) -> Option<Consent> {
        Some(Consent::SearchSessions)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<SessionHit>> {
        with_library(app, call, Freshness::CaughtUp, |library| {
            let session = library.session_with_id(&self.session)?;
            let turn = self.turn.unwrap_or(1).min(Position::LAST.turn);
            if turn > session.turns.max(1) {
                let message = message!(past.no_such_turn, turns = session.turns as usize);
                return Err(Error::invalid(message, message!(past.fix_no_such_turn)).into());
            }
            let first = ChunkId::new(
                session.number,
                Position::start_of(turn.saturating_sub(MAX_TURNS_AWAY)),
            );
            let mut chunks = ReadChunks::default();
            library.index.read_chunks(
                first..=first.at(Position::end_of(turn + MAX_TURNS_AWAY)),
                &mut chunks,
            )?;

            let summary = message!(past.around_turn, turn, turns = session.turns);
            let limits = body_limits(self.budget, &summary, call)?;
            let hit = SessionHit::at_turn(library, session, turn);
            let hits = [(session.number, hit.clone())];
            let mut shown = show(&hits, limits, |headings, limits| {
                turns_around(&chunks, turn, headings, limits)
            });
            Ok(Reply::new(summary, shown.hits.pop().unwrap_or(hit)).with_body(shown.text))
        })
    }
}
