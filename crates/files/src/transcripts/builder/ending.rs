//! The ways in which a call of a tool ends.

use tomc_engine::Exit;

/// A command exits with one of these when `timeout`, Ctrl-C, a kill or a request to end has
/// stopped it.
const STOPPED_CODES: [i64; 4] = [124, 130, 137, 143];

/// How a call ended, as its client tells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::transcripts) enum Ending {
    Exited(Exit),
    /// It was refused or skipped, and did not run.
    Declined,
    /// It timed out, was killed, or goes on in the background, so it has no outcome.
    Unfinished,
}

impl Ending {
    pub(in crate::transcripts) const DONE: Self = Self::Exited(Exit::Success);
    pub(in crate::transcripts) const FAILED: Self = Self::Exited(Exit::Failure);
    pub(in crate::transcripts) const UNRECORDED: Self = Self::Exited(Exit::Unrecorded);

    pub(in crate::transcripts) fn failed_if(is_error: bool) -> Self {
        if is_error { Self::FAILED } else { Self::DONE }
    }

    pub(in crate::transcripts) fn of_exit_code(code: i64) -> Self {
        // Codex writes -1 for a process that it has killed.
        if code == -1 || STOPPED_CODES.contains(&code) {
            Self::Unfinished
        } else {
            Self::failed_if(code != 0)
        }
    }
}
