//! The screens, one for each tab.

pub(crate) mod note;
pub(crate) mod notebooks;
pub(crate) mod review;
pub(crate) mod search;
pub(crate) mod sessions;
mod setting;
pub(crate) mod status;
mod vault;

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::keys::{Hint, Key};
use super::ui::Ui;
use super::widgets::browser::{Browser, Item};
use super::widgets::field::Field;

/// What each screen provides. Its state is a field of the [`Ui`].
pub(crate) struct Screen {
    pub(crate) title: fn() -> String,
    /// Starts loading its data.
    pub(crate) refresh: fn(&mut Ui),
    pub(crate) on_key: fn(&mut Ui, Key),
    pub(crate) draw: fn(&mut Ui, &mut Frame<'_>, Rect),
    /// The most useful first.
    pub(crate) hints: fn(&Ui) -> Vec<Hint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Tab {
    Sessions,
    Search,
    Note,
    Review,
    Notebooks,
    Status,
}

impl Tab {
    pub(crate) const ALL: [Self; 6] = [
        Self::Sessions,
        Self::Search,
        Self::Note,
        Self::Review,
        Self::Notebooks,
        Self::Status,
    ];

    pub(crate) fn screen(self) -> Screen {
        match self {
            Self::Sessions => sessions::SCREEN,
            Self::Search => search::SCREEN,
            Self::Note => note::SCREEN,
            Self::Review => review::SCREEN,
            Self::Notebooks => notebooks::SCREEN,
            Self::Status => status::SCREEN,
        }
    }

    pub(crate) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    pub(crate) fn previous(self) -> Self {
        Self::ALL[(self as usize + Self::ALL.len() - 1) % Self::ALL.len()]
    }

    /// The first tab has the digit 1.
    pub(crate) fn numbered(digit: char) -> Option<Self> {
        let index = (digit.to_digit(10)? as usize).checked_sub(1)?;
        Self::ALL.get(index).copied()
    }
}

/// What a key has done to a search field.
enum Typed {
    Nothing,
    MovedCursor,
    NewQuery,
}

/// Gives a key to a screen's search field, unless the preview fills the screen. Esc empties it.
fn type_query<T: Item>(query: &mut Field, browser: &mut Browser<T>, key: &Key) -> Typed {
    let before = query.text();
    if browser.is_zoomed {
        return Typed::Nothing;
    } else if *key == Key::Named(KeyCode::Esc) && !before.is_empty() {
        *query = Field::default();
    } else if !query.on_key(key) {
        return Typed::Nothing;
    }
    if query.text() == before {
        return Typed::MovedCursor;
    }
    browser.start_over();
    Typed::NewQuery
}

/// The hint for the preview: how to enlarge it, or how to get back from it.
fn preview_hint<T>(browser: &Browser<T>) -> Hint {
    if browser.is_zoomed {
        ("Esc", text!(tui.hint_back))
    } else {
        ("^O", text!(tui.hint_zoom))
    }
}
