//! The languages in which a message can be shown.

/// A language of the catalogue. Models and programs always get English.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Locale {
    #[default]
    English,
    Chinese,
}

impl Locale {
    /// The locale for a tag such as `zh-CN` or `zh_TW.UTF-8`. Any other language gets English.
    pub fn of_tag(tag: &str) -> Self {
        match tag.split(['-', '_', '.']).next() {
            Some("zh") => Self::Chinese,
            _ => Self::English,
        }
    }

    /// `en` or `zh`, which is also the name of the language's folder.
    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh",
        }
    }
}
