//! `tomc hook`, which Claude Code, Codex, Gemini CLI and Cursor run at a session's start, at each
//! prompt and at its end.
//!
//! Whatever happens it exits 0, with nothing or one JSON object on stdout. It ends within a second
//! unless it is reading a transcript or a notebook.

mod options;
mod payload;
mod prompt;

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use serde_json::{Value, json};
use tomc_ops::App;
use tomc_ops::sessions::hook::{BriefModel, Event, HookNotice, RegisterEvent, record_fault};

use payload::{CURSOR, Payload};

/// The user's prompt waits for the hook, so registering the event may take only this long.
const REGISTERING_TIMEOUT: Duration = Duration::from_millis(700);
/// A briefing reads a transcript or a notebook, and is worth a longer wait.
const BRIEFING_TIMEOUT: Duration = Duration::from_secs(5);

/// What the working thread tells the thread that watches the time.
enum Report {
    /// A step has ended, with the reply to print if there is one.
    Done(Option<Value>),
    Fault(String),
}

pub(crate) fn run() {
    // A panic would exit with a code on which Gemini CLI refuses the prompt.
    _ = std::panic::catch_unwind(answer);
}

fn answer() {
    if let Some(path) = options::database() {
        crate::environment::use_database(path);
    }
    let Ok(app) = crate::app() else {
        return;
    };
    let app = Arc::new(app.hurried());
    let (reporter, reports) = mpsc::channel();
    let worker_app = Arc::clone(&app);
    // Another thread does the work, so that neither an open pipe nor a locked database holds us up.
    std::thread::spawn(move || {
        if let Err(fault) = register_and_brief(&worker_app, &reporter) {
            _ = reporter.send(Report::Fault(fault));
        }
    });
    if let Some(reply) = wait_for_reply(&app, &reports) {
        _ = writeln!(io::stdout(), "{reply}");
    }
}

/// The fullest reply that is ready in time. A fault is recorded for `tomc doctor` to show.
fn wait_for_reply(app: &App, reports: &Receiver<Report>) -> Option<Value> {
    let first_reply = match reports.recv_timeout(REGISTERING_TIMEOUT) {
        Ok(Report::Done(reply)) => reply,
        Ok(Report::Fault(fault)) => {
            record_fault(app, &fault);
            return None;
        }
        Err(_) => {
            record_fault(app, "The input did not end, or the database was locked.");
            return None;
        }
    };
    match reports.recv_timeout(BRIEFING_TIMEOUT) {
        Ok(Report::Done(Some(reply_with_briefing))) => return Some(reply_with_briefing),
        Ok(Report::Done(None)) | Err(RecvTimeoutError::Disconnected) => {}
        Ok(Report::Fault(fault)) => record_fault(app, &fault),
        Err(RecvTimeoutError::Timeout) => {
            record_fault(app, "The transcript or the notebook took too long to read.");
        }
    }
    first_reply
}

/// Reports once the event is registered, and again if there is a briefing for the model.
fn register_and_brief(app: &App, reporter: &Sender<Report>) -> Result<(), String> {
    let payload = Payload::from_stdin().ok_or("The input was not a hook event in JSON.")?;
    let Some(event) = payload.event() else {
        _ = reporter.send(Report::Done(None));
        return Ok(());
    };
    let client = payload.client(options::client());
    // Cursor takes no context in reply to a prompt, so there the words are of no use.
    let typed_words = match payload.prompt() {
        Some(prompt) if client != CURSOR => Some(prompt::typed_words(prompt)),
        _ => None,
    };
    let notice = HookNotice {
        client: &client,
        session_id: payload.session_id(),
        folder: payload.folder(),
        transcript_path: payload.transcript_path.as_deref(),
        prompt: typed_words.as_deref(),
        failed_output: payload.failed_output(),
        is_subagent: payload.is_from_subagent(),
        event,
    };
    let caller = notice.caller();
    let reply_with = |context: &str| reply(&client, event, &payload.hook_event_name, context);

    let registered = app.perform(RegisterEvent(notice), &caller);
    let context = registered.map_err(|error| error.message.to_string())?.data;
    _ = reporter.send(Report::Done(context.as_deref().and_then(reply_with)));

    let briefed = app.perform(BriefModel(notice), &caller);
    if let Some(briefing) = briefed.map_err(|error| error.message.to_string())?.data {
        let both = format!("{briefing}\n\n{}", context.unwrap_or_default());
        _ = reporter.send(Report::Done(reply_with(both.trim_end())));
    }
    Ok(())
}

/// The object in which this client takes context for its model, if it takes any at this event.
fn reply(client: &str, event: Event, event_name: &str, context: &str) -> Option<Value> {
    if client != CURSOR {
        let output = json!({"hookEventName": event_name, "additionalContext": context});
        return Some(json!({"hookSpecificOutput": output}));
    }
    // Cursor runs Claude Code's hooks as well as its own, and the model should be told things once.
    let is_another_clients_hook = options::client().is_some_and(|named| named != CURSOR);
    if event == Event::Prompt || is_another_clients_hook {
        return None;
    }
    Some(json!({"additional_context": context}))
}
