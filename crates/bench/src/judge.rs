//! Decides whether an evidence message survived: whole sentences of it, verbatim but for white
//! space, must make up 90% of its required text. That is all of a short message, and of a long one
//! the two sentences that best carry the question and its answer.

use std::collections::{BTreeSet, HashMap};

use tomc_engine::count_tokens;

use crate::sets::{Message, Question};

/// A message of up to this length must survive whole.
pub(crate) const SHORT_MESSAGE_CHARS: usize = 600;
/// Of a longer message, only this many sentences must survive.
const KEY_SENTENCES: usize = 2;
/// A shorter sentence could turn up by chance, so it is no proof that a message survived.
const MIN_KEY_SENTENCE_CHARS: usize = 30;
const MIN_COVERAGE: f64 = 0.9;

pub(crate) struct Evidence {
    pub(crate) message_id: String,
    pub(crate) sentences: Vec<String>,
    day: Option<String>,
}

/// How one result did.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Verdict {
    /// The share of the question's evidence that survived.
    pub(crate) recall: f64,
    pub(crate) tokens: usize,
    pub(crate) over_budget: bool,
    /// How many of the surviving messages have a day.
    pub(crate) datable: usize,
    /// How many of those stand after their day in the output.
    pub(crate) dated: usize,
}

/// Replaces each run of white space with one space.
pub(crate) fn squash(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn sentences(text: &str) -> Vec<String> {
    let mut previous = ' ';
    let parts = text.split_inclusive(|c: char| {
        let before = std::mem::replace(&mut previous, c);
        matches!(c, '\n' | '。' | '！' | '？')
            || (c.is_whitespace() && matches!(before, '.' | '!' | '?'))
    });
    parts
        .map(squash)
        .filter(|sentence| !sentence.is_empty())
        .collect()
}

/// Returns the words of `text`. The judge finds its own, so as not to depend on what it judges.
fn words(text: &str) -> BTreeSet<String> {
    let is_han = |c: char| ('\u{3400}'..='\u{9fff}').contains(&c);
    let text = text.to_lowercase();
    let spaced = text
        .split(|c: char| is_han(c) || !(c.is_alphanumeric() || c == '_'))
        .filter(|word| !word.is_empty());
    spaced
        .chain(text.matches(is_han))
        .map(str::to_owned)
        .collect()
}

/// Works out the required text of every question's evidence.
pub(crate) fn label(messages: &[Message], questions: &mut [Question]) {
    let by_id: HashMap<&str, &Message> = messages
        .iter()
        .map(|message| (message.id.as_str(), message))
        .collect();
    let mut frequency: HashMap<String, f64> = HashMap::new();
    for word in messages.iter().flat_map(|message| words(&message.content)) {
        *frequency.entry(word).or_default() += 1.0;
    }
    for question in questions {
        let wanted_words = words(&format!("{} {}", question.task, question.answers.join(" ")));
        let weight = |sentence: &str| -> f64 {
            words(sentence)
                .intersection(&wanted_words)
                .filter_map(|word| Some((messages.len() as f64 / frequency.get(word)?).ln()))
                .sum()
        };
        let evidence = question.evidence_ids.iter().map(|id| by_id[id.as_str()]);
        question.evidence = evidence
            .map(|message| Evidence {
                message_id: message.id.clone(),
                sentences: required_sentences(&message.content, &weight),
                day: message.day().map(str::to_owned),
            })
            .collect();
    }
}

fn required_sentences(content: &str, weight: &impl Fn(&str) -> f64) -> Vec<String> {
    let all = sentences(content);
    if content.chars().count() <= SHORT_MESSAGE_CHARS {
        return all;
    }
    let mut seen = BTreeSet::new();
    let mut candidates: Vec<&String> = all.iter().collect();
    candidates.retain(|sentence| {
        sentence.chars().count() >= MIN_KEY_SENTENCE_CHARS && seen.insert(*sentence)
    });
    if candidates.is_empty() {
        candidates = all.iter().collect();
    }
    let mut weighed: Vec<(f64, &String)> = candidates
        .into_iter()
        .map(|sentence| (weight(sentence), sentence))
        .collect();
    weighed.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    weighed
        .into_iter()
        .take(KEY_SENTENCES)
        .map(|(_, sentence)| sentence.clone())
        .collect()
}

impl Evidence {
    /// Returns where the evidence stands in squashed text, if enough of it does.
    pub(crate) fn place_in(&self, text: &str) -> Option<usize> {
        let length = |sentence: &String| sentence.chars().count();
        let found: Vec<&String> = self
            .sentences
            .iter()
            .filter(|sentence| text.contains(sentence.as_str()))
            .collect();
        let all_chars: usize = self.sentences.iter().map(length).sum();
        let found_chars: usize = found.iter().copied().map(length).sum();
        if (found_chars as f64) < MIN_COVERAGE * all_chars as f64 {
            return None;
        }
        let longest = found.into_iter().max_by_key(|sentence| length(sentence))?;
        text.rfind(longest.as_str())
    }
}

pub(crate) fn judge(question: &Question, output: &str, budget_tokens: usize) -> Verdict {
    let tokens = count_tokens(output);
    if tokens > budget_tokens {
        return Verdict {
            tokens,
            over_budget: true,
            ..Verdict::default()
        };
    }
    let text = squash(output);
    let survivors: Vec<(&Evidence, usize)> = question
        .evidence
        .iter()
        .filter_map(|evidence| Some((evidence, evidence.place_in(&text)?)))
        .collect();
    let dated: Vec<bool> = survivors
        .iter()
        .filter_map(|(evidence, at)| Some(text[..*at].contains(evidence.day.as_deref()?)))
        .collect();
    let recall = survivors.len() as f64 / question.evidence.len() as f64;
    Verdict {
        recall,
        tokens,
        over_budget: false,
        datable: dated.len(),
        dated: dated.iter().filter(|&&is_dated| is_dated).count(),
    }
}

#[test]
fn a_short_message_must_survive_whole_and_within_the_budget() {
    let message = Message {
        id: "m".into(),
        role: "user".into(),
        name: None,
        time: Some("2024-01-02T03:04".into()),
        content: "It is blue. I  checked twice.".into(),
    };
    let mut questions = [Question {
        task: "Colour?".into(),
        category: String::new(),
        answers: Vec::new(),
        evidence_ids: vec!["m".into()],
        evidence: Vec::new(),
    }];
    label(&[message], &mut questions);
    let outcome = |output, budget| judge(&questions[0], output, budget);
    let whole = "2024-01-02\nu0 It is blue.\nI checked twice.";
    assert_eq!(
        [
            outcome(whole, 99).recall,
            outcome("It is blue.", 99).recall,
            outcome(whole, 5).recall
        ],
        [1.0, 0.0, 0.0]
    );
    assert_eq!(
        [outcome(whole, 99).dated, outcome(&whole[11..], 99).dated],
        [1, 0]
    );
}
