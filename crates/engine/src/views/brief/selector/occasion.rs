//! The features that a sentence has from its message: who said it, when, and what work followed.

use super::form::WordingScores;
use crate::fitted::{Features, log};
use crate::views::brief::talk::Talk;
use crate::views::brief::talk::said::{Progress, Saying};

/// A reply of more tokens than this reports on work, where a shorter one remarks in passing.
const MAX_REMARK_TOKENS: usize = 100;

/// What comes after a message. It is gathered from the end of the chat backwards.
#[derive(Default)]
struct Sequel {
    turns: usize,
    messages_in_turn: usize,
    long_replies: usize,
    has_summary: bool,
    /// The work that had been done when the message's turn ended.
    progress_by_end_of_turn: Progress,
}

/// The features of each message.
pub(super) fn features_of_messages(talk: &Talk, scores: &[WordingScores]) -> Vec<Features> {
    let landmarks = [
        (
            "is_first_request",
            talk.messages
                .iter()
                .position(|message| message.kind().is_users()),
        ),
        ("is_request_in_hand", talk.request_in_hand()),
        ("is_users_last", talk.last_users_message()),
        ("is_last_message", talk.messages.len().checked_sub(1)),
    ];
    let progress_by_start_of_turn = progress_by_start_of_each_turn(talk);
    let mut sequel = Sequel {
        progress_by_end_of_turn: talk.progress,
        ..Sequel::default()
    };
    let mut all = Vec::with_capacity(talk.messages.len());
    for (place, message) in talk.messages.iter().enumerate().rev() {
        let sentences = &talk.sentences[message.sentences.clone()];
        let tokens: usize = sentences.iter().map(|sentence| sentence.tokens).sum();
        let turn_start = progress_by_start_of_turn[place];
        let turn_end = sequel.progress_by_end_of_turn;
        let mut features = vec![
            ("message_tokens", log(tokens / 10)),
            ("is_in_last_turn", f32::from(sequel.turns == 0)),
            ("is_in_turn_before", f32::from(sequel.turns == 1)),
            (
                "is_in_first_turn",
                f32::from(message.occasion.citation.turn == 1),
            ),
            ("turns_after", log(sequel.turns)),
            ("messages_after", log(talk.messages.len() - 1 - place)),
            ("messages_left_in_turn", log(sequel.messages_in_turn)),
            ("long_replies_after", log(sequel.long_replies)),
            ("is_before_summary", f32::from(sequel.has_summary)),
            ("calls_in_turn", log(turn_end.calls - turn_start.calls)),
            ("edits_in_turn", log(turn_end.edits - turn_start.edits)),
            (
                "edits_left_in_turn",
                log(turn_end.edits - message.occasion.progress.edits),
            ),
        ];
        features
            .extend(landmarks.map(|(name, landmark)| (name, f32::from(landmark == Some(place)))));
        add_kind(talk, place, &mut features);
        add_work_around(talk, place, &mut features);
        add_wording(talk, place, scores, &mut features);
        all.push(features);

        sequel.messages_in_turn += 1;
        sequel.long_replies +=
            usize::from(message.kind() == Saying::Reply && tokens > MAX_REMARK_TOKENS);
        sequel.has_summary |= message.kind() == Saying::Summary;
        if message.kind().is_users() {
            sequel.turns += 1;
            sequel.messages_in_turn = 0;
            sequel.progress_by_end_of_turn = message.occasion.progress;
        }
    }
    all.reverse();
    all
}

/// For each message, the work that had been done when the user last spoke.
fn progress_by_start_of_each_turn(talk: &Talk) -> Vec<Progress> {
    let mut latest = Progress::default();
    let mut all = Vec::with_capacity(talk.messages.len());
    for message in &talk.messages {
        if message.kind().is_users() {
            latest = message.occasion.progress;
        }
        all.push(latest);
    }
    all
}

fn add_kind(talk: &Talk, place: usize, features: &mut Features) {
    let message = &talk.messages[place];
    let kind = message.kind();
    let is_users_at = |place: usize| {
        talk.messages
            .get(place)
            .is_some_and(|other| other.kind().is_users())
    };
    let is_reply = kind == Saying::Reply;
    let flags = [
        ("is_users", kind.is_users()),
        ("is_nudge", kind == Saying::Nudge),
        ("is_pasted", kind.is_users() && message.is_pasted),
        ("breaks_in", message.occasion.breaks_in),
        ("is_reply", is_reply),
        ("is_plan", matches!(kind, Saying::Plan | Saying::Proposal)),
        ("is_summary", kind == Saying::Summary),
        ("is_report", kind == Saying::Report),
        (
            "opens_turn",
            is_reply && place > 0 && is_users_at(place - 1),
        ),
        ("ends_turn", is_reply && is_users_at(place + 1)),
    ];
    features.extend(flags.map(|(name, flag)| (name, f32::from(flag))));
}

fn add_work_around(talk: &Talk, place: usize, features: &mut Features) {
    let progress_at = |place: usize| Some(talk.messages.get(place)?.occasion.progress);
    let now = talk.messages[place].occasion.progress;
    let before = place
        .checked_sub(1)
        .and_then(progress_at)
        .unwrap_or_default();
    let next = progress_at(place + 1).unwrap_or(talk.progress);
    let end = talk.progress;
    features.extend([
        ("calls_just_before", log(now.calls - before.calls)),
        ("edits_just_before", log(now.edits - before.edits)),
        (
            "follows_failure",
            f32::from(now.calls_at_last_failure > before.calls),
        ),
        ("follows_commit", f32::from(now.commits > before.commits)),
        ("calls_just_after", log(next.calls - now.calls)),
        ("leads_to_edit", f32::from(next.edits > now.edits)),
        ("calls_after", log(end.calls - now.calls)),
        ("edits_after", log(end.edits - now.edits)),
        ("commits_after", log(end.commits - now.commits)),
    ]);
}

/// How the whole message reads, and how the one after it does.
fn add_wording(talk: &Talk, place: usize, scores: &[WordingScores], features: &mut Features) {
    let next = (place + 1).min(talk.messages.len() - 1);
    let mean = |message: usize, score_of: fn(&WordingScores) -> f32| {
        let scores = &scores[talk.messages[message].sentences.clone()];
        scores.iter().map(score_of).sum::<f32>() / scores.len().max(1) as f32
    };
    features.extend([
        ("message_reads_as_needed", mean(place, |score| score.needed)),
        (
            "message_reads_as_overtaken",
            mean(place, |score| score.overtaken),
        ),
        (
            "next_message_reads_as_needed",
            mean(next, |score| score.needed),
        ),
        (
            "next_message_reads_as_overtaken",
            mean(next, |score| score.overtaken),
        ),
    ]);
}
