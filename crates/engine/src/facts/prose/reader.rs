//! Decides which key a clause is about and how sure its value is, and tells the ledger.

use super::clause::{Act, Certainty, Clause, Frame, Look, Mood, standing};
use super::clauses;
use super::english_words::is_quantity;
use crate::facts::phrases::atoms;
use crate::facts::{Fact, FactId, Ledger, Origin};
use crate::history::split_label;
use crate::text::script::is_han;

/// Longer sentences are pasted data, or too tangled to read.
const MAX_SENTENCE_BYTES: usize = 900;
/// How many sentences back a change that names nothing may refer.
const MAX_REACH: usize = 8;

/// One sentence that holds no explicit statement.
pub(crate) struct Remark<'a> {
    pub(crate) sentence: &'a str,
    pub(crate) segment: usize,
    pub(crate) turn: usize,
    pub(crate) is_human: bool,
    /// It stands in an assistant's long reply.
    pub(crate) is_advice: bool,
    /// The speaker, where several people talk.
    pub(crate) name: Option<&'a str>,
}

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

/// A value that was put forward, and waits for a yes.
#[derive(Debug, Clone, Copy)]
struct Proposal {
    fact: FactId,
    segment: usize,
    turn: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Reader {
    focus: Focus,
    proposal: Option<Proposal>,
}

/// A clause with what the ledger knows of it.
struct Reading<'a> {
    remark: &'a Remark<'a>,
    clause: &'a Clause<'a>,
    /// The facts whose keys, and whose current values, the clause mentions.
    named: Vec<FactId>,
    valued: Vec<FactId>,
    /// Whether the sentence so far revises something.
    revises: bool,
}

impl Reader {
    pub(crate) fn focus_on(&mut self, fact: FactId) {
        self.focus = Focus { facts: vec![fact], ..Focus::default() };
    }

    pub(crate) fn read(&mut self, remark: &Remark<'_>, ledger: &mut Ledger) {
        if remark.sentence.len() > MAX_SENTENCE_BYTES || (remark.is_advice && !may_be_report(remark.sentence)) {
            return;
        }
        self.focus.age += usize::from(remark.is_human);
        let clauses = clauses(remark.sentence);
        self.settle_proposal(remark, &clauses, ledger);
        if let Some(id) =
            split_label(remark.sentence).and_then(|(label, _)| ledger.find(label)).filter(|_| !remark.is_advice)
        {
            ledger.doubt(id, remark.segment);
        }

        let mut revises = false;
        for (index, clause) in clauses.iter().enumerate() {
            revises |= clause.is_fresh || clause.drops;
            let atoms = atoms(clause.text);
            let reading =
                Reading { remark, clause, named: ledger.named_in(&atoms), valued: ledger.valued_in(&atoms), revises };
            // An assistant decides nothing. It counts when it tells what it did, or states a new fact briefly.
            let describes = !remark.is_advice && clause.frame.is_some_and(|frame| frame.act == Act::Describes);
            let certainty = standing(&clauses, index).filter(|_| remark.is_human || clause.is_report || describes);
            let settled = match (certainty, &clause.frame) {
                (Some(certainty), Some(frame)) => self.apply(frame, certainty, &reading, ledger),
                (Some(certainty), None) => self.suspect(certainty, &reading, ledger),
                (None, _) => self.note_unasserted(&reading, ledger),
            };
            self.refocus(settled, reading);
        }
    }

    fn settle_proposal(&mut self, remark: &Remark<'_>, clauses: &[Clause<'_>], ledger: &mut Ledger) {
        let answered = self.proposal.take_if(|proposal| proposal.turn < remark.turn);
        let assents = clauses.first().is_some_and(|first| first.assents)
            && clauses.iter().all(|clause| clause.mood == Mood::Plain);
        if let Some(proposal) = answered.filter(|proposal| assents && proposal.turn + 1 == remark.turn) {
            ledger.doubt(proposal.fact, proposal.segment);
            ledger.doubt(proposal.fact, remark.segment);
        }
    }

    fn refocus(&mut self, settled: Option<FactId>, reading: Reading<'_>) {
        let topic = reading.clause.subject.or(reading.clause.frame.and_then(|frame| frame.topic));
        let (facts, topic) = match (settled, topic) {
            (Some(fact), _) => (vec![fact], None),
            _ if !reading.named.is_empty() => (reading.named, None),
            (None, Some(topic)) => (Vec::new(), Some(topic.to_owned())),
            _ if !reading.valued.is_empty() => (reading.valued, None),
            _ => return,
        };
        self.focus = Focus { facts, topic, is_open: settled.is_none(), age: 0 };
    }

    /// A question or a proposal changes nothing, but may be answered. Denying the current value does.
    fn note_unasserted(&mut self, reading: &Reading<'_>, ledger: &mut Ledger) -> Option<FactId> {
        let Reading { remark, clause, .. } = reading;
        let in_focus = if self.focus.age <= 1 { self.focus.facts.as_slice() } else { &[] };
        if clause.mood == Mood::Negated && remark.is_human {
            let denied = reading
                .valued
                .iter()
                .filter(|id| clause.signals_change || reading.named.contains(id) || in_focus.contains(id));
            denied.for_each(|&id| ledger.doubt(id, remark.segment));
        } else if clause.signals_change && clause.mood != Mood::Elsewhere {
            let about = reading.named.first().or(in_focus.first().filter(|_| !clause.values.is_empty()));
            self.proposal =
                about.map(|&fact| Proposal { fact, segment: remark.segment, turn: remark.turn }).or(self.proposal);
        }
        None
    }

    /// Applies a clause that fits a frame, and returns the fact that it was about.
    fn apply(
        &self,
        frame: &Frame<'_>,
        certainty: Certainty,
        reading: &Reading<'_>,
        ledger: &mut Ledger,
    ) -> Option<FactId> {
        let (topic, value) = topic_and_value(frame, reading.remark, ledger);
        let by_old_value =
            reading.valued.iter().copied().find(|&id| frame.old.is_some_and(|old| ledger.facts[id].has_value(old)));
        let commit = |id, certainty, ledger: &mut Ledger| commit(id, value, certainty, frame, reading, ledger);
        let Some(topic) = topic else {
            return match by_old_value {
                Some(id) => commit(id, certainty, ledger),
                None => self.apply_to_focus(frame, certainty, reading, ledger),
            };
        };

        let segment = reading.remark.segment;
        let shorter_or_longer: Vec<FactId> =
            ledger.ending_in(&topic).iter().copied().chain(ledger.ending_of(&topic)).collect();
        let same_old_value =
            shorter_or_longer.iter().copied().find(|&id| frame.old.is_some_and(|old| ledger.facts[id].has_value(old)));
        // "We replaced Hopper with Turing" names the old value where a key would stand.
        let is_replaced = |fact: &Fact| {
            frame.act == Act::Changes && fact.has_value(&topic) && is_quantity(&topic) == is_quantity(value)
        };
        let replaced = reading.valued.iter().copied().find(|&id| is_replaced(&ledger.facts[id]));
        if let Some(id) = ledger.find(&topic).or(same_old_value).or(replaced) {
            return commit(id, certainty, ledger);
        }
        // Under another name, this may still be a key that is already known.
        if (frame.act != Act::Describes || reading.revises) && frame.look != Look::Judgement {
            for id in shorter_or_longer.into_iter().chain(by_old_value).filter(|_| !frame.is_personal) {
                if is_quantity(&ledger.facts[id].value) == is_quantity(value) && !ledger.facts[id].has_value(value) {
                    ledger.doubt(id, segment);
                }
            }
        }
        let is_value = frame.look == Look::Distinct || (frame.look == Look::Ordinary && frame.act == Act::Changes);
        (certainty == Certainty::Sure && is_value && !frame.is_scoped && !frame.needs_known_key)
            .then(|| ledger.set(&topic, value, Origin::Prose, segment))
    }

    /// "Make it Cedar" changes what was last spoken of, and less surely the longer ago that was.
    fn apply_to_focus(
        &self,
        frame: &Frame<'_>,
        certainty: Certainty,
        reading: &Reading<'_>,
        ledger: &mut Ledger,
    ) -> Option<FactId> {
        let Focus { facts, topic, is_open, age } = &self.focus;
        let is_explicit = frame.act == Act::Changes || reading.revises;
        let reach = match (is_explicit, frame.act, age) {
            (false, Act::Describes, _) if !is_open => return None,
            (true, Act::Describes, _) if !is_open && *age > 0 => Certainty::Possible,
            (true, _, 0..=1) | (false, Act::Chooses, 0) => Certainty::Sure,
            (true, _, 2) | (false, Act::Chooses, 1) | (false, _, 0) => Certainty::Likely,
            (false, _, 1) | (true, _, ..=MAX_REACH) => Certainty::Possible,
            (true, Act::Changes, _) if ledger.facts.len() <= 3 => Certainty::Possible,
            _ => return None,
        };
        let certainty = certainty.min(if facts.len() > 1 { Certainty::Possible } else { reach });
        let is_new_topic = certainty == Certainty::Sure
            && frame.look == Look::Distinct
            && !frame.is_scoped
            && frame.act != Act::Describes;
        if let Some(topic) = topic.as_ref().filter(|_| is_new_topic) {
            let (id, longer) =
                (ledger.set(topic, frame.new, Origin::Prose, reading.remark.segment), ledger.ending_in(topic).to_vec());
            longer.into_iter().for_each(|other| ledger.doubt(other, reading.remark.segment));
            return Some(id);
        }
        let mut settled = None;
        for &id in facts {
            match (is_quantity(&ledger.facts[id].value) == is_quantity(frame.new), certainty) {
                (true, _) => settled = commit(id, frame.new, certainty, frame, reading, ledger),
                (false, Certainty::Sure) => {
                    settled = commit(id, frame.new, Certainty::Possible, frame, reading, ledger)
                }
                (false, _) => {}
            }
        }
        settled
    }

    /// A clause that fits no frame can still name a key, a verb of change and something like a value.
    fn suspect(&self, certainty: Certainty, reading: &Reading<'_>, ledger: &mut Ledger) -> Option<FactId> {
        let Reading { remark, clause, named, valued, .. } = reading;
        let has_cue = clause.signals_change || clause.is_fresh || clause.drops;
        let is_brief_revision = self.focus.age <= 1
            && reading.revises
            && remark.sentence.len() <= 60
            && (clause.signals_change || !clause.values.is_empty());
        let suspects = match () {
            () if !named.is_empty() => named,
            () if !valued.is_empty() && has_cue => valued,
            () if is_brief_revision => &self.focus.facts,
            () => return None,
        };
        for &id in suspects {
            let fact = &ledger.facts[id];
            let is_known = |value: &str| [&fact.value, &fact.key].iter().any(|known| overlaps(known, value));
            let others: Vec<&str> = clause.values.iter().copied().filter(|value| !is_known(value)).collect();
            let fitting: Vec<&str> =
                others.iter().copied().filter(|value| is_quantity(value) == is_quantity(&fact.value)).collect();
            let is_doubtful = if named.contains(&id) {
                !fitting.is_empty() || clause.drops || clause.signals_change || (has_cue && !others.is_empty())
            } else {
                !fitting.is_empty()
                    || (clause.drops && valued.contains(&id))
                    || (clause.signals_change && clause.values.is_empty())
            };
            let is_clear = certainty == Certainty::Sure && has_cue && named.as_slice() == [id] && others.len() == 1;
            match fitting.as_slice() {
                [value] if is_clear && fact.origin == Origin::Prose => {
                    ledger.contest(id, value, Origin::Prose, remark.segment)
                }
                _ if is_doubtful => ledger.doubt(id, remark.segment),
                _ => {}
            }
        }
        None
    }
}

/// The key that a frame names, and the value for it.
fn topic_and_value<'a>(frame: &Frame<'a>, remark: &Remark<'_>, ledger: &Ledger) -> (Option<String>, &'a str) {
    let topic = frame.topic.map(|topic| match remark.name {
        Some(name) if frame.is_personal => format!("{name}'s {topic}"),
        _ => topic.to_owned(),
    });
    let is_known = |key: &str| ledger.find(key).is_some();
    match (topic, frame.noun_and_number) {
        (Some(topic), Some((noun, number))) if topic.ends_with(noun) => (Some(topic), number),
        (Some(topic), Some((noun, number))) => {
            let fuller = format!("{topic}{}{noun}", if noun.starts_with(is_han) { "" } else { " " });
            if is_known(&topic) && !is_known(&fuller) { (Some(topic), frame.new) } else { (Some(fuller), number) }
        }
        (None, Some((noun, number))) if is_known(noun) || !ledger.ending_in(noun).is_empty() => {
            (Some(noun.to_owned()), number)
        }
        // "小周是值班人" names the value first.
        (Some(topic), None) if frame.act == Act::Describes && is_known(frame.new) && !is_known(&topic) => {
            (Some(frame.new.to_owned()), frame.topic.unwrap_or_default())
        }
        (topic, _) => (topic, frame.new),
    }
}

/// Gives a known key a value, as surely as the wording allows.
fn commit(
    id: FactId,
    value: &str,
    mut certainty: Certainty,
    frame: &Frame<'_>,
    reading: &Reading<'_>,
    ledger: &mut Ledger,
) -> Option<FactId> {
    let fact = &ledger.facts[id];
    let segment = reading.remark.segment;
    if fact.has_value(value) {
        if certainty == Certainty::Sure && !fact.is_certain() {
            ledger.replace(id, value, Origin::Prose, segment);
        }
        return Some(id);
    }
    let is_mere_description = frame.act == Act::Describes && !reading.revises;
    let is_like_current = is_quantity(value) == is_quantity(&fact.value);
    let current_is_ordinary = fact.value.chars().all(char::is_lowercase);
    certainty = certainty.min(match frame.look {
        Look::Judgement => return Some(id),
        Look::Ordinary if is_mere_description && !current_is_ordinary => return Some(id),
        Look::Ordinary if is_mere_description || !is_like_current => Certainty::Possible,
        Look::Ordinary if frame.act != Act::Changes => Certainty::Likely,
        _ if is_mere_description && (!is_like_current || !reading.remark.is_human || frame.is_scoped) => {
            Certainty::Possible
        }
        _ if frame.needs_known_key && !reading.revises => Certainty::Possible,
        _ if frame.is_scoped || !is_like_current || (frame.is_tentative && !reading.revises) => Certainty::Likely,
        _ => Certainty::Sure,
    });
    match certainty {
        Certainty::Sure => ledger.replace(id, value, Origin::Prose, segment),
        // Only a certain reading displaces a value that was typed as one.
        Certainty::Likely if fact.origin == Origin::Prose => ledger.contest(id, value, Origin::Prose, segment),
        Certainty::Likely | Certainty::Possible => ledger.doubt(id, segment),
    }
    Some(id)
}

/// Whether one of two phrases holds the other.
fn overlaps(a: &str, b: &str) -> bool {
    let (a, b) = (atoms(a), atoms(b));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    short.is_empty() || long.windows(short.len()).any(|window| window == short)
}

/// A cheap test that spares reading most of an assistant's long reply.
fn may_be_report(sentence: &str) -> bool {
    let sentence = sentence.trim_start_matches(['-', '*', ' ']);
    ["I ", "I've ", "I’ve ", "We ", "We've ", "我", "已"].iter().any(|start| sentence.starts_with(start))
        || [" is now ", " has been ", "已"].iter().any(|mark| sentence.contains(mark))
}
