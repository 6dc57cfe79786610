//! Reads a table with a time, a sender and a text column as a chat.
//!
//! Reviews and tickets have such columns too, and would lose their other ones. So the table must
//! have a column that only a messenger writes, or else hold nothing more than ids.

use serde_json::{Value, json};

use super::Message;
use super::exports::{ATTACHMENT, SENDER_FIELDS, TEXT_FIELDS, is_any_of, is_id_field, messages_in};
use super::message_dates::{is_date_field, is_named};
use crate::text::dates::{DateFault, MessageDate};

/// Each list has plain names, as [`is_named`] takes them. These come from the tools that export
/// WeChat's database.
const MESSENGER_COLUMNS: &[&str] = &["strcontent", "issender", "msgsvrid", "消息id"];
/// A remark is the name that the user gave a contact, and WeChat shows it before any other.
const MESSENGER_NAME_COLUMNS: &[&str] = &["remark", "备注"];
/// These are read besides the fields of a JSON export.
const SENDER_COLUMNS: &[&str] = &["昵称", "发送人", "发送者", "talker"];
const TEXT_COLUMNS: &[&str] = &["strcontent", "内容", "消息"];
/// This has the user's own day, where the Unix time beside it gives the day in UTC.
const LOCAL_TIME_COLUMN: &str = "strtime";
/// A `name` or a `value` belongs to a measurement more often than to a message.
const DATA_COLUMNS: &[&str] = &["name", "value"];
/// WeChat describes a picture or a sticker in XML that starts in one of these ways.
const ATTACHMENT_OPENINGS: [&str; 2] = ["<msg", "<?xml"];

/// Where a table of messages has each thing. A list has the most telling column first.
#[derive(Debug)]
pub struct ChatColumns {
    times: Vec<usize>,
    senders: Vec<usize>,
    text: usize,
    /// This column holds 1 for the user's own messages.
    own_mark: Option<usize>,
    is_from_messenger: bool,
}

impl ChatColumns {
    /// Reads a table's header, if it is that of a chat.
    pub fn of(header: &[&str]) -> Option<Self> {
        let named = |lists: &[&[&str]]| -> Vec<usize> {
            let names = lists.iter().copied().flatten();
            names
                .filter(|name| !DATA_COLUMNS.contains(name))
                .filter_map(|name| header.iter().position(|column| is_named(column, name)))
                .collect()
        };
        let is_from_messenger = header
            .iter()
            .any(|column| is_any_of(column, MESSENGER_COLUMNS));
        let mut times = named(&[&[LOCAL_TIME_COLUMN]]);
        times.extend((0..header.len()).filter(|&index| is_date_field(header[index])));
        let mut senders = named(&[SENDER_FIELDS, SENDER_COLUMNS]);
        if is_from_messenger {
            // Such a table has an account's id as its sender, so the names come first.
            let names = named(&[MESSENGER_NAME_COLUMNS, &["nickname"]]);
            senders = [names, senders].concat();
        }
        let columns = Self {
            times,
            senders,
            text: *named(&[TEXT_COLUMNS, TEXT_FIELDS]).first()?,
            own_mark: named(&[&["issender"]]).pop(),
            is_from_messenger,
        };
        let has_sender = !columns.senders.is_empty() || columns.own_mark.is_some();
        let is_chat = has_sender
            && !columns.times.is_empty()
            && (is_from_messenger || columns.leave_only_ids(header));
        is_chat.then_some(columns)
    }

    fn leave_only_ids(&self, header: &[&str]) -> bool {
        header.iter().enumerate().all(|(index, column)| {
            index == self.text
                || self.times.contains(&index)
                || self.senders.contains(&index)
                || is_id_field(column)
                || column.ends_with("ID")
        })
    }

    /// The messages in the rows under the header, oldest first, unless the rows have no dates.
    pub fn messages(&self, rows: &[Vec<String>]) -> Option<Vec<Message<'static>>> {
        let records: Vec<Value> = rows.iter().map(|row| self.record(row)).collect();
        let mut chat = json!({});
        chat["messages"] = Value::Array(records);
        let messages = messages_in(&[chat])?;
        // The times in the transcript of a recording are offsets, and no dates.
        let has_date = |message: &Message<'_>| {
            message.date != MessageDate::NotGiven
                && message.date != MessageDate::Unreadable(DateFault::Unrecognised)
        };
        (self.is_from_messenger || messages.iter().any(has_date)).then_some(messages)
    }

    /// A row as a JSON export would give it.
    fn record(&self, row: &[String]) -> Value {
        let cell = |index: usize| row.get(index).map_or("", |cell| cell.trim());
        let filled = |columns: &[usize]| -> Vec<&str> {
            let cells = columns.iter().map(|&index| cell(index));
            cells.filter(|cell| !cell.is_empty()).collect()
        };
        let sender = match filled(&self.senders).first() {
            Some(name) => name,
            None if self.own_mark.map(cell) == Some("1") => "me",
            None => "unknown",
        };
        let mut text = cell(self.text);
        let is_markup = ATTACHMENT_OPENINGS
            .iter()
            .any(|opening| text.starts_with(opening));
        if self.is_from_messenger && (text.is_empty() || is_markup) {
            text = ATTACHMENT;
        }
        // The day and the time of day may have a column each, so the second one is given too.
        let times = filled(&self.times);
        json!({"sender": sender, "text": text, "time": times.first(), "date": times.get(1)})
    }
}
