//! The screen on which a question is asked of the notes and the past sessions at once.

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use tomc_ops::past::{SearchSessions, SessionHit};
use tomc_ops::search::cards::EntryCard;
use tomc_ops::search::find::{Results, SearchMemory};
use tomc_ops::{Query, Result, client_title, one_line};

use super::sessions::{SEARCH_BUDGET_TOKENS, load_sessions, may_ask, remark_on};
use super::{Screen, Tab, Typed, preview_hint, type_query};
use crate::display::sessions::{changed_since, passages, project_cell};
use crate::display::{Line, Tone, markup, notes};
use crate::tui::actions::consent;
use crate::tui::actions::entry::{self, Entry};
use crate::tui::actions::session::{self, Session};
use crate::tui::background::{Lookup, Operations};
use crate::tui::keys::{Hint, Key};
use crate::tui::ui::Ui;
use crate::tui::widgets::browser::{Browser, Effect, Item, Look, Row};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::pane::Pane;

const MAX_NOTES: u32 = 100;
/// Only this many notes stand above the sessions, so that a small screen shows some of both.
const LEADING_NOTES: usize = 4;
/// No row is wide enough for more of a note than this.
const MAX_ROW_CHARS: usize = 200;
const LIST: Lookup = Lookup::List(Tab::Search);

pub(super) const SCREEN: Screen = Screen {
    title: || text!(tui.tab_search),
    refresh,
    on_key,
    draw,
    hints,
};

#[derive(Default)]
pub(crate) struct State {
    query: Field,
    scope: Scope,
    browser: Browser<Found>,
    remark: Line,
}

#[derive(Clone, Default)]
enum Scope {
    #[default]
    Everywhere,
    /// The project's notebook and sessions.
    Project,
    Notebook(String),
}

enum Found {
    Note(EntryCard),
    Session(SessionHit),
}

impl Item for Found {
    fn identity(&self) -> String {
        match self {
            Self::Note(card) => format!("{:?} {}", card.notebook, card.id),
            Self::Session(hit) => Session::of_hit(hit).identity(),
        }
    }
}

/// Shows the entries of one notebook, for the user to search.
pub(super) fn open_notebook(ui: &mut Ui, name: String) {
    ui.search = State {
        scope: Scope::Notebook(name),
        ..State::default()
    };
    ui.go_to(Tab::Search);
}

fn refresh(ui: &mut Ui) {
    load_sessions(ui);
    search(ui);
}

fn search(ui: &mut Ui) {
    let question = Question {
        typed: ui.search.query.text().trim().to_owned(),
        scope: ui.search.scope.clone(),
        may_search_sessions: ui.settings.search_sessions,
    };
    let work = move |operations: &Operations| question.answer(operations);
    ui.background.look(LIST, work, |ui, outcome| {
        let state = &mut ui.search;
        let nothing = match state.query.to_query() {
            Some(_) => text!(tui.nothing_fits),
            None => text!(tui.search_empty),
        };
        state.browser.placeholder = markup::message(&nothing, Tone::Plain);
        let (items, remark) = outcome.unwrap_or_else(|error| {
            state.browser.placeholder = markup::failure(&error);
            (Vec::new(), Line::default())
        });
        state.browser.set_items(items);
        state.remark = remark;
        preview(ui);
    });
}

struct Question {
    typed: String,
    scope: Scope,
    may_search_sessions: bool,
}

impl Question {
    /// What was found, and any warning about it.
    fn answer(&self, operations: &Operations) -> Result<(Vec<Found>, Line)> {
        let notes = self.find_notes(operations)?;
        let mut remark = Line::default();
        let mut items: Vec<Found> = notes.results.into_iter().map(Found::Note).collect();
        let is_of_one_notebook = matches!(self.scope, Scope::Notebook(_));
        if self.may_search_sessions && !self.typed.is_empty() && !is_of_one_notebook {
            let sessions = operations.data(SearchSessions {
                query: Some(self.typed.clone()),
                all: Some(matches!(self.scope, Scope::Everywhere)),
                budget: Some(SEARCH_BUDGET_TOKENS),
                ..SearchSessions::default()
            })?;
            remark = remark_on(sessions.waiting, sessions.is_loose && items.is_empty());
            let place = LEADING_NOTES.min(items.len());
            items.splice(
                place..place,
                sessions.results.into_iter().map(Found::Session),
            );
        }
        if !notes.locked.is_empty() {
            let warning = text!(tui.locked, notebooks = notes.locked.join(", "));
            remark = Line::new(warning, Tone::Warning);
        }
        Ok((items, remark))
    }

    /// A word that is only half typed is in no index, so it is then looked for letter by letter.
    fn find_notes(&self, operations: &Operations) -> Result<Results> {
        let notebook = match &self.scope {
            Scope::Notebook(name) => Some(name.clone()),
            Scope::Everywhere | Scope::Project => None,
        };
        let search = |is_regex: bool| SearchMemory {
            query: Some(self.typed.clone()),
            regex: Some(is_regex),
            all: Some(matches!(self.scope, Scope::Everywhere)),
            limit: Some(MAX_NOTES),
            target: notebook.clone().into(),
            ..SearchMemory::default()
        };
        let mut found = operations.data(search(false))?;
        let is_one_word = !self.typed.is_empty() && self.typed.chars().all(char::is_alphanumeric);
        if found.results.is_empty() && is_one_word {
            found = operations.data(search(true))?;
        }
        for card in &mut found.results {
            card.notebook = card.notebook.take().or(notebook.clone());
        }
        Ok(found)
    }
}

fn preview(ui: &mut Ui) {
    let query = ui.search.query.to_query();
    let Some(found) = ui.search.browser.chosen() else {
        return;
    };
    let subject = format!("{} {}", found.identity(), ui.search.query.text());
    match found {
        Found::Note(card) => preview_note(ui, &card.clone(), subject, query),
        Found::Session(hit) => {
            let mut lines = passages(&hit.passages, query.as_ref());
            lines.extend(changed_since(hit));
            let title = Line::new(&hit.title, Tone::Strong);
            let browser = &mut ui.search.browser;
            browser.await_preview(&subject, Vec::new());
            browser.set_preview(&subject, title, Pane::of(lines));
        }
    }
}

/// A note is shown whole, with its history. Of a page, the section that was found comes first.
fn preview_note(ui: &mut Ui, card: &EntryCard, subject: String, query: Option<Query>) {
    let entry = Entry::of_card(card);
    let mut found = notes::entries(std::slice::from_ref(card), query.as_ref());
    ui.search.browser.await_preview(&subject, found.clone());
    let work = move |operations: &Operations| {
        let reading = entry.read(operations)?;
        let mut lines = notes::reading(&reading, query.as_ref());
        if reading.page.is_some() {
            found.extend([
                Line::default(),
                Line::new(text!(tui.whole_page), Tone::Heading),
            ]);
            lines.splice(..0, found);
        }
        Ok((Line::new(reading.name, Tone::Strong), lines))
    };
    let lookup = Lookup::Preview(Tab::Search);
    ui.background.look(lookup, work, move |ui, outcome| {
        let (title, lines) = outcome.unwrap_or_else(|e| (Line::default(), markup::failure(&e)));
        ui.search
            .browser
            .set_preview(&subject, title, Pane::of(lines));
    });
}

fn on_key(ui: &mut Ui, key: Key) {
    let state = &mut ui.search;
    match type_query(&mut state.query, &mut state.browser, &key) {
        Typed::NewQuery => return search(ui),
        Typed::MovedCursor => return,
        Typed::Nothing => {}
    }
    match state.browser.on_key(&key) {
        Effect::ChoseAnother => return preview(ui),
        Effect::Scrolled => return,
        Effect::Nothing => {}
    }
    match (&key, ui.search.browser.chosen()) {
        (Key::Named(KeyCode::Enter), Some(Found::Note(card))) => {
            entry::open_menu(ui, &card.clone());
        }
        (Key::Named(KeyCode::Enter), Some(Found::Session(hit))) => {
            session::open_menu(ui, &Session::of_hit(hit), ui.search.query.to_query());
        }
        (Key::Control('y'), Some(Found::Note(card))) => entry::copy(ui, Entry::of_card(card)),
        (Key::Control('y'), Some(Found::Session(hit))) => {
            session::copy_handoff(ui, &Session::of_hit(hit));
        }
        (Key::Control('g'), _) if may_ask(ui) => consent::ask(ui),
        (Key::Control('r'), _) => change_scope(ui),
        (Key::Named(KeyCode::Esc), _) if matches!(ui.search.scope, Scope::Notebook(_)) => {
            ui.search = State::default();
            ui.go_to(Tab::Notebooks);
        }
        _ => ui.on_unused_key(&key),
    }
}

fn change_scope(ui: &mut Ui) {
    ui.search.scope = match ui.search.scope {
        Scope::Everywhere if ui.project.is_some() => Scope::Project,
        _ => Scope::Everywhere,
    };
    ui.search.browser.start_over();
    search(ui);
}

fn draw(ui: &mut Ui, frame: &mut Frame<'_>, area: Rect) {
    let project = ui.project_name().unwrap_or_default();
    let scope = match &ui.search.scope {
        Scope::Everywhere => text!(tui.everywhere),
        Scope::Project => text!(tui.in_project, project),
        Scope::Notebook(name) => text!(tui.in_notebook, notebook = name),
    };
    let is_of_one_notebook = matches!(ui.search.scope, Scope::Notebook(_));
    let remark = if may_ask(ui) && !is_of_one_notebook && ui.search.remark.width() == 0 {
        Line::new(text!(tui.only_notes), Tone::Warning)
    } else {
        ui.search.remark.clone()
    };
    let query = ui.search.query.to_query();
    let look = Look {
        title: Line::new(scope, Tone::Strong),
        query: Some((&ui.search.query, text!(tui.search_placeholder))),
        row_of: &|found| row_of(found, query.as_ref()),
        remark,
        is_loading: ui.background.is_looking(LIST),
        has_keys: ui.dialog.is_none(),
    };
    ui.search.browser.draw(frame, area, &look);
}

fn row_of(found: &Found, query: Option<&Query>) -> Row {
    let (title, place, kind, date) = match found {
        Found::Note(card) => {
            let kind = match notes::page_of(card) {
                Some(_) => text!(tui.kind_page),
                None => text!(tui.kind_note),
            };
            let kind = notes::status_of(card).unwrap_or(Line::new(kind, Tone::Accent));
            (title_of(card), &card.notebook, kind.cut(12), &card.date)
        }
        Found::Session(hit) => {
            let client = Line::faint(client_title(&hit.client));
            (Line::plain(&hit.title), &hit.project, client, &hit.date)
        }
    };
    Row {
        title: title.highlighted(query),
        facts: vec![project_cell(place.as_deref()), kind, Line::faint(date)],
    }
}

fn title_of(card: &EntryCard) -> Line {
    let name = card.title.as_ref().or(card.key.as_ref());
    let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
    Line::new(name, Tone::Strong).with(one_line(&card.text, MAX_ROW_CHARS), Tone::Plain)
}

fn hints(ui: &Ui) -> Vec<Hint> {
    let mut hints = Vec::new();
    if ui.search.browser.chosen().is_some() {
        hints.push(("Enter", text!(tui.hint_actions)));
        hints.push(("^Y", text!(tui.hint_copy)));
        hints.push(preview_hint(&ui.search.browser));
    }
    match (&ui.search.scope, &ui.project) {
        (Scope::Everywhere, Some(_)) => hints.push(("^R", text!(tui.hint_this_project))),
        (Scope::Everywhere, None) => {}
        _ => hints.push(("^R", text!(tui.hint_everywhere))),
    }
    hints
}
