//! Follows a conversation from clause to clause, and hands each to the rule that deals with it.

use super::doubts::{doubt_denied, doubt_latest_of_kind, doubt_mentioned, doubt_partly_named};
use super::focus::Focus;
use super::reading::{Reading, Remark};
use super::setting::Setting;
use crate::read::prose::clause::{Act, Certainty, Clause, Mood, standing};
use crate::state::{FactId, Ledger};

/// A change that was put forward, and waits for a yes.
#[derive(Debug)]
struct Proposal {
    fact: FactId,
    segment: usize,
    turn: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Reader {
    focus: Focus,
    proposal: Option<Proposal>,
    /// The turn whose last sentence revised something: "It is no longer Redis. It's Valkey."
    revising_turn: Option<usize>,
}

impl Reader {
    pub(crate) fn focus_on(&mut self, fact: FactId) {
        self.focus = Focus::on(fact);
    }

    pub(crate) fn read(
        &mut self,
        remark: &Remark<'_>,
        clauses: &[Clause<'_>],
        ledger: &mut Ledger,
    ) {
        let mut readings: Vec<Reading> = clauses
            .iter()
            .map(|clause| Reading::new(remark, clause, ledger))
            .collect();
        let revises = readings.iter().any(Reading::is_a_revision);
        let goes_on_revising = self.revising_turn == Some(remark.turn);
        self.revising_turn = revises.then_some(remark.turn);
        if remark.is_human && !(goes_on_revising && self.focus.age == 0) {
            self.focus.age += 1;
        }
        for (index, reading) in readings.iter_mut().enumerate() {
            reading.revises = revises || goes_on_revising;
            self.answer_proposal(&clauses[index..], remark, ledger);
            self.read_clause(reading, standing(clauses, index), ledger);
        }
    }

    /// `standing` is how far the sentence asserts the clause.
    fn read_clause(
        &mut self,
        reading: &Reading<'_>,
        standing: Option<Certainty>,
        ledger: &mut Ledger,
    ) {
        let Reading { remark, clause, .. } = reading;
        if clause.retracts && remark.is_human && !self.focus.is_open && !clause.is_supposed() {
            for &id in self.focus.fresh_facts() {
                ledger.retract(id, remark.segment);
            }
        }
        let mut about = None;
        if let Some(certainty) = standing
            && reading.speaker_counts()
        {
            about = self.take_in(certainty, reading, ledger);
        }
        if about.is_none() || standing == Some(Certainty::Possible) {
            if clause.mood == Mood::Negated && remark.is_human {
                doubt_denied(reading, &self.focus, ledger);
            } else {
                self.note_proposal(reading, ledger);
            }
        }
        if let Some(focus) = about
            .map(Focus::on)
            .or_else(|| Focus::brought_up_by(reading))
        {
            self.focus = focus;
        }
    }

    /// Applies a clause that its speaker stands behind, and returns the fact that it was about.
    fn take_in(
        &self,
        certainty: Certainty,
        reading: &Reading<'_>,
        ledger: &mut Ledger,
    ) -> Option<FactId> {
        doubt_partly_named(reading, ledger);
        let Some(frame) = &reading.clause.frame else {
            doubt_mentioned(reading, &self.focus, ledger);
            return None;
        };
        let setting = Setting {
            reading,
            frame,
            certainty,
        };
        let about = setting.apply(&self.focus, ledger);
        if frame.topic.is_none() {
            if about.is_none() {
                doubt_latest_of_kind(frame, reading, ledger);
            }
            if frame.act != Act::Describes && reading.remark.is_human {
                ledger.bare_changes.push(reading.remark.segment);
            }
        }
        about
    }

    /// A question or a suggestion changes nothing, but may get a yes.
    fn note_proposal(&mut self, reading: &Reading<'_>, ledger: &Ledger) {
        let clause = reading.clause;
        let Some(&fact) = reading.named.first().or(self.focus.fresh_facts().first()) else {
            return;
        };
        let suggests_a_change =
            clause.signals_change && clause.mood != Mood::Plain && !reading.named.is_empty();
        let is_open_to_a_yes = !matches!(clause.mood, Mood::Elsewhere | Mood::Veto);
        if is_open_to_a_yes && (suggests_a_change || reading.offers_a_value_for(fact, ledger)) {
            self.proposal = Some(Proposal {
                fact,
                segment: reading.remark.segment,
                turn: reading.remark.turn,
            });
        }
    }

    /// "Yes" in the next turn, or "it's approved" later in the same one, casts doubt on the value
    /// that a proposal would change.
    fn answer_proposal(
        &mut self,
        clauses: &[Clause<'_>],
        remark: &Remark<'_>,
        ledger: &mut Ledger,
    ) {
        let Some(proposal) = &self.proposal else {
            return;
        };
        if proposal.turn + 1 < remark.turn || matches!(clauses[0].mood, Mood::Veto | Mood::Negated)
        {
            self.proposal = None;
            return;
        }
        let accepts = if proposal.turn == remark.turn {
            clauses[0].commits
        } else {
            clauses[0].assents
        };
        if accepts && clauses.iter().all(Clause::is_asserted) {
            ledger.doubt(proposal.fact, proposal.segment);
            ledger.doubt(proposal.fact, remark.segment);
            self.proposal = None;
        }
    }
}
