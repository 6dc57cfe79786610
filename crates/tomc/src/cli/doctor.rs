//! `tomc doctor`.

use std::io::{IsTerminal, stdout};

use tomc_ops::setup::doctor::RunDoctor;
use tomc_ops::{Response, Result};

use super::calling::perform;
use crate::language::locale;

/// A terminal gets the report in the user's language, and a pipe gets it in English.
pub(super) fn run_doctor() -> Result<Response> {
    let mut reply = perform(RunDoctor {
        folder: std::env::current_dir().ok(),
    })?;
    if stdout().is_terminal() {
        reply.body = reply.data.report(locale());
    }
    reply.into_response()
}
