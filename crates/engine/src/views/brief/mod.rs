//! The handover note for a chat: what the next assistant must know, in the chat's own words.
//!
//! Build a [`Chat`] from a transcript once, then call [`Chat::brief`] for each task and size. The
//! other modules offer items, and `page` chooses among them.

mod carried;
mod chat;
mod edits;
mod opening;
mod overruled;
mod page;
mod progress;
mod requests;
mod section;
mod values;

use jiff::{SignedDuration, Timestamp};

pub use carried::{BRIEF_FILE_PREFIX, pointer_to};
pub use chat::Chat;
pub use section::Section;

use crate::read::intent;
use crate::source::output;
use crate::text::start_of;
use crate::{Analysis, CharCap, Edits, Error, History, Language, Limits, Redactor, count_tokens};
use page::{Item, Page, Voice};

/// How a brief's first and last lines begin, in each language.
const OPENINGS: [&str; 2] = ["# Handoff from ", "# 交接：来自 "];
const LEFT_OUT: [&str; 2] = ["Left out: ", "未列出："];
/// The tokens that the evidence for a task is sized by when only characters are limited.
const MAX_EVIDENCE_TOKENS: usize = 100_000;

/// Past this share, a note on work turns into a log.
const MAX_DISCUSSION_PERCENT: usize = 30;

/// A working tree as it is now.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repository {
    pub branch: String,
    /// Each with its status letters, as in `M src/main.rs`.
    pub uncommitted: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// For an assistant that knows nothing of the chat.
    Handoff,
    /// For the same assistant after a compaction: only what summaries lose.
    Recap,
}

#[derive(Debug, Clone, Copy)]
pub struct BriefRequest<'a> {
    pub purpose: Purpose,
    pub task: Option<&'a str>,
    pub limits: Limits,
    /// The assistant's name, and the file that the chat is in.
    pub client: &'a str,
    pub file: &'a str,
    pub last_active: Timestamp,
    pub now: Timestamp,
    pub repository: Option<&'a Repository>,
    pub edits: Edits<'a>,
    /// The keys of the bullets to leave out.
    pub hidden: &'a [String],
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Brief {
    /// Empty for a recap with nothing to say.
    pub text: String,
    pub tokens: usize,
    pub language: Language,
    /// Where each thing in the text comes from, in its order.
    pub lines: Vec<BriefLine>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BriefLine {
    /// Where it starts in the brief's text.
    pub offset: usize,
    pub section: Section,
    /// Its place among the lines of [`Chat::analysis`], or else its bullet's key.
    pub source: Result<usize, String>,
}

impl Chat {
    /// Builds the patterns that a process's first brief needs, which takes as long as reading 5 MB.
    pub fn warm_up() {
        const SAMPLE: &str = "We moved the test to port 7002.";
        _ = Redactor::studying(SAMPLE);
        _ = (
            count_tokens(SAMPLE),
            intent::intent_of(SAMPLE),
            output::looks_like_error(SAMPLE),
        );
        _ = History::parse(SAMPLE).map(Analysis::new);
    }

    pub fn brief(&self, request: &BriefRequest<'_>) -> Result<Brief, Error> {
        let items = self.items(request);
        let head = self.head(request);
        let mut page = Page::new(&items, self.language, request.limits, "");
        let frame = format!("{head}{}", self.foot(request, &items, &page));
        page = Page::new(&items, self.language, request.limits, &frame);
        page.fill(if self.is_all_talk() {
            100
        } else {
            MAX_DISCUSSION_PERCENT
        });
        loop {
            let (sections, starts) = page.write();
            let kept = || {
                let parts = items.iter().enumerate().flat_map(|(at, item)| {
                    item.parts
                        .iter()
                        .zip(0..)
                        .map(move |(part, index)| (item, part, (at, index)))
                });
                parts.filter(|&(.., id)| page.has(id))
            };
            if request.purpose == Purpose::Recap && sections.is_empty() {
                return Ok(Brief {
                    text: sections,
                    tokens: 0,
                    language: self.language,
                    lines: Vec::new(),
                });
            }
            let wanted = items
                .iter()
                .rfind(|item| item.section == Section::LastRequest);
            let has_request =
                wanted.is_none() || kept().any(|(item, ..)| item.section == Section::LastRequest);
            let text = format!("{head}{sections}{}", self.foot(request, &items, &page));
            if has_request && request.limits.admit(&text) {
                let line = |(offset, (at, index)): (usize, (usize, usize))| {
                    let item: &Item = &items[at];
                    BriefLine {
                        offset: head.len() + offset,
                        section: item.section,
                        source: item.parts[index].segment.ok_or_else(|| item.key()),
                    }
                };
                let lines = starts.into_iter().map(line).collect();
                return Ok(Brief {
                    tokens: count_tokens(&text),
                    text,
                    language: self.language,
                    lines,
                });
            }
            if !has_request || !page.give_back() {
                let least = format!(
                    "{frame}\n\n## Last request\n- [00] “{}” ",
                    wanted.map_or("", |item| &item.parts[0].text)
                );
                return Err(Error::NoRoom {
                    tokens: count_tokens(&least),
                    chars: least.chars().count(),
                });
            }
        }
    }

    fn items(&self, request: &BriefRequest<'_>) -> Vec<Item> {
        let mut items = self.request_items();
        items.extend(self.progress_items());
        items.extend(
            request
                .repository
                .iter()
                .flat_map(|repository| self.repository_items(repository)),
        );
        if let Some(task) = request.task {
            let share = |whole: usize| whole.saturating_mul(Section::Evidence.share()) / 100;
            let limits = Limits {
                budget_tokens: share(request.limits.budget_tokens).min(MAX_EVIDENCE_TOKENS),
                max_chars: request
                    .limits
                    .max_chars
                    .map(|cap| CharCap::Plain(share(cap.max()))),
            };
            items.extend(self.evidence_items(task, limits));
        }
        self.add_pins(&mut items, request.edits.pinned);
        self.add_values(&mut items, request.edits.removed);
        self.mark_overruled(&mut items);
        edits::remove(&mut items, request.edits.removed, request.hidden);
        if request.purpose == Purpose::Recap {
            // A rule may stand in the very message that is also the goal or the last request.
            for item in items
                .iter_mut()
                .filter(|item| matches!(item.section, Section::Goal | Section::LastRequest))
            {
                let breaks_in = self
                    .exchanges
                    .iter()
                    .any(|exchange| exchange.breaks_in && Some(exchange.turn) == item.turn);
                item.parts.retain(|part| {
                    part.voice == Voice::User
                        && (breaks_in
                            || intent::intent_of(&part.text).0 >= intent::Intent::Correction)
                });
                item.parts.iter_mut().for_each(|part| part.needs = None);
                item.section = Section::Rules;
            }
            items.retain(|item| {
                matches!(
                    item.section,
                    Section::Rules | Section::Values | Section::Failing | Section::Repository
                )
            });
        }
        items
    }

    fn head(&self, request: &BriefRequest<'_>) -> String {
        let pick =
            |english: &'static str, chinese: &'static str| self.language.pick(english, chinese);
        let key = pick(
            "Quotes are verbatim: “…” is the user, → the assistant, [n] the user's nth message; later ones override earlier.",
            "引文均为原文：“…”是用户的话，→ 是助手的话，[n] 指用户的第 n 条消息；前后冲突时以靠后的为准。",
        );
        let earlier = if self.carried.is_empty() {
            ""
        } else {
            pick(
                " [0] and [0.n] are from earlier chats.",
                "[0] 和 [0.n] 来自更早的对话。",
            )
        };
        if request.purpose == Purpose::Recap {
            let about = pick(
                "From this chat's transcript, as evidence that a summary may have lost. ",
                "以下摘自本次对话的记录，是摘要可能遗漏的证据。",
            );
            return format!("{about}{key}{earlier}");
        }

        let line = |text: &str| {
            start_of(&text.split_whitespace().collect::<Vec<_>>().join(" "), 200).into_owned()
        };
        let title = self
            .title
            .as_deref()
            .map_or(String::new(), |title| format!(": {}", line(title)));
        let when = request.last_active.strftime("%Y-%m-%d %H:%M UTC");
        let age = age(
            request.now.duration_since(request.last_active),
            self.language,
        );
        let folder = self.folder.as_deref().map(line);
        let about = match self.language {
            Language::English => format!(
                "Continue this work{}. The chat was last active {when}, {age}. This is evidence from it; what I say now comes first. ",
                folder.map_or(String::new(), |folder| format!(" in {folder}"))
            ),
            Language::Chinese => format!(
                "请{}接着完成这项工作。原对话最后活动于 {when}（{age}）。以下是其中的证据，以我现在说的为准。",
                folder.map_or(String::new(), |folder| format!("在 {folder} "))
            ),
        };
        let task = request.task.map_or(String::new(), |task| {
            format!(
                "\n{}{}",
                pick("Next task: ", "接下来的任务："),
                self.redactor.redact(task.trim()).replace('\n', "\n  ")
            )
        });
        format!(
            "{}{}{title}\n{about}{key}{earlier}{task}",
            pick(OPENINGS[0], OPENINGS[1]),
            if request.client.is_empty() {
                pick("another chat", "另一个对话")
            } else {
                request.client
            }
        )
    }

    fn foot(&self, request: &BriefRequest<'_>, items: &[Item], page: &Page<'_>) -> String {
        if request.purpose == Purpose::Recap {
            return String::new();
        }
        let parts = || {
            items.iter().enumerate().flat_map(|(at, item)| {
                item.parts
                    .iter()
                    .zip(0..)
                    .map(move |(part, index)| (item, part, page.has((at, index))))
            })
        };
        let mut quoted: Vec<usize> = parts()
            .filter(|(_, part, is_kept)| *is_kept && part.voice == Voice::User)
            .filter_map(|(item, ..)| item.turn)
            .collect();
        quoted.sort_unstable();
        quoted.dedup();
        let missing = |section: Section| {
            parts()
                .filter(|(item, part, is_kept)| {
                    item.section == section && part.is_essential && part.needs.is_none() && !is_kept
                })
                .count()
        };
        let (total, pick) = (self.user_turns, |english, chinese| {
            self.language.pick(english, chinese)
        });
        let counts = [
            (
                total.saturating_sub(quoted.len()),
                self.language.pick(
                    format!(" of {total} user messages"),
                    format!(" 条用户消息（共 {total} 条）"),
                ),
            ),
            (
                missing(Section::Rules),
                pick(" more of the rules", " 条规则").to_owned(),
            ),
            (
                missing(Section::Values),
                pick(" of the values", " 个取值").to_owned(),
            ),
            (
                missing(Section::Failing),
                pick(" of the failures", " 个失败").to_owned(),
            ),
            (
                missing(Section::Todos),
                pick(" of the to-dos", " 个事项").to_owned(),
            ),
            (
                missing(Section::Files),
                pick(" of the files", " 个文件").to_owned(),
            ),
        ];
        let counts: String = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count}{what}{}", pick(", ", "、")))
            .collect();
        let unread = if self.is_abridged {
            pick(
                " The chat is so long that its middle was only skimmed.",
                "对话太长，中间部分只读了一部分。",
            )
        } else {
            ""
        };
        format!(
            "\n\n{}{counts}{}{unread}{}{}",
            pick(LEFT_OUT[0], LEFT_OUT[1]),
            pick("most replies and tool output.", "大部分回复和工具输出。"),
            pick(" Source: ", "来源："),
            request.file.replace(char::is_control, " ")
        )
    }
}

fn age(elapsed: SignedDuration, language: Language) -> String {
    let (number, english, chinese) = match elapsed.as_mins() {
        ..2 => return language.pick("just now", "刚刚").to_owned(),
        minutes @ ..120 => (minutes, "minutes", "分钟"),
        minutes @ ..2880 => (minutes / 60, "hours", "小时"),
        minutes => (minutes / 1440, "days", "天"),
    };
    language.pick(
        format!("{number} {english} ago"),
        format!("{number} {chinese}前"),
    )
}
