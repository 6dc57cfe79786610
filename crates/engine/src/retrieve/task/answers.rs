//! Tells from a task's wording which kinds of answer it wants.

use std::sync::LazyLock;

use regex::RegexSet;

use crate::text::script::fold;

/// A kind of answer that a task may want.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    Time,
    Amount,
    /// What was discussed, on both sides of the chat.
    Summary,
    /// The order in which things came up.
    Sequence,
    /// Something that the assistant said.
    Recall,
    Advice,
    YesOrNo,
}

/// Each kind with the ways of asking for it, in English and then in Chinese.
const WORDINGS: [(Answer, &str); 7] = [
    (
        Answer::Time,
        concat!(
            r"(?i-u)\b(?:when|how long|(?:what|which) (?:date|day|month|year|time)",
            r"|how many (?:day|week|month|year)s)\b",
            r"|(?u:什么时候|何时|哪[一]?[天年]|多久|几月|几号|多少天)",
        ),
    ),
    (
        Answer::Amount,
        concat!(
            r"(?i-u)\bhow (?:many|much|often|old)\b|\b(?:total|average|percentage)\b",
            r"|(?u:多少|几[个次件本]|一共|总共)",
        ),
    ),
    (
        Answer::Summary,
        concat!(
            r"(?i-u)\b(?:summar|recap|overview)",
            r"|(?u:总结|概括|回顾|梳理)",
        ),
    ),
    (
        Answer::Sequence,
        concat!(
            r"(?i-u)\b(?:in order|the order|timeline|progress|evolve|walk me through)",
            r"|(?u:顺序|进展|历程)",
        ),
    ),
    (
        Answer::Recall,
        concat!(
            r"(?i-u)\b(?:(?:did )?you (?:had |previously )?",
            r"(?:said|told|mentioned|recommended|suggested|gave|provided|wrote|listed|advised",
            r"|created)|did you|remind me|your (?:advice|suggestion|recommendation))",
            r"|(?u:你(?:之前|上次|曾经|当时)?(?:说|提到|推荐过|建议过|给过|写的))",
        ),
    ),
    (
        Answer::Advice,
        concat!(
            r"(?i-u)\b(?:(?:should|can|could|do) I\b",
            r"|(?:can|could|would) you (?:help|suggest|recommend|show|explain)",
            r"|any (?:tips|advice|ideas|suggestions|recommendations)|what are some|how to)",
            r"|(?u:怎么[办做]|如何|建议|推荐|帮我)",
        ),
    ),
    (
        Answer::YesOrNo,
        concat!(
            r"(?i-u)^(?:have|has|had|did|do|does|is|are|was|were|am)\b",
            r"|(?u:有没有|是否|过吗|了吗)",
        ),
    ),
];

static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(WORDINGS.map(|(_, wording)| wording)).expect("built-in patterns are valid")
});

/// The kinds of answer that the task asks for. There may be several, or none.
pub(super) fn wanted_by(task: &str) -> Vec<Answer> {
    let rows = PATTERNS.matches(&fold(task));
    rows.iter().map(|row| WORDINGS[row].0).collect()
}
