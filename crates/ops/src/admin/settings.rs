//! Showing and changing the settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tomc_messages::message;
use tomc_store::Store;
use ts_rs::TS;

use crate::core::settings::{
    LanguageChoice, Prominence, RETENTION_DAYS, Resources, Settings, Theme,
};
use crate::jobs::session_indexing;
use crate::sources::past::storing::apply_choices;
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
        message!(settings.paused)
    } else if !settings.save_contexts {
        message!(settings.saves_nothing)
    } else if settings.save_mcp_results {
        message!(settings.saves_results)
    } else {
        message!(settings.saves_on_request)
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
    pub search_sessions: Option<bool>,
    pub keep_pruned_sessions: Option<bool>,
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

    fn run(mut self, app: &App, _: &Call) -> Result<Reply<Settings>> {
        self.tie_searching_to_reading()?;
        if let Some(days) = self.retention_days
            && !RETENTION_DAYS.contains(&days)
        {
            return Err(Error::invalid(
                message!(settings.bad_retention),
                message!(settings.fix_retention),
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
        if self.search_sessions == Some(false) || self.keep_pruned_sessions == Some(false) {
            apply_choices(app)?;
        }
        if self.search_sessions == Some(true) {
            session_indexing::request(app)?;
        }
        if self.retention_days.is_some() {
            app.purge(|store| store.expire(Settings::load(store)?.cutoff(app.now())))?;
        }
        current_settings(app)
    }
}

impl ChangeSettings {
    /// Sessions can be searched only while their transcripts may be read.
    fn tie_searching_to_reading(&mut self) -> Result<()> {
        match (self.read_transcripts, self.search_sessions) {
            (Some(false), Some(true)) => {
                return Err(Error::invalid(
                    message!(settings.searching_needs_reading),
                    message!(settings.fix_searching_needs_reading),
                ));
            }
            (Some(false), _) => self.search_sessions = Some(false),
            (_, Some(true)) => self.read_transcripts = Some(true),
            _ => {}
        }
        Ok(())
    }
}

impl App {
    /// Whether the user has ever turned the search of past sessions on or off, so that setup asks once.
    pub fn has_chosen_about_session_search(&self) -> Result<bool> {
        Ok(self
            .store(|store| store.settings())?
            .contains_key("search_sessions"))
    }
}
