//! The evaluation sets: histories with questions, each labelled with the messages that answer it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use flate2::read::GzDecoder;
use serde::{Deserialize, Serialize};
use tomc_engine::{Analysis, History};

use crate::Result;
use crate::judge::Evidence;
use crate::written_chats::{self, Part};

/// At most this many messages in a row are joined into one.
const MAX_JOINED: usize = 4;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Set {
    pub(crate) name: &'static str,
    /// The budget at which the set tells methods apart.
    pub(crate) budget_tokens: usize,
    /// How much the set counts in fitting, for all its questions together.
    pub(crate) fit_weight: f32,
}

/// This set is made from the project's own labels, and has no file among the public ones.
pub(crate) const WRITTEN_CHATS: Set = Set {
    name: "chats",
    budget_tokens: 300,
    fit_weight: 0.5,
};

pub(crate) const SETS: [Set; 7] = [
    // Its licence is non-commercial, so it is only ever measured.
    Set {
        name: "locomo",
        budget_tokens: 1024,
        fit_weight: 0.0,
    },
    Set {
        name: "realtalk",
        budget_tokens: 2048,
        fit_weight: 2.25,
    },
    Set {
        name: "beam100k",
        budget_tokens: 2048,
        fit_weight: 1.0,
    },
    Set {
        name: "beam500k",
        budget_tokens: 8192,
        fit_weight: 0.35,
    },
    Set {
        name: "longmemeval",
        budget_tokens: 1024,
        fit_weight: 1.0,
    },
    Set {
        name: "factconsolidation",
        budget_tokens: 1024,
        fit_weight: 0.9,
    },
    WRITTEN_CHATS,
];

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Message {
    /// The engine never sees the id.
    #[serde(skip_serializing)]
    pub(crate) id: String,
    pub(crate) role: String,
    pub(crate) name: Option<String>,
    pub(crate) time: Option<String>,
    pub(crate) content: String,
}

impl Message {
    /// A message with no speaker and no time.
    pub(crate) fn plain(id: String, content: String) -> Self {
        Self {
            id,
            role: "user".to_owned(),
            name: None,
            time: None,
            content,
        }
    }

    pub(crate) fn day(&self) -> Option<&str> {
        self.time.as_deref()?.get(.."2026-01-31".len())
    }
}

/// Joins a run of messages into one, which keeps the id of the first.
fn joined(run: &[Message]) -> Message {
    let contents: Vec<&str> = run.iter().map(|message| message.content.as_str()).collect();
    Message {
        content: contents.join("\n"),
        ..run[0].clone()
    }
}

#[derive(Deserialize)]
pub(crate) struct Question {
    pub(crate) task: String,
    pub(crate) category: String,
    pub(crate) answers: Vec<String>,
    #[serde(rename = "evidence")]
    pub(crate) evidence_ids: Vec<String>,
    #[serde(skip)]
    pub(crate) evidence: Vec<Evidence>,
}

impl Question {
    /// Returns the same question, whose evidence is now the runs that hold its messages.
    fn about_runs(&self, runs: &[&[Message]]) -> Self {
        let is_evidence = |message: &Message| self.evidence_ids.contains(&message.id);
        let holding = runs.iter().filter(|run| run.iter().any(is_evidence));
        Self {
            task: self.task.clone(),
            category: self.category.clone(),
            answers: self.answers.clone(),
            evidence_ids: holding.map(|run| run[0].id.clone()).collect(),
            evidence: Vec::new(),
        }
    }
}

/// One line of a set's file.
#[derive(Deserialize)]
pub(crate) struct Line {
    pub(crate) messages: Vec<Message>,
    questions: Vec<Question>,
}

pub(crate) struct Chat {
    pub(crate) messages: Vec<Message>,
    pub(crate) questions: Vec<Question>,
    pub(crate) analysis: Analysis,
}

impl Chat {
    pub(crate) fn new(mut messages: Vec<Message>, mut questions: Vec<Question>) -> Result<Self> {
        crate::judge::label(&messages, &mut questions);
        // The engine skips empty messages, and without them a turn's number is its message's.
        messages.retain(|message| !message.content.trim().is_empty());
        let analysis = Analysis::new(History::parse(&serde_json::to_string(&messages)?)?);
        Ok(Self {
            messages,
            questions,
            analysis,
        })
    }

    /// The same chat as it would be if its people wrote one message where they wrote several in a
    /// row. Fitting on both keeps the model from leaning on either habit.
    pub(crate) fn with_runs_joined(&self) -> Option<Self> {
        let runs: Vec<&[Message]> = self
            .messages
            .chunk_by(|a, b| a.name.is_some() && (&a.name, a.day()) == (&b.name, b.day()))
            .flat_map(|run| run.chunks(MAX_JOINED))
            .collect();
        if runs.len() == self.messages.len() {
            return None;
        }
        let messages = runs.iter().map(|run| joined(run)).collect();
        let questions = self
            .questions
            .iter()
            .map(|question| question.about_runs(&runs));
        Self::new(messages, questions.collect()).ok()
    }
}

/// Returns the sets with these names, or every set if no name is given.
pub(crate) fn sets_named(names: &[String]) -> Vec<Set> {
    let is_wanted = |set: &Set| names.is_empty() || names.iter().any(|name| name == set.name);
    SETS.into_iter().filter(is_wanted).collect()
}

impl Set {
    pub(crate) fn is_fitted_on(&self) -> bool {
        self.fit_weight > 0.0
    }

    pub(crate) fn load(self, folder: &Path) -> Result<Vec<Chat>> {
        if self.name == WRITTEN_CHATS.name {
            let cases = written_chats::load(folder, Part::Fitting)?;
            return Ok(cases.into_iter().map(|(_, chat)| chat).collect());
        }
        let lines = read_lines(folder, self.name)?.into_iter();
        lines
            .map(|line| Chat::new(line.messages, line.questions))
            .collect()
    }
}

/// Reads the file of the public set with this name.
pub(crate) fn read_lines(folder: &Path, name: &str) -> Result<Vec<Line>> {
    let path = folder.join(format!("{name}.jsonl.gz"));
    let file = File::open(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    let lines = BufReader::new(GzDecoder::new(file)).lines();
    lines
        .map(|line| Ok(serde_json::from_str(&line?)?))
        .collect()
}

/// Loads each of these sets from a folder.
pub(crate) fn load(data: &Path, sets: &[Set]) -> Result<Vec<(Set, Vec<Chat>)>> {
    sets.iter().map(|set| Ok((*set, set.load(data)?))).collect()
}
