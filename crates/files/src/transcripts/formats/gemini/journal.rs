//! Replays a chat's journal of messages and of changes to them.
//!
//! The client takes a turn out of the model's history when it fails or is compressed. Such a turn
//! is still part of the chat as the user knows it, and stays.

use std::mem::take;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use tomc_engine::{Event, Step};

use super::message::{MessageReader, is_acknowledgement, own_words, summary_in};
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::{items, non_blank, str_of, texts, time};
use crate::transcripts::token_uses::{TokenUses, sum_of, with_cache_in_input};

#[derive(Default)]
pub(super) struct Journal {
    id: Option<String>,
    title: Option<String>,
    is_subagent: bool,
    /// Each message's events, by its id.
    messages: IndexMap<String, Vec<Event>>,
    /// A summary has just been written, and the removal that follows takes nothing from the chat as
    /// the user knows it.
    is_compressing: bool,
    /// The messages that the latest rewind took, which an error that comes next gives back.
    rewound: IndexMap<String, Vec<Event>>,
    /// The id of the request whose turn has just failed. The client may try it again.
    failed_request: Option<String>,
    reader: MessageReader,
    token_uses: TokenUses,
}

impl Journal {
    pub(super) fn new(project: Option<String>) -> Self {
        Self {
            reader: MessageReader::new(project),
            ..Self::default()
        }
    }

    pub(super) fn write_into(self, chat: &mut TranscriptBuilder) {
        chat.header.id = self.id;
        chat.header.title = self.title;
        chat.header.is_subagent = self.is_subagent;
        chat.header.folder = self.reader.project;
        chat.token_uses = self.token_uses;
        for event in self.messages.into_values().flatten() {
            chat.push_event(event);
        }
    }

    pub(super) fn take_record(&mut self, record: &Value) {
        if let Some(id) = record["$rewindTo"].as_str() {
            self.rewind_to(self.messages.get_index_of(id).unwrap_or(0));
        } else if let Some(patch) = record.get("$patch") {
            self.patch_text(patch);
            for update in items(&patch["updates"]) {
                self.patch_text(update);
            }
            self.remove_and_reorder(&patch["removeIds"], &patch["orderIds"]);
        } else if record.get("type").is_some() {
            self.put_message(record);
        } else {
            self.set_fields(record.get("$set").unwrap_or(record));
        }
    }

    /// The same record serves for the user's rewind and for the rollback of a failed turn. A
    /// rollback takes at most one request, and no finished reply to it.
    fn rewind_to(&mut self, index: usize) {
        let taken = self.messages.split_off(index);
        let steps = || taken.values().flatten().map(|event| &event.step);
        let requests = steps().filter(|step| matches!(step, Step::User(_))).count();
        let is_answered = matches!(steps().next_back(), Some(Step::Assistant(_)));
        if requests <= 1 {
            self.rewound = taken;
            if !is_answered {
                self.give_back_rewound();
            }
        }
    }

    fn give_back_rewound(&mut self) {
        if let Some((id, _)) = self.rewound.first() {
            self.failed_request = Some(id.clone());
        }
        self.messages.append(&mut self.rewound);
    }

    /// Adds a message, or replaces the one with its id.
    fn put_message(&mut self, message: &Value) {
        self.take_tokens(message);
        let events = self.reader.events_of(message);
        if message["type"] == "error" || first_step(&events) == Some(&Step::Interrupted) {
            self.give_back_rewound();
        }
        self.rewound.clear();
        match first_step(&events) {
            Some(Step::Summary(_)) => self.is_compressing = true,
            Some(request @ Step::User(_)) => self.forget_first_try(request),
            _ if is_acknowledgement(message) => self.take_last_for_summary(),
            _ => {}
        }
        let id = non_blank(&message["id"]).unwrap_or_else(|| self.messages.len().to_string());
        self.messages.insert(id, events);
    }

    fn take_tokens(&mut self, message: &Value) {
        let tokens = &message["tokens"];
        let counts = with_cache_in_input(
            sum_of(tokens, &["input", "tool"]),
            sum_of(tokens, &["cached"]),
            sum_of(tokens, &["output", "thoughts"]),
        );
        let (at, model) = (time(&message["timestamp"]), message["model"].as_str());
        self.token_uses
            .record(str_of(&message["id"]), at, model, counts);
    }

    /// A request that is sent again after it failed counts once.
    fn forget_first_try(&mut self, request: &Step) {
        if let Some(id) = self.failed_request.take()
            && let Some(events) = self.messages.get_mut(&id)
            && first_step(events) == Some(request)
        {
            events.clear();
        }
    }

    /// What the model acknowledges in the client's set words is a summary, however it opens.
    fn take_last_for_summary(&mut self) {
        let last = self
            .messages
            .last_mut()
            .and_then(|(_, events)| events.first_mut());
        if let Some(event) = last
            && let Step::User(text) = &event.step
        {
            event.step = Step::Summary(summary_in(text).to_owned());
            self.is_compressing = true;
        }
    }

    /// The turns that a compression keeps come again after its summary, under new ids.
    fn forget_repeated_turns(&mut self) {
        let is_summary = |events: &Vec<Event>| matches!(first_step(events), Some(Step::Summary(_)));
        let Some(summary) = self.messages.values().rposition(is_summary) else {
            return;
        };
        let (earlier, later) = self.messages.as_mut_slice().split_at_mut(summary + 1);
        for events in later.values_mut() {
            if earlier
                .values()
                .any(|known| first_step(known) == first_step(events))
            {
                events.clear();
            }
        }
    }

    fn set_fields(&mut self, fields: &Value) {
        self.id = non_blank(&fields["sessionId"]).or(self.id.take());
        self.title = non_blank(&fields["summary"]).or(self.title.take());
        self.is_subagent |= fields["kind"] == "subagent";
        if let Value::Array(messages) = &fields["messages"] {
            self.replace_messages(messages);
        }
    }

    fn replace_messages(&mut self, messages: &[Value]) {
        let mut earlier = take(&mut self.messages);
        for message in messages {
            self.put_message(message);
        }
        if take(&mut self.is_compressing) {
            // The turns that a compression keeps come again, perhaps under new ids.
            let is_known = |events: &[Event]| {
                earlier
                    .values()
                    .any(|known| first_step(known) == first_step(events))
            };
            self.messages.retain(|_, events| !is_known(events));
            earlier.append(&mut self.messages);
            self.messages = earlier;
        }
    }

    /// A patch to a tool's result only masks it, so a message's text is all that is taken.
    fn patch_text(&mut self, update: &Value) {
        let Some(content) = update.get("content") else {
            return;
        };
        let events = update["id"]
            .as_str()
            .and_then(|id| self.messages.get_mut(id));
        let Some(event) = events.and_then(|events| events.first_mut()) else {
            return;
        };
        match &mut event.step {
            Step::User(text) => *text = own_words(content),
            Step::Assistant(text) => *text = texts(content).concat(),
            _ => {}
        }
    }

    /// A message that both lists name stays, and one that the order leaves out stays after the
    /// one before it.
    fn remove_and_reorder(&mut self, removed_ids: &Value, ordered_ids: &Value) {
        if removed_ids.is_null() && ordered_ids.is_null() {
            return;
        }
        if take(&mut self.is_compressing) {
            self.forget_repeated_turns();
            return;
        }
        let mut removed = IndexSet::<&str>::from_iter(texts(removed_ids));
        let ordered = IndexSet::<&str>::from_iter(texts(ordered_ids));
        removed.retain(|id| !ordered.contains(id));
        // A rollback is written as a removal when something else has changed with it.
        let from_end = self.messages.keys().rev();
        let tail = from_end
            .take_while(|id| removed.contains(id.as_str()))
            .count();
        if tail > 0 && tail == removed.len() {
            self.rewind_to(self.messages.len() - tail);
        } else {
            self.messages.retain(|id, _| !removed.contains(id.as_str()));
        }
        let mut rank = None;
        let mut ranked: Vec<_> = take(&mut self.messages)
            .into_iter()
            .map(|message| {
                rank = ordered.get_index_of(message.0.as_str()).or(rank);
                (rank, message)
            })
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        self.messages = ranked.into_iter().map(|(_, message)| message).collect();
    }
}

fn first_step(events: &[Event]) -> Option<&Step> {
    events.first().map(|event| &event.step)
}
