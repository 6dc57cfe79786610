//! Fits lines to a width, in which a Chinese character takes two columns: wrapping, cutting and
//! tables.

use unicode_linebreak::linebreaks;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::line::{Line, Tone};

const TAB: &str = "    ";
const COLUMN_GAP: usize = 2;

/// One character as a reader sees it.
struct Glyph<'a> {
    text: &'a str,
    tone: Tone,
    width: usize,
    /// Where it starts in the line's text.
    offset: usize,
}

fn glyphs_of(line: &Line) -> Vec<Glyph<'_>> {
    let mut glyphs = Vec::new();
    let mut offset = 0;
    for piece in &line.pieces {
        for grapheme in piece.text.graphemes(true) {
            let text = if grapheme == "\t" { TAB } else { grapheme };
            glyphs.push(Glyph {
                text,
                tone: piece.tone,
                width: text.width(),
                offset,
            });
            offset += grapheme.len();
        }
    }
    glyphs
}

fn line_of(glyphs: &[Glyph<'_>]) -> Line {
    let mut line = Line::default();
    for glyph in glyphs {
        line.push(glyph.text, glyph.tone);
    }
    line
}

/// How many of the first glyphs fit the width.
fn count_fitting(glyphs: &[Glyph<'_>], width: usize) -> usize {
    let mut used = 0;
    let fits = |glyph: &&Glyph<'_>| {
        used += glyph.width;
        used <= width
    };
    glyphs.iter().take_while(fits).count()
}

/// The offsets at which a row may start. Between ASCII characters that is only after a space, so
/// that a path or an option stays whole.
fn row_starts_in(text: &str) -> Vec<usize> {
    let is_within_a_word = |offset: usize| {
        text[..offset].ends_with(|c: char| c.is_ascii_graphic())
            && text[offset..].starts_with(|c: char| c.is_ascii())
    };
    let offsets = linebreaks(text).map(|(offset, _)| offset);
    offsets
        .filter(|&offset| !is_within_a_word(offset))
        .collect()
}

impl Line {
    /// The line within the width, with an ellipsis if it is cut.
    pub(crate) fn cut(&self, width: usize) -> Self {
        let glyphs = glyphs_of(self);
        if count_fitting(&glyphs, width) == glyphs.len() {
            return line_of(&glyphs);
        }
        let Some(room) = width.checked_sub(1) else {
            return Self::default();
        };
        line_of(&glyphs[..count_fitting(&glyphs, room)]).with("…", Tone::Faint)
    }

    /// The line with spaces added, so that it takes at least the width.
    pub(crate) fn padded(self, width: usize) -> Self {
        let spaces = Self::plain(" ".repeat(width.saturating_sub(self.width())));
        if self.is_right_aligned {
            spaces.then(self)
        } else {
            self.then(spaces)
        }
    }

    /// The line as rows that are no wider than the width.
    pub(crate) fn wrapped(&self, width: usize) -> Vec<Self> {
        let glyphs = glyphs_of(self);
        let starts = row_starts_in(&self.text());
        let may_start_row = |glyph: &Glyph<'_>| starts.binary_search(&glyph.offset).is_ok();
        let mut rows = Vec::new();
        let mut rest = &glyphs[..];
        let mut indent = 0;
        loop {
            let mut end = count_fitting(rest, width - indent).max(1).min(rest.len());
            let fitting = end;
            // The spaces at the end of a row need no room.
            while rest.get(end).is_some_and(|glyph| glyph.text == " ") {
                end += 1;
            }
            if end < rest.len() {
                let last_start = rest[1..=end].iter().rposition(may_start_row);
                end = last_start.map_or(end, |index| index + 1);
            }
            let mut row = &rest[..end.min(fitting)];
            while let [before @ .., Glyph { text: " ", .. }] = row {
                row = before;
            }
            rows.push(line_of(row).indented(indent));
            rest = &rest[end..];
            if rest.is_empty() {
                return rows;
            }
            indent = self.hanging_indent.min(width / 2);
        }
    }
}

pub(crate) fn wrap_all(lines: &[Line], width: usize) -> Vec<Line> {
    lines.iter().flat_map(|line| line.wrapped(width)).collect()
}

/// Aligns cells in columns, and leaves out a column that has nothing. A wrapped row goes on in
/// its last column.
pub(crate) fn columns(rows: Vec<Vec<Line>>) -> Vec<Line> {
    let mut widths = Vec::new();
    for row in &rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let join = |mut cells: Vec<Line>| {
        while cells.last().is_some_and(|cell| cell.width() == 0) {
            cells.pop();
        }
        let count = cells.len();
        let mut line = Line::default();
        for (place, (cell, &width)) in (1..).zip(cells.into_iter().zip(&widths)) {
            if place == count && !cell.is_right_aligned {
                line = line.hanging_here().then(cell);
            } else if place == count {
                line = line.then(cell.padded(width));
            } else if width > 0 {
                let gap = " ".repeat(COLUMN_GAP);
                line = line.then(cell.padded(width)).with(gap, Tone::Plain);
            }
        }
        line
    };
    rows.into_iter().map(join).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(lines: Vec<Line>) -> Vec<String> {
        lines.iter().map(Line::text).collect()
    }

    #[test]
    fn wrapping_keeps_options_whole_and_chinese_marks_off_the_start_of_a_row() {
        let bullet = Line::plain("- ").hanging_here();
        assert_eq!(
            texts(bullet.with("use --max-chars now", Tone::Plain).wrapped(13)),
            ["- use", "  --max-chars", "  now"]
        );
        assert_eq!(
            texts(Line::plain("上传超时，再试").wrapped(8)),
            ["上传超", "时，再试"]
        );
    }

    #[test]
    fn no_row_is_too_wide_and_no_character_is_lost() {
        let text = "a 很长的words\tand/a/very/long/path 👩‍💻 e\u{301}。 end";
        let without_spaces = |text: &str| text.replace([' ', '\t'], "");
        for width in 8..50 {
            let rows = Line::plain(text).indented(3).wrapped(width);
            assert!(rows.iter().all(|row| row.width() <= width), "{width}");
            assert_eq!(without_spaces(&texts(rows).concat()), without_spaces(text));
            assert!(Line::plain(text).cut(width).width() <= width);
        }
        assert_eq!(texts(Line::default().wrapped(0)), [""]);
    }

    #[test]
    fn columns_align_by_width() {
        let row = |name: &str, count: &str| {
            let count = Line::plain(count).right_aligned();
            vec![Line::plain(name), Line::default(), count, Line::plain("x")]
        };
        assert_eq!(
            texts(columns(vec![row("商店", "7"), row("web", "120")])),
            ["商店    7  x", "web   120  x"]
        );
    }
}
