//! The tray's words, from the same files as the window's.

use std::sync::LazyLock;

use serde_json::Value;
use tauri::{AppHandle, Manager};
use tomc_ops::admin::settings::GetSettings;
use tomc_ops::core::settings::LanguageChoice;
use tomc_ops::{Error, Language, figure};

use crate::desktop::Desktop;

static WORDS: LazyLock<[Value; 2]> = LazyLock::new(|| {
    [
        include_str!("../../ui/src/locales/en.json"),
        include_str!("../../ui/src/locales/zh.json"),
    ]
    .map(|json| serde_json::from_str(json).expect("locales are valid"))
});

pub(crate) fn system_language() -> Language {
    if sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")) {
        Language::Chinese
    } else {
        Language::English
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Locale(Language);

impl Locale {
    pub(crate) fn of(handle: &AppHandle) -> Self {
        Self(
            match handle
                .state::<Desktop>()
                .run(GetSettings {})
                .map(|settings| settings.language)
            {
                Ok(LanguageChoice::En) => Language::English,
                Ok(LanguageChoice::Zh) => Language::Chinese,
                Ok(LanguageChoice::System) | Err(_) => system_language(),
            },
        )
    }

    /// The text at a key such as `tray.open`.
    pub(crate) fn text(self, key: &str) -> String {
        key.split('.')
            .fold(&WORDS[self.0.pick(0, 1)], |words, part| &words[part])
            .as_str()
            .unwrap_or(key)
            .to_owned()
    }

    pub(crate) fn text_with_tokens(self, key: &str, tokens: usize) -> String {
        self.text(key)
            .replace("{{tokens, number}}", &figure(tokens))
    }

    pub(crate) fn failure(self, error: &Error) -> String {
        self.text(&format!(
            "errors.{}",
            serde_json::json!(error.code).as_str().unwrap_or_default()
        ))
    }
}
