//! All that the terminal UI knows, and the keys that work on every screen.

use ratatui::crossterm::event::KeyCode;
use tomc_ops::admin::settings::{ChangeSettings, GetSettings};
use tomc_ops::core::settings::Settings;
use tomc_ops::handoff::{Launcher, ListLaunchers};
use tomc_ops::{Error, Operation, Reply, Result};

use super::background::{Background, Lookup, Operations};
use super::ending::Ending;
use super::help;
use super::keys::Key;
use super::screens::{Tab, note, notebooks, review, search, sessions, status};
use super::widgets::dialog::{self, Dialog, Menu};
use crate::display::{Line, Tone, markup};
use crate::language::{follow_setting, locale};

pub(crate) struct Ui {
    pub(crate) background: Background,
    pub(crate) settings: Settings,
    /// The folder of the project that the UI was started in.
    pub(crate) project: Option<String>,
    /// The assistants that are installed, and can be started on a handoff.
    pub(crate) launchers: Vec<Launcher>,
    pub(crate) tab: Tab,
    pub(crate) sessions: sessions::State,
    pub(crate) search: search::State,
    pub(crate) note: note::State,
    pub(crate) review: review::State,
    pub(crate) notebooks: notebooks::State,
    pub(crate) status: status::State,
    pub(crate) dialog: Option<Dialog>,
    /// What the last action came to. It stays until the next key.
    pub(crate) notice: Vec<Line>,
    pub(crate) ending: Option<Ending>,
    revision: Option<i64>,
}

impl Ui {
    pub(crate) fn new(background: Background) -> Result<Self> {
        let operations = &background.operations;
        let folder = operations.caller.folder.as_deref();
        let project = folder
            .filter(|folder| operations.app.has_notebook_for(folder))
            .and_then(|folder| operations.app.project_of(folder));
        let mut launchers = operations.data(ListLaunchers {})?.launchers;
        launchers.retain(|launcher| launcher.is_installed);
        let mut ui = Self {
            settings: operations.data(GetSettings {})?,
            revision: operations.app.revision().ok(),
            launchers,
            tab: Tab::Sessions,
            sessions: sessions::State::default(),
            search: search::State::default(),
            note: note::State::new(project.is_some()),
            review: review::State::default(),
            notebooks: notebooks::State::default(),
            status: status::State::default(),
            project,
            background,
            dialog: None,
            notice: Vec::new(),
            ending: None,
        };
        ui.refresh();
        Ok(ui)
    }

    /// The last part of the project's folder.
    pub(crate) fn project_name(&self) -> Option<&str> {
        self.project.as_deref()?.rsplit(['/', '\\']).next()
    }

    pub(crate) fn go_to(&mut self, tab: Tab) {
        self.tab = tab;
        self.refresh();
    }

    /// Loads the data of the screen in view again.
    pub(crate) fn refresh(&mut self) {
        (self.tab.screen().refresh)(self);
    }

    /// Follows what other processes write, such as an assistant's note or a job's progress.
    pub(crate) fn look_for_changes(&mut self) {
        let look = |operations: &Operations| {
            Ok((operations.app.revision()?, operations.data(GetSettings {})?))
        };
        self.background.look(Lookup::Changes, look, |ui, outcome| {
            if let Ok((revision, settings)) = outcome
                && ui.revision.replace(revision) != Some(revision)
            {
                ui.adopt(settings);
            }
        });
    }

    pub(crate) fn on_key(&mut self, key: Key) {
        self.notice.clear();
        if key == Key::Control('c') {
            return self.interrupt();
        }
        if let Some(dialog) = self.dialog.take() {
            return dialog::on_key(dialog, self, key);
        }
        match key {
            Key::Named(KeyCode::Tab) => self.go_to(self.tab.next()),
            Key::Named(KeyCode::BackTab) => self.go_to(self.tab.previous()),
            Key::Alt(digit) if let Some(tab) = Tab::numbered(digit) => self.go_to(tab),
            Key::Named(KeyCode::F(1)) => self.open(help::page()),
            key => (self.tab.screen().on_key)(self, key),
        }
    }

    /// What a key does when the screen has no use for it.
    pub(crate) fn on_unused_key(&mut self, key: &Key) {
        match key {
            Key::Named(KeyCode::Esc) | Key::Char('q') => self.end(Ending::Quit),
            Key::Char('?') => self.open(help::page()),
            Key::Char(digit) if let Some(tab) = Tab::numbered(*digit) => self.go_to(tab),
            _ => {}
        }
    }

    /// A second Ctrl+C quits even if a note is unsaved.
    fn interrupt(&mut self) {
        if matches!(&self.dialog, Some(Dialog::Menu(menu)) if menu.is_about_quitting) {
            self.ending = Some(Ending::Quit);
        } else {
            self.end(Ending::Quit);
        }
    }

    /// Leaves the UI, but first asks if that would lose a note.
    pub(crate) fn end(&mut self, ending: Ending) {
        if !self.note.has_draft() {
            self.ending = Some(ending);
            return;
        }
        let mut menu = Menu::new(text!(tui.unsaved_title))
            .choice(text!(tui.unsaved_back), |ui| ui.go_to(Tab::Note))
            .choice(text!(tui.unsaved_discard), |ui| ui.ending = Some(ending));
        menu.is_about_quitting = true;
        self.open(menu);
    }

    pub(crate) fn open(&mut self, dialog: impl Into<Dialog>) {
        self.dialog = Some(dialog.into());
    }

    /// Shows that the UI is waiting for `work`. If the user has not left by then, `then` goes on.
    pub(crate) fn wait_for<T: Send + 'static>(
        &mut self,
        title: String,
        work: impl FnOnce(&Operations) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, Result<T>) + Send + 'static,
    ) {
        self.dialog = Some(Dialog::Waiting(title));
        self.background.look(Lookup::Dialog, work, |ui, outcome| {
            let is_overtaken = ui.background.is_looking(Lookup::Dialog);
            if matches!(ui.dialog, Some(Dialog::Waiting(_))) && !is_overtaken {
                ui.dialog = None;
                then(ui, outcome);
            }
        });
    }

    /// Runs an operation that changes something, and shows what it came to.
    pub(crate) fn change<O>(&mut self, operation: O)
    where
        O: Operation<Output: Send + 'static> + Send + 'static,
    {
        let work = |operations: &Operations| operations.perform(operation);
        self.background.change(work, Self::show_outcome);
    }

    pub(crate) fn change_settings(&mut self, changes: ChangeSettings) {
        let work = |operations: &Operations| operations.data(changes);
        self.background.change(work, |ui, outcome| match outcome {
            Ok(settings) => ui.adopt(settings),
            Err(error) => ui.report(&error),
        });
    }

    fn adopt(&mut self, settings: Settings) {
        self.settings = settings;
        follow_setting(&self.background.operations.app);
        self.refresh();
    }

    pub(crate) fn show_outcome<T>(&mut self, outcome: Result<Reply<T>>) {
        match outcome {
            Ok(reply) => self.tell(&reply.summary.text(locale())),
            Err(error) => self.report(&error),
        }
        self.refresh();
    }

    pub(crate) fn tell(&mut self, message: &str) {
        self.notice = markup::message(message, Tone::Good);
    }

    pub(crate) fn warn(&mut self, message: &str) {
        self.notice = markup::message(message, Tone::Warning);
    }

    pub(crate) fn report(&mut self, error: &Error) {
        self.notice = markup::failure(error);
    }
}
