//! An invented project chat of 120 days: a few decisions, buried in routine talk.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{Language, Message, Role};
use ts_rs::TS;

const FIRST_DAY: Date = date(2026, 1, 5);
const DAYS: usize = 120;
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

#[derive(Deserialize)]
struct Script {
    task: &'static str,
    /// The day, what the user says, and the reply.
    story: Vec<(usize, &'static str, &'static str)>,
    /// Exchanges in which `{part}` stands for one of `parts`, and `{n}` for a number.
    routine: Vec<(&'static str, &'static str)>,
    parts: Vec<&'static str>,
}

pub(crate) struct Sample {
    pub(crate) task: &'static str,
    pub(crate) days: usize,
    pub(crate) messages: Vec<Message<'static>>,
}

impl Sample {
    pub(crate) fn new(language: Language) -> Self {
        let script: Script =
            serde_json::from_str(language.pick(include_str!("en.json"), include_str!("zh.json")))
                .expect("the scripts are valid");
        let mut messages = Vec::new();
        for day in 1..=DAYS {
            let story = script
                .story
                .iter()
                .filter(|(on, ..)| *on == day)
                .map(|&(_, said, reply)| [said, reply].map(str::to_owned));
            let routine = (0..ROUTINE_EXCHANGES_A_DAY).map(|exchange| {
                let step = day * ROUTINE_EXCHANGES_A_DAY + exchange;
                let (said, reply) = script.routine[step % script.routine.len()];
                let (part, number) = (
                    script.parts[step % script.parts.len()],
                    (step * 37 % 83 + 4).to_string(),
                );
                [said, reply].map(|text| text.replace("{part}", part).replace("{n}", &number))
            });
            let date = Some(FIRST_DAY + (day as i64 - 1).days()).into();
            for exchange in story.chain(routine) {
                let turns = [Role::User, Role::Assistant].into_iter().zip(exchange);
                messages.extend(turns.map(|(role, text)| Message {
                    role: Some(role),
                    name: None,
                    date,
                    text: text.into(),
                }));
            }
        }
        Self {
            task: script.task,
            days: DAYS,
            messages,
        }
    }
}
