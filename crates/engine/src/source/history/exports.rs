//! Reads the JSON that messengers export: lists of records that each have a sender, a text and a time.
//!
//! Slack, Telegram, Discord, Teams, Google Chat and Messenger differ mainly in what they call those
//! three. Other data has such fields too, and would lose its other ones if it were read as a chat.
//! So the records must call themselves messages, or else hold nothing more than ids.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::message_dates::{is_date_field, is_named, written_day};
use super::messages::{claims_to_be_messages, malformed, unfenced};
use super::{Message, Role};
use crate::text::dates::{DayOrder, MessageDate, WrittenDay};
use crate::{Error, mend_surrogates};

type Record = Map<String, Value>;

/// Each list has plain names, as [`is_named`] takes them, with the most telling first.
const SENDER_FIELDS: &[&str] = &[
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
const TEXT_FIELDS: &[&str] = &[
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
/// Telegram keeps the messages of a whole account this deep: in `chats`, `list`, a chat and `messages`.
const MAX_LIST_DEPTH: usize = 4;
/// The start of the text is enough to tell whether it is worth parsing.
const SNIFFED_BYTES: usize = 64 << 10;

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
    let mut export = Export::default();
    export.gather(&documents, None, 0);
    if export.chats.is_empty() {
        return Ok(None);
    }
    let mut messages = Vec::new();
    for chat in &export.chats {
        let title = chat.title.filter(|_| export.chats.len() > 1);
        messages.extend(export.messages_of(chat, title));
    }
    Ok(Some(messages))
}

fn may_have_senders(json: &str) -> bool {
    let start = &json[..json.floor_char_boundary(SNIFFED_BYTES)];
    start
        .split('"')
        .any(|word| word.len() <= 16 && SENDER_FIELDS.iter().any(|name| is_named(word, name)))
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
    /// Finds the chats in `list`, or within its items. `owner` is the object whose `messages` the list is.
    fn gather(&mut self, list: &'a [Value], owner: Option<&'a Record>, depth: usize) {
        let records: Vec<&Record> = list.iter().filter_map(Value::as_object).collect();
        for record in &records {
            let id = record
                .get("user")
                .or(record.get("id"))
                .and_then(Value::as_str);
            let name = record
                .get("user_profile")
                .or(record.get("profile"))
                .or(record.get("real_name"));
            self.names.extend(id.zip(name.and_then(name_in)));
        }
        let is_message = |record: &Record| {
            let is_declared = owner.is_some()
                || record
                    .get("type")
                    .and_then(Value::as_str)
                    .is_some_and(|kind| is_named(kind, "message"))
                || field(record, &["messagetype"]).is_some();
            let Some(sender) = field(record, SENDER_FIELDS).and_then(name_in) else {
                return false;
            };
            let has_role = Role::from_name(sender).is_some();
            // A `name` with a `value` or a `msg` is a measurement or a log's line.
            let is_data =
                !has_role && (record.contains_key("name") || record.contains_key("value"));
            let is_plain_message = holds_nothing_else(record) && !is_data;
            text_of(record).is_some()
                && (has_role || day_of(record).is_some())
                && (is_declared || is_plain_message)
        };
        // One object alone may be data of any kind.
        let is_list = depth > 0 || records.len() > 1;
        if is_list && records.iter().filter(|record| is_message(record)).count() * 2 > list.len() {
            let title =
                owner.and_then(|owner| name_in(field(owner, &["name", "title", "channel"])?));
            match self
                .chats
                .last_mut()
                .filter(|last| title.is_some() && last.title == title)
            {
                Some(same_chat) => same_chat.records.extend(records),
                None => self.chats.push(Chat { title, records }),
            }
        } else if depth < MAX_LIST_DEPTH {
            for item in list {
                self.gather_within(item, depth + 1);
            }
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
        if record.contains_key("ts") {
            text = self.without_slack_markup(&text);
        }
        if record.contains_key("timestamp_ms") {
            (sender, text) = (as_utf8(sender), as_utf8(text));
        }
        if text.trim().is_empty() {
            field(record, MEDIA_FIELDS)
                .filter(|media| media.as_array().is_none_or(|list| !list.is_empty()))?;
            text = "[attachment]".to_owned();
        }
        let role = Role::from_name(&sender);
        let name = role.is_none().then_some(sender);
        Some(Message {
            role: role.or(Some(Role::User)),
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

fn is_any_of(field: &str, plain_names: &[&str]) -> bool {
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

/// Telegram gives a text with links or formatting as a list of pieces, and Teams puts it in an object.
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

fn holds_nothing_else(record: &Record) -> bool {
    record.keys().all(|field| {
        let is_id = field == "id" || field.ends_with("_id") || field.ends_with("Id");
        is_id
            || is_date_field(field)
            || is_any_of(field, SENDER_FIELDS)
            || is_any_of(field, TEXT_FIELDS)
    })
}

/// Messenger and the APIs of Slack and Teams give the newest message first.
fn is_newest_first(records: &[&Record], messages: &[Message<'_>]) -> bool {
    let unix_time = |record: &&Record| {
        let time = field(record, &["ts", "timestampms", "timestamp"])?;
        time.as_f64().or_else(|| time.as_str()?.parse().ok())
    };
    if let Some((first, last)) = records
        .first()
        .and_then(unix_time)
        .zip(records.last().and_then(unix_time))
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
