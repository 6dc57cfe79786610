//! Makes the bullets and the parts that quote a chat.

use crate::views::brief::page::offers::{Bullet, Part, Voice};
use crate::views::brief::page::section::Section;
use crate::views::brief::talk::Talk;
use crate::views::brief::talk::retelling::LEADS;
use crate::views::brief::talk::said::Saying;
use crate::views::brief::talk::sentences::Form;

/// The bullet that quotes a message.
pub(super) fn bullet_for(talk: &Talk, message: usize, section: Section) -> Bullet {
    let occasion = talk.messages[message].occasion;
    let voice = match occasion.kind {
        Saying::Request | Saying::Nudge => Voice::User,
        Saying::Reply => Voice::Assistant,
        _ => Voice::Plain,
    };
    let mut bullet = Bullet::new(section, Some(occasion.citation), voice);
    if let Some((_, lead)) = LEADS.iter().find(|(kind, _)| *kind == occasion.kind) {
        bullet.lead = lead.in_language(talk.language).to_owned();
    }
    bullet
}

/// The part that quotes a sentence.
pub(super) fn quoting(talk: &Talk, place: usize) -> Part<'_> {
    let sentence = &talk.sentences[place];
    Part {
        text: talk.text_of(place).into(),
        starts_line: sentence.place_in_line == 0,
        is_code: sentence.form == Form::Code,
        segments: sentence.segments.clone(),
        ..Part::default()
    }
}
