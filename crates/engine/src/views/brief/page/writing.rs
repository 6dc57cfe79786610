//! Writes the parts that a page has taken as headings and bullets.
//!
//! Every line of a quotation but its first is indented, so that none can pass for a heading or a
//! bullet of ours.

use super::Page;
use super::ground::Ground;
use super::offers::{Bullet, Part, PartId, Voice};
use super::phrase::{GAP, NEXT_REPLY};

const NEW_LINE: &str = "\n  ";
const FENCE: &str = "```";

/// One thing that a brief says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BriefLine {
    /// Where it starts in the brief's text.
    pub offset: usize,
    pub ground: Ground,
    pub source: LineSource,
}

/// What a person's edit of a [`BriefLine`] refers to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LineSource {
    /// It quotes the line at this place among the lines of the chat's analysis.
    Line(usize),
    /// It quotes no line, and belongs to the bullet with this key.
    Bullet(String),
}

impl Bullet {
    /// What stands before the bullet's first part. A reply joins its turn's bullet if there is one.
    pub(super) fn opening(&self, is_turn_open: bool) -> String {
        let mark = match self.voice {
            Voice::Assistant if is_turn_open => return NEXT_REPLY.to_owned(),
            Voice::Assistant => "→ ",
            Voice::User => "“",
            Voice::Plain | Voice::Listed => &self.lead,
        };
        match self.citation {
            Some(citation) => format!("\n- {citation} {mark}"),
            None => format!("\n- {mark}"),
        }
    }
}

impl Page<'_> {
    /// Appends the sections to `text`, and says where in it each part starts.
    pub(crate) fn write(&self, text: &mut String) -> Vec<BriefLine> {
        let offers = self.offers;
        let mut taken: Vec<PartId> = self.taken.iter().map(|&(part, _)| part).collect();
        taken.sort_unstable_by_key(|&part| (offers.bullet_of(part).section, part));

        let mut lines = Vec::new();
        let mut previous: Option<&Bullet> = None;
        for parts in taken.chunk_by(|&a, &b| offers.share_bullet(a, b)) {
            let bullet = offers.bullet_of(parts[0]);
            let in_section = previous.filter(|previous| previous.section == bullet.section);
            if in_section.is_none() {
                text.push_str(&bullet.section.opening(self.language));
            }
            // Under a plan or a report, a reply could be taken for a part of it.
            let is_turn_open = in_section.is_some_and(|previous| {
                previous.citation == bullet.citation && previous.lead.is_empty()
            });
            text.push_str(&bullet.opening(is_turn_open));
            self.write_parts(parts, bullet.voice, text, &mut lines);
            previous = Some(bullet);
        }
        lines
    }

    fn write_parts(
        &self,
        ids: &[PartId],
        voice: Voice,
        text: &mut String,
        lines: &mut Vec<BriefLine>,
    ) {
        let parts = &self.offers.parts;
        let mut previous: Option<PartId> = None;
        for &id in ids {
            let has_gap = previous.is_some_and(|previous| previous + 1 != id);
            let before = previous.map(|previous| &parts[previous]);
            if voice == Voice::Listed && before.is_some() {
                text.push_str(", ");
            } else {
                write_separator(before, &parts[id], has_gap, text);
            }
            self.write_part(id, text, lines);
            previous = Some(id);
        }
        let ends_in_code = previous.is_some_and(|last| parts[last].is_code);
        if ends_in_code {
            text.extend([NEW_LINE, FENCE]);
        }
        if voice == Voice::User {
            // Nothing may follow a closing fence on its line.
            text.extend([if ends_in_code { NEW_LINE } else { "" }, "”"]);
        }
    }

    fn write_part(&self, id: PartId, text: &mut String, lines: &mut Vec<BriefLine>) {
        let part = &self.offers.parts[id];
        let mut segments = part.segments.clone();
        for (number, line) in part.text.lines().enumerate() {
            if number > 0 {
                text.push_str(NEW_LINE);
            }
            if line.trim().is_empty() {
                continue;
            }
            let source = if part.segments.is_empty() {
                LineSource::Bullet(self.offers.key_of(id).to_owned())
            } else {
                LineSource::Line(segments.next().unwrap_or(part.segments.start))
            };
            lines.push(BriefLine {
                offset: text.len(),
                ground: self.grounds[id].unwrap_or(Ground::Fits),
                source,
            });
            text.push_str(line);
        }
    }
}

/// Writes what stands before a part: a space or a line break, the mark for a gap, and a fence where
/// code begins or ends.
fn write_separator(before: Option<&Part>, part: &Part, has_gap: bool, text: &mut String) {
    let was_code = before.is_some_and(|before| before.is_code);
    if was_code || part.is_code {
        if was_code && !part.is_code {
            text.extend([NEW_LINE, FENCE]);
        }
        if has_gap {
            text.extend([NEW_LINE, GAP.trim()]);
        }
        if !was_code {
            text.extend([NEW_LINE, FENCE]);
        }
        text.push_str(NEW_LINE);
        return;
    }
    let Some(before) = before else {
        return;
    };
    text.push_str(if has_gap {
        GAP
    } else if part.starts_line {
        NEW_LINE
    } else if before.text.ends_with(['。', '！', '？']) {
        ""
    } else {
        " "
    });
}
