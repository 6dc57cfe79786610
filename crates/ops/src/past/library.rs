//! The past sessions that one call may see.

use std::collections::HashMap;

use tomc_engine::past::{SearchScope, SearchedSession, SessionNumber};
use tomc_messages::{Message, message};
use tomc_store::{IndexedSession, SessionIndex};

use crate::core::notebooks::BookResult;
use crate::core::session_ids::{self, MIN_ID_PREFIX_BYTES};
use crate::jobs::session_indexing::{Lag, look_when_caught_up};
use crate::sources::past::exclusions::Exclusions;
use crate::sources::past::project::ProjectMarks;
use crate::{App, Call, Code, Error, Result};

/// Whether a call first reads what has changed on disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Freshness {
    CaughtUp,
    /// The call is about something else, and must not be slowed.
    AsIndexed,
}

impl Freshness {
    /// While TOMC is paused, no transcript is read.
    pub(super) fn unless_paused(call: &Call) -> Self {
        if call.settings.enabled {
            Self::CaughtUp
        } else {
            Self::AsIndexed
        }
    }
}

pub(super) struct Library<'a> {
    pub(super) app: &'a App,
    pub(super) index: &'a SessionIndex,
    /// The session that was active last comes first.
    pub(super) sessions: Vec<IndexedSession>,
    /// These are not searched, and count only for their tokens.
    pub(super) subagents: Vec<IndexedSession>,
    pub(super) lag: Lag,
    listed_chunks: usize,
}

/// Whether a call that is about something else may draw on past sessions too.
pub(super) fn may_search(app: &App, call: &Call) -> bool {
    call.settings.search_sessions
        && call.caller.key_name.is_none()
        && SessionIndex::exists(app.database())
}

/// Lets `look` see the sessions as they are at one moment. To catch up, it may be called twice.
pub(super) fn with_library<T>(
    app: &App,
    call: &Call,
    freshness: Freshness,
    look: impl Fn(&Library<'_>) -> BookResult<T>,
) -> Result<T> {
    let exclusions = Exclusions::load(app)?;
    app.session_index(|index| {
        let look_with =
            |lag| index.at_one_moment(|| look(&Library::load(app, index, &exclusions, lag)?));
        match freshness {
            Freshness::CaughtUp => {
                look_when_caught_up(app, index, &exclusions, &call.settings, look_with)
            }
            Freshness::AsIndexed => look_with(Lag::default()),
        }
    })
}

impl<'a> Library<'a> {
    fn load(
        app: &'a App,
        index: &'a SessionIndex,
        exclusions: &Exclusions,
        lag: Lag,
    ) -> BookResult<Self> {
        let mut sessions = index.all_sessions()?;
        let listed_chunks = sessions.iter().map(|session| session.listed_chunks).sum();
        sessions.retain(|session| {
            !lag.gone.contains(&session.path) && !exclusions.keep_out(&session.facts)
        });
        let subagents = sessions.extract_if(.., |session| !session.facts.is_searched);
        Ok(Self {
            app,
            index,
            subagents: subagents.collect(),
            sessions,
            lag,
            listed_chunks,
        })
    }

    pub(super) fn session(&self, number: SessionNumber) -> Option<&IndexedSession> {
        self.sessions
            .iter()
            .find(|session| session.number == number)
    }

    /// The session with this id, or else the only one whose id starts with it.
    pub(super) fn session_with_id(&self, id: &str) -> Result<&IndexedSession> {
        let id = id.trim();
        let matches = session_ids::with_id(&self.sessions, id, |session| &session.facts.id)?;
        if let Some(&newest) = matches.first() {
            return Ok(newest);
        }
        let cause = if id.len() < MIN_ID_PREFIX_BYTES {
            message!(past.short_id, chars = MIN_ID_PREFIX_BYTES)
        } else {
            message!(past.not_indexed) + self.remark_on_lag()
        };
        Err(Error::new(
            Code::NotFound,
            cause,
            message!(past.fix_not_indexed),
        ))
    }

    /// The sessions of a project, or with none all of them.
    pub(super) fn sessions_of(&self, project: Option<&ProjectMarks>) -> Vec<&IndexedSession> {
        let Some(project) = project else {
            return self.sessions.iter().collect();
        };
        // Thousands of sessions have only a few projects among them.
        let mut verdicts = HashMap::new();
        let is_of_project = |session: &&IndexedSession| {
            let marks = (session.facts.project.clone(), session.facts.folder.clone());
            *verdicts.entry(marks).or_insert_with(|| {
                project_of(session).is_some_and(|other| project.includes(&other))
            })
        };
        self.sessions.iter().filter(is_of_project).collect()
    }

    /// The scope of a search in these sessions. The turn in which an assistant is asking would match
    /// its question best of all, so that one is left out.
    pub(super) fn scope_of(&self, sessions: &[&IndexedSession], call: &Call) -> SearchScope {
        let own = self.callers_session(call);
        let searched = sessions.iter().map(|session| {
            let is_own = Some(session.number) == own;
            let size = SearchedSession {
                chunks: session.chunks,
                last_turn: session.turns.saturating_sub(is_own.into()),
            };
            (session.number, size)
        });
        SearchScope {
            chunks_in_index: self.listed_chunks,
            sessions: searched.collect(),
            period: None,
        }
    }

    /// A call that does not name its chat has just been written to its client's newest transcript.
    pub(super) fn callers_session(&self, call: &Call) -> Option<SessionNumber> {
        let mut of_client = self
            .sessions
            .iter()
            .filter(|session| session.facts.client == call.client);
        let own = match &call.chat_id {
            Some(id) => of_client.find(|session| session.facts.id == *id),
            None => {
                let connected_at = call.caller.connection.as_ref()?.opened_at;
                of_client
                    .next()
                    .filter(|newest| newest.facts.last_active_at >= connected_at)
            }
        };
        own.map(|session| session.number)
    }

    /// Sentences for the end of a summary, if some transcripts are not in the index.
    pub(super) fn remark_on_lag(&self) -> Message {
        let mut remark = Message::default();
        if self.lag.waiting > 0 && self.lag.is_halted {
            remark += message!(past.lag_halted, waiting = self.lag.waiting);
        } else if self.lag.waiting > 0 {
            remark += message!(past.lag_waiting, waiting = self.lag.waiting);
        }
        if self.lag.unreadable > 0 {
            remark += message!(past.lag_unreadable, unreadable = self.lag.unreadable);
        }
        remark
    }
}

pub(super) fn project_of(session: &IndexedSession) -> Option<ProjectMarks> {
    ProjectMarks::of_session(
        session.facts.project.as_deref(),
        session.facts.folder.as_deref(),
    )
}

/// The project that a call comes from. A desktop app's calls come from none.
pub(super) fn callers_project(app: &App, call: &Call) -> Option<ProjectMarks> {
    ProjectMarks::around(app, call.folder.as_deref()?)
}
