//! Remembers which sessions at their usage limit the user has been told of, and has handed off.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;
use tomc_ops::input::Source;
use tomc_ops::sessions::{SessionCard, SessionState};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SessionKey {
    host: String,
    id: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Handoff {
    Awaited,
    Made,
}

/// The sessions at their limit that the user has been told of.
static ANNOUNCED: Mutex<BTreeMap<SessionKey, Handoff>> = Mutex::new(BTreeMap::new());

/// When each session was last handed off, by any door of this app. The window's banner follows it.
static HANDED_OFF: Mutex<BTreeMap<SessionKey, SystemTime>> = Mutex::new(BTreeMap::new());

/// A session that has been handed off.
#[derive(Serialize)]
pub(crate) struct HandedOff {
    host: String,
    id: String,
    /// In milliseconds since 1970.
    at: u128,
}

pub(crate) fn handed_off() -> Vec<HandedOff> {
    let times = HANDED_OFF.lock().unwrap_or_else(PoisonError::into_inner);
    let sessions = times.iter().map(|(key, time)| HandedOff {
        host: key.host.clone(),
        id: key.id.clone(),
        at: time
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_millis(),
    });
    sessions.collect()
}

fn announced() -> MutexGuard<'static, BTreeMap<SessionKey, Handoff>> {
    ANNOUNCED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn source_of(session: &SessionCard) -> Source {
    Source::Session {
        host: session.host.clone(),
        id: session.id.clone(),
    }
}

/// Lets go of the sessions' ids, for a user who has erased everything.
pub(crate) fn forget_sessions() {
    HANDED_OFF
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .clear();
}

/// Gives each session that is newly at its limit, once. A session that has left its limit is
/// forgotten, so that its next one is given too.
pub(crate) fn take_new_limits(sessions: &[SessionCard]) -> Vec<&SessionCard> {
    let mut new = Vec::new();
    let mut announced = announced();
    let before = std::mem::take(&mut *announced);
    for session in sessions {
        if session.state != SessionState::Limited || session.paused {
            continue;
        }
        let key = SessionKey {
            host: session.host.clone(),
            id: session.id.clone(),
        };
        let known = before.get(&key).copied();
        if known.is_none() {
            new.push(session);
        }
        announced.insert(key, known.unwrap_or(Handoff::Awaited));
    }
    new
}

/// Whether a session at its limit still waits for its handoff.
pub(crate) fn is_handoff_awaited() -> bool {
    announced()
        .values()
        .any(|handoff| *handoff == Handoff::Awaited)
}

/// Ends the alert for this source, if it is a session that has one.
pub(crate) fn note_handed_off(source: &Source) {
    let Source::Session { host, id } = source else {
        return;
    };
    let key = SessionKey {
        host: host.clone(),
        id: id.clone(),
    };
    if let Some(handoff) = announced().get_mut(&key) {
        *handoff = Handoff::Made;
    }
    let mut times = HANDED_OFF.lock().unwrap_or_else(PoisonError::into_inner);
    times.insert(key, SystemTime::now());
}
