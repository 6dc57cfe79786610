//! `tomc settings`.

use clap::Args;
use clap::builder::BoolishValueParser;
use serde::Serialize;
use tomc_ops::admin::settings::{ChangeSettings, GetSettings};
use tomc_ops::core::settings::{LanguageChoice, Prominence, Resources, Theme};
use tomc_ops::{Error, Result};

use super::calling::show;
use super::output::Output;
use super::values::one_of;
use crate::display::status;

#[derive(Args, Serialize)]
pub(super) struct Settings {
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    enabled: Option<bool>,
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    save_contexts: Option<bool>,
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    save_mcp_results: Option<bool>,
    #[arg(long, value_name = "N")]
    retention_days: Option<u32>,
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    read_transcripts: Option<bool>,
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    search_sessions: Option<bool>,
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    keep_pruned_sessions: Option<bool>,
    #[arg(long, value_parser = one_of::<LanguageChoice>(&["system", "en", "zh"]))]
    language: Option<LanguageChoice>,
    #[arg(long, value_parser = one_of::<Theme>(&["system", "light", "dark"]))]
    theme: Option<Theme>,
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    handoff_shortcut: Option<bool>,
    #[arg(long, value_parser = one_of::<Prominence>(&["off", "light", "balanced", "maximal"]))]
    prominence: Option<Prominence>,
    #[arg(long, value_name = "N")]
    backup_hours: Option<u32>,
    #[arg(long, value_parser = one_of::<Resources>(&["quiet", "normal", "performance"]))]
    resources: Option<Resources>,
}

/// Changes the settings that are given, or with none shows them all.
pub(super) fn execute(given: Settings) -> Result<Output> {
    // The options have the names of the operation's fields, so JSON carries them across.
    let changes: ChangeSettings =
        serde_json::from_value(serde_json::json!(given)).map_err(Error::internal)?;
    if changes == ChangeSettings::default() {
        show(GetSettings {}, status::settings)
    } else {
        show(changes, status::settings)
    }
}
