//! Short model-written chats in which a value may change, each set among others to make a history.

use std::ops::Range;
use std::path::Path;

use serde::Deserialize;

use crate::Result;
use crate::handoffs::cuts::labels_folder;
use crate::sets::{Chat, Message, Question, read_lines};

/// A case stands among this many others in its language, and this many lines of small talk.
const OTHER_CASES: usize = 40;
const SMALL_TALK_MESSAGES: usize = 200;
const SMALL_TALK_BYTES: Range<usize> = 20..300;
/// The small talk comes from this set, since people wrote it.
const SMALL_TALK_SET: &str = "realtalk";
/// A notebook gives every message a day. Which day it is does not matter.
const ANY_DAY: &str = "2026-03-09";

/// Which of the written chats are used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Part {
    Fitting,
    /// These are only ever measured, and nobody who designs reads them.
    Unread,
}

#[derive(Deserialize)]
struct Said {
    role: String,
    content: String,
}

/// One short chat, with a question about today's value.
#[derive(Deserialize)]
pub(crate) struct Case {
    pub(crate) language: String,
    messages: Vec<Said>,
    task: String,
    /// The spellings of today's value.
    pub(crate) value: Vec<String>,
    /// The old and the rejected values.
    wrong: Vec<String>,
    /// The places of the messages that a reader needs.
    evidence: Vec<usize>,
}

impl Case {
    /// Whether the text gives today's value, and no wrong one.
    pub(crate) fn is_right(&self, text: &str) -> bool {
        holds(text, &self.value) && !holds(text, &self.wrong)
    }

    /// Whether the text gives a wrong value, and not today's.
    pub(crate) fn is_wrong(&self, text: &str) -> bool {
        holds(text, &self.wrong) && !holds(text, &self.value)
    }

    /// What its people say, with each message as a note.
    pub(crate) fn notes(&self) -> Vec<tomc_engine::Message<'_>> {
        let said = self.messages.iter().filter(|said| said.role == "user");
        said.map(|said| tomc_engine::Message::note(&said.content))
            .collect()
    }

    fn is_english(&self) -> bool {
        self.language == "en"
    }

    /// Whether the text has one of the case's values, so that it would confuse the judging.
    fn shares_a_value_with(&self, text: &str) -> bool {
        holds(text, &self.value) || holds(text, &self.wrong)
    }

    fn question(&self) -> Question {
        Question {
            task: self.task.clone(),
            category: self.language.clone(),
            answers: self.value.clone(),
            evidence_ids: self.evidence.iter().map(usize::to_string).collect(),
            evidence: Vec::new(),
        }
    }
}

/// Whether one of the values stands in the text, and not as a part of a longer word or number.
fn holds(text: &str, values: &[String]) -> bool {
    let text = text.to_lowercase();
    let continues_word = |c: char| c.is_ascii_alphanumeric();
    values.iter().any(|value| {
        text.match_indices(&value.to_lowercase())
            .any(|(at, found)| {
                !text[..at].ends_with(continues_word)
                    && !text[at + found.len()..].starts_with(continues_word)
            })
    })
}

/// Returns each case with a history that holds it, whose one question is the case's.
pub(crate) fn load(data: &Path, part: Part) -> Result<Vec<(Case, Chat)>> {
    let file_name = match part {
        Part::Fitting => "chats-fitting.jsonl",
        Part::Unread => "chats-unread.jsonl",
    };
    let lines = std::fs::read_to_string(labels_folder().join(file_name))?;
    let mut cases: Vec<Case> = Vec::new();
    for line in lines.lines() {
        cases.push(serde_json::from_str(line)?);
    }
    let small_talk = small_talk(data)?;
    let mut chats = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let messages = history_around(number, &cases, &small_talk);
        chats.push(Chat::new(messages, vec![case.question()])?);
    }
    Ok(cases.into_iter().zip(chats).collect())
}

fn small_talk(data: &Path) -> Result<Vec<Said>> {
    let histories = read_lines(data, SMALL_TALK_SET)?;
    let messages = histories.into_iter().flat_map(|history| history.messages);
    let short = messages.filter(|message| SMALL_TALK_BYTES.contains(&message.content.len()));
    let as_said = |message: Message| Said {
        role: "user".to_owned(),
        content: message.content,
    };
    Ok(short.map(as_said).collect())
}

/// Shuffles a case among others. So that the model leans on neither, every second history has a
/// date, and every third has no small talk.
fn history_around(number: usize, cases: &[Case], small_talk: &[Said]) -> Vec<Message> {
    let case = &cases[number];
    let mut random = fastrand::Rng::with_seed(number as u64);
    let same_language = cases
        .iter()
        .filter(|other| other.is_english() == case.is_english());
    let mut blocks: Vec<&[Said]> =
        random.choose_multiple(same_language.map(|other| &*other.messages), OTHER_CASES);
    if !number.is_multiple_of(3) {
        blocks.extend(random.choose_multiple(small_talk.chunks(1), SMALL_TALK_MESSAGES));
    }
    // This also leaves out the case itself, if it was drawn.
    blocks.retain(|block| {
        let mut texts = block.iter().map(|said| &said.content);
        !texts.any(|text| case.shares_a_value_with(text))
    });
    random.shuffle(&mut blocks);

    let message = |id: String, said: &Said| Message {
        id,
        role: said.role.clone(),
        name: None,
        time: number.is_multiple_of(2).then(|| ANY_DAY.to_owned()),
        content: said.content.clone(),
    };
    let other = |said: &Said| message(String::new(), said);
    let (before, after) = blocks.split_at(random.usize(..=blocks.len()));
    let own = case.messages.iter().enumerate();
    let mut messages: Vec<Message> = before.iter().copied().flatten().map(other).collect();
    messages.extend(own.map(|(place, said)| message(place.to_string(), said)));
    messages.extend(after.iter().copied().flatten().map(other));
    messages
}
