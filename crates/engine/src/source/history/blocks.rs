//! Tells code blocks, tables and front matter from prose.

use super::Kind;

/// A `---` that is not closed within this many lines is a rule, and opens no front matter.
const MAX_FRONT_MATTER_LINES: usize = 60;
/// Markdown needs this many backticks or tildes for a fence.
const MIN_FENCE_MARKS: usize = 3;

/// The run of marks that opened a code block or front matter. An equal or longer one closes it.
#[derive(Clone, Copy)]
struct Fence {
    mark: char,
    length: usize,
}

/// Where a line stands among the blocks.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) kind: Kind,
    pub(super) opens_block: bool,
}

impl Placement {
    pub(super) fn within(kind: Kind) -> Self {
        Self {
            kind,
            opens_block: false,
        }
    }

    fn opening(kind: Kind) -> Self {
        Self {
            kind,
            opens_block: true,
        }
    }
}

/// What stands directly above a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Above {
    Text,
    BlankLine,
}

/// Follows Markdown's code fences and tables, and front matter, through one message.
pub(super) struct Blocks {
    fence: Option<Fence>,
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

    /// Places the next non-empty line.
    pub(super) fn classify(&mut self, line: &str, above: Above) -> Placement {
        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        let is_item = line
            .trim_start()
            .starts_with(|c: char| "-*+".contains(c) || c.is_ascii_digit());
        let may_start_code = above == Above::BlankLine && self.follows_margin && !is_item;
        let is_indented_code = is_indented && (self.previous == Kind::Code || may_start_code);
        self.follows_margin = !line.starts_with([' ', '\t']) && !is_item;

        let line = line.trim_start();
        let mark = line.chars().next().unwrap_or(' ');
        let rest = line.trim_start_matches(mark);
        let length = line.len() - rest.len();
        let opens_fence =
            matches!(mark, '`' | '~') && length >= MIN_FENCE_MARKS && !rest.contains(mark);
        let mut placement = match self.fence {
            Some(open) if mark == open.mark && length >= open.length && rest.is_empty() => {
                self.fence = None;
                Placement::within(Kind::Fence)
            }
            Some(_) => Placement::within(Kind::Code),
            None if is_indented_code && !opens_fence => Placement::within(Kind::Code),
            None if opens_fence || std::mem::take(&mut self.expects_front_matter) => {
                self.fence = Some(Fence { mark, length });
                Placement::opening(Kind::Fence)
            }
            None if mark == '|' && rest.ends_with('|') => Placement {
                kind: Kind::Table,
                opens_block: self.previous != Kind::Table,
            },
            // People type "here it is: ```python" and start the code on the next line.
            None if ends_with_opening_fence(line) => {
                self.fence = Some(Fence {
                    mark: '`',
                    length: MIN_FENCE_MARKS,
                });
                Placement::within(Kind::Prose)
            }
            None => Placement::within(Kind::Prose),
        };
        placement.opens_block |= placement.kind != Kind::Prose && self.previous == Kind::Prose;
        self.previous = placement.kind;
        placement
    }
}

fn ends_with_opening_fence(line: &str) -> bool {
    let before_language = line.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
    before_language.ends_with("```")
        && line.find("```") == Some(before_language.len() - MIN_FENCE_MARKS)
}
