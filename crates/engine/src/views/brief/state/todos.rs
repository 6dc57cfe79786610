//! The open items of the assistant's to-do list.

use crate::source::transcript::{Todo, TodoState};
use crate::text::{on_one_line, start_of};
use crate::views::brief::page::ground::Ground;
use crate::views::brief::page::offers::{Offers, Part};
use crate::views::brief::page::section::Section;
use crate::views::brief::talk::Talk;

/// A longer to-do is a whole plan, and only its start is shown.
const MAX_TODO_BYTES: usize = 400;

/// Offers the open items of the newest list, or if this chat made none, those of an earlier brief.
pub(super) fn offer(talk: &Talk, offers: &mut Offers<'_>) {
    let lines: Vec<String> = match &talk.todos {
        Some(list) => {
            let open = list.iter().filter(|todo| todo.state != TodoState::Closed);
            open.map(|todo| describe(talk, todo)).collect()
        }
        None => talk
            .carried
            .texts_in(Section::Todos)
            .map(on_one_line)
            .collect(),
    };
    for line in lines {
        offers.add_note(Section::Todos, Part::note(line, Ground::Todo, 0.0));
    }
}

fn describe(talk: &Talk, todo: &Todo) -> String {
    let text = on_one_line(&talk.redactor.redact(&todo.text));
    let mut description = start_of(&text, MAX_TODO_BYTES).into_owned();
    if todo.state == TodoState::Started {
        description += talk.language.pick(" (started)", "（已开始）");
    }
    description
}
