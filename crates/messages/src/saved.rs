//! A message that outlives its process: it is stored, or passed to another one.

use serde::{Deserialize, Serialize};

use crate::message::{Door, Reader};
use crate::{Locale, Message};

/// A message as every reader would see it. It needs no catalogue, so it can still be shown after an
/// upgrade has changed or removed its entries.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum SavedMessage {
    Translated {
        en: Wordings,
        zh: Wordings,
    },
    /// Earlier releases stored only English.
    English(String),
}

/// A message in one language.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Wordings {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    in_window: Option<String>,
}

impl Wordings {
    fn of(message: &Message, locale: Locale) -> Self {
        let text = message.text(locale);
        let in_window = Some(message.window_text(locale)).filter(|other| *other != text);
        Self { text, in_window }
    }
}

impl SavedMessage {
    pub(crate) fn text(&self, reader: Reader) -> &str {
        let wordings = match (self, reader.locale) {
            (Self::English(text), _) => return text,
            (Self::Translated { en, .. }, Locale::English) => en,
            (Self::Translated { zh, .. }, Locale::Chinese) => zh,
        };
        match &wordings.in_window {
            Some(text) if reader.door == Door::Window => text,
            _ => &wordings.text,
        }
    }
}

impl From<Message> for SavedMessage {
    fn from(message: Message) -> Self {
        Self::Translated {
            en: Wordings::of(&message, Locale::English),
            zh: Wordings::of(&message, Locale::Chinese),
        }
    }
}
