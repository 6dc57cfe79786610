//! Reads back a brief of ours that a chat was started with, so that handing off again nests nothing.

use std::borrow::Cow;

use super::{LEFT_OUT, OPENINGS, Section};

/// The bullets of an earlier brief, without their citations.
pub(crate) type Bullets = Vec<(Section, String)>;

/// What a message says besides a brief, and the bullets of that brief if it holds one.
pub(crate) fn without_brief(message: &str) -> (Cow<'_, str>, Option<Bullets>) {
    let Some(start) = OPENINGS.iter().filter_map(|opening| message.find(opening)).min() else {
        return (message.into(), None);
    };
    let (mut bullets, mut section, mut end) = (Bullets::new(), None, start);
    for line in message[start..].split_inclusive('\n') {
        let text = line.trim_end();
        if let Some(heading) = text.strip_prefix("## ") {
            section = Section::with_heading(heading);
        } else if let (Some(section), Some(bullet)) = (section, text.strip_prefix("- ")) {
            bullets.push((section, uncited(bullet).to_owned()));
        } else if let Some((_, bullet)) = bullets.last_mut().filter(|_| text.starts_with("  ")) {
            bullet.extend(["\n", text]);
        } else if LEFT_OUT.iter().any(|closing| text.starts_with(closing)) {
            end += line.len();
            break;
        } else if !text.is_empty() && !bullets.is_empty() {
            // The brief was pasted without its last line, and these are the user's own words.
            break;
        }
        end += line.len();
    }
    if bullets.is_empty() {
        return (message.into(), None);
    }
    ([message[..start].trim(), message[end..].trim()].join("\n").trim().to_owned().into(), Some(bullets))
}

fn uncited(bullet: &str) -> &str {
    let cited = bullet.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    cited.filter(|(turn, _)| turn.parse::<usize>().is_ok()).map_or(bullet, |(_, rest)| rest)
}
