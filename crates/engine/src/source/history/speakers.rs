//! Tells the speakers of a pasted chat (`Alice: …`) from keys (`port: 7001`).

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Role, labelling_stamp};
use crate::text::script::{fold, is_unspaced};
use crate::text::sentences::is_finished;
use crate::text::severity::is_log_label;
use crate::text::terms::{for_each_word, is_stop_word};
use crate::text::word_set;

const MAX_LABEL_BYTES: usize = 48;
const SURNAMES: &str = "小老阿王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐韩冯邓曹";

/// Words that only ever occur in speech, never in a value.
static SPEECH: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "i we you me let ok okay hi hey hello thanks thank sure yeah yep nope sorry please lol agreed \
         我 你 咱 吗 呢 吧 啊 呀 嗯 哈哈 好的 谢谢 收到 可以 同意 没问题",
    )
});

/// Splits `Alice: text` or `**Alice:** text` into the label and the text.
pub(crate) fn split_label(line: &str) -> Option<(&str, &str)> {
    let head = &line[..line.floor_char_boundary(MAX_LABEL_BYTES)];
    let (at, colon) = head.match_indices([':', '：']).next()?;
    let rest = line[at + colon.len()..].trim_start_matches('*');
    let is_separated = colon == "："
        || rest.is_empty()
        || rest.starts_with(char::is_whitespace)
        || rest.starts_with(is_unspaced)
        || line[..at].ends_with(is_unspaced);
    let label = line[..at].trim_matches(['*', '#', ' ']);
    let is_name = label.starts_with(char::is_alphabetic)
        && label.split(' ').count() <= 3
        && label
            .chars()
            .all(|c| c.is_alphanumeric() || " ._-'".contains(c));
    (is_separated && is_name).then(|| (label.trim_end_matches(" said"), rest.trim_start()))
}

/// Whether `text` reads as something said, rather than as a value.
pub(crate) fn is_talk(text: &str) -> bool {
    let (mut words, mut glyphs, mut grammar, mut speech) = (0, 0, 0, false);
    for_each_word(&text[..text.floor_char_boundary(160)], |word| {
        let word = fold(word);
        speech |= SPEECH.contains(word.as_str());
        grammar += usize::from(is_stop_word(&word));
        if word.starts_with(is_unspaced) {
            glyphs += usize::from(word.chars().count() == 1);
        } else {
            words += 1;
        }
    });
    // A path or an address has many words and no spaces.
    let length = words.min(text.split_whitespace().take(20).count()) + glyphs / 2;
    let is_single_word =
        glyphs == 0 && length <= 1 && text.contains(['/', '.', '_', '-']) && !is_finished(text);
    !is_single_word
        && (speech
            || text.ends_with(['?', '？', '!', '！'])
            || length > 8
            || (length >= 4 && (grammar >= 2 || is_finished(text))))
}

/// Whether `text` has a speaker or a listener in it, or asks something.
pub(crate) fn is_personal(text: &str) -> bool {
    let mut words = text.split([' ', '\'', '’', ',', '.']).take(40);
    text.ends_with('?')
        || words.any(|word| {
            ["i", "we", "you", "me", "let", "thanks"]
                .iter()
                .any(|personal| personal.eq_ignore_ascii_case(word))
        })
}

/// Whether `said` shows that `label` is a person. A label in lower case is more often a key, and has more to prove.
pub(super) fn speaks(label: &str, said: &str) -> bool {
    let may_be_a_key = label.starts_with(char::is_lowercase) && Role::from_name(label).is_none();
    let is_speech = if may_be_a_key {
        is_personal(said)
    } else {
        is_talk(said)
    };
    is_speech || crate::read::statements::holds_statement(said)
}

/// How often a prefix opens a line, and how often speech follows it.
#[derive(Default)]
struct Usage {
    lines: usize,
    talk: usize,
}

/// The prefixes in `texts` that label turns.
pub(super) fn find_speakers<'a>(texts: impl Iterator<Item = &'a str>) -> FxHashSet<&'a str> {
    const ENOUGH_TO_JUDGE: usize = 60;
    let mut usage: FxHashMap<&str, Usage> = FxHashMap::default();
    for line in texts.flat_map(str::lines) {
        let line = labelling_stamp(line).map_or(line, |leading| leading.words);
        if let Some((label, said)) = split_label(line) {
            let usage = usage.entry(label).or_default();
            if usage.lines < ENOUGH_TO_JUDGE {
                usage.lines += 1;
                usage.talk += usize::from(speaks(label, said));
            }
        }
    }
    usage.retain(|label, _| {
        !crate::read::statements::is_discourse_label(label) && !is_log_label(label)
    });
    // `model: gpt-5` and `user: admin` are settings unless they speak, like any other prefix.
    let recurs = |label: &str, usage: &Usage| {
        let is_role = Role::from_name(label).is_some();
        let is_chinese_name =
            (2..=3).contains(&label.chars().count()) && label.starts_with(|c| SURNAMES.contains(c));
        let speaks = usage.talk * 3 >= usage.lines
            || (usage.talk > 0 && (is_chinese_name || label.starts_with(char::is_uppercase)));
        speaks && (usage.lines >= 2 || is_role)
    };
    let is_chat = usage.iter().any(|(label, usage)| recurs(label, usage));
    let joins_the_chat = |label: &str, usage: &Usage| {
        let is_plain_role = matches!(
            label,
            "User"
                | "Assistant"
                | "Human"
                | "AI"
                | "ChatGPT"
                | "Claude"
                | "You"
                | "assistant"
                | "用户"
                | "助手"
        );
        // In a chat, a capitalised word that keeps taking turns is someone with short answers.
        is_plain_role
            || (usage.lines >= 3 && label.starts_with(char::is_uppercase) && !label.contains(' '))
            || (usage.talk > 0 && !label.contains(' ') && !label.starts_with(char::is_lowercase))
    };
    usage
        .iter()
        .filter(|(label, usage)| recurs(label, usage) || (is_chat && joins_the_chat(label, usage)))
        .map(|(label, _)| *label)
        .collect()
}
