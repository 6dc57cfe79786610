//! An invented project chat of 120 days: a few decisions, buried in routine talk.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{Language, Message, Role};
use ts_rs::TS;

const FIRST_DAY: Date = date(2026, 1, 5);
pub(crate) const SAMPLE_DAYS: usize = 120;
const ROUTINE_EXCHANGES_A_DAY: usize = 3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum SampleLanguage {
    #[default]
    En,
    Zh,
}

impl From<SampleLanguage> for Language {
    fn from(language: SampleLanguage) -> Self {
        match language {
            SampleLanguage::En => Self::English,
            SampleLanguage::Zh => Self::Chinese,
        }
    }
}

/// The contents of `en.json` or `zh.json`.
#[derive(Deserialize)]
struct Script {
    task: &'static str,
    /// Each item of the story is a day, what the user says on it, and the reply.
    story: Vec<(usize, &'static str, &'static str)>,
    /// In these exchanges, `{part}` stands for one of `parts`, and `{n}` for a number.
    routine: Vec<(&'static str, &'static str)>,
    parts: Vec<&'static str>,
}

impl Script {
    /// What the user says on this day and the replies, in pairs. The story comes first.
    fn exchanges_on(&self, day: usize) -> Vec<[String; 2]> {
        let mut exchanges = Vec::new();
        for &(story_day, said, reply) in &self.story {
            if story_day == day {
                exchanges.push([said.to_owned(), reply.to_owned()]);
            }
        }
        for index in 0..ROUTINE_EXCHANGES_A_DAY {
            exchanges.push(self.routine_exchange(day * ROUTINE_EXCHANGES_A_DAY + index));
        }
        exchanges
    }

    fn routine_exchange(&self, step: usize) -> [String; 2] {
        let (said, reply) = self.routine[step % self.routine.len()];
        let part = self.parts[step % self.parts.len()];
        // The two primes scatter the numbers between 4 and 86, the same way in every run.
        let number = (step * 37 % 83 + 4).to_string();
        [said, reply].map(|text| text.replace("{part}", part).replace("{n}", &number))
    }
}

/// The sample chat, and the task that it was written for.
pub(crate) struct Sample {
    pub(crate) task: &'static str,
    pub(crate) messages: Vec<Message<'static>>,
}

impl Sample {
    pub(crate) fn new(language: Language) -> Self {
        let json = language.pick(include_str!("en.json"), include_str!("zh.json"));
        let script: Script = serde_json::from_str(json).expect("the scripts are valid");
        let mut messages = Vec::new();
        for day in 1..=SAMPLE_DAYS {
            let date = FIRST_DAY + (day as i64 - 1).days();
            for [said, reply] in script.exchanges_on(day) {
                messages.push(message(Role::User, date, said));
                messages.push(message(Role::Assistant, date, reply));
            }
        }
        Self {
            task: script.task,
            messages,
        }
    }
}

fn message(role: Role, date: Date, text: String) -> Message<'static> {
    Message {
        role: Some(role),
        name: None,
        date: Some(date).into(),
        text: text.into(),
    }
}
