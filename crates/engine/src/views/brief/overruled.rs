//! Points from something that the user said to the later message that takes it back.

use std::sync::LazyLock;

use regex::Regex;

use super::Section;
use super::chat::Chat;
use super::page::{Item, Voice};
use crate::text::cue_pattern;
use crate::text::script::fold;
use crate::text::terms::is_stop_word;
use crate::text::tokens::is_everyday_word;

/// The first group is a thing that is given up, and the second a deed that is now allowed.
static TAKES_BACK: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(
        r"(?:\b(?:[Dd]rop|[Dd]itch|[Ff]orget(?: about)?|[Ss]crap|instead of|[Nn]o more|get rid of|(?:[Dd]on['’]t|[Ss]top) us(?:e|ing)) |(?:不用|不要用|别用|去掉|放弃) ?)([A-Za-z][A-Za-z0-9.+#-]*[A-Za-z0-9+#])|\b(?:[Yy]ou (?:can|may)(?: now)?|[Gg]o ahead and|[Ff]eel free to) ([a-z]+)|(?:现在|你)可以(\p{Han}{2})",
    )
});

impl Chat {
    /// Marks the user's earlier words. Nothing is dropped, since this goes by wording alone.
    pub(super) fn mark_overruled(&self, items: &mut [Item]) {
        let mut reversals = Vec::new();
        for (item, part) in items
            .iter()
            .flat_map(|item| item.parts.iter().map(move |part| (item, part)))
        {
            let Some(turn) = item
                .turn
                .filter(|&turn| turn > 0 && part.voice == Voice::User)
            else {
                continue;
            };
            for found in TAKES_BACK.captures_iter(&part.text) {
                let is_name = |word: &str| {
                    word.starts_with(char::is_uppercase) && !is_stop_word(&fold(word))
                        || !is_everyday_word(&fold(word))
                };
                let thing = found
                    .get(1)
                    .map(|thing| thing.as_str())
                    .filter(|thing| is_name(thing));
                let deed = found.get(2).or(found.get(3)).map(|deed| deed.as_str());
                let bans = deed.into_iter().flat_map(|deed| {
                    ["don't ", "do not ", "never ", "不要", "别"].map(|not| format!("{not}{deed}"))
                });
                reversals.extend(
                    thing
                        .map(fold)
                        .into_iter()
                        .chain(bans)
                        .map(|words| (turn, words)),
                );
            }
        }
        reversals.drain(..reversals.len().saturating_sub(200));
        for item in items
            .iter_mut()
            .filter(|item| item.section != Section::Stopped && !reversals.is_empty())
        {
            for part in item
                .parts
                .iter_mut()
                .filter(|part| part.voice == Voice::User && part.remark.is_empty())
            {
                let text = fold(&part.text);
                let later = reversals.iter().find(|(turn, words)| {
                    item.turn < Some(*turn) && super::values::holds(&text, words)
                });
                if let Some((turn, _)) = later.filter(|_| !TAKES_BACK.is_match(&part.text)) {
                    part.remark = self
                        .language
                        .pick(format!(" (but see [{turn}])"), format!("（但见 [{turn}]）"));
                }
            }
        }
    }
}
