//! Times every tool through MCP and HTTP, and the commands and hooks, in one home at a usual size and
//! in another at ten times it. The tools come from the server's own list, so a new one cannot be missed.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Stdio;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::Result;
use crate::past::through_server::lay_out;
use crate::product::Product;
use crate::server::Server;
use crate::timing::median;

/// The usual size: so many notes in one notebook, pages in a vault, and other notebooks.
const NOTES: usize = 5000;
const PAGES: usize = 500;
const NOTEBOOKS: usize = 100;
const RUNS: usize = 7;
const SENTENCES: [&str; 2] = [
    include_str!("../labels/written-english.tsv"),
    include_str!("../labels/written-chinese.tsv"),
];
const QUESTION: &str = "which lock file should the package manager use";
/// These would leave nothing to time. `notebook-speed` times a deletion.
const DELETING_TOOLS: [&str; 3] = ["forget_entry", "forget_memory", "erase_all_memory"];
const COMMANDS: [&[&str]; 13] = [
    &["status"],
    &["list"],
    &["remember", "shop", "The export runs at night."],
    &["search", QUESTION, "--name", "shop"],
    &["search", QUESTION, "--name", "vault"],
    &["search", QUESTION, "--all"],
    &["recall", "shop", QUESTION],
    &["wake", "shop"],
    &["review", "shop"],
    &["review", "vault"],
    &["sessions"],
    &["sessions", "search", QUESTION, "--all"],
    &["stats"],
];

struct Row {
    what: String,
    milliseconds: f64,
    /// A server's is the most that it has taken so far.
    megabytes: Option<f64>,
}

pub(crate) fn print_speed(sessions: &Path) -> Result<()> {
    let [usual, large] = [1, 10].map(|scale| rows_at(sessions, scale));
    let mut pairs: Vec<(Row, Row)> = usual?.into_iter().zip(large?).collect();
    pairs.sort_by(|(_, a), (_, b)| b.milliseconds.total_cmp(&a.milliseconds));
    for (usual, large) in pairs {
        let memory = large
            .megabytes
            .map(|peak| format!("{peak:>6.0} MB"))
            .unwrap_or_default();
        println!(
            "{:<44}{:>8.1} ms, at ten times {:>8.1} ms{memory}",
            usual.what, usual.milliseconds, large.milliseconds
        );
    }
    Ok(())
}

fn rows_at(sessions: &Path, scale: usize) -> Result<Vec<Row>> {
    let product = Product::new()?;
    fill(&product, sessions, scale)?;
    let mut rows = Vec::new();
    let mut time_command = |what: String, arguments: &[&str], input: &str| -> Result<()> {
        let mut peak: f64 = 0.0;
        let milliseconds = median(RUNS, || {
            peak = peak.max(product.run(arguments, input)?.peak_megabytes);
            Ok(())
        })?;
        rows.push(Row {
            what,
            milliseconds,
            megabytes: Some(peak),
        });
        Ok(())
    };
    for arguments in COMMANDS {
        time_command(
            format!("tomc {}", arguments.join(" ").replace(QUESTION, "…")),
            arguments,
            "",
        )?;
    }
    for prominence in ["light", "balanced"] {
        product.run(&["settings", "--prominence", prominence], "")?;
        for event in ["SessionStart", "UserPromptSubmit"] {
            let payload = json!({"hook_event_name": event, "session_id": event, "cwd": product.path("shop")?, "prompt": QUESTION});
            time_command(
                format!("hook {event}, {prominence}"),
                &["hook"],
                &payload.to_string(),
            )?;
        }
    }
    rows.extend(time_tools(&product)?);
    Ok(rows)
}

/// Each note is two written sentences, in English or in Chinese.
fn fill(product: &Product, sessions: &Path, scale: usize) -> Result<()> {
    let languages = SENTENCES.map(|lines| {
        Vec::from_iter(
            lines
                .lines()
                .filter_map(|line| Some(line.split_once('\t')?.1)),
        )
    });
    let mut random = Rng::with_seed(24);
    let mut note = || {
        let sentences = &languages[random.usize(..languages.len())];
        [0; 2]
            .map(|_| sentences[random.usize(..sentences.len())])
            .join(" ")
    };
    let dated_notes: String = (0..NOTES * scale)
        .map(|_| format!("2026-03-01 {}\n", note()))
        .collect();
    std::fs::write(product.path("notes")?, dated_notes)?;
    product.run(&["import", "notes", "--name", "shop"], "")?;
    std::fs::create_dir(product.path("shop")?)?;
    product.run(&["notebook", "link", "shop", "shop"], "")?;
    for number in 0..PAGES * scale {
        let page = format!(
            "---\nsize: {number}\n---\n{}\n\n{} [[page-{}]]\n",
            note(),
            note(),
            number / 2
        );
        std::fs::write(
            product.path(&format!("vault/{}/page-{number}.md", number % 50))?,
            page,
        )?;
    }
    product.run(&["vault", "add", "vault"], "")?;
    let mut server = Server::start(product)?;
    for number in 0..NOTEBOOKS * scale {
        server.call(
            "remember_memory",
            json!({"name": format!("other {number}"), "content": note()}),
        )?;
    }
    lay_out(sessions, product, scale)?;
    product.run(&["sessions", "index"], "")?;
    product
        .run(&["recall", "shop", QUESTION, "--save"], "")
        .map(drop)
}

fn time_tools(product: &Product) -> Result<Vec<Row>> {
    let mut server = Server::start(product)?;
    let session =
        server.call("search_sessions", json!({"all": true}))?["results"][0]["session"].take();
    let snapshot = server.call("list_contexts", json!({}))?["contexts"][0]["id"].take();
    let required = json!({
        "history": SENTENCES[0], "task": QUESTION, "content": "The import runs at noon.", "entry": "7", "range": "0-15",
        "summary": "Rules.", "context_id": snapshot, "session": session, "table": "/",
    });
    let tools = server.request("tools/list", json!({}))?["tools"].take();
    let key = product
        .run(
            &[
                "serve",
                "add-key",
                "bench",
                "--scopes",
                "read,write,sessions",
            ],
            "",
        )?
        .output;
    let mut http = product
        .command()?
        .args(["serve", "--port", "0"])
        .stderr(Stdio::piped())
        .spawn()?;
    let mut messages = BufReader::new(http.stderr.take().ok_or("no stderr")?).lines();
    let address = messages
        .next()
        .ok_or("no address")??
        .replace("Listening on http://", "");

    let mut time_each = || {
        let mut rows = Vec::new();
        for tool in tools.as_array().into_iter().flatten() {
            let name = tool["name"].as_str().unwrap_or_default();
            if DELETING_TOOLS.contains(&name) {
                continue;
            }
            let arguments = arguments_for(name, &tool["inputSchema"], &required);
            let milliseconds = median(RUNS, || server.call(name, arguments.clone()))?;
            rows.push(Row {
                what: format!("MCP {name}"),
                milliseconds,
                megabytes: Some(server.megabytes("VmHWM:")?),
            });
            let milliseconds = median(RUNS, || post(&address, key.trim(), name, &arguments))?;
            rows.push(Row {
                what: format!("HTTP {name}"),
                milliseconds,
                megabytes: None,
            });
        }
        Ok(rows)
    };
    let rows = time_each();
    http.kill()?;
    http.wait()?;
    rows
}

fn arguments_for(tool: &str, schema: &Value, required: &Value) -> Value {
    let names = schema["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let mut arguments: Map<String, Value> = names
        .map(|name| (name.to_owned(), required[name].clone()))
        .collect();
    if schema["properties"].get("name").is_some() {
        arguments.insert("name".to_owned(), "shop".into());
    }
    let own = match tool {
        "search_memory" => json!({"query": QUESTION}),
        "search_sessions" => json!({"query": QUESTION, "all": true}),
        "make_handoff" => json!({"session": required["session"]}),
        "revise_memory" => json!({"action": "pin"}),
        "query_table" => json!({"name": "vault", "aggregate": ["sum size"]}),
        "plan_note" => json!({"name": "vault", "draft": QUESTION}),
        _ => json!({}),
    };
    arguments.extend(own.as_object().cloned().unwrap_or_default());
    arguments.into()
}

fn post(address: &str, key: &str, tool: &str, arguments: &Value) -> Result<()> {
    let body = arguments.to_string();
    let head = format!(
        "Host: {address}\r\nAuthorization: Bearer {key}\r\nContent-Length: {}",
        body.len()
    );
    let mut stream = TcpStream::connect(address)?;
    stream.write_all(format!("POST /api/{tool} HTTP/1.0\r\n{head}\r\n\r\n{body}").as_bytes())?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    if !answer.starts_with("HTTP/1.0 200") {
        return Err(format!("{tool} failed: {answer}").into());
    }
    Ok(())
}
