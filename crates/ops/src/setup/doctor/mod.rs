//! Checks that everything works, and says how to mend what does not.
//!
//! This file checks TOMC itself. `clients` checks each assistant's settings, and `report` words the
//! findings for the command line.

mod check;
mod clients;
mod report;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::{Backups, Notebook};
use ts_rs::TS;

use crate::core::settings::Settings;
use crate::core::wording::{counted, iso};
use crate::sessions::hook::last_fault;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope};
pub use check::{Check, CheckKind, Verdict};
use clients::client_states;
pub use clients::{ClientState, ListClients};

/// Checks the database, the server, the hooks and every client.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct RunDoctor {
    /// A project whose own settings count too.
    pub folder: Option<PathBuf>,
}

/// Everything that the doctor found.
#[derive(Debug, Serialize, TS)]
pub struct Diagnosis {
    /// No check has failed.
    pub healthy: bool,
    /// The checks of TOMC itself. Each client has its own problems.
    pub checks: Vec<Check>,
    pub clients: Vec<ClientState>,
}

impl Diagnosis {
    fn new(checks: Vec<Check>, clients: Vec<ClientState>) -> Self {
        let mut diagnosis = Self {
            healthy: true,
            checks,
            clients,
        };
        diagnosis.healthy = diagnosis.count(Verdict::Failed) == 0;
        diagnosis
    }

    /// How many findings have this verdict, the clients' problems included.
    fn count(&self, verdict: Verdict) -> usize {
        let problems = self.clients.iter().flat_map(|client| &client.problems);
        let findings = self.checks.iter().chain(problems);
        findings.filter(|check| check.verdict == verdict).count()
    }
}

impl Operation for RunDoctor {
    const NAME: &str = "run_doctor";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Diagnosis;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Diagnosis>> {
        let mut checks = Vec::new();
        let mut sessions = Vec::new();
        let mut notebooks = Vec::new();
        let mut settings = None;
        match database_checks(app) {
            Ok(found) => {
                checks.extend(found);
                sessions = app.store(|store| store.sessions()).unwrap_or_default();
                notebooks = app.store(|store| store.notebooks()).unwrap_or_default();
                settings = app.store(|store| Settings::load(store)).ok();
            }
            // The database is asked nothing more, since a locked one would keep us waiting again.
            Err(error) => {
                checks.push(Check::failed(CheckKind::Database, error.message).with_fix(error.fix));
            }
        }
        checks.push(server_check(app));
        checks.extend(tesseract_check(app, &notebooks));
        checks.extend(hook_fault_check(app));
        checks.extend(settings.as_ref().and_then(consent_check));
        let clients = client_states(app, &sessions, self.folder.as_deref())?;

        let diagnosis = Diagnosis::new(checks, clients);
        let body = report::describe(&diagnosis);
        Ok(Reply::new(report::summary(&diagnosis), diagnosis).with_body(body))
    }
}

/// Checks the database, its permissions and the pause. It fails if the database cannot be used.
fn database_checks(app: &App) -> Result<Vec<Check>> {
    let path = app.database().display();
    // Opening the database takes other users' rights away, so they are looked at first.
    let was_open_to_others = tomc_store::is_open_to_others(app.database());
    let settings = app.store(|store| {
        store.check_integrity()?;
        Settings::load(store)
    })?;
    let whole = format!("The database is whole and can be written: {path}");
    let mut checks = vec![Check::passed(CheckKind::Database, whole)];

    checks.extend(lost_database_check(app));

    let kind = CheckKind::Permissions;
    if tomc_store::is_open_to_others(app.database()) {
        let fix = format!("Run `chmod 600 {path}`, or move it to a disk that has permissions.");
        checks.push(Check::failed(kind, "Other users can read the database.").with_fix(fix));
    } else if was_open_to_others {
        let message = "Other users could read the database; now only you can.";
        checks.push(Check::passed(kind, message));
    } else {
        checks.push(Check::passed(kind, "Only you can read the database."));
    }

    if !settings.enabled {
        let paused = Check::warning(CheckKind::Paused, "TOMC is paused.");
        checks.push(paused.with_fix("Run `tomc settings --enabled on`."));
    }
    Ok(checks)
}

/// Either switch may be off by the user's choice, so that is told, and is no warning.
fn consent_check(settings: &Settings) -> Option<Check> {
    let check = if !settings.read_transcripts {
        let message = "Read transcripts and Search sessions are off, so an assistant can neither \
            fetch a handoff nor search past sessions.";
        Check::passed(CheckKind::ReadingOff, message)
    } else if !settings.search_sessions {
        let message = "Search sessions is off, so past sessions cannot be searched.";
        Check::passed(CheckKind::SearchingOff, message)
    } else {
        return None;
    };
    Some(check.with_fix("Run `tomc sessions index` if you want that."))
}

/// A new and empty database is whole too, so the user is told that it stands in for a lost one.
fn lost_database_check(app: &App) -> Option<Check> {
    let backups = Backups::of(app.database());
    let copy = backups
        .copy_of_lost_database()
        .filter(|copy| !backups.was_restored_since(copy))?;
    let message = format!(
        "An earlier database was lost, and this one was begun in its place. \
         Its safety copy of {} is still here.",
        iso(Backups::time_of(&copy)?)
    );
    let fix = format!(
        "Run `tomc restore {}`, or delete that file if you meant to start afresh.",
        copy.display()
    );
    Some(Check::warning(CheckKind::LostDatabase, message).with_fix(fix))
}

/// Starts the server as a client would, and tries it.
fn server_check(app: &App) -> Check {
    let program = app.program();
    let path = program.display();
    match app.probe(&program) {
        Ok(tool_count) => {
            let tools = counted(tool_count, "tool");
            let message = format!("The server starts, lists {tools} and recalls a note: {path}");
            Check::passed(CheckKind::Server, message)
        }
        Err(cause) => {
            let message = format!("The server {path} failed: {cause}.");
            let fix = "Check that the temporary folder can be written, or install TOMC again.";
            Check::failed(CheckKind::Server, message).with_fix(fix)
        }
    }
}

/// A missing Tesseract is worth a warning only to someone with a vault, whose pictures go unread.
fn tesseract_check(app: &App, notebooks: &[Notebook]) -> Option<Check> {
    if app.extractor().tesseract.is_some() {
        return None;
    }
    let message = "Tesseract is not installed, so pictures and scanned pages are not read.";
    let has_vault = notebooks.iter().any(|notebook| notebook.folder.is_some());
    let check = if has_vault {
        Check::warning(CheckKind::Tesseract, message)
    } else {
        Check::passed(CheckKind::Tesseract, message)
    };
    Some(check.with_fix("Install it if you need them."))
}

fn hook_fault_check(app: &App) -> Option<Check> {
    let message = format!("A hook last failed at {}", last_fault(app)?);
    let fix = "This goes when a hook next succeeds. Mend any fault above first.";
    Some(Check::warning(CheckKind::HookFault, message).with_fix(fix))
}
