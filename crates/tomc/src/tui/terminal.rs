//! Takes the terminal over, and gives it back however the program ends.

use std::io::{self, BufWriter, Stdout, stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::cursor::Show;
use ratatui::crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use ratatui::crossterm::execute;
use ratatui::crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};

use crate::environment::HeldLog;

static IS_TAKEN_OVER: AtomicBool = AtomicBool::new(false);

/// The terminal is given back when this is dropped, as it also is by a panic.
pub(crate) struct Terminal {
    screen: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    /// A warning on stderr would be written across the screen.
    _log: HeldLog,
}

impl Terminal {
    pub(crate) fn enter() -> io::Result<Self> {
        #[cfg(unix)]
        give_back_on_signals()?;
        let terminal = Self {
            screen: ratatui::Terminal::new(CrosstermBackend::new(BufWriter::new(stdout())))?,
            _log: HeldLog::start(),
        };
        take_over()?;
        Ok(terminal)
    }

    pub(crate) fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        // The thread that waits for signals must not give the terminal back within a drawing.
        let _whole_drawing = stdout().lock();
        self.screen.draw(draw)?;
        Ok(())
    }

    /// Has the next drawing write every cell.
    pub(crate) fn repaint(&mut self) -> io::Result<()> {
        let size = self.screen.size()?;
        self.screen.resize(size.into())
    }

    /// Stops the process as Ctrl+Z does in a shell, and returns when it is continued.
    pub(crate) fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        {
            give_back();
            signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
            take_over()?;
        }
        self.repaint()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn take_over() -> io::Result<()> {
    IS_TAKEN_OVER.store(true, Ordering::SeqCst);
    enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen)?;
    // The old console of Windows has no such mode, and delivers a paste as keys.
    _ = execute!(stdout(), EnableBracketedPaste);
    Ok(())
}

fn give_back() {
    if IS_TAKEN_OVER.swap(false, Ordering::SeqCst) {
        _ = execute!(stdout(), DisableBracketedPaste);
        _ = execute!(stdout(), LeaveAlternateScreen, Show);
        _ = disable_raw_mode();
    }
}

/// A signal still ends the process in its usual way, once the terminal is as it was.
#[cfg(unix)]
fn give_back_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let _no_more_drawing = stdout().lock();
            give_back();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}
