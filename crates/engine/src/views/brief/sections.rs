//! Writes the parts that a page has taken as headings and bullets.

use super::item::{Item, Part, Voice};
use super::page::{Page, PartId};
use super::{BriefLine, LineSource, Section};
use crate::text::script::Language;

impl Voice {
    /// What is written before and after a run of parts in this voice.
    pub(super) fn marks(self, language: Language) -> (&'static str, &'static str) {
        match self {
            Self::User => (" “", "”"),
            Self::Asked => language.pick((" (answering: ", ")"), ("（回答的是：", "）")),
            Self::Assistant => (" → ", ""),
            Self::Plain | Self::Listed => (" ", ""),
        }
    }
}

/// Appends the sections to `text`, and says where in it each part starts.
pub(super) fn write_sections(
    page: &Page<'_>,
    language: Language,
    text: &mut String,
) -> Vec<BriefLine> {
    let mut lines = Vec::new();
    for section in Section::all() {
        let mut has_heading = false;
        for (place, item) in page.items().iter().enumerate() {
            if item.section != section {
                continue;
            }
            let kept: Vec<&Part> = (0..item.parts.len())
                .filter(|&part| page.has(PartId { item: place, part }))
                .map(|part| &item.parts[part])
                .collect();
            if kept.is_empty() {
                continue;
            }
            if !has_heading {
                text.push_str(&section.opening(language));
                has_heading = true;
            }
            write_bullet(item, &kept, language, text, &mut lines);
        }
    }
    lines
}

fn write_bullet(
    item: &Item,
    kept: &[&Part],
    language: Language,
    text: &mut String,
    lines: &mut Vec<BriefLine>,
) {
    text.push_str(&item.opening());
    for (number, run) in kept.chunk_by(|a, b| a.voice == b.voice).enumerate() {
        let (open, close) = run[0].voice.marks(language);
        text.push_str(if number == 0 { open.trim_start() } else { open });
        for (place, part) in run.iter().enumerate() {
            if place > 0 {
                text.push_str(separator(run[place - 1], part, item.section));
            }
            let source = match part.segment {
                Some(segment) => LineSource::Line(segment),
                None => LineSource::Bullet(item.key()),
            };
            lines.push(BriefLine {
                offset: text.len(),
                section: item.section,
                source,
            });
            text.push_str(&part.text);
        }
        text.push_str(close);

        let mut remarks: Vec<&str> = run.iter().map(|part| part.remark.as_str()).collect();
        remarks.dedup();
        text.extend(remarks);
    }
}

/// What stands between two parts in one voice. It shows a line break, and anything left out.
fn separator(before: &Part, after: &Part, section: Section) -> &'static str {
    let has_gap = before.place + 1 != after.place;
    if after.voice == Voice::Listed {
        ", "
    } else if after.starts_line && section.keeps_lines() {
        // The line is indented, so that it cannot pass for a heading or a bullet of ours.
        if has_gap { " …\n  " } else { "\n  " }
    } else if has_gap {
        " … "
    } else if after.starts_line {
        " / "
    } else if before.text.ends_with(['。', '！', '？']) {
        ""
    } else {
        " "
    }
}
