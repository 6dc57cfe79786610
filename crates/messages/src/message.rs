//! A message that is not yet in any language, and the ways to join and show one.

use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign};

use fluent_bundle::FluentArgs;
use serde::{Serialize, Serializer};

use crate::{Argument, File, Locale, SavedMessage};

/// Something that TOMC says. `+` puts one sentence after another, and the default is empty.
///
/// It displays and serializes as English, which is what models and programs read. A door shows it
/// to a person with [`Self::text`].
#[derive(Clone)]
pub struct Message(Form);

#[derive(Clone)]
enum Form {
    Entry(Box<Entry>),
    Verbatim(Box<str>),
    Saved(Box<SavedMessage>),
    Joined(Joint, Box<[Message]>),
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) file: &'static File,
    pub(crate) id: &'static str,
    pub(crate) arguments: Vec<(&'static str, Argument)>,
}

/// What stands between the parts of a message.
#[derive(Clone, Copy)]
enum Joint {
    Sentences,
    Clauses,
    Statements,
    List,
    Lines,
}

/// Who a message is shown to.
#[derive(Clone, Copy)]
pub(crate) struct Reader {
    pub(crate) locale: Locale,
    pub(crate) door: Door,
}

/// Where a message is read, which decides what its advice may name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Door {
    /// A model or a program reads it, and knows the tools and their arguments.
    Protocol,
    Terminal,
    Window,
}

impl Reader {
    const MODEL: Self = Self {
        locale: Locale::English,
        door: Door::Protocol,
    };

    pub(crate) const fn at_terminal(locale: Locale) -> Self {
        Self {
            locale,
            door: Door::Terminal,
        }
    }

    fn in_window(locale: Locale) -> Self {
        Self {
            locale,
            door: Door::Window,
        }
    }
}

impl Message {
    pub(crate) fn of_entry(entry: Entry) -> Self {
        Self(Form::Entry(Box::new(entry)))
    }

    /// Text that is the same in every language: a name, a path, or what another program said.
    pub fn verbatim(text: impl fmt::Display) -> Self {
        Self(Form::Verbatim(text.to_string().into()))
    }

    /// Whole sentences, one after another.
    pub fn sentences(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Joint::Sentences, parts)
    }

    /// Parts of one sentence: `a, b` or `甲，乙`.
    pub fn clauses(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Joint::Clauses, parts)
    }

    /// Parts of one sentence that have commas of their own: `a; b` or `甲；乙`.
    pub fn statements(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Joint::Statements, parts)
    }

    /// Items of a list: `a, b` or `甲、乙`.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Joint::List, items)
    }

    /// A list of names, which are not translated.
    pub fn names(names: impl IntoIterator<Item = impl fmt::Display>) -> Self {
        Self::list(names.into_iter().map(Self::verbatim))
    }

    /// Each part on a line of its own. An empty part gives an empty line.
    pub fn lines(lines: impl IntoIterator<Item = Self>) -> Self {
        Self(Form::Joined(Joint::Lines, lines.into_iter().collect()))
    }

    fn joined(joint: Joint, parts: impl IntoIterator<Item = Self>) -> Self {
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        Self(Form::Joined(joint, parts.collect()))
    }

    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        match &self.0 {
            Form::Entry(_) | Form::Saved(_) => false,
            Form::Verbatim(text) => text.is_empty(),
            Form::Joined(_, parts) => parts.is_empty(),
        }
    }

    /// The text for a person at a terminal.
    pub fn text(&self, locale: Locale) -> String {
        self.render(Reader::at_terminal(locale))
    }

    /// The text for a person who uses the window or the tray.
    pub fn window_text(&self, locale: Locale) -> String {
        self.render(Reader::in_window(locale))
    }

    pub(crate) fn render(&self, reader: Reader) -> String {
        match &self.0 {
            Form::Entry(entry) => entry.render(reader),
            Form::Verbatim(text) => text.to_string(),
            Form::Saved(saved) => saved.text(reader).to_owned(),
            Form::Joined(joint, parts) => joint.render(parts, reader),
        }
    }
}

impl Entry {
    fn render(&self, reader: Reader) -> String {
        let values: FluentArgs = self
            .arguments
            .iter()
            .map(|(name, argument)| (*name, argument.value(reader)))
            .collect();
        let text = self.file.format(self.id, &values, reader);
        text.unwrap_or_else(|| self.id.to_owned())
    }
}

impl Joint {
    fn render(self, parts: &[Message], reader: Reader) -> String {
        let mut texts: Vec<String> = parts.iter().map(|part| part.render(reader)).collect();
        let separator = match (self, reader.locale) {
            (Self::Lines, _) => return texts.join("\n"),
            (Self::Sentences, Locale::English) => " ",
            (Self::Sentences, Locale::Chinese) => "",
            (Self::Clauses | Self::List, Locale::English) => ", ",
            (Self::Clauses, Locale::Chinese) => "，",
            (Self::Statements, Locale::English) => "; ",
            (Self::Statements, Locale::Chinese) => "；",
            (Self::List, Locale::Chinese) => "、",
        };
        // An entry may say nothing in the window.
        texts.retain(|text| !text.is_empty());
        texts.join(separator)
    }
}

impl Default for Message {
    fn default() -> Self {
        Self::verbatim("")
    }
}

impl Add for Message {
    type Output = Self;

    fn add(self, next: Self) -> Self {
        Self::sentences([self, next])
    }
}

impl AddAssign for Message {
    fn add_assign(&mut self, next: Self) {
        *self = std::mem::take(self) + next;
    }
}

impl From<SavedMessage> for Message {
    fn from(saved: SavedMessage) -> Self {
        Self(Form::Saved(Box::new(saved)))
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.render(Reader::MODEL))
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.render(Reader::MODEL), formatter)
    }
}

/// An `io::Error` can carry a message, and gives it back when it is an argument.
impl std::error::Error for Message {}

/// Messages are compared by what they say in English.
impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        self.render(Reader::MODEL) == other.render(Reader::MODEL)
    }
}

impl Eq for Message {}

impl Ord for Message {
    fn cmp(&self, other: &Self) -> Ordering {
        self.render(Reader::MODEL).cmp(&other.render(Reader::MODEL))
    }
}

impl PartialOrd for Message {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

thread_local! {
    /// Serde passes no context to a value, so the reader is kept here while one is serialized.
    static SERIALIZED_FOR: Cell<Reader> = const { Cell::new(Reader::MODEL) };
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.render(SERIALIZED_FOR.get()))
    }
}

/// Runs `work`, within which every message serializes as [`Message::window_text`] gives it.
pub fn serialize_for_window<T>(locale: Locale, work: impl FnOnce() -> T) -> T {
    /// Puts the earlier reader back, even after a panic.
    struct Restore(Reader);

    impl Drop for Restore {
        fn drop(&mut self) {
            SERIALIZED_FOR.set(self.0);
        }
    }

    let _restore = Restore(SERIALIZED_FOR.replace(Reader::in_window(locale)));
    work()
}
