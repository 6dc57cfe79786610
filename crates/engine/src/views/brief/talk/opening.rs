//! What a transcript's opening says of it, once any brief of ours is taken out of that opening.

use super::carried::without_brief;
use super::pointer::is_pointer;
use super::retelling::split_quotation;
use super::said::{asks_for_something, opening_substance};
use crate::source::transcript::{Step, Transcript};
use crate::text::terminal::printable;
use crate::views::brief::page::section::Section;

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
        let opening = printable(self.opening()?);
        if let Some(title) = &self.title {
            return Some(printable(title).into_owned());
        }
        let (words, brief) = without_brief(&opening);
        if let Some(brief) = brief
            && let Some(bullet) = brief.texts_in(Section::LastRequest).next()
            && let (Some(request), _) = split_quotation(bullet)
            && !asks_for_something(&words)
        {
            return Some(format!("↪ {request}"));
        }
        Some(words.into_owned())
    }
}
