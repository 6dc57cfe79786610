//! The tray's words, from the same files as the window's.

use std::sync::LazyLock;

use serde_json::Value;
use tauri::{AppHandle, Manager};
use tomc_ops::admin::settings::GetSettings;
use tomc_ops::core::settings::LanguageChoice;
use tomc_ops::{Error, Language, figure};

use crate::desktop::Desktop;

static ENGLISH: LazyLock<Value> =
    LazyLock::new(|| parse(include_str!("../../ui/src/locales/en.json")));
static CHINESE: LazyLock<Value> =
    LazyLock::new(|| parse(include_str!("../../ui/src/locales/zh.json")));

fn parse(json: &str) -> Value {
    serde_json::from_str(json).expect("locales are valid")
}

pub(crate) fn system_language() -> Language {
    if sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")) {
        Language::Chinese
    } else {
        Language::English
    }
}

/// The texts of one language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Locale(Language);

impl Locale {
    /// The language that the user chose, or else the system's.
    pub(crate) fn of(handle: &AppHandle) -> Self {
        let settings = handle.state::<Desktop>().run(GetSettings {});
        let language = match settings.map(|settings| settings.language) {
            Ok(LanguageChoice::En) => Language::English,
            Ok(LanguageChoice::Zh) => Language::Chinese,
            Ok(LanguageChoice::System) | Err(_) => system_language(),
        };
        Self(language)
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

    /// What to tell the user of an error. The texts are listed by the code's name in JSON.
    pub(crate) fn failure(self, error: &Error) -> String {
        let code = serde_json::json!(error.code);
        self.text(&format!("errors.{}", code.as_str().unwrap_or_default()))
    }
}
