//! The ways in which the terminal UI ends.

use tomc_ops::handoff::{ContinueIn, WriteHandoff};
use tomc_ops::sessions::ResumeSession;

/// What the user has asked to happen once the terminal is theirs again.
pub(crate) enum Ending {
    Quit,
    Continue(ContinueIn),
    Resume(ResumeSession),
    Print(WriteHandoff),
}
