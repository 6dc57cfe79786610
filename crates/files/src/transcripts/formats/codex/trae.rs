//! What sets TRAE CLI apart from Codex: where it keeps its rollouts, and that it may tell one
//! message in up to four records, or a reply only as an item.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::messages::{Speaker, ToldBy};
use crate::places::Places;
use crate::transcripts::builder::{Fingerprint, TranscriptBuilder};
use crate::transcripts::fields::texts;

/// The folder of the rollouts, within the home folder.
pub(super) const USUAL_HOME: &str = ".trae/cli";

pub(super) fn home(places: &Places) -> PathBuf {
    let within_trae = places.variable("TRAE_HOME").map(|trae| trae.join("cli"));
    let moved = places.variable("TRAECLI_HOME").or(within_trae);
    moved.unwrap_or_else(|| places.home.join(USUAL_HOME))
}

/// What has been told in the present turn.
#[derive(Default)]
pub(super) struct Repeats {
    /// The prompt, and the position at which it was added.
    prompt: Option<(Fingerprint, usize)>,
    replies: FxHashSet<Fingerprint>,
}

impl Repeats {
    /// Whether a message should be added. An item in the user's name never is, since the client
    /// injects those.
    pub(super) fn is_first_telling(
        &mut self,
        chat: &TranscriptBuilder,
        told_by: ToldBy,
        speaker: Speaker,
        content: &Value,
    ) -> bool {
        let text = Fingerprint::of(texts(content).concat().trim());
        if speaker == Speaker::Assistant {
            return self.replies.insert(text);
        }
        let is_repeat = self
            .prompt
            .is_some_and(|(known, position)| known == text && position + 1 == chat.end());
        if told_by == ToldBy::Item || is_repeat {
            return false;
        }
        self.prompt = Some((text, chat.end()));
        self.replies.clear();
        true
    }
}
