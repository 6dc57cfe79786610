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
use tomc_messages::{Locale, message};
use tomc_store::{Backups, Notebook};
use ts_rs::TS;

use crate::core::settings::Settings;
use crate::core::wording::iso;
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
        let body = diagnosis.report(Locale::English);
        Ok(Reply::new(report::summary(&diagnosis), diagnosis).with_body(body))
    }
}

/// Checks the database, its permissions and the pause. It fails if the database cannot be used.
fn database_checks(app: &App) -> Result<Vec<Check>> {
    let path = app.database().display();
    // Opening the database takes other users' rights away, so they are looked at first.
    let was_open_to_others = tomc_store::file_open_to_others(app.database()).is_some();
    let settings = app.store(|store| {
        store.check_integrity()?;
        Settings::load(store)
    })?;
    let whole = message!(doctor.database_ok, path);
    let mut checks = vec![Check::passed(CheckKind::Database, whole)];

    checks.extend(lost_database_check(app));

    let kind = CheckKind::Permissions;
    if let Some(path) = tomc_store::file_open_to_others(app.database()) {
        let fix = if cfg!(unix) {
            message!(doctor.fix_permissions, path)
        } else {
            message!(doctor.fix_disk)
        };
        checks.push(Check::failed(kind, message!(doctor.open_to_others)).with_fix(fix));
    } else if was_open_to_others {
        let message = message!(doctor.was_open_to_others);
        checks.push(Check::passed(kind, message));
    } else {
        checks.push(Check::passed(kind, message!(doctor.permissions_ok)));
    }

    if !settings.enabled {
        let paused = Check::warning(CheckKind::Paused, message!(settings.paused));
        checks.push(paused.with_fix(message!(doctor.fix_paused)));
    }
    Ok(checks)
}

/// Either switch may be off by the user's choice, so that is told, and is no warning.
fn consent_check(settings: &Settings) -> Option<Check> {
    let check = if !settings.read_transcripts {
        let message = message!(doctor.reading_off);
        Check::passed(CheckKind::ReadingOff, message)
    } else if !settings.search_sessions {
        let message = message!(doctor.searching_off);
        Check::passed(CheckKind::SearchingOff, message)
    } else {
        return None;
    };
    Some(check.with_fix(message!(doctor.fix_searching_off)))
}

/// A new and empty database is whole too, so the user is told that it stands in for a lost one.
fn lost_database_check(app: &App) -> Option<Check> {
    let backups = Backups::of(app.database());
    let copy = backups
        .copy_of_lost_database()
        .filter(|copy| !backups.was_restored_since(copy))?;
    let message = message!(doctor.lost_database, time = iso(Backups::time_of(&copy)?));
    let fix = message!(doctor.fix_lost_database, copy);
    Some(Check::warning(CheckKind::LostDatabase, message).with_fix(fix))
}

/// Starts the server as a client would, and tries it.
fn server_check(app: &App) -> Check {
    let program = app.program();
    let path = program.display();
    match app.probe(&program) {
        Ok(tool_count) => {
            let message = message!(doctor.server_ok, tools = tool_count, path);
            Check::passed(CheckKind::Server, message)
        }
        Err(cause) => {
            let message = message!(doctor.server_failed, path, cause);
            let fix = message!(doctor.fix_server_failed);
            Check::failed(CheckKind::Server, message).with_fix(fix)
        }
    }
}

/// A missing Tesseract is worth a warning only to someone with a vault, whose pictures go unread.
fn tesseract_check(app: &App, notebooks: &[Notebook]) -> Option<Check> {
    if app.extractor().tesseract.is_some() {
        return None;
    }
    let message = message!(doctor.no_tesseract);
    let has_vault = notebooks.iter().any(|notebook| notebook.is_vault());
    let check = if has_vault {
        Check::warning(CheckKind::Tesseract, message)
    } else {
        Check::passed(CheckKind::Tesseract, message)
    };
    Some(check.with_fix(message!(doctor.fix_no_tesseract)))
}

fn hook_fault_check(app: &App) -> Option<Check> {
    let message = message!(doctor.hook_fault, fault = last_fault(app)?);
    let fix = message!(doctor.fix_hook_fault);
    Some(Check::warning(CheckKind::HookFault, message).with_fix(fix))
}
