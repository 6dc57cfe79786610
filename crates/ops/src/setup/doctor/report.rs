//! Words the doctor's findings for the command line.

use tomc_files::Client;
use tomc_messages::{Message, message};

use super::{Check, ClientState, Diagnosis, Verdict};

/// Every line starts with its verdict in a column of this width.
const VERDICT_WIDTH: usize = 9;

pub(super) fn summary(diagnosis: &Diagnosis) -> Message {
    let failures = diagnosis.count(Verdict::Failed);
    let warnings = diagnosis.count(Verdict::Warning);
    if failures > 0 || warnings > 0 {
        message!(doctor.findings, failures, warnings)
    } else if diagnosis.clients.iter().any(|client| client.configured) {
        message!(doctor.all_well)
    } else {
        message!(doctor.none_set_up)
    }
}

/// The checks of TOMC itself come first, and then each client that is on this computer.
pub(super) fn describe(diagnosis: &Diagnosis) -> String {
    let mut lines = Vec::new();
    for check in &diagnosis.checks {
        lines.push(describe_check("", check));
    }
    for state in diagnosis.clients.iter().filter(|state| state.found) {
        let prefix = format!("{}: ", state.client);
        for problem in &state.problems {
            lines.push(describe_check(&prefix, problem));
        }
        let is_failure = |problem: &Check| problem.verdict == Verdict::Failed;
        if !state.problems.iter().any(is_failure) {
            lines.push(describe_client(state));
        }
    }
    lines.join("\n")
}

fn line(verdict: &str, text: &str) -> String {
    format!("{verdict:<VERDICT_WIDTH$}{text}")
}

fn describe_check(prefix: &str, check: &Check) -> String {
    let verdict = match check.verdict {
        Verdict::Ok => "ok",
        Verdict::Warning => "warning",
        Verdict::Failed => "FAILED",
    };
    let finding = line(verdict, &format!("{prefix}{}", check.message));
    match &check.fix {
        Some(fix) => format!("{finding}\n{}", line("", &fix.to_string())),
        None => finding,
    }
}

fn describe_client(state: &ClientState) -> String {
    let ClientState { host, client, .. } = state;
    if !state.configured && state.last_connected.is_none() {
        let text = format!("{client} is not set up. Run `tomc setup --client {host} --write`.");
        return line("-", &text);
    }
    let set_up = if state.configured {
        "set up"
    } else {
        "set up elsewhere"
    };
    let connected = match &state.last_connected {
        Some(time) => format!("last connected at {time}"),
        None => "has not connected yet (restart it)".to_owned(),
    };
    let hooks = describe_hooks(state);
    line(
        "ok",
        &format!("{client} is {set_up}, and {connected}.{hooks}"),
    )
}

fn describe_hooks(state: &ClientState) -> String {
    match (state.hooks, &state.last_hook) {
        (None, _) => String::new(),
        (Some(false), _) => " It has no hooks; --hooks adds them.".to_owned(),
        (Some(true), Some(time)) => format!(" Its hooks last ran at {time}."),
        (Some(true), None) => {
            let hooks = Client::with_id(&state.host).and_then(|client| client.hooks.as_ref());
            let how_to_trust = hooks.map(|hooks| (hooks.trust)()).unwrap_or_default();
            format!(" Its hooks have not run yet. {how_to_trust}")
        }
    }
}
