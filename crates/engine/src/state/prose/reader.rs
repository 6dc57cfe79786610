//! Follows a conversation from clause to clause, and decides which key each one is about.

use super::MAX_GUESSED_BYTES;
use super::reading::{Reading, Remark, Shape, is_specific};
use crate::read::prose::clause::{Act, Certainty, Clause, Frame, Look, Mood, standing};
use crate::read::prose::clauses;
use crate::state::{FactId, Ledger, Origin};
use crate::text::script::is_han;

/// Longer sentences are pasted data, or too tangled to read.
const MAX_SENTENCE_BYTES: usize = 900;
/// A sentence this short has no room to be about anything of its own.
const BRIEF_BYTES: usize = 44;
/// How many sentences back a change that names nothing may refer.
const MAX_REACH: usize = 8;

/// What the talk is about, so that "make it Cedar" has something to change.
#[derive(Debug, Default)]
struct Focus {
    facts: Vec<FactId>,
    /// A topic that has no value yet.
    topic: Option<String>,
    /// It was brought up, rather than just given a value.
    is_open: bool,
    /// How many sentences people have said since.
    age: usize,
}

/// A change that was put forward, and waits for a yes.
#[derive(Debug)]
struct Proposal {
    fact: FactId,
    value: Option<String>,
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
        self.focus = Focus {
            facts: vec![fact],
            ..Focus::default()
        };
    }

    pub(crate) fn read(&mut self, remark: &Remark<'_>, ledger: &mut Ledger) {
        if remark.sentence.len() > MAX_SENTENCE_BYTES
            || is_formula(remark.sentence)
            || (remark.is_advice && !may_be_report(remark.sentence))
        {
            return;
        }
        self.focus.age += usize::from(remark.is_human);
        let clauses = clauses(remark.sentence);
        let mut readings: Vec<Reading> = clauses
            .iter()
            .map(|clause| Reading::new(remark, clause, ledger))
            .collect();
        let denies_a_value =
            |reading: &Reading| reading.clause.mood == Mood::Negated && !reading.valued.is_empty();
        let revises = readings.iter().any(|reading| {
            reading.clause.is_fresh || reading.clause.drops || denies_a_value(reading)
        });
        let was_revising =
            std::mem::replace(&mut self.revising_turn, revises.then_some(remark.turn))
                == Some(remark.turn);

        if was_revising && self.focus.age == 1 {
            self.focus.age = 0;
        }
        for (index, reading) in readings.iter_mut().enumerate() {
            let clause = reading.clause;
            reading.revises = revises || was_revising;
            // An assistant decides nothing. It counts when it tells what it did, or states a new
            // fact briefly.
            let describes = !remark.is_advice
                && clause
                    .frame
                    .is_some_and(|frame| frame.act == Act::Describes);
            let certainty = standing(&clauses, index)
                .filter(|_| remark.is_human || clause.is_report || describes);
            self.answer_proposal(&clauses[index..], remark, ledger);
            if clause.retracts
                && remark.is_human
                && !self.focus.is_open
                && !matches!(
                    clause.mood,
                    Mood::Question | Mood::Conditional | Mood::Unreal
                )
            {
                self.in_focus()
                    .iter()
                    .for_each(|&id| ledger.retract(id, remark.segment));
            }
            let settled = match (certainty, &clause.frame) {
                (Some(certainty), Some(frame)) => self.apply(frame, certainty, reading, ledger),
                (Some(certainty), None) => self.suspect(certainty, reading, ledger),
                (None, _) => None,
            };
            if certainty
                .is_none_or(|certainty| certainty == Certainty::Possible || settled.is_none())
            {
                self.note_unsettled(reading, ledger);
            }
            if certainty.is_some() && settled.is_none() && remark.is_human {
                note_faintly(reading, ledger);
            }
            let is_bare_change = clause
                .frame
                .is_some_and(|frame| frame.topic.is_none() && frame.act != Act::Describes);
            if is_bare_change && certainty.is_some() && remark.is_human {
                ledger.bare_changes.push(remark.segment);
            }
            self.refocus(settled, reading, ledger);
        }
    }

    /// "Yes" in the next turn, or "it's approved" later in the same one, makes a proposal likely.
    fn answer_proposal(
        &mut self,
        clauses: &[Clause<'_>],
        remark: &Remark<'_>,
        ledger: &mut Ledger,
    ) {
        self.proposal.take_if(|proposal| {
            proposal.turn + 1 < remark.turn || matches!(clauses[0].mood, Mood::Veto | Mood::Negated)
        });
        let is_plain = clauses
            .iter()
            .all(|clause| matches!(clause.mood, Mood::Plain | Mood::Reported));
        let accepts = |proposal: &mut Proposal| {
            is_plain
                && if proposal.turn == remark.turn {
                    clauses[0].commits
                } else {
                    clauses[0].assents
                }
        };
        let Some(Proposal {
            fact,
            value,
            segment,
            turn,
        }) = self.proposal.take_if(accepts)
        else {
            return;
        };
        match value.filter(|_| turn == remark.turn) {
            Some(value) => ledger.weigh(fact, &value, Certainty::Likely, segment),
            None => [segment, remark.segment]
                .into_iter()
                .for_each(|segment| ledger.doubt(fact, segment)),
        }
    }

    fn refocus(&mut self, settled: Option<FactId>, reading: &Reading<'_>, ledger: &Ledger) {
        let subject = reading.clause.subject.filter(|_| {
            reading.remark.is_human && reading.clause.frame.is_none() && reading.valued.is_empty()
        });
        let topic = reading
            .clause
            .frame
            .and_then(|frame| frame.topic)
            .or(subject);
        // "The next item is the meeting room" brings up the room.
        let settled = settled.filter(|&id| {
            ledger.facts[id].origin != Origin::Faint
                || reading.named.is_empty()
                || reading.named.contains(&id)
        });
        let (facts, topic) = match (settled, topic) {
            (Some(fact), _) => (vec![fact], None),
            _ if !reading.named.is_empty() => (reading.named.clone(), None),
            (None, Some(topic)) => (Vec::new(), Some(topic.to_owned())),
            _ if !reading.valued.is_empty() => (reading.valued.clone(), None),
            _ => return,
        };
        self.focus = Focus {
            facts,
            topic,
            is_open: settled.is_none(),
            age: 0,
        };
    }

    /// The facts that a clause with no topic of its own would be about.
    fn in_focus(&self) -> &[FactId] {
        if self.focus.age <= 1 {
            &self.focus.facts
        } else {
            &[]
        }
    }

    /// A question or a proposal changes nothing, but may be answered. Denying the current value
    /// does.
    fn note_unsettled(&mut self, reading: &Reading<'_>, ledger: &mut Ledger) {
        let Reading {
            remark,
            clause,
            named,
            valued,
            ..
        } = reading;
        if clause.mood == Mood::Negated && remark.is_human {
            let denied = valued.iter().filter(|id| {
                clause.signals_change || named.contains(id) || self.in_focus().contains(id)
            });
            let still_held: Vec<FactId> = denied
                .copied()
                .filter(|&id| reading.holds_value_of(id, ledger))
                .collect();
            still_held
                .into_iter()
                .for_each(|id| ledger.doubt(id, remark.segment));
        } else if let Some(&fact) = named
            .first()
            .or(self.in_focus().first())
            .filter(|_| !matches!(clause.mood, Mood::Elsewhere | Mood::Veto))
        {
            let value = reading
                .only_candidate(fact, ledger)
                .filter(|_| reading.may_confirm(fact, ledger))
                .map(str::to_owned);
            if value.is_some()
                || (clause.signals_change && clause.mood != Mood::Plain && !named.is_empty())
            {
                self.proposal = Some(Proposal {
                    fact,
                    value,
                    segment: remark.segment,
                    turn: remark.turn,
                });
            }
        }
    }

    /// Applies a clause that fits a frame, and returns the fact that it was about.
    fn apply(
        &self,
        frame: &Frame<'_>,
        certainty: Certainty,
        reading: &Reading<'_>,
        ledger: &mut Ledger,
    ) -> Option<FactId> {
        let (topic, value) = reading.topic_and_value(frame, ledger);
        let had = |id: &FactId, old: Option<&str>| {
            old.is_some_and(|old| ledger.facts[*id].has_value(old))
        };
        let by_old_value = reading.valued.iter().copied().find(|id| had(id, frame.old));
        let Some(topic) = topic else {
            return match by_old_value {
                Some(id) => reading.commit(id, value, certainty, frame, ledger),
                None => self.apply_to_focus(frame, certainty, reading, ledger),
            };
        };

        let shorter_or_longer: Vec<FactId> = ledger
            .ending_in(&topic)
            .iter()
            .copied()
            .chain(ledger.ending_of(&topic))
            .collect();
        let same_old_value = shorter_or_longer
            .iter()
            .copied()
            .find(|id| had(id, frame.old));
        // "We replaced Hopper with Turing" names the old value where a key would stand.
        let may_be_a_value =
            frame.act == Act::Changes && Shape::of(&topic).is_like(Shape::of(value));
        let replaced = reading
            .valued
            .iter()
            .copied()
            .find(|id| may_be_a_value && had(id, Some(&topic)));
        if let Some(id) = ledger.find(&topic).or(same_old_value).or(replaced) {
            return reading.commit(id, value, certainty, frame, ledger);
        }

        // Under another name, this may still be a key that is already known. Chinese has no spaces
        // to show where a topic ends, so there any key within it may be the one that is meant.
        let renames = frame.act != Act::Describes || reading.revises;
        let within = reading
            .named
            .iter()
            .copied()
            .filter(|_| topic.contains(is_han) || frame.is_scoped);
        let suspects: Vec<FactId> = shorter_or_longer
            .into_iter()
            .chain(by_old_value)
            .filter(|_| renames)
            .chain(within)
            .collect();
        for id in suspects
            .into_iter()
            .filter(|_| frame.look != Look::Judgement && !frame.is_personal)
        {
            if Shape::of(&ledger.facts[id].value).is_like(Shape::of(value))
                && !ledger.facts[id].has_value(value)
            {
                ledger.doubt(id, reading.remark.segment);
            }
        }
        reading.introduce(&topic, value, certainty, frame, ledger)
    }

    /// "Make it Cedar" changes what was last spoken of, and less surely the longer ago that was.
    fn apply_to_focus(
        &self,
        frame: &Frame<'_>,
        certainty: Certainty,
        reading: &Reading<'_>,
        ledger: &mut Ledger,
    ) -> Option<FactId> {
        let (
            Focus {
                facts,
                topic,
                is_open,
                age,
            },
            asserted,
        ) = (&self.focus, certainty);
        let is_explicit = frame.act == Act::Changes || reading.revises;
        let is_brief = reading.remark.sentence.len() <= BRIEF_BYTES;
        let reach = match (is_explicit, frame.act, age) {
            // "Switched to decaf" is about something that it need not name.
            _ if frame.look != Look::Distinct
                && !frame.points_back
                && !reading.revises
                && !is_brief =>
            {
                return None;
            }
            _ if frame.act == Act::Describes
                && reading.remark.people.contains(frame.new)
                && frame.old.is_none() =>
            {
                return None;
            }
            (false, Act::Describes, _) if !is_brief => return None,
            (false, Act::Describes, 1) => Certainty::Possible,
            (false, Act::Describes, _) if !is_open => return None,
            (true, Act::Describes, _) if !is_open && *age > 0 => Certainty::Possible,
            (true, _, 0..=1) | (false, Act::Chooses, 0) => Certainty::Sure,
            (true, _, 2) | (false, _, 0..=1) => Certainty::Likely,
            (true, _, ..=MAX_REACH) => Certainty::Possible,
            (true, Act::Changes, _) if ledger.facts.len() <= 3 => Certainty::Possible,
            _ => return None,
        };
        let is_terse = reading.clause.text.len() <= BRIEF_BYTES
            && reading.remark.sentence.len() <= 2 * BRIEF_BYTES;
        let follows_on = *is_open && is_explicit && is_terse;
        let is_tied = frame.points_back
            || follows_on
            || (reading.revises && frame.act != Act::Describes)
            || is_brief
            || *age == 0;
        let reach = reach.min(if is_tied {
            Certainty::Sure
        } else {
            Certainty::Possible
        });
        let certainty = certainty.min(if facts.len() > 1 {
            Certainty::Possible
        } else {
            reach
        });
        if let Some(topic) = topic.as_ref().filter(|_| certainty > Certainty::Possible) {
            // The topic is a guess, so it takes a clear change to make it a key.
            let answers = *age == 0 && (frame.points_back || topic.contains(is_han));
            let is_clear =
                frame.act != Act::Describes || (is_specific(topic) && (reading.revises || answers));
            let is_near = is_brief || (frame.points_back && *age == 1);
            // "Retries" may be 3, but "regular updates" are not one product.
            let is_plural = topic.ends_with('s')
                && !topic.ends_with("ss")
                && Shape::of(frame.new) == Shape::Name;
            if !is_clear || !is_near || is_plural || frame.look != Look::Distinct {
                return None;
            }
            for longer in ledger.ending_in(topic).to_vec() {
                ledger.doubt(longer, reading.remark.segment);
            }
            let certainty = if is_specific(topic) && is_brief {
                asserted
            } else {
                certainty
            };
            return reading.introduce(topic, frame.new, certainty, frame, ledger);
        }
        let mut settled = None;
        for &id in facts {
            let is_like = Shape::of(&ledger.facts[id].value).is_like(Shape::of(frame.new));
            if is_like || certainty == Certainty::Sure {
                settled = reading.commit(
                    id,
                    frame.new,
                    if is_like {
                        certainty
                    } else {
                        Certainty::Possible
                    },
                    frame,
                    ledger,
                );
            }
        }
        settled
    }

    /// A clause that fits no frame can still name a key, or follow one, and hold something like a
    /// value.
    fn suspect(
        &self,
        certainty: Certainty,
        reading: &Reading<'_>,
        ledger: &mut Ledger,
    ) -> Option<FactId> {
        let Reading {
            remark,
            clause,
            named,
            valued,
            ..
        } = reading;
        let has_cue = clause.signals_change || clause.commits || reading.revises;
        let suspects = match () {
            () if !named.is_empty() => named,
            () if !valued.is_empty() && has_cue => valued,
            () if !clause.has_own_subject && (self.focus.is_open || has_cue) => self.in_focus(),
            () => return None,
        };
        let is_chinese = clause.text.contains(is_han) && (self.focus.is_open || !named.is_empty());
        let mut settled = None;
        for &id in suspects {
            // 数据库的备份在 S3 上 speaks of the backup.
            if !has_cue
                && !clause.links
                && clause.text.contains(&format!("{}的", ledger.facts[id].key))
            {
                continue;
            }
            let is_alone = certainty == Certainty::Sure
                && suspects.len() == 1
                && remark.sentence.len() <= MAX_GUESSED_BYTES;
            let is_linked = if named.is_empty() {
                has_cue && !clause.has_own_subject
            } else {
                has_cue || clause.links
            };
            let is_addressed = named.contains(&id) || valued.contains(&id);
            match reading
                .only_candidate(id, ledger)
                .filter(|_| is_alone && is_linked && reading.may_confirm(id, ledger))
            {
                Some(value) => {
                    ledger.weigh(id, value, Certainty::Likely, remark.segment);
                    settled = Some(id);
                }
                None if !reading.candidates(id, ledger).is_empty() => {
                    ledger.doubt(id, remark.segment)
                }
                None if clause.drops
                    && is_addressed
                    && (named.contains(&id) || reading.holds_value_of(id, ledger)) =>
                {
                    ledger.doubt(id, remark.segment)
                }
                None if clause.signals_change && named.contains(&id) => {
                    ledger.doubt(id, remark.segment)
                }
                // Chinese names cannot be told from other words, so a cue has to be enough.
                None if (clause.signals_change || clause.commits || clause.is_fresh)
                    && clause.values.is_empty()
                    && (is_chinese || (clause.signals_change && reading.revises)) =>
                {
                    ledger.doubt(id, remark.segment);
                }
                None => {}
            }
        }
        settled
    }
}

/// Makes a key known from a short clause that fits no frame but has one topic and one value in it.
fn note_faintly(reading: &Reading<'_>, ledger: &mut Ledger) {
    let Reading {
        remark,
        clause,
        named,
        ..
    } = reading;
    if let (Some(key), [value], []) = (clause.subject, clause.values.as_slice(), named.as_slice())
        && is_specific(key)
        && remark.sentence.len() <= MAX_GUESSED_BYTES
        && !remark.people.contains(*value)
        && !key.contains(value)
        && ledger.find(key).is_none()
    {
        ledger.set(key, value, Origin::Faint, remark.segment);
    }
}

/// Arithmetic and LaTeX are full of numbers that are the value of nothing.
fn is_formula(sentence: &str) -> bool {
    sentence.contains("\\(")
        || (sentence.contains(" = ") && !sentence.contains(char::is_alphabetic))
}

/// A cheap test that spares reading most of an assistant's long reply.
fn may_be_report(sentence: &str) -> bool {
    let sentence = sentence.trim_start_matches(['-', '*', ' ']);
    ["I ", "I've ", "I’ve ", "We ", "We've ", "我", "已"]
        .iter()
        .any(|start| sentence.starts_with(start))
        || [" is now ", " has been ", "已"]
            .iter()
            .any(|mark| sentence.contains(mark))
}
