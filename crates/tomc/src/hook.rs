//! `tomc hook`, which Claude Code, Codex, Gemini CLI and Cursor run at a session's start, prompts and end.
//!
//! Whatever happens it exits 0, with nothing or one JSON object on stdout, and within a second
//! unless it is reading a transcript or a notebook.

mod prompt;

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tomc_ops::sessions::hook::{BriefModel, Event, Notice, RegisterEvent, record_fault};
use tomc_ops::{App, MAX_INPUT_BYTES};

const DEADLINE: Duration = Duration::from_millis(700);
const RECAP_DEADLINE: Duration = Duration::from_secs(5);
const CURSOR: &str = "cursor";

/// The fields that we use. Tool data is skipped, and the prompt is never stored.
#[derive(Deserialize)]
struct Input {
    hook_event_name: String,
    session_id: Option<String>,
    conversation_id: Option<String>,
    cwd: Option<String>,
    workspace_roots: Option<Vec<String>>,
    transcript_path: Option<String>,
    prompt: Option<Value>,
    agent_id: Option<Value>,
    source: Option<Value>,
    error: Option<Value>,
    turn_id: Option<Value>,
    timestamp: Option<Value>,
    cursor_version: Option<Value>,
}

/// The reply so far, or the fault.
type Progress = Result<Option<Value>, String>;

pub(crate) fn run() {
    // A panic would exit with a code on which Gemini CLI refuses the prompt.
    _ = std::panic::catch_unwind(answer);
}

fn answer() {
    let named = option("--memory-path").or_else(|| option("--store"));
    let memory_path = named.or_else(|| std::env::var_os("TOMC_MEMORY_PATH"));
    let Ok(app) = crate::environment::app_on(memory_path).map(Arc::new) else {
        return;
    };
    let (report, progress) = mpsc::channel();
    let worker_app = Arc::clone(&app);
    // The work goes on another thread, so that neither an open pipe nor a locked database holds us up.
    std::thread::spawn(move || {
        handle(&worker_app, &report).map_err(|fault| report.send(Err(fault)))
    });
    let reply = match progress.recv_timeout(DEADLINE) {
        Ok(Ok(reply)) => reply,
        Ok(Err(fault)) => return record_fault(&app, &fault),
        Err(_) => return record_fault(&app, "The input did not end, or the database was locked."),
    };
    let with_recap = match progress.recv_timeout(RECAP_DEADLINE) {
        Ok(outcome) => outcome,
        Err(mpsc::RecvTimeoutError::Disconnected) => Ok(None),
        Err(mpsc::RecvTimeoutError::Timeout) => {
            Err("The transcript or the notebook took too long to read.".to_owned())
        }
    };
    if let Some(reply) = with_recap
        .inspect_err(|fault| record_fault(&app, fault))
        .ok()
        .flatten()
        .or(reply)
    {
        _ = writeln!(io::stdout(), "{reply}");
    }
}

/// Reports once the event is registered, and again if there is more to say.
fn handle(app: &App, report: &mpsc::Sender<Progress>) -> Result<(), String> {
    // On Windows, Cursor's input starts with a byte order mark.
    let text =
        encoding_rs_io::DecodeReaderBytes::new(io::stdin().lock().take(MAX_INPUT_BYTES as u64));
    let input = Input::deserialize(&mut serde_json::Deserializer::from_reader(
        io::BufReader::new(text),
    ));
    let input = input.map_err(|_| "The input was not a hook event in JSON.")?;
    let client = client_of(&input);
    let Some(event) = event_of(&input) else {
        return report.send(Ok(None)).or(Ok(()));
    };
    let typed_words = input
        .prompt
        .as_ref()
        .and_then(Value::as_str)
        .map(prompt::typed_words);
    let notice = Notice {
        client: &client,
        session_id: input
            .conversation_id
            .as_deref()
            .or(input.session_id.as_deref())
            .unwrap_or_default(),
        folder: input
            .workspace_roots
            .iter()
            .flatten()
            .chain(&input.cwd)
            .next()
            .map(String::as_str),
        transcript_path: input.transcript_path.as_deref(),
        prompt: typed_words.as_deref().filter(|_| client != CURSOR),
        is_subagent: input.agent_id.is_some(),
        event,
    };
    let reply = |context: &str| match client.as_str() {
        CURSOR => (event != Event::Prompt && !is_borrowed_by_cursor())
            .then(|| json!({"additional_context": context})),
        _ => Some(
            json!({"hookSpecificOutput": {"hookEventName": input.hook_event_name, "additionalContext": context}}),
        ),
    };
    let caller = notice.caller();
    let context = app
        .perform(RegisterEvent(notice), &caller)
        .map_err(|error| error.message)?
        .data;
    _ = report.send(Ok(context.as_deref().and_then(reply)));
    if let Some(briefing) = app
        .perform(BriefModel(notice), &caller)
        .map_err(|error| error.message)?
        .data
    {
        _ = report.send(Ok(reply(
            format!("{briefing}\n\n{}", context.unwrap_or_default()).trim_end(),
        )));
    }
    Ok(())
}

fn event_of(input: &Input) -> Option<Event> {
    let is = |field: &Option<Value>, values: &[&str]| {
        field
            .as_ref()
            .and_then(Value::as_str)
            .is_some_and(|value| values.contains(&value))
    };
    Some(match input.hook_event_name.as_str() {
        "SessionStart" if is(&input.source, &["compact"]) => Event::Compacted,
        "SessionStart" if is(&input.source, &["resume"]) => Event::Resumed,
        "SessionStart" | "sessionStart" => Event::Start,
        "UserPromptSubmit" | "BeforeAgent" | "beforeSubmitPrompt" => Event::Prompt,
        "StopFailure" if is(&input.error, &["rate_limit", "billing_error"]) => Event::Limit,
        "SessionEnd" | "sessionEnd" => Event::End,
        _ => return None,
    })
}

/// The value of `--name VALUE` or `--name=VALUE`. Every other argument is ignored.
fn option(name: &str) -> Option<OsString> {
    let joined = |argument: OsString| {
        Some(
            argument
                .to_str()?
                .strip_prefix(name)?
                .strip_prefix('=')?
                .into(),
        )
    };
    let apart = std::env::args_os()
        .skip_while(|argument| argument != name)
        .nth(1);
    apart.or_else(|| std::env::args_os().find_map(joined))
}

fn named_client() -> Option<String> {
    option("--client")?.into_string().ok()
}

/// Cursor runs Claude Code's hooks as well as its own, and the model should be told things once.
fn is_borrowed_by_cursor() -> bool {
    named_client().is_some_and(|client| client != CURSOR)
}

/// The clients send much the same events, so each is told by a field that only it has.
fn client_of(input: &Input) -> String {
    let transcript = input
        .transcript_path
        .as_deref()
        .and_then(|path| path.rsplit(['/', '\\']).next())
        .unwrap_or_default();
    let client = match named_client() {
        _ if input.cursor_version.is_some() => CURSOR,
        Some(named) => return named,
        None if input.turn_id.is_some() || transcript.starts_with("rollout-") => "codex",
        None if input.timestamp.is_some() || input.hook_event_name == "BeforeAgent" => "gemini",
        None => "claude-code",
    };
    client.to_owned()
}
