//! What a transcript's opening says of it, once any brief of ours is taken out of that opening.

use super::Section;
use super::carried::{is_pointer, without_brief};
use super::chat::OPENING_BYTES;
use super::requests::MIN_REQUEST_SUBSTANCE;
use crate::read::intent::substance;
use crate::source::transcript::{Step, Transcript};
use crate::text::start_of;

/// How much the start of a message says.
pub(super) fn opening_substance(message: &str) -> usize {
    substance(&start_of(message, OPENING_BYTES))
}

impl Transcript {
    /// Whether a person started it, and it holds more than a greeting that was never answered.
    pub fn is_real(&self) -> bool {
        if self.is_subagent || self.opening().is_none() {
            return false;
        }
        self.events.iter().any(|event| match &event.step {
            Step::Assistant(_) | Step::Call(..) => true,
            step => step
                .typed()
                .is_some_and(|words| !is_pointer(words) && opening_substance(words) > 0),
        })
    }

    /// What the user first said, or the brief that we started the chat on.
    fn opening(&self) -> Option<&str> {
        self.events.iter().find_map(|event| match &event.step {
            Step::Brief(brief) => Some(brief.as_str()),
            step => step.typed().filter(|words| !is_pointer(words)),
        })
    }

    /// Its title, or else what the user first said or was last asking before a handoff.
    pub fn name(&self) -> Option<String> {
        let opening = self.opening()?;
        if let Some(title) = &self.title {
            return Some(title.clone());
        }
        let (words, bullets) = without_brief(opening);
        let mut bullets = bullets.iter().flatten();
        if let Some(request) = bullets.find(|bullet| bullet.section == Section::LastRequest)
            && opening_substance(&words) < MIN_REQUEST_SUBSTANCE
        {
            return Some(format!("↪ {}", request.text.replace(['“', '”'], "")));
        }
        Some(words.into_owned())
    }
}
