//! Walks a history once, in order, and applies each statement to the ledger or the graph.

use rustc_hash::FxHashMap;

use super::parsing::{Parsed, is_advice, parsed_sentences};
use super::prose::{Reader, Remark};
use super::replies::weigh_replies;
use super::subjects::separate_subjects;
use super::{FactId, Graph, Ledger, Origin};
use crate::parallel::for_each_on_two_threads;
use crate::read::prose::clause::Clause;
use crate::read::speech::split_label;
use crate::read::statements::{
    Statement, attempted_key, disclaims, is_discourse_label, is_environment,
};
use crate::source::history::{History, Role};

/// Two threads take turns to parse so many segments. A shorter history is not worth a second one.
const SEGMENTS_PER_BATCH: usize = 128;

/// Reads every sentence of prose in the history, and returns the values and the relations.
pub(crate) fn replay(history: &History) -> (Ledger, Graph) {
    let mut replay = Replay {
        history,
        ledger: Ledger::default(),
        graph: Graph::default(),
        reader: Reader::default(),
        heading: Heading::None,
        sections: FxHashMap::default(),
        has_several_people: history
            .speakers
            .iter()
            .filter(|name| Role::from_name(name).is_none())
            .count()
            > 1,
    };
    let batches = (0..history.segments.len()).step_by(SEGMENTS_PER_BATCH);
    let parse_batch = |start: usize| {
        let segments = start..history.segments.len().min(start + SEGMENTS_PER_BATCH);
        Vec::from_iter(segments.map(|segment| (segment, parsed_sentences(history, segment))))
    };
    for_each_on_two_threads(batches, parse_batch, |batch| {
        for (segment, sentences) in batch {
            replay.read_segment(segment, sentences);
        }
    });
    weigh_replies(&mut replay.ledger, history);
    separate_subjects(&mut replay.ledger, history);
    replay.ledger.check_dates(history);
    replay.ledger.check_titles(history);
    replay.graph.find_denials(history);
    (replay.ledger, replay.graph)
}

/// What the line that introduces a list of statements says about them.
#[derive(Clone, Copy)]
enum Heading<'a> {
    None,
    /// `For example:` or the like, which is judged only when a statement follows it.
    Introduction(&'a str),
    /// `Staging:` or `[staging]`, under which a key may mean something of its own.
    Section(&'a str),
}

struct Replay<'a> {
    history: &'a History,
    ledger: Ledger,
    graph: Graph,
    reader: Reader,
    heading: Heading<'a>,
    /// The section in which each fact was last set.
    sections: FxHashMap<FactId, &'a str>,
    has_several_people: bool,
}

impl<'a> Replay<'a> {
    /// Applies the sentences of one segment, which is a line or a part of a long line.
    fn read_segment(&mut self, segment: usize, sentences: Vec<Parsed<'a>>) {
        let turn = self.history.turn_of(segment);
        // A heading ends with its speaker's turn or its titled note. In plain text each line is a
        // turn, so there it carries on.
        if turn.segments.start == segment && (turn.speaker.is_some() || !turn.title.is_empty()) {
            self.heading = Heading::None;
        }
        // A note stands by itself, so an "it" in it does not refer to the note before.
        let is_note = turn.role.is_none();
        if is_note && self.history.message_starts.binary_search(&segment).is_ok() {
            self.reader = Reader::default();
        }
        for parsed in sentences {
            self.read(parsed, segment);
        }
    }

    fn read(&mut self, parsed: Parsed<'a>, segment: usize) {
        let Parsed {
            sentence,
            statements,
            clauses,
        } = parsed;
        if statements.is_empty() {
            self.heading = heading_of(sentence);
            self.read_prose(sentence, clauses, segment);
            return;
        }
        if let Some(environment) = environment_of(sentence, &statements) {
            self.heading = Heading::Section(environment);
        }
        if let Heading::Introduction(words) | Heading::Section(words) = self.heading
            && disclaims(words)
        {
            return;
        }
        for statement in statements {
            self.apply(statement, segment);
        }
    }

    /// Reads a sentence that states nothing outright.
    fn read_prose(&mut self, sentence: &'a str, clauses: Option<Vec<Clause<'a>>>, segment: usize) {
        let turn = self.history.turn_of(segment);
        // The line may start out as an assignment to a known key, in a form that we cannot read.
        if !is_advice(turn)
            && let Some(key) = attempted_key(sentence)
            && let Some(id) = self.ledger.find(key)
        {
            self.ledger.doubt(id, segment);
        }
        let Some(clauses) = clauses else { return };
        let name = match turn.speaker {
            Some(speaker) if self.has_several_people => {
                Some(self.history.speakers[speaker].as_str())
            }
            _ => None,
        };
        let remark = Remark {
            sentence,
            segment,
            turn: self.history.segments[segment].turn,
            is_human: turn.is_human(),
            is_advice: is_advice(turn),
            name,
            people: &self.history.labels,
        };
        self.reader.read(&remark, &clauses, &mut self.ledger);
    }

    fn apply(&mut self, statement: Statement<'a>, segment: usize) {
        match statement {
            Statement::Assign { key, value } => self.set(key, value, Origin::Assigned, segment),
            Statement::List { key, value } => self.set(key, value, Origin::Listed, segment),
            Statement::Edge { from, relation, to } => self.graph.add(from, relation, to, segment),
            Statement::Copy { target, source } => self.copy(target, source, segment),
        }
    }

    /// "The script copies files" is only a sentence, unless one of the two names is a known key.
    fn copy(&mut self, target: &str, source: &str, segment: usize) {
        let is_known = self.ledger.find(source).is_some() || self.ledger.find(target).is_some();
        let written = self.history.body(segment);
        let looks_like_keys = !target.contains(' ')
            && !source.contains(' ')
            && !written.starts_with("The ")
            && written.contains(" copies ");
        let is_about_a_person = target.len() > 2
            && target.starts_with(char::is_uppercase)
            && source.starts_with(char::is_lowercase);
        if is_known || (looks_like_keys && !is_about_a_person) {
            self.ledger.copy(target, source, segment);
        }
    }

    /// Puts back a leading word that is part of the key. "Update port" changes a port that is
    /// known, but "update interval" is a key of its own.
    fn with_own_lead(&self, key: &'a str, segment: usize) -> &'a str {
        if !key.chars().all(|c| c.is_ascii_lowercase() || c == ' ') {
            return key;
        }
        let body = self.history.body(segment);
        let longer = ["update ", "export "].iter().find_map(|lead| {
            let start = body.find(&format!("{lead}{key}"))?;
            Some(&body[start..start + lead.len() + key.len()])
        });
        let is_known = |key: &str| self.ledger.find(key).is_some();
        match longer {
            Some(longer) if is_known(longer) || !is_known(key) => longer,
            _ => key,
        }
    }

    fn set(&mut self, key: &'a str, value: &str, origin: Origin, segment: usize) {
        let key = self.with_own_lead(key, segment);
        let section = match self.heading {
            Heading::Section(name) => Some(name),
            Heading::None | Heading::Introduction(_) => None,
        };
        let id = match self.ledger.find(key) {
            Some(id) => {
                // Under another section the key may mean something else, so both values stay in
                // view.
                let section_before = self.sections.remove(&id);
                let is_in_another_section =
                    section_before.is_some() && section.is_some() && section_before != section;
                if is_in_another_section && !self.ledger.facts[id].has_value(value) {
                    self.ledger.contest(id, value, origin, segment);
                } else {
                    self.ledger.replace(id, value, origin, segment);
                }
                id
            }
            None => self.ledger.set(key, value, origin, segment),
        };
        if let Some(name) = section {
            self.sections.insert(id, name);
        }
        self.reader.focus_on(id);
    }
}

fn heading_of(sentence: &str) -> Heading<'_> {
    if let Some(name) = sentence
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    {
        return Heading::Section(name);
    }
    let Some(introduction) = sentence.trim_end_matches('*').strip_suffix([':', '：']) else {
        return Heading::None;
    };
    match split_label(sentence) {
        Some((label, "")) if !label.contains(' ') && !is_discourse_label(label) => {
            Heading::Section(label)
        }
        _ => Heading::Introduction(introduction.trim_matches(['*', '#', ' '])),
    }
}

/// Returns the `Staging` of `Staging: port = 7002`, but not of `Staging: eu-west`, where it is the
/// key.
fn environment_of<'a>(sentence: &'a str, statements: &[Statement<'_>]) -> Option<&'a str> {
    let (label, _) = split_label(sentence)?;
    let is_its_key = |statement: &Statement<'_>| match statement {
        Statement::List { key, .. } => *key == label,
        _ => false,
    };
    (is_environment(label) && !statements.iter().any(is_its_key)).then_some(label)
}
