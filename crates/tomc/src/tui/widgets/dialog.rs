//! What opens over a screen and takes the keys: a menu, a question, or a page to read.

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::widgets::Clear;

use super::field::Field;
use super::paint::{draw_line, draw_lines, mark_chosen, panel};
use super::pane::Pane;
use crate::display::{Line, Tone, markup, wrap_all};
use crate::tui::folders;
use crate::tui::keys::{Hint, Key};
use crate::tui::ui::Ui;

const MENU_COLUMNS: u16 = 68;
const PAGE_COLUMNS: u16 = 110;
const EDITOR_ROWS: usize = 10;
/// The border and the padding of a panel take this much of its width, and of its height.
const FRAME_COLUMNS: u16 = 4;
const FRAME_ROWS: usize = 2;

pub(crate) enum Dialog {
    Menu(Menu),
    Prompt(Box<Prompt>),
    /// A title, and a text to read.
    Page(String, Pane),
    /// The title of the dialog that is about to open.
    Waiting(String),
}

type Action = Box<dyn FnOnce(&mut Ui)>;

pub(crate) struct Menu {
    title: String,
    introduction: Vec<Line>,
    choices: Vec<(String, Action)>,
    chosen: usize,
    pub(crate) is_about_quitting: bool,
}

impl Menu {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            introduction: Vec::new(),
            choices: Vec::new(),
            chosen: 0,
            is_about_quitting: false,
        }
    }

    /// Asks before something that cannot be undone. Enter alone declines.
    pub(crate) fn confirming(
        question: String,
        consequence: &str,
        answer: String,
        action: impl FnOnce(&mut Ui) + 'static,
    ) -> Self {
        Self::new(question)
            .saying(consequence)
            .choice(text!(tui.cancel), |_| {})
            .choice(answer, action)
    }

    pub(crate) fn saying(mut self, text: &str) -> Self {
        self.introduction.extend(markup::message(text, Tone::Plain));
        self.introduction.push(Line::default());
        self
    }

    pub(crate) fn choice(
        mut self,
        label: impl Into<String>,
        action: impl FnOnce(&mut Ui) + 'static,
    ) -> Self {
        self.choices.push((label.into(), Box::new(action)));
        self
    }

    /// Has the menu open on the choice that was added last, if the condition holds.
    pub(crate) fn chosen_if(mut self, condition: bool) -> Self {
        if condition {
            self.chosen = self.choices.len() - 1;
        }
        self
    }

    /// Gives the action if the key takes one.
    fn on_key(&mut self, key: &Key) -> Option<Action> {
        let count = self.choices.len();
        match key {
            Key::Named(KeyCode::Up | KeyCode::BackTab) | Key::Char('k') => {
                self.chosen = (self.chosen + count - 1) % count;
            }
            Key::Named(KeyCode::Down | KeyCode::Tab) | Key::Char('j') => {
                self.chosen = (self.chosen + 1) % count;
            }
            Key::Named(KeyCode::Enter) => return Some(self.choices.remove(self.chosen).1),
            Key::Char(digit) => {
                let index = (digit.to_digit(10)? as usize).checked_sub(1)?;
                return (index < count).then(|| self.choices.remove(index).1);
            }
            _ => {}
        }
        None
    }

    fn draw(&self, frame: &mut Frame<'_>, screen: Rect) {
        let area = draw_box(
            frame,
            screen,
            &self.title,
            &self.introduction,
            self.choices.len(),
        );
        let first = (self.chosen + 1).saturating_sub(area.height.into());
        let choices = self.choices.iter().enumerate().skip(first);
        for (row, (index, (label, _))) in area.rows().zip(choices) {
            let digit = char::from_digit(index as u32 + 1, 10).unwrap_or(' ');
            let line = Line::new(format!("{digit}  "), Tone::Accent).with(label, Tone::Plain);
            draw_line(frame, row, &line);
            if index == self.chosen {
                mark_chosen(frame, row.outer(Margin::new(1, 0)));
            }
        }
    }
}

type Submit = Box<dyn FnOnce(&mut Ui, String)>;

pub(crate) struct Prompt {
    title: String,
    introduction: Vec<Line>,
    field: Field,
    submit: Submit,
    /// For a field that takes a folder: the folders that Tab last found.
    completions: Option<String>,
}

impl Prompt {
    pub(crate) fn new(
        title: String,
        introduction: &str,
        field: Field,
        submit: impl FnOnce(&mut Ui, String) + 'static,
    ) -> Self {
        let mut introduction = markup::message(introduction, Tone::Faint);
        introduction.push(Line::default());
        Self {
            title,
            introduction,
            field,
            submit: Box::new(submit),
            completions: None,
        }
    }

    pub(crate) fn for_a_folder(mut self) -> Self {
        self.completions = Some(String::new());
        self
    }

    fn is_submitted_by(&self, key: &Key) -> bool {
        match key {
            Key::Named(KeyCode::Enter) => !self.field.has_lines,
            key => *key == Key::Control('s'),
        }
    }

    fn edit(&mut self, key: &Key) {
        match &mut self.completions {
            Some(completions) if *key == Key::Named(KeyCode::Tab) => {
                let (longer, names) = folders::complete(&self.field.text());
                self.field = Field::of_one_line(&longer);
                *completions = names.join("  ");
            }
            _ => _ = self.field.on_key(key),
        }
    }

    fn draw(&self, frame: &mut Frame<'_>, screen: Rect) {
        let field_rows = if self.field.has_lines { EDITOR_ROWS } else { 1 };
        let list_rows = if self.completions.is_some() { 2 } else { 0 };
        let rows = field_rows + usize::from(list_rows);
        let area = draw_box(frame, screen, &self.title, &self.introduction, rows);
        let [field_area, list_area] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(list_rows)]).areas(area);
        self.field.draw(frame, field_area, "", true);
        let completions = Line::new(
            self.completions.as_deref().unwrap_or_default(),
            Tone::Accent,
        );
        draw_lines(frame, list_area, &completions.wrapped(area.width.into()));
    }
}

impl From<Menu> for Dialog {
    fn from(menu: Menu) -> Self {
        Self::Menu(menu)
    }
}

impl From<Prompt> for Dialog {
    fn from(prompt: Prompt) -> Self {
        Self::Prompt(Box::new(prompt))
    }
}

/// Gives a key to a dialog that has been taken from the UI, and puts it back unless it is done.
pub(crate) fn on_key(mut dialog: Dialog, ui: &mut Ui, key: Key) {
    let takes_text = matches!(dialog, Dialog::Prompt(_));
    if key == Key::Named(KeyCode::Esc) || (key == Key::Char('q') && !takes_text) {
        return;
    }
    match dialog {
        Dialog::Prompt(prompt) if prompt.is_submitted_by(&key) => {
            return (prompt.submit)(ui, prompt.field.text());
        }
        Dialog::Prompt(ref mut prompt) => prompt.edit(&key),
        Dialog::Menu(ref mut menu) => {
            if let Some(action) = menu.on_key(&key) {
                return action(ui);
            }
        }
        Dialog::Page(_, ref mut pane) => _ = pane.on_key(&key),
        Dialog::Waiting(_) => {}
    }
    ui.dialog = Some(dialog);
}

pub(crate) fn hints(dialog: &Dialog) -> Vec<Hint> {
    let mut hints = match dialog {
        Dialog::Menu(_) => vec![
            ("↑↓", text!(tui.hint_move)),
            ("Enter", text!(tui.hint_choose)),
        ],
        Dialog::Prompt(prompt) if prompt.field.has_lines => {
            vec![("^S", text!(tui.hint_save))]
        }
        Dialog::Prompt(prompt) if prompt.completions.is_some() => vec![
            ("Enter", text!(tui.hint_accept)),
            ("Tab", text!(tui.hint_complete)),
        ],
        Dialog::Prompt(_) => vec![("Enter", text!(tui.hint_accept))],
        Dialog::Page(..) => vec![("↑↓ PgUp PgDn", text!(tui.hint_scroll))],
        Dialog::Waiting(_) => Vec::new(),
    };
    hints.push(("Esc", text!(tui.hint_back)));
    hints
}

pub(crate) fn draw(dialog: &mut Dialog, frame: &mut Frame<'_>, screen: Rect) {
    match dialog {
        Dialog::Menu(menu) => menu.draw(frame, screen),
        Dialog::Prompt(prompt) => prompt.draw(frame, screen),
        Dialog::Page(title, pane) => {
            let width = PAGE_COLUMNS.min(screen.width);
            let rows = pane.rows_at(width - FRAME_COLUMNS, screen.height.into());
            let area = clear_middle(frame, screen, width, rows + FRAME_ROWS);
            pane.draw(frame, area, &titled(title, area));
        }
        Dialog::Waiting(title) => {
            draw_box(frame, screen, title, &[Line::faint(text!(tui.loading))], 0);
        }
    }
}

/// Draws a panel with its introduction, and returns the area for the rows below that.
fn draw_box(
    frame: &mut Frame<'_>,
    screen: Rect,
    title: &str,
    introduction: &[Line],
    rows: usize,
) -> Rect {
    let width = MENU_COLUMNS.min(screen.width);
    let introduction = wrap_all(introduction, (width - FRAME_COLUMNS).into());
    let area = clear_middle(frame, screen, width, introduction.len() + rows + FRAME_ROWS);
    let block = titled(title, area);
    frame.render_widget(&block, area);
    let rows = Constraint::Length(rows.min(area.height.into()) as u16);
    let [above, below] = Layout::vertical([Constraint::Fill(1), rows]).areas(block.inner(area));
    draw_lines(frame, above, &introduction);
    below
}

fn titled(title: &str, area: Rect) -> ratatui::widgets::Block<'static> {
    let title = Line::new(title, Tone::Strong).cut((area.width - FRAME_COLUMNS).into());
    panel(&title, true)
}

/// A column on either side is cleared too, or a wide character there would cover the border.
fn clear_middle(frame: &mut Frame<'_>, screen: Rect, width: u16, height: usize) -> Rect {
    let height = Constraint::Length(height.min(screen.height.into()) as u16);
    let area = screen.centered(Constraint::Length(width), height);
    frame.render_widget(Clear, area.outer(Margin::new(1, 0)).intersection(screen));
    area
}
