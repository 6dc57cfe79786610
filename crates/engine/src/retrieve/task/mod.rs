//! What a task asks about: its terms, the speakers and days that it names, and the kind of answer
//! that it wants.

mod answers;
mod periods;

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::TermId;
use super::analysis::Analysis;
use super::index::Index;
use crate::source::history::Role;
use crate::text::script::Language;
use crate::text::terms::{is_glyph, terms};
pub(crate) use answers::Answer;
pub(crate) use periods::Period;

/// A set of terms has to fit a `u64`, and a longer task is told by its rarest ones anyway.
const MAX_TERMS: usize = 64;
// These terms say less than their rarity suggests: a word that only asks, a single Chinese
// character, a speaker's name, and a variant that stands in for a term which the history lacks.
const ASKING_WEIGHT: f32 = 0.3;
const GLYPH_WEIGHT: f32 = 0.35;
const SPEAKER_WEIGHT: f32 = 0.1;
const STAND_IN_WEIGHT: f32 = 0.7;

/// Words with which people ask, whatever they ask about.
static ASKING: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    terms(
        "continue resume carry pick left off up summarize summarise summary recap overview \
         please tell give show current currently latest now next step work task conversation \
         chat history context everything far state status value decided mention list order many \
         long often kind type total ago ever remind describe explain discuss talk say bring \
         provide throughout across different various aspects items comprehensive thorough \
         detailed including previous earlier likely \
         继续 接着 总结 概括 一下 目前 当前 现在 最新 工作 任务 对话 历史 下一步 进度 状态 \
         多少 告诉 时候 提到 说过 聊过 之前 一共 总共 列出 顺序",
    )
    .into_iter()
    .collect()
});

/// A term of a task that the history holds.
#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub(crate) id: TermId,
    /// Other forms and spellings of it, which count for less.
    pub(crate) variants: Vec<TermId>,
    /// Its rarity, lessened for a word that only asks.
    pub(crate) weight: f32,
}

/// A task, read against one history.
#[derive(Debug)]
pub(crate) struct Task<'a> {
    pub(crate) text: &'a str,
    pub(crate) language: Language,
    /// All its terms, whether or not the history holds them.
    pub(crate) words: FxHashSet<String>,
    /// The task's terms that the history holds, in the task's order.
    pub(crate) terms: Vec<Term>,
    /// The speakers that the task names, in its order.
    pub(crate) speakers: Vec<usize>,
    pub(crate) periods: Vec<Period>,
    answers: Vec<Answer>,
    pub(crate) scope: Scope,
}

/// Whether a task points at something in the history.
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
        let history = &analysis.history;
        let days = || history.turns.iter().filter_map(|turn| turn.date);
        let (periods, question) = match days().max() {
            Some(last_day) => periods::periods(text, last_day),
            None => (Vec::new(), text.to_owned()),
        };
        let mut words = FxHashSet::default();
        let mut distinct = terms(&question);
        distinct.retain(|term| words.insert(term.clone()));
        let named = NamedSpeakers::among(&history.speakers, &distinct);

        let mut found = Vec::new();
        let mut has_subject = false;
        let mut has_known_subject = false;
        for (place, word) in distinct.iter().enumerate() {
            let kind = WordKind::of(word, &named);
            let term = look_up(analysis, &distinct, place, kind);
            has_subject |= kind.is_subject();
            has_known_subject |= kind.is_subject() && term.is_some();
            found.extend(term);
        }
        keep_heaviest(&mut found);

        let names_a_known_day = days().any(|day| periods.iter().any(|period| period.contains(day)));
        let scope = if has_known_subject || names_a_known_day || !named.speakers.is_empty() {
            Scope::Focused
        } else if has_subject {
            Scope::Unmatched
        } else {
            Scope::Broad
        };
        Self {
            text,
            language: Language::of(text),
            words,
            terms: found,
            speakers: named.speakers,
            periods,
            answers: answers::wanted_by(&question),
            scope,
        }
    }

    /// How many of `terms` the task has.
    pub(crate) fn count_shared(&self, terms: &[String]) -> usize {
        terms
            .iter()
            .filter(|term| self.words.contains(*term))
            .count()
    }

    /// Whether the task means `key` itself: "the budget" does, and "the budget tracker" does not.
    pub(crate) fn ends_a_phrase_with(&self, key: &str) -> bool {
        let key = terms(key);
        // A key of several words is rarely part of a longer phrase, and only English is checked.
        if key.len() > 1 || !self.text.is_ascii() {
            return true;
        }
        let words: Vec<&str> = self.text.split_whitespace().collect();
        let is_subject = |word: &str| {
            terms(word)
                .first()
                .is_some_and(|term| !ASKING.contains(term))
        };
        let modifies_next = |at: usize| {
            words[at].ends_with(char::is_alphanumeric)
                && words.get(at + 1).is_some_and(|next| is_subject(next))
        };
        (0..words.len()).any(|at| terms(words[at]) == key && !modifies_next(at))
    }

    pub(crate) fn wants(&self, answer: Answer) -> bool {
        self.answers.contains(&answer)
    }

    /// Whether the task names this speaker of a turn.
    pub(crate) fn names(&self, speaker: Option<usize>) -> bool {
        speaker.is_some_and(|speaker| self.speakers.contains(&speaker))
    }
}

/// What a word does in a task.
#[derive(Clone, Copy)]
enum WordKind {
    SpeakerName,
    Asking,
    /// A single Chinese character, which may be only a part of a word.
    Glyph,
    Subject,
}

impl WordKind {
    fn of(term: &str, named: &NamedSpeakers) -> Self {
        if named.terms.contains(term) {
            Self::SpeakerName
        } else if ASKING.contains(term) {
            Self::Asking
        } else if is_glyph(term) {
            Self::Glyph
        } else {
            Self::Subject
        }
    }

    /// Whether the word says what the task is about.
    fn is_subject(self) -> bool {
        matches!(self, Self::Glyph | Self::Subject)
    }

    fn weight(self) -> f32 {
        match self {
            Self::SpeakerName => SPEAKER_WEIGHT,
            Self::Asking => ASKING_WEIGHT,
            Self::Glyph => GLYPH_WEIGHT,
            Self::Subject => 1.0,
        }
    }
}

/// Finds the task's word at `place` in the history. If it is not there, its commonest variant
/// stands in for it.
fn look_up(analysis: &Analysis, words: &[String], place: usize, kind: WordKind) -> Option<Term> {
    let index = &analysis.index;
    let word = &words[place];
    let mut variants = Vec::new();
    if kind.is_subject() && place < MAX_TERMS {
        variants = index.variants(word);
    }
    if word.is_ascii() {
        variants.extend(compounds(index, words, place));
    }
    let (id, trust) = match index.id(word) {
        Some(id) => (id, 1.0),
        None => {
            let commonest = variants
                .iter()
                .max_by_key(|&&id| index.postings(id).len())?;
            (*commonest, STAND_IN_WEIGHT)
        }
    };
    variants.retain(|&variant| variant != id);
    Some(Term {
        id,
        variants,
        weight: kind.weight() * trust * analysis.traits.rarity(id),
    })
}

/// The terms that join the word at `place` to a neighbour: "road trip" is also written "roadtrip".
fn compounds(index: &Index, words: &[String], place: usize) -> impl Iterator<Item = TermId> {
    let with_neighbours = &words[place.saturating_sub(1)..words.len().min(place + 2)];
    with_neighbours
        .windows(2)
        .filter_map(|pair| index.id(&pair.concat()))
}

/// Keeps the heaviest terms that fit a set, in the task's order.
fn keep_heaviest(terms: &mut Vec<Term>) {
    let mut weights: Vec<f32> = terms.iter().map(|term| term.weight).collect();
    weights.sort_by(|a, b| b.total_cmp(a));
    if let Some(&lightest) = weights.get(MAX_TERMS - 1) {
        terms.retain(|term| term.weight >= lightest);
        terms.truncate(MAX_TERMS);
    }
}

/// The speakers whom a task names.
struct NamedSpeakers {
    /// They are in the order in which the task names them.
    speakers: Vec<usize>,
    /// Every term of their names.
    terms: FxHashSet<String>,
}

impl NamedSpeakers {
    fn among(speakers: &[String], task_terms: &[String]) -> Self {
        let mut mentions = Vec::new();
        let mut all_name_terms = FxHashSet::default();
        for (speaker, name) in speakers.iter().enumerate() {
            // "User" and "assistant" are roles, and a task uses those words for other things.
            if Role::from_name(name).is_some() {
                continue;
            }
            let name_terms = terms(name);
            let mention = task_terms
                .iter()
                .position(|term| !is_glyph(term) && name_terms.contains(term));
            if let Some(place) = mention {
                mentions.push((place, speaker));
                all_name_terms.extend(name_terms);
            }
        }
        mentions.sort_unstable();
        Self {
            speakers: mentions.into_iter().map(|(_, speaker)| speaker).collect(),
            terms: all_name_terms,
        }
    }
}
