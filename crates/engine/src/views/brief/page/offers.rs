//! The things that a brief could say: bullets, each made of parts that are taken one by one.

use std::borrow::Cow;
use std::ops::Range;

use super::citation::Citation;
use super::ground::Ground;
use super::section::Section;

/// A part's place among all the parts that are offered.
pub(crate) type PartId = usize;

/// Whose words a bullet holds, which decides how it is set off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Voice {
    User,
    Assistant,
    /// Our own words, a command with its output, or a text that the bullet's lead introduces.
    Plain,
    /// Names, with commas between them.
    Listed,
}

/// One message, or one item of a list.
#[derive(Debug, Clone)]
pub(crate) struct Bullet {
    pub(crate) section: Section,
    pub(crate) citation: Option<Citation>,
    pub(crate) voice: Voice,
    /// This is written before whichever parts are kept.
    pub(crate) lead: String,
}

impl Bullet {
    pub(crate) fn new(section: Section, citation: Option<Citation>, voice: Voice) -> Self {
        Self {
            section,
            citation,
            voice,
            lead: String::new(),
        }
    }
}

/// A part's right to room before the selector's choices.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Claim {
    pub(crate) ground: Ground,
    /// Of the claims on one ground, the most urgent is served first. Equal ones keep their order.
    pub(crate) urgency: f32,
}

/// The least that is kept or left out: a sentence, a few lines of code, or a line of our own.
#[derive(Debug, Clone, Default)]
pub(crate) struct Part<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) starts_line: bool,
    /// It is written inside a code fence.
    pub(crate) is_code: bool,
    /// The lines of the chat that it quotes. The range is empty for our own words.
    pub(crate) segments: Range<usize>,
    pub(crate) claims: Vec<Claim>,
    /// The selector's score. A part with neither a score nor a claim is taken only to fill room.
    pub(crate) worth: Option<f32>,
    /// It is something that the user or the assistant said, so a chat is not whole without it.
    pub(crate) is_talk: bool,
    /// The part without which it would mean nothing.
    pub(crate) needs: Option<PartId>,
    /// The later part without which it would mislead.
    pub(crate) overtaken_by: Option<PartId>,
    /// It may not be taken at all.
    pub(crate) is_withheld: bool,
}

impl Part<'_> {
    /// A line of our own.
    pub(crate) fn note(text: impl Into<String>, ground: Ground, urgency: f32) -> Self {
        Self {
            text: text.into().into(),
            claims: vec![Claim { ground, urgency }],
            ..Self::default()
        }
    }

    pub(crate) fn claim(&mut self, ground: Ground, urgency: f32) {
        self.claims.push(Claim { ground, urgency });
    }

    pub(crate) fn has_claim(&self, ground: Ground) -> bool {
        self.claims.iter().any(|claim| claim.ground == ground)
    }
}

/// Within a section, the bullets and their parts are written in the order in which they were added.
#[derive(Debug, Default)]
pub(crate) struct Offers<'a> {
    pub(crate) parts: Vec<Part<'a>>,
    bullets: Vec<Bullet>,
    /// The place among the bullets of each part's bullet.
    bullet_places: Vec<usize>,
}

impl<'a> Offers<'a> {
    /// Adds a bullet with its parts.
    pub(crate) fn add(&mut self, bullet: Bullet, parts: impl IntoIterator<Item = Part<'a>>) {
        self.parts.extend(parts);
        self.bullet_places
            .resize(self.parts.len(), self.bullets.len());
        self.bullets.push(bullet);
    }

    /// Adds a bullet that is one line of our own.
    pub(crate) fn add_note(&mut self, section: Section, note: Part<'a>) {
        self.add(Bullet::new(section, None, Voice::Plain), [note]);
    }

    pub(crate) fn bullet_of(&self, part: PartId) -> &Bullet {
        &self.bullets[self.bullet_places[part]]
    }

    pub(crate) fn share_bullet(&self, one: PartId, other: PartId) -> bool {
        self.bullet_places[one] == self.bullet_places[other]
    }

    /// The first part of the bullet that holds `part`.
    pub(crate) fn first_of_bullet(&self, part: PartId) -> PartId {
        let bullet = self.bullet_places[part];
        self.bullet_places.partition_point(|&place| place < bullet)
    }

    /// The text that stands for a part's bullet in an edit, when it quotes no line of the chat.
    pub(crate) fn key_of(&self, part: PartId) -> &str {
        match self.bullet_of(part).lead.as_str() {
            "" => &self.parts[self.first_of_bullet(part)].text,
            lead => lead,
        }
    }
}
