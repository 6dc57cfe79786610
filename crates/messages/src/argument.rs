//! The values that a message can take as arguments.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use fluent_bundle::FluentValue;

use crate::message::Reader;
use crate::{Message, SavedMessage, message};

/// A value in a message. Text is put in as it is, and is never read as Fluent.
#[derive(Debug, Clone)]
pub enum Argument {
    Text(String),
    Number(f64),
    /// It is shown in the language of the message around it.
    Message(Message),
}

impl Argument {
    pub(crate) fn value(&self, reader: Reader) -> FluentValue<'_> {
        match self {
            Self::Text(text) => text.as_str().into(),
            Self::Number(number) => (*number).into(),
            Self::Message(message) => message.render(reader).into(),
        }
    }
}

/// A type that [`message!`] takes as an argument.
pub trait ToArgument {
    fn to_argument(&self) -> Argument;
}

impl<T: ToArgument + ?Sized> ToArgument for &T {
    fn to_argument(&self) -> Argument {
        T::to_argument(self)
    }
}

impl ToArgument for Message {
    fn to_argument(&self) -> Argument {
        Argument::Message(self.clone())
    }
}

impl ToArgument for SavedMessage {
    fn to_argument(&self) -> Argument {
        Argument::Message(self.clone().into())
    }
}

impl ToArgument for Path {
    fn to_argument(&self) -> Argument {
        self.display().to_argument()
    }
}

impl ToArgument for PathBuf {
    fn to_argument(&self) -> Argument {
        self.display().to_argument()
    }
}

/// The system's own words are kept, and a common cause is also named in the reader's language.
impl ToArgument for io::Error {
    fn to_argument(&self) -> Argument {
        if let Some(message) = self.get_ref().and_then(|own| own.downcast_ref::<Message>()) {
            return message.to_argument();
        }
        let error = self.to_string();
        Argument::Message(match self.kind() {
            ErrorKind::NotFound => message!(system.not_found, error),
            ErrorKind::PermissionDenied => message!(system.permission_denied, error),
            ErrorKind::StorageFull => message!(system.storage_full, error),
            ErrorKind::ReadOnlyFilesystem => message!(system.read_only_disk, error),
            ErrorKind::NotADirectory => message!(system.not_a_folder, error),
            ErrorKind::AddrInUse => message!(system.address_in_use, error),
            _ => Message::verbatim(error),
        })
    }
}

macro_rules! as_text {
    ($($kind:ty),+) => {$(
        impl ToArgument for $kind {
            fn to_argument(&self) -> Argument {
                Argument::Text(self.to_string())
            }
        }
    )+};
}

macro_rules! as_number {
    ($($kind:ty),+) => {$(
        impl ToArgument for $kind {
            fn to_argument(&self) -> Argument {
                Argument::Number(*self as f64)
            }
        }
    )+};
}

// An entry chooses by a `bool` with the variants `[true]` and `*[false]`.
as_text!(
    str,
    String,
    Cow<'_, str>,
    char,
    bool,
    f64,
    std::path::Display<'_>
);
as_number!(u8, u16, u32, u64, usize, i32, i64);
