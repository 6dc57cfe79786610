//! Writes a brief's head and foot: where it is from, how to read it, and what it lacks.

use jiff::SignedDuration;
use rustc_hash::FxHashSet;

use super::chat::Chat;
use super::item::Voice;
use super::page::Page;
use super::{BriefRequest, Purpose, Section};
use crate::text::script::Language;
use crate::text::start_of;

/// Words that we write in either language, and read back in both.
#[derive(Clone, Copy)]
pub(super) struct Phrase {
    pub(super) english: &'static str,
    pub(super) chinese: &'static str,
}

impl Phrase {
    pub(super) fn in_language(self, language: Language) -> &'static str {
        language.pick(self.english, self.chinese)
    }

    pub(super) fn both(self) -> impl Iterator<Item = &'static str> {
        [self.english, self.chinese].into_iter()
    }
}

/// How a brief's first line begins.
pub(super) const OPENING: Phrase = Phrase {
    english: "# Handoff from ",
    chinese: "# 交接：来自 ",
};
/// How a brief's last line begins.
pub(super) const LEFT_OUT: Phrase = Phrase {
    english: "Left out: ",
    chinese: "未列出：",
};
/// The sections whose missing essentials the last line counts, with the words after each count.
const COUNTED_SECTIONS: [(Section, &str, &str); 5] = [
    (Section::Rules, " more of the rules", " 条规则"),
    (Section::Values, " of the values", " 个取值"),
    (Section::Failing, " of the failures", " 个失败"),
    (Section::Todos, " of the to-dos", " 个事项"),
    (Section::Files, " of the files", " 个文件"),
];
/// The head counts against the budget, so a title or a folder is cut to this length.
const MAX_NAME_BYTES: usize = 200;

impl Chat {
    pub(super) fn head(&self, request: &BriefRequest<'_>) -> String {
        let legend = self.legend();
        if request.purpose == Purpose::Recap {
            let origin = self.language.pick(
                "From this chat's transcript, as evidence that a summary may have lost. ",
                "以下摘自本次对话的记录，是摘要可能遗漏的证据。",
            );
            return format!("{origin}{legend}");
        }
        let mut head = format!(
            "{}\n{}{legend}",
            self.title_line(request),
            self.instruction(request)
        );
        if let Some(task) = request.task {
            let label = self.language.pick("Next task: ", "接下来的任务：");
            let task = self.redactor.redact(task.trim()).replace('\n', "\n  ");
            head.extend(["\n", label, &task]);
        }
        head
    }

    fn title_line(&self, request: &BriefRequest<'_>) -> String {
        let client = match request.client {
            "" => self.language.pick("another chat", "另一个对话"),
            client => client,
        };
        let mut line = format!("{}{client}", OPENING.in_language(self.language));
        if let Some(title) = &self.title {
            line.extend([": ", &short_name(title)]);
        }
        line
    }

    /// Tells the next assistant to go on, where, and how old the chat is.
    fn instruction(&self, request: &BriefRequest<'_>) -> String {
        let when = request.last_active.strftime("%Y-%m-%d %H:%M UTC");
        let age = age(
            request.now.duration_since(request.last_active),
            self.language,
        );
        let place = match self.folder.as_deref().map(short_name) {
            Some(folder) => self
                .language
                .pick(format!(" in {folder}"), format!("在 {folder} ")),
            None => String::new(),
        };
        match self.language {
            Language::English => format!(
                "Continue this work{place}. The chat was last active {when}, {age}. \
                 This is evidence from it; what I say now comes first. "
            ),
            Language::Chinese => format!(
                "请{place}接着完成这项工作。原对话最后活动于 {when}（{age}）。\
                 以下是其中的证据，以我现在说的为准。"
            ),
        }
    }

    /// Explains the marks by which a brief shows who said what.
    fn legend(&self) -> String {
        let mut legend = String::from(self.language.pick(
            "Quotes are verbatim: “…” is the user, → the assistant, [n] the user's nth message; \
             later ones override earlier.",
            "引文均为原文：“…”是用户的话，→ 是助手的话，[n] 指用户的第 n 条消息；\
             前后冲突时以靠后的为准。",
        ));
        if !self.carried.is_empty() {
            legend += self.language.pick(
                " [0] and [0.n] are from earlier chats.",
                "[0] 和 [0.n] 来自更早的对话。",
            );
        }
        legend
    }

    /// The last line, which counts what the page leaves out and says where the whole chat is.
    pub(super) fn foot(&self, request: &BriefRequest<'_>, page: &Page<'_>) -> String {
        if request.purpose == Purpose::Recap {
            return String::new();
        }
        let language = self.language;
        let comma = language.pick(", ", "、");
        let mut foot = format!("\n\n{}", LEFT_OUT.in_language(language));

        let total = self.user_turns;
        let unquoted = total.saturating_sub(count_quoted_turns(page));
        if unquoted > 0 {
            foot += &language.pick(
                format!("{unquoted} of {total} user messages{comma}"),
                format!("{unquoted} 条用户消息（共 {total} 条）{comma}"),
            );
        }
        for (section, english, chinese) in COUNTED_SECTIONS {
            let missing = count_missing_essentials(page, section);
            if missing > 0 {
                foot += &format!("{missing}{}{comma}", language.pick(english, chinese));
            }
        }
        foot += language.pick("most replies and tool output.", "大部分回复和工具输出。");
        if self.is_abridged {
            foot += language.pick(
                " The chat is so long that its middle was only skimmed.",
                "对话太长，中间部分只读了一部分。",
            );
        }
        foot += language.pick(" Source: ", "来源：");
        foot += &request.file.replace(char::is_control, " ");
        foot
    }
}

/// How many of the user's messages the page quotes from.
fn count_quoted_turns(page: &Page<'_>) -> usize {
    let turns: FxHashSet<usize> = page
        .ids()
        .filter(|&id| page.part(id).voice == Voice::User && page.has(id))
        .filter_map(|id| page.items()[id.item].turn)
        .collect();
    turns.len()
}

/// How many essential parts of a section are left out, not counting those that only add to another.
fn count_missing_essentials(page: &Page<'_>, section: Section) -> usize {
    page.ids()
        .filter(|id| page.items()[id.item].section == section)
        .filter(|&id| page.part(id).is_essential && page.part(id).needs.is_none() && !page.has(id))
        .count()
}

/// The text with each run of white space, line breaks included, as one space.
pub(super) fn on_one_line(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ")
}

fn short_name(name: &str) -> String {
    start_of(&on_one_line(name), MAX_NAME_BYTES).into_owned()
}

/// How long ago something was, in the largest unit of which at least two have passed.
fn age(elapsed: SignedDuration, language: Language) -> String {
    let minutes = elapsed.as_mins();
    let hours = minutes / 60;
    let days = hours / 24;
    let (number, english, chinese) = if days >= 2 {
        (days, "days", "天")
    } else if hours >= 2 {
        (hours, "hours", "小时")
    } else if minutes >= 2 {
        (minutes, "minutes", "分钟")
    } else {
        return language.pick("just now", "刚刚").to_owned();
    };
    language.pick(
        format!("{number} {english} ago"),
        format!("{number} {chinese}前"),
    )
}
