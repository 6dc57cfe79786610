//! Builds the patterns and tables that judging notes needs, before the first note is at hand.

use super::thread::{Look, NoteList, Threads};
use crate::source::history::Message;
use crate::state::standing::Standing;

/// The English comes first, since more notebooks need it.
const SAMPLES: [[&str; 2]; 2] = [
    ["The port is 7001.", "We changed the port to 7002."],
    ["端口是7001。", "端口已经改成7002了。"],
];

/// Call this on a thread of its own. It takes several times as long as a search does afterwards.
pub fn warm_up() {
    for notes in SAMPLES {
        Standing::of(&notes.map(Message::note));
        let notes = notes.map(str::to_owned);
        _ = Threads::new(NoteList::new(&notes, &[])).links(1, Look::Back);
    }
}
