//! The switches, and their defaults.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tomc_store::Store;
use ts_rs::TS;

use crate::wording::on_off;
use crate::{App, Caller, Code, Effect, Error, ModelChoice, Operation, Reply, Result};

const RETENTION_DAYS: std::ops::RangeInclusive<u32> = 1..=3650;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    pub enabled: bool,
    pub save_contexts: bool,
    pub save_mcp_results: bool,
    pub retention_days: u32,
    pub read_transcripts: bool,
    pub language: LanguageChoice,
    pub theme: Theme,
    pub handoff_shortcut: bool,
    pub prominence: Prominence,
    /// How often the tray backs up; 0 for never.
    pub backup_hours: u32,
    /// Changed only by installing or removing one.
    pub model: Option<ModelChoice>,
    pub resources: Resources,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: true,
            save_contexts: true,
            save_mcp_results: false,
            retention_days: 30,
            read_transcripts: false,
            language: LanguageChoice::System,
            theme: Theme::System,
            handoff_shortcut: false,
            prominence: Prominence::Light,
            backup_hours: 0,
            model: None,
            resources: Resources::Normal,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum LanguageChoice {
    System,
    En,
    Zh,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    System,
    Light,
    Dark,
}

/// How much the hooks offer unasked, and how eagerly they ask the assistant to save.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Prominence {
    Off,
    Light,
    Balanced,
    Maximal,
}

/// How hard embedding works in the background: a quarter of a core, half of the cores, or all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Resources {
    Quiet,
    Normal,
    Performance,
}

impl Settings {
    /// Falling back to the defaults could resume recording or expire snapshots early, so a value
    /// that cannot be read is damage.
    pub(crate) fn load(store: &Store) -> tomc_store::Result<Self> {
        let settings = serde_json::from_value::<Self>(store.settings()?.into()).ok();
        settings.filter(|settings| RETENTION_DAYS.contains(&settings.retention_days)).ok_or(tomc_store::Error::Damaged)
    }

    pub(crate) fn retention(&self) -> SignedDuration {
        SignedDuration::from_hours(24 * i64::from(self.retention_days))
    }

    /// Snapshots stored before this have expired.
    pub(crate) fn cutoff(&self, now: Timestamp) -> Timestamp {
        now - self.retention()
    }

    /// A line for each setting, named as the command line names it.
    pub(crate) fn describe(&self) -> String {
        let Ok(Value::Object(fields)) = serde_json::to_value(self) else { return String::new() };
        let line = |(name, value): (&String, &Value)| {
            let value = value.as_bool().map(on_off).or(value.as_str()).map_or_else(|| value.to_string(), str::to_owned);
            format!("{:<18}{value}", name.replace('_', "-"))
        };
        fields.iter().filter(|(name, _)| *name != "model").map(line).collect::<Vec<_>>().join("\n")
    }
}

pub(crate) fn saving_is_off() -> Error {
    Error::new(
        Code::SavingDisabled,
        "Nothing was saved, since Save contexts is off.",
        "Turn it on with `tomc settings --save-contexts on`.",
    )
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetSettings {}

impl Operation for GetSettings {
    const NAME: &str = "get_settings";
    const EFFECT: Effect = Effect::Read;
    type Output = Settings;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Settings>> {
        let settings = app.store(|store| Settings::load(store))?;
        let summary = match (settings.save_contexts, settings.save_mcp_results) {
            _ if !settings.enabled => "TOMC is paused.",
            (true, true) => "Assistants' results are saved as snapshots.",
            (true, false) => "Only the snapshots that you ask for are saved.",
            (false, _) => "No snapshots are saved.",
        };
        Ok(Reply::new(summary, settings).with_body(settings.describe()))
    }
}

/// Whatever is left out stays as it is.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ChangeSettings {
    pub enabled: Option<bool>,
    pub save_contexts: Option<bool>,
    pub save_mcp_results: Option<bool>,
    pub retention_days: Option<u32>,
    pub read_transcripts: Option<bool>,
    pub language: Option<LanguageChoice>,
    pub theme: Option<Theme>,
    pub handoff_shortcut: Option<bool>,
    pub prominence: Option<Prominence>,
    pub backup_hours: Option<u32>,
    pub resources: Option<Resources>,
}

impl Operation for ChangeSettings {
    const NAME: &str = "change_settings";
    const EFFECT: Effect = Effect::Write;
    type Output = Settings;

    fn run(self, app: &App, caller: &Caller) -> Result<Reply<Settings>> {
        if self.retention_days.is_some_and(|days| !RETENTION_DAYS.contains(&days)) {
            return Err(Error::invalid("Retention must be from 1 to 3650 days.", "Give a number in that range."));
        }
        let Ok(Value::Object(mut changes)) = serde_json::to_value(&self) else {
            return Err(Error::internal("settings are not an object"));
        };
        changes.retain(|_, value| !value.is_null());
        app.store(|store| {
            store.change_settings(&changes)?;
            if self.read_transcripts == Some(false) {
                store.forget_transcripts()?;
            }
            if self.retention_days.is_some() {
                store.expire(Settings::load(store)?.cutoff(app.now()))?;
            }
            Ok(())
        })?;
        GetSettings {}.run(app, caller)
    }
}
