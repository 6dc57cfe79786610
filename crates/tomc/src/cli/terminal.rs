//! Writes styled lines to stdout or stderr.

use std::io::{self, Write};

use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use anstyle::{AnsiColor, Style};
use console::Term;

use crate::display::{Line, Tone};

/// What is assumed of a terminal that does not tell its size, and for help in a pipe.
const DEFAULT_COLUMNS: usize = 100;

/// How many columns the terminal has.
pub(super) fn width() -> usize {
    let size = Term::stdout().size_checked();
    let size = size.or_else(|| Term::stderr().size_checked());
    size.map_or(DEFAULT_COLUMNS, |(_, columns)| columns.into())
}

/// The stream drops the styles if it is no terminal, or if `NO_COLOR` is set.
pub(super) fn write(stream: impl RawStream + AsLockedWrite, lines: &[Line]) -> io::Result<()> {
    let mut text = String::new();
    for line in lines {
        for piece in line.pieces() {
            let style = style_of(piece.tone);
            text += &format!("{style}{}{style:#}", piece.text);
        }
        text.push('\n');
    }
    let mut stream = AutoStream::auto(stream);
    stream.write_all(text.as_bytes())?;
    stream.flush()
}

fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Strong => Style::new().bold(),
        Tone::Heading => AnsiColor::Cyan.on_default().bold(),
        Tone::Accent => AnsiColor::Cyan.on_default(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Warning => AnsiColor::Yellow.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
        Tone::Match => AnsiColor::Magenta.on_default().bold().underline(),
    }
}
