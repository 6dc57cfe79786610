//! Walks a history once, in order, and applies each statement to the ledger or the graph.

use rustc_hash::FxHashMap;

use super::{FactId, Graph, Ledger, Origin};
use crate::read::prose::{Reader, Remark};
use crate::read::statements::{
    Statement, attempted_key, disclaims, is_discourse_label, is_environment, statements,
};
use crate::source::history::{History, Kind, Role, split_label};
use crate::text::sentences::sentences;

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
    for (index, segment) in history.segments.iter().enumerate() {
        let turn = &history.turns[segment.turn];
        if turn.segments.start == index && (turn.speaker.is_some() || !turn.title.is_empty()) {
            replay.heading = Heading::None;
        }
        // A tool's long output is a file or a log, whose lines nobody asserted.
        let is_dump = turn.role == Some(Role::Tool) && !turn.is_short;
        if segment.kind == Kind::Prose && !is_dump {
            sentences(history.body(index)).for_each(|sentence| replay.read(sentence, index));
        }
    }
    replay.ledger.check_dates(history);
    replay.ledger.check_titles(history);
    replay.graph.find_denials(history);
    (replay.ledger, replay.graph)
}

/// What the line that introduces a list of statements says about them.
#[derive(Clone, Copy)]
enum Heading<'a> {
    None,
    /// `For example:`; it is only read when a statement follows.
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
    fn read(&mut self, sentence: &'a str, segment: usize) {
        let turn = self.history.turn_of(segment);
        // A long reply is mostly advice, whose lists and sums are not the user's facts.
        let is_advice = !turn.is_human() && !turn.is_short;
        let mut found = if is_advice && !sentence.contains('=') {
            Vec::new()
        } else {
            statements(sentence)
        };
        found.retain(|statement| match statement {
            Statement::List { key, .. } => !is_advice && !self.history.labels.contains(*key),
            Statement::Assign { key, value } => {
                !is_advice || (key.len() > 2 && !key.contains(' ') && !value.contains(' '))
            }
            Statement::Copy { .. } | Statement::Edge { .. } => true,
        });
        if found.is_empty() {
            self.heading = heading_of(sentence);
            // A line that starts out as an assignment to a known key, and is not one that we can read.
            if let Some(id) = attempted_key(sentence)
                .and_then(|key| self.ledger.find(key))
                .filter(|_| !is_advice)
            {
                self.ledger.doubt(id, segment);
            }
            let name = turn
                .speaker
                .filter(|_| self.has_several_people)
                .map(|speaker| self.history.speakers[speaker].as_str());
            let remark = Remark {
                sentence,
                segment,
                turn: self.history.segments[segment].turn,
                is_human: turn.is_human(),
                is_advice,
                name,
                people: &self.history.labels,
            };
            return self.reader.read(&remark, &mut self.ledger);
        }
        if let Some((environment, _)) = split_label(sentence).filter(|(label, _)| {
            is_environment(label)
                && found
                    .iter()
                    .all(|found| !matches!(found, Statement::List { key, .. } if key == label))
        }) {
            self.heading = Heading::Section(environment);
        }
        if !matches!(self.heading, Heading::Introduction(words) | Heading::Section(words) if disclaims(words))
        {
            found
                .into_iter()
                .for_each(|statement| self.apply(statement, segment));
        }
    }

    fn apply(&mut self, statement: Statement<'a>, segment: usize) {
        match statement {
            Statement::Assign { key, value } => self.set(key, value, Origin::Assigned, segment),
            Statement::List { key, value } => self.set(key, value, Origin::Listed, segment),
            Statement::Edge { from, relation, to } => self.graph.add(from, relation, to, segment),
            Statement::Copy { target, source } => {
                // "The script copies files" is a sentence, unless one of the two is a known key.
                let is_known = self
                    .ledger
                    .find(source)
                    .or(self.ledger.find(target))
                    .is_some();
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
        }
    }

    /// "update port" changes a port that is known, but "update interval" is a key of its own.
    fn with_own_lead(&self, key: &'a str, segment: usize) -> &'a str {
        let body = self.history.body(segment);
        let longer = ["update ", "export "].iter().find_map(|lead| {
            body.find(&format!("{lead}{key}"))
                .map(|start| &body[start..start + lead.len() + key.len()])
        });
        let is_a_key =
            |longer: &&str| self.ledger.find(longer).is_some() || self.ledger.find(key).is_none();
        longer
            .filter(|_| key.chars().all(|c| c.is_ascii_lowercase() || c == ' '))
            .filter(is_a_key)
            .unwrap_or(key)
    }

    fn set(&mut self, key: &'a str, value: &str, origin: Origin, segment: usize) {
        let key = self.with_own_lead(key, segment);
        let section = match self.heading {
            Heading::Section(name) => Some(name),
            Heading::None | Heading::Introduction(_) => None,
        };
        let in_another_section = self.ledger.find(key).filter(|id| {
            let before = self.sections.remove(id);
            before.is_some()
                && section.is_some()
                && before != section
                && !self.ledger.facts[*id].has_value(value)
        });
        let id = match in_another_section {
            Some(id) => {
                self.ledger.contest(id, value, origin, segment);
                id
            }
            None => self.ledger.set(key, value, origin, segment),
        };
        self.sections.extend(section.map(|name| (id, name)));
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
