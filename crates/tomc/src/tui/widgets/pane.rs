//! A text that is wrapped to its panel, and scrolls.

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::{Block, Scrollbar, ScrollbarOrientation, ScrollbarState};

use super::paint::{draw_lines, style_of};
use crate::display::{Line, Tone, wrap_all};
use crate::tui::keys::Key;

#[derive(Default)]
pub(crate) struct Pane {
    lines: Vec<Line>,
    /// The line to bring to the top at the next drawing.
    start_line: Option<usize>,
    /// The lines as they were last wrapped, and the width that they were wrapped to.
    rows: Vec<Line>,
    width: Option<u16>,
    height: usize,
    top_row: usize,
}

impl Pane {
    pub(crate) fn of(lines: Vec<Line>) -> Self {
        Self {
            lines,
            ..Self::default()
        }
    }

    pub(crate) fn starting_at(mut self, line: usize) -> Self {
        self.start_line = Some(line);
        self
    }

    /// Takes a newer form of the same text, and stays where the reader is.
    pub(crate) fn renew(&mut self, newer: Self) {
        self.lines = newer.lines;
        self.width = None;
    }

    /// How many rows the text takes at this width, up to the limit.
    pub(crate) fn rows_at(&self, width: u16, limit: usize) -> usize {
        let rows = self
            .lines
            .iter()
            .flat_map(|line| line.wrapped(width.into()));
        rows.take(limit).count()
    }

    /// Scrolls, if the key is one that does.
    pub(crate) fn on_key(&mut self, key: &Key) -> bool {
        let page = self.height.saturating_sub(1).max(1);
        self.top_row = match key {
            Key::Named(KeyCode::Up) | Key::Char('k') => self.top_row.saturating_sub(1),
            Key::Named(KeyCode::Down) | Key::Char('j') => self.top_row + 1,
            Key::Named(KeyCode::PageUp) | Key::Char('b') => self.top_row.saturating_sub(page),
            Key::Named(KeyCode::PageDown) | Key::Char(' ') => self.top_row + page,
            Key::Named(KeyCode::Home) | Key::Char('g') => 0,
            Key::Named(KeyCode::End) | Key::Char('G') => self.rows.len(),
            _ => return false,
        };
        self.top_row = self.top_row.min(self.last_top_row());
        true
    }

    fn last_top_row(&self) -> usize {
        self.rows.len().saturating_sub(self.height)
    }

    pub(crate) fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, block: &Block<'_>) {
        let inner = block.inner(area);
        if self.width.replace(inner.width) != Some(inner.width) {
            self.rows = wrap_all(&self.lines, inner.width.into());
        }
        if let Some(lines_above) = self.start_line.take().and_then(|at| self.lines.get(..at)) {
            self.top_row = wrap_all(lines_above, inner.width.into()).len();
        }
        self.height = inner.height.into();
        self.top_row = self.top_row.min(self.last_top_row());
        frame.render_widget(block, area);
        draw_lines(frame, inner, &self.rows[self.top_row..]);
        if self.last_top_row() > 0 {
            self.draw_scrollbar(frame, area.inner(Margin::new(0, 1)));
        }
    }

    fn draw_scrollbar(&self, frame: &mut Frame<'_>, area: Rect) {
        let bar = Scrollbar::new(ScrollbarOrientation::VerticalRight)
            .begin_symbol(None)
            .end_symbol(None)
            .track_symbol(None)
            .thumb_symbol("┃")
            .thumb_style(style_of(Tone::Accent));
        let mut state = ScrollbarState::new(self.last_top_row() + 1).position(self.top_row);
        frame.render_stateful_widget(bar, area, &mut state);
    }
}
