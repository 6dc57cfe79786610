//! Erasing everything that TOMC has stored.

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_messages::message;
use tomc_store::{Backups, Purged};
use ts_rs::TS;

use crate::core::deletion::{Deleted, deletion_reply};
use crate::core::kept::KeptUntil;
use crate::core::known_sessions::KnownSessions;
use crate::sessions::hook::clear_fault;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope, Tool};

/// The caller has to give this phrase, so that nothing is erased by a slip.
pub const ERASE_PHRASE: &str = "ERASE ALL";

/// Erases every notebook, snapshot, session and statistic.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct EraseAllMemory {
    /// Exactly `ERASE ALL`.
    pub confirm: String,
}

impl Operation for EraseAllMemory {
    const NAME: &str = "erase_all_memory";
    const EFFECT: Effect = Effect::Destroy;
    // The gate must not open the database, since a damaged one can be erased too.
    const SCOPE: Scope = Scope::Program;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: false,
        title: "Erase everything",
        description: "Permanently delete every notebook, snapshot, session and statistic. Only \
            when the user asks for exactly that.",
    });
    type Output = Deleted;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Deleted>> {
        if self.confirm != ERASE_PHRASE {
            return Err(Error::new(
                Code::ConfirmationRequired,
                message!(deleting.unconfirmed),
                message!(deleting.fix_unconfirmed),
            ));
        }
        match erase_records(app, call) {
            // Deleting the file would lift the pauses in it, which an assistant may not do.
            Err(error) if error.code == Code::DatabaseDamaged && !call.caller.is_assistant => {
                if !tomc_store::is_meant_as_database(app.database()) {
                    return Err(error);
                }
                erase_damaged_database(app)
            }
            outcome => outcome,
        }
    }
}

fn erase_records(app: &App, call: &Call) -> Result<Reply<Deleted>> {
    let still_paused = pauses_to_keep(app, call)?;
    let purged = app.purge(|store| store.erase_all(&still_paused))?;
    app.delete_session_index_if_off()?;
    if purged.bytes_remain && !call.caller.is_assistant {
        // Damage that the deletion did not reach can keep the file from ever being rewritten.
        match app.store(|store| store.check_integrity()) {
            Err(error) if error.code == Code::DatabaseDamaged => return Err(error),
            _ => {}
        }
    }
    clear_fault(app);
    app.drop_kept(KeptUntil::Erased);

    // An assistant that has been talked into erasing must not be able to take the backups too.
    let erased_backups = if call.caller.is_assistant {
        0
    } else {
        erase_backups(app)?
    };
    let (notebooks, snapshots, sessions) = (purged.notebooks, purged.snapshots, purged.sessions);
    let what = match erased_backups {
        0 => message!(deleting.all_records, notebooks, snapshots, sessions),
        backups => message!(
            deleting.all_records_and_backups,
            notebooks,
            snapshots,
            sessions,
            backups
        ),
    };
    let mut reply = deletion_reply(app, what, message!(deleting.reading_is_off), purged);
    // The summary has ended by naming what remains, and these sentences go on from there.
    reply.summary += if still_paused.is_empty() {
        message!(deleting.settings_remain)
    } else {
        message!(deleting.settings_and_pauses_remain)
    };
    Ok(reply)
}

/// The rows of a damaged database cannot be deleted one by one, so its files go.
fn erase_damaged_database(app: &App) -> Result<Reply<Deleted>> {
    app.close();
    tomc_store::delete_database(app.database())
        .map_err(|error| Error::store(app.database(), &error))?;
    clear_fault(app);
    app.drop_kept(KeptUntil::Erased);
    let what = message!(deleting.damaged_database, backups = erase_backups(app)?);
    let remark = message!(deleting.settings_are_reset);
    let mut reply = deletion_reply(app, what, remark, Purged::default());
    reply.summary += message!(deleting.keys_remain);
    Ok(reply)
}

/// The client and id of each session whose pause has to outlast the erasing. A chat that may still
/// be running must not be resumed unasked, and an assistant may lift no pause at all.
fn pauses_to_keep(app: &App, call: &Call) -> Result<Vec<(String, String)>> {
    let known_sessions = KnownSessions::load(app)?;
    let mut pauses = Vec::new();
    for session in &known_sessions.sessions {
        if session.paused && (call.caller.is_assistant || known_sessions.is_live(session)) {
            pauses.push((session.client.clone(), session.id.clone()));
        }
    }
    Ok(pauses)
}

fn erase_backups(app: &App) -> Result<usize> {
    Backups::of(app.database()).erase().map_err(|error| Error {
        message: message!(deleting.backups_not_erased),
        ..Error::store(app.database(), &error)
    })
}
