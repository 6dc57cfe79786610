//! Adds each message once, although a rollout may tell it twice, and leaves out what the client
//! injected.

use std::collections::VecDeque;

use serde_json::Value;
use tomc_engine::Step;

use crate::transcripts::builder::{Fingerprint, TranscriptBuilder};
use crate::transcripts::fields::{first_tag, join_non_empty, texts, within, without_elements};
use crate::transcripts::reports::reports_in_statuses;

/// The two tellings of one message lie no more than this many messages apart.
const MAX_UNPAIRED: usize = 200;
/// The client puts these elements around what the user typed, and any that ends in `_instructions`.
const INJECTED_ELEMENTS: [&str; 9] = [
    "skill",
    "image",
    "INSTRUCTIONS",
    "turn_aborted",
    "user_shell_command",
    "user_action",
    "subagent_notification",
    "hook_prompt",
    "environment_context",
];
/// A text that starts with one of these is wholly the client's.
const INJECTED_STARTS: [&str; 5] = [
    "# AGENTS.md instructions",
    "<image name=",
    "<permissions instructions>",
    "Warning: apply_patch was requested",
    SUMMARY_LEAD,
];
/// The client puts a paragraph that starts like this before a compaction's summary.
const SUMMARY_LEAD: &str = "Another language model started to solve";
/// The client sends this in the user's name when they accept a plan.
const PLAN_APPROVAL: &str = "Implement the plan.";
/// Other releases send a line that starts like this, and then the whole plan.
const PLAN_LEADS: [&str; 2] = [
    "PLEASE IMPLEMENT THIS PLAN:",
    "A previous agent produced the plan below",
];
/// An editor puts its context before one of these headings, and the user's words after it.
const REQUEST_HEADINGS: [&str; 2] = ["## My request for Codex:", "\n## My request:\n"];

/// The kind of record that tells of a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ToldBy {
    /// An event is what the client showed the user.
    Event,
    /// An item is what the model was given or gave.
    Item,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Speaker {
    User,
    Assistant,
}

/// A message that has been added to the chat, and has been told only one way so far.
struct Telling {
    told_by: ToldBy,
    speaker: Speaker,
    text: Fingerprint,
    position: usize,
}

#[derive(Default)]
pub(super) struct Messages {
    unpaired: VecDeque<Telling>,
    /// The rollout tells the user's messages as events. Within a task, its items then only repeat
    /// or inject.
    has_events: bool,
    pub(super) is_in_task: bool,
}

impl Messages {
    pub(super) fn take(
        &mut self,
        chat: &mut TranscriptBuilder,
        told_by: ToldBy,
        speaker: Speaker,
        content: &Value,
    ) {
        let parts = texts(content).into_iter();
        let text = match speaker {
            Speaker::User => {
                take_notifications(chat, content);
                let is_typed = |part: &&str| told_by == ToldBy::Event || !is_one_element(part);
                join_non_empty(parts.filter(is_typed).map(own_words))
            }
            Speaker::Assistant => without_proposal(chat, join_non_empty(parts.map(str::trim))),
        };
        if text.is_empty() || (told_by == ToldBy::Item && self.has_events && self.is_in_task) {
            return;
        }
        let telling = Telling {
            told_by,
            speaker,
            text: Fingerprint::of(&text),
            position: chat.end(),
        };
        let twin = self.remove_twin_of(&telling);
        if told_by == ToldBy::Event && speaker == Speaker::User {
            self.has_events = true;
            self.retract_injected(chat, twin.as_ref().unwrap_or(&telling).position);
        }
        if twin.is_some() {
            return;
        }
        self.unpaired.push_back(telling);
        if self.unpaired.len() > MAX_UNPAIRED {
            self.unpaired.pop_front();
        }
        match speaker {
            Speaker::User => take_request(chat, &text),
            Speaker::Assistant => chat.say(Step::Assistant, &text),
        }
    }

    /// Adds the goal that the user has set, which the client shows as their message.
    pub(super) fn take_goal(&mut self, chat: &mut TranscriptBuilder, objective: &str) {
        let last = chat.end().checked_sub(1).and_then(|last| chat.step(last));
        if last.and_then(Step::typed) != Some(objective.trim()) {
            self.take(chat, ToldBy::Event, Speaker::User, &objective.into());
        }
    }

    /// The latest telling of the same message by the other kind of record.
    fn remove_twin_of(&mut self, telling: &Telling) -> Option<Telling> {
        let is_twin = |other: &Telling| {
            other.told_by != telling.told_by
                && other.speaker == telling.speaker
                && other.text == telling.text
        };
        let index = self.unpaired.iter().rposition(is_twin)?;
        self.unpaired.remove(index)
    }

    /// Whatever else the model was given in the user's name, just before a prompt, was injected.
    fn retract_injected(&mut self, chat: &mut TranscriptBuilder, prompt_position: usize) {
        let mut next = prompt_position;
        while let Some(last) = self.unpaired.back()
            && last.speaker == Speaker::User
            && last.told_by == ToldBy::Item
            && last.position + 1 == next
        {
            chat.retract(last.position..next);
            next = last.position;
            self.unpaired.pop_back();
        }
    }

    /// Takes back the user's last `turns` prompts, and everything since.
    pub(super) fn roll_back(&mut self, chat: &mut TranscriptBuilder, turns: usize) {
        chat.retract_turns(turns);
        self.unpaired.clear();
    }

    /// Adds a compaction's summary. The model's answer to the request for it is recorded as a reply
    /// too, and is taken back.
    pub(super) fn take_summary(&self, chat: &mut TranscriptBuilder, summary: &str) {
        if let Some(last) = self.unpaired.back()
            && last.told_by == ToldBy::Item
            && last.position + 1 == chat.end()
            && let Some(Step::Assistant(reply)) = chat.step(last.position)
            && summary.trim_end().ends_with(reply.as_str())
        {
            chat.retract(last.position..chat.end());
        }
        let own_text = match summary.split_once('\n') {
            Some((lead, rest)) if lead.starts_with(SUMMARY_LEAD) => rest,
            _ => summary,
        };
        chat.say(Step::Summary, own_text);
    }
}

fn take_request(chat: &mut TranscriptBuilder, text: &str) {
    match text.split_once('\n') {
        Some((lead, plan)) if PLAN_LEADS.iter().any(|start| lead.starts_with(start)) => {
            chat.say(Step::User, lead);
            chat.approve_plan(Some(plan));
        }
        _ => {
            chat.say(Step::User, text);
            if text.starts_with(PLAN_APPROVAL) {
                chat.approve_plan(None);
            }
        }
    }
}

/// Older releases give the model a subagent's report in the user's name.
fn take_notifications(chat: &mut TranscriptBuilder, content: &Value) {
    let notifications = texts(content)
        .into_iter()
        .filter_map(|text| within(text, "subagent_notification"));
    for report in notifications.flat_map(reports_in_statuses) {
        chat.report(&report);
    }
}

/// Whether a text is wholly one element with a name such as `recommended_plugins`. Each release
/// gives the model new ones in the user's name.
fn is_one_element(text: &str) -> bool {
    let text = text.trim();
    first_tag(text).is_some_and(|tag| tag.contains('_') && text.ends_with(&format!("</{tag}>")))
}

/// Adds the plan that a reply proposes, and returns the rest of the reply.
fn without_proposal(chat: &mut TranscriptBuilder, reply: String) -> String {
    if let Some((before, rest)) = reply.split_once("<proposed_plan>")
        && let Some((plan, after)) = rest.split_once("</proposed_plan>")
    {
        chat.propose(plan);
        return join_non_empty([before.trim(), after.trim()].into_iter());
    }
    reply
}

/// What the user typed, without what the client or the editor put around it.
fn own_words(text: &str) -> &str {
    // The context opens with a heading or an element, which a user's own message seldom does.
    let has_context = text.trim_start().starts_with(['#', '<']);
    let halves = REQUEST_HEADINGS
        .iter()
        .find_map(|heading| text.split_once(heading));
    let request = match halves {
        Some((_context, request)) if has_context => request,
        _ => text,
    };
    let is_injected =
        |tag: &str| INJECTED_ELEMENTS.contains(&tag) || tag.ends_with("_instructions");
    let words = without_elements(request, is_injected);
    let is_clients = matches!(words, "<image>" | "</image>")
        || INJECTED_STARTS.iter().any(|start| words.starts_with(start));
    if is_clients { "" } else { words }
}
