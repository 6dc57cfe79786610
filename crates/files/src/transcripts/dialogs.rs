//! Pairs the user's answers in a dialog with the questions that the assistant asked.

use serde_json::Value;

use super::fields::{items, non_blank, parse, str_of, texts};

/// Codex puts this before what the user typed beside a choice.
const NOTE_MARK: &str = "user_note: ";
/// Claude Code puts what the user typed beside all the questions after this, in quotes.
const REMARK_LEAD: &str = "They also wrote: \"";

struct Question {
    id: Option<String>,
    text: String,
    /// The client hides the answer as it is typed.
    is_secret: bool,
}

/// The questions of one call.
pub(super) struct Dialog(Vec<Question>);

impl Dialog {
    pub(super) fn of(input: &Value) -> Self {
        let question_of = |question: &Value| Question {
            id: non_blank(&question["id"]),
            text: str_of(&question["question"]).to_owned(),
            is_secret: question["isSecret"] == true,
        };
        Self(items(&input["questions"]).iter().map(question_of).collect())
    }

    /// A line for each question that was answered. `fields` is what the client recorded beside the
    /// `output` that it gave the model, or is null.
    pub(super) fn answered(&self, fields: &Value, output: &str) -> String {
        let parsed: Value = parse(output).unwrap_or_default();
        let fields = if fields["answers"].is_null() {
            &parsed
        } else {
            fields
        };
        let (output, remark) = output.split_once(REMARK_LEAD).unwrap_or((output, ""));
        let mut lines = Vec::new();
        for (index, question) in self.0.iter().enumerate() {
            let answer = match &fields["answers"] {
                Value::Null => self.answer_in_sentence(index, output).to_owned(),
                _ => question.answer_in_fields(index, fields),
            };
            if !answer.trim().is_empty() && !question.is_secret {
                let words: Vec<&str> = question.text.split_whitespace().collect();
                lines.push(format!("{} → {}", words.join(" "), answer.trim()));
            }
        }
        lines.extend(remark.rsplit_once('"').map(|(words, _)| words.to_owned()));
        lines.join("\n")
    }

    /// Whatever their sentence is, the clients write each answer as `"question"="answer"`.
    fn answer_in_sentence<'a>(&self, index: usize, output: &'a str) -> &'a str {
        let lead_of = |question: &Question| format!("\"{}\"=\"", question.text);
        let Some((_, rest)) = output.split_once(&lead_of(&self.0[index])) else {
            return "";
        };
        let mut later = self.0[index + 1..].iter();
        let end = later.find_map(|question| rest.find(&lead_of(question)));
        let own = &rest[..end.unwrap_or(rest.len())];
        own.rsplit_once('"').map_or(own, |(answer, _)| answer)
    }
}

impl Question {
    /// The clients file an answer under the question's text, its id or its place.
    fn answer_in_fields(&self, index: usize, fields: &Value) -> String {
        let answers = &fields["answers"];
        let given = answers
            .get(&self.text)
            .or_else(|| answers.get(self.id.as_ref()?))
            .or_else(|| answers.get(index.to_string()))
            .unwrap_or(&answers[index]);
        let mut parts = texts(given.get("answers").unwrap_or(given));
        parts.extend(fields["annotations"][&self.text]["notes"].as_str());
        let parts: Vec<&str> = parts
            .iter()
            .map(|part| part.trim_start_matches(NOTE_MARK))
            .filter(|part| !part.is_empty())
            .collect();
        parts.join("; ")
    }
}
