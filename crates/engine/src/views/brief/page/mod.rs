//! Takes, of the things that a brief could say, those that fit its limits.
//!
//! The order in which parts are tried does not depend on the limits, except that each ground's
//! share grows with them. Nothing here knows of chats.

pub(crate) mod citation;
pub(crate) mod ground;
pub(crate) mod offers;
pub(crate) mod phrase;
pub(crate) mod section;
pub(crate) mod writing;

use rustc_hash::FxHashSet;

use crate::pack::{Room, Size, give_back_newest, take_until_full};
use crate::text::script::Language;
use citation::Citation;
use ground::Ground;
use offers::{Claim, Offers, PartId, Voice};
use phrase::NEXT_REPLY;
use section::Section;

/// After this many parts in a row have not fitted, the page is full.
const MAX_MISFITS: usize = 40;
/// A part brings at most this many others, which bounds a long chain of corrections.
const MAX_TIED_PARTS: usize = 8;

/// The parts that were offered, and which of them are taken.
#[derive(Clone)]
pub(crate) struct Page<'a> {
    pub(crate) offers: &'a Offers<'a>,
    language: Language,
    room: Room,
    /// The parts in the order in which they were taken, each with its estimated size.
    taken: Vec<(PartId, Size)>,
    /// For each part, why it was taken, if it was.
    grounds: Vec<Option<Ground>>,
    opened_sections: FxHashSet<Section>,
    opened_turns: FxHashSet<(Section, Citation)>,
    /// Each bullet that has a taken part, by its first part.
    opened_bullets: FxHashSet<PartId>,
}

impl<'a> Page<'a> {
    /// A page on which nothing is taken yet.
    pub(crate) fn new(offers: &'a Offers<'a>, language: Language, room: Room) -> Self {
        Self {
            offers,
            language,
            room,
            taken: Vec::new(),
            grounds: vec![None; offers.parts.len()],
            opened_sections: FxHashSet::default(),
            opened_turns: FxHashSet::default(),
            opened_bullets: FxHashSet::default(),
        }
    }

    pub(crate) fn has(&self, part: PartId) -> bool {
        self.grounds[part].is_some()
    }

    /// The parts that could be taken, and are not.
    pub(crate) fn left_out(&self) -> impl Iterator<Item = PartId> {
        let parts = &self.offers.parts;
        (0..parts.len()).filter(|&part| !self.has(part) && !parts[part].is_withheld)
    }

    /// Fills the room that `frame` leaves.
    pub(crate) fn fill_within(&mut self, frame: &str) {
        self.room = self.room.with_used(self.room.size_of(frame));
        let claims = self.open_claims();
        self.serve_claims(&claims);
        self.take_the_best(&claims);
        // Tokens merge where two parts meet, so the estimates may have left room unused.
        let mut text = frame.to_owned();
        self.write(&mut text);
        self.room = self.room.with_used(self.room.size_of(&text));
        self.take_the_best(&claims);
    }

    /// The claims of the parts that are not taken, in the order in which they are served.
    fn open_claims(&self) -> Vec<(PartId, Claim)> {
        let parts = &self.offers.parts;
        let mut claims: Vec<(PartId, Claim)> = Vec::new();
        for part in self.left_out() {
            claims.extend(parts[part].claims.iter().map(|&claim| (part, claim)));
        }
        claims.sort_by(|(_, a), (_, b)| {
            a.ground
                .cmp(&b.ground)
                .then(b.urgency.total_cmp(&a.urgency))
        });
        claims
    }

    /// Takes parts by their scores, then the claims that had no share left, and then the rest.
    fn take_the_best(&mut self, claims: &[(PartId, Claim)]) {
        let parts = &self.offers.parts;
        let mut by_worth: Vec<PartId> = self.left_out().collect();
        let worth = |part: PartId| parts[part].worth.unwrap_or(f32::MIN);
        by_worth.sort_by(|&a, &b| worth(b).total_cmp(&worth(a)));
        self.take_all_talk_if_it_fits(&by_worth);

        let (scored, unscored) =
            by_worth.split_at(by_worth.partition_point(|&part| parts[part].worth.is_some()));
        let scored = scored.iter().map(|&part| (part, Ground::Selected));
        let unserved = claims.iter().map(|(part, claim)| (*part, claim.ground));
        let fillers = unscored.iter().map(|&part| (part, Ground::Fits));
        let mut offers: Vec<_> = scored.chain(unserved).chain(fillers).collect();
        offers.retain(|&(part, _)| !self.has(part));
        take_until_full(offers, MAX_MISFITS, |(part, ground)| {
            self.take(part, ground, self.room)
        });
    }

    /// Gives each ground its share. After the last request and the pins, every ground gets its
    /// first part before any gets its second, so that none starves a later one.
    fn serve_claims(&mut self, claims: &[(PartId, Claim)]) {
        let by_ground = || claims.chunk_by(|(_, a), (_, b)| a.ground == b.ground);
        for claims in by_ground() {
            let (_, Claim { ground, .. }) = claims[0];
            let first_claims = if ground == Ground::Pinned {
                claims
            } else {
                &claims[..1]
            };
            for &(part, _) in first_claims {
                self.take(part, ground, self.room);
            }
        }
        for claims in by_ground() {
            let (_, Claim { ground, .. }) = claims[0];
            let used_before = self.room.used();
            let share = self.room.share(ground.share_percent());
            take_until_full(claims, MAX_MISFITS, |&(part, _)| {
                let used_of_share = self.room.used().saturating_sub(used_before);
                self.take(part, ground, share.with_used(used_of_share))
            });
        }
    }

    /// A chat that fits is given whole, before any summary or report takes its room.
    fn take_all_talk_if_it_fits(&mut self, parts: &[PartId]) {
        let mut whole = self.clone();
        let mut talk = parts
            .iter()
            .filter(|&&part| self.offers.parts[part].is_talk);
        if talk.all(|&part| whole.take(part, Ground::Fits, whole.room)) {
            *self = whole;
        }
    }

    /// Takes a part with those that it is tied to, if they fit both the page and `share`. Returns
    /// false only for lack of room.
    fn take(&mut self, part: PartId, ground: Ground, share: Room) -> bool {
        let parts = self.with_missing_ties(part);
        let sizes: Vec<Size> = parts.iter().map(|&part| self.estimate_size(part)).collect();
        let total = sizes.iter().fold(Size::default(), |sum, &size| sum + size);
        if parts.is_empty() {
            return true;
        }
        if !share.has_space_for(total) || !self.room.take(total) {
            return false;
        }
        // The part itself goes last, so that it is given back before those that it needs.
        for (part, size) in parts.into_iter().zip(sizes).rev() {
            let bullet = self.offers.bullet_of(part);
            self.opened_sections.insert(bullet.section);
            self.opened_turns
                .extend(bullet.citation.map(|citation| (bullet.section, citation)));
            self.opened_bullets
                .insert(self.offers.first_of_bullet(part));
            self.grounds[part] = Some(ground);
            self.taken.push((part, size));
        }
        true
    }

    /// The part and whatever it is tied to, without those that are taken or withheld.
    fn with_missing_ties(&self, part: PartId) -> Vec<PartId> {
        let mut missing = Vec::new();
        let mut waiting = vec![part];
        while let Some(id) = waiting.pop()
            && missing.len() < MAX_TIED_PARTS
        {
            let part = &self.offers.parts[id];
            if !self.has(id) && !part.is_withheld && !missing.contains(&id) {
                missing.push(id);
                waiting.extend(part.needs.into_iter().chain(part.overtaken_by));
            }
        }
        missing
    }

    /// What a part would add, with its heading and its bullet if those are new. The marks for gaps
    /// are not counted, so a page errs toward too full, and the exact count then trims it.
    fn estimate_size(&self, id: PartId) -> Size {
        let part = &self.offers.parts[id];
        let bullet = self.offers.bullet_of(id);
        let mut text = String::new();
        if !self.opened_sections.contains(&bullet.section) {
            text += &bullet.section.opening(self.language);
        }
        if !self
            .opened_bullets
            .contains(&self.offers.first_of_bullet(id))
        {
            let is_turn_open = bullet
                .citation
                .is_some_and(|citation| self.opened_turns.contains(&(bullet.section, citation)));
            // A turn is cited once, whichever of its messages comes to be written first.
            if is_turn_open && bullet.voice == Voice::User {
                text += NEXT_REPLY;
            } else {
                text += &bullet.opening(is_turn_open);
            }
        } else if bullet.voice == Voice::Listed {
            text += ", ";
        } else {
            text += if part.starts_line { "  " } else { " " };
        }
        text += &part.text;
        self.room.size_of(&text)
    }

    /// Gives back the parts that were taken last, until about `excess` is free. Returns false if
    /// there was none to give.
    pub(crate) fn give_back(&mut self, excess: Size) -> bool {
        let had_parts = !self.taken.is_empty();
        for part in give_back_newest(&mut self.taken, excess) {
            self.grounds[part] = None;
        }
        had_parts
    }
}
