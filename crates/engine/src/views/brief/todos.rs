//! What is still to do: the open items of the assistant's list, and the loose ends in its replies.

use super::Section;
use super::chat::Chat;
use super::frame::on_one_line;
use super::item::{Item, Part, Voice};
use super::stop::RECENT_REPLIES;
use crate::read::intent::{is_question, leaves_open};
use crate::source::transcript::{Step, Todo, TodoState};
use crate::text::start_of;

/// A longer to-do is a whole plan, and only its start is shown.
const MAX_TODO_BYTES: usize = 400;
/// A loose end from before this many exchanges has probably been tied up.
const RECENT_EXCHANGES: usize = 3;
const LOOSE_ENDS_PER_REPLY: usize = 2;

impl Chat {
    pub(super) fn todo_items(&self) -> Vec<Item> {
        let mut items = self.listed_todos();
        // The very last reply has a section of its own.
        let replies = self.latest_replies(RECENT_EXCHANGES).take(RECENT_REPLIES);
        items.extend(replies.skip(1).map(|reply| self.loose_ends(reply)));
        items
    }

    /// The open items of the newest list, or if this chat made none, those of an earlier brief.
    fn listed_todos(&self) -> Vec<Item> {
        for work in self.work.iter().rev() {
            if let Step::Todos(list) = &work.step {
                return list
                    .iter()
                    .filter(|todo| todo.state != TodoState::Closed)
                    .map(|todo| Item::note(Section::Todos, Some(work.turn), self.describe(todo)))
                    .collect();
            }
        }
        self.carried_in(Section::Todos)
            .map(|bullet| Item::note(Section::Todos, Some(0), bullet))
            .collect()
    }

    fn describe(&self, todo: &Todo) -> String {
        let text = on_one_line(&self.redactor.redact(&todo.text));
        let mut description = start_of(&text, MAX_TODO_BYTES).into_owned();
        if todo.state == TodoState::Started {
            description += self.language.pick(" (started)", "（已开始）");
        }
        description
    }

    fn loose_ends(&self, reply: usize) -> Item {
        let parts = self
            .sentences_of(reply)
            .iter()
            .filter(|said| said.is_prose && leaves_open(said.text) && !is_question(said.text))
            .take(LOOSE_ENDS_PER_REPLY)
            .map(|sentence| Part::quoting(Voice::Assistant, sentence, 6.5))
            .collect();
        Item::new(Section::Todos, Some(self.turns[reply]), parts)
    }
}
