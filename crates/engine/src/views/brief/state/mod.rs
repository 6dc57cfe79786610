//! Offers what a brief says in its own words: how the work stands, as the tool calls show it, and
//! the current values.

mod files;
mod git;
mod runs;
mod standings;
mod stop;
mod todos;
mod values;

pub use git::Repository;

use super::page::offers::Offers;
use super::talk::Talk;
pub(super) use stop::offer as offer_ending;

/// `removed` holds the lines that a person has removed, which no remark may quote.
pub(super) fn offer(
    talk: &Talk,
    repository: Option<&Repository>,
    removed: &[usize],
    offers: &mut Offers<'_>,
) {
    values::offer(talk, removed, offers);
    runs::offer_failures(talk, offers);
    todos::offer(talk, offers);
    files::offer(talk, offers);
    runs::offer_checks(talk, offers);
    git::offer(talk, repository, offers);
}
