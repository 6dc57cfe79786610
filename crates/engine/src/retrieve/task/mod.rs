//! What a task asks about: its terms, the speakers and days that it names, and the kind of answer it wants.

mod periods;

use std::sync::LazyLock;

use regex::RegexSet;
use rustc_hash::FxHashSet;

use crate::retrieve::index::TermId;
use crate::source::history::Role;
use crate::text::script::fold;
use crate::text::terms::{is_glyph, terms};
use crate::{Analysis, Language};
pub(crate) use periods::Period;

/// A set of terms has to fit a `u64`, and a longer task is told by its rarest ones anyway.
const MAX_TERMS: usize = 64;
/// Weights of terms that say less than their rarity suggests.
const ASKING_WEIGHT: f32 = 0.3;
const GLYPH_WEIGHT: f32 = 0.35;
const SPEAKER_WEIGHT: f32 = 0.1;
const STAND_IN_WEIGHT: f32 = 0.7;

/// Words with which people ask, whatever they ask about.
static ASKING: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    terms(
        "continue resume carry pick left off up summarize summarise summary recap overview please tell give show current currently \
         latest now next step work task conversation chat history context everything far state status value decided \
         mention list order many long often kind type total ago ever remind describe explain discuss talk say bring provide \
         throughout across different various aspects items comprehensive thorough detailed including previous earlier likely \
         继续 接着 总结 概括 一下 目前 当前 现在 最新 工作 任务 对话 历史 下一步 进度 状态 多少 告诉 时候 提到 说过 聊过 之前 一共 总共 列出 顺序",
    )
    .into_iter()
    .collect()
});

/// The kinds of answer that a task may want.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Intent {
    Time,
    Amount,
    /// A summary or a sequence, which needs coverage rather than the top hits.
    Overview,
    /// Something that the assistant said.
    Recall,
    Advice,
    YesOrNo,
}

static INTENTS: LazyLock<RegexSet> = LazyLock::new(|| {
    let in_the_order_of_intent = [
        r"(?i-u)\b(?:when|how long|(?:what|which) (?:date|day|month|year|time)|how many (?:day|week|month|year)s)\b|(?u:什么时候|何时|哪[一]?[天年]|多久|几月|几号|多少天)",
        r"(?i-u)\bhow (?:many|much|often|old)\b|\b(?:total|average|percentage)\b|(?u:多少|几[个次件本]|一共|总共)",
        r"(?i-u)\b(?:summar|recap|overview|in order|the order|timeline|progress|evolve|walk me through)|(?u:总结|概括|回顾|顺序|梳理|进展|历程)",
        r"(?i-u)\b(?:(?:did )?you (?:had |previously )?(?:said|told|mentioned|recommended|suggested|gave|provided|wrote|listed|advised|created)|did you|remind me|your (?:advice|suggestion|recommendation))|(?u:你(?:之前|上次|曾经|当时)?(?:说|提到|推荐过|建议过|给过|写的))",
        r"(?i-u)\b(?:(?:should|can|could|do) I\b|(?:can|could|would) you (?:help|suggest|recommend|show|explain)|any (?:tips|advice|ideas|suggestions|recommendations)|what are some|how to)|(?u:怎么[办做]|如何|建议|推荐|帮我)",
        r"(?i-u)^(?:have|has|had|did|do|does|is|are|was|were|am)\b|(?u:有没有|是否|过吗|了吗)",
    ];
    RegexSet::new(in_the_order_of_intent).expect("built-in patterns are valid")
});

#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub(crate) id: TermId,
    /// Other forms and spellings of it, which count for less.
    pub(crate) variants: Vec<TermId>,
    /// Its rarity, lessened for a word that only asks.
    pub(crate) weight: f32,
}

#[derive(Debug)]
pub(crate) struct Task<'a> {
    pub(crate) text: &'a str,
    pub(crate) language: Language,
    pub(crate) words: FxHashSet<String>,
    /// The task's terms that the history holds, in the task's order.
    pub(crate) terms: Vec<Term>,
    /// The speakers that the task names, in its order.
    pub(crate) speakers: Vec<usize>,
    pub(crate) periods: Vec<Period>,
    intents: Vec<usize>,
    pub(crate) scope: Scope,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// It names something that the history holds.
    Focused,
    /// It names nothing in particular, as "continue" does.
    Broad,
    /// It names things, and the history holds none of them.
    Unmatched,
}

impl<'a> Task<'a> {
    pub(crate) fn new(text: &'a str, analysis: &Analysis) -> Self {
        let Analysis {
            history,
            index,
            traits,
            ..
        } = analysis;
        let last_day = history.turns.iter().filter_map(|turn| turn.date).max();
        let (periods, subject) = last_day.map_or_else(
            || (Vec::new(), text.to_owned()),
            |day| periods::periods(text, day),
        );
        let mut words = FxHashSet::default();
        let mut in_order = terms(&subject);
        in_order.retain(|term| words.insert(term.clone()));

        let (speakers, names) = named_speakers(&in_order, &history.speakers);

        let mut found = Vec::new();
        let (mut subjects, mut matched) = (0, 0);
        for (place, term) in in_order.iter().enumerate() {
            let factor = match () {
                () if names.contains(term) => SPEAKER_WEIGHT,
                () if ASKING.contains(term) => ASKING_WEIGHT,
                () if is_glyph(term) => GLYPH_WEIGHT,
                () => 1.0,
            };
            let is_subject = !names.contains(term) && !ASKING.contains(term);
            let mut variants = if is_subject && place < MAX_TERMS {
                index.variants(term)
            } else {
                Vec::new()
            };
            // "road trip" is also written "roadtrip".
            let neighbours = [place.wrapping_sub(1), place]
                .map(|first| Some(in_order.get(first)?.clone() + in_order.get(first + 1)?));
            variants.extend(
                neighbours
                    .into_iter()
                    .flatten()
                    .filter_map(|joined| index.id(&joined))
                    .filter(|_| term.is_ascii()),
            );
            let commonest = variants
                .iter()
                .copied()
                .max_by_key(|&variant| index.postings(variant).len());
            if let Some(id) = index.id(term).or(commonest) {
                variants.retain(|&variant| variant != id);
                let trust = if index.id(term).is_some() {
                    1.0
                } else {
                    STAND_IN_WEIGHT
                };
                found.push(Term {
                    id,
                    variants,
                    weight: factor * trust * traits.rarity[id as usize],
                });
                matched += usize::from(is_subject);
            }
            subjects += usize::from(is_subject);
        }
        keep_heaviest(&mut found);

        let is_dated = history
            .turns
            .iter()
            .filter_map(|turn| turn.date)
            .any(|day| {
                periods
                    .iter()
                    .any(|(first, last)| (first..=last).contains(&&day))
            });
        let scope = match () {
            () if matched > 0 || is_dated || !speakers.is_empty() => Scope::Focused,
            () if subjects == 0 => Scope::Broad,
            () => Scope::Unmatched,
        };
        let intents = INTENTS.matches(&fold(&subject)).iter().collect();
        Self {
            text,
            language: Language::of(text),
            words,
            terms: found,
            speakers,
            periods,
            intents,
            scope,
        }
    }

    /// Whether the task means `key` itself: "the budget" does, and "the budget tracker" does not.
    pub(crate) fn ends_a_phrase_with(&self, key: &str) -> bool {
        let (key, words) = (terms(key), self.text.split_whitespace().collect::<Vec<_>>());
        let is_subject = |word: &str| {
            terms(word)
                .first()
                .is_some_and(|term| !ASKING.contains(term))
        };
        let modifies_next = |at: usize| {
            words[at].ends_with(char::is_alphanumeric)
                && words.get(at + 1).is_some_and(|next| is_subject(next))
        };
        key.len() > 1
            || !self.text.is_ascii()
            || (0..words.len()).any(|at| terms(words[at]) == key && !modifies_next(at))
    }

    pub(crate) fn wants(&self, intent: Intent) -> bool {
        self.intents.contains(&(intent as usize))
    }
}

fn keep_heaviest(terms: &mut Vec<Term>) {
    let mut weights: Vec<f32> = terms.iter().map(|term| term.weight).collect();
    weights.sort_by(|a, b| b.total_cmp(a));
    if let Some(&lightest) = weights.get(MAX_TERMS - 1) {
        terms.retain(|term| term.weight >= lightest);
        terms.truncate(MAX_TERMS);
    }
}

/// The speakers whom a task's terms name, in the order of those, and every term of their names.
fn named_speakers(asked: &[String], speakers: &[String]) -> (Vec<usize>, FxHashSet<String>) {
    let mut named = Vec::new();
    let mut names = FxHashSet::default();
    for (speaker, name) in speakers
        .iter()
        .enumerate()
        .filter(|(_, name)| Role::from_name(name).is_none())
    {
        let parts = terms(name);
        if let Some(place) = asked
            .iter()
            .position(|term| !is_glyph(term) && parts.contains(term))
        {
            named.push((place, speaker));
            names.extend(parts);
        }
    }
    named.sort_unstable();
    (
        named.into_iter().map(|(_, speaker)| speaker).collect(),
        names,
    )
}
