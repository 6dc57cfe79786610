//! `tomc tui`: sessions, search, notes, the review, vaults and settings, in a terminal.
//!
//! One thread reads keys and draws. Operations run in the `background`, and each hands back a change
//! to the one [`Ui`], so a slow search never holds up typing. `screens/` has a file for each tab,
//! and `widgets/` what they are built of.

mod actions;
mod background;
mod chrome;
mod ending;
mod folders;
mod help;
mod keys;
mod screens;
mod terminal;
mod ui;
mod widgets;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{self, Event, KeyEventKind};
use tomc_messages::message;
use tomc_ops::{Error, Result};

use background::Background;
pub(crate) use ending::Ending;
use terminal::Terminal;
use ui::Ui;

/// While work is under way, the loop looks this often whether it has ended.
const BUSY_POLL_INTERVAL: Duration = Duration::from_millis(15);
/// The loop looks this often whether another process has changed the data.
const CHANGE_POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Shows the terminal UI until the user leaves it.
pub(crate) fn run() -> Result<Ending> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() || is_dumb {
        return Err(Error::invalid(
            message!(tui.no_terminal),
            message!(tui.no_terminal_fix),
        ));
    }
    let mut ui = Ui::new(Background::new(crate::app()?))?;
    let ending = Terminal::enter().and_then(|mut terminal| interact(&mut ui, &mut terminal));
    ui.background.finish_changes();
    ending.map_err(Error::internal)
}

fn interact(ui: &mut Ui, terminal: &mut Terminal) -> io::Result<Ending> {
    let mut last_look_for_changes = Instant::now();
    loop {
        while let Some(update) = ui.background.next_update() {
            update(ui);
        }
        if let Some(ending) = ui.ending.take() {
            return Ok(ending);
        }
        if last_look_for_changes.elapsed() >= CHANGE_POLL_INTERVAL {
            last_look_for_changes = Instant::now();
            ui.look_for_changes();
        }
        terminal.draw(|frame| chrome::draw(ui, frame))?;
        let mut timeout = if ui.background.is_idle() {
            CHANGE_POLL_INTERVAL
        } else {
            BUSY_POLL_INTERVAL
        };
        // All the keys that have arrived are taken before the next drawing.
        while ui.ending.is_none() && event::poll(timeout)? {
            timeout = Duration::ZERO;
            match event::read()? {
                Event::Key(key) if key.kind == KeyEventKind::Release => {}
                Event::Key(key) => match keys::Key::from(key) {
                    keys::Key::Control('z') => terminal.suspend()?,
                    keys::Key::Control('l') => terminal.repaint()?,
                    key => ui.on_key(key),
                },
                Event::Paste(text) => ui.on_key(keys::Key::Paste(text)),
                _ => {}
            }
        }
    }
}
