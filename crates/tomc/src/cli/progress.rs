//! The progress bar that a terminal shows during long work.

use std::io::{IsTerminal, stderr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tomc_ops::Operation;
use tomc_ops::admin::backups::{BackUp, RestoreBackup};
use tomc_ops::admin::media_models::InstallMediaModel;
use tomc_ops::admin::models::{EmbedWaiting, InstallModel};
use tomc_ops::notes::encryption::SetEncryption;
use tomc_ops::notes::export::ExportNotes;
use tomc_ops::notes::import::ImportNotes;
use tomc_ops::notes::organise::MergeNotebooks;
use tomc_ops::notes::remember::RememberFile;
use tomc_ops::notes::vaults::{AddVault, ScanVault};
use tomc_ops::past::IndexSessions;

const TICK_INTERVAL: Duration = Duration::from_millis(100);
const WITHOUT_FIGURES: &str = "{spinner:.cyan} {msg}";
const WITH_FIGURES: &str =
    "{spinner:.cyan} {msg} {wide_bar:.cyan/dim} {human_pos}/{human_len} {elapsed_precise:.dim}";

/// An operation reports its progress to a plain function, so the bar is kept here.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The bar is cleared when this is dropped.
pub(super) struct Bar(());

impl Bar {
    /// Starts a spinner, if the operation can take long and a person is watching. It becomes a bar
    /// once the operation tells how much there is to do.
    pub(super) fn for_operation<O: Operation>() -> Option<Self> {
        if !stderr().is_terminal() {
            return None;
        }
        let bar = ProgressBar::no_length().with_message(label_of(O::NAME)?);
        bar.set_style(style_of(WITHOUT_FIGURES));
        bar.enable_steady_tick(TICK_INTERVAL);
        *shown() = Some(bar);
        Some(Self(()))
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(bar) = shown().take() {
            bar.finish_and_clear();
        }
    }
}

/// Nothing for an operation that is always quick.
fn label_of(operation: &str) -> Option<String> {
    Some(match operation {
        IndexSessions::NAME | AddVault::NAME => text!(cli.indexing),
        ScanVault::NAME | RememberFile::NAME => text!(cli.reading),
        ImportNotes::NAME => text!(cli.importing),
        ExportNotes::NAME => text!(cli.exporting),
        InstallModel::NAME | InstallMediaModel::NAME => text!(cli.downloading),
        EmbedWaiting::NAME => text!(cli.embedding),
        BackUp::NAME => text!(cli.backing_up),
        RestoreBackup::NAME | SetEncryption::NAME | MergeNotebooks::NAME => text!(cli.rewriting),
        _ => return None,
    })
}

fn style_of(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    style.progress_chars("━╸─")
}

pub(super) fn report(done: usize, all: usize) {
    let Some(bar) = &*shown() else { return };
    if all == 0 {
        return;
    }
    let is_first = bar.length().is_none();
    bar.update(|state| {
        state.set_len(all as u64);
        state.set_pos(done as u64);
    });
    if is_first {
        bar.set_style(style_of(WITH_FIGURES));
        bar.force_draw();
    }
}
