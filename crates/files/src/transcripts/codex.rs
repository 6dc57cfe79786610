//! Codex's rollouts, which tell each exchange as events, as the model's items, or as both.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tomc_engine::{Action, FileChange, Step, Transcript};

use super::log::{Ending, Log, key};
use super::records::{Records, parse, string, texts, without_elements};
use super::tools;
use crate::Result;

/// A fork may be of a fork.
const MAX_FORKS: usize = 16;
/// How far apart the two tellings of one message may lie.
const MAX_UNPAIRED: usize = 200;
/// Of a running command's output, the end is kept.
const MAX_OUTPUT_BYTES: usize = 64 << 10;
/// These are frequent or big, and tell us nothing.
const SKIPPED: [&str; 3] = ["token_count", "reasoning", "agent_reasoning"];

#[derive(Deserialize)]
struct Record<'a> {
    #[serde(rename = "type", default)]
    kind: &'a str,
    timestamp: Option<&'a str>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Telling {
    is_event: bool,
    is_users: bool,
    text: u64,
    position: usize,
}

#[derive(Default)]
struct Reader {
    log: Log,
    /// The messages that have been told only one way.
    unpaired: VecDeque<Telling>,
    /// The client writes the user's messages as events, so within a task the model's items only repeat or inject.
    has_events: bool,
    is_in_task: bool,
    /// The call that started each terminal session, with its output so far; and the session of each call that polls one.
    sessions: FxHashMap<String, (String, String)>,
    polls: FxHashMap<String, String>,
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>) -> Result<Transcript> {
    let mut reader = Reader {
        log: Log::new("codex"),
        ..Reader::default()
    };
    let home = path.and_then(|path| {
        path.ancestors()
            .find(|folder| folder.ends_with("sessions") || folder.ends_with("archived_sessions"))?
            .parent()
    });
    reader.read(records, home, 0)?;
    let mut log = reader.log;
    log.about.title = log
        .about
        .id
        .as_deref()
        .and_then(|id| indexed_name(home?, id))
        .or(log.about.title);
    Ok(log.finish())
}

fn indexed_name(home: &Path, id: &str) -> Option<String> {
    let index = crate::read_text_file(&home.join("session_index.jsonl")).ok()?;
    string(&parse::<Value>(index.lines().rfind(|line| line.contains(id))?)?["thread_name"])
}

impl Reader {
    fn read(&mut self, records: Records<'_>, home: Option<&Path>, forks: usize) -> Result<()> {
        records.each(|json| {
            let Ok(record) = serde_json::from_str::<Record>(json) else {
                return;
            };
            self.log.at = record.timestamp.and_then(|time| time.parse().ok());
            // The oldest rollouts hold a header and the model's items, with no envelope.
            let payload = record.payload.map_or(json, RawValue::get);
            let kind = if record.payload.is_some() {
                record.kind
            } else if record.kind.is_empty() {
                "session_meta"
            } else {
                "response_item"
            };
            let is_wanted = ["session_meta", "event_msg", "response_item", "compacted"]
                .contains(&kind)
                && !payload
                    .strip_prefix("{\"type\":\"")
                    .and_then(|rest| rest.split('"').next())
                    .is_some_and(|kind| SKIPPED.contains(&kind));
            let payload: Value = if is_wanted {
                parse(payload).unwrap_or_default()
            } else {
                return;
            };
            match kind {
                // An old fork repeats its parent's header after its own.
                "session_meta" if forks > 0 || self.log.about.id.is_none() => {
                    self.begin(&payload, home, forks)
                }
                "event_msg" => self.event(&payload),
                "response_item" => self.item(&payload),
                "compacted" => self.compacted(payload["message"].as_str().unwrap_or_default()),
                _ => {}
            }
        })
    }

    fn begin(&mut self, header: &Value, home: Option<&Path>, forks: usize) {
        if forks == 0 {
            let about = &mut self.log.about;
            (about.id, about.folder) = (string(&header["id"]), string(&header["cwd"]));
            about.is_subagent =
                header["source"].get("subagent").is_some() || header["thread_source"] == "subagent";
        }
        // A fork holds only what came after its parent's first bytes.
        let base = &header["history_base"];
        let parent = base["thread_id"]
            .as_str()
            .filter(|_| forks < MAX_FORKS)
            .and_then(|id| {
                let path = super::locate::rollouts(home?).find(|path| {
                    path.file_name()
                        .is_some_and(|name| name.to_string_lossy().contains(id))
                })?;
                super::unpacked(File::open(path).ok()?).ok()
            });
        if let Some(parent) = parent {
            _ = self.read(
                Records::new(parent.take(base["end_byte_offset"].as_u64().unwrap_or(u64::MAX))),
                home,
                forks + 1,
            );
        }
    }

    fn event(&mut self, event: &Value) {
        let item = &event["item"];
        match (
            event["type"].as_str().unwrap_or_default(),
            item["type"].as_str().unwrap_or_default(),
        ) {
            ("user_message", _) => self.message(true, true, &event["message"]),
            ("agent_message", _) => self.message(true, false, &event["message"]),
            ("item_completed", "UserMessage") => self.message(true, true, &item["content"]),
            ("item_completed", "AgentMessage") => self.message(true, false, &item["content"]),
            ("item_completed", "CommandExecution") => self.executed(&item["id"], item),
            ("exec_command_end", _) => self.executed(&event["call_id"], event),
            ("item_completed", "FileChange") => self.patched(&item["id"], item),
            ("patch_apply_end", _) => self.patched(&event["call_id"], event),
            ("task_started" | "turn_started", _) => self.is_in_task = true,
            ("task_complete" | "turn_complete", _) => {
                self.is_in_task = false;
                self.error(&event["error"]);
            }
            ("error", _) => self.error(event),
            ("turn_aborted", _) => {
                self.is_in_task = false;
                self.log.push(Step::Interrupted);
            }
            ("thread_rolled_back", _) => {
                self.roll_back(event["num_turns"].as_u64().unwrap_or_default() as usize)
            }
            ("thread_name_updated", _) => self.log.about.title = string(&event["thread_name"]),
            _ => {}
        }
    }

    fn error(&mut self, error: &Value) {
        let notice = error["message"].as_str().unwrap_or("usage limit");
        if error["codex_error_info"] == "usage_limit_exceeded"
            || error["message"].is_string() && tools::tells_of_limit(notice)
        {
            self.log.say(Step::Limit, notice);
        }
    }

    fn roll_back(&mut self, turns: usize) {
        let end = self.log.end();
        let prompts = (0..end)
            .rev()
            .filter(|&position| matches!(self.log.step(position), Some(Step::User(_))));
        let start = prompts.take(turns).last().unwrap_or(end);
        self.log.retract(start..end);
        self.unpaired.clear();
    }

    fn compacted(&mut self, summary: &str) {
        // The model's answer to the request for a summary is recorded as a reply too.
        let last = self.log.end().saturating_sub(1);
        if matches!(self.log.step(last), Some(Step::Assistant(reply)) if summary.trim_end().ends_with(&**reply))
            && self
                .unpaired
                .back()
                .is_some_and(|telling| !telling.is_event && telling.position == last)
        {
            self.log.retract(last..last + 1);
        }
        self.log.say(Step::Summary, summary);
    }

    fn message(&mut self, is_event: bool, is_users: bool, content: &Value) {
        let parts = texts(content).into_iter().map(|text| {
            if is_users {
                own_words(text)
            } else {
                text.trim()
            }
        });
        let text = parts
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join("\n");
        if text.is_empty() || (!is_event && self.has_events && self.is_in_task) {
            return;
        }
        let telling = Telling {
            is_event,
            is_users,
            text: key(&text),
            position: self.log.end(),
        };
        let twin = self.unpaired.iter().rposition(|other| {
            other.is_event != is_event && (other.is_users, other.text) == (is_users, telling.text)
        });
        let twin = twin.and_then(|at| self.unpaired.remove(at));
        if is_event && is_users {
            self.has_events = true;
            // Whatever else the model was just given in the user's name was injected.
            let mut next = twin.map_or(self.log.end(), |twin| twin.position);
            while let Some(injected) = self.unpaired.pop_back_if(|other| {
                other.is_users && !other.is_event && other.position + 1 == next
            }) {
                self.log.retract(injected.position..next);
                next = injected.position;
            }
        }
        if twin.is_none() {
            self.unpaired.push_back(telling);
            self.unpaired
                .drain(..self.unpaired.len().saturating_sub(MAX_UNPAIRED));
            self.log.say(
                if is_users {
                    Step::User
                } else {
                    Step::Assistant
                },
                &text,
            );
        }
    }

    fn item(&mut self, item: &Value) {
        let (id, name) = (
            item["call_id"].as_str().unwrap_or_default(),
            item["name"].as_str().unwrap_or_default(),
        );
        match item["type"].as_str().unwrap_or_default() {
            "message" if item["role"] == "user" || item["role"] == "assistant" => {
                let context = texts(&item["content"])
                    .into_iter()
                    .find_map(|text| super::records::within(text, "cwd"));
                self.log.about.folder = self.log.about.folder.take().or(context.map(str::to_owned));
                self.message(false, item["role"] == "user", &item["content"]);
            }
            "function_call" => {
                let mut input: Value = item["arguments"]
                    .as_str()
                    .and_then(parse)
                    .unwrap_or_default();
                // The same command in another folder is another command.
                let elsewhere = input["workdir"]
                    .as_str()
                    .zip(self.log.about.folder.as_deref())
                    .filter(|(workdir, folder)| workdir != folder);
                if let Some(((workdir, folder), command)) = elsewhere.zip(input["cmd"].as_str()) {
                    let workdir = workdir
                        .strip_prefix(folder)
                        .and_then(|below| below.strip_prefix('/'))
                        .unwrap_or(workdir);
                    input["cmd"] = format!(
                        "cd {} && {command}",
                        shlex::try_quote(workdir).unwrap_or_default()
                    )
                    .into();
                }
                if name == "write_stdin" {
                    self.polls.insert(
                        id.to_owned(),
                        input["session_id"].to_string().replace('"', ""),
                    );
                } else {
                    self.log.call(id, name, &input);
                }
            }
            "custom_tool_call" => self.log.call(id, name, &item["input"]),
            "local_shell_call" => self.log.call(id, "shell", &item["action"]),
            "function_call_output" | "custom_tool_call_output" => {
                self.output(id, &texts(&item["output"]).join("\n"))
            }
            _ => {}
        }
    }

    fn output(&mut self, id: &str, output: &str) {
        // Older releases wrap it in JSON, and newer ones put lines of their own before it.
        let wrapped = output
            .starts_with("{\"output\"")
            .then(|| parse::<Value>(output))
            .flatten()
            .unwrap_or_default();
        let (head, body) = output
            .split_once("Output:\n")
            .filter(|(head, _)| head.len() < 400)
            .unwrap_or(("", output));
        let body = wrapped["output"].as_str().unwrap_or(body);
        let told = |lead: &str| head.lines().find_map(|line| line.strip_prefix(lead));
        let code = told("Process exited with code ")
            .or(told("Exit code: "))
            .and_then(|code| code.trim().parse().ok());
        let code = code.or(wrapped["metadata"]["exit_code"].as_i64());

        let polled = self
            .polls
            .remove(id)
            .and_then(|session| self.sessions.remove(&session));
        let (id, mut text) = polled.unwrap_or_else(|| (id.to_owned(), String::new()));
        text.drain(..text.floor_char_boundary(text.len().saturating_sub(MAX_OUTPUT_BYTES)));
        text += body;
        if let Some(session) = told("Process running with session ID ") {
            self.sessions.insert(session.trim().to_owned(), (id, text));
            return;
        }
        let opening = &text[..text.floor_char_boundary(120)];
        let ending = match code {
            Some(code) => Ending::failed_if(code != 0),
            None if opening.contains("rejected by user")
                || opening.contains("aborted by user")
                || opening == "aborted" =>
            {
                Ending::Declined
            }
            None => Ending::failed_if(
                opening.contains("verification failed")
                    || opening.starts_with("failed ")
                    || opening.contains("_command failed"),
            ),
        };
        self.log.settle(&id, ending, &text);
    }

    fn executed(&mut self, id: &Value, run: &Value) {
        let id = id.as_str().unwrap_or_default();
        if let Some(action) = tools::command(&run["command"]) {
            self.log.act(id, action, tools::may_give_brief("", run));
        }
        let output = run["aggregated_output"]
            .as_str()
            .or(run["stderr"].as_str())
            .unwrap_or_default();
        match run["exit_code"].as_i64() {
            _ if run["status"] == "declined" => self.log.settle(id, Ending::Declined, ""),
            Some(code) => self.log.settle(id, Ending::failed_if(code != 0), output),
            None => {}
        }
    }

    fn patched(&mut self, id: &Value, patch: &Value) {
        let id = id.as_str().unwrap_or_default();
        let changes = patch["changes"].as_object().into_iter().flatten();
        let files = changes.map(|(path, change)| FileChange {
            path: path.clone(),
            is_deleted: change["type"] == "delete",
        });
        self.log.act(id, Action::Change(files.collect()), false);
        let ending = if patch["status"] == "declined" {
            Ending::Declined
        } else {
            Ending::failed_if(patch["status"] == "failed" || patch["success"] == false)
        };
        self.log
            .settle(id, ending, patch["stderr"].as_str().unwrap_or_default());
    }
}

/// What the user typed, without what the client or the editor put around it.
fn own_words(text: &str) -> &str {
    let text = text
        .split_once("## My request for Codex:")
        .map_or(text, |(_, request)| request);
    let tags = [
        "skill",
        "image",
        "INSTRUCTIONS",
        "turn_aborted",
        "user_shell_command",
        "user_action",
        "subagent_notification",
        "hook_prompt",
    ];
    let is_injected = |tag: &str| {
        tags.contains(&tag) || tag == "environment_context" || tag.ends_with("_instructions")
    };
    let text = without_elements(text, is_injected);
    let starts = [
        "# AGENTS.md instructions",
        "<image name=",
        "<permissions instructions>",
        "Warning: apply_patch was requested",
        "Another language model started to solve",
    ];
    if starts.iter().any(|start| text.starts_with(start)) || text == "<image>" || text == "</image>"
    {
        ""
    } else {
        text
    }
}
