//! Decides under which days a chat is saved, so that an old one never passes for today's.

use std::collections::BTreeSet;

use super::{History, Kind, Message, Role, Turn, chat_log, lines, normalised};
use crate::error::Error;
use crate::read::speech::is_personal;
use crate::text::dates::{DateFault, DayOrder, MessageDate};
use crate::text::script::fold;
use crate::text::terms::is_stop_word;
use crate::text::tokens::is_common_noun;

/// In a conversation, at least one message in this many asks, exclaims or speaks of the people in
/// it.
const MESSAGES_PER_PERSONAL_ONE: usize = 20;

/// A text that is laid out as a messenger's export is.
#[derive(Debug)]
pub struct ChatText {
    messages: Vec<Message<'static>>,
    is_surely_an_export: bool,
}

impl ChatText {
    /// Reads `text` if it has the headers of a messenger's export.
    pub fn parse(text: &str) -> Option<Self> {
        // Most notes are spared the building of a history.
        let is_surely_an_export =
            chat_log::ChatLog::find(&lines::non_empty_lines(&normalised(text)))?
                .is_surely_an_export;
        let history = History::from_messages(&[Message::note(text)]).ok()?;
        Some(Self {
            messages: history
                .turns
                .iter()
                .filter_map(|turn| message_of_turn(&history, turn))
                .collect(),
            is_surely_an_export,
        })
    }

    /// Its messages, if it is surely a dated conversation. Messages have no time of day, which a
    /// diary, a timeline or a log in the same layout could not do without.
    pub fn into_conversation(self) -> Option<Vec<Message<'static>>> {
        (self.is_conversation() && !self.is_diary()).then_some(self.messages)
    }

    fn date_as_one_note(mut self) -> Result<MessageDate, Error> {
        let lacks_years = self
            .messages
            .iter()
            .any(|message| message.date.fault() == Some(DateFault::Incomplete));
        let opens_undated = self
            .messages
            .first()
            .is_none_or(|first| first.date == MessageDate::NotGiven);
        if opens_undated || (lacks_years && !self.is_conversation()) {
            return Ok(MessageDate::NotGiven);
        }
        settle_dates(&mut self.messages)?;
        let days = self
            .messages
            .iter()
            .filter_map(|message| message.date.day());
        Ok(MessageDate::from(days.max()))
    }

    /// Whether the names are mostly topics, such as "Lunch" and "Mood", and none answers another.
    fn is_diary(&self) -> bool {
        let is_answered = |pair: &[Message<'_>]| {
            pair[0].text.trim_end().ends_with(['?', '？']) && pair[0].name != pair[1].name
        };
        let names: BTreeSet<&str> = self
            .messages
            .iter()
            .filter_map(|message| message.name.as_deref())
            .collect();
        let topics = names.iter().filter(|name| is_topic(name)).count();
        topics * 2 > names.len() && !self.messages.windows(2).any(is_answered)
    }

    /// Whether a messenger wrote the text, or else people take turns, on given days, and speak as
    /// people do.
    fn is_conversation(&self) -> bool {
        if self.is_surely_an_export {
            return true;
        }
        let mut speakers: Vec<&str> = self
            .messages
            .iter()
            .filter_map(|message| message.name.as_deref())
            .collect();
        speakers.dedup();
        let turns = speakers.len();
        speakers.sort_unstable();
        speakers.dedup();
        let someone_returns = speakers.len() < turns;

        let is_spoken = |text: &str| {
            is_personal(text) || text.contains(['?', '？', '؟', '!', '！', '我', '你'])
        };
        let spoken = self
            .messages
            .iter()
            .filter(|message| is_spoken(&message.text))
            .count();
        let has_dates = self
            .messages
            .iter()
            .any(|message| message.date != MessageDate::NotGiven);
        someone_returns && has_dates && spoken * MESSAGES_PER_PERSONAL_ONE >= self.messages.len()
    }
}

/// The date of a note that holds the whole of `text`. For a chat, even of one message, that is the
/// day of its last message. A text that opens with words of the user's own has no date, whatever it
/// goes on to quote.
pub fn date_of_note(text: &str) -> Result<MessageDate, Error> {
    if let Some(chat) = ChatText::parse(text) {
        return chat.date_as_one_note();
    }
    let days = chat_log::days_if_opened_by_header(&lines::non_empty_lines(&normalised(text)));
    let order = DayOrder::of(days.iter().copied());
    let mut last_day = None;
    for (position, day) in (1..).zip(days) {
        match order.read(day) {
            MessageDate::Day(day) => last_day = last_day.max(Some(day)),
            // People leave the year out of a plan for the days ahead.
            MessageDate::NotGiven | MessageDate::Unreadable(DateFault::Incomplete) => {}
            MessageDate::Unreadable(fault) => {
                return Err(Error::UnreadableDate { position, fault });
            }
        }
    }
    Ok(last_day.into())
}

/// Whether what stands in a speaker's place is ordinary words, and no person's name.
fn is_topic(label: &str) -> bool {
    let label = fold(label);
    let is_ordinary = |word: &str| is_stop_word(word) || is_common_noun(word);
    label.split_whitespace().next().is_some_and(is_ordinary)
}

/// A turn as a message of its own, unless it holds nothing but a header.
fn message_of_turn(history: &History, turn: &Turn) -> Option<Message<'static>> {
    let first = turn
        .segments
        .clone()
        .find(|&segment| history.segments[segment].kind != Kind::Header)?;
    let name = turn
        .speaker
        .map(|speaker| history.speakers[speaker].clone());
    // A speaker with no role is a person.
    let role = match turn.role {
        None if name.is_some() => Some(Role::User),
        role => role,
    };
    let date = match turn.date_fault {
        Some(fault) => MessageDate::Unreadable(fault),
        None => MessageDate::from(turn.date),
    };
    let text = history.body_of(&(first..turn.segments.end)).to_owned();
    Some(Message {
        role,
        name,
        date,
        text: text.into(),
    })
}

/// Makes sure that no message of an old chat will be saved as if it had been said today.
///
/// A date that cannot be read is an error. A message with no date takes that of the message before
/// it, or at the start that of the first dated one. A chat with no dates at all is left as it is.
pub fn settle_dates(messages: &mut [Message<'_>]) -> Result<(), Error> {
    let mut latest = messages.iter().find_map(|message| message.date.day());
    for (position, message) in (1..).zip(messages) {
        match message.date {
            MessageDate::Day(day) => latest = Some(day),
            MessageDate::NotGiven => message.date = latest.into(),
            MessageDate::Unreadable(fault) => {
                return Err(Error::UnreadableDate { position, fault });
            }
        }
    }
    Ok(())
}
