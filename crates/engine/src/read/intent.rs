//! What one sentence of a chat does: sets a rule, decides, asks, concludes, or only keeps the talk going.

use std::sync::LazyLock;

use regex::Regex;

use crate::read::rules::force_of;
use crate::text::script::{fold, is_unspaced};
use crate::text::terms::{for_each_word, is_stop_word};
use crate::text::{cue_pattern, word_set};

/// From least to most binding on whoever continues.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Intent {
    /// "yes please", "thanks", "go on"
    Filler,
    /// "what does this flag do?"
    Question,
    Statement,
    /// "shouldn't we cache the thumbnails?", which is a wish in the form of a question.
    Proposal,
    Request,
    Decision,
    Correction,
    Rule,
}

/// The first pattern that a folded sentence matches gives its intent. Each has a sample in either language.
#[rustfmt::skip]
const CUES: &[(Intent, &str, [&str; 2])] = &[
    (Intent::Rule,
     r"\b(?:must|avoid|no need|be careful|keep in mind|remember (?:to|that)|note (?:this|that)|stick (?:to|with)|prefer|rather than|not allowed|without (?:chang|break|touch|add)[a-z]+)\b|\b(?:we|you) (?:do not|don't|dont|never|no longer|really) (?:need|want|have to|use)\b|\bi (?:do not|don't|dont) want\b|(?:^|[,;] |\band |\bbut |\bplease |\bjust )(?:do not|don't|dont|never|always|only|keep|leave) [a-z`]|不要|不用|不需要|无需|不能|不可以|不得|别[再用动改加删]|确保|保证|注意|记得|保持|必须|只[能用要许改]|避免|优先|统一",
     ["keep the public API as it is", "接口保持不变"]),
    (Intent::Correction,
     r"^(?:no|nope|nah|wait|stop|sorry|actually|hold on|undo|revert)\b|\b(?:let's not|lets not|instead|i meant?|i said|i told you|that's (?:not|wrong)|is wrong|not what|the (?:real )?(?:issue|problem|bug) is|(?:is|are|way|it's|that's) too? (?:much|many|big|long|slow|complex|complicated)|should(?: not|n't) (?:be|have|use)|still (?:fails|failing|broken|not|does)|does(?:n't| not) work)\b|, not [a-z`]|^(?:不[对是行]|错了|等等|等一下|停|其实)|我是说|我的意思|而不是|改[成为用回]|换[成回]|撤销|回滚|还是(?:不|报错|失败)|太(?:多|长|慢|复杂)",
     ["that's not the file I meant", "不对，是另一个文件"]),
    (Intent::Decision,
     r"^but\b|^但|\b(?:ensure|make sure|let's|lets|we(?:'ll| will|'re going to| are going to| should| need| want| decided|'re [a-z]+ing)|i(?:'d| would) like|i (?:just )?want|i agree|agreed|go with|going with|decided|better to|for now|from here|out of scope|defer|sounds (?:good|right|better)|(?:is|are|be|that's|it's) (?:fine|ok|okay|enough|acceptable|valid|better)|suffices?|(?:it|this|that|they|[a-z]+s) should|needs? to)\b|^(?:yes|yeah|yep|yup|sure|ok|okay|right)\b[^?]*$|^[0-9]+[.)] |决定|就[用按这]|采用|选择?[^？]{0,8}方案|同意|先不|暂时|以后再|应该|我们[要用先]|我[想要希]|就行|即可|^(?:好的?|可以|行|对)[,，]",
     ["let's go with SQLite", "就用 SQLite 吧"]),
    (Intent::Request,
     r"\b(?:please|(?:can|could|would|will) (?:we|you)|you can)\b|^(?:(?:also|and|then|now|so|next|first|just),? )*(?:add|fix|make|create|write|implement|update|change|remove|delete|move|rename|refactor|use|run|commit|push|merge|rebase|open|review|check|test|build|set|switch|investigate|research|find|document|log|draft|start|try|split|replace|put|deploy|install|help)\b|请|帮我|麻烦|把|给我|^(?:再|先|然后|现在|顺便)?(?:加|添加|修|写|实现|更新|删|重构|运行|跑|提交|合并|检查|测试|部署)",
     ["add a retry to the upload", "帮我加上重试"]),
    (Intent::Proposal,
     r"\b(?:(?:should|shouldn't|wouldn't|couldn't|can't|aren't|are|do|don't) we|(?:is|isn't|wouldn't|would) it (?:be )?(?:possible|better|worth|make sense)|how about|what about|what if|why not|i (?:think|wonder if|thought|believe)|maybe)\b|要不要?|是不是|能不能|可不可以|我觉得|我认为|不如",
     ["what if we cached the thumbnails?", "要不给缩略图加个缓存？"]),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    CUES.iter()
        .map(|(_, source, _)| cue_pattern(source))
        .collect()
});

/// Dictated questions have no question mark.
static ASKS: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(
        r"[?][^a-z]{0,8}$|^(?:(?:also|and|so|but|or|ok|wait|hmm),? )*(?:what|why|how|when|where|which|who|is|are|does|do (?:we|you|i|they)|did|explain)\b|\b(?:do you think|should we|do we|how (?:do|does|are|is))\b|[吗呢]$|^(?:为什么|怎么|什么|如何)",
    )
});
static MUSES: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(
        r"\b(?:i guess|perhaps|thinking aloud|not sure|i'm less worried|a chance|might|hypothetical|curious)\b|也许|可能|不确定|好奇",
    )
});

/// Words that answer or urge on, and say nothing of the work.
const SMALL_TALK: &str = "yes yeah yep yup no nope ok okay sure please thanks thank good great nice cool perfect excellent awesome fine \
    right correct exactly agreed done go going ahead continue proceed resume keep next again try let lets now hmm mmm uh uhh oh ah ha ooh \
    wait sorry question call point catch idea absolutely fair enough sounds looks lgtm hi hello hey \
    好 的 行 对 是 嗯 哦 啊 吧 了 谢 继 续 可 以 请 没 问 题 完 成 不 用 你";

/// How many of its words say something.
pub(crate) fn substance(sentence: &str) -> usize {
    static SMALL: LazyLock<rustc_hash::FxHashSet<&str>> = LazyLock::new(|| word_set(SMALL_TALK));
    let folded = fold(sentence);
    let mut glyph = [0; 4];
    let glyphs = folded
        .chars()
        .filter(|&c| is_unspaced(c) && !SMALL.contains(&*c.encode_utf8(&mut glyph)))
        .count();
    let mut words = 0;
    for_each_word(&folded, |word| {
        words += usize::from(
            word.len() > 1
                && !word.starts_with(is_unspaced)
                && !is_stop_word(word)
                && !SMALL.contains(word),
        );
    });
    words + glyphs.div_ceil(2)
}

pub(crate) fn is_question(sentence: &str) -> bool {
    ASKS.is_match(&fold(sentence))
}

/// The intent of a user's sentence, and its worth to whoever continues, from 0 to 10.
pub(crate) fn intent_of(sentence: &str) -> (Intent, f32) {
    let substance = substance(sentence);
    if substance == 0 {
        return (Intent::Filler, 0.0);
    }
    let folded = fold(sentence.trim_start_matches(['-', '*', '+', ' ']));
    let asks = ASKS.is_match(&folded);
    let cued = CUES
        .iter()
        .zip(PATTERNS.iter())
        .find(|(_, pattern)| pattern.is_match(&folded))
        .map(|(cue, _)| cue.0);
    let intent = match cued {
        _ if !asks && (force_of(sentence).is_some() || is_general(sentence)) => Intent::Rule,
        Some(Intent::Request) | None
            if asks && !folded.contains(" we ") && !folded.contains(" you ") =>
        {
            Intent::Question
        }
        Some(intent) if asks && intent > Intent::Request => Intent::Proposal,
        Some(intent) => intent,
        None if asks => Intent::Question,
        None => Intent::Statement,
    };
    let worth = match intent {
        Intent::Filler => 0.0,
        Intent::Question => 2.4,
        Intent::Statement => 4.6,
        Intent::Proposal => 5.2,
        Intent::Request => 6.0,
        Intent::Decision => 8.0,
        Intent::Correction => 8.5,
        Intent::Rule => 10.0,
    };
    let doubt = if MUSES.is_match(&folded) { 0.55 } else { 1.0 };
    let thinness = if substance == 1 && intent < Intent::Correction {
        0.45
    } else {
        1.0
    };
    (intent, worth * doubt * thinness)
}

/// Whether a sentence speaks of every case, and not only of the one in hand.
pub(crate) fn is_general(sentence: &str) -> bool {
    static GENERAL: LazyLock<Regex> = LazyLock::new(|| {
        cue_pattern(
            r"\b(?:(?:ask|tell|check with)(?: me)? (?:first|before)|(?:before|after) (?:every|each|any)|whenever you|every time you|in (?:the )?future)\b|^(?:please )?(?:stop|quit) [a-z]+ing\b|^all (?:[a-z]+ ){1,3}(?:in|must|should|go|needs?)\b|(?:^|\bso |, )no (?:new |more )?[a-z]+(?:s| [a-z]+s?)(?: please)?[.!]?$|\bso no [a-z]|先问我|之前先|所有.{1,12}(?:都要|都用|必须)",
        )
    });
    GENERAL.is_match(&fold(sentence))
}

/// Whether a message reports that something is broken.
pub(crate) fn complains(message: &str) -> bool {
    static COMPLAINS: LazyLock<Regex> = LazyLock::new(|| {
        cue_pattern(
            r"\b(?:does(?:n't| not) work|not working|is broken|still (?:fails|failing|broken))\b|不工作|不生效|还是(?:不行|报错|失败)",
        )
    });
    COMPLAINS.is_match(&fold(message))
}

/// Whether a message makes no sense without the question that it answers.
pub(crate) fn leans_on_question(message: &str) -> bool {
    static ANSWERS: LazyLock<Regex> = LazyLock::new(|| {
        cue_pattern(
            r"^(?:(?:uh+|oh|ah|hm+),? )?(?:yes|yeah|yep|yup|no|nope|nah|sure|ok|okay|both|neither|go ahead|do it|option|the (?:first|second|last)|[0-9a-c][.)]?(?: |$))(?:\b|$)|^[a-z]+ (?:it|that|them)\b|^(?:好|可以|行|对|是的|不|要|第.个|方案|都)",
        )
    });
    ANSWERS.is_match(&fold(message))
}

/// Whether an assistant's sentence only says what it is about to do or show.
pub(crate) fn is_narration(sentence: &str) -> bool {
    static NARRATES: LazyLock<Regex> = LazyLock::new(|| {
        cue_pattern(
            r"^(?:(?:now|first|next|ok|okay|so),? )?(?:let me|let's|i'll|i will|i'm [a-z]+ing|i am [a-z]+ing|i need to|i have a|here's|here is|here are)\b|^(?:you're|that's a|this is a) (?:absolutely |really )?(?:right|good|great|important|crucial|clever)|:[*]*$|^(?:让我|我来|我先|我会|接下来|下面|现在我)",
        )
    });
    NARRATES.is_match(&fold(sentence))
}

/// Whether an assistant's sentence gives a verdict, a cause or a result.
pub(crate) fn concludes(sentence: &str) -> bool {
    static CONCLUDES: LazyLock<Regex> = LazyLock::new(|| {
        cue_pattern(
            r"^[*]*(?:yes|no|agreed|correct)\b|\b(?:root cause|the (?:real )?(?:problem|issue|fix|cause|culprit|answer) (?:is|was)|caused by|i recommend|we should|decided|created|logged|filed|merged|closed|cancelled|renamed|replaced|removed|added|fixed|rebased)\b|\b[a-z]{2,6}-[0-9]{2,}\b|/pull/[0-9]|原因是|根因|问题在于|建议|决定|已经?(?:创建|合并|修复|删除|添加|改)|^(?:是的|不是|可以|不行)",
        )
    });
    CONCLUDES.is_match(&fold(sentence))
}

/// Whether an assistant's sentence names the cause of a fault, or its cure.
pub(crate) fn diagnoses(sentence: &str) -> bool {
    static DIAGNOSES: LazyLock<Regex> = LazyLock::new(|| {
        cue_pattern(
            r"\b(?:the (?:root |real |actual |underlying )?(?:cause|problem|issue|bug|culprit|fix|solution) (?:is|was)|root cause:|is caused by)|原因是|根因[是在:]|问题[出在]|解决办法是",
        )
    });
    DIAGNOSES.is_match(&fold(sentence))
}

/// Whether an assistant's sentence tells of work that is still to come.
pub(crate) fn leaves_open(sentence: &str) -> bool {
    static OPEN: LazyLock<Regex> = LazyLock::new(|| {
        cue_pattern(
            r"\b(?:still (?:running|needs?|open|pending|failing|missing|to do)|not yet|ha(?:ve|s)(?:n't| not) (?:yet|been)|remains? to|remaining (?:work|step|task|item)s? (?:is|are)|next step is|to-?do:|as a follow-up|blocked (?:on|by)|did(?: not|n't) (?:run|test|commit|push|verify)|(?:i'll|i will|you'll need to|you need to) [^.]*\b(?:after|once|later))\b|还没|尚未|仍[需在未然]|还需要|待办|下一步|之后再",
        )
    });
    OPEN.is_match(&fold(sentence))
}

#[test]
fn every_cue_has_its_samples() {
    for (intent, _, samples) in CUES {
        assert_eq!(
            samples.map(|sample| intent_of(sample).0),
            [*intent; 2],
            "{samples:?}"
        );
    }
    assert_eq!(
        ["yes please", "好的，继续"].map(|sample| intent_of(sample).0),
        [Intent::Filler; 2]
    );
    assert_eq!(
        ["what does the flag do", "这个参数是干什么的？"].map(|sample| intent_of(sample).0),
        [Intent::Question; 2]
    );
}
