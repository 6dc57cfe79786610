//! A place to type, of one line or of several, with the keys of a shell.

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui_textarea::{CursorMove, TextArea, WrapMode};
use tomc_ops::Query;

use super::paint::draw_line;
use crate::display::{Line, inert};
use crate::tui::keys::Key;

/// The editor draws its cursor in this style, by which [`Field::draw`] finds it.
const CURSOR_MARK: Modifier = Modifier::RAPID_BLINK;
const MAX_UNDO_STEPS: usize = 1000;

pub(crate) struct Field {
    editor: TextArea<'static>,
    pub(crate) has_lines: bool,
}

impl Default for Field {
    fn default() -> Self {
        Self::of_one_line("")
    }
}

impl Field {
    pub(crate) fn of_one_line(text: &str) -> Self {
        Self::new(text, false)
    }

    pub(crate) fn of_lines(text: &str) -> Self {
        Self::new(text, true)
    }

    fn new(text: &str, has_lines: bool) -> Self {
        let mut editor = TextArea::default();
        editor.set_cursor_line_style(Style::new());
        editor.set_cursor_style(Style::new().add_modifier(CURSOR_MARK));
        if has_lines {
            editor.set_wrap_mode(WrapMode::WordOrGlyph);
        }
        let mut field = Self { editor, has_lines };
        field.insert(text);
        // This also starts the history afresh, so that the first text cannot be undone.
        field.editor.set_max_histories(MAX_UNDO_STEPS);
        field
    }

    pub(crate) fn text(&self) -> String {
        self.editor.lines().join("\n")
    }

    /// What the text searches for, unless it is blank.
    pub(crate) fn to_query(&self) -> Option<Query> {
        let typed = self.text();
        (!typed.trim().is_empty()).then(|| Query::new(&typed))
    }

    /// A terminal sends the line ends of a paste as carriage returns.
    fn insert(&mut self, text: &str) {
        let text = inert(&text.replace("\r\n", "\n").replace('\r', "\n"));
        if self.has_lines {
            self.editor.insert_str(text);
        } else {
            self.editor.insert_str(text.replace(['\n', '\t'], " "));
        }
    }

    /// Edits the text or moves the cursor, if the key is one that does.
    pub(crate) fn on_key(&mut self, key: &Key) -> bool {
        if let Some(movement) = self.movement_of(key) {
            self.editor.move_cursor(movement);
            return true;
        }
        let editor = &mut self.editor;
        match key {
            Key::Char(c) => self.insert(c.encode_utf8(&mut [0; 4])),
            Key::Paste(text) => self.insert(text),
            Key::Named(KeyCode::Enter) if self.has_lines => editor.insert_newline(),
            Key::Named(KeyCode::Backspace) => _ = editor.delete_char(),
            Key::Named(KeyCode::Delete) | Key::Control('d') => _ = editor.delete_next_char(),
            Key::ByWord(KeyCode::Backspace) | Key::Control('w') => _ = editor.delete_word(),
            Key::Control('u') => _ = editor.delete_line_by_head(),
            Key::Control('k') => _ = editor.delete_line_by_end(),
            // Most terminals send Ctrl+_ and Ctrl+7 as the same byte.
            Key::Control('_' | '7') => _ = editor.undo(),
            _ => return false,
        }
        true
    }

    fn movement_of(&self, key: &Key) -> Option<CursorMove> {
        Some(match key {
            Key::Named(KeyCode::Left) | Key::Control('b') => CursorMove::Back,
            Key::Named(KeyCode::Right) | Key::Control('f') => CursorMove::Forward,
            Key::ByWord(KeyCode::Left) | Key::Alt('b') => CursorMove::WordBack,
            Key::ByWord(KeyCode::Right) | Key::Alt('f') => CursorMove::WordForward,
            Key::Named(KeyCode::Home) | Key::Control('a') => CursorMove::Head,
            Key::Named(KeyCode::End) | Key::Control('e') => CursorMove::End,
            Key::Named(KeyCode::Up) if self.has_lines => CursorMove::Up,
            Key::Named(KeyCode::Down) if self.has_lines => CursorMove::Down,
            _ => return None,
        })
    }

    /// The terminal's own cursor is put in the field that takes the keys, since an input method for
    /// Chinese shows its candidates there.
    pub(crate) fn draw(
        &self,
        frame: &mut Frame<'_>,
        area: Rect,
        placeholder: &str,
        has_keys: bool,
    ) {
        frame.render_widget(&self.editor, area);
        for position in area.positions() {
            let cell = &mut frame.buffer_mut()[position];
            let is_cursor = cell.modifier.contains(CURSOR_MARK);
            cell.modifier.remove(CURSOR_MARK);
            if is_cursor && has_keys {
                frame.set_cursor_position(position);
            }
        }
        if self.editor.is_empty() {
            draw_line(frame, area, &Line::faint(placeholder));
        }
    }
}
