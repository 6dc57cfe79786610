//! Puts lines and panels on the screen, in the terminal's own colours.

use std::sync::LazyLock;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType, Padding};

use crate::display::{Line, Tone};

static HAS_COLOUR: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()));

pub(crate) fn style_of(tone: Tone) -> Style {
    let (colour, effects) = match tone {
        Tone::Plain => (None, Modifier::empty()),
        Tone::Faint => (None, Modifier::DIM),
        Tone::Strong => (None, Modifier::BOLD),
        Tone::Heading => (Some(Color::Cyan), Modifier::BOLD),
        Tone::Accent => (Some(Color::Cyan), Modifier::empty()),
        Tone::Good => (Some(Color::Green), Modifier::empty()),
        Tone::Warning => (Some(Color::Yellow), Modifier::empty()),
        Tone::Bad => (Some(Color::Red), Modifier::empty()),
        Tone::Match => (Some(Color::Magenta), Modifier::BOLD | Modifier::UNDERLINED),
    };
    let mut style = Style::new().add_modifier(effects);
    style.fg = colour.filter(|_| *HAS_COLOUR);
    style
}

pub(crate) fn spans_of(line: &Line) -> ratatui::text::Line<'static> {
    let pieces = line.pieces().iter();
    let spans = pieces.map(|piece| Span::styled(piece.text.clone(), style_of(piece.tone)));
    spans.collect()
}

pub(crate) fn draw_line(frame: &mut Frame<'_>, area: Rect, line: &Line) {
    frame.render_widget(spans_of(&line.cut(area.width.into())), area);
}

/// Draws as many of the lines as the area has rows.
pub(crate) fn draw_lines(frame: &mut Frame<'_>, area: Rect, lines: &[Line]) {
    for (row, line) in area.rows().zip(lines) {
        draw_line(frame, row, line);
    }
}

/// Marks an area as the chosen one, in a way that shows in any theme and without colour.
pub(crate) fn mark_chosen(frame: &mut Frame<'_>, area: Rect) {
    let reversed = Style::new().add_modifier(Modifier::REVERSED);
    let mut style = reversed.remove_modifier(Modifier::DIM);
    style.fg = Some(Color::Reset);
    frame.buffer_mut().set_style(area, style);
}

/// A frame with a title. That of the panel which takes the keys stands out.
pub(crate) fn panel(title: &Line, has_keys: bool) -> Block<'static> {
    let border = if has_keys { Tone::Accent } else { Tone::Faint };
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(style_of(border))
        .padding(Padding::horizontal(1))
        .title(on_border(title))
}

/// A text that stands on a panel's border, and takes none of its style.
pub(crate) fn on_border(text: &Line) -> ratatui::text::Line<'static> {
    if text.width() == 0 {
        return ratatui::text::Line::default();
    }
    let spaced = Line::plain(" ").then(text.clone()).with(" ", Tone::Plain);
    let plain = Style::new().fg(Color::Reset).remove_modifier(Modifier::DIM);
    spans_of(&spaced).style(plain)
}
