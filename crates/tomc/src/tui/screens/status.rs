//! The screen with the status, the jobs that are left, and the settings.

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use tomc_ops::admin::status::{GetStatus, Status};
use tomc_ops::jobs::operations::{CancelJobs, ListJobs, ListedJob, RetryJobs};
use tomc_ops::jobs::state::JobState;

use super::setting::{SETTINGS, Setting};
use super::{Screen, Tab, preview_hint};
use crate::display::{Line, Tone, markup, status};
use crate::tui::background::{Lookup, Operations};
use crate::tui::keys::{Hint, Key};
use crate::tui::ui::Ui;
use crate::tui::widgets::browser::{Browser, Effect, Item, Look, Row};
use crate::tui::widgets::dialog::Menu;
use crate::tui::widgets::pane::Pane;

pub(super) const SCREEN: Screen = Screen {
    title: || text!(tui.tab_status),
    refresh,
    on_key,
    draw,
    hints,
};

#[derive(Default)]
pub(crate) struct State {
    browser: Browser<Listed>,
    status: Option<Status>,
}

enum Listed {
    Setting(&'static Setting),
    Job(ListedJob),
}

impl Item for Listed {
    fn identity(&self) -> String {
        match self {
            Self::Setting(setting) => setting.name.to_owned(),
            Self::Job(job) => job.id.to_string(),
        }
    }
}

fn refresh(ui: &mut Ui) {
    let work = |operations: &Operations| {
        Ok((
            operations.data(GetStatus {})?,
            operations.data(ListJobs {})?.jobs,
        ))
    };
    let lookup = Lookup::List(Tab::Status);
    ui.background.look(lookup, work, |ui, outcome| {
        let state = &mut ui.status;
        match outcome {
            Ok((status, jobs)) => {
                // The jobs stand below the first setting, which must not move from under Enter.
                let mut items: Vec<Listed> = SETTINGS.iter().map(Listed::Setting).collect();
                items.splice(1..1, jobs.into_iter().map(Listed::Job));
                state.browser.set_items(items);
                state.status = Some(status);
            }
            Err(error) => {
                state.browser.set_items(Vec::new());
                state.browser.placeholder = markup::failure(&error);
            }
        }
        preview(ui);
    });
}

/// The status stays in view, below a word on the chosen row.
fn preview(ui: &mut Ui) {
    let State { browser, status } = &mut ui.status;
    let (Some(listed), Some(status)) = (browser.chosen(), status) else {
        return;
    };
    let (title, mut lines) = match listed {
        Listed::Setting(setting) => {
            let help = markup::message(&(setting.help)(), Tone::Plain);
            ((setting.label)(), help)
        }
        Listed::Job(job) => (
            status::name_of(job),
            status::jobs(std::slice::from_ref(job)),
        ),
    };
    lines.push(Line::default());
    lines.extend(status::facts(status));
    let subject = listed.identity();
    browser.await_preview(&subject, Vec::new());
    browser.set_preview(&subject, Line::new(title, Tone::Strong), Pane::of(lines));
}

fn on_key(ui: &mut Ui, key: Key) {
    match ui.status.browser.on_key(&key) {
        Effect::ChoseAnother => return preview(ui),
        Effect::Scrolled => return,
        Effect::Nothing => {}
    }
    match (&key, ui.status.browser.chosen()) {
        (Key::Named(KeyCode::Enter) | Key::Char(' '), Some(&Listed::Setting(setting))) => {
            setting.edit(ui);
        }
        (Key::Named(KeyCode::Enter), Some(Listed::Job(job))) => ui.open(menu_of(job)),
        _ => ui.on_unused_key(&key),
    }
}

fn menu_of(job: &ListedJob) -> Menu {
    let (menu, id) = (Menu::new(status::name_of(job)), Some(job.id));
    match job.state {
        JobState::Waiting | JobState::Running => {
            menu.choice(text!(tui.stop_job), move |ui| ui.change(CancelJobs { id }))
        }
        JobState::Cancelled | JobState::Failed => {
            menu.choice(text!(tui.retry_job), move |ui| ui.change(RetryJobs { id }))
        }
    }
}

fn draw(ui: &mut Ui, frame: &mut Frame<'_>, area: Rect) {
    let settings = ui.settings;
    let row_of = |listed: &Listed| match listed {
        Listed::Setting(setting) => Row {
            title: Line::plain((setting.label)()),
            facts: vec![setting.shown_value(&settings)],
        },
        Listed::Job(job) => {
            let name = Line::new(status::name_of(job), Tone::Accent).with("  ", Tone::Plain);
            Row {
                title: name.then(status::progress(job.done, job.total)),
                facts: vec![status::state_of(job)],
            }
        }
    };
    let look = Look {
        title: Line::new(text!(tui.settings_title), Tone::Strong),
        query: None,
        row_of: &row_of,
        remark: Line::default(),
        is_loading: false,
        has_keys: false,
    };
    ui.status.browser.draw(frame, area, &look);
}

fn hints(ui: &Ui) -> Vec<Hint> {
    vec![
        ("Enter", text!(tui.hint_change)),
        preview_hint(&ui.status.browser),
    ]
}
