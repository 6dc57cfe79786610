//! Sums past sessions and their tokens by day, assistant, model and project.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::TokenCounts;
use tomc_engine::past::SessionNumber;
use tomc_messages::Message;
use tomc_store::{IndexedSession, StoredTokenUse};
use ts_rs::TS;

use super::library::{Freshness, Library, project_of, with_library};
use crate::core::charts::{MAX_CHART_DAYS, name_among};
use crate::core::clients::client_title;
use crate::{App, Call, Consent, Effect, Operation, Reply, Result, Scope};

/// Sums the sessions of every assistant, and the tokens that their transcripts record.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetActivity {
    /// How many days it covers, today included. They are those of the user's own time zone.
    pub days: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct Activity {
    pub total: ActivityGroup,
    /// The oldest day comes first, and days of no use are included.
    pub days: Vec<ActivityGroup>,
    /// In each of these lists, the group with the most tokens comes first.
    pub by_client: Vec<ActivityGroup>,
    pub by_model: Vec<ActivityGroup>,
    pub by_project: Vec<ActivityGroup>,
    /// How many transcripts are not in the index yet.
    pub waiting: usize,
}

/// What was done on one day, or with one assistant, model or project.
#[derive(Debug, Serialize, TS)]
pub struct ActivityGroup {
    /// It is empty for a model or a project that is not known.
    pub name: String,
    /// A subagent adds its tokens, and is no session of its own.
    pub sessions: usize,
    /// These do not include the cached tokens.
    #[ts(type = "number")]
    pub input_tokens: u64,
    #[ts(type = "number")]
    pub cached_tokens: u64,
    #[ts(type = "number")]
    pub output_tokens: u64,
}

impl Operation for GetActivity {
    const NAME: &str = "get_activity";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Browsing;
    type Output = Activity;

    fn consent(&self) -> Option<Consent> {
        Some(Consent::SearchSessions)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Activity>> {
        let activity = with_library(app, call, Freshness::unless_paused(call), |library| {
            let uses = library.index.token_uses()?;
            Ok(self.sum(library, &work_in(library, &uses)))
        })?;
        Ok(Reply::new(Message::default(), activity))
    }
}

impl GetActivity {
    fn sum(&self, library: &Library<'_>, work: &[Work<'_>]) -> Activity {
        let zone = library.app.time_zone();
        let today = library.app.today();
        let mut sums = Sums::default();
        for days_ago in 0..i64::from(self.days.min(MAX_CHART_DAYS)) {
            let day = today.saturating_sub(days_ago.days());
            sums.by_day.insert(day, Tally::default());
        }
        let mut projects = HashMap::new();
        for work in work {
            // What a clock that was fast has dated tomorrow counts for today.
            let day = zone.to_datetime(work.at).date().min(today);
            let Some(of_day) = sums.by_day.get_mut(&day) else {
                continue;
            };
            let project = projects.entry(work.session.number).or_insert_with(|| {
                let marks = project_of(work.session);
                marks.map(|marks| marks.folder).unwrap_or_default()
            });
            of_day.add(work);
            sums.total.add(work);
            add_under(&mut sums.by_client, &work.session.facts.client, work);
            add_under(&mut sums.by_model, work.model, work);
            add_under(&mut sums.by_project, project, work);
        }
        sums.into_activity(library.lag.waiting)
    }
}

/// One reply, or a whole session that has no tokens of its own to show.
struct Work<'a> {
    session: &'a IndexedSession,
    at: Timestamp,
    model: &'a str,
    counts: TokenCounts,
}

/// Every reply once. Of its copies, the earliest counts, and of two with one time, that in the
/// session which ended first, since the other has resumed it.
fn work_in<'a>(library: &'a Library<'_>, uses: &'a [StoredTokenUse]) -> Vec<Work<'a>> {
    let sessions: HashMap<SessionNumber, &IndexedSession> = library
        .sessions
        .iter()
        .chain(&library.subagents)
        .map(|session| (session.number, session))
        .collect();
    let age = |work: &Work<'_>| (work.at, work.session.facts.last_active_at);
    let mut replies: HashMap<i64, Work<'a>> = HashMap::new();
    for stored in uses {
        let Some(session) = sessions.get(&stored.session) else {
            continue;
        };
        let mut reply = Work {
            session,
            at: stored.at,
            model: &stored.model,
            counts: stored.counts,
        };
        if let Some(copy) = replies.remove(&stored.fingerprint) {
            let counts = copy.counts.max(reply.counts);
            reply = std::cmp::min_by_key(copy, reply, age);
            reply.counts = counts;
        }
        replies.insert(stored.fingerprint, reply);
    }

    let mut work: Vec<Work<'a>> = replies.into_values().collect();
    let with_tokens: HashSet<SessionNumber> = work.iter().map(|work| work.session.number).collect();
    for session in &library.sessions {
        if !with_tokens.contains(&session.number) {
            work.push(Work {
                session,
                at: session.facts.last_active_at,
                model: "",
                counts: TokenCounts::default(),
            });
        }
    }
    work
}

#[derive(Default)]
struct Tally<'a> {
    /// A session may lie in two files, so it is known here by its client and its id.
    sessions: HashSet<(&'a str, &'a str)>,
    counts: TokenCounts,
}

impl<'a> Tally<'a> {
    fn add(&mut self, work: &Work<'a>) {
        let facts = &work.session.facts;
        if facts.is_searched {
            self.sessions.insert((&facts.client, &facts.id));
        }
        self.counts += work.counts;
    }

    fn named(&self, name: String) -> ActivityGroup {
        ActivityGroup {
            name,
            sessions: self.sessions.len(),
            input_tokens: self.counts.input,
            cached_tokens: self.counts.cached,
            output_tokens: self.counts.output,
        }
    }
}

type Tallies<'a> = BTreeMap<String, Tally<'a>>;

fn add_under<'a>(tallies: &mut Tallies<'a>, name: &str, work: &Work<'a>) {
    tallies.entry(name.to_owned()).or_default().add(work);
}

#[derive(Default)]
struct Sums<'a> {
    total: Tally<'a>,
    by_day: BTreeMap<Date, Tally<'a>>,
    by_client: Tallies<'a>,
    by_model: Tallies<'a>,
    by_project: Tallies<'a>,
}

impl Sums<'_> {
    fn into_activity(self, waiting: usize) -> Activity {
        let paths: Vec<&str> = self.by_project.keys().map(String::as_str).collect();
        let days = self.by_day.iter();
        Activity {
            total: self.total.named(String::new()),
            days: days.map(|(day, sum)| sum.named(day.to_string())).collect(),
            by_client: largest_first(&self.by_client, client_title),
            by_model: largest_first(&self.by_model, str::to_owned),
            by_project: largest_first(&self.by_project, |path| name_among(path, &paths)),
            waiting,
        }
    }
}

fn largest_first(tallies: &Tallies<'_>, name_of: impl Fn(&str) -> String) -> Vec<ActivityGroup> {
    let mut tallies = Vec::from_iter(tallies);
    tallies.sort_by_key(|(_, tally)| Reverse((tally.counts.total(), tally.sessions.len())));
    let named = tallies.iter().map(|(key, tally)| tally.named(name_of(key)));
    named.collect()
}
