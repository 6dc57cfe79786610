//! Reads back the brief that a chat was started with, so that handing off again nests nothing.

use std::borrow::Cow;

use crate::redact::Redactor;
use crate::source::work::EarlierRun;
use crate::views::brief::page::citation::Citation;
use crate::views::brief::page::phrase::{DOUBTED, LEFT_OUT, OPENING, WAS};
use crate::views::brief::page::section::Section;

/// One bullet of an earlier brief.
#[derive(Debug)]
pub(crate) struct CarriedBullet {
    pub(crate) section: Section,
    /// Its text, without its citation.
    pub(crate) text: String,
    pub(crate) citation: Option<Citation>,
}

/// An earlier brief. It has no bullets if the chat was started without one.
#[derive(Debug, Default)]
pub(crate) struct CarriedBrief {
    pub(crate) bullets: Vec<CarriedBullet>,
}

impl CarriedBrief {
    /// The bullets that it had in one section.
    pub(crate) fn texts_in(&self, section: Section) -> impl Iterator<Item = &str> {
        let bullets = self.bullets.iter();
        bullets
            .filter(move |bullet| bullet.section == section)
            .map(|bullet| bullet.text.as_str())
    }

    pub(super) fn redacted(mut self, redactor: &Redactor) -> Self {
        for bullet in &mut self.bullets {
            bullet.text = redactor.redact(&bullet.text);
        }
        self
    }

    /// The commands that it listed as passing or as failing.
    pub(super) fn runs(&self) -> Vec<EarlierRun<'_>> {
        let mut runs = Vec::new();
        for (command, _) in self
            .texts_in(Section::Checks)
            .filter_map(command_and_output)
        {
            runs.push(EarlierRun {
                command,
                error: None,
            });
        }
        for (command, error) in self
            .texts_in(Section::Failing)
            .filter_map(command_and_output)
        {
            runs.push(EarlierRun {
                command,
                error: Some(error),
            });
        }
        runs
    }
}

/// The command in a bullet, and the lines of output below it.
fn command_and_output(bullet: &str) -> Option<(&str, &str)> {
    let (line, output) = bullet.split_once('\n').unwrap_or((bullet, ""));
    let (_, after_backtick) = line.split_once('`')?;
    let (command, _) = after_backtick.rsplit_once('`')?;
    Some((command, output))
}

/// The `key = value` of a bullet under the current values, unless it was in doubt.
pub(crate) fn assignment_in(bullet: &str) -> Option<&str> {
    if DOUBTED.both().any(|doubted| bullet.contains(doubted)) {
        return None;
    }
    let remark = WAS.both().find_map(|was| bullet.rfind(was));
    Some(&bullet[..remark.unwrap_or(bullet.len())])
}

/// What a message says besides a brief, and that brief if it holds one.
pub(crate) fn without_brief(message: &str) -> (Cow<'_, str>, Option<CarriedBrief>) {
    let Some(start) = OPENING
        .both()
        .filter_map(|opening| message.find(opening))
        .min()
    else {
        return (message.into(), None);
    };
    let margin = margin_before(&message[..start]);
    let (bullets, length) = read_brief(&message[start..], margin);
    if bullets.is_empty() {
        return (message.into(), None);
    }
    let before = message[..start - margin.len()].trim();
    let after = message[start + length..].trim();
    let words = format!("{before}\n{after}").trim().to_owned();
    (words.into(), Some(CarriedBrief { bullets }))
}

/// What stands before each line of a brief that was indented, or pasted as a quotation.
fn margin_before(text_before_brief: &str) -> &str {
    let line_start = text_before_brief.rsplit('\n').next().unwrap_or_default();
    if line_start.trim_matches([' ', '\t', '>']).is_empty() {
        line_start
    } else {
        ""
    }
}

/// The bullets of the brief that opens `text`, and how many bytes that brief takes.
fn read_brief(text: &str, margin: &str) -> (Vec<CarriedBullet>, usize) {
    let mut bullets: Vec<CarriedBullet> = Vec::new();
    let mut section = None;
    let mut length = 0;
    for whole_line in text.split_inclusive('\n') {
        let line = whole_line
            .strip_prefix(margin)
            .unwrap_or(whole_line.trim_start_matches('>'))
            .trim_end();
        if let Some(heading) = line.strip_prefix("## ") {
            section = Section::with_heading(heading);
        } else if let Some(section) = section
            && let Some(bullet) = line.strip_prefix("- ")
        {
            let (citation, text) = match Citation::split_off(bullet) {
                Some((citation, text)) => (Some(citation), text),
                None => (None, bullet),
            };
            bullets.push(CarriedBullet {
                section,
                text: text.to_owned(),
                citation,
            });
        } else if line.starts_with("  ")
            && let Some(bullet) = bullets.last_mut()
        {
            bullet.text.extend(["\n", line]);
        } else if LEFT_OUT.both().any(|closing| line.starts_with(closing)) {
            length += whole_line.len();
            break;
        } else if !line.is_empty() && !bullets.is_empty() {
            // The brief was pasted without its last line, and these are the user's own words.
            break;
        }
        length += whole_line.len();
    }
    (bullets, length)
}
