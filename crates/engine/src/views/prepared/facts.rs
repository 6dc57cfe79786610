//! Decides which facts of the ledger bear on a task.

use std::cmp::Reverse;

use crate::retrieve::analysis::Analysis;
use crate::retrieve::task::{Scope, Task};
use crate::state::{Fact, FactId, Origin};
use crate::text::terms::{is_glyph, terms};

/// Only this many facts are offered whose keys share just some of their words with the task.
const MAX_RELATED_FACTS: usize = 12;
/// A key that was not assigned outright is related only if the task has this much of its words.
const MIN_RELATED_PERCENT: usize = 50;

/// How a task names a fact's key.
enum Mention {
    /// The task has the whole key, which has this many terms.
    Whole { terms: usize },
    /// The task has this much of the key's terms.
    Partial { percent: usize },
}

/// The facts whose keys the task names in full, then those that it names in part. Among each, the
/// fuller match comes first, and then the newer value.
pub(super) fn asked_facts(analysis: &Analysis, task: &Task<'_>) -> Vec<FactId> {
    let has_task_term = passages_with_task_terms(analysis, task);
    let mut named = Vec::new();
    let mut related = Vec::new();
    for (id, fact) in analysis.ledger.facts.iter().enumerate() {
        if !fact.is_shown() {
            continue;
        }
        // Stemming every key of a large ledger is slow. A key that prose gave only once stands in
        // that line, so the task cannot name it unless it shares a term with the line.
        let is_said_once = fact.origin == Origin::Prose && fact.past.is_empty();
        if is_said_once
            && !has_task_term[analysis.passage_of(fact.sources[0])]
            && fact.key.is_ascii()
        {
            continue;
        }
        let newest_first = Reverse(fact.sources[0]);
        match mention_of(fact, analysis, task) {
            Some(Mention::Whole { terms }) => named.push((Reverse(terms), newest_first, id)),
            Some(Mention::Partial { percent }) => {
                related.push((Reverse(percent), newest_first, id))
            }
            None => {}
        }
    }
    named.sort_unstable();
    related.sort_unstable();
    related.truncate(MAX_RELATED_FACTS);
    named
        .into_iter()
        .chain(related)
        .map(|(.., id)| id)
        .collect()
}

/// For each passage, and for the place after the last, whether it holds one of the task's terms.
fn passages_with_task_terms(analysis: &Analysis, task: &Task<'_>) -> Vec<bool> {
    let mut has_task_term = vec![false; analysis.passages.len() + 1];
    for term in &task.terms {
        for posting in analysis.index.postings(term.id) {
            has_task_term[posting.passage as usize] = true;
        }
    }
    has_task_term
}

fn mention_of(fact: &Fact, analysis: &Analysis, task: &Task<'_>) -> Option<Mention> {
    let mut key = terms(&fact.key);
    key.retain(|term| !is_glyph(term) || fact.key.chars().count() == 1);
    // A key such as `a` gives no term, and can only be found letter for letter.
    if key.is_empty() {
        let mut words = task.text.split(|c: char| !c.is_ascii_alphanumeric());
        let is_spelled_out = words.any(|word| word == fact.key);
        return is_spelled_out.then_some(Mention::Whole { terms: 0 });
    }

    let shared = task.count_shared(&key);
    if shared == 0 {
        return None;
    }
    let is_named = shared == key.len()
        && (fact.origin == Origin::Assigned
            || has_changed(fact)
            || task.ends_a_phrase_with(&fact.key));
    if is_named {
        return Some(Mention::Whole { terms: shared });
    }

    let percent = shared * 100 / key.len();
    let is_related = match fact.origin {
        Origin::Assigned => true,
        Origin::Listed => percent >= MIN_RELATED_PERCENT && is_typed_by_person(fact, analysis),
        Origin::Prose => {
            let shares_last_word = key.last().is_some_and(|last| task.words.contains(last));
            percent >= MIN_RELATED_PERCENT
                && shares_last_word
                && has_changed(fact)
                && !fact.key.contains(char::is_uppercase)
        }
    };
    is_related.then_some(Mention::Partial { percent })
}

/// The values that may matter to a task that names none, newest first.
pub(super) fn other_facts(analysis: &Analysis, task: &Task<'_>) -> Vec<FactId> {
    let is_focused = task.scope == Scope::Focused;
    let matters = |fact: &Fact| match fact.origin {
        Origin::Assigned => is_typed_by_person(fact, analysis) || !is_focused,
        Origin::Listed => is_typed_by_person(fact, analysis) && (has_changed(fact) || !is_focused),
        Origin::Prose => has_changed(fact) && fact.is_certain() && !is_focused,
    };
    let facts = &analysis.ledger.facts;
    let mut ids: Vec<FactId> = (0..facts.len()).filter(|&id| matters(&facts[id])).collect();
    ids.sort_by_key(|&id| Reverse(facts[id].sources[0]));
    ids
}

/// Whether a person put the value down as one, rather than pasted it among other things.
fn is_typed_by_person(fact: &Fact, analysis: &Analysis) -> bool {
    let turn = analysis.history.turn_of(fact.sources[0]);
    fact.is_typed() && turn.is_human() && turn.is_short
}

fn has_changed(fact: &Fact) -> bool {
    fact.replaced().next().is_some()
}
