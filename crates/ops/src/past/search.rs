//! The operation that searches past sessions, or lists them.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use jiff::Timestamp;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::Limits;
use tomc_engine::pack::Room;
use tomc_engine::past::{ChunkId, PastCandidates, Position, ReadChunks, digest};
use tomc_messages::{Message, message};
use tomc_store::{FileEdit, IndexedSession};
use ts_rs::TS;

use super::hits::{SessionHit, Shown, body_limits, show};
use super::library::{Freshness, Library, callers_project, with_library};
use crate::core::clients::known_client;
use crate::core::limits::{check_task, fit_list, parse_day};
use crate::core::notebooks::BookResult;
use crate::sources::past::project::ProjectMarks;
use crate::{App, Call, Consent, Effect, Error, Operation, Reply, Result, Right, Scope, Tool};

/// A page has one session for each so many tokens of its budget.
const TOKENS_PER_SESSION: usize = 360;
/// The room for a summary is measured on a page with this many sessions, at this offset.
const LONGEST_COUNT: usize = 100;

/// Searches the past sessions of every assistant.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct SearchSessions {
    /// A question or a pasted error; omit for the newest.
    pub query: Option<String>,
    /// A file that they changed.
    pub file: Option<String>,
    pub client: Option<String>,
    /// YYYY-MM-DD
    pub from: Option<String>,
    pub to: Option<String>,
    /// Every project.
    pub all: Option<bool>,
    pub budget: Option<u32>,
    pub offset: Option<u32>,
}

/// One page of sessions, the best first.
#[derive(Debug, Serialize, TS)]
pub struct SessionResults {
    pub results: Vec<SessionHit>,
    pub next_offset: Option<usize>,
    /// No session fits the query closely.
    pub is_loose: bool,
    /// How many transcripts are not in the index yet.
    pub waiting: usize,
}

impl Operation for SearchSessions {
    const NAME: &str = "search_sessions";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Search sessions",
        description: "Search every assistant's past sessions in this project: why something was \
            chosen, what fixed an error, which command worked.",
    });
    const RIGHT: Right = Right::Sessions;
    type Output = SessionResults;

    fn consent(&self) -> Option<Consent> {
        Some(Consent::SearchSessions)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<SessionResults>> {
        let filter = self.filter(app, call)?;
        with_library(app, call, Freshness::CaughtUp, |library| {
            let lag = library.remark_on_lag();
            let longest_summary =
                page_summary(LONGEST_COUNT, true, Some(LONGEST_COUNT), true) + lag.clone();
            let search = Search {
                library,
                call,
                sessions: filter.sessions_in(library),
                period: filter.period.clone(),
                offset: self.offset.unwrap_or_default() as usize,
                limits: body_limits(self.budget, &longest_summary, call)?,
            };
            let offset = search.offset;
            let Found {
                shown: Shown { text, hits },
                sessions: found,
                is_loose,
            } = match (filled(&self.query), filled(&self.file)) {
                (Some(query), None) => search.answer(query)?,
                (query, Some(file)) => search.about_file(file, query)?,
                (None, None) => search.newest(),
            };
            let end = offset + hits.len();
            let results = SessionResults {
                next_offset: (end < found && !hits.is_empty()).then_some(end),
                results: hits,
                is_loose,
                waiting: library.lag.waiting,
            };
            let summary = self.summary_of(&results, filter.project.is_some()) + lag;
            Ok(Reply::new(summary, results).with_body(text))
        })
    }
}

fn filled(text: &Option<String>) -> Option<&str> {
    text.as_deref()
        .map(str::trim)
        .filter(|text| !text.is_empty())
}

impl SearchSessions {
    fn filter(&self, app: &App, call: &Call) -> Result<Filter> {
        for text in [&self.query, &self.file].into_iter().filter_map(filled) {
            check_task(text)?;
        }
        let client = filled(&self.client).map(|name| {
            known_client(name).map(|client| client.id).ok_or_else(|| {
                Error::invalid(
                    message!(past.no_such_client),
                    message!(past.fix_no_such_client),
                )
            })
        });
        let start_of = |day: Date| {
            day.to_zoned_datetime(app.time_zone())
                .ok()
                .map(|start| start.timestamp())
        };
        let from = filled(&self.from).map(parse_day).transpose()?;
        let to = filled(&self.to).map(parse_day).transpose()?;
        let start = from.and_then(start_of);
        let end = to.and_then(|day| start_of(day.tomorrow().ok()?));
        Ok(Filter {
            project: if self.all == Some(true) {
                None
            } else {
                callers_project(app, call)
            },
            client: client.transpose()?,
            period: start.unwrap_or(Timestamp::MIN)..end.unwrap_or(Timestamp::MAX),
        })
    }

    fn summary_of(&self, page: &SessionResults, is_of_one_project: bool) -> Message {
        if page.results.is_empty() {
            return if is_of_one_project {
                message!(past.none_in_project)
            } else {
                message!(past.none)
            };
        }
        let is_ranked = filled(&self.query).is_some();
        page_summary(
            page.results.len(),
            is_ranked,
            page.next_offset,
            page.is_loose,
        )
    }
}

/// The summary of a page that has some sessions.
fn page_summary(
    sessions: usize,
    is_ranked: bool,
    next_offset: Option<usize>,
    is_loose: bool,
) -> Message {
    let page = match (sessions, is_ranked) {
        (1, _) => message!(past.one_session),
        (_, true) => message!(past.best_first, sessions),
        (_, false) => message!(past.newest_first, sessions),
    };
    let mut summary = match next_offset {
        Some(offset) => message!(past.page_with_more, page, offset),
        None => message!(past.last_page, page),
    };
    if is_loose {
        summary += message!(past.loose_fit);
    }
    summary + message!(past.evidence)
}

struct Filter {
    project: Option<ProjectMarks>,
    client: Option<&'static str>,
    period: Range<Timestamp>,
}

impl Filter {
    fn sessions_in<'a>(&self, library: &'a Library<'_>) -> Vec<&'a IndexedSession> {
        let mut sessions = library.sessions_of(self.project.as_ref());
        sessions.retain(|session| {
            let facts = &session.facts;
            self.client.is_none_or(|client| facts.client == client)
                && facts.started_at < self.period.end
                && facts.last_active_at >= self.period.start
        });
        sessions
    }
}

/// What one way of searching gives.
struct Found {
    shown: Shown,
    /// How many sessions there are on all the pages.
    sessions: usize,
    is_loose: bool,
}

/// One call's search.
struct Search<'a> {
    library: &'a Library<'a>,
    call: &'a Call,
    sessions: Vec<&'a IndexedSession>,
    period: Range<Timestamp>,
    offset: usize,
    limits: Limits,
}

impl Search<'_> {
    fn page_size(&self) -> usize {
        (self.limits.budget_tokens / TOKENS_PER_SESSION).max(1)
    }

    fn answer(self, query: &str) -> BookResult<Found> {
        let library = self.library;
        let mut scope = library.scope_of(&self.sessions, self.call);
        scope.period = Some(self.period.clone());
        let findings = PastCandidates::find(library.index, &scope, query, None)?.scored(None);
        let found = findings.sessions();
        let mut hits = Vec::new();
        for best in found.iter().skip(self.offset).take(self.page_size()) {
            let session = library.session(best.session());
            let hit =
                session.map(|session| SessionHit::at_turn(library, session, best.position().turn));
            hits.extend(hit.map(|hit| (best.session(), hit)));
        }
        let shown = show(&hits, self.limits, |headings, limits| {
            findings.answer(headings, limits)
        });
        Ok(Found {
            shown,
            sessions: found.len(),
            is_loose: !found.is_empty() && !findings.fits_closely(),
        })
    }

    /// Searches the sessions that changed a file. With no query, it tells why they changed it.
    fn about_file(mut self, file: &str, query: Option<&str>) -> BookResult<Found> {
        let library = self.library;
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        let mut edits = library.index.edits_like(name)?;
        let root = callers_project(library.app, self.call).map(|project| project.folder);
        edits.retain(|edit| is_same_file(edit, file, root.as_deref(), library));
        self.sessions
            .retain(|session| edits.iter().any(|edit| edit.session == session.number));
        if let Some(query) = query {
            return self.answer(&format!("{name} {query}"));
        }
        // A session that a later one repeats whole has nothing to add.
        self.sessions.retain(|session| session.listed_chunks > 0);
        let mut chunks = ReadChunks::default();
        let mut hits = Vec::new();
        for session in self
            .sessions
            .iter()
            .skip(self.offset)
            .take(self.page_size())
        {
            let mut last_turn = 0;
            for edit in edits.iter().filter(|edit| edit.session == session.number) {
                let first = ChunkId::new(session.number, Position::start_of(edit.turn));
                library
                    .index
                    .read_chunks(first..=first.at(Position::end_of(edit.turn)), &mut chunks)?;
                last_turn = edit.turn;
            }
            hits.push((
                session.number,
                SessionHit::at_turn(library, session, last_turn),
            ));
        }
        let shown = show(&hits, self.limits, |headings, limits| {
            digest(&chunks, headings, limits)
        });
        Ok(Found {
            shown,
            sessions: self.sessions.len(),
            is_loose: false,
        })
    }

    fn newest(mut self) -> Found {
        // A transcript that has been moved may be in the index under both its paths.
        let mut seen = HashSet::new();
        self.sessions
            .retain(|session| seen.insert((&session.facts.client, &session.facts.id)));
        let mut room = Room::new(self.limits);
        let mut hits = Vec::new();
        for session in self.sessions.iter().skip(self.offset) {
            let hit = SessionHit::of(self.library, session);
            if !room.take(room.size_of(&format!("{}\n", hit.heading()))) {
                break;
            }
            hits.push(hit);
        }
        fit_list(&mut hits, self.call.caller.cap);
        let headings: Vec<String> = hits.iter().map(SessionHit::heading).collect();
        let text = headings.join("\n");
        Found {
            shown: Shown { text, hits },
            sessions: self.sessions.len(),
            is_loose: false,
        }
    }
}

/// Whether `file` names the file of an edit: by its last parts, or by its whole path in the session's
/// folder or in the caller's project, which may have moved since.
fn is_same_file(edit: &FileEdit, file: &str, root: Option<&str>, library: &Library<'_>) -> bool {
    let with_slashes = |path: &str| path.replace('\\', "/");
    let wanted = with_slashes(file);
    let wanted = Path::new(wanted.trim_start_matches("./"));
    let folder = library
        .session(edit.session)
        .and_then(|session| session.facts.folder.as_deref());
    [folder, root, Some("")]
        .into_iter()
        .flatten()
        .any(|folder| {
            Path::new(&with_slashes(folder))
                .join(with_slashes(&edit.path))
                .ends_with(wanted)
        })
}
