//! The sums of past sessions and their tokens.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]

mod common;

use std::fs;
use std::io::Write;
use std::time::Duration;

use common::{call, config_in};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tempfile::TempDir;
use tomc_ops::{App, Code};

struct Home {
    folder: TempDir,
    app: App,
    now: Timestamp,
}

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let app = App::new(config_in(folder.path()));
        let now = Timestamp::now();
        Self { folder, app, now }
    }

    fn time(&self, days_ago: i64) -> String {
        (self.now - SignedDuration::from_hours(24 * days_ago)).to_string()
    }

    fn append(&self, name: &str, records: &[Value]) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let file = fs::File::options().create(true).append(true).open(path);
        let text: String = records.iter().map(|record| format!("{record}\n")).collect();
        file.unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// An exchange of Claude Code's, whose reply takes 100 tokens in and 10 out.
    fn exchange(&self, session: &str, reply: &str, days_ago: i64) -> [Value; 2] {
        let record = |kind: &str, message: Value| {
            json!({"type": kind, "sessionId": session, "cwd": "/code/shop",
                "timestamp": self.time(days_ago), "message": message})
        };
        let usage = json!({"input_tokens": 100, "output_tokens": 10});
        let answer = json!({"id": reply, "model": "opus", "usage": usage, "content": "Done."});
        [
            record("user", json!({"content": "Fix the uploads"})),
            record("assistant", answer),
        ]
    }

    fn codex(&self, kind: &str, payload: Value) -> Value {
        json!({"timestamp": self.time(0), "type": kind, "payload": payload})
    }

    /// Codex's count after so many replies, each of which has written 10 tokens.
    fn codex_count(&self, replies: u64) -> Value {
        let info = json!({"total_token_usage": {"output_tokens": 10 * replies},
            "last_token_usage": {"output_tokens": 10}});
        let mut count = self.codex("event_msg", json!({"type": "token_count", "info": info}));
        count["timestamp"] = json!(self.now + Duration::from_millis(replies));
        count
    }

    /// Each group of a list as its name, its sessions and its output.
    fn groups(&self, list: &str, days: u32) -> Vec<String> {
        call(&self.app, "index_sessions", json!({})).unwrap();
        let activity = call(&self.app, "get_activity", json!({"days": days})).unwrap();
        let groups = activity.data[list].as_array().unwrap().iter();
        let line = |group: &Value| {
            let name = group["name"].as_str().unwrap();
            format!("{name} {} {}", group["sessions"], group["output_tokens"])
        };
        groups.map(line).collect()
    }
}

#[test]
fn a_resumed_chat_and_its_subagents_add_only_their_own_replies() {
    let home = Home::new();
    home.append(
        ".claude/projects/p/first.jsonl",
        &home.exchange("first", "a", 2),
    );
    let resumed = [
        home.exchange("second", "a", 2),
        home.exchange("second", "b", 0),
    ];
    home.append(".claude/projects/p/second.jsonl", &resumed.concat());
    let subagent = ".claude/projects/p/second/subagents/agent-1.jsonl";
    home.append(subagent, &home.exchange("second", "c", 0));

    assert_eq!(home.groups("by_client", 7), ["Claude Code 2 30"]);
    assert_eq!(home.groups("by_project", 1), ["shop 1 20"]);
    let days = home.groups("days", 3);
    let without_dates: Vec<&str> = days.iter().map(|day| &day[11..]).collect();
    assert_eq!(without_dates, ["1 10", "0 0", "1 20"]);

    call(&home.app, "forget_session", json!({"session": "second"})).unwrap();
    assert_eq!(home.groups("by_model", 7), ["opus 1 10"]);
}

#[test]
fn a_long_rollout_keeps_its_model_as_it_grows_and_its_fork_repeats_nothing() {
    let home = Home::new();
    let say =
        |kind: &str, text: &str| home.codex("event_msg", json!({"type": kind, "message": text}));
    let turn = |model| home.codex("turn_context", json!({"model": model}));
    let filler = home.codex(
        "response_item",
        json!({"type": "reasoning", "text": "x".repeat(400_000)}),
    );
    let mut records = vec![
        home.codex("session_meta", json!({"id": "parent", "cwd": "/code/shop"})),
        turn("large"),
        say("user_message", "Fix the uploads"),
        home.codex_count(1),
        filler.clone(),
        turn("small"),
        home.codex_count(2),
        filler,
        say("user_message", "Now add retries"),
        say("agent_message", "Added."),
        home.codex_count(3),
    ];
    let parent = ".codex/sessions/rollout-parent.jsonl";
    home.append(parent, &records);
    assert_eq!(home.groups("by_model", 7), ["small 1 20", "large 1 10"]);
    home.append(
        parent,
        &[say("agent_message", "Tested."), home.codex_count(4)],
    );
    assert_eq!(home.groups("by_model", 7), ["small 1 30", "large 1 10"]);

    let header = json!({"id": "fork", "cwd": "/code/shop", "source": {"subagent": "review"}});
    records.insert(0, home.codex("session_meta", header));
    records.extend([home.codex_count(4), home.codex_count(5)]);
    home.append(".codex/sessions/rollout-fork.jsonl", &records);
    assert_eq!(home.groups("by_client", 7), ["Codex 1 50"]);
    let found = call(&home.app, "search_sessions", json!({"all": true})).unwrap();
    assert_eq!(found.data["results"].as_array().unwrap().len(), 1);

    let exclusion = json!({"folder": "/code/shop", "excluded": true});
    if cfg!(unix) {
        call(&home.app, "exclude_project", exclusion).unwrap();
        assert!(home.groups("by_client", 7).is_empty());
    }
}

#[test]
fn nothing_is_counted_without_consent() {
    let home = Home::new();
    let refusal = call(&home.app, "get_activity", json!({"days": 7})).unwrap_err();
    assert_eq!(refusal.code, Code::ReadingDisabled);
}
