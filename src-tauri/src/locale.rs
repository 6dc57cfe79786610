//! The tray's words. Its labels are the window's, and its messages are the catalogue's.

use std::sync::LazyLock;

use serde_json::Value;
use tauri::{AppHandle, Manager};
use tomc_messages::{Locale as Language, Message, figure};

use crate::desktop::Desktop;

static ENGLISH: LazyLock<Value> =
    LazyLock::new(|| parse(include_str!("../../ui/src/locales/en.json")));
static CHINESE: LazyLock<Value> =
    LazyLock::new(|| parse(include_str!("../../ui/src/locales/zh.json")));

fn parse(json: &str) -> Value {
    serde_json::from_str(json).expect("locales are valid")
}

/// The texts of one language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Locale(Language);

impl Locale {
    /// The language that the user chose, or else the system's.
    pub(crate) fn of(handle: &AppHandle) -> Self {
        Self(tomc::current_locale(&handle.state::<Desktop>().app))
    }

    /// The text at a key such as `tray.open`.
    pub(crate) fn text(self, key: &str) -> String {
        let mut words: &Value = match self.0 {
            Language::English => &ENGLISH,
            Language::Chinese => &CHINESE,
        };
        for part in key.split('.') {
            words = &words[part];
        }
        words.as_str().unwrap_or(key).to_owned()
    }

    pub(crate) fn text_with_tokens(self, key: &str, tokens: usize) -> String {
        self.text(key)
            .replace("{{tokens, number}}", &figure(tokens))
    }

    pub(crate) fn message(self, message: &Message) -> String {
        message.window_text(self.0)
    }
}
