//! Lays the public sessions out in a home folder, and has the built `tomc` index and search them.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use tomc_engine::past::ChunkPiece;

use super::corpus::{Corpus, session_ids};
use super::questions::{Question, load_questions};
use super::verdicts::{REPLY_TOKENS, Verdicts};
use crate::Result;
use crate::baseline::Bm25;
use crate::handoffs::cuts::{Part, read_session};
use crate::product::Product;
use crate::server::Server;
use crate::sets::Message;

/// Writes each session where its assistant would, and returns the paths of Claude Code's. Each copy
/// has ids and years of its own, so that the index cannot take it for a resumed chat.
pub(crate) fn lay_out(sessions: &Path, product: &Product, copies: usize) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for original_id in session_ids(sessions)? {
        let original = read_session(sessions, &original_id)?;
        let is_codex = original
            .lines()
            .next()
            .is_some_and(|line| line.contains("session_meta"));
        for copy in 0..copies {
            let mut id = original_id.clone();
            let mut text = original.clone();
            if copy > 0 {
                id += &format!("-{copy}");
                let decade = format!("\"timestamp\":\"{}", 202 - copy);
                text = text
                    .replace(&original_id, &id)
                    .replace("\"timestamp\":\"202", &decade);
            }
            let path = if is_codex {
                product.path(&format!(".codex/sessions/2026/06/01/rollout-{id}.jsonl"))?
            } else {
                product.path(&format!(".claude/projects/work/{id}.jsonl"))?
            };
            std::fs::write(&path, text)?;
            paths.extend((!is_codex).then_some(path));
        }
    }
    Ok(paths)
}

/// Measures the questions that nothing was fitted on.
pub(crate) fn print_verdicts(sessions: &Path) -> Result<()> {
    let corpus = Corpus::load(sessions)?;
    let product = Product::new()?;
    lay_out(sessions, &product, 1)?;
    product.run(&["sessions", "index"], "")?;
    let mut server = Server::start(&product)?;
    let mut verdicts = Verdicts::default();
    let questions = load_questions(sessions, &corpus, Part::Unread)?;
    for question in &questions {
        let arguments = json!({"query": question.text, "all": true});
        let call = json!({"name": "search_sessions", "arguments": arguments});
        let reply = server.request("tools/call", call)?;
        let results = reply["structuredContent"]["results"].as_array();
        let results = results.ok_or("the search failed")?.iter();
        let found: Vec<&str> = results.filter_map(|hit| hit["session"].as_str()).collect();
        let text = reply["content"][0]["text"].as_str().unwrap_or_default();
        verdicts.count(question, &found, text, &corpus);
    }
    verdicts.print();
    println!("\nBM25 over the same texts:");
    baseline_verdicts(&corpus, &questions).print();
    Ok(())
}

fn baseline_verdicts(corpus: &Corpus, questions: &[Question]) -> Verdicts {
    let mut messages = Vec::new();
    for (id, chunk) in &corpus.chunks {
        let session = &corpus.sessions[id.session().0 as usize].id;
        let pieces = chunk.pieces.iter();
        messages.extend(
            pieces.map(|ChunkPiece(_, text)| Message::plain(session.clone(), text.clone())),
        );
    }
    let baseline = Bm25::new(&messages);
    let mut verdicts = Verdicts::default();
    for question in questions {
        let mut seen = HashSet::new();
        let best = baseline.best_messages(&question.text);
        let mut found = Vec::from_iter(best.map(|place| messages[place].id.as_str()));
        found.retain(|&session| seen.insert(session));
        let reply = baseline.select(&question.text, REPLY_TOKENS);
        verdicts.count(question, &found, &reply, corpus);
    }
    verdicts
}

pub(crate) fn print_speed(sessions: &Path, copies: usize) -> Result<()> {
    let product = Product::new()?;
    let growing = lay_out(sessions, &product, copies)?;
    let run = product.run(&["sessions", "index"], "")?;
    let index_bytes = product
        .path(".tomc/memory.sqlite3-sessions")?
        .metadata()?
        .len();
    println!(
        "Indexing: {:.1} s, {:.1} s of CPU, {:.0} MB of memory, into {:.1} MB",
        run.milliseconds / 1e3,
        run.cpu_seconds,
        run.peak_megabytes,
        index_bytes as f64 / 1e6
    );
    let command = [
        "sessions",
        "search",
        "--all",
        "why did the release build fail",
    ];
    product.time("A search as a command", 21, &command, "")?;

    // A child's peak memory counts its parent's, so the sessions are loaded here only now.
    let questions = load_questions(sessions, &Corpus::default(), Part::Fitting)?;
    let mut server = Server::start(&product)?;
    let mut questions = questions.iter().cycle().map(|question| &question.text);
    server.time("A search in a server", "search_sessions", |_| {
        Ok(json!({"query": questions.next(), "all": true}))
    })?;
    let mut growing = growing.iter().cycle();
    server.time(
        "A search just after a session has grown",
        "search_sessions",
        |_| {
            let question = questions.next();
            let record = json!({"type": "user", "message": {"role": "user", "content": question}});
            let path = growing.next().ok_or("there is no session of Claude Code")?;
            writeln!(
                std::fs::File::options().append(true).open(path)?,
                "{record}"
            )?;
            Ok(json!({"query": question, "all": true}))
        },
    )?;
    Ok(())
}
