//! The keys, in the form in which the screens match them.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// A key, and in a word or two what it does.
pub(crate) type Hint = (&'static str, String);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Key {
    Char(char),
    Control(char),
    Alt(char),
    /// A key that types nothing, such as Enter or an arrow.
    Named(KeyCode),
    /// Such a key with Ctrl or Alt, which in a field goes by words.
    ByWord(KeyCode),
    Paste(String),
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        let has_control = event.modifiers.contains(KeyModifiers::CONTROL);
        let has_alt = event.modifiers.contains(KeyModifiers::ALT);
        match event.code {
            // Windows reports AltGr, which types a character, as both modifiers.
            KeyCode::Char(c) if has_control == has_alt => Self::Char(c),
            KeyCode::Char('p') if has_control => Self::Named(KeyCode::Up),
            KeyCode::Char('n') if has_control => Self::Named(KeyCode::Down),
            KeyCode::Char('h') if has_control => Self::Named(KeyCode::Backspace),
            KeyCode::Char('j') if has_control => Self::Named(KeyCode::Enter),
            KeyCode::Char(c) if has_control => Self::Control(c.to_ascii_lowercase()),
            KeyCode::Char(c) => Self::Alt(c),
            code if has_control || has_alt => Self::ByWord(code),
            code => Self::Named(code),
        }
    }
}
