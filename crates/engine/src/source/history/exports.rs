//! Reads the JSON that messengers export: lists of records that each have a sender, a text and a
//! time.
//!
//! Slack, Telegram, Discord, Teams, Google Chat and Messenger differ mainly in what they call those
//! three. Other data has such fields too, and would lose its other ones if it were read as a chat.
//! So the records must call themselves messages, or else hold nothing more than ids.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::message_dates::{is_date_field, is_named, written_day};
use super::messages::{claims_to_be_messages, malformed, unfenced};
use super::{Message, Role};
use crate::error::Error;
use crate::text::dates::{DayOrder, MessageDate, WrittenDay};
use crate::text::json::mend_surrogates;

type Record = Map<String, Value>;

/// Each list has plain names, as [`is_named`] takes them, with the most telling first.
pub(super) const SENDER_FIELDS: &[&str] = &[
    "userprofile",
    "sendername",
    "from",
    "sender",
    "author",
    "speaker",
    "creator",
    "actor",
    "nickname",
    "username",
    "user",
    "botprofile",
    "role",
    "name",
];
const NAME_FIELDS: &[&str] = &[
    "realname",
    "displayname",
    "nickname",
    "name",
    "username",
    "user",
    "role",
    "id",
];
pub(super) const TEXT_FIELDS: &[&str] = &[
    "text", "content", "body", "message", "msg", "parts", "value",
];
/// These say what a message with no text was.
const MEDIA_FIELDS: &[&str] = &[
    "photo",
    "photos",
    "file",
    "files",
    "attachments",
    "videos",
    "sticker",
    "poll",
];
/// This stands for a picture, a file or the like in a message.
pub const ATTACHMENT: &str = "[attachment]";
/// Telegram keeps the messages of a whole account this deep: in `chats`, `list`, a chat and
/// `messages`.
const MAX_LIST_DEPTH: usize = 4;
/// The start of the text is enough to tell whether it is worth parsing.
const SNIFFED_BYTES: usize = 64 << 10;
/// No field that names a sender is longer, so longer strings are not compared.
const MAX_FIELD_BYTES: usize = 16;

/// The messages of a messenger's JSON export, oldest first; `None` for any other text.
pub fn parse_export(input: &str) -> Result<Option<Vec<Message<'static>>>, Error> {
    let json = unfenced(input.trim_start_matches('\u{feff}')).trim_start();
    if !json.starts_with(['[', '{']) || !may_have_senders(json) || claims_to_be_messages(json) {
        return Ok(None);
    }
    let parse = |json: &str| {
        serde_json::Deserializer::from_str(json)
            .into_iter()
            .collect::<Result<Vec<Value>, _>>()
    };
    let documents = match parse(json).or_else(|_| parse(&mend_surrogates(json))) {
        Ok(documents) => documents,
        Err(error) if is_broken_export(json, &error) => return Err(malformed(&error)),
        Err(_) => return Ok(None),
    };
    Ok(messages_in(&documents))
}

/// The messages of every chat in `documents`, if there is one.
pub(super) fn messages_in(documents: &[Value]) -> Option<Vec<Message<'static>>> {
    let mut export = Export::default();
    export.gather(documents, None, 0);
    if export.chats.is_empty() {
        return None;
    }
    let mut messages = Vec::new();
    for chat in &export.chats {
        // A title is needed only to tell one chat from another.
        let title = if export.chats.len() > 1 {
            chat.title
        } else {
            None
        };
        messages.extend(export.messages_of(chat, title));
    }
    Some(messages)
}

/// This quick test spares most JSON from being parsed.
fn may_have_senders(json: &str) -> bool {
    let start = &json[..json.floor_char_boundary(SNIFFED_BYTES)];
    start
        .split('"')
        .any(|word| word.len() <= MAX_FIELD_BYTES && is_any_of(word, SENDER_FIELDS))
}

/// Tells an export that is cut off or mistyped from a note that only begins with some JSON.
fn is_broken_export(json: &str, error: &serde_json::Error) -> bool {
    let has_messages =
        json.contains(r#""type": "message""#) || json.contains(r#""type":"message""#);
    let is_one_list = json.starts_with('[') && json.trim_end().ends_with(']');
    has_messages && (error.is_eof() || is_one_list)
}

struct Chat<'a> {
    title: Option<&'a str>,
    records: Vec<&'a Record>,
}

#[derive(Default)]
struct Export<'a> {
    chats: Vec<Chat<'a>>,
    /// Slack gives people by id, and their names in some messages or in a list of users.
    names: FxHashMap<&'a str, &'a str>,
}

impl<'a> Export<'a> {
    /// Finds the chats in `list`, or within its items. `owner` is the object whose `messages` the
    /// list is.
    fn gather(&mut self, list: &'a [Value], owner: Option<&'a Record>, depth: usize) {
        let records: Vec<&Record> = list.iter().filter_map(Value::as_object).collect();
        for record in &records {
            self.learn_name(record);
        }
        // One object alone may be data of any kind.
        let is_list = depth > 0 || records.len() > 1;
        let messages = records.iter().filter(|record| is_message(record, owner));
        if is_list && messages.count() * 2 > list.len() {
            let title =
                owner.and_then(|owner| name_in(field(owner, &["name", "title", "channel"])?));
            match self.chats.last_mut() {
                Some(last) if title.is_some() && last.title == title => {
                    last.records.extend(records)
                }
                _ => self.chats.push(Chat { title, records }),
            }
        } else if depth < MAX_LIST_DEPTH {
            for item in list {
                self.gather_within(item, depth + 1);
            }
        }
    }

    /// Notes which name goes with a user's id, if the record gives both.
    fn learn_name(&mut self, record: &'a Record) {
        let id = record.get("user").or(record.get("id"));
        let profile = ["user_profile", "profile", "real_name"]
            .into_iter()
            .find_map(|field| record.get(field));
        if let Some(id) = id.and_then(Value::as_str)
            && let Some(name) = profile.and_then(name_in)
        {
            self.names.insert(id, name);
        }
    }

    fn gather_within(&mut self, item: &'a Value, depth: usize) {
        match item {
            Value::Array(list) if depth == 1 => self.gather(list, None, depth),
            Value::Object(owner) => {
                if let Some(Value::Array(list)) =
                    field(owner, &["messages", "conversations", "value"])
                {
                    self.gather(list, Some(owner), depth);
                } else if let Some(Value::Array(chats)) =
                    owner.get("chats").map(|chats| &chats["list"])
                {
                    self.gather(chats, None, depth);
                }
            }
            _ => {}
        }
    }

    fn messages_of(&self, chat: &Chat<'a>, title: Option<&str>) -> Vec<Message<'static>> {
        let days: Vec<Option<WrittenDay>> =
            chat.records.iter().map(|record| day_of(record)).collect();
        let order = DayOrder::of(days.iter().flatten().copied());
        let dates = days
            .into_iter()
            .map(|day| day.map_or(MessageDate::NotGiven, |day| order.read(day)));
        let mut messages: Vec<Message<'static>> = chat
            .records
            .iter()
            .zip(dates)
            .filter_map(|(record, date)| self.message(record, date))
            .collect();
        if is_newest_first(&chat.records, &messages) {
            messages.reverse();
        }
        if let Some((title, first)) = title.zip(messages.first()) {
            messages.insert(
                0,
                Message {
                    date: first.date,
                    text: format!("# {title}").into(),
                    ..Message::note("")
                },
            );
        }
        messages
    }

    fn message(&self, record: &'a Record, date: MessageDate) -> Option<Message<'static>> {
        let sender = field(record, SENDER_FIELDS)
            .and_then(name_in)
            .unwrap_or("unknown");
        let mut sender = self.names.get(sender).copied().unwrap_or(sender).to_owned();
        let mut text = text_of(record).unwrap_or_default();
        // Only Slack has this field, and only Messenger and Instagram have the next.
        if record.contains_key("ts") {
            text = self.without_slack_markup(&text);
        }
        if record.contains_key("timestamp_ms") {
            sender = as_utf8(sender);
            text = as_utf8(text);
        }
        if text.trim().is_empty() {
            let media = field(record, MEDIA_FIELDS)?;
            if media.as_array().is_some_and(Vec::is_empty) {
                return None;
            }
            text = ATTACHMENT.to_owned();
        }
        let (role, name) = match Role::from_name(&sender) {
            Some(role) => (role, None),
            None => (Role::User, Some(sender)),
        };
        Some(Message {
            role: Some(role),
            name,
            date,
            text: text.into(),
        })
    }

    /// Slack writes a mention as `<@U024BE7LH>`, and escapes three characters.
    fn without_slack_markup(&self, text: &str) -> String {
        let mut parts = text.split("<@");
        let mut plain = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part
                .split_once('>')
                .and_then(|(id, rest)| Some((self.names.get(id)?, rest)))
            {
                Some((name, rest)) => plain.extend(["@", name, rest]),
                None => plain.extend(["<@", part]),
            }
        }
        plain
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&")
    }
}

/// Whether a record is a message. `owner` is the object that lists it among its `messages`, if any.
fn is_message(record: &Record, owner: Option<&Record>) -> bool {
    let Some(sender) = field(record, SENDER_FIELDS).and_then(name_in) else {
        return false;
    };
    let kind = record.get("type").and_then(Value::as_str);
    let is_declared = owner.is_some()
        || kind.is_some_and(|kind| is_named(kind, "message"))
        || field(record, &["messagetype"]).is_some();
    let has_role = Role::from_name(sender).is_some();
    // A `name` with a `value` or a `msg` is a measurement or a log's line.
    let is_data = !has_role && (record.contains_key("name") || record.contains_key("value"));
    let is_plain_message = holds_nothing_else(record) && !is_data;
    text_of(record).is_some()
        && (has_role || day_of(record).is_some())
        && (is_declared || is_plain_message)
}

/// The first of the named fields that has a value.
fn field<'a>(record: &'a Record, plain_names: &[&str]) -> Option<&'a Value> {
    let with_name = |name: &&str| {
        record
            .iter()
            .find(|(field, value)| is_named(field, name) && !value.is_null())
    };
    plain_names
        .iter()
        .find_map(with_name)
        .map(|(_, value)| value)
}

pub(super) fn is_any_of(field: &str, plain_names: &[&str]) -> bool {
    plain_names.iter().any(|name| is_named(field, name))
}

fn name_in(sender: &Value) -> Option<&str> {
    match sender {
        Value::String(name) if !name.trim().is_empty() => Some(name),
        Value::Object(person) => NAME_FIELDS
            .iter()
            .find_map(|name| name_in(field(person, &[name])?)),
        _ => None,
    }
}

fn day_of(record: &Record) -> Option<WrittenDay> {
    written_day(
        record
            .iter()
            .filter(|(field, _)| !is_any_of(field, TEXT_FIELDS)),
    )
}

/// Telegram gives a text with links or formatting as a list of pieces, and Teams puts it in an
/// object.
fn text_of(record: &Record) -> Option<String> {
    fn text_in(value: &Value) -> Option<String> {
        match value {
            Value::String(text) => Some(text.clone()),
            Value::Array(pieces) => Some(pieces.iter().filter_map(text_in).collect()),
            Value::Object(piece) => {
                let text = text_of(piece)?;
                let link = piece.get("href").and_then(Value::as_str);
                Some(link.map_or(text.clone(), |link| format!("{text} ({link})")))
            }
            _ => None,
        }
    }
    text_in(field(record, TEXT_FIELDS)?)
}

/// Whether a record has only a sender, a text, a time and ids, so that nothing is lost in reading
/// it as a message.
fn holds_nothing_else(record: &Record) -> bool {
    record.keys().all(|field| {
        is_id_field(field)
            || is_date_field(field)
            || is_any_of(field, SENDER_FIELDS)
            || is_any_of(field, TEXT_FIELDS)
    })
}

pub(super) fn is_id_field(field: &str) -> bool {
    field == "id" || field.ends_with("_id") || field.ends_with("Id")
}

/// Messenger and the APIs of Slack and Teams give the newest message first.
fn is_newest_first(records: &[&Record], messages: &[Message<'_>]) -> bool {
    let unix_time = |record: &&Record| {
        let time = field(record, &["ts", "timestampms", "timestamp"])?;
        time.as_f64().or_else(|| time.as_str()?.parse().ok())
    };
    if let Some(first) = records.first().and_then(unix_time)
        && let Some(last) = records.last().and_then(unix_time)
    {
        return first > last;
    }
    let mut days = messages.iter().filter_map(|message| message.date.day());
    days.next()
        .zip(days.next_back())
        .is_some_and(|(first, last)| first > last)
}

/// Messenger and Instagram write each byte of a text's UTF-8 as a character of its own.
fn as_utf8(text: String) -> String {
    let bytes: Option<Vec<u8>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
    bytes
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .unwrap_or(text)
}
