//! Cuts a very long chat down to a size that can be analysed at once.

use super::said::{Said, Saying};
use crate::text::start_of;

/// Of the user's messages, and again of the assistant's, no more than this is analysed.
const MAX_SIDE_BYTES: usize = 512 << 10;
/// Subagents' reports are long and are seldom quoted, so only the newest ones are analysed.
const MAX_REPORT_BYTES: usize = 64 << 10;
/// No one message may take more than half of a side.
const MAX_MESSAGE_BYTES: usize = 256 << 10;
/// However many messages the user wrote, each one that is kept keeps this much.
const MIN_MESSAGE_BYTES: usize = 300;

/// Cuts long messages and drops old ones until each side is within its bound. Says whether any of
/// the talk was lost.
pub(super) fn abridge(messages: &mut Vec<Said<'_>>) -> bool {
    let max_request_bytes = max_request_bytes(messages);
    let first_request = messages.iter().position(Said::is_users);
    let last_request = messages.iter().rposition(Said::is_users);
    let mut users_bytes_left = MAX_SIDE_BYTES;
    let mut assistants_bytes_left = MAX_SIDE_BYTES;
    let mut report_bytes_left = MAX_REPORT_BYTES;
    let mut is_abridged = false;
    let mut kept = Vec::with_capacity(messages.len());
    while let Some(mut said) = messages.pop() {
        // The user's first and last messages are always kept, and count against nothing.
        let is_first_or_last = [first_request, last_request].contains(&Some(messages.len()));
        let max_bytes = if said.is_users() && !is_first_or_last {
            max_request_bytes
        } else {
            MAX_MESSAGE_BYTES
        };
        if said.text.len() > max_bytes {
            said.text = start_of(&said.text, max_bytes).into_owned().into();
            is_abridged = true;
        }
        let bytes_left = match said.occasion.kind {
            Saying::Request | Saying::Nudge | Saying::Recalled => &mut users_bytes_left,
            Saying::Report => &mut report_bytes_left,
            _ => &mut assistants_bytes_left,
        };
        if is_first_or_last {
            kept.push(said);
        } else if *bytes_left > 0 {
            *bytes_left = bytes_left.saturating_sub(said.text.len());
            kept.push(said);
        } else {
            is_abridged |= said.occasion.kind != Saying::Report;
        }
    }
    kept.reverse();
    *messages = kept;
    is_abridged
}

/// If the user wrote too much, each of their messages gets an equal share of the bound.
fn max_request_bytes(messages: &[Said<'_>]) -> usize {
    let requests = || messages.iter().filter(|said| said.is_users());
    let total_bytes: usize = requests().map(|said| said.text.len()).sum();
    if total_bytes <= MAX_SIDE_BYTES {
        return MAX_MESSAGE_BYTES;
    }
    (MAX_SIDE_BYTES / requests().count()).clamp(MIN_MESSAGE_BYTES, MAX_MESSAGE_BYTES)
}
