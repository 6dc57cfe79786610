//! Writes a brief's head and foot: where it is from, how to read it, and what it lacks.

use jiff::SignedDuration;
use rustc_hash::FxHashSet;

use super::page::Page;
use super::page::ground::Ground;
use super::page::offers::Voice;
use super::page::phrase::{LEFT_OUT, OPENING};
use super::request::{BriefRequest, Purpose};
use super::talk::Talk;
use crate::text::script::Language;
use crate::text::{on_one_line, start_of};

/// The grounds whose missing parts the last line counts, with the words after each count.
const COUNTED_GROUNDS: [(Ground, &str, &str); 5] = [
    (Ground::Rule, " of the rules", " 条规则"),
    (Ground::Value, " of the values", " 个取值"),
    (Ground::Failure, " of the failures", " 个失败"),
    (Ground::Todo, " of the to-dos", " 个事项"),
    (Ground::File, " of the files", " 个文件"),
];
/// The head counts against the budget, so a title or a folder is cut to this length.
const MAX_NAME_BYTES: usize = 200;

impl Talk {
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
            "Excerpts are verbatim: “…” is the user, → the assistant, [n] the user's nth message; \
             later ones override earlier.",
            "引文均为原文：“…”是用户的话，→ 是助手的话，[n] 指用户的第 n 条消息；\
             前后冲突时以靠后的为准。",
        ));
        if !self.carried.bullets.is_empty() {
            legend += self.language.pick(
                " [0] and [0.n] are from earlier chats.",
                "[0] 和 [0.n] 来自更早的对话。",
            );
        }
        legend
    }

    /// The last line, which counts what the page leaves out and says where the whole chat is.
    pub(super) fn foot(&self, request: &BriefRequest<'_>, page: &Page<'_>) -> String {
        self.foot_listing(request, &self.list_left_out(page))
    }

    /// The last line of a page that leaves nothing out.
    pub(super) fn shortest_foot(&self, request: &BriefRequest<'_>) -> String {
        self.foot_listing(request, "")
    }

    fn foot_listing(&self, request: &BriefRequest<'_>, left_out: &str) -> String {
        if request.purpose == Purpose::Recap {
            return String::new();
        }
        let language = self.language;
        let mut foot = format!("\n\n{}{left_out}", LEFT_OUT.in_language(language));
        foot += language.pick("tool output.", "工具输出。");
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

    /// Each kind of thing that the page lacks, with a comma after it.
    fn list_left_out(&self, page: &Page<'_>) -> String {
        let language = self.language;
        let comma = language.pick(", ", "、");
        let mut list = String::new();

        let unquoted = self.count_unquoted_turns(page);
        if unquoted > 0 {
            let total = self.user_turns;
            list += &language.pick(
                format!("{unquoted} of {total} user messages{comma}"),
                format!("{unquoted} 条用户消息（共 {total} 条）{comma}"),
            );
        }
        let left_out = || page.left_out().map(|part| &page.offers.parts[part]);
        for (ground, english, chinese) in COUNTED_GROUNDS {
            // A part that only adds to another, as a line of a failure's output does, is not counted.
            let missing = left_out().filter(|part| part.has_claim(ground) && part.needs.is_none());
            let missing = missing.count();
            if missing > 0 {
                list += &format!("{missing}{}{comma}", language.pick(english, chinese));
            }
        }
        if (0..self.sentences.len()).any(|part| page.offers.parts[part].is_talk && !page.has(part))
        {
            list += language.pick("some of what was said, ", "部分对话内容、");
        }
        list
    }

    /// How many of the user's messages the page quotes nothing from, in any section.
    fn count_unquoted_turns(&self, page: &Page<'_>) -> usize {
        let taken = (0..page.offers.parts.len()).filter(|&part| page.has(part));
        let quoted: FxHashSet<usize> = taken
            .map(|part| page.offers.bullet_of(part))
            .filter(|bullet| bullet.voice == Voice::User)
            .filter_map(|bullet| Some(bullet.citation?.turn))
            .collect();
        (1..=self.user_turns)
            .filter(|turn| !quoted.contains(turn))
            .count()
    }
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
