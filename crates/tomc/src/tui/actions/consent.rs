//! Asks before any transcript is read or indexed.

use tomc_ops::admin::settings::ChangeSettings;
use tomc_ops::past::IndexSessions;

use crate::tui::background::Operations;
use crate::tui::ui::Ui;
use crate::tui::widgets::dialog::Menu;

pub(crate) fn ask(ui: &mut Ui) {
    let mut menu = Menu::new(text!(tui.consent_title));
    if !ui.settings.read_transcripts {
        menu = menu.saying(&text!(tui.consent_reading));
    }
    menu = menu
        .saying(&text!(tui.consent_searching))
        .choice(text!(tui.consent_search), allow_searching);
    if !ui.settings.read_transcripts {
        let reading = ChangeSettings {
            read_transcripts: Some(true),
            ..ChangeSettings::default()
        };
        menu = menu.choice(text!(tui.consent_read), |ui| ui.change_settings(reading));
    }
    ui.open(menu.choice(text!(tui.consent_refuse), |_| {}));
}

/// The settings change first, so that the sessions are listed while their index is being built.
fn allow_searching(ui: &mut Ui) {
    ui.change_settings(ChangeSettings {
        search_sessions: Some(true),
        ..ChangeSettings::default()
    });
    let index = |operations: &Operations| operations.data(IndexSessions {});
    let name = text!(display.job_sessions);
    ui.background.work_for_long(name, index, |ui, outcome| {
        match outcome {
            Ok(size) => ui.tell(&text!(tui.sessions_indexed, count = size.sessions)),
            Err(error) => ui.report(&error),
        }
        ui.refresh();
    });
}
