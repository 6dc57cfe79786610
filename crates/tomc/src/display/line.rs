//! One line of styled text, which is safe to write to a terminal.

use tomc_ops::Query;
use unicode_width::UnicodeWidthStr;

/// What a piece of text is to its reader. Each door picks the colours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Tone {
    #[default]
    Plain,
    Faint,
    Strong,
    Heading,
    /// Something to type: a command, a key or an id.
    Accent,
    Good,
    Warning,
    Bad,
    /// A word that the user searched for.
    Match,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) text: String,
    pub(crate) tone: Tone,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Line {
    pub(super) pieces: Vec<Piece>,
    /// When the line is wrapped, its further rows start in this column.
    pub(super) hanging_indent: usize,
    /// In a table, the line is a cell that stands at the right of its column.
    pub(super) is_right_aligned: bool,
}

/// Replaces whatever a terminal would obey rather than show. Line ends and tabs stay.
pub(crate) fn inert(text: &str) -> String {
    let is_obeyed = |c: char| {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        reorders_text || (c.is_control() && c != '\n' && c != '\t')
    };
    text.replace("\r\n", "\n").replace(is_obeyed, "\u{fffd}")
}

impl Line {
    pub(crate) fn new(text: impl AsRef<str>, tone: Tone) -> Self {
        Self::default().with(text, tone)
    }

    pub(crate) fn plain(text: impl AsRef<str>) -> Self {
        Self::new(text, Tone::Plain)
    }

    pub(crate) fn faint(text: impl AsRef<str>) -> Self {
        Self::new(text, Tone::Faint)
    }

    /// Adds text at the end. A line end within it becomes a space.
    pub(crate) fn with(mut self, text: impl AsRef<str>, tone: Tone) -> Self {
        self.push(&inert(text.as_ref()).replace('\n', " "), tone);
        self
    }

    pub(crate) fn then(mut self, other: Self) -> Self {
        for piece in other.pieces {
            self.push(&piece.text, piece.tone);
        }
        self
    }

    /// Adds text that is inert already.
    pub(super) fn push(&mut self, text: &str, tone: Tone) {
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.tone == tone => last.text += text,
            _ => self.pieces.push(Piece {
                text: text.to_owned(),
                tone,
            }),
        }
    }

    /// Has the further rows of the wrapped line start below whatever is added next.
    pub(crate) fn hanging_here(mut self) -> Self {
        self.hanging_indent = self.width();
        self
    }

    pub(crate) fn right_aligned(mut self) -> Self {
        self.is_right_aligned = true;
        self
    }

    pub(crate) fn indented(self, columns: usize) -> Self {
        let hanging_indent = self.hanging_indent + columns;
        Self {
            hanging_indent,
            ..Self::plain(" ".repeat(columns)).then(self)
        }
    }

    /// Gives the words that match the query the tone of a match.
    pub(crate) fn highlighted(mut self, query: Option<&Query>) -> Self {
        let Some(query) = query else { return self };
        for Piece { text, tone } in std::mem::take(&mut self.pieces) {
            let mut done = 0;
            for place in query.places_in(&text) {
                self.push(&text[done..place.start], tone);
                done = place.end;
                self.push(&text[place], Tone::Match);
            }
            self.push(&text[done..], tone);
        }
        self
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// How many columns the line takes.
    pub(crate) fn width(&self) -> usize {
        self.pieces.iter().map(|piece| piece.text.width()).sum()
    }

    pub(crate) fn text(&self) -> String {
        self.pieces.iter().map(|piece| &*piece.text).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(query: &str, text: &str) -> Vec<String> {
        let line = Line::plain(text).highlighted(Some(&Query::new(query)));
        assert_eq!(line.text(), text);
        let found = line.pieces.into_iter().filter(|p| p.tone == Tone::Match);
        found.map(|piece| piece.text).collect()
    }

    #[test]
    fn a_word_is_highlighted_in_any_form_and_when_half_typed() {
        assert_eq!(
            matches(
                "why did the upload fail",
                "The Uploads failed, and so did I."
            ),
            ["Uploads", "failed"]
        );
        assert_eq!(
            matches("link libs", "It links libssl."),
            ["links", "libssl"]
        );
        assert_eq!(
            matches("为什么上传超时", "大文件上傳会超时"),
            ["上傳", "超时"]
        );
    }

    #[test]
    fn a_line_holds_nothing_that_a_terminal_obeys() {
        let line = Line::plain("a\u{1b}[2J\u{9b}b\u{202e}c\r\nd\re");
        assert_eq!(line.text(), "a\u{fffd}[2J\u{fffd}b\u{fffd}c d\u{fffd}e");
    }
}
