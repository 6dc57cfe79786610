//! Chooses among the things that a brief could say, within its limits.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Section;
use super::item::{Item, MIN_WORTH, Part, Voice};
use crate::pack::{Limits, Room, Size, take_until_full};
use crate::text::script::Language;

/// After this many parts in a row have not fitted, the page is full.
const MAX_MISFITS: usize = 60;
/// The share of the page, in percent, that holds no section back.
const WHOLE_PAGE: usize = 100;

/// An item's place among those offered, and a part's within it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PartId {
    pub(super) item: usize,
    pub(super) part: usize,
}

/// The items that were offered, and which of their parts are taken.
pub(super) struct Page<'a> {
    items: &'a [Item],
    language: Language,
    room: Room,
    /// The most that talk beside the work may take.
    discussion_percent: usize,
    /// The parts, in the order in which they were taken.
    taken: Vec<PartId>,
    is_taken: FxHashSet<PartId>,
    opened_items: FxHashSet<usize>,
    section_sizes: FxHashMap<Section, Size>,
    /// The texts that are taken. The user repeats things, and so does the assistant.
    said: FxHashSet<&'a str>,
}

impl<'a> Page<'a> {
    /// A page on which nothing is taken yet.
    pub(super) fn new(
        items: &'a [Item],
        language: Language,
        limits: Limits,
        discussion_percent: usize,
    ) -> Self {
        Self {
            items,
            language,
            room: Room::new(limits),
            discussion_percent,
            taken: Vec::new(),
            is_taken: FxHashSet::default(),
            opened_items: FxHashSet::default(),
            section_sizes: FxHashMap::default(),
            said: FxHashSet::default(),
        }
    }

    pub(super) fn items(&self) -> &'a [Item] {
        self.items
    }

    pub(super) fn part(&self, id: PartId) -> &'a Part {
        &self.items[id.item].parts[id.part]
    }

    /// Every part that was offered, in order.
    pub(super) fn ids(&self) -> impl Iterator<Item = PartId> + use<'a> {
        let items = self.items;
        (0..items.len()).flat_map(move |item| {
            (0..items[item].parts.len()).map(move |part| PartId { item, part })
        })
    }

    pub(super) fn has(&self, id: PartId) -> bool {
        self.is_taken.contains(&id)
    }

    /// Fills the room that `frame` leaves. Each section's essentials are taken in turn, so that
    /// none starves a later one, and then whatever says most for its length.
    pub(super) fn fill_within(&mut self, frame: &str) {
        self.room = self.room.with_used(self.room.size_of(frame));
        let mut ids: Vec<PartId> = self.ids().collect();
        ids.retain(|&id| {
            let part = self.part(id);
            part.worth >= MIN_WORTH || part.is_essential || part.is_pinned
        });
        self.take_essentials(&ids);
        ids.sort_by(|&a, &b| density(self.part(b)).total_cmp(&density(self.part(a))));
        take_until_full(ids, MAX_MISFITS, |id| self.take(id, WHOLE_PAGE));
    }

    fn take_essentials(&mut self, ids: &[PartId]) {
        let items = self.items;
        let section_of = |id: &PartId| items[id.item].section;
        let mut essentials = ids.to_vec();
        essentials.retain(|&id| self.part(id).is_essential);
        essentials.sort_by_key(|id| (section_of(id), Reverse(items[id.item].urgency)));
        let by_section: Vec<&[PartId]> = essentials
            .chunk_by(|a, b| section_of(a) == section_of(b))
            .collect();

        // The last request comes before the pins. After those, every section gets its first line
        // before any gets its second.
        if let Some(first_section) = by_section.first() {
            self.take(first_section[0], WHOLE_PAGE);
        }
        for &id in ids {
            if self.part(id).is_pinned {
                self.take(id, WHOLE_PAGE);
            }
        }
        for section in &by_section {
            self.take(section[0], WHOLE_PAGE);
        }
        for section in by_section {
            let percent = section_of(&section[0]).share_percent();
            take_until_full(section, MAX_MISFITS, |&id| self.take(id, percent));
        }
    }

    /// Takes a part with the one that it needs, if its section then holds at most `percent` of the
    /// page. Returns false only for lack of room.
    fn take(&mut self, id: PartId, percent: usize) -> bool {
        let section = self.items[id.item].section;
        let part = self.part(id);
        let is_quoted =
            matches!(part.voice, Voice::User | Voice::Assistant) && !section.keeps_lines();
        let is_repeat = is_quoted && self.said.contains(part.text.as_str());
        if self.has(id) || is_repeat {
            return true;
        }

        let new_parts = self.with_missing_need(id);
        let size = self.estimate_size(id.item, &new_parts);
        let section_size = self
            .section_sizes
            .get(&section)
            .copied()
            .unwrap_or_default()
            + size;
        if !self.room.has_space_for(size) || !self.is_within_share(section_size, percent) {
            return false;
        }
        let is_too_much_talk = section == Section::Discussion
            && !part.is_pinned
            && !self.is_within_share(section_size, self.discussion_percent);
        if is_too_much_talk {
            return true;
        }

        self.room.take(size);
        self.section_sizes.insert(section, section_size);
        self.opened_items.insert(id.item);
        for id in new_parts {
            self.taken.push(id);
            self.is_taken.insert(id);
            self.said.insert(&self.part(id).text);
        }
        true
    }

    /// The part, after the one that it needs if that is not taken yet.
    fn with_missing_need(&self, id: PartId) -> Vec<PartId> {
        let needed = self.part(id).needs.map(|part| PartId { part, ..id });
        match needed {
            Some(needed) if needed != id && !self.has(needed) => vec![needed, id],
            _ => vec![id],
        }
    }

    /// What these parts of one item would add, with the heading and the bullet if those are new.
    fn estimate_size(&self, item: usize, parts: &[PartId]) -> Size {
        let section = self.items[item].section;
        let mut text = String::new();
        if !self.section_sizes.contains_key(&section) {
            text += &section.opening(self.language);
        }
        if !self.opened_items.contains(&item) {
            text += &self.items[item].opening();
        }
        for &id in parts {
            let part = self.part(id);
            let (opening_mark, _) = part.voice.marks(self.language);
            let separator = if part.voice == Voice::Asked {
                opening_mark
            } else {
                " / "
            };
            text.extend([separator, &part.text, &part.remark]);
        }
        self.room.size_of(&text)
    }

    fn is_within_share(&self, size: Size, percent: usize) -> bool {
        !self.room.share(percent).with_used(size).is_overfull()
    }

    /// Gives back the part that was taken last, and says whether there was one.
    pub(super) fn give_back_newest(&mut self) -> bool {
        let Some(newest) = self.taken.pop() else {
            return false;
        };
        self.is_taken.remove(&newest);
        true
    }
}

/// A part's worth for its length. Length counts only weakly, or else fragments would win.
fn density(part: &Part) -> f32 {
    part.worth / (part.text.len() as f32 + 40.0).powf(0.3)
}
