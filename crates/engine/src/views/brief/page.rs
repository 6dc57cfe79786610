//! Chooses among the things that a brief could say, within its limits, and writes them out.

use std::ops::Add;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Section;
use crate::{Language, Limits, count_tokens};

/// After this many parts in a row have not fitted, the page is full.
const MAX_MISSES: usize = 60;
/// A part worth less than this is noise, however much room there is.
pub(super) const MIN_WORTH: f32 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    User,
    /// The assistant's question that the user was answering.
    Asked,
    Assistant,
    /// Our own words, a command or its output.
    Plain,
    /// One name of several.
    Listed,
}

/// The least that is kept or left out.
#[derive(Debug, Clone)]
pub(super) struct Part {
    pub(super) voice: Voice,
    pub(super) text: String,
    /// Parts whose places do not follow each other have something left out between them.
    pub(super) place: usize,
    pub(super) starts_line: bool,
    pub(super) worth: f32,
    /// It is taken first, within its section's share.
    pub(super) is_essential: bool,
    /// The part of the same item without which it means nothing.
    pub(super) needs: Option<usize>,
    /// The line of the chat that it comes from.
    pub(super) segment: Option<usize>,
    pub(super) is_pinned: bool,
    /// Our own words on it, written after the quotation.
    pub(super) remark: String,
}

impl Part {
    pub(super) fn new(voice: Voice, text: impl Into<String>, worth: f32) -> Self {
        let text = text.into();
        Self {
            voice,
            text,
            place: 0,
            starts_line: false,
            worth,
            is_essential: false,
            needs: None,
            segment: None,
            is_pinned: false,
            remark: String::new(),
        }
    }

    pub(super) fn essential(self) -> Self {
        Self {
            is_essential: true,
            ..self
        }
    }
}

/// One bullet.
#[derive(Debug, Clone)]
pub(super) struct Item {
    pub(super) section: Section,
    /// The number of the user's message that it comes from or answers; 0 for an earlier chat.
    pub(super) turn: Option<usize>,
    /// Its place among the things from earlier chats, from 1.
    pub(super) earlier_place: usize,
    /// Its rank among its section's essentials, which the newest usually lead.
    pub(super) urgency: usize,
    /// Written before whichever parts are kept.
    pub(super) lead: String,
    pub(super) parts: Vec<Part>,
}

impl Item {
    pub(super) fn new(section: Section, turn: Option<usize>, parts: Vec<Part>) -> Self {
        Self {
            section,
            turn,
            earlier_place: 0,
            urgency: turn.unwrap_or_default(),
            lead: String::new(),
            parts,
        }
    }

    /// An essential line of our own.
    pub(super) fn note(section: Section, turn: Option<usize>, text: impl Into<String>) -> Self {
        Self::new(
            section,
            turn,
            vec![Part::new(Voice::Plain, text, 7.0).essential()],
        )
    }

    /// Stands for it in an edit, when it quotes no line of the chat.
    pub(super) fn key(&self) -> String {
        let first = self.parts.first().filter(|_| self.lead.is_empty());
        first.map_or(&self.lead, |part| &part.text).clone()
    }

    fn opening(&self) -> String {
        let citation = match (self.turn, self.earlier_place) {
            (None, _) => String::new(),
            (Some(turn), 0) => format!("[{turn}] "),
            (Some(turn), place) => format!("[{turn}.{place}] "),
        };
        format!("\n- {citation}{}", self.lead)
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Size {
    tokens: usize,
    width: usize,
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tokens: self.tokens + other.tokens,
            width: self.width + other.width,
        }
    }
}

/// An item's index, and a part's within it.
pub(super) type PartId = (usize, usize);

pub(super) struct Page<'a> {
    items: &'a [Item],
    language: Language,
    limits: Limits,
    used: Size,
    /// The most that talk beside the work may take.
    discussion_percent: usize,
    /// In the order in which they were taken.
    taken: Vec<PartId>,
    is_taken: FxHashSet<PartId>,
    opened_items: FxHashSet<usize>,
    sections: FxHashMap<Section, Size>,
    /// The user repeats things, and so does the assistant.
    said: FxHashSet<&'a str>,
}

impl<'a> Page<'a> {
    /// `frame` is as long as what will stand around the sections.
    pub(super) fn new(items: &'a [Item], language: Language, limits: Limits, frame: &str) -> Self {
        let (taken, is_taken, opened_items, sections, said) = Default::default();
        let mut page = Self {
            items,
            language,
            limits,
            used: Size::default(),
            discussion_percent: 100,
            taken,
            is_taken,
            opened_items,
            sections,
            said,
        };
        page.used = page.size_of(frame);
        page
    }

    /// Takes each section's essentials in turn, so that none starves a later one, and then whatever
    /// says most for its length.
    pub(super) fn fill(&mut self, discussion_percent: usize) {
        self.discussion_percent = discussion_percent;
        let items = self.items;
        let part = |(item, part): PartId| &items[item].parts[part];
        let ids = items
            .iter()
            .enumerate()
            .flat_map(|(at, item)| (0..item.parts.len()).map(move |part| (at, part)));
        let mut ids: Vec<PartId> = ids
            .filter(|&id| {
                part(id).worth >= MIN_WORTH || part(id).is_essential || part(id).is_pinned
            })
            .collect();

        let mut essentials: Vec<PartId> = ids
            .iter()
            .copied()
            .filter(|&id| part(id).is_essential)
            .collect();
        // Every section gets its first line before any gets its second.
        essentials.sort_by_key(|&(item, _)| {
            (items[item].section, std::cmp::Reverse(items[item].urgency))
        });
        let by_section: Vec<&[PartId]> = essentials
            .chunk_by(|a, b| items[a.0].section == items[b.0].section)
            .collect();
        let firsts = || by_section.iter().map(|section| section[0]);
        let pins = ids.iter().copied().filter(|&id| part(id).is_pinned);
        firsts()
            .take(1)
            .chain(pins)
            .chain(firsts())
            .for_each(|id| _ = self.take(id, 100));
        for section in by_section {
            self.take_all(section, items[section[0].0].section.share());
        }

        let density = |id: PartId| part(id).worth / (part(id).text.len() as f32 + 40.0).powf(0.3);
        ids.sort_by(|&a, &b| density(b).total_cmp(&density(a)));
        self.take_all(&ids, 100);
    }

    fn take_all(&mut self, ids: &[PartId], percent: usize) {
        let mut misses = 0;
        for &id in ids {
            misses = if self.take(id, percent) {
                0
            } else {
                misses + 1
            };
            if misses > MAX_MISSES {
                break;
            }
        }
    }

    /// Takes a part with the one that it needs, if its section then holds at most `percent` of the
    /// page. Returns false for lack of room.
    fn take(&mut self, (at, index): PartId, percent: usize) -> bool {
        let item = &self.items[at];
        let part = &item.parts[index];
        let is_quoted =
            matches!(part.voice, Voice::User | Voice::Assistant) && !item.section.keeps_lines();
        if self.is_taken.contains(&(at, index))
            || (is_quoted && self.said.contains(part.text.as_str()))
        {
            return true;
        }
        let new: Vec<usize> = part
            .needs
            .filter(|&needed| needed != index)
            .into_iter()
            .chain([index])
            .filter(|&part| !self.is_taken.contains(&(at, part)))
            .collect();
        let mut text = String::new();
        if !self.sections.contains_key(&item.section) {
            text = format!("\n\n## {}", item.section.heading(self.language));
        }
        if !self.opened_items.contains(&at) {
            text += &item.opening();
        }
        for part in new.iter().map(|&part| &item.parts[part]) {
            text.extend([
                if part.voice == Voice::Asked {
                    self.asked().0
                } else {
                    " / "
                },
                &part.text,
                &part.remark,
            ]);
        }
        let size = self.size_of(&text);
        let in_section = self
            .sections
            .get(&item.section)
            .copied()
            .unwrap_or_default()
            + size;
        if !self.fits(self.used + size, 100) || !self.fits(in_section, percent) {
            return false;
        }
        if item.section == Section::Discussion
            && !part.is_pinned
            && !self.fits(in_section, self.discussion_percent)
        {
            return true;
        }
        self.used = self.used + size;
        self.sections.insert(item.section, in_section);
        self.opened_items.insert(at);
        for part in new {
            self.taken.push((at, part));
            self.is_taken.insert((at, part));
            self.said.insert(&item.parts[part].text);
        }
        true
    }

    fn size_of(&self, text: &str) -> Size {
        Size {
            tokens: count_tokens(text),
            width: self.limits.max_chars.map_or(0, |cap| cap.width(text)),
        }
    }

    fn fits(&self, size: Size, percent: usize) -> bool {
        let share = |whole: usize| whole.saturating_mul(percent) / 100;
        size.tokens <= share(self.limits.budget_tokens)
            && self
                .limits
                .max_chars
                .is_none_or(|cap| size.width <= share(cap.max()))
    }

    /// Gives back the part that was taken last, since sizes do not add up exactly.
    pub(super) fn give_back(&mut self) -> bool {
        self.taken.pop().is_some_and(|id| self.is_taken.remove(&id))
    }

    pub(super) fn has(&self, id: PartId) -> bool {
        self.is_taken.contains(&id)
    }

    /// The sections, each after a blank line; and where in them each part starts.
    pub(super) fn write(&self) -> (String, Vec<(usize, PartId)>) {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for section in Section::all() {
            let mut heading = Some(format!("\n\n## {}", section.heading(self.language)));
            for (at, item) in self
                .items
                .iter()
                .enumerate()
                .filter(|(_, item)| item.section == section)
            {
                let kept = item
                    .parts
                    .iter()
                    .enumerate()
                    .filter(|&(part, _)| self.has((at, part)));
                let (indices, kept): (Vec<usize>, Vec<&Part>) = kept.unzip();
                if !kept.is_empty() {
                    text.extend(heading.take());
                    text += &item.opening();
                    let offsets = self.write_parts(&kept, section, &mut text);
                    starts.extend(
                        offsets
                            .into_iter()
                            .zip(indices)
                            .map(|(offset, index)| (offset, (at, index))),
                    );
                }
            }
        }
        (text, starts)
    }

    fn asked(&self) -> (&'static str, &'static str) {
        self.language
            .pick((" (answering: ", ")"), ("（回答的是：", "）"))
    }

    fn write_parts(&self, parts: &[&Part], section: Section, text: &mut String) -> Vec<usize> {
        let mut offsets = Vec::new();
        for (number, run) in parts.chunk_by(|a, b| a.voice == b.voice).enumerate() {
            let (open, close) = match run[0].voice {
                Voice::User => (" “", "”"),
                Voice::Asked => self.asked(),
                Voice::Assistant => (" → ", ""),
                Voice::Plain | Voice::Listed => (" ", ""),
            };
            text.push_str(if number == 0 { open.trim_start() } else { open });
            offsets.push(text.len());
            text.push_str(&run[0].text);
            for pair in run.windows(2) {
                let (follows, breaks) = (pair[0].place + 1 == pair[1].place, pair[1].starts_line);
                text.push_str(match pair[1].voice {
                    Voice::Listed => ", ",
                    // Indented, so that no quoted line can pass for a heading or a bullet of ours.
                    _ if breaks && section.keeps_lines() => {
                        if follows {
                            "\n  "
                        } else {
                            " …\n  "
                        }
                    }
                    _ if !follows => " … ",
                    _ if breaks => " / ",
                    _ if pair[0].text.ends_with(['。', '！', '？']) => "",
                    _ => " ",
                });
                offsets.push(text.len());
                text.push_str(&pair[1].text);
            }
            text.push_str(close);
            let mut remarks: Vec<&str> = run.iter().map(|part| part.remark.as_str()).collect();
            remarks.dedup();
            text.extend(remarks);
        }
        offsets
    }
}
