//! The screen that lists the notebooks and vaults, and adds a vault.

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use tomc_ops::notes::list::{ListMemories, Notebook};
use tomc_ops::search::find::SearchMemory;

use super::{Screen, Tab, note, preview_hint, search, vault};
use crate::display::{Line, Tone, ago, markup, notes};
use crate::tui::background::{Lookup, Operations};
use crate::tui::keys::{Hint, Key};
use crate::tui::ui::Ui;
use crate::tui::widgets::browser::{Browser, Effect, Item, Look, Row};
use crate::tui::widgets::dialog::Menu;
use crate::tui::widgets::pane::Pane;

const MAX_PREVIEWED_ENTRIES: u32 = 30;
const LIST: Lookup = Lookup::List(Tab::Notebooks);

pub(super) const SCREEN: Screen = Screen {
    title: || text!(tui.tab_notebooks),
    refresh,
    on_key,
    draw,
    hints,
};

#[derive(Default)]
pub(crate) struct State {
    browser: Browser<Listed>,
}

enum Listed {
    Notebook(Notebook),
    AddVault,
}

impl Item for Listed {
    fn identity(&self) -> String {
        match self {
            Self::Notebook(notebook) => notebook.name.clone(),
            Self::AddVault => String::new(),
        }
    }
}

fn refresh(ui: &mut Ui) {
    let list = |operations: &Operations| operations.data(ListMemories {});
    ui.background.look(LIST, list, |ui, outcome| {
        let browser = &mut ui.notebooks.browser;
        match outcome {
            Ok(listed) => {
                let notebooks = listed.memories.into_iter().map(Listed::Notebook);
                browser.set_items(notebooks.chain([Listed::AddVault]).collect());
            }
            Err(error) => {
                browser.set_items(Vec::new());
                browser.placeholder = markup::failure(&error);
            }
        }
        preview(ui);
    });
}

fn preview(ui: &mut Ui) {
    let browser = &mut ui.notebooks.browser;
    let Some(Listed::Notebook(notebook)) = browser.chosen() else {
        let explanation = markup::message(&text!(tui.vault_help), Tone::Plain);
        return browser.await_preview("", explanation);
    };
    let name = notebook.name.clone();
    let place = notes::place_of(notebook).unwrap_or_default();
    let title = Line::new(&name, Tone::Strong).with(format!(" {place}").trim_end(), Tone::Faint);
    let list = SearchMemory {
        limit: Some(MAX_PREVIEWED_ENTRIES),
        target: Some(name.clone()).into(),
        ..SearchMemory::default()
    };
    browser.await_preview(&name, Vec::new());
    let work = |operations: &Operations| operations.data(list);
    let lookup = Lookup::Preview(Tab::Notebooks);
    ui.background.look(lookup, work, move |ui, outcome| {
        let lines = match outcome {
            Ok(found) if found.results.is_empty() => vec![Line::faint(text!(tui.none_recent))],
            Ok(found) => notes::entries(&found.results, None),
            Err(error) => markup::failure(&error),
        };
        ui.notebooks
            .browser
            .set_preview(&name, title, Pane::of(lines));
    });
}

fn on_key(ui: &mut Ui, key: Key) {
    match ui.notebooks.browser.on_key(&key) {
        Effect::ChoseAnother => return preview(ui),
        Effect::Scrolled => return,
        Effect::Nothing => {}
    }
    match (&key, ui.notebooks.browser.chosen()) {
        (Key::Named(KeyCode::Enter), Some(Listed::Notebook(notebook))) => {
            ui.open(menu_of(notebook));
        }
        (Key::Named(KeyCode::Enter), Some(Listed::AddVault)) | (Key::Char('a'), _) => {
            vault::ask_for_folder(ui, "");
        }
        _ => ui.on_unused_key(&key),
    }
}

fn menu_of(notebook: &Notebook) -> Menu {
    let [to_search, to_write, to_remove] = [(); 3].map(|()| notebook.name.clone());
    let menu = Menu::new(&notebook.name)
        .choice(text!(tui.search_it), |ui| {
            search::open_notebook(ui, to_search)
        })
        .choice(text!(tui.write_in_it), |ui| {
            note::write_in(ui, Some(to_write))
        });
    match notebook.folder {
        Some(_) => menu.choice(text!(tui.remove_vault), |ui| vault::remove(ui, to_remove)),
        None => menu,
    }
}

fn draw(ui: &mut Ui, frame: &mut Frame<'_>, area: Rect) {
    let look = Look {
        title: Line::new(text!(tui.notebooks_title), Tone::Strong),
        query: None,
        row_of: &row_of,
        remark: Line::default(),
        is_loading: false,
        has_keys: false,
    };
    ui.notebooks.browser.draw(frame, area, &look);
}

fn row_of(listed: &Listed) -> Row {
    match listed {
        Listed::Notebook(notebook) => Row {
            title: Line::plain(&notebook.name),
            facts: vec![
                notes::state_of(notebook),
                notes::size_of(notebook),
                Line::faint(ago(&notebook.updated)).right_aligned(),
            ],
        },
        Listed::AddVault => Row {
            title: Line::new(text!(tui.add_vault), Tone::Accent),
            facts: Vec::new(),
        },
    }
}

fn hints(ui: &Ui) -> Vec<Hint> {
    vec![
        ("Enter", text!(tui.hint_actions)),
        ("a", text!(tui.hint_add_vault)),
        preview_hint(&ui.notebooks.browser),
    ]
}
