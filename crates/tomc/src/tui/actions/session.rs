//! Copying a session's handoff, continuing it, and reading it.

use tomc_ops::Query;
use tomc_ops::handoff::{ContinueIn, WriteHandoff};
use tomc_ops::input::Source;
use tomc_ops::past::{ReadSession, SessionHit};
use tomc_ops::sessions::{ResumeSession, SessionCard};

use crate::display::Line;
use crate::display::sessions::{changed_since, passages};
use crate::tui::background::Operations;
use crate::tui::ending::Ending;
use crate::tui::ui::Ui;
use crate::tui::widgets::dialog::{Dialog, Menu, Prompt};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::pane::Pane;

/// The page on which a session is read has room for this much of it.
const READING_BUDGET_TOKENS: u32 = 100_000;

/// A session, whether it was listed or found.
#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) host: String,
    pub(crate) id: String,
    pub(crate) title: String,
    /// The turn that a search has found.
    pub(crate) turn: Option<u32>,
}

impl Session {
    pub(crate) fn of_card(card: &SessionCard) -> Self {
        Self {
            host: card.host.clone(),
            id: card.id.clone(),
            title: card.title.clone().unwrap_or_default(),
            turn: None,
        }
    }

    pub(crate) fn of_hit(hit: &SessionHit) -> Self {
        Self {
            host: hit.client.clone(),
            id: hit.session.clone(),
            title: hit.title.clone(),
            turn: hit.turn,
        }
    }

    pub(crate) fn identity(&self) -> String {
        format!("{} {}", self.host, self.id)
    }

    /// The request for its handoff, with the task that the user has given it.
    pub(crate) fn handoff(&self, ui: &Ui) -> WriteHandoff {
        let source = Source::Session {
            host: self.host.clone(),
            id: self.id.clone(),
        };
        WriteHandoff {
            task: ui.sessions.tasks.get(&self.identity()).cloned(),
            ..source.into()
        }
    }

    /// The turns around the one that was found, opened at that turn.
    pub(crate) fn read(
        &self,
        operations: &Operations,
        budget_tokens: u32,
        query: Option<&Query>,
    ) -> tomc_ops::Result<Pane> {
        let hit = operations.data(ReadSession {
            session: self.id.clone(),
            turn: self.turn,
            budget: Some(budget_tokens),
        })?;
        let earlier = hit.passages.iter().filter(|p| Some(p.turn) < self.turn);
        let start = earlier.map(|passage| passage.text.lines().count()).sum();
        let mut lines: Vec<Line> = passages(&hit.passages, query);
        lines.extend(changed_since(&hit));
        Ok(Pane::of(lines).starting_at(start))
    }
}

/// Offers only what can work: a session that the assistant has deleted can just be read.
pub(crate) fn open_menu(ui: &mut Ui, session: &Session, query: Option<Query>) {
    let mut menu = Menu::new(&session.title);
    if let Some(card) = ui.sessions.card_of(session) {
        let own = session.clone();
        menu = menu.choice(text!(tui.copy_handoff), move |ui| copy_handoff(ui, &own));
        menu = with_launchers(menu, ui, session, card);
        let (own, handoff) = (session.clone(), session.handoff(ui));
        menu = menu
            .choice(text!(tui.set_task), move |ui| ask_for_task(ui, &own))
            .choice(text!(tui.print_handoff), |ui| {
                ui.end(Ending::Print(handoff))
            });
    } else {
        menu = menu.saying(&text!(tui.transcript_deleted));
    }
    if ui.settings.search_sessions {
        let own = session.clone();
        menu = menu.choice(text!(tui.read_session), |ui| read(ui, own, query));
    }
    ui.open(menu);
}

fn with_launchers(mut menu: Menu, ui: &Ui, session: &Session, card: &SessionCard) -> Menu {
    for launcher in &ui.launchers {
        let ending = Ending::Continue(ContinueIn {
            handoff: session.handoff(ui),
            client: launcher.host.clone(),
            in_new_window: false,
        });
        let label = text!(tui.continue_in, client = launcher.client);
        menu = menu.choice(label, |ui| ui.end(ending));
    }
    // For a paused session, the operation would lift the pause instead.
    if card.paused || !ui.background.operations.app.can_resume(card) {
        return menu;
    }
    let ending = Ending::Resume(ResumeSession {
        id: card.id.clone(),
        host: Some(card.host.clone()),
        in_this_terminal: true,
    });
    let label = text!(tui.resume_in, client = card.client);
    menu.choice(label, |ui| ui.end(ending))
}

pub(crate) fn copy_handoff(ui: &mut Ui, session: &Session) {
    let handoff = session.handoff(ui);
    let write = |operations: &Operations| operations.data(handoff);
    ui.background.change(write, |ui, outcome| match outcome {
        Ok(handoff) => {
            let done = text!(tui.copied_handoff, tokens = handoff.tokens);
            super::copy(ui, &handoff.prompt, &done);
        }
        Err(error) => ui.report(&error),
    });
}

pub(crate) fn ask_for_task(ui: &mut Ui, session: &Session) {
    let identity = session.identity();
    let field = Field::of_one_line(ui.sessions.tasks.get(&identity).map_or("", String::as_str));
    let submit = |ui: &mut Ui, task: String| {
        if task.trim().is_empty() {
            ui.sessions.tasks.remove(&identity);
        } else {
            ui.sessions.tasks.insert(identity, task);
        }
        ui.refresh();
    };
    let help = text!(tui.task_help);
    ui.open(Prompt::new(text!(tui.task_title), &help, field, submit));
}

fn read(ui: &mut Ui, session: Session, query: Option<Query>) {
    let title = session.title.clone();
    let work = move |operations: &Operations| {
        session.read(operations, READING_BUDGET_TOKENS, query.as_ref())
    };
    ui.wait_for(title.clone(), work, |ui, outcome| match outcome {
        Ok(pane) => ui.open(Dialog::Page(title, pane)),
        Err(error) => ui.report(&error),
    });
}
