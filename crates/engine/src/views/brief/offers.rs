//! Gathers everything that a brief could say, from the modules that each know one section.

use super::chat::Chat;
use super::item::{Item, Part, Voice};
use super::{BriefRequest, Purpose, Section, edits};
use crate::read::intent::{Intent, intent_of};

/// A recap has only these sections, which hold what summaries tend to lose.
const RECAP_SECTIONS: [Section; 4] = [
    Section::Rules,
    Section::Values,
    Section::Failing,
    Section::Repository,
];

impl Chat {
    pub(super) fn offers(&self, request: &BriefRequest<'_>) -> Vec<Item> {
        let mut items = self.request_items();
        items.extend(self.stop_items());
        items.extend(self.failure_items());
        items.extend(self.todo_items());
        items.extend(self.file_items());
        items.extend(self.command_items());
        if let Some(repository) = request.repository {
            items.extend(self.repository_items(repository));
        }
        if let Some(task) = request.task {
            items.extend(self.evidence_items(task, request.limits));
        }

        self.add_pins(&mut items, request.edits.pinned);
        self.add_values(&mut items, request.edits.removed);
        self.mark_overruled(&mut items);
        edits::remove(&mut items, request.edits.removed, request.hidden);
        if request.purpose == Purpose::Recap {
            self.reduce_to_recap(&mut items);
        }
        items
    }

    fn reduce_to_recap(&self, items: &mut Vec<Item>) {
        for item in items.iter_mut() {
            // A rule may stand in the very message that is also the goal or the last request.
            if matches!(item.section, Section::Goal | Section::LastRequest) {
                self.reduce_to_rules(item);
            }
        }
        items.retain(|item| RECAP_SECTIONS.contains(&item.section));
    }

    fn reduce_to_rules(&self, item: &mut Item) {
        let breaks_in = self
            .exchanges
            .iter()
            .any(|exchange| exchange.breaks_in && Some(exchange.turn) == item.turn);
        item.parts
            .retain(|part| (breaks_in && part.voice == Voice::User) || is_binding(part));
        for part in &mut item.parts {
            part.needs = None;
        }
        item.section = Section::Rules;
    }
}

/// Whether the part is a rule or a correction of the user's.
pub(super) fn is_binding(part: &Part) -> bool {
    if part.voice != Voice::User {
        return false;
    }
    let (intent, _worth) = intent_of(&part.text);
    intent >= Intent::Correction
}
