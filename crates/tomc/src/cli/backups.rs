//! `tomc backup`.

use std::num::NonZeroU32;
use std::time::Duration;

use clap::Args;
use tomc_ops::admin::backups::{BackUp, ListBackups};
use tomc_ops::{Caller, Reply, Result};

use super::calling::{call, show};
use super::output::{self, Output, Style};
use super::values::positive;
use crate::display::tables;

#[derive(Args)]
pub(super) struct Backup {
    #[arg(long, value_name = "MINUTES", value_parser = positive)]
    #[arg(num_args = 0..=1, default_missing_value = "5")]
    watch: Option<NonZeroU32>,
    #[arg(long, value_name = "N", value_parser = positive)]
    keep: Option<NonZeroU32>,
    #[arg(long, conflicts_with_all = ["watch", "keep"])]
    list: bool,
}

pub(super) fn execute(given: Backup, style: Style) -> Result<Output> {
    if given.list {
        return show(ListBackups {}, tables::backups);
    }
    match given.watch {
        Some(minutes) => keep_backing_up(minutes, given.keep, style),
        None => call(BackUp { keep: given.keep }).map(Output::Lines),
    }
}

/// Runs until it is stopped. A failure is printed, and the backup is tried again at the next turn.
fn keep_backing_up(minutes: NonZeroU32, keep: Option<NonZeroU32>, style: Style) -> Result<Output> {
    let app = crate::app()?;
    let mut backed_up_revision = None;
    loop {
        let revision = app.revision().ok();
        let is_backed_up = revision.is_some() && revision == backed_up_revision;
        if !is_backed_up {
            let outcome = app
                .perform(BackUp { keep }, &Caller::person("cli"))
                .and_then(Reply::into_response);
            backed_up_revision = if outcome.is_ok() { revision } else { None };
            output::print(outcome.map(Output::Lines), style);
        }
        std::thread::sleep(Duration::from_mins(minutes.get().into()));
    }
}
