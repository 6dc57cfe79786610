//! Estimates of how much context the preparations spared. They are never money.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::{Slot, Totals};
use ts_rs::TS;

use crate::core::clients::client_title;
use crate::core::limits::fit_list;
use crate::core::sizes::Usage;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Tool};

const MAX_CHART_DAYS: u32 = 366;

/// The usage of one client, or of one day.
#[derive(Debug, Clone, Serialize, TS)]
pub struct NamedUsage {
    pub name: String,
    #[serde(flatten)]
    pub usage: Usage,
}

/// The recorded totals, each with how many days ago it falls in one time zone.
struct Ledger(Vec<(i64, Slot)>);

impl Ledger {
    fn load(app: &App, zone: &TimeZone) -> Result<Self> {
        let day = |time: Timestamp| zone.to_datetime(time).date();
        let today = day(app.now());
        // What a clock that was fast has dated tomorrow counts for today.
        let age = |slot: &Slot| (today.duration_since(day(slot.at)).as_hours() / 24).max(0);
        Ok(Self(
            app.store(|store| store.usage())?
                .into_iter()
                .map(|slot| (age(&slot), slot))
                .collect(),
        ))
    }

    fn total(&self, days_ago: impl std::ops::RangeBounds<i64>) -> Usage {
        let mut sum = Totals::default();
        self.0
            .iter()
            .filter(|(age, _)| days_ago.contains(age))
            .for_each(|(_, slot)| sum += slot.totals);
        sum.into()
    }

    /// The busiest first.
    fn by(&self, days: i64, name: impl Fn(&Slot) -> String) -> Vec<NamedUsage> {
        let mut sums: BTreeMap<String, Totals> = BTreeMap::new();
        self.0
            .iter()
            .filter(|(age, _)| *age < days)
            .for_each(|(_, slot)| *sums.entry(name(slot)).or_default() += slot.totals);
        let mut named: Vec<NamedUsage> = sums
            .into_iter()
            .map(|(name, totals)| NamedUsage {
                name,
                usage: totals.into(),
            })
            .collect();
        named.sort_by_key(|named| std::cmp::Reverse(named.usage.reduction.input_tokens));
        named
    }

    fn by_client(&self, days: i64) -> Vec<NamedUsage> {
        self.by(days, |slot| client_title(&slot.client))
    }

    /// Each under its folder's name, with its parent's where two have the same. Work in no project has no name.
    fn by_project(&self, days: i64) -> Vec<NamedUsage> {
        let ending = |folder: &str, parts: usize| {
            let names: Vec<&str> = folder.split(['/', '\\']).collect();
            names[names.len().saturating_sub(parts)..].join("/")
        };
        let projects = self.by(days, |slot| slot.project.clone().unwrap_or_default());
        let shortened = projects.iter().map(|project| {
            let namesakes = projects
                .iter()
                .filter(|other| ending(&other.name, 1) == ending(&project.name, 1))
                .count();
            NamedUsage {
                name: ending(&project.name, namesakes.min(2)),
                usage: project.usage,
            }
        });
        shortened.collect()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    #[default]
    All,
    Today,
    #[serde(rename = "7d")]
    SevenDays,
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct GetUsageStats {
    /// In UTC days; `all` by default.
    pub period: Option<Period>,
}

#[derive(Debug, Serialize, TS)]
pub struct UsageStats {
    pub period: Period,
    #[serde(flatten)]
    pub usage: Usage,
    pub by_client: Vec<NamedUsage>,
}

impl Operation for GetUsageStats {
    const NAME: &str = "get_usage_stats";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Housekeeping;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: false,
        title: "Show usage",
        description: "Estimate how much context TOMC's preparations have spared, in tokens. It is not a bill.",
    });
    type Output = UsageStats;

    fn run(self, app: &App, call: &Call) -> Result<Reply<UsageStats>> {
        let period = self.period.unwrap_or_default();
        let (label, days) = match period {
            Period::All => ("In all", i64::MAX),
            Period::Today => ("Today (UTC)", 1),
            Period::SevenDays => ("In the last 7 days (UTC)", 7),
        };
        let ledger = Ledger::load(app, &TimeZone::UTC)?;
        let (usage, mut by_client) = (ledger.total(..days), ledger.by_client(days));
        fit_list(&mut by_client, call.caller.cap);
        let clients = by_client
            .iter()
            .map(|client| format!("{}: {}", client.name, client.usage));
        let lines: Vec<String> = clients.chain([format!("Total: {usage}")]).collect();
        let summary = format!(
            "{label}, context was reduced by about {}%. This is an estimate of tokens, not of cost.",
            usage.reduction.percent
        );
        Ok(Reply::new(
            summary,
            UsageStats {
                period,
                usage,
                by_client,
            },
        )
        .with_body(lines.join("\n")))
    }
}

/// Usage by the user's own calendar.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetUsageByDay {
    /// How many days the lists cover, today included.
    pub days: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct UsageByDay {
    pub today: Usage,
    pub week: Usage,
    pub all: Usage,
    /// Oldest first, with the days of no use.
    pub days: Vec<NamedUsage>,
    pub by_client: Vec<NamedUsage>,
    pub by_project: Vec<NamedUsage>,
}

impl Operation for GetUsageByDay {
    const NAME: &str = "get_usage_by_day";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = UsageByDay;

    fn run(self, app: &App, _: &Call) -> Result<Reply<UsageByDay>> {
        let zone = app.time_zone();
        let (ledger, today) = (
            Ledger::load(app, &zone)?,
            zone.to_datetime(app.now()).date(),
        );
        let day = |age: i64| NamedUsage {
            name: today.saturating_sub(age.days()).to_string(),
            usage: ledger.total(age..=age),
        };
        let span = i64::from(self.days.min(MAX_CHART_DAYS));
        let days: Vec<NamedUsage> = (0..span).rev().map(day).collect();
        let lines: Vec<String> = days
            .iter()
            .map(|day| format!("{}: {}", day.name, day.usage))
            .collect();
        let usage = UsageByDay {
            today: ledger.total(..1),
            week: ledger.total(..7),
            all: ledger.total(..),
            days,
            by_client: ledger.by_client(span),
            by_project: ledger.by_project(span),
        };
        Ok(Reply::new(
            format!("Today: {}. This estimates context, not cost.", usage.today),
            usage,
        )
        .with_body(lines.join("\n")))
    }
}
