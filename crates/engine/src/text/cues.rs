//! Classes of small words that hint at what a passage does, whatever it is about.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::script::fold;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Cue {
    Me,
    You,
    Negation,
    /// Places something in time: "yesterday", "March".
    Time,
    /// Tells of something new or changed: "just", "now".
    News,
    Liking,
    Number,
    Capital,
    PastTense,
}

pub(crate) const CUES: usize = Cue::PastTense as usize + 1;

const WORDS: [(Cue, &str); 7] = [
    (Cue::Me, "i my me mine myself im ive we our 我 咱"),
    (Cue::You, "you your yours u 你 您"),
    (Cue::Negation, "never not no t without cannot 不 没 从未"),
    (
        Cue::Time,
        "yesterday today tomorrow tonight ago last next week weeks weekend month months year years since morning night \
         monday tuesday wednesday thursday friday saturday sunday january february march april june july august september \
         october november december 昨天 今天 明天 前天 上周 下周 周末 去年 今年 上个 月 昨晚 星期",
    ),
    (
        Cue::News,
        "just now recently finally new actually already updated changed increased reduced improved moved switched decided \
         started extended adjusted 刚 现在 最近 终于 新 已经 改 换 决定 开始",
    ),
    (
        Cue::Liking,
        "love loves like enjoy favorite favourite prefer fan passion hobby interested hate 喜欢 爱 爱好 偏好 讨厌 兴趣",
    ),
    (
        Cue::PastTense,
        "was were had did went got took made saw bought met came found gave won 了 过",
    ),
];

static CUES_OF: LazyLock<FxHashMap<&str, u16>> = LazyLock::new(|| {
    let mut cues = FxHashMap::default();
    for (cue, words) in WORDS {
        words
            .split_whitespace()
            .for_each(|word| *cues.entry(word).or_default() |= 1 << cue as u16);
    }
    cues
});

/// A bit for each class that a word, as written, belongs to.
pub(crate) fn cues_of(word: &str) -> u16 {
    let folded = fold(word);
    let is_number = word.contains(char::is_numeric)
        || "two three four five six seven eight nine ten twice 两 三 四 五 六 七 八 九 十"
            .split(' ')
            .any(|number| number == folded);
    let is_name = word.len() > 2
        && word.starts_with(char::is_uppercase)
        && !super::terms::is_stop_word(&folded);
    let by_form = [
        (Cue::Number, is_number),
        (Cue::Capital, is_name),
        (Cue::PastTense, word.len() > 4 && word.ends_with("ed")),
    ];
    by_form.iter().fold(
        CUES_OF.get(folded.as_str()).copied().unwrap_or(0),
        |bits, &(cue, holds)| bits | u16::from(holds) << cue as u16,
    )
}
