//! One file of the catalogue in both languages. Each is parsed when a message of it is first shown.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

use crate::functions::{capitalised_function, count_function, number_function};
use crate::message::{Door, Entry, Reader};
use crate::{Argument, Locale, Message};

type Bundle = FluentBundle<FluentResource>;

/// The messages of one feature. [`crate::catalogue!`] makes a static of each.
pub struct File {
    english: Translation,
    chinese: Translation,
}

struct Translation {
    locale: Locale,
    source: &'static str,
    parsed: OnceLock<Box<Bundle>>,
}

impl File {
    #[doc(hidden)]
    pub const fn new(english: &'static str, chinese: &'static str) -> Self {
        Self {
            english: Translation::new(Locale::English, english),
            chinese: Translation::new(Locale::Chinese, chinese),
        }
    }

    /// Use [`crate::message!`], whose ids and arguments the catalogue's test checks.
    #[doc(hidden)]
    pub fn message(
        &'static self,
        id: &'static str,
        arguments: Vec<(&'static str, Argument)>,
    ) -> Message {
        Message::of_entry(Entry {
            file: self,
            id,
            arguments,
        })
    }

    /// The text of an entry that has no arguments and whose id is worked out, as that of an
    /// option's help is. The catalogue's test cannot see which entries of such a file are used, so
    /// the caller's own test compares them with [`Self::ids`].
    pub fn look_up(&self, id: &str, locale: Locale) -> Option<String> {
        self.format(id, &FluentArgs::new(), Reader::at_terminal(locale))
    }

    /// The id of every entry.
    pub fn ids(&self) -> impl Iterator<Item = &'static str> {
        self.english
            .source
            .lines()
            .filter(|line| line.starts_with(|c: char| c.is_ascii_alphabetic()))
            .filter_map(|line| Some(line.split_once('=')?.0.trim_end()))
    }

    pub(crate) fn format(&self, id: &str, values: &FluentArgs, reader: Reader) -> Option<String> {
        let bundle = match reader.locale {
            Locale::English => self.english.bundle(),
            Locale::Chinese => self.chinese.bundle(),
        };
        let entry = bundle.get_message(id)?;
        let replacement = match reader.door {
            Door::Protocol => None,
            Door::Terminal => entry.get_attribute("terminal"),
            Door::Window => entry.get_attribute("window"),
        };
        let pattern = match replacement {
            Some(attribute) => attribute.value(),
            None => entry.value()?,
        };
        // Fluent writes a missing argument as its name, and the catalogue's test rules that out.
        let text = bundle.format_pattern(pattern, Some(values), &mut Vec::new());
        Some(text.into_owned())
    }
}

impl Translation {
    const fn new(locale: Locale, source: &'static str) -> Self {
        Self {
            locale,
            source,
            parsed: OnceLock::new(),
        }
    }

    fn bundle(&self) -> &Bundle {
        self.parsed.get_or_init(|| Box::new(self.parse()))
    }

    fn parse(&self) -> Bundle {
        let language = self.locale.tag().parse().expect("the tag is valid");
        let mut bundle = Bundle::new_concurrent(vec![language]);
        // The marks for right-to-left text would end up in commands that users copy.
        bundle.set_use_isolating(false);
        bundle
            .add_function("NUMBER", number_function)
            .and_then(|()| bundle.add_function("COUNT", count_function))
            .and_then(|()| bundle.add_function("CAPITALISED", capitalised_function))
            .expect("a new bundle has no functions");
        // A syntax error loses only its own entry.
        let resource = FluentResource::try_new(self.source.to_owned())
            .unwrap_or_else(|(other_entries, _)| other_entries);
        bundle.add_resource_overriding(resource);
        bundle
    }
}
