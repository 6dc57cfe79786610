//! What one sentence of a chat does: sets a rule, decides, asks, concludes, or only keeps the talk
//! going.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::rules::force_of;
use super::words::{any_of, listed};
use crate::text::script::{fold, is_unspaced};
use crate::text::terms::{for_each_word, is_stop_word};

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

impl Intent {
    /// What a sentence of this kind is worth to whoever continues, from 0 to 10.
    fn worth(self) -> f32 {
        match self {
            Self::Filler => 0.0,
            Self::Question => 2.4,
            Self::Statement => 4.6,
            Self::Proposal => 5.2,
            Self::Request => 6.0,
            Self::Decision => 8.0,
            Self::Correction => 8.5,
            Self::Rule => 10.0,
        }
    }
}

/// A sentence in which the user only thinks aloud keeps this share of its worth.
const HEDGED_SHARE: f32 = 0.55;
/// A sentence with a single telling word keeps this share, unless it corrects or sets a rule.
const THIN_SHARE: f32 = 0.45;

/// The first of these patterns that a folded sentence matches gives its intent.
static INTENT_CUES: LazyLock<[(Intent, Regex); 5]> = LazyLock::new(|| {
    [
        (Intent::Rule, any_of(|words| words.rules)),
        (Intent::Correction, any_of(|words| words.corrections)),
        (Intent::Decision, any_of(|words| words.decisions)),
        (Intent::Request, any_of(|words| words.requests)),
        (Intent::Proposal, any_of(|words| words.proposals)),
    ]
});
static ASKS: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.questions));
static HEDGES: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.hedges));
static SMALL_TALK: LazyLock<FxHashSet<&str>> = LazyLock::new(|| listed(|words| words.small_talk));

/// Counts the words of a sentence that say something. Two Chinese characters count as one word.
pub(crate) fn substance(sentence: &str) -> usize {
    let folded = fold(sentence);
    let is_telling_glyph =
        |&c: &char| is_unspaced(c) && !SMALL_TALK.contains(&*c.encode_utf8(&mut [0; 4]));
    let glyphs = folded.chars().filter(is_telling_glyph).count();
    let mut words = 0;
    for_each_word(&folded, |word| {
        let is_spaced_word = word.len() > 1 && !word.starts_with(is_unspaced);
        if is_spaced_word && !is_stop_word(word) && !SMALL_TALK.contains(word) {
            words += 1;
        }
    });
    words + glyphs.div_ceil(2)
}

/// Whether a sentence asks something, with or without a question mark.
pub(crate) fn is_question(sentence: &str) -> bool {
    ASKS.is_match(&fold(sentence))
}

/// Returns the intent of a user's sentence, and its worth to whoever continues, from 0 to 10.
pub(crate) fn intent_of(sentence: &str) -> (Intent, f32) {
    let substance = substance(sentence);
    if substance == 0 {
        return (Intent::Filler, Intent::Filler.worth());
    }
    let folded = fold(sentence.trim_start_matches(['-', '*', '+', ' ']));
    let intent = if ASKS.is_match(&folded) {
        intent_of_question(&folded)
    } else if force_of(sentence).is_some() || is_general(sentence) {
        Intent::Rule
    } else {
        cued_intent(&folded).unwrap_or(Intent::Statement)
    };
    let mut worth = intent.worth();
    if HEDGES.is_match(&folded) {
        worth *= HEDGED_SHARE;
    }
    if substance == 1 && intent < Intent::Correction {
        worth *= THIN_SHARE;
    }
    (intent, worth)
}

fn cued_intent(folded: &str) -> Option<Intent> {
    let (intent, _) = INTENT_CUES.iter().find(|(_, cue)| cue.is_match(folded))?;
    Some(*intent)
}

/// A question binds nobody, so at most it proposes. It is a request only if it names who is to act.
fn intent_of_question(folded: &str) -> Intent {
    let names_who_acts = folded.contains(" we ") || folded.contains(" you ");
    match cued_intent(folded) {
        Some(Intent::Request) if names_who_acts => Intent::Request,
        Some(Intent::Request) | None => Intent::Question,
        Some(_) => Intent::Proposal,
    }
}

/// Whether a sentence speaks of every case, and not only of the one in hand.
pub(crate) fn is_general(sentence: &str) -> bool {
    static GENERAL: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.generalisations));
    GENERAL.is_match(&fold(sentence))
}

/// Whether a message reports that something is broken.
pub(crate) fn complains(message: &str) -> bool {
    static COMPLAINS: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.complaints));
    COMPLAINS.is_match(&fold(message))
}

/// Whether a message makes no sense without the question that it answers.
pub(crate) fn leans_on_question(message: &str) -> bool {
    static ANSWERS: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.bare_answers));
    ANSWERS.is_match(&fold(message))
}

/// Whether an assistant's sentence only says what it is about to do or show.
pub(crate) fn is_narration(sentence: &str) -> bool {
    static NARRATES: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.narration));
    NARRATES.is_match(&fold(sentence))
}

/// Whether an assistant's sentence gives a verdict, a cause or a result.
pub(crate) fn concludes(sentence: &str) -> bool {
    static CONCLUDES: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.conclusions));
    CONCLUDES.is_match(&fold(sentence))
}

/// Whether an assistant's sentence names the cause of a fault, or its cure.
pub(crate) fn diagnoses(sentence: &str) -> bool {
    static DIAGNOSES: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.diagnoses));
    DIAGNOSES.is_match(&fold(sentence))
}

/// Whether an assistant's sentence tells of work that is still to come.
pub(crate) fn leaves_open(sentence: &str) -> bool {
    static OPEN: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.open_work));
    OPEN.is_match(&fold(sentence))
}

#[test]
fn each_intent_is_read_in_either_language() {
    let cases = [
        (Intent::Rule, "keep the public API as it is"),
        (Intent::Rule, "接口保持不变"),
        (Intent::Correction, "that's not the file I meant"),
        (Intent::Correction, "不对，是另一个文件"),
        (Intent::Decision, "let's go with SQLite"),
        (Intent::Decision, "就用 SQLite 吧"),
        (Intent::Request, "add a retry to the upload"),
        (Intent::Request, "帮我加上重试"),
        (Intent::Proposal, "what if we cached the thumbnails?"),
        (Intent::Proposal, "要不给缩略图加个缓存？"),
        (Intent::Question, "what does the flag do"),
        (Intent::Question, "这个参数是干什么的？"),
        (Intent::Filler, "yes please"),
        (Intent::Filler, "好的，继续"),
    ];
    for (expected, sample) in cases {
        let (intent, _) = intent_of(sample);
        assert_eq!(intent, expected, "{sample}");
    }
}
