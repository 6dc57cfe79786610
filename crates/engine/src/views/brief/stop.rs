//! Where the work stopped: the assistant's last words, its last call, and what ended the chat.

use super::Section;
use super::chat::{Chat, Exchange};
use super::item::{Item, MOST_URGENT, Part, Voice};
use super::opening::opening_substance;
use super::requests::MIN_REQUEST_SUBSTANCE;
use super::steps::Work;
use crate::read::intent::{is_narration, substance};
use crate::source::transcript::{Action, Outcome, Step};
use crate::text::sentences::sentences;
use crate::text::start_of;

/// The newest code, and loose ends, are looked for in this many of the last replies.
pub(super) const RECENT_REPLIES: usize = 6;
/// A last reply of less substance is a passing remark in mid-task, and those before it say more.
const MIN_REPORT_SUBSTANCE: usize = 25;
/// The worth of each remark before the last one, from the newest back.
const EARLIER_REMARK_WORTHS: [f32; 3] = [5.4, 4.6, 3.8];
const SENTENCES_PER_REMARK: usize = 2;
/// In a last reply of no more sentences than this, every one is worth the same.
const SHORT_REPLY_SENTENCES: usize = 14;
/// This many sentences open a reply, and usually hold its result.
const RESULT_SENTENCES: usize = 3;
/// The last call names only this many of the files that it changed.
const MAX_EDITED_FILES: usize = 3;
/// A client's notice of a usage limit goes on to advertise, so it is cut short.
const MAX_NOTICE_BYTES: usize = 160;

impl Chat {
    pub(super) fn stop_items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        if self.is_all_talk() {
            items.extend(self.latest_code());
        }
        items.extend(self.last_words());

        let last_work = &self.work[self.work_before_last_word..];
        let notes = [
            self.note_on_missing_reply(),
            self.note_on_last_call(last_work),
            self.note_on_ending(last_work),
        ];
        for note in notes.into_iter().flatten() {
            items.push(Item {
                urgency: MOST_URGENT,
                ..Item::note(Section::Stopped, None, note)
            });
        }
        items
    }

    /// In a chat with no files, the work itself is the newest code, which may lie before the last
    /// reply.
    fn latest_code(&self) -> Option<Item> {
        let (age, reply) = self
            .latest_replies(self.exchanges.len())
            .take(RECENT_REPLIES)
            .enumerate()
            .find(|&(_, reply)| self.text_of(reply).contains("```"))?;
        // The last reply is quoted anyway.
        if age == 0 {
            return None;
        }
        let blocks = self.text_of(reply).split("```").skip(1).step_by(2);
        let longest = blocks.max_by_key(|block| block.len())?;
        let code = longest.trim_end().replace('\n', "\n  ");
        let part = Part::new(Voice::Assistant, format!("```{code}\n  ```"), 9.0);
        Some(Item::new(
            Section::Stopped,
            Some(self.turns[reply]),
            vec![part],
        ))
    }

    /// The last reply, after the remarks before it if it says little.
    fn last_words(&self) -> Vec<Item> {
        // What was said before a new request was worked on no longer tells where things stand.
        let is_new_work = |exchange: &Exchange| {
            exchange.calls > 0
                && opening_substance(self.text_of(exchange.request)) >= MIN_REQUEST_SUBSTANCE
        };
        let mut exchanges = self.exchanges.iter();
        let Some(exchange) =
            exchanges.rfind(|exchange| !exchange.replies.is_empty() || is_new_work(exchange))
        else {
            return Vec::new();
        };
        let Some((&last_reply, earlier)) = exchange.replies.split_last() else {
            return Vec::new();
        };

        let item = |parts| Item::new(Section::Stopped, Some(exchange.turn), parts);
        let mut items = vec![item(self.parts_of_last_reply(last_reply))];
        if substance(self.text_of(last_reply)) < MIN_REPORT_SUBSTANCE {
            for (&remark, worth) in earlier.iter().rev().zip(EARLIER_REMARK_WORTHS) {
                items.push(item(self.parts_of_remark(remark, worth)));
            }
        }
        items.reverse();
        items
    }

    fn parts_of_remark(&self, remark: usize, worth: f32) -> Vec<Part> {
        self.sentences_of(remark)
            .iter()
            .filter(|said| said.is_prose && !is_narration(said.text) && substance(said.text) >= 3)
            .take(SENTENCES_PER_REMARK)
            .map(|sentence| Part::quoting(Voice::Assistant, sentence, worth))
            .collect()
    }

    /// A reply's opening and its close are essential, since they hold the result and the next step.
    fn parts_of_last_reply(&self, reply: usize) -> Vec<Part> {
        let sentences = self.sentences_of(reply);
        let mut parts = Vec::new();
        for sentence in &sentences {
            let worth = if sentences.len() <= SHORT_REPLY_SENTENCES {
                6.0
            } else if !sentence.is_prose {
                2.5
            } else {
                match substance(sentence.text) {
                    0 => 0.0,
                    1..4 => 2.0,
                    _ => 6.0 - (sentence.place as f32 * 0.05).min(3.0),
                }
            };
            let opens_or_closes =
                sentence.place < RESULT_SENTENCES || sentence.place + 1 == sentences.len();
            parts.push(Part {
                is_essential: worth > 0.0 && opens_or_closes,
                ..Part::quoting(Voice::Assistant, sentence, worth)
            });
        }
        parts
    }

    fn note_on_missing_reply(&self) -> Option<String> {
        let last = self.exchanges.last()?;
        if !last.replies.is_empty() || last.calls > 0 {
            return None;
        }
        let note = self.language.pick(
            "The last request has had no reply.",
            "最后的请求还没有得到回复。",
        );
        Some(note.to_owned())
    }

    fn note_on_last_call(&self, last_work: &[Work]) -> Option<String> {
        let (action, outcome) = last_work.iter().rev().find_map(|work| match &work.step {
            Step::Call(action, outcome) => Some((action, outcome)),
            _ => None,
        })?;
        let (english, chinese) = match outcome {
            Outcome::Unknown | Outcome::Hidden => {
                ("Last call, outcome unknown: ", "最后一次调用，结果未知：")
            }
            Outcome::Succeeded => ("Last call, which succeeded: ", "最后一次调用，已成功："),
            Outcome::Failed(_) => ("Last call, which failed: ", "最后一次调用，失败了："),
            Outcome::Declined => ("Last call, which was refused: ", "最后一次调用，被拒绝："),
        };
        let call = match action {
            Action::Run(command) => self.as_code(command),
            Action::Use(tool) => self.as_code(tool),
            Action::Change(files) => {
                let paths: Vec<String> = files
                    .iter()
                    .take(MAX_EDITED_FILES)
                    .map(|file| self.shown_path(&file.path))
                    .collect();
                format!(
                    "{}{}",
                    self.language.pick("an edit of ", "编辑 "),
                    paths.join(", ")
                )
            }
        };
        Some(format!("{}{call}", self.language.pick(english, chinese)))
    }

    /// Says so if a usage limit or the user ended the chat.
    fn note_on_ending(&self, last_work: &[Work]) -> Option<String> {
        let mut steps = last_work.iter().map(|work| &work.step);
        if let Some(Step::Limit(notice)) = steps.rfind(|step| **step != Step::Interrupted) {
            let notice = self
                .redactor
                .redact(notice.lines().next().unwrap_or_default());
            let first_sentence = sentences(&notice).next().unwrap_or_default();
            let label = self
                .language
                .pick("Stopped by a usage limit: ", "因用量限制而中断：");
            return Some(format!(
                "{label}{}",
                start_of(first_sentence, MAX_NOTICE_BYTES)
            ));
        }
        if last_work.last()?.step != Step::Interrupted {
            return None;
        }
        let note = self
            .language
            .pick("The user interrupted it.", "用户中断了这一轮。");
        Some(note.to_owned())
    }
}
