//! What can be done with a session or a note, on whichever screen it is listed.

pub(crate) mod consent;
pub(crate) mod entry;
pub(crate) mod session;

use super::ui::Ui;
use crate::clipboard::{self, Route};

/// Copies a text, and says so. `done` is the sentence for a copy that is known to have arrived.
fn copy(ui: &mut Ui, text: &str, done: &str) {
    match clipboard::copy(text) {
        Ok(Route::System) => ui.tell(done),
        Ok(Route::Terminal) => ui.tell(&format!("{done}\n{}", text!(tui.copied_by_terminal))),
        Err(error) => ui.report(&error),
    }
}
