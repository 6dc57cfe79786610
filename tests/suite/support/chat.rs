//! Writes made-up sessions where the assistants keep theirs.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::Home;

/// A Claude Code session. Its records have no times, so its file's time is its own.
pub(crate) struct Chat {
    id: String,
    folder: String,
    records: Vec<Value>,
}

impl Chat {
    /// `project` is a folder in the home.
    pub(crate) fn new(home: &Home, id: &str, project: &str) -> Self {
        std::fs::create_dir_all(home.path(project)).unwrap();
        Self {
            id: id.to_owned(),
            folder: home.path(project).display().to_string(),
            records: Vec::new(),
        }
    }

    fn add(mut self, kind: &str, content: Value) -> Self {
        let (uuid, parent) = (self.records.len(), self.records.len().checked_sub(1));
        self.records.push(json!({
            "parentUuid": parent.map(|parent| parent.to_string()), "uuid": uuid.to_string(), "sessionId": self.id,
            "cwd": self.folder, "type": kind, "message": {"role": kind, "content": content},
        }));
        self
    }

    pub(crate) fn user(self, text: &str) -> Self {
        self.add("user", json!(text))
    }

    pub(crate) fn assistant(self, text: &str) -> Self {
        self.add("assistant", json!([{"type": "text", "text": text}]))
    }

    /// A call with no result.
    pub(crate) fn call(self, tool: &str, input: Value) -> Self {
        let id = self.records.len().to_string();
        self.add(
            "assistant",
            json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]),
        )
    }

    pub(crate) fn result(self, is_error: bool, output: &str) -> Self {
        let id = (self.records.len() - 1).to_string();
        self.add("user", json!([{"type": "tool_result", "tool_use_id": id, "is_error": is_error, "content": output}]))
    }

    pub(crate) fn run(self, command: &str, is_error: bool, output: &str) -> Self {
        self.call("Bash", json!({"command": command}))
            .result(is_error, output)
    }

    pub(crate) fn edit(self, file: &str) -> Self {
        let path = format!("{}/{file}", self.folder);
        self.call("Edit", json!({"file_path": path}))
            .result(false, "Updated")
    }

    /// Dates the last record, a reply, and gives it a model and its new, cached and output tokens.
    pub(crate) fn costing(mut self, days_ago: i64, model: &str, tokens: [i64; 3]) -> Self {
        let at = Timestamp::now() - SignedDuration::from_hours(24 * days_ago);
        let id = format!("{} {}", self.id, self.records.len());
        let reply = self.records.last_mut().unwrap();
        reply["timestamp"] = json!(at.to_string());
        reply["message"]["id"] = json!(id);
        reply["message"]["model"] = json!(model);
        reply["message"]["usage"] = json!({
            "input_tokens": tokens[0], "cache_read_input_tokens": tokens[1], "output_tokens": tokens[2],
        });
        self
    }

    pub(crate) fn limit(self) -> Self {
        let mut chat = self.assistant("You've hit your limit · resets 3pm");
        chat.records.last_mut().unwrap()["isApiErrorMessage"] = json!(true);
        chat
    }

    pub(crate) fn text(&self) -> String {
        self.records
            .iter()
            .map(|record| format!("{record}\n"))
            .collect()
    }

    /// Writes it as the newest session, and returns its path.
    pub(crate) fn save(&self, home: &Home) -> String {
        save(
            home,
            &format!(".claude/projects/p/{}.jsonl", self.id),
            &self.text(),
        )
    }
}

/// Writes a Codex session with one exchange as the newest.
pub(crate) fn save_codex(home: &Home, id: &str, project: &str, request: &str) -> String {
    let records = [
        json!({"type": "session_meta", "payload": {"id": id, "cwd": home.path(project)}}),
        json!({"type": "event_msg", "payload": {"type": "user_message", "message": request}}),
    ];
    let text: String = records.iter().map(|record| format!("{record}\n")).collect();
    save(
        home,
        &format!(".codex/sessions/2026/05/01/rollout-{id}.jsonl"),
        &text,
    )
}

fn save(home: &Home, name: &str, text: &str) -> String {
    // A file system's clock is coarser than the time between two of these.
    std::thread::sleep(std::time::Duration::from_millis(20));
    home.write(name, text);
    home.path(name).display().to_string()
}
