//! Showing and changing the settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::core::settings::{
    LanguageChoice, Prominence, RETENTION_DAYS, Resources, Settings, Theme,
};
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Scope};

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetSettings {}

impl Operation for GetSettings {
    const NAME: &str = "get_settings";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Settings;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Settings>> {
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
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Settings;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Settings>> {
        if self
            .retention_days
            .is_some_and(|days| !RETENTION_DAYS.contains(&days))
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
        GetSettings {}.run(app, call)
    }
}
