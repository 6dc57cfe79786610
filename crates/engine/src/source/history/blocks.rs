//! Tells code blocks, tables and front matter from prose.

use super::Kind;

const MAX_FRONT_MATTER_LINES: usize = 60;

/// Follows Markdown's code fences and tables, and front matter, through one message.
pub(super) struct Blocks {
    /// The mark and the length of the open fence.
    fence: Option<(char, usize)>,
    expects_front_matter: bool,
    previous: Kind,
    /// The line before was neither indented nor a list item, so indentation now means code.
    follows_margin: bool,
}

impl Blocks {
    pub(super) fn new(text: &str) -> Self {
        let mut lines = text
            .trim_start()
            .lines()
            .map(str::trim_end)
            .take(MAX_FRONT_MATTER_LINES);
        let expects_front_matter = lines
            .next()
            .is_some_and(|first| matches!(first, "---" | "+++") && lines.any(|line| line == first));
        Self {
            fence: None,
            expects_front_matter,
            previous: Kind::Prose,
            follows_margin: false,
        }
    }

    pub(super) fn is_fenced(&self) -> bool {
        self.fence.is_some()
    }

    /// The kind of the next non-empty line, and whether it opens a block.
    pub(super) fn classify(&mut self, line: &str, follows_blank: bool) -> (Kind, bool) {
        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        let is_item = line
            .trim_start()
            .starts_with(|c: char| "-*+".contains(c) || c.is_ascii_digit());
        let is_indented_code = is_indented
            && (self.previous == Kind::Code || (follows_blank && self.follows_margin && !is_item));
        self.follows_margin = !line.starts_with([' ', '\t']) && !is_item;
        let line = line.trim_start();
        let mark = line.chars().next().unwrap_or(' ');
        let rest = line.trim_start_matches(mark);
        let run = line.len() - rest.len();
        let opens_fence = matches!(mark, '`' | '~') && run >= 3 && !rest.contains(mark);
        let (kind, opens) = match self.fence {
            Some((open, length)) if mark == open && run >= length && rest.is_empty() => {
                self.fence = None;
                (Kind::Fence, false)
            }
            Some(_) => (Kind::Code, false),
            None if is_indented_code && !opens_fence => (Kind::Code, false),
            None if opens_fence || std::mem::take(&mut self.expects_front_matter) => {
                self.fence = Some((mark, run));
                (Kind::Fence, true)
            }
            None if mark == '|' && rest.ends_with('|') => {
                (Kind::Table, self.previous != Kind::Table)
            }
            // People type "here it is: ```python" and start the code on the next line.
            None if ends_with_opening_fence(line) => {
                self.fence = Some(('`', 3));
                (Kind::Prose, false)
            }
            None => (Kind::Prose, false),
        };
        let opens = opens || (kind != Kind::Prose && self.previous == Kind::Prose);
        self.previous = kind;
        (kind, opens)
    }
}

fn ends_with_opening_fence(line: &str) -> bool {
    line.split_once("```")
        .is_some_and(|(_, language)| language.chars().all(|c| c.is_ascii_alphanumeric()))
}
