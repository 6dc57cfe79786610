//! What the engine adds to a brief: each fact's current value, and the evidence for a task.

use std::cell::OnceCell;

use super::chat::{Chat, Sentence};
use super::page::{Item, Part, Voice};
use super::{Section, output};
use crate::read::intent::{is_narration, substance};
use crate::retrieve::rank::SHIPPED;
use crate::state::{Fact, Origin};
use crate::text::script::fold;
use crate::text::start_of;
use crate::text::terms::terms;
use crate::views::plan;
use crate::{Limits, Reason, RecordKind, Request};

const WAS: [&str; 2] = [" (was ", "（原为 "];
const DOUBTED: [&str; 2] = [" (uncertain; see ", "（不确定，见 "];
const MAX_VALUES: usize = 100;
const MAX_OLD_VALUES: usize = 8;

/// The `key = value` of a bullet that we wrote, unless it was in doubt.
pub(super) fn assignment_in(bullet: &str) -> Option<&str> {
    let end = WAS
        .iter()
        .find_map(|was| bullet.rfind(was))
        .unwrap_or(bullet.len());
    DOUBTED
        .iter()
        .all(|doubted| !bullet.contains(doubted))
        .then_some(&bullet[..end])
}

/// A fact as it stands: the statement that holds, and those that it replaced.
struct Standing<'a> {
    fact: &'a Fact,
    value: &'a str,
    segment: usize,
    replaced: Vec<(&'a str, usize)>,
}

/// A fact that has changed, folded for comparing.
struct Change {
    key: Vec<String>,
    value: String,
    remark: String,
    /// Each with its line.
    old: Vec<(String, usize)>,
}

/// Whether `words` stand in `text` on their own, not within a longer word.
pub(super) fn holds(text: &str, words: &str) -> bool {
    let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_ascii_alphanumeric());
    let is_whole = |(at, _)| {
        is_edge(text[..at].chars().last()) && is_edge(text[at + words.len()..].chars().next())
    };
    text.contains(words) && text.match_indices(words).any(is_whole)
}

impl Change {
    /// Whether a part, whose folded text and terms are given, has an old value and not the current one.
    fn outdates(&self, part: &Part, text: &str, words: &OnceCell<Vec<String>>) -> bool {
        let is_about_it = |&line: &usize| {
            part.segment == Some(line)
                || words
                    .get_or_init(|| terms(&part.text))
                    .iter()
                    .any(|term| self.key.contains(term))
        };
        self.old
            .iter()
            .any(|(old, line)| holds(text, old) && is_about_it(line))
            && !holds(text, &self.value)
    }
}

impl Chat {
    /// The number of the user's message that a line belongs to or answers.
    pub fn turn_at(&self, segment: usize) -> usize {
        self.turns[self.analysis.history.segments[segment].turn]
    }

    /// The facts that the user set or changed, newest first.
    fn standings<'a>(&'a self) -> Vec<Standing<'a>> {
        let history = &self.analysis.history;
        let is_typed = |segment: usize| {
            let turn = history.turn_of(segment);
            turn.is_human() && (turn.is_short || self.turn_at(segment) == 0)
        };
        let standing = |fact: &'a Fact| {
            let Fact {
                past,
                value,
                sources,
                origin,
                ..
            } = fact;
            let mut told: Vec<(&str, usize)> = past
                .iter()
                .map(|(value, segment)| (value.as_str(), *segment))
                .collect();
            told.push((value, sources[0]));
            told.retain(|&(value, segment)| {
                let line = history.body(segment);
                // Logs and reports are full of `word: something`, and an assistant's of passing mentions.
                let is_noise = !value.contains(char::is_alphanumeric)
                    || value.contains("REDACTED")
                    || (!line.contains(['=', '＝']) && output::looks_like_error(&fact.key));
                let after_key = fold(line)
                    .split_once(&fold(&fact.key))
                    .map(|(_, rest)| rest.trim_start_matches(['*', '`', ' ']).starts_with(':'));
                !is_noise && (is_typed(segment) || after_key == Some(false))
            });
            // "Use the other one" can change a value only if the user has spoken of its key.
            let key = terms(&fact.key);
            let names_key = |segment: usize| {
                key.is_empty()
                    || terms(history.body(segment))
                        .iter()
                        .any(|term| key.contains(term))
            };
            told.iter()
                .find(|&&(_, segment)| is_typed(segment) && names_key(segment))?;
            let users = told.iter().rposition(|&(_, segment)| is_typed(segment))?;
            // An assistant that repeats a value which the user has replaced changes nothing.
            let is_echo = |value: &str| {
                told[..users]
                    .iter()
                    .any(|(old, _)| old.eq_ignore_ascii_case(value))
            };
            let current = (users + 1..told.len())
                .rfind(|&at| !is_echo(told[at].0))
                .unwrap_or(users);
            let (value, segment) = told[current];
            told.retain(|(old, _)| !old.eq_ignore_ascii_case(value));
            let is_worth_a_line = match origin {
                Origin::Assigned => true,
                Origin::Listed | Origin::Prose => !told.is_empty() || self.turn_at(segment) == 0,
                Origin::Faint => false,
            };
            is_worth_a_line.then_some(Standing {
                fact,
                value,
                segment,
                replaced: told,
            })
        };
        let mut standings: Vec<Standing> = self
            .analysis
            .ledger
            .facts
            .iter()
            .filter_map(standing)
            .collect();
        standings.sort_by_key(|standing| std::cmp::Reverse(standing.segment));
        standings.truncate(MAX_VALUES);
        standings
    }

    /// Adds the current values, and marks each quotation that gives an old one.
    pub(super) fn add_values(&self, items: &mut Vec<Item>, removed: &[usize]) {
        let pick = |words: [&'static str; 2]| self.language.pick(words[0], words[1]);
        let standings = self.standings();
        let changed: Vec<Change> = standings
            .iter()
            .filter(|standing| !standing.replaced.is_empty())
            .map(|standing| self.change(standing, removed.contains(&standing.segment)))
            .collect();
        let quoting = items.iter_mut().filter(|item| {
            item.turn.is_some() && item.section != Section::Failing && !changed.is_empty()
        });
        for part in quoting
            .flat_map(|item| &mut item.parts)
            .filter(|part| part.remark.is_empty())
        {
            let (text, words) = (fold(&part.text), OnceCell::new());
            if let Some(change) = changed
                .iter()
                .find(|change| change.outdates(part, &text, &words))
            {
                part.remark = change.remark.clone();
                part.worth *= 0.2;
            }
        }

        let doubted = self.carried.iter().filter(|(section, bullet)| {
            *section == Section::Values && assignment_in(bullet).is_none()
        });
        let is_restated = |bullet: &str| {
            standings
                .iter()
                .any(|known| bullet.starts_with(&format!("{} = ", known.fact.key)))
        };
        items.extend(
            doubted
                .filter(|(_, bullet)| !is_restated(bullet))
                .map(|(_, bullet)| Item::note(Section::Values, Some(0), bullet)),
        );
        for Standing {
            fact,
            value,
            segment,
            replaced,
        } in standings.into_iter().rev()
        {
            let close = self.language.pick(")", "）");
            let is_telling = |&line: &usize| {
                self.analysis.history.turn_of(line).is_human()
                    || fold(self.analysis.history.body(line)).contains(&fold(&fact.key))
            };
            let doubt = fact
                .doubts
                .iter()
                .copied()
                .rfind(is_telling)
                .or(fact.rival)
                .filter(|_| segment == fact.sources[0]);
            let remark = match (doubt, replaced.iter().rfind(|&&(_, old)| old < segment)) {
                (Some(line), _) if removed.contains(&line) => {
                    format!("{}[{}]{close}", pick(DOUBTED), self.turn_at(line))
                }
                (Some(line), _) => {
                    let words = start_of(self.analysis.history.body(line), 300);
                    format!("{}[{}] {words}{close}", pick(DOUBTED), self.turn_at(line))
                }
                (None, Some((old, line))) if !removed.contains(line) => {
                    format!("{}{old}{close}", pick(WAS))
                }
                _ => String::new(),
            };
            let item = items.push_mut(Item::note(
                Section::Values,
                Some(self.turn_at(segment)),
                format!("{} = {value}{remark}", fact.key),
            ));
            item.parts[0].segment = Some(segment);
        }
    }

    fn change(
        &self,
        Standing {
            fact,
            value,
            replaced,
            ..
        }: &Standing<'_>,
        is_withheld: bool,
    ) -> Change {
        let old = replaced
            .iter()
            .rev()
            .take(MAX_OLD_VALUES)
            .map(|&(old, segment)| (fold(old), segment));
        let remark = self.language.pick(
            format!(" ({} is now {value})", fact.key),
            format!("（{}现为 {value}）", fact.key),
        );
        let remark = if is_withheld {
            self.language
                .pick(" (since changed)", "（后已更改）")
                .to_owned()
        } else {
            remark
        };
        Change {
            key: terms(&fact.key),
            value: fold(value),
            remark,
            old: old.collect(),
        }
    }

    /// The lines that the engine picks for a task within `limits`, by message.
    pub(super) fn evidence_items(&self, task: &str, limits: Limits) -> Vec<Item> {
        let history = &self.analysis.history;
        let request = Request {
            limits,
            ..Request::new(task, 0)
        };
        let Some(prepared) = plan::select(&self.analysis, &request, &SHIPPED)
            .ok()
            .filter(|prepared| !prepared.nothing_matches)
        else {
            let nothing = self.language.pick(
                "No message has the task's words.",
                "没有与任务用词相符的消息。",
            );
            return vec![Item::note(Section::Evidence, None, nothing)];
        };
        // Values and rules have sections of their own.
        let records = prepared
            .records
            .iter()
            .filter(|record| record.kind != RecordKind::State);
        let mut items: Vec<Item> = records
            .map(|record| Item::note(Section::Evidence, None, record.to_string()))
            .collect();
        let quotes: Vec<_> = prepared
            .quotes
            .iter()
            .filter(|quote| quote.reason != Reason::Rule)
            .collect();
        let message_of = |segment: usize| history.segments[segment].turn;
        for quotes in quotes.chunk_by(|a, b| message_of(a.segment) == message_of(b.segment)) {
            let message = message_of(quotes[0].segment);
            let voice = if history.turns[message].is_human() {
                Voice::User
            } else {
                Voice::Assistant
            };
            let sentences = self.sentences_of(message);
            let chosen = sentences
                .iter()
                .filter(|sentence| quotes.iter().any(|quote| quote.segment == sentence.segment));
            // The selection fills its room with neighbours, which here must yield to the rest of the brief.
            let is_match = quotes
                .iter()
                .any(|quote| quote.reason <= Reason::MatchesTask);
            let (least, worth) = if is_match { (1, 7.0) } else { (4, 3.5) };
            let is_telling = |sentence: &&Sentence| {
                !sentence.is_prose
                    || (substance(sentence.text) >= least
                        && (voice == Voice::User || !is_narration(sentence.text)))
            };
            let parts = chosen.filter(is_telling).map(|sentence| Part {
                is_essential: is_match || quotes[0].reason == Reason::NearMatch,
                ..super::requests::quoted(voice, sentence, worth)
            });
            let item = Item::new(
                Section::Evidence,
                Some(self.turns[message]),
                parts.collect(),
            );
            items.push(Item {
                urgency: item.urgency + if is_match { self.user_turns } else { 0 },
                ..item
            });
        }
        items
    }
}
