//! Gemini CLI's chats: one document, or a journal of messages and of changes to them.

use std::path::Path;

use indexmap::IndexMap;
use serde_json::Value;
use tomc_engine::{Event, Step, Transcript};

use super::log::{Ending, Log};
use super::records::{Records, parse, string, texts, time, without_elements};
use super::tools::tells_of_limit;
use crate::Result;

/// What the client has the model say after a compression's summary.
const ACKNOWLEDGEMENT: &str = "Got it. Thanks for the additional context!";

#[derive(Default)]
struct Reader {
    about: Transcript,
    /// Each message's events, by its id.
    messages: IndexMap<String, Vec<Event>>,
    /// A summary has just been written, and the removal that follows takes nothing from the chat as the user knows it.
    is_compressing: bool,
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut reader = Reader::default();
    records.each(|json| reader.take(&parse(json).unwrap_or_default()))?;
    let mut log = Log::new("gemini");
    log.about = Transcript {
        client: "gemini",
        folder: path.and_then(project_of),
        ..reader.about
    };
    for Event { at, step } in reader.messages.into_values().flatten() {
        log.at = at;
        log.push(step);
    }
    Ok(log.finish())
}

/// A chat lies in `tmp/<slug>/chats`, and `projects.json` gives each project's slug.
fn project_of(path: &Path) -> Option<String> {
    let slug = path
        .ancestors()
        .find(|folder| folder.ends_with("chats"))?
        .parent()?;
    let projects: Value =
        parse(&crate::read_text_file(&slug.parent()?.with_file_name("projects.json")).ok()?)?;
    let mut projects = projects
        .get("projects")
        .unwrap_or(&projects)
        .as_object()?
        .iter();
    projects
        .find(|(_, known)| known.as_str() == slug.file_name().and_then(|name| name.to_str()))
        .map(|(folder, _)| folder.clone())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl Reader {
    fn take(&mut self, record: &Value) {
        if let Some(id) = record["$rewindTo"].as_str() {
            self.messages
                .truncate(self.messages.get_index_of(id).unwrap_or(0));
        } else if let Some(patch) = record.get("$patch") {
            self.patch(patch);
        } else if record.get("type").is_some() {
            self.put(record);
        } else {
            self.set(record.get("$set").unwrap_or(record));
        }
    }

    fn put(&mut self, message: &Value) {
        let events = events_of(message);
        let is_summary = events
            .first()
            .is_some_and(|event| matches!(event.step, Step::Summary(_)));
        self.is_compressing |= is_summary;
        let id = string(&message["id"]).unwrap_or_else(|| self.messages.len().to_string());
        self.messages.insert(id, events);
    }

    fn set(&mut self, fields: &Value) {
        self.about.id = string(&fields["sessionId"]).or(self.about.id.take());
        self.about.title = string(&fields["summary"]).or(self.about.title.take());
        self.about.is_subagent |= fields["kind"] == "subagent";
        if fields["messages"].is_array() {
            let mut before = std::mem::take(&mut self.messages);
            list(&fields["messages"]).for_each(|message| self.put(message));
            if std::mem::take(&mut self.is_compressing) {
                // The turns that it keeps come again, perhaps under new ids.
                let is_known = |events: &[Event]| {
                    before.values().any(|known| {
                        known.first().map(|event| &event.step)
                            == events.first().map(|event| &event.step)
                    })
                };
                self.messages.retain(|_, events| !is_known(events));
                before.append(&mut self.messages);
                self.messages = before;
            }
        }
    }

    fn patch(&mut self, patch: &Value) {
        // A patch to a tool's result only masks it, so the text is all that is taken.
        for update in [patch]
            .into_iter()
            .chain(list(&patch["updates"]))
            .filter(|update| update.get("content").is_some())
        {
            let first = update["id"]
                .as_str()
                .and_then(|id| self.messages.get_mut(id)?.first_mut());
            match first.map(|event| &mut event.step) {
                Some(Step::User(text)) => *text = own_words(&update["content"]),
                Some(Step::Assistant(text)) => *text = texts(&update["content"]).concat(),
                _ => {}
            }
        }
        let (removed, ordered) = (&patch["removeIds"], &patch["orderIds"]);
        if (removed.is_null() && ordered.is_null()) || std::mem::take(&mut self.is_compressing) {
            return;
        }
        let (removed, ordered): (Vec<&str>, Vec<&str>) = (texts(removed), texts(ordered));
        let rank: IndexMap<&str, bool> = removed
            .iter()
            .map(|id| (*id, false))
            .chain(ordered.iter().map(|id| (*id, true)))
            .collect();
        self.messages
            .retain(|id, _| rank.get(id.as_str()) != Some(&false));
        self.messages
            .sort_by_cached_key(|id, _| rank.get_index_of(id.as_str()));
    }
}

fn own_words(content: &Value) -> String {
    let parts = texts(content).into_iter().map(|text| {
        without_elements(text, |tag| {
            ["session_context", "hook_context"].contains(&tag)
        })
    });
    let text = parts
        .filter(|text| !text.is_empty())
        .collect::<Vec<_>>()
        .join("\n");
    text.split("--- Content from referenced files ---")
        .next()
        .unwrap_or_default()
        .trim()
        .to_owned()
}

fn events_of(message: &Value) -> Vec<Event> {
    let mut log = Log::default();
    log.at = time(&message["timestamp"]);
    let text = texts(&message["content"]).concat();
    match message["type"].as_str().unwrap_or_default() {
        "user" if text.trim_start().starts_with("<state_snapshot>") => {
            log.say(Step::Summary, &text)
        }
        "user" if text.starts_with("System: Please continue") => {}
        "user" => log.say(
            Step::User,
            &own_words(message.get("displayContent").unwrap_or(&message["content"])),
        ),
        "gemini" if text != ACKNOWLEDGEMENT => log.say(Step::Assistant, &text),
        "error" | "warning" if tells_of_limit(&text) => log.say(Step::Limit, &text),
        "info" if text.starts_with("Request cancelled") => log.push(Step::Interrupted),
        _ => {}
    }
    for call in list(&message["toolCalls"]) {
        let id = call["id"].as_str().unwrap_or_default();
        log.call(id, call["name"].as_str().unwrap_or_default(), &call["args"]);
        let response = &call["result"][0]["functionResponse"]["response"];
        let output = response["output"]
            .as_str()
            .or(response["error"].as_str())
            .unwrap_or_default();
        // A command that ran is a success to the client, whatever it exited with.
        let code = output
            .lines()
            .rev()
            .take(8)
            .find_map(|line| line.strip_prefix("Exit Code: ")?.parse::<i64>().ok());
        let is_trailer = |line: &&str| {
            [
                "Exit Code: ",
                "Process Group PGID",
                "Error: (none)",
                "Signal: ",
                "Background PIDs",
            ]
            .iter()
            .any(|lead| line.starts_with(lead))
                || line.ends_with("untrusted_context>")
        };
        let lines = output
            .lines()
            .filter(|line| !is_trailer(line))
            .map(|line| line.trim_start_matches("Output: "));
        let output = if log.wants_output(id) {
            lines.collect::<Vec<_>>().join("\n")
        } else {
            String::new()
        };
        match call["status"].as_str().unwrap_or_default() {
            "success" => log.settle(
                id,
                Ending::failed_if(code.is_some_and(|code| code != 0)),
                &output,
            ),
            "error" => log.settle(id, Ending::Failed, &output),
            "cancelled" => log.settle(id, Ending::Declined, ""),
            _ => {}
        }
    }
    log.into_events()
}
