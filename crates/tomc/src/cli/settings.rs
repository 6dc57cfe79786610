//! `tomc settings`. The doc comments on the options are the help text.

use clap::Args;
use clap::builder::BoolishValueParser;
use serde::Serialize;
use tomc_ops::admin::settings::{ChangeSettings, GetSettings};
use tomc_ops::core::settings::{LanguageChoice, Prominence, Resources, Theme};
use tomc_ops::{Error, Response, Result};

use super::call;
use super::values::one_of;

#[derive(Args, Serialize)]
pub(super) struct Settings {
    /// Off pauses TOMC for every session
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    enabled: Option<bool>,
    /// Allow snapshots to be saved
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    save_contexts: Option<bool>,
    /// Save each result that an assistant asks for; needs --save-contexts too
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    save_mcp_results: Option<bool>,
    /// How long snapshots are kept, 1 to 3650; older ones are deleted at once
    #[arg(long, value_name = "N")]
    retention_days: Option<u32>,
    /// Allow assistants' transcripts to be read without being given a path
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    read_transcripts: Option<bool>,
    /// Keep an index of past sessions, and allow searching it; off deletes the index
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    search_sessions: Option<bool>,
    /// Keep a session searchable when its transcript is deleted, as some assistants do after 30 days
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    keep_pruned_sessions: Option<bool>,
    /// Of the window and the tray
    #[arg(long, value_parser = one_of::<LanguageChoice>(&["system", "en", "zh"]))]
    language: Option<LanguageChoice>,
    /// Of the window
    #[arg(long, value_parser = one_of::<Theme>(&["system", "light", "dark"]))]
    theme: Option<Theme>,
    /// Have Ctrl+Alt+Shift+H copy the latest handoff, while the tray app runs
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    handoff_shortcut: Option<bool>,
    /// How much the hooks offer of a project's notebook, and how eagerly they ask the assistant to save
    #[arg(long, value_parser = one_of::<Prominence>(&["off", "light", "balanced", "maximal"]))]
    prominence: Option<Prominence>,
    /// How often the tray app backs up; 0 for never
    #[arg(long, value_name = "N")]
    backup_hours: Option<u32>,
    /// How hard embedding works in the background: a quarter of a core, half of the cores, or all
    #[arg(long, value_parser = one_of::<Resources>(&["quiet", "normal", "performance"]))]
    resources: Option<Resources>,
}

/// Changes the settings that are given, or with none shows them all.
pub(super) fn execute(given: Settings) -> Result<Response> {
    // The options have the names of the operation's fields, so JSON carries them across.
    let changes: ChangeSettings =
        serde_json::from_value(serde_json::json!(given)).map_err(Error::internal)?;
    if changes == ChangeSettings::default() {
        call(GetSettings {})
    } else {
        call(changes)
    }
}
