//! The page that lists every key.

use super::widgets::dialog::Dialog;
use super::widgets::pane::Pane;
use crate::display::{Line, Tone, columns};

pub(crate) fn page() -> Dialog {
    let keys = [
        ("Tab  Shift+Tab", text!(tui.key_tab)),
        ("Alt+1 … Alt+6", text!(tui.key_number)),
        ("↑ ↓  Ctrl+P Ctrl+N", text!(tui.key_arrows)),
        ("Enter", text!(tui.key_enter)),
        ("PgUp PgDn", text!(tui.key_page)),
        ("Ctrl+O", text!(tui.key_zoom)),
        ("Ctrl+Y", text!(tui.key_copy)),
        ("Ctrl+R", text!(tui.key_scope)),
        ("Ctrl+T", text!(tui.key_task)),
        ("Ctrl+S", text!(tui.key_save)),
        ("Ctrl+W Ctrl+U Ctrl+K", text!(tui.key_delete)),
        ("Ctrl+_", text!(tui.key_undo)),
        ("Ctrl+Z", text!(tui.key_suspend)),
        ("Esc", text!(tui.key_escape)),
        ("Ctrl+C", text!(tui.key_quit)),
    ];
    let row = |(key, meaning)| vec![Line::new(key, Tone::Accent), Line::plain(meaning)];
    let lines = columns(keys.map(row).into());
    Dialog::Page(text!(tui.keys_title), Pane::of(lines))
}
