//! Finds the standing instructions and preferences that hold for every later task.

use std::sync::LazyLock;

use regex::Regex;

use crate::source::history::{History, Kind, Role};
use crate::text::pattern;
use crate::text::sentences::sentences;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Force {
    /// "I prefer short answers", "don't touch the tests"
    Preference,
    /// "never …", "always …", "from now on …"
    Standing,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Rule {
    pub(crate) segment: usize,
    pub(crate) force: Force,
}

static STANDING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi)
        (?:^[-*\ ]*|[:;]\ |^(?:please|and|also|but|remember|note),?\ |^(?:we|you)\ (?:should|must|will)\ |\bplease\ )(?:always|never)\ [a-z`]
        | (?-u:\b)(?:from\ now\ on|going\ forward,|under\ no\ circumstances|must\ (?:not|never|always)|mustn['’]t)
        | ^(?:please\ )?(?:do\ not|don['’]t)\ ever\ 
        | ^(?:rule|policy|constraint|convention):
        | 永远[不别]|千万[不别]|绝对不[要能许准可]|绝不[要能可]|禁止|严禁|不准|不许|不得在|务必|一律|始终[要用使保]|总是[要用]|[以今]后都|每次都要|任何时候|从现在[起开]|^请?记住",
    )
});
/// "Never mind" and "always good to hear" instruct nobody.
static IDIOM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi)(?-u:\b)(?:never\ (?:mind|been|heard|seen|saw|said|had|thought|knew|done|too|a|an|ever\ been|[a-z]{3,}[^e]ed|give\ up|know)
        |always\ (?:a|an|the|on|in|so|been|good|great|nice|here|there|happy|glad|fun|[a-z]{2,}(?:ing|ed))|must\ not\ have)(?-u:\b)",
    )
});
static PREFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi)
        (?-u:\b)(?:I|we)(?:\ (?:really|much|strongly|generally|usually|would)|['’]d)?\ (?:prefer|rather|always|never|hate|dislike|can['’]t\ stand)\ 
        | (?-u:\b)my\ preference | ^[-*\ ]*(?:please\ )?(?:do\ not|don['’]t|avoid|make\ sure|only\ use|use\ only)\ 
        | 我(?:比较|更|一般|不)?(?:喜欢|偏好|习惯|倾向|讨厌)|^请?(?:不要|别|勿)|必须|只[能用许]",
    )
});

/// The rules that people and short system messages give, in order.
pub(crate) fn standing_rules(history: &History) -> Vec<Rule> {
    let mut rules = Vec::new();
    for turn in history.turns.iter().filter(|turn| turn.is_human()) {
        let is_system_prompt = turn.role == Some(Role::System) && turn.is_short;
        for segment in turn
            .segments
            .clone()
            .filter(|&segment| history.segments[segment].kind == Kind::Prose)
        {
            let force = sentences(history.body(segment)).filter_map(force_of).max();
            rules.extend(
                force
                    .max(is_system_prompt.then_some(Force::Standing))
                    .map(|force| Rule { segment, force }),
            );
        }
    }
    rules
}

pub(crate) fn force_of(sentence: &str) -> Option<Force> {
    if STANDING.is_match(sentence) && !sentence.ends_with(['?', '？']) && !IDIOM.is_match(sentence)
    {
        Some(Force::Standing)
    } else {
        PREFERENCE.is_match(sentence).then_some(Force::Preference)
    }
}
