//! What a transcript's opening says of it, once any brief of ours is taken out of that opening.

use super::Section;
use super::carried::{is_pointer, without_brief};
use crate::read::intent::substance;
use crate::source::transcript::{Step, Transcript};
use crate::text::start_of;

impl Transcript {
    /// Whether a person started it, and it holds more than a greeting that was never answered.
    pub fn is_real(&self) -> bool {
        let is_work = |step: &Step| matches!(step, Step::Assistant(_) | Step::Call(..));
        let asks = |step: &Step| {
            step.typed()
                .is_some_and(|words| !is_pointer(words) && substance(&start_of(words, 600)) > 0)
        };
        !self.is_subagent
            && self.opening().is_some()
            && self
                .events
                .iter()
                .any(|event| is_work(&event.step) || asks(&event.step))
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
        let (words, bullets) = without_brief(self.opening()?);
        let request = bullets
            .iter()
            .flatten()
            .find(|(section, _)| *section == Section::LastRequest);
        let request = request
            .filter(|_| substance(&start_of(&words, 600)) < 2)
            .map(|(_, request)| format!("↪ {}", request.replace(['“', '”'], "")));
        Some(
            self.title
                .clone()
                .or(request)
                .unwrap_or_else(|| words.into_owned()),
        )
    }
}
