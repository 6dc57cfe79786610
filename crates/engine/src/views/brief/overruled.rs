//! Points from something that the user said to the later message that takes it back.

use std::sync::LazyLock;

use regex::Regex;

use super::Section;
use super::chat::Chat;
use super::item::{Item, Voice};
use super::values::holds_words;
use crate::text::cue_pattern;
use crate::text::script::fold;
use crate::text::terms::is_stop_word;
use crate::text::tokens::is_everyday_word;

/// Every quotation is compared with every reversal, so only this many of the last are used.
const MAX_REVERSALS: usize = 200;
/// These words forbid the deed that follows them.
const BANS: [&str; 5] = ["don't ", "do not ", "never ", "不要", "别"];

/// A sentence that gives up a thing, or that allows a deed.
static TAKES_BACK: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(concat!(
        r"(?:\b(?:[Dd]rop|[Dd]itch|[Ff]orget(?: about)?|[Ss]crap|instead of|[Nn]o more",
        r"|get rid of|(?:[Dd]on['’]t|[Ss]top) us(?:e|ing)) |(?:不用|不要用|别用|去掉|放弃) ?)",
        r"(?<thing>[A-Za-z][A-Za-z0-9.+#-]*[A-Za-z0-9+#])",
        r"|\b(?:[Yy]ou (?:can|may)(?: now)?|[Gg]o ahead and|[Ff]eel free to) (?<deed>[a-z]+)",
        r"|(?:现在|你)可以(?<chinese_deed>\p{Han}{2})",
    ))
});

/// A message that takes back whatever earlier sentence holds these words.
struct Reversal {
    turn: usize,
    words: String,
}

impl Chat {
    /// Marks the user's earlier words. Nothing is dropped, since this goes by wording alone.
    pub(super) fn mark_overruled(&self, items: &mut [Item]) {
        let reversals = reversals_in(items);
        let reversals = &reversals[reversals.len().saturating_sub(MAX_REVERSALS)..];
        if reversals.is_empty() {
            return;
        }
        for item in items
            .iter_mut()
            .filter(|item| item.section != Section::Stopped)
        {
            for part in &mut item.parts {
                if part.voice != Voice::User || !part.remark.is_empty() {
                    continue;
                }
                let text = fold(&part.text);
                let later = reversals.iter().find(|reversal| {
                    item.turn < Some(reversal.turn) && holds_words(&text, &reversal.words)
                });
                // A sentence that itself gives the thing up agrees with the later one.
                if let Some(Reversal { turn, .. }) = later
                    && !TAKES_BACK.is_match(&part.text)
                {
                    part.remark = self
                        .language
                        .pick(format!(" (but see [{turn}])"), format!("（但见 [{turn}]）"));
                }
            }
        }
    }
}

/// What the user took back in this chat.
fn reversals_in(items: &[Item]) -> Vec<Reversal> {
    let mut reversals = Vec::new();
    for item in items {
        let Some(turn @ 1..) = item.turn else {
            continue;
        };
        for part in item.parts.iter().filter(|part| part.voice == Voice::User) {
            for words in words_taken_back(&part.text) {
                reversals.push(Reversal { turn, words });
            }
        }
    }
    reversals
}

/// The names that a sentence gives up, and each way of forbidding what it allows.
fn words_taken_back(sentence: &str) -> Vec<String> {
    let mut words = Vec::new();
    for found in TAKES_BACK.captures_iter(sentence) {
        if let Some(thing) = found.name("thing")
            && is_name(thing.as_str())
        {
            words.push(fold(thing.as_str()));
        }
        if let Some(deed) = found.name("deed").or(found.name("chinese_deed")) {
            words.extend(BANS.map(|ban| format!("{ban}{}", deed.as_str())));
        }
    }
    words
}

fn is_name(word: &str) -> bool {
    let folded = fold(word);
    (word.starts_with(char::is_uppercase) && !is_stop_word(&folded)) || !is_everyday_word(&folded)
}
