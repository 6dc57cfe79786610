//! Gives each fact's current value, and ties each line with an old value to the one that changed it.

use super::standings::Standing;
use crate::text::script::fold;
use crate::text::start_of;
use crate::views::brief::page::citation::Citation;
use crate::views::brief::page::ground::Ground;
use crate::views::brief::page::offers::{Bullet, Offers, Part, Voice};
use crate::views::brief::page::phrase::{DOUBTED, WAS};
use crate::views::brief::page::section::Section;
use crate::views::brief::talk::Talk;
use crate::views::brief::talk::carried::assignment_in;

/// Only this much is quoted of a line that may have changed a value.
const MAX_DOUBT_BYTES: usize = 300;

pub(super) fn offer(talk: &Talk, removed: &[usize], offers: &mut Offers<'_>) {
    let standings = talk.standings();
    let bullet = |citation| Bullet::new(Section::Values, Some(citation), Voice::Plain);
    // A value that an earlier brief doubted was not replayed, so it is repeated as it stood.
    for line in talk.carried.texts_in(Section::Values) {
        let is_restated = |known: &Standing| line.starts_with(&format!("{} = ", known.fact.key));
        if assignment_in(line).is_none() && !standings.iter().any(is_restated) {
            offers.add(
                bullet(Citation::default()),
                [Part::note(line, Ground::Value, 0.0)],
            );
        }
    }
    for standing in standings.iter().rev() {
        let current = standing.current;
        let mut text = format!("{} = {}", standing.fact.key, current.value);
        if let Some(remark) = remark_on_value(talk, standing, removed) {
            text.extend([remark.as_str(), talk.language.pick(")", "）")]);
        }
        let value = offers.parts.len();
        let part = Part {
            segments: current.segment..current.segment + 1,
            ..Part::note(text, Ground::Value, current.segment as f32)
        };
        offers.add(bullet(talk.citation_at(current.segment)), [part]);
        for old in &standing.replaced {
            for sentence in talk.sentences_at(old.segment) {
                if talk.text_of(sentence).contains(old.value) {
                    offers.parts[sentence].overtaken_by = Some(value);
                }
            }
        }
    }
}

/// What casts doubt on a value, or else what it was before. A removed line is never quoted.
fn remark_on_value(talk: &Talk, standing: &Standing<'_>, removed: &[usize]) -> Option<String> {
    if let Some(line) = doubting_line(talk, standing) {
        let mut remark = format!(
            "{}{}",
            DOUBTED.in_language(talk.language),
            talk.citation_at(line)
        );
        if !removed.contains(&line) {
            remark.extend([
                " ",
                &start_of(talk.analysis.history.body(line), MAX_DOUBT_BYTES),
            ]);
        }
        return Some(remark);
    }
    let mut replaced = standing.replaced.iter();
    let previous = replaced.rfind(|old| old.segment < standing.current.segment)?;
    if removed.contains(&previous.segment) {
        return None;
    }
    Some(format!(
        "{}{}",
        WAS.in_language(talk.language),
        previous.value
    ))
}

/// The last line that may have changed the value, if the user said it or it names the key.
fn doubting_line(talk: &Talk, standing: &Standing<'_>) -> Option<usize> {
    let fact = standing.fact;
    // The ledger's doubts are about its own latest value, which a brief may have passed over.
    if standing.current.segment != fact.sources[0] {
        return None;
    }
    let history = &talk.analysis.history;
    let is_telling = |&line: &usize| {
        history.turn_of(line).is_human() || fold(history.body(line)).contains(&fold(&fact.key))
    };
    fact.doubts.iter().copied().rfind(is_telling).or(fact.rival)
}
