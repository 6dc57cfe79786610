//! A list with a preview of its chosen item, which is how most screens are laid out.

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::field::Field;
use super::paint::{draw_line, draw_lines, mark_chosen, on_border, panel};
use super::pane::Pane;
use crate::display::{Line, Tone, columns, wrap_all};
use crate::tui::keys::Key;

/// From this width on, the preview stands beside the list rather than below it.
const SIDE_BY_SIDE_COLUMNS: u16 = 120;
const MAX_LIST_COLUMNS: u16 = 72;
/// A row's facts may take this share of its width, in percent.
const MAX_FACTS_PERCENT: usize = 55;
const PROMPT: &str = "❯ ";

pub(crate) trait Item {
    /// Tells the item from the others, also after the list has been loaded again.
    fn identity(&self) -> String;
}

/// An item as the list shows it. Its facts are cells, which are aligned with those of other rows.
pub(crate) struct Row {
    pub(crate) title: Line,
    pub(crate) facts: Vec<Line>,
}

/// What a screen adds to its browser for one drawing.
pub(crate) struct Look<'a, T> {
    pub(crate) title: Line,
    /// The search field, and what it says while it is empty.
    pub(crate) query: Option<(&'a Field, String)>,
    pub(crate) row_of: &'a dyn Fn(&T) -> Row,
    /// A warning about the list as a whole.
    pub(crate) remark: Line,
    pub(crate) is_loading: bool,
    pub(crate) has_keys: bool,
}

pub(crate) struct Browser<T> {
    items: Vec<T>,
    chosen: usize,
    first_in_view: usize,
    /// Until the user moves, the first item is the chosen one, whichever that is.
    has_moved: bool,
    /// What stands in the place of a list without items.
    pub(crate) placeholder: Vec<Line>,
    preview: Pane,
    preview_title: Line,
    /// What the preview shows, and what it is about to show.
    previewed: Option<String>,
    wanted: Option<String>,
    pub(crate) is_zoomed: bool,
}

impl<T> Default for Browser<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            chosen: 0,
            first_in_view: 0,
            has_moved: false,
            placeholder: vec![Line::faint(text!(tui.loading))],
            preview: Pane::default(),
            preview_title: Line::default(),
            previewed: None,
            wanted: None,
            is_zoomed: false,
        }
    }
}

/// What a key has done to a browser.
#[derive(PartialEq, Eq)]
pub(crate) enum Effect {
    Nothing,
    Scrolled,
    ChoseAnother,
}

impl<T: Item> Browser<T> {
    pub(crate) fn chosen(&self) -> Option<&T> {
        self.items.get(self.chosen)
    }

    /// Replaces the items. The one that the user has moved to stays chosen, or else its neighbour.
    pub(crate) fn set_items(&mut self, items: Vec<T>) {
        let identity = self.chosen().filter(|_| self.has_moved).map(T::identity);
        let same = identity.and_then(|id| items.iter().position(|item| item.identity() == id));
        self.chosen = same.unwrap_or(self.chosen.min(items.len().saturating_sub(1)));
        self.items = items;
        if self.items.is_empty() {
            self.is_zoomed = false;
        }
    }

    /// Goes back to the first item, as a new search does.
    pub(crate) fn start_over(&mut self) {
        self.chosen = 0;
        self.has_moved = false;
    }

    /// Notes that a preview of `subject` is being made. It shows `meanwhile`, unless it has an
    /// earlier preview of the same subject.
    pub(crate) fn await_preview(&mut self, subject: &str, meanwhile: Vec<Line>) {
        self.wanted = Some(subject.to_owned());
        if self.previewed != self.wanted {
            self.previewed = None;
            self.preview_title = Line::default();
            self.preview = Pane::of(meanwhile);
        }
    }

    /// Shows a preview, unless the user has gone on to another subject.
    pub(crate) fn set_preview(&mut self, subject: &str, title: Line, pane: Pane) {
        if self.wanted.as_deref() != Some(subject) {
            return;
        }
        self.preview_title = title;
        if self.previewed == self.wanted {
            self.preview.renew(pane);
        } else {
            self.previewed.clone_from(&self.wanted);
            self.preview = pane;
        }
    }

    pub(crate) fn on_key(&mut self, key: &Key) -> Effect {
        let is_page_key = matches!(key, Key::Named(KeyCode::PageUp | KeyCode::PageDown));
        if (self.is_zoomed || is_page_key) && self.preview.on_key(key) {
            return Effect::Scrolled;
        }
        let last = self.items.len().saturating_sub(1);
        let chosen = match key {
            Key::Control('o') | Key::Named(KeyCode::Esc) | Key::Char('q') if self.is_zoomed => {
                self.is_zoomed = false;
                return Effect::Scrolled;
            }
            Key::Control('o') => {
                self.is_zoomed = !self.items.is_empty();
                return Effect::Scrolled;
            }
            Key::Named(KeyCode::Up) | Key::Char('k') => self.chosen.saturating_sub(1),
            Key::Named(KeyCode::Down) | Key::Char('j') => last.min(self.chosen + 1),
            Key::Named(KeyCode::Home) | Key::Char('g') => 0,
            Key::Named(KeyCode::End) | Key::Char('G') => last,
            _ => return Effect::Nothing,
        };
        self.has_moved = true;
        if std::mem::replace(&mut self.chosen, chosen) == chosen {
            Effect::Scrolled
        } else {
            Effect::ChoseAnother
        }
    }

    pub(crate) fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, look: &Look<'_, T>) {
        if self.items.is_empty() {
            return self.draw_list(frame, area, look, false);
        }
        let mut preview_area = area;
        if !self.is_zoomed {
            let is_wide = area.width >= SIDE_BY_SIDE_COLUMNS;
            let layout = if is_wide {
                let list_width = MAX_LIST_COLUMNS.min(area.width / 5 * 2);
                Layout::horizontal([Constraint::Length(list_width), Constraint::Fill(1)])
            } else {
                Layout::vertical([Constraint::Percentage(45), Constraint::Fill(1)])
            };
            let [list_area, rest] = layout.areas(area);
            self.draw_list(frame, list_area, look, is_wide);
            preview_area = rest;
        }
        let title = self.preview_title.cut(usize::from(preview_area.width) - 4);
        self.preview
            .draw(frame, preview_area, &panel(&title, self.is_zoomed));
    }

    /// In a list that is tall and narrow, each item's facts have a row of their own.
    fn draw_list(&mut self, frame: &mut Frame<'_>, area: Rect, look: &Look<'_, T>, is_tall: bool) {
        let mut place = match self.items.len() {
            0 => String::new(),
            count => format!("{}/{count}", self.chosen + 1),
        };
        if look.is_loading {
            place.insert_str(0, "… ");
        }
        let remark = look.remark.cut(usize::from(area.width) - 4);
        let block = panel(&look.title, true)
            .title(on_border(&Line::faint(place.trim_end())).right_aligned())
            .title_bottom(on_border(&remark));
        frame.render_widget(&block, area);
        let query_height = Constraint::Length(look.query.is_some().into());
        let [query_area, rows_area] =
            Layout::vertical([query_height, Constraint::Fill(1)]).areas(block.inner(area));
        if let Some((field, placeholder)) = &look.query {
            let prompt = Line::new(PROMPT, Tone::Accent);
            let widths = [
                Constraint::Length(prompt.width() as u16),
                Constraint::Fill(1),
            ];
            let [prompt_area, field_area] = Layout::horizontal(widths).areas(query_area);
            draw_line(frame, prompt_area, &prompt);
            field.draw(frame, field_area, placeholder, look.has_keys);
        }
        if self.items.is_empty() {
            let text_area = rows_area.inner(Margin::new(2, 1));
            let rows = wrap_all(&self.placeholder, text_area.width.into());
            draw_lines(frame, text_area, &rows);
        } else {
            self.draw_rows(frame, rows_area, look, is_tall);
        }
    }

    fn draw_rows(&mut self, frame: &mut Frame<'_>, area: Rect, look: &Look<'_, T>, is_tall: bool) {
        let item_height = if is_tall { 2 } else { 1 };
        let in_view = usize::from(area.height / item_height).max(1);
        self.first_in_view = self
            .first_in_view
            .min(self.items.len().saturating_sub(in_view))
            .clamp((self.chosen + 1).saturating_sub(in_view), self.chosen);
        let items = self.items.iter().skip(self.first_in_view).take(in_view);
        let rows: Vec<Row> = items.map(look.row_of).collect();
        let lines = if is_tall {
            on_two_lines(rows)
        } else {
            on_one_line(rows, area.width.into())
        };
        draw_lines(frame, area, &lines);
        let chosen = Rect {
            y: area.y + (self.chosen - self.first_in_view) as u16 * item_height,
            height: item_height,
            ..area
        };
        mark_chosen(frame, chosen.intersection(area).outer(Margin::new(1, 0)));
    }
}

fn on_one_line(rows: Vec<Row>, width: usize) -> Vec<Line> {
    let (titles, facts): (Vec<Line>, _) = rows.into_iter().map(|r| (r.title, r.facts)).unzip();
    let facts = columns(facts);
    let widest = facts.iter().map(Line::width).max().unwrap_or_default();
    let facts_start = width - widest.min(width * MAX_FACTS_PERCENT / 100);
    let join = |(title, facts): (Line, Line)| match facts.width() {
        0 => title,
        _ => title.cut(facts_start - 2).padded(facts_start).then(facts),
    };
    titles.into_iter().zip(facts).map(join).collect()
}

fn on_two_lines(rows: Vec<Row>) -> Vec<Line> {
    let mut lines = Vec::new();
    for Row { title, facts } in rows {
        let filled = facts.into_iter().filter(|fact| fact.width() > 0);
        let joined = filled.reduce(|line, fact| line.with(" · ", Tone::Faint).then(fact));
        lines.extend([title, joined.unwrap_or_default().indented(2)]);
    }
    lines
}
