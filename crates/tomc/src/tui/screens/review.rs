//! The screen that lists what deserves a look in the notebooks, and settles it.

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use tomc_ops::Target;
use tomc_ops::notes::review::{ReviewItem, ReviewItemKind, ReviewMemory, Triage};
use tomc_ops::notes::revise::{ReviseMemory, Revision};

use super::{Screen, Tab, preview_hint};
use crate::display::review::{finding, kind_of};
use crate::display::sessions::project_cell;
use crate::display::{Line, Tone, markup, notes};
use crate::tui::actions::entry::Entry;
use crate::tui::background::{Lookup, Operations};
use crate::tui::keys::{Hint, Key};
use crate::tui::ui::Ui;
use crate::tui::widgets::browser::{Browser, Effect, Item, Look, Row};
use crate::tui::widgets::dialog::Menu;
use crate::tui::widgets::pane::Pane;

const LIST: Lookup = Lookup::List(Tab::Review);

pub(super) const SCREEN: Screen = Screen {
    title: || text!(tui.tab_review),
    refresh,
    on_key,
    draw,
    hints,
};

#[derive(Default)]
pub(crate) struct State {
    browser: Browser<ReviewItem>,
    /// How many items there are, of which the list has one page.
    total: usize,
    /// The items that have been put aside, for the user to take back. The last is the latest.
    put_aside: Vec<ReviewItem>,
}

impl Item for ReviewItem {
    fn identity(&self) -> String {
        self.id.clone()
    }
}

fn refresh(ui: &mut Ui) {
    let list = ReviewMemory {
        item: None,
        action: None,
        offset: None,
        target: Target::default(),
    };
    let work = |operations: &Operations| operations.data(list);
    ui.background.look(LIST, work, |ui, outcome| {
        let state = &mut ui.review;
        state.browser.placeholder = match &outcome {
            Ok(_) => markup::message(&text!(tui.review_empty), Tone::Plain),
            Err(error) => markup::failure(error),
        };
        let review = outcome.unwrap_or_default();
        state.total = review.total;
        state.browser.set_items(review.items);
        preview(ui);
    });
}

/// The entries or pages that an item is about.
fn entries_of(item: &ReviewItem) -> Vec<Entry> {
    let other = item.other.to_string();
    let names = match item.kind {
        ReviewItemKind::Unreadable | ReviewItemKind::RepeatedInstruction => vec![],
        ReviewItemKind::Conflict
        | ReviewItemKind::NearDuplicate
        | ReviewItemKind::BrokenSupersession => vec![&item.entry, &other],
        ReviewItemKind::BrokenLink | ReviewItemKind::UncitedSource | ReviewItemKind::Stale => {
            vec![&item.entry]
        }
    };
    let entry = |name: &String| Entry {
        notebook: Some(item.notebook.clone()),
        name: name.clone(),
    };
    names
        .into_iter()
        .filter(|name| !name.is_empty())
        .map(entry)
        .collect()
}

fn preview(ui: &mut Ui) {
    let Some(item) = ui.review.browser.chosen().cloned() else {
        return;
    };
    let mut lines = vec![Line::plain(finding(&item))];
    ui.review.browser.await_preview(&item.id, lines.clone());
    let entries = entries_of(&item);
    let work = move |operations: &Operations| {
        // What an item is about may be the very page that is missing.
        let readings = entries
            .iter()
            .filter_map(|entry| entry.read(operations).ok());
        Ok(readings
            .filter_map(|reading| reading.entry)
            .collect::<Vec<_>>())
    };
    let lookup = Lookup::Preview(Tab::Review);
    ui.background.look(lookup, work, move |ui, cards| {
        lines.push(Line::default());
        lines.extend(notes::entries(&cards.unwrap_or_default(), None));
        let title = Line::new(&item.notebook, Tone::Strong);
        ui.review
            .browser
            .set_preview(&item.id, title, Pane::of(lines));
    });
}

fn on_key(ui: &mut Ui, key: Key) {
    match ui.review.browser.on_key(&key) {
        Effect::ChoseAnother => return preview(ui),
        Effect::Scrolled => return,
        Effect::Nothing => {}
    }
    match (&key, ui.review.browser.chosen().cloned()) {
        (Key::Named(KeyCode::Enter), Some(item)) => open_menu(ui, item),
        (Key::Char('d'), Some(item)) => put_aside(ui, item, Triage::Dismiss),
        (Key::Char('s'), Some(item)) => put_aside(ui, item, Triage::Snooze),
        (Key::Char('u'), _) if let Some(item) = ui.review.put_aside.pop() => {
            ui.change(triage(&item, Triage::Reopen));
        }
        _ => ui.on_unused_key(&key),
    }
}

fn triage(item: &ReviewItem, action: Triage) -> ReviewMemory {
    ReviewMemory {
        item: Some(item.id.clone()),
        action: Some(action),
        offset: None,
        target: Some(item.notebook.clone()).into(),
    }
}

fn put_aside(ui: &mut Ui, item: ReviewItem, action: Triage) {
    ui.change(triage(&item, action));
    ui.review.put_aside.push(item);
}

fn open_menu(ui: &mut Ui, item: ReviewItem) {
    let mut menu = Menu::new(kind_of(&item).text()).saying(&finding(&item));
    for (label, revision) in remedies_for(&item) {
        menu = menu.choice(label, |ui| ui.change(revision));
    }
    if item.kind == ReviewItemKind::RepeatedInstruction {
        let pinning = triage(&item, Triage::Pin);
        menu = menu.choice(text!(tui.save_and_pin), |ui| ui.change(pinning));
    }
    let own = item.clone();
    let menu = menu
        .choice(text!(tui.dismiss), |ui| put_aside(ui, own, Triage::Dismiss))
        .choice(text!(tui.snooze), |ui| put_aside(ui, item, Triage::Snooze));
    ui.open(menu);
}

/// The revisions that would settle an item. A vault's pages are the user's to edit, and have none.
fn remedies_for(item: &ReviewItem) -> Vec<(String, ReviseMemory)> {
    let mut entries = entries_of(item);
    entries.retain(|entry| entry.number().is_some());
    match (item.kind, &entries[..]) {
        (ReviewItemKind::Conflict | ReviewItemKind::NearDuplicate, [first, second]) => {
            vec![keeping(first, second), keeping(second, first)]
        }
        (ReviewItemKind::Stale, [entry]) => vec![
            (text!(tui.pin), entry.revision(Some(Revision::Pin))),
            (text!(tui.archive), entry.revision(Some(Revision::Archive))),
        ],
        _ => Vec::new(),
    }
}

fn keeping(kept: &Entry, old: &Entry) -> (String, ReviseMemory) {
    let label = text!(tui.keep_one, kept = kept.name, old = old.name);
    let revision = ReviseMemory {
        replaces: old.number().map(|number| vec![number]),
        ..kept.revision(None)
    };
    (label, revision)
}

fn draw(ui: &mut Ui, frame: &mut Frame<'_>, area: Rect) {
    let look = Look {
        title: Line::new(text!(tui.to_review, count = ui.review.total), Tone::Strong),
        query: None,
        row_of: &row_of,
        remark: Line::default(),
        is_loading: ui.background.is_looking(LIST),
        has_keys: false,
    };
    ui.review.browser.draw(frame, area, &look);
}

fn row_of(item: &ReviewItem) -> Row {
    let title = match item.kind {
        ReviewItemKind::RepeatedInstruction => Line::plain(item.other.to_string()),
        _ if item.detail.is_empty() => Line::plain(finding(item)),
        _ => Line::new(format!("{} ", item.entry), Tone::Accent).with(&item.detail, Tone::Plain),
    };
    let facts = vec![project_cell(Some(&item.notebook)), kind_of(item)];
    Row { title, facts }
}

fn hints(ui: &Ui) -> Vec<Hint> {
    let mut hints = Vec::new();
    if ui.review.browser.chosen().is_some() {
        hints.push(("Enter", text!(tui.hint_settle)));
        hints.push(("d", text!(tui.hint_dismiss)));
        hints.push(("s", text!(tui.hint_snooze)));
    }
    if !ui.review.put_aside.is_empty() {
        hints.push(("u", text!(tui.hint_undo)));
    }
    if ui.review.browser.chosen().is_some() {
        hints.push(preview_hint(&ui.review.browser));
    }
    hints
}
