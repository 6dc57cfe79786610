//! Decides which facts of a chat a brief may state, and which value of each one holds.

use std::cmp::Reverse;

use crate::source::output::looks_like_error;
use crate::state::{Fact, Origin, is_same_value};
use crate::text::script::fold;
use crate::text::terms::terms;
use crate::views::brief::talk::Talk;
use crate::views::brief::talk::said::Saying;

/// No brief has room for more values than this.
const MAX_VALUES: usize = 100;

/// One line that gives a fact a value.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) value: &'a str,
    pub(super) segment: usize,
}

/// A fact as it stands: the setting that holds, and those with other values, in order.
pub(super) struct Standing<'a> {
    pub(super) fact: &'a Fact,
    pub(super) current: Setting<'a>,
    pub(super) replaced: Vec<Setting<'a>>,
}

impl Talk {
    /// The facts that the user set or changed, newest first.
    pub(super) fn standings(&self) -> Vec<Standing<'_>> {
        let facts = self.analysis.ledger.facts.iter();
        let mut standings: Vec<Standing> =
            facts.filter_map(|fact| self.standing_of(fact)).collect();
        standings.sort_by_key(|standing| Reverse(standing.current.segment));
        standings.truncate(MAX_VALUES);
        standings
    }

    fn standing_of<'a>(&self, fact: &'a Fact) -> Option<Standing<'a>> {
        let mut settings = settings_of(fact);
        settings.retain(|&setting| self.is_credible(fact, setting));
        // "Use the other one" can change a value only if the user has spoken of its key.
        if !self.user_names_key(fact, &settings) {
            return None;
        }
        let current = self.current_among(&settings)?;
        settings.retain(|setting| !is_same_value(setting.value, current.value));
        let is_worth_a_line = match fact.origin {
            Origin::Assigned => true,
            Origin::Listed | Origin::Prose => {
                !settings.is_empty() || self.is_recalled(current.segment)
            }
        };
        is_worth_a_line.then_some(Standing {
            fact,
            current,
            replaced: settings,
        })
    }

    fn kind_at(&self, segment: usize) -> Saying {
        self.messages[self.analysis.history.segments[segment].turn].kind()
    }

    /// Whether the line is a value that an earlier brief stated.
    fn is_recalled(&self, segment: usize) -> bool {
        self.kind_at(segment) == Saying::Recalled
    }

    /// Whether the user typed the line, or an earlier brief stated it.
    fn is_typed_by_user(&self, segment: usize) -> bool {
        let turn = self.analysis.history.turn_of(segment);
        turn.is_human() && (turn.is_short || self.is_recalled(segment))
    }

    /// Logs and reports are full of `word: something`, and an assistant's replies of passing
    /// mentions. So a line that the user did not type must have the key, with no colon after it.
    fn is_credible(&self, fact: &Fact, setting: Setting<'_>) -> bool {
        let line = self.analysis.history.body(setting.segment);
        let is_noise = !setting.value.contains(char::is_alphanumeric)
            || setting.value.contains("REDACTED")
            || (!line.contains(['=', '＝']) && looks_like_error(&fact.key));
        // A summary or a report tells of the past, however late in the chat it stands.
        let is_retold = matches!(
            self.kind_at(setting.segment),
            Saying::Summary | Saying::Report
        );
        if is_noise || is_retold {
            return false;
        }
        if self.is_typed_by_user(setting.segment) {
            return true;
        }
        match fold(line).split_once(&fold(&fact.key)) {
            Some((_, after_key)) => !after_key
                .trim_start_matches(['*', '`', ' '])
                .starts_with(':'),
            None => false,
        }
    }

    fn user_names_key(&self, fact: &Fact, settings: &[Setting<'_>]) -> bool {
        let key = terms(&fact.key);
        let names_key = |segment: usize| {
            let line = self.analysis.history.body(segment);
            key.is_empty() || terms(line).iter().any(|term| key.contains(term))
        };
        settings
            .iter()
            .any(|setting| self.is_typed_by_user(setting.segment) && names_key(setting.segment))
    }

    /// The last setting, except that an assistant which repeats a value that the user has replaced
    /// changes nothing.
    fn current_among<'a>(&self, settings: &[Setting<'a>]) -> Option<Setting<'a>> {
        let users_last = settings
            .iter()
            .rposition(|setting| self.is_typed_by_user(setting.segment))?;
        let is_echo = |setting: &Setting<'_>| {
            let mut replaced = settings[..users_last].iter();
            replaced.any(|old| is_same_value(old.value, setting.value))
        };
        let later = settings[users_last + 1..]
            .iter()
            .rfind(|setting| !is_echo(setting));
        Some(*later.unwrap_or(&settings[users_last]))
    }
}

/// Every value that the fact has had, in order.
fn settings_of(fact: &Fact) -> Vec<Setting<'_>> {
    let mut settings: Vec<Setting> = fact
        .past
        .iter()
        .map(|(value, segment)| Setting {
            value,
            segment: *segment,
        })
        .collect();
    settings.push(Setting {
        value: &fact.value,
        segment: fact.sources[0],
    });
    settings
}
