//! The screen on which a note is written, above the latest notes of its notebook.

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use tomc_ops::notes::list::ListMemories;
use tomc_ops::notes::remember::{RememberMemory, RememberStatus, Remembered};
use tomc_ops::search::find::SearchMemory;
use tomc_ops::{Code, Reply, Result};

use super::{Screen, Tab};
use crate::display::{Line, Tone, markup, notes};
use crate::tui::background::{Lookup, Operations};
use crate::tui::keys::{Hint, Key};
use crate::tui::ui::Ui;
use crate::tui::widgets::dialog::{Menu, Prompt};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::paint::panel;
use crate::tui::widgets::pane::Pane;

/// Outside a project, a note goes here unless the user chooses another notebook.
const NOTEBOOK_WITHOUT_PROJECT: &str = "personal";
const MAX_LATEST_NOTES: u32 = 30;

pub(super) const SCREEN: Screen = Screen {
    title: || text!(tui.tab_note),
    refresh,
    on_key,
    draw,
    hints,
};

pub(crate) struct State {
    draft: Field,
    /// With none, the note goes to the project's notebook.
    notebook: Option<String>,
    latest: Pane,
    /// The draft has been sent, and stays in the editor until it is known to be stored.
    is_saving: bool,
}

impl State {
    pub(crate) fn new(is_in_project: bool) -> Self {
        Self {
            draft: Field::of_lines(""),
            notebook: (!is_in_project).then(|| NOTEBOOK_WITHOUT_PROJECT.to_owned()),
            latest: Pane::default(),
            is_saving: false,
        }
    }

    pub(crate) fn has_draft(&self) -> bool {
        !self.draft.text().trim().is_empty()
    }
}

/// Shows this screen, with the note going to that notebook.
pub(super) fn write_in(ui: &mut Ui, notebook: Option<String>) {
    ui.note.notebook = notebook;
    ui.note.latest = Pane::default();
    ui.go_to(Tab::Note);
}

fn refresh(ui: &mut Ui) {
    let list = SearchMemory {
        limit: Some(MAX_LATEST_NOTES),
        target: ui.note.notebook.clone().into(),
        ..SearchMemory::default()
    };
    let work = |operations: &Operations| operations.data(list);
    let lookup = Lookup::List(Tab::Note);
    ui.background.look(lookup, work, |ui, outcome| {
        let lines = match outcome {
            Ok(found) if !found.results.is_empty() => notes::entries(&found.results, None),
            Err(error) if error.code != Code::NotFound => markup::failure(&error),
            // The first note makes the notebook.
            _ => vec![Line::faint(text!(tui.no_notes_yet))],
        };
        ui.note.latest.renew(Pane::of(lines));
    });
}

fn on_key(ui: &mut Ui, key: Key) {
    match key {
        Key::Control('s') => save(ui),
        Key::Control('r') => choose_notebook(ui),
        Key::Named(KeyCode::PageUp | KeyCode::PageDown) => _ = ui.note.latest.on_key(&key),
        _ if ui.note.draft.on_key(&key) => {}
        _ => ui.on_unused_key(&key),
    }
}

fn save(ui: &mut Ui) {
    if !ui.note.has_draft() || std::mem::replace(&mut ui.note.is_saving, true) {
        return;
    }
    let content = ui.note.draft.text();
    let note = RememberMemory {
        content: content.clone(),
        target: ui.note.notebook.clone().into(),
        ..RememberMemory::default()
    };
    let work = |operations: &Operations| operations.perform(note);
    ui.background
        .change(work, move |ui, outcome| show_saved(ui, &content, outcome));
}

/// Only what has been stored leaves the editor. The user may have begun the next note meanwhile.
fn show_saved(ui: &mut Ui, sent: &str, outcome: Result<Reply<Remembered>>) {
    ui.note.is_saving = false;
    if let Ok(reply) = &outcome {
        if reply.data.status == RememberStatus::Paused {
            return ui.warn(&text!(tui.note_paused));
        }
        if let Some(typed_since) = ui.note.draft.text().strip_prefix(sent) {
            ui.note.draft = Field::of_lines(typed_since);
        }
    }
    ui.show_outcome(outcome);
}

fn choose_notebook(ui: &mut Ui) {
    let list = |operations: &Operations| operations.data(ListMemories {});
    ui.wait_for(text!(tui.choose_notebook), list, |ui, outcome| {
        let notebooks = match outcome {
            Ok(listed) => listed.memories,
            Err(error) => return ui.report(&error),
        };
        let mut menu = Menu::new(text!(tui.choose_notebook));
        if ui.project.is_some() {
            menu = menu.choice(text!(tui.projects_notebook), |ui| write_in(ui, None));
        }
        menu = menu.choice(text!(tui.new_notebook), ask_for_name);
        for name in notebooks.into_iter().map(|notebook| notebook.name) {
            let is_current = ui.note.notebook.as_ref() == Some(&name);
            menu = menu
                .choice(name.clone(), |ui| write_in(ui, Some(name)))
                .chosen_if(is_current);
        }
        ui.open(menu);
    });
}

fn ask_for_name(ui: &mut Ui) {
    let submit = |ui: &mut Ui, name: String| {
        if !name.trim().is_empty() {
            write_in(ui, Some(name.trim().to_owned()));
        }
    };
    let (title, help) = (text!(tui.name_title), text!(tui.name_help));
    ui.open(Prompt::new(title, &help, Field::default(), submit));
}

fn draw(ui: &mut Ui, frame: &mut Frame<'_>, area: Rect) {
    let halves = [Constraint::Percentage(45), Constraint::Fill(1)];
    let [editor_area, latest_area] = Layout::vertical(halves).areas(area);
    let title = match (&ui.note.notebook, ui.project_name()) {
        (Some(name), _) => text!(tui.note_to, notebook = name),
        (None, project) => text!(tui.note_to_project, project = project.unwrap_or_default()),
    };
    let editor = panel(&Line::new(title, Tone::Strong), true);
    frame.render_widget(&editor, editor_area);
    let (placeholder, has_keys) = (text!(tui.note_placeholder), ui.dialog.is_none());
    let draft_area = editor.inner(editor_area);
    ui.note
        .draft
        .draw(frame, draft_area, &placeholder, has_keys);
    let latest = panel(&Line::new(text!(tui.latest_notes), Tone::Strong), false);
    ui.note.latest.draw(frame, latest_area, &latest);
}

fn hints(_: &Ui) -> Vec<Hint> {
    vec![
        ("^S", text!(tui.hint_save)),
        ("^R", text!(tui.hint_notebook)),
    ]
}
