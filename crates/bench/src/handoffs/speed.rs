//! Times briefs, listing and the prompt hook on generated transcripts.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use serde_json::{Value, json};

use crate::Result;
use crate::product::Product;

/// Generated sessions are made of these words, among which are some that a brief looks for.
const SESSION_WORDS: &str = "the upload retry cache proxy test should not never use when because \
    invoice queue worker timeout we moved column index fails after lock order client server \
    缓存 订单 config error deploy branch schema and of to in it is";
const WORDS_PER_SENTENCE: usize = 12;

/// Writes a generated session in Claude Code's format.
struct SessionWriter {
    file: BufWriter<File>,
    id: usize,
    random: fastrand::Rng,
    words: Vec<&'static str>,
    written_records: usize,
    written_bytes: usize,
}

impl SessionWriter {
    fn prose(&mut self, sentences: usize) -> String {
        let mut prose = String::new();
        for _ in 0..sentences {
            let words: Vec<&str> = (0..WORDS_PER_SENTENCE)
                .map(|_| self.words[self.random.usize(..self.words.len())])
                .collect();
            prose += &words.join(" ");
            prose += ". ";
        }
        prose
    }

    fn write(&mut self, role: &str, content: Value) -> Result<()> {
        let record = json!({
            "parentUuid": format!("{:036}", self.written_records),
            "isSidechain": false,
            "cwd": "/shop",
            "sessionId": format!("{:036}", self.id),
            "type": role,
            "message": {"role": role, "content": content},
            "uuid": format!("{:036}", self.written_records + 1),
            "timestamp": "2026-05-01T10:00:00.000Z",
        });
        let line = format!("{record}\n");
        self.written_records += 1;
        self.written_bytes += line.len();
        Ok(self.file.write_all(line.as_bytes())?)
    }

    /// Writes a request, this many tool calls with their results, and a reply.
    fn write_exchange(&mut self, calls: usize) -> Result<()> {
        let request = self.prose(3);
        self.write("user", json!(request))?;
        let offset = self.written_bytes;
        for call in 0..calls {
            let id = format!("{offset}-{call}");
            let remark = json!({"type": "text", "text": self.prose(1)});
            let input = json!({"command": format!("cargo test case_{id} | tail")});
            let tool_use = json!({"type": "tool_use", "id": id, "name": "Bash", "input": input});
            self.write("assistant", json!([remark, tool_use]))?;
            let output = self.prose(60).replace(". ", "\n");
            let result = json!({"type": "tool_result", "tool_use_id": id, "content": output});
            self.write("user", json!([result]))?;
        }
        let reply = self.prose(12);
        self.write("assistant", json!([{"type": "text", "text": reply}]))
    }
}

/// Writes a Claude Code session of about `bytes`, in which each exchange has this many calls.
fn write_session(path: &Path, id: usize, bytes: usize, calls: usize) -> Result<()> {
    let mut session = SessionWriter {
        file: BufWriter::new(File::create(path)?),
        id,
        random: fastrand::Rng::with_seed(id as u64),
        words: SESSION_WORDS.split(' ').collect(),
        written_records: 0,
        written_bytes: 0,
    };
    while session.written_bytes < bytes {
        session.write_exchange(calls)?;
    }
    Ok(session.file.flush()?)
}

pub(crate) fn print() -> Result<()> {
    let product = Product::new()?;
    for (what, megabytes, calls, runs) in [
        ("4 MB", 4, 10, 15),
        ("400 MB", 400, 10, 3),
        ("400 MB, all of it talk", 400, 0, 3),
    ] {
        write_session(
            &product.path("session.jsonl")?,
            0,
            megabytes * 1_000_000,
            calls,
        )?;
        product.time(
            &format!("A brief of {what}"),
            runs,
            &["handoff", "session.jsonl"],
            "",
        )?;
    }
    for id in 0..1000 {
        write_session(
            &product.path(&format!(".claude/projects/p{}/{id}.jsonl", id % 40))?,
            id,
            400_000,
            10,
        )?;
    }
    // The list is kept between commands only with this consent.
    product.run(&["settings", "--read-transcripts", "on"], "")?;
    product.time("Listing 1,000 new sessions of 400 KB", 1, &["sessions"], "")?;
    product.time("Listing them again", 15, &["sessions"], "")?;
    let prompt = json!({
        "hook_event_name": "UserPromptSubmit",
        "session_id": "s",
        "cwd": "/shop",
        "prompt": "Go on",
    });
    product.time("The prompt hook", 30, &["hook"], &prompt.to_string())
}
