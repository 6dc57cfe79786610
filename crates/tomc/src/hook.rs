//! `tomc hook`, which Claude Code and Codex run at a session's start, prompts and end.
//!
//! Whatever happens it exits 0 within a second, with nothing or one JSON object on stdout.

use std::io::{self, Read, Write};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tomc_ops::operations::hook::{Event, Notice, record_fault, register};
use tomc_ops::{App, MAX_INPUT_BYTES};

const DEADLINE: Duration = Duration::from_millis(700);

/// The fields that we use. The prompt and the tool data are skipped, never held.
#[derive(Deserialize)]
struct Input {
    hook_event_name: String,
    session_id: Option<String>,
    cwd: Option<String>,
    transcript_path: Option<String>,
    turn_id: Option<Value>,
}

pub(crate) fn run() {
    let Ok(app) = crate::app().map(Arc::new) else { return };
    let (done, outcome) = mpsc::channel();
    let worker_app = Arc::clone(&app);
    // The work goes on another thread, so that neither an open pipe nor a locked database holds us up.
    std::thread::spawn(move || done.send(handle(&worker_app)));
    match outcome
        .recv_timeout(DEADLINE)
        .unwrap_or_else(|_| Err("The input did not end, or the database was locked.".to_owned()))
    {
        Ok(Some(reply)) => _ = writeln!(io::stdout(), "{reply}"),
        Ok(None) => {}
        Err(fault) => record_fault(&app, &fault),
    }
}

fn handle(app: &App) -> Result<Option<Value>, String> {
    let mut json = serde_json::Deserializer::from_reader(io::stdin().lock().take(MAX_INPUT_BYTES as u64));
    let input = Input::deserialize(&mut json).map_err(|_| "The input was not a hook event in JSON.")?;
    let event = match input.hook_event_name.as_str() {
        "SessionStart" => Event::Start,
        "UserPromptSubmit" => Event::Prompt,
        "SessionEnd" => Event::End,
        _ => return Ok(None),
    };
    let named_client = std::env::args_os()
        .skip_while(|argument| argument != "--client")
        .nth(1)
        .and_then(|name| name.into_string().ok());
    let notice = Notice {
        client: named_client.as_deref().unwrap_or(client_of(&input)),
        session_id: input.session_id.as_deref().unwrap_or_default(),
        folder: input.cwd.as_deref(),
        event,
    };
    let context = register(app, notice).map_err(|error| error.message)?;
    Ok(context.map(
        |context| json!({"hookSpecificOutput": {"hookEventName": input.hook_event_name, "additionalContext": context}}),
    ))
}

/// Both send the same events, but only Codex has turn ids and names its transcripts "rollout".
fn client_of(input: &Input) -> &'static str {
    let transcript = input.transcript_path.as_deref().and_then(|path| path.rsplit(['/', '\\']).next());
    if input.turn_id.is_some() || transcript.is_some_and(|name| name.starts_with("rollout-")) {
        "codex"
    } else {
        "claude-code"
    }
}
