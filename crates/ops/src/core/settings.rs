//! The settings, and their defaults.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tomc_messages::Locale;
use tomc_store::Store;
use ts_rs::TS;

use crate::core::wording::on_off;
use crate::{App, ModelChoice};

/// Snapshots can be kept for between a day and ten years.
pub(crate) const RETENTION_DAYS: std::ops::RangeInclusive<u32> = 1..=3650;

/// What the user has chosen. Every process reads it from the database.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    pub enabled: bool,
    pub save_contexts: bool,
    pub save_mcp_results: bool,
    pub retention_days: u32,
    pub read_transcripts: bool,
    /// It is on only while `read_transcripts` is.
    pub search_sessions: bool,
    /// A session stays searchable when its transcript is deleted.
    pub keep_pruned_sessions: bool,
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
            search_sessions: false,
            keep_pruned_sessions: false,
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

/// The language that the user has chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum LanguageChoice {
    System,
    En,
    Zh,
}

impl App {
    /// The language that the user has chosen, unless they follow the system's. A missing or
    /// unreadable database gives none, so that help and errors can always be shown.
    pub fn chosen_locale(&self) -> Option<Locale> {
        let stored = Store::peek_at_setting(self.database(), "language")?;
        match serde_json::from_value(stored).ok()? {
            LanguageChoice::System => None,
            LanguageChoice::En => Some(Locale::English),
            LanguageChoice::Zh => Some(Locale::Chinese),
        }
    }
}

/// The colours of the window.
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

/// How hard the models work in the background: a quarter of a core, half of the cores, or all.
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
        match serde_json::from_value::<Self>(store.settings()?.into()) {
            Ok(settings) if RETENTION_DAYS.contains(&settings.retention_days) => Ok(settings),
            _ => Err(tomc_store::Error::Damaged),
        }
    }

    /// How long a snapshot is kept.
    pub(crate) fn retention(&self) -> SignedDuration {
        SignedDuration::from_hours(24 * i64::from(self.retention_days))
    }

    /// Snapshots stored before this have expired.
    pub(crate) fn cutoff(&self, now: Timestamp) -> Timestamp {
        now - self.retention()
    }

    /// A line for each setting, named as the command line names it.
    pub(crate) fn describe(&self) -> String {
        let Ok(Value::Object(fields)) = serde_json::to_value(self) else {
            return String::new();
        };
        let mut lines = Vec::new();
        for (name, value) in fields {
            // The model has commands of its own.
            if name == "model" {
                continue;
            }
            let shown = match value {
                Value::Bool(is_on) => on_off(is_on).to_owned(),
                Value::String(text) => text,
                other => other.to_string(),
            };
            lines.push(format!("{:<22}{shown}", name.replace('_', "-")));
        }
        lines.join("\n")
    }
}
