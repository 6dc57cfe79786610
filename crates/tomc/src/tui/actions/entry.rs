//! Copying, correcting, pinning, archiving and deleting a note.

use tomc_ops::notes::entries::{ReadMemory, Reading};
use tomc_ops::notes::forget::ForgetEntry;
use tomc_ops::notes::revise::{ReviseMemory, Revision};
use tomc_ops::search::cards::{EntryCard, EntryStatus};
use tomc_ops::{Result, Target};

use crate::display::notes::page_of;
use crate::tui::background::Operations;
use crate::tui::ui::Ui;
use crate::tui::widgets::dialog::{Menu, Prompt};
use crate::tui::widgets::field::Field;

/// Names an entry, or a vault's page.
#[derive(Clone)]
pub(crate) struct Entry {
    /// With none, it is in the project's notebook.
    pub(crate) notebook: Option<String>,
    /// Its number as `#12`, or the page's path.
    pub(crate) name: String,
}

impl Entry {
    pub(crate) fn of_card(card: &EntryCard) -> Self {
        Self {
            notebook: card.notebook.clone(),
            name: page_of(card).map_or_else(|| format!("#{}", card.id), str::to_owned),
        }
    }

    /// Nothing for a page.
    pub(crate) fn number(&self) -> Option<u32> {
        self.name.strip_prefix('#')?.parse().ok()
    }

    fn target(&self) -> Target {
        self.notebook.clone().into()
    }

    pub(crate) fn read(&self, operations: &Operations) -> Result<Reading> {
        operations.data(ReadMemory {
            entry: self.name.clone(),
            offset: None,
            target: self.target(),
        })
    }

    /// A result shows only a part of a long text.
    fn whole_text(&self, operations: &Operations) -> Result<String> {
        let card = self.read(operations)?.entry;
        Ok(card.map(|card| card.text).unwrap_or_default())
    }

    pub(crate) fn revision(&self, action: Option<Revision>) -> ReviseMemory {
        ReviseMemory {
            entry: self.name.clone(),
            action,
            target: self.target(),
            ..ReviseMemory::default()
        }
    }
}

/// A vault's page is the user's own file, so it is only copied from here.
pub(crate) fn open_menu(ui: &mut Ui, card: &EntryCard) {
    let entry = Entry::of_card(card);
    let own = entry.clone();
    let mut menu = Menu::new(&entry.name).choice(text!(tui.copy_note), |ui| copy(ui, own));
    if entry.number().is_none() {
        return ui.open(menu);
    }
    if card.status != EntryStatus::Superseded {
        let own = entry.clone();
        menu = menu.choice(text!(tui.correct), |ui| start_correcting(ui, own));
    }
    for (label, revision) in revisions_for(card) {
        let revision = entry.revision(Some(revision));
        menu = menu.choice(label, |ui| ui.change(revision));
    }
    ui.open(menu.choice(text!(tui.delete), move |ui| confirm_deleting(ui, &entry)));
}

fn revisions_for(card: &EntryCard) -> Vec<(String, Revision)> {
    let archive = (text!(tui.archive), Revision::Archive);
    match card.status {
        EntryStatus::Archived | EntryStatus::Superseded => {
            vec![(text!(tui.restore), Revision::Restore)]
        }
        _ if card.pinned => vec![(text!(tui.unpin), Revision::Unpin), archive],
        _ => vec![(text!(tui.pin), Revision::Pin), archive],
    }
}

pub(crate) fn copy(ui: &mut Ui, entry: Entry) {
    let read = move |operations: &Operations| entry.whole_text(operations);
    ui.background.change(read, |ui, outcome| match outcome {
        Ok(text) => super::copy(ui, &text, &text!(tui.copied_note)),
        Err(error) => ui.report(&error),
    });
}

fn start_correcting(ui: &mut Ui, entry: Entry) {
    let own = entry.clone();
    let read = move |operations: &Operations| own.whole_text(operations);
    ui.wait_for(entry.name.clone(), read, |ui, outcome| match outcome {
        Ok(text) => ask_for_correction(ui, entry, &text),
        Err(error) => ui.report(&error),
    });
}

/// If the correction is refused, the editor opens again with what was typed.
fn ask_for_correction(ui: &mut Ui, entry: Entry, text: &str) {
    let title = text!(tui.correct_title, entry = entry.name);
    let submit = |ui: &mut Ui, text: String| {
        let correction = ReviseMemory {
            content: Some(text.clone()),
            ..entry.revision(Some(Revision::Correct))
        };
        let correct = |operations: &Operations| operations.perform(correction);
        ui.background.change(correct, move |ui, outcome| {
            if outcome.is_err() {
                ask_for_correction(ui, entry, &text);
            }
            ui.show_outcome(outcome);
        });
    };
    let help = text!(tui.correct_help);
    ui.open(Prompt::new(title, &help, Field::of_lines(text), submit));
}

fn confirm_deleting(ui: &mut Ui, entry: &Entry) {
    let deletion = ForgetEntry {
        entry: entry.name.clone(),
        target: entry.target(),
    };
    ui.open(Menu::confirming(
        text!(tui.delete_title, entry = entry.name),
        &text!(tui.delete_consequence),
        text!(tui.delete_for_good),
        |ui| ui.change(deletion),
    ));
}
