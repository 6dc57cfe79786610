//! What surrounds every screen: the tabs above it, and the notices and the keys below it.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::text::Span;
use ratatui::widgets::Clear;

use super::keys::Hint;
use super::screens::Tab;
use super::ui::Ui;
use super::widgets::dialog;
use super::widgets::paint::{draw_line, draw_lines, panel, style_of};
use crate::display::{Line, Tone, status, wrap_all};

/// On a smaller screen a list and its preview have no room.
const MIN_COLUMNS: u16 = 40;
const MIN_ROWS: u16 = 12;
const HINT_GAP: &str = "  ";

pub(crate) fn draw(ui: &mut Ui, frame: &mut Frame<'_>) {
    let area = frame.area();
    if area.width < MIN_COLUMNS || area.height < MIN_ROWS {
        let message = Line::plain(text!(tui.too_small));
        return draw_lines(frame, area, &message.wrapped(area.width.into()));
    }
    let progress = ui.background.progress().map(|(name, done, total)| {
        Line::plain(format!(" {name}  ")).then(status::progress(done, total))
    });
    let [tabs, body, progress_row, hints] = Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(progress.is_some().into()),
        Constraint::Length(1),
    ])
    .areas(area);
    draw_tabs(ui, frame, tabs);
    (ui.tab.screen().draw)(ui, frame, body);
    draw_line(frame, progress_row, &progress.unwrap_or_default());
    let keys = match &mut ui.dialog {
        Some(dialog) => {
            // The screen behind a dialog steps back.
            let dimmed = Style::new().add_modifier(Modifier::DIM);
            let dimmed = dimmed.remove_modifier(Modifier::REVERSED | Modifier::BOLD);
            frame.buffer_mut().set_style(body, dimmed);
            dialog::draw(dialog, frame, body);
            dialog::hints(dialog)
        }
        None => {
            let mut keys = (ui.tab.screen().hints)(ui);
            keys.extend([("Tab", text!(tui.hint_tab)), ("F1", text!(tui.hint_help))]);
            keys
        }
    };
    draw_line(frame, hints, &hint_line(keys, area.width.into()));
    draw_notice(&ui.notice, frame, body);
}

fn draw_tabs(ui: &Ui, frame: &mut Frame<'_>, area: Rect) {
    let mut spans = Vec::new();
    for tab in Tab::ALL {
        let style = if tab == ui.tab {
            style_of(Tone::Heading).add_modifier(Modifier::REVERSED)
        } else {
            Style::new()
        };
        spans.push(Span::styled(format!(" {} ", (tab.screen().title)()), style));
    }
    let mut tabs = ratatui::text::Line::from(spans);
    if tabs.width() > area.width.into() {
        tabs.spans.drain(..ui.tab as usize);
    }
    let room = usize::from(area.width).saturating_sub(tabs.width());
    let corner = if ui.settings.enabled {
        Line::faint(ui.project_name().unwrap_or("TOMC"))
    } else {
        Line::new(text!(tui.paused), Tone::Warning)
    };
    let corner = corner.cut(room.saturating_sub(2)).right_aligned();
    draw_line(frame, area, &corner.padded(usize::from(area.width) - 1));
    frame.render_widget(tabs, area);
}

/// The last hint, which leads to all the others, stays however narrow the screen is.
fn hint_line(mut hints: Vec<Hint>, width: usize) -> Line {
    loop {
        let mut line = Line::plain(" ");
        for (key, meaning) in &hints {
            line = line.with(key, Tone::Accent);
            line = line.with(format!(" {meaning}{HINT_GAP}"), Tone::Faint);
        }
        if line.width() <= width + HINT_GAP.len() || hints.len() < 2 {
            return line;
        }
        hints.remove(hints.len() - 2);
    }
}

/// A notice lies over the foot of the screen, so that nothing moves when it comes and goes.
fn draw_notice(notice: &[Line], frame: &mut Frame<'_>, body: Rect) {
    if notice.is_empty() {
        return;
    }
    let block = panel(&Line::default(), true);
    let rows = wrap_all(notice, block.inner(body).width.into());
    let height = Constraint::Length((rows.len() + 2).min(body.height.into()) as u16);
    let [_, area] = Layout::vertical([Constraint::Fill(1), height]).areas(body);
    frame.render_widget(Clear, area);
    frame.render_widget(&block, area);
    draw_lines(frame, block.inner(area), &rows);
}
