//! Where the work stopped: the assistant's last call, and what ended the chat.

use super::files::shown_path;
use super::runs::as_code;
use crate::source::call::{Action, Outcome};
use crate::text::sentences::sentences;
use crate::text::start_of;
use crate::views::brief::page::ground::Ground;
use crate::views::brief::page::offers::{Offers, Part};
use crate::views::brief::page::section::Section;
use crate::views::brief::talk::Talk;

/// The last call names only this many of the files that it changed.
const MAX_EDITED_FILES: usize = 3;
/// A client's notice of a usage limit goes on to advertise, so it is cut short.
const MAX_NOTICE_BYTES: usize = 160;
/// These notes come before the assistant's last word, which has an urgency of 0.
const URGENCY: f32 = 1.0;

pub(crate) fn offer(talk: &Talk, offers: &mut Offers<'_>) {
    let notes = [
        note_on_missing_reply(talk),
        note_on_last_call(talk).or_else(|| carried_last_call(talk)),
        note_on_ending(talk),
    ];
    for note in notes.into_iter().flatten() {
        offers.add_note(Section::Stopped, Part::note(note, Ground::Stopped, URGENCY));
    }
}

fn note_on_missing_reply(talk: &Talk) -> Option<String> {
    let last = talk.messages.last()?;
    if !last.kind().is_users() || talk.ending.last_call.is_some() {
        return None;
    }
    let note = talk.language.pick(
        "The last request has had no reply.",
        "最后的请求还没有得到回复。",
    );
    Some(note.to_owned())
}

fn note_on_last_call(talk: &Talk) -> Option<String> {
    let (action, outcome) = talk.ending.last_call.as_ref()?;
    let (english, chinese) = match outcome {
        Outcome::Unknown | Outcome::Hidden => {
            ("Last call, outcome unknown: ", "最后一次调用，结果未知：")
        }
        Outcome::Succeeded => ("Last call, which succeeded: ", "最后一次调用，已成功："),
        Outcome::Failed(_) => ("Last call, which failed: ", "最后一次调用，失败了："),
        Outcome::Declined => ("Last call, which was refused: ", "最后一次调用，被拒绝："),
    };
    let call = match action {
        Action::Run(command) => as_code(talk, command),
        Action::Use(tool) => as_code(talk, tool),
        Action::Change(files) => {
            let named = files.iter().take(MAX_EDITED_FILES);
            let paths: Vec<String> = named.map(|file| shown_path(talk, &file.path)).collect();
            format!(
                "{}{}",
                talk.language.pick("an edit of ", "编辑 "),
                paths.join(", ")
            )
        }
    };
    let mut note = format!("{}{call}", talk.language.pick(english, chinese));
    // A command's error stands among the failures, and any other tool's is told only here.
    if let Outcome::Failed(error) = outcome
        && !matches!(action, Action::Run(_))
        && let Some(line) = talk.redactor.redact(error).lines().next()
    {
        note.extend(["\n", line]);
    }
    Some(note)
}

/// An earlier brief's last command stands while this chat has made no call but the one that read
/// that brief.
fn carried_last_call(talk: &Talk) -> Option<String> {
    if talk.progress.calls > 1 {
        return None;
    }
    let mut notes = talk.carried.bullets.iter();
    let note = notes.find(|note| {
        note.section == Section::Stopped && note.citation.is_none() && note.text.contains('`')
    })?;
    Some(note.text.clone())
}

/// Says so if a usage limit or the user ended the chat.
fn note_on_ending(talk: &Talk) -> Option<String> {
    if let Some(notice) = &talk.ending.limit {
        let notice = talk
            .redactor
            .redact(notice.lines().next().unwrap_or_default());
        let first_sentence = sentences(&notice).next().unwrap_or_default();
        let label = talk
            .language
            .pick("Stopped by a usage limit: ", "因用量限制而中断：");
        return Some(format!(
            "{label}{}",
            start_of(first_sentence, MAX_NOTICE_BYTES)
        ));
    }
    let note = talk
        .language
        .pick("The user interrupted it.", "用户中断了这一轮。");
    talk.ending.was_interrupted.then(|| note.to_owned())
}
