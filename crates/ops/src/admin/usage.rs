//! Estimates of how much context the preparations spared. They are never money.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeBounds;

use jiff::ToSpan;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::message;
use tomc_store::{Slot, Totals};
use ts_rs::TS;

use crate::core::charts::{MAX_CHART_DAYS, name_among};
use crate::core::clients::{OwnClient, client_title};
use crate::core::limits::fit_list;
use crate::core::sizes::Usage;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Tool};

const HOURS_IN_DAY: i64 = 24;
const DAYS_IN_WEEK: i64 = 7;

/// The usage of one client, one project or one day.
#[derive(Debug, Clone, Serialize, TS)]
pub struct NamedUsage {
    pub name: String,
    /// Given if the client is a part of TOMC.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub own_client: Option<OwnClient>,
    #[serde(flatten)]
    pub usage: Usage,
}

/// All the recorded usage, dated in one time zone.
struct UsageHistory(Vec<DatedSlot>);

struct DatedSlot {
    /// Today is 0, and yesterday 1.
    days_ago: i64,
    slot: Slot,
}

impl UsageHistory {
    fn load(app: &App, zone: &TimeZone) -> Result<Self> {
        let today = zone.to_datetime(app.now()).date();
        let mut slots = Vec::new();
        for slot in app.store(|store| store.usage())? {
            let day = zone.to_datetime(slot.at).date();
            // What a clock that was fast has dated tomorrow counts for today.
            let days_ago = (today.duration_since(day).as_hours() / HOURS_IN_DAY).max(0);
            slots.push(DatedSlot { days_ago, slot });
        }
        Ok(Self(slots))
    }

    fn total(&self, days_ago: impl RangeBounds<i64>) -> Usage {
        let mut sum = Totals::default();
        for dated in &self.0 {
            if days_ago.contains(&dated.days_ago) {
                sum += dated.slot.totals;
            }
        }
        sum.into()
    }

    /// Sums the last `days` days under the name that each slot is given, with the busiest first.
    fn grouped(
        &self,
        days: i64,
        name_of: impl Fn(&Slot) -> (String, Option<OwnClient>),
    ) -> Vec<NamedUsage> {
        let mut sums: BTreeMap<_, Totals> = BTreeMap::new();
        for dated in &self.0 {
            if dated.days_ago < days {
                *sums.entry(name_of(&dated.slot)).or_default() += dated.slot.totals;
            }
        }
        let mut groups: Vec<NamedUsage> = sums
            .into_iter()
            .map(|((name, own_client), totals)| NamedUsage {
                name,
                own_client,
                usage: totals.into(),
            })
            .collect();
        groups.sort_by_key(|group| Reverse(group.usage.reduction.input_tokens));
        groups
    }

    fn by_client(&self, days: i64) -> Vec<NamedUsage> {
        self.grouped(days, |slot| {
            (client_title(&slot.client), OwnClient::with_id(&slot.client))
        })
    }

    /// Work that was done in no project has an empty name.
    fn by_project(&self, days: i64) -> Vec<NamedUsage> {
        let by_path = self.grouped(days, |slot| {
            (slot.project.clone().unwrap_or_default(), None)
        });
        let paths: Vec<&str> = by_path.iter().map(|project| &*project.name).collect();
        let by_name = by_path.iter().map(|project| NamedUsage {
            name: name_among(&project.name, &paths),
            own_client: None,
            usage: project.usage,
        });
        by_name.collect()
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

/// Sums the usage of a period, in all and by client.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct GetUsageStats {
    /// In UTC days.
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
        description: "Estimate how much context TOMC's preparations have spared, in tokens. It is \
            not a bill.",
    });
    type Output = UsageStats;

    fn run(self, app: &App, call: &Call) -> Result<Reply<UsageStats>> {
        let period = self.period.unwrap_or_default();
        let (label, days) = match period {
            Period::All => (message!(settings.period_all), i64::MAX),
            Period::Today => (message!(settings.period_today), 1),
            Period::SevenDays => (message!(settings.period_week), DAYS_IN_WEEK),
        };
        let history = UsageHistory::load(app, &TimeZone::UTC)?;
        let usage = history.total(..days);
        let mut by_client = history.by_client(days);
        fit_list(&mut by_client, call.caller.cap);

        let mut lines = lines_of(&by_client);
        lines.push(format!("Total: {usage}"));
        let percent = usage.reduction.percent;
        let summary = if percent < 0.0 {
            message!(settings.growth, period = label, percent = -percent)
        } else {
            message!(settings.reduction, period = label, percent)
        };
        let stats = UsageStats {
            period,
            usage,
            by_client,
        };
        Ok(Reply::new(summary, stats).with_body(lines.join("\n")))
    }
}

fn lines_of(groups: &[NamedUsage]) -> Vec<String> {
    let line = |group: &NamedUsage| format!("{}: {}", group.name, group.usage);
    groups.iter().map(line).collect()
}

/// Sums the usage by the days of the user's own time zone, for the window's charts.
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
    /// The oldest day comes first, and days of no use are included.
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
        let history = UsageHistory::load(app, &app.time_zone())?;
        let today = app.today();
        let day_count = i64::from(self.days.min(MAX_CHART_DAYS));
        let mut days = Vec::new();
        for days_ago in (0..day_count).rev() {
            days.push(NamedUsage {
                name: today.saturating_sub(days_ago.days()).to_string(),
                own_client: None,
                usage: history.total(days_ago..=days_ago),
            });
        }
        let body = lines_of(&days).join("\n");
        let usage = UsageByDay {
            today: history.total(..1),
            week: history.total(..DAYS_IN_WEEK),
            all: history.total(..),
            days,
            by_client: history.by_client(day_count),
            by_project: history.by_project(day_count),
        };
        let summary = message!(settings.usage_today, usage = usage.today.describe());
        Ok(Reply::new(summary, usage).with_body(body))
    }
}
