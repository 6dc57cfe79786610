//! The operation that tells what has happened in a project lately, across assistants.

use jiff::civil::Date;
use jiff::{Span, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::past::{ChunkId, Position, ReadChunks, digest};
use tomc_messages::message;
use ts_rs::TS;

use super::hits::{SessionHit, body_limits, show};
use super::library::{Freshness, callers_project, with_library};
use crate::{App, Call, Consent, Effect, Error, Operation, Reply, Result, Scope};

const DEFAULT_SINCE: &str = "7d";
const DEFAULT_BUDGET_TOKENS: u32 = 3000;
/// A session needs about this many tokens for its heading and one turn. Older ones are only counted.
const MIN_TOKENS_PER_SESSION: usize = 160;

/// Tells what was asked and done in the project's recent sessions.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct CatchUp {
    /// A span such as `7d`, `36h` or `2w`, or a day as YYYY-MM-DD.
    pub since: Option<String>,
    /// Every project.
    pub all: Option<bool>,
    pub budget: Option<u32>,
}

#[derive(Debug, Serialize, TS)]
pub struct RecentWork {
    /// The oldest session comes first.
    pub sessions: Vec<SessionHit>,
    /// How many sessions of that time had no room.
    pub left_out: usize,
}

impl Operation for CatchUp {
    const NAME: &str = "catch_up";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    type Output = RecentWork;

    fn consent(&self) -> Option<Consent> {
        Some(Consent::SearchSessions)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<RecentWork>> {
        let since = start_of_period(app, self.since.as_deref().unwrap_or(DEFAULT_SINCE).trim())?;
        let project = if self.all == Some(true) {
            None
        } else {
            callers_project(app, call)
        };
        with_library(app, call, Freshness::CaughtUp, |library| {
            let mut recent = library.sessions_of(project.as_ref());
            // A session that a later one repeats whole has nothing to add.
            recent.retain(|session| {
                session.facts.last_active_at >= since && session.listed_chunks > 0
            });
            let (sessions, day) = (recent.len(), app.day_of(since).to_string());
            let opening = match &project {
                Some(project) => message!(
                    past.recent_in_project,
                    sessions,
                    project = project.name(),
                    day
                ),
                None => message!(past.recent, sessions, day),
            };
            let summary_for = |left_out: usize| {
                let crowded = (left_out > 0).then(|| message!(past.no_room, left_out));
                opening.clone() + crowded.unwrap_or_default() + library.remark_on_lag()
            };
            let budget = self.budget.unwrap_or(DEFAULT_BUDGET_TOKENS);
            let limits = body_limits(Some(budget), &summary_for(recent.len()), call)?;

            let mut chunks = ReadChunks::default();
            let mut hits = Vec::new();
            for session in recent
                .iter()
                .take((limits.budget_tokens / MIN_TOKENS_PER_SESSION).max(1))
                .rev()
            {
                let first = ChunkId::new(session.number, Position::default());
                library
                    .index
                    .read_chunks(first..=first.at(Position::LAST), &mut chunks)?;
                chunks
                    .0
                    .retain(|_, chunk| chunk.at.is_none_or(|time| time >= since));
                hits.push((session.number, SessionHit::of(library, session)));
            }
            let shown = show(&hits, limits, |headings, limits| {
                digest(&chunks, headings, limits)
            });
            let work = RecentWork {
                left_out: recent.len() - shown.hits.len(),
                sessions: shown.hits,
            };
            Ok(Reply::new(summary_for(work.left_out), work).with_body(shown.text))
        })
    }
}

fn start_of_period(app: &App, since: &str) -> Result<Timestamp> {
    let start = match since.parse::<Date>() {
        Ok(day) => day.to_zoned_datetime(app.time_zone()),
        Err(_) => since.parse::<Span>().and_then(|span| {
            app.now()
                .to_zoned_datetime(app.time_zone())
                .checked_sub(span.abs())
        }),
    };
    start
        .map(|start| start.timestamp())
        .map_err(|_| Error::invalid(message!(past.bad_period), message!(past.fix_bad_period)))
}
