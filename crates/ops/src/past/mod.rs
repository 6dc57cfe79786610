//! Searching and reading the past sessions of every assistant.
//!
//! `library` is the index as one call sees it, and `hits` words what is found there. Each other file
//! holds an operation or two.

mod activity;
mod catch_up;
mod choices;
mod hits;
pub(crate) mod instructions;
mod library;
pub(crate) mod lookups;
mod read;
mod search;

pub use activity::GetActivity;
pub use catch_up::CatchUp;
pub use choices::{ExcludeProject, ForgetSession, IndexSessions};
pub use hits::{QuotedPassage, SessionHit};
pub use read::ReadSession;
pub use search::{SearchSessions, SessionResults};
