//! Picks a session by its id, or by the start of that.

use tomc_messages::message;

use crate::{Error, Result};

/// A shorter word would match the start of some id by chance, so it has to be a whole id.
pub(crate) const MIN_ID_PREFIX_BYTES: usize = 4;

/// The sessions that have the id `typed`, or else the only id that starts with it. There are several
/// where two clients or two files have that id.
pub(crate) fn with_id<T>(
    sessions: impl IntoIterator<Item = T>,
    typed: &str,
    id_of: impl Fn(&T) -> &str,
) -> Result<Vec<T>> {
    let mut matches: Vec<T> = sessions
        .into_iter()
        .filter(|session| id_of(session).starts_with(typed))
        .collect();
    let is_exact = |session: &T| id_of(session) == typed;
    if typed.len() < MIN_ID_PREFIX_BYTES || matches.iter().any(is_exact) {
        matches.retain(is_exact);
    }
    if matches
        .iter()
        .any(|other| id_of(other) != id_of(&matches[0]))
    {
        return Err(Error::invalid(
            message!(sessions.ambiguous_id),
            message!(sessions.fix_ambiguous_id),
        ));
    }
    Ok(matches)
}
