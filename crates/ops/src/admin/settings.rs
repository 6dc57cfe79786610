//! Showing and changing the settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tomc_store::Store;
use ts_rs::TS;

use crate::core::settings::{
    LanguageChoice, Prominence, RETENTION_DAYS, Resources, Settings, Theme,
};
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Scope};

/// Shows the settings.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetSettings {}

impl Operation for GetSettings {
    const NAME: &str = "get_settings";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Settings;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Settings>> {
        current_settings(app)
    }
}

fn current_settings(app: &App) -> Result<Reply<Settings>> {
    let settings = app.store(|store| Settings::load(store))?;
    let summary = if !settings.enabled {
        "TOMC is paused."
    } else if !settings.save_contexts {
        "No snapshots are saved."
    } else if settings.save_mcp_results {
        "Assistants' results are saved as snapshots."
    } else {
        "Only the snapshots that you ask for are saved."
    };
    Ok(Reply::new(summary, settings).with_body(settings.describe()))
}

/// Changes the settings that are given. Whatever is left out stays as it is.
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
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Settings;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Settings>> {
        if let Some(days) = self.retention_days
            && !RETENTION_DAYS.contains(&days)
        {
            return Err(Error::invalid(
                "Retention must be from 1 to 3650 days.",
                "Give a number in that range.",
            ));
        }
        let Ok(Value::Object(mut changes)) = serde_json::to_value(&self) else {
            return Err(Error::internal("settings are not an object"));
        };
        changes.retain(|_, value| !value.is_null());
        app.store(|store| store.change_settings(&changes))?;
        // What a setting no longer allows to be kept is deleted at once.
        if self.read_transcripts == Some(false) {
            app.purge(Store::forget_transcripts)?;
        }
        if self.retention_days.is_some() {
            app.purge(|store| store.expire(Settings::load(store)?.cutoff(app.now())))?;
        }
        current_settings(app)
    }
}
