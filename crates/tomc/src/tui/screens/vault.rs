//! The steps by which a vault is added: its folder, a look at what that holds, and the indexing.

use std::path::PathBuf;

use tomc_ops::Code;
use tomc_ops::notes::vaults::{AddVault, RemoveVault, Scan, ScanVault};

use crate::environment::typed_folder;
use crate::tui::background::Operations;
use crate::tui::ui::Ui;
use crate::tui::widgets::dialog::{Menu, Prompt};
use crate::tui::widgets::field::Field;

pub(super) fn ask_for_folder(ui: &mut Ui, typed: &str) {
    if ui.background.progress().is_some() {
        return ui.tell(&text!(tui.still_indexing));
    }
    let (title, help) = (text!(tui.vault_title), text!(tui.vault_folder));
    ui.open(Prompt::new(title, &help, Field::of_one_line(typed), scan).for_a_folder());
}

/// A folder that cannot be read is asked for again, with what was typed.
fn scan(ui: &mut Ui, typed: String) {
    if typed.trim().is_empty() {
        return ask_for_folder(ui, "");
    }
    let folder = typed_folder(&typed);
    let scan = ScanVault {
        folder: folder.clone(),
    };
    let work = |operations: &Operations| operations.data(scan);
    ui.wait_for(
        text!(tui.vault_title),
        work,
        move |ui, outcome| match outcome {
            Ok(scan) => confirm(ui, folder, &typed, &scan),
            Err(error) => {
                ask_for_folder(ui, &typed);
                ui.report(&error);
            }
        },
    );
}

fn confirm(ui: &mut Ui, folder: PathBuf, typed: &str, scan: &Scan) {
    let holdings = text!(
        tui.vault_holds,
        notes = scan.notes,
        documents = scan.documents,
        images = scan.images,
        problems = scan.problems.len()
    );
    let own = folder.clone();
    let menu = Menu::new(typed.trim())
        .saying(&holdings)
        .choice(text!(tui.vault_index), |ui| add(ui, own, None))
        .choice(text!(tui.vault_name), |ui| ask_for_name(ui, folder, ""))
        .choice(text!(tui.cancel), |_| {});
    ui.open(menu);
}

fn ask_for_name(ui: &mut Ui, folder: PathBuf, typed: &str) {
    let submit = |ui: &mut Ui, name: String| add(ui, folder, Some(name));
    let (title, help) = (text!(tui.name_title), text!(tui.vault_name_help));
    ui.open(Prompt::new(title, &help, Field::of_one_line(typed), submit));
}

fn add(ui: &mut Ui, folder: PathBuf, name: Option<String>) {
    let addition = AddVault {
        folder: folder.clone(),
        name: name.clone(),
        base: None,
    };
    let work = |operations: &Operations| operations.perform(addition);
    let label = text!(tui.vault_indexing);
    ui.background
        .work_for_long(label, work, |ui, outcome| match outcome {
            Err(error) if error.code == Code::AlreadyExists => {
                ask_for_name(ui, folder, &name.unwrap_or_default());
                ui.warn(&text!(tui.name_taken));
            }
            outcome => ui.show_outcome(outcome),
        });
}

pub(super) fn remove(ui: &mut Ui, name: String) {
    ui.open(Menu::confirming(
        text!(tui.remove_vault_title, notebook = name),
        &text!(tui.remove_vault_consequence),
        text!(tui.remove),
        |ui| ui.change(RemoveVault { name }),
    ));
}
