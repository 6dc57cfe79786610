//! Words the doctor's findings for the command line.

use tomc_files::Client;
use tomc_messages::{Locale, Message, message};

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

impl Diagnosis {
    /// The checks of TOMC itself come first, and then each client that is on this computer.
    pub fn report(&self, locale: Locale) -> String {
        let mut lines = Vec::new();
        for check in &self.checks {
            lines.extend(describe_check("", check));
        }
        for state in self.clients.iter().filter(|state| state.found) {
            let prefix = format!("{}: ", state.client);
            for problem in &state.problems {
                lines.extend(describe_check(&prefix, problem));
            }
            let is_failure = |problem: &Check| problem.verdict == Verdict::Failed;
            if !state.problems.iter().any(is_failure) {
                lines.push(describe_client(state));
            }
        }
        let texts = lines.iter().map(|line| {
            let Line {
                verdict,
                prefix,
                text,
            } = line;
            format!("{verdict:<VERDICT_WIDTH$}{prefix}{}", text.text(locale))
        });
        texts.collect::<Vec<_>>().join("\n")
    }
}

struct Line {
    verdict: &'static str,
    /// The client that the line is about, if its text does not name it.
    prefix: String,
    text: Message,
}

impl Line {
    fn new(verdict: &'static str, text: Message) -> Self {
        Self {
            verdict,
            prefix: String::new(),
            text,
        }
    }
}

fn describe_check(prefix: &str, check: &Check) -> Vec<Line> {
    let verdict = match check.verdict {
        Verdict::Ok => "ok",
        Verdict::Warning => "warning",
        Verdict::Failed => "FAILED",
    };
    let mut lines = vec![Line {
        verdict,
        prefix: prefix.to_owned(),
        text: check.message.clone(),
    }];
    lines.extend(check.fix.clone().map(|fix| Line::new("", fix)));
    lines
}

fn describe_client(state: &ClientState) -> Line {
    let ClientState { host, client, .. } = state;
    let connection = match (&state.last_connected, state.configured) {
        (None, false) => return Line::new("-", message!(doctor.not_set_up, client, host)),
        (None, true) => message!(doctor.not_connected, client),
        (Some(time), false) => message!(doctor.connected_from_elsewhere, client, time),
        (Some(time), true) => message!(doctor.connected, client, time),
    };
    Line::new("ok", connection + describe_hooks(state))
}

fn describe_hooks(state: &ClientState) -> Message {
    match (state.hooks, &state.last_hook) {
        (None, _) => Message::default(),
        (Some(false), _) => message!(doctor.no_hooks),
        (Some(true), Some(time)) => message!(doctor.hooks_ran, time),
        (Some(true), None) => {
            let hooks = Client::with_id(&state.host).and_then(|client| client.hooks.as_ref());
            let how_to_trust = hooks.map(|hooks| (hooks.trust)()).unwrap_or_default();
            message!(doctor.hooks_waiting) + how_to_trust
        }
    }
}
