//! The labelled questions about the public sessions.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use tomc_engine::past::ChunkId;

use super::corpus::Corpus;
use crate::Result;
use crate::handoffs::cuts::{Part, Pointer, labels_folder, normalised, read_session};

/// One line of the labels.
#[derive(Deserialize)]
struct LabelledQuestion {
    part: Part,
    kind: String,
    question: Words,
    session: Option<String>,
    #[serde(default)]
    answers: Vec<Pointer>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Words {
    Written(String),
    /// The question is an error that is pasted from its session.
    Pasted(Pointer),
}

pub(crate) struct Question {
    pub(crate) kind: String,
    pub(crate) text: String,
    /// The session that the question was written on. One that has no answer has none.
    pub(crate) session: Option<String>,
    /// A text answers the question if it holds any of these. They are normalised.
    pub(crate) answers: Vec<String>,
    /// The chunks that hold an answer, each with whether the index lists it.
    pub(crate) answering_chunks: Vec<(ChunkId, bool)>,
}

impl Question {
    pub(crate) fn is_answered_by(&self, text: &str) -> bool {
        let text = normalised(text);
        self.answers
            .iter()
            .any(|answer| text.contains(answer.as_str()))
    }

    /// Whether it was written on this session, or the session holds an answer as well.
    pub(crate) fn is_answered_in(&self, session_id: &str, corpus: &Corpus) -> bool {
        let id_of = |chunk: &ChunkId| &corpus.sessions[chunk.session().0 as usize].id;
        self.session.as_deref() == Some(session_id)
            || self
                .answering_chunks
                .iter()
                .any(|(chunk, _)| id_of(chunk) == session_id)
    }
}

pub(crate) fn load_questions(
    sessions: &Path,
    corpus: &Corpus,
    part: Part,
) -> Result<Vec<Question>> {
    let mut texts: HashMap<String, String> = HashMap::new();
    let mut questions = Vec::new();
    for line in std::fs::read_to_string(labels_folder().join("session-questions.jsonl"))?.lines() {
        let labelled: LabelledQuestion = serde_json::from_str(line)?;
        if labelled.part != part {
            continue;
        }
        if let Some(id) = &labelled.session
            && !texts.contains_key(id)
        {
            texts.insert(id.clone(), read_session(sessions, id)?);
        }
        let session = labelled.session.as_ref().map_or("", |id| &texts[id]);
        let mut answers = Vec::new();
        for pointer in labelled.answers {
            answers.push(normalised(&pointer.words_in(session)?));
        }
        questions.push(Question {
            text: match labelled.question {
                Words::Written(text) => text,
                Words::Pasted(pointer) => pointer.words_in(session)?,
            },
            answering_chunks: corpus.chunks_holding(&answers),
            answers,
            kind: labelled.kind,
            session: labelled.session,
        });
    }
    Ok(questions)
}
