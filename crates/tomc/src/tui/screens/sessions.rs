//! The screen on which a session is found and continued. Its preview is the handoff.
//!
//! Titles are filtered at once, as the user types. What the index finds in the sessions' text is
//! added below them when it arrives.

use std::collections::{HashMap, HashSet};

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use tomc_ops::handoff::{Preview, PreviewHandoff, Why};
use tomc_ops::past::{SearchSessions, SessionHit};
use tomc_ops::sessions::{ListSessions, SessionCard};
use tomc_ops::{Error, Query, Result, client_title};

use super::{Screen, Tab, Typed, preview_hint, type_query};
use crate::display::sessions::{changed_since, passages, project_cell, with_state};
use crate::display::{Line, Tone, ago, markup};
use crate::tui::actions::consent;
use crate::tui::actions::session::{self, Session};
use crate::tui::background::{Lookup, Operations};
use crate::tui::keys::{Hint, Key};
use crate::tui::ui::Ui;
use crate::tui::widgets::browser::{Browser, Effect, Item, Look, Row};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::pane::Pane;

/// A search with this budget gives up to twenty sessions.
pub(super) const SEARCH_BUDGET_TOKENS: u32 = 7400;
const LIST: Lookup = Lookup::List(Tab::Sessions);

pub(super) const SCREEN: Screen = Screen {
    title: || text!(tui.tab_sessions),
    refresh,
    on_key,
    draw,
    hints,
};

#[derive(Default)]
pub(crate) struct State {
    query: Field,
    browser: Browser<Listed>,
    /// Nothing until the sessions have been listed.
    on_disk: Option<OnDisk>,
    hits: Vec<SessionHit>,
    /// What the user chose with Ctrl+R.
    is_of_all_projects: Option<bool>,
    /// What the search of the text has to say about itself.
    remark: Line,
    /// The next task that the user has given a session, by the session's identity.
    pub(crate) tasks: HashMap<String, String>,
}

/// The sessions that have a transcript.
#[derive(Default)]
struct OnDisk {
    cards: Vec<SessionCard>,
    /// Those of their folders that belong to the project.
    folders_here: HashSet<String>,
    unreadable: usize,
}

/// A session with its card, its hit, or both.
struct Listed {
    session: Session,
    card: Option<SessionCard>,
    hit: Option<SessionHit>,
}

impl Item for Listed {
    fn identity(&self) -> String {
        self.session.identity()
    }
}

impl State {
    pub(crate) fn card_of(&self, session: &Session) -> Option<&SessionCard> {
        let mut cards = self.on_disk.iter().flat_map(|on_disk| &on_disk.cards);
        cards.find(|card| card.host == session.host && card.id == session.id)
    }

    /// Unless the user says otherwise, only a project that has sessions narrows the list.
    fn is_of_all_projects(&self) -> bool {
        let has_none_here = |on_disk: &OnDisk| on_disk.folders_here.is_empty();
        self.is_of_all_projects
            .unwrap_or(self.on_disk.as_ref().is_none_or(has_none_here))
    }

    fn matching_items(&self) -> Vec<Listed> {
        let Some(on_disk) = &self.on_disk else {
            return Vec::new();
        };
        let typed = self.query.text().to_lowercase();
        let is_in_scope = |card: &&SessionCard| {
            let is_here = |folder| on_disk.folders_here.contains(folder);
            self.is_of_all_projects() || card.folder.as_ref().is_some_and(is_here)
        };
        let cards = on_disk.cards.iter().filter(is_in_scope);
        let mut items: Vec<Listed> = cards
            .filter(|card| is_named_by(card, &typed))
            .map(|card| Listed {
                session: Session::of_card(card),
                card: Some(card.clone()),
                hit: None,
            })
            .collect();
        for hit in &self.hits {
            let session = Session::of_hit(hit);
            let found = Listed {
                card: self.card_of(&session).cloned(),
                hit: Some(hit.clone()),
                session,
            };
            match items.iter_mut().find(|item| item.session.id == hit.session) {
                Some(listed) => *listed = found,
                None => items.push(found),
            }
        }
        items
    }
}

/// Whether each typed word is a part of the session's title, project or assistant, or starts its id.
fn is_named_by(card: &SessionCard, typed: &str) -> bool {
    let names = [
        card.title.as_deref(),
        card.project.as_deref(),
        Some(&card.client),
    ];
    let names = names
        .map(Option::unwrap_or_default)
        .join(" ")
        .to_lowercase();
    let is_start_of_id = typed.len() >= 4 && card.id.starts_with(typed.trim());
    is_start_of_id || typed.split_whitespace().all(|word| names.contains(word))
}

fn refresh(ui: &mut Ui) {
    load_sessions(ui);
    search_text(ui);
}

/// The search screen needs this list too, to know which sessions can be handed off.
pub(super) fn load_sessions(ui: &mut Ui) {
    let project = ui.project.clone();
    let list = move |operations: &Operations| list_on_disk(operations, project.as_deref());
    ui.background.look(LIST, list, |ui, outcome| match outcome {
        Ok(on_disk) => {
            ui.sessions.on_disk = Some(on_disk);
            show_matches(ui);
        }
        Err(error) => show_failure(ui, &error),
    });
}

fn list_on_disk(operations: &Operations, project: Option<&str>) -> Result<OnDisk> {
    let listed = operations.data(ListSessions::default())?;
    let mut cards = listed.sessions;
    cards.retain(|card| card.title.is_some());
    let mut folders_here: HashSet<String> = cards
        .iter()
        .filter_map(|card| card.folder.clone())
        .collect();
    folders_here.retain(|folder| {
        project.is_some() && operations.app.project_of(folder).as_deref() == project
    });
    Ok(OnDisk {
        cards,
        folders_here,
        unreadable: listed.unreadable.len(),
    })
}

fn show_failure(ui: &mut Ui, error: &Error) {
    ui.sessions.browser.set_items(Vec::new());
    ui.sessions.browser.placeholder = markup::failure(error);
}

fn search_text(ui: &mut Ui) {
    if ui.sessions.query.to_query().is_none() || !ui.settings.search_sessions {
        ui.sessions.hits.clear();
        ui.sessions.remark = Line::default();
        return;
    }
    let search = SearchSessions {
        query: Some(ui.sessions.query.text()),
        all: Some(ui.sessions.is_of_all_projects()),
        budget: Some(SEARCH_BUDGET_TOKENS),
        ..SearchSessions::default()
    };
    let work = |operations: &Operations| operations.data(search);
    ui.background
        .look(Lookup::SessionText, work, |ui, outcome| {
            if ui.sessions.query.to_query().is_none() {
                return;
            }
            (ui.sessions.hits, ui.sessions.remark) = match outcome {
                Ok(found) => (found.results, remark_on(found.waiting, found.is_loose)),
                Err(error) => (Vec::new(), markup::failure(&error).swap_remove(0)),
            };
            show_matches(ui);
        });
}

pub(super) fn remark_on(waiting: usize, is_loose: bool) -> Line {
    if waiting > 0 {
        Line::new(text!(tui.not_indexed, count = waiting), Tone::Warning)
    } else if is_loose {
        Line::faint(text!(tui.loose_fit))
    } else {
        Line::default()
    }
}

fn show_matches(ui: &mut Ui) {
    if ui.sessions.on_disk.is_none() {
        return;
    }
    let placeholder = if !ui.settings.enabled {
        text!(tui.sessions_paused)
    } else if !ui.settings.read_transcripts {
        text!(tui.sessions_unasked)
    } else if !ui.sessions.is_of_all_projects() {
        text!(tui.sessions_none_here)
    } else if ui.sessions.query.to_query().is_some() {
        text!(tui.nothing_fits)
    } else {
        text!(tui.sessions_none)
    };
    let items = ui.sessions.matching_items();
    ui.sessions.browser.placeholder = markup::message(&placeholder, Tone::Plain);
    ui.sessions.browser.set_items(items);
    preview(ui);
}

/// The passages that a search found come first, and then the handoff.
fn preview(ui: &mut Ui) {
    let Some(listed) = ui.sessions.browser.chosen() else {
        return;
    };
    let query = ui.sessions.query.to_query();
    let mut found = Vec::new();
    if let Some(hit) = &listed.hit {
        found.extend(passages(&hit.passages, query.as_ref()));
        found.extend(changed_since(hit));
        found.push(Line::default());
    }
    let handoff = listed.session.handoff(ui);
    let task = handoff.task.clone();
    let subject = format!("{} {task:?} {found:?}", listed.identity());
    let has_transcript = listed.card.is_some();
    ui.sessions.browser.await_preview(&subject, found.clone());
    if !has_transcript {
        found.push(Line::faint(text!(tui.transcript_deleted)));
        let browser = &mut ui.sessions.browser;
        return browser.set_preview(&subject, Line::default(), Pane::of(found));
    }
    let work = |operations: &Operations| operations.data(PreviewHandoff { handoff });
    let lookup = Lookup::Preview(Tab::Sessions);
    ui.background.look(lookup, work, move |ui, outcome| {
        let (title, pane) = match outcome {
            Ok(brief) => (title_of(&brief, task.as_deref()), pane_of(&brief, found)),
            Err(error) => (Line::default(), Pane::of(markup::failure(&error))),
        };
        ui.sessions.browser.set_preview(&subject, title, pane);
    });
}

fn title_of(brief: &Preview, task: Option<&str>) -> Line {
    let (before, after) = (brief.sizes.input_tokens, brief.sizes.output_tokens);
    let title = Line::new(text!(tui.handoff), Tone::Strong)
        .with(" · ", Tone::Faint)
        .with(text!(tui.sizes, before, after), Tone::Faint);
    match task {
        Some(task) => title.with(" · ", Tone::Faint).with(task, Tone::Accent),
        None => title,
    }
}

/// With no passages above it, a brief opens at the last request, which tells most about a session.
fn pane_of(brief: &Preview, mut lines: Vec<Line>) -> Pane {
    let is_last_request = |why: Option<Why>| why == Some(Why::LastRequest);
    let last_request = brief.rows.iter().position(|row| is_last_request(row.why));
    let start = last_request.filter(|_| lines.is_empty()).unwrap_or(0);
    lines.extend(brief.rows.iter().map(|row| markup::line_of(&row.text)));
    // The row before the request is its heading.
    Pane::of(lines).starting_at(start.saturating_sub(1))
}

fn on_key(ui: &mut Ui, key: Key) {
    let state = &mut ui.sessions;
    match type_query(&mut state.query, &mut state.browser, &key) {
        Typed::NewQuery => return search_again(ui),
        Typed::MovedCursor => return,
        Typed::Nothing => {}
    }
    match state.browser.on_key(&key) {
        Effect::ChoseAnother => return preview(ui),
        Effect::Scrolled => return,
        Effect::Nothing => {}
    }
    let chosen = state.browser.chosen().map(|listed| listed.session.clone());
    match (&key, chosen) {
        (Key::Named(KeyCode::Enter), Some(session)) => {
            let query = state.query.to_query();
            session::open_menu(ui, &session, query);
        }
        (Key::Named(KeyCode::Enter), None) if !ui.settings.enabled => ui.go_to(Tab::Status),
        (Key::Named(KeyCode::Enter), None) | (Key::Control('g'), _) if may_ask(ui) => {
            consent::ask(ui);
        }
        (Key::Control('y'), Some(session)) => session::copy_handoff(ui, &session),
        (Key::Control('t'), Some(session)) => session::ask_for_task(ui, &session),
        (Key::Control('r'), _) if ui.project.is_some() => {
            ui.sessions.is_of_all_projects = Some(!ui.sessions.is_of_all_projects());
            ui.sessions.hits.clear();
            ui.sessions.browser.start_over();
            search_again(ui);
        }
        _ => ui.on_unused_key(&key),
    }
}

pub(super) fn may_ask(ui: &Ui) -> bool {
    ui.settings.enabled && !ui.settings.search_sessions
}

fn search_again(ui: &mut Ui) {
    search_text(ui);
    show_matches(ui);
}

fn draw(ui: &mut Ui, frame: &mut Frame<'_>, area: Rect) {
    let is_of_all = ui.sessions.is_of_all_projects();
    let scope = match ui.project_name() {
        Some(project) if !is_of_all => text!(tui.in_project, project),
        _ => text!(tui.in_all_projects),
    };
    let remark = remark(ui);
    let query = ui.sessions.query.to_query();
    let look = Look {
        title: Line::new(scope, Tone::Strong),
        query: Some((&ui.sessions.query, text!(tui.sessions_placeholder))),
        row_of: &|listed| row_of(listed, query.as_ref(), is_of_all),
        remark,
        is_loading: ui.background.is_looking(Lookup::SessionText),
        has_keys: ui.dialog.is_none(),
    };
    ui.sessions.browser.draw(frame, area, &look);
}

fn remark(ui: &Ui) -> Line {
    let state = &ui.sessions;
    let unreadable = state.on_disk.as_ref().map_or(0, |list| list.unreadable);
    let has_query = !state.query.text().trim().is_empty();
    if has_query && may_ask(ui) {
        Line::new(text!(tui.only_titles), Tone::Warning)
    } else if !has_query && unreadable > 0 {
        Line::new(text!(tui.unreadable, count = unreadable), Tone::Warning)
    } else {
        state.remark.clone()
    }
}

fn row_of(listed: &Listed, query: Option<&Query>, names_project: bool) -> Row {
    let title = Line::plain(&listed.session.title).highlighted(query);
    let (title, project, when) = match (&listed.card, &listed.hit) {
        (Some(card), _) => (with_state(card, title), &card.project, &card.last_seen),
        (None, Some(hit)) => (title, &hit.project, &hit.date),
        (None, None) => (title, &None, &String::new()),
    };
    let facts = vec![
        project_cell(project.as_deref().filter(|_| names_project)),
        Line::faint(client_title(&listed.session.host)),
        Line::faint(ago(when)).right_aligned(),
    ];
    Row { title, facts }
}

fn hints(ui: &Ui) -> Vec<Hint> {
    let state = &ui.sessions;
    let mut hints = Vec::new();
    if state.browser.chosen().is_some() {
        hints.push(("Enter", text!(tui.hint_continue)));
        hints.push(("^Y", text!(tui.hint_copy)));
        hints.push(preview_hint(&state.browser));
    } else if may_ask(ui) {
        hints.push(("Enter", text!(tui.hint_allow)));
    }
    match (&ui.project, state.is_of_all_projects()) {
        (Some(_), true) => hints.push(("^R", text!(tui.hint_this_project))),
        (Some(_), false) => hints.push(("^R", text!(tui.hint_all_projects))),
        (None, _) => {}
    }
    hints
}
