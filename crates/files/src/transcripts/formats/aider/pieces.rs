//! Splits a session's lines by who wrote them.
//!
//! Aider puts `#### ` before the user's lines and `> ` before its own, and ends both with two
//! spaces. Those spaces tell them from a heading or a quotation in a reply. A notice of several
//! lines may have the mark only on its first line, and the spaces only on its last.

const USER_MARK: &str = "#### ";
const NOTICE_MARK: &str = "> ";
const LINE_END: &str = "  ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    User,
    Aider,
    Model,
}

/// Lines in a row that have one author, without their marks.
pub(super) struct Piece {
    pub(super) author: Author,
    pub(super) text: String,
}

pub(super) fn pieces_of(lines: &[&str]) -> Vec<Piece> {
    // An editor may have trimmed the lines, and then only the marks are left to go by.
    let is_trimmed = !lines
        .iter()
        .any(|line| line.starts_with(NOTICE_MARK) && line.ends_with(LINE_END));
    let mut pieces: Vec<Piece> = Vec::new();
    // The author of the line before. A blank line ends what the user or Aider wrote.
    let mut previous = None;
    let mut is_in_long_notice = false;
    for &line in lines {
        let has_end = is_trimmed || line.ends_with(LINE_END);
        let follows_own_line = matches!(previous, Some(Author::User | Author::Aider));
        let (author, text) = if has_end && let Some(text) = after_mark(line, USER_MARK) {
            (Author::User, text.trim_end())
        } else if (has_end || follows_own_line)
            && let Some(text) = after_mark(line, NOTICE_MARK)
        {
            (Author::Aider, text.trim_end())
        } else if is_in_long_notice || (previous == Some(Author::Aider) && !line.is_empty()) {
            (Author::Aider, line)
        } else if line.is_empty() && previous != Some(Author::Model) {
            previous = None;
            continue;
        } else {
            (Author::Model, line)
        };
        is_in_long_notice =
            author == Author::Aider && (!has_end || (is_in_long_notice && line.trim().is_empty()));
        match pieces.last_mut() {
            Some(piece) if previous == Some(author) => piece.text.extend(["\n", text]),
            _ => pieces.push(Piece {
                author,
                text: text.to_owned(),
            }),
        }
        previous = Some(author);
    }
    pieces
}

/// The rest of a line that starts with `mark`. An empty line may have lost the mark's space.
fn after_mark<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    line.strip_prefix(mark)
        .or((line == mark.trim_end()).then_some(""))
}
