//! How far the work got: where it stopped, what fails, what is open, and what was changed and run.

use rustc_hash::FxHashSet;

use super::chat::{Chat, Exchange};
use super::page::{Item, Part, Voice};
use super::requests::quoted;
use super::{Repository, Section};
use crate::read::intent::{is_narration, is_question, leaves_open, substance};
use crate::source::output::is_from_tests;
use crate::source::shell::{Check, Invocation, invocations};
use crate::text::start_of;
use crate::{Action, FileChange, Outcome, Step, TodoState};

const MAX_COMMAND_BYTES: usize = 240;
const MAX_FAILURES: usize = 6;
const MAX_COMMANDS: usize = 5;
const MAX_FILES: usize = 400;
/// A failed chore, unlike a failed check, is forgotten after this many of the user's messages, or of later runs.
const CHORE_TURNS: usize = 2;
const CHORE_RUNS: usize = 10;
/// The assistant's loose ends are looked for in this many of its last replies.
const RECENT_REPLIES: usize = 6;

impl Chat {
    pub(super) fn progress_items(&self) -> Vec<Item> {
        let runs = self.runs();
        [
            self.stop(),
            self.failures(&runs),
            self.todos(),
            self.files(),
            self.commands(&runs),
        ]
        .concat()
    }

    /// A command on one line, redacted before it is cut so that no part of a secret is left.
    fn code(&self, command: &str) -> String {
        let command = self.redactor.redact(command.trim());
        let first_line = command.lines().next().unwrap_or_default();
        let shown = start_of(first_line, MAX_COMMAND_BYTES);
        format!(
            "`{shown}{}`",
            if first_line.len() < command.len() && !shown.ends_with('…') {
                " …"
            } else {
                ""
            }
        )
    }

    fn stop(&self) -> Vec<Item> {
        let pick = |english, chinese| self.language.pick(english, chinese);
        let note = |text: String| Item {
            urgency: usize::MAX,
            ..Item::note(Section::Stopped, None, text)
        };
        let mut items = Vec::new();
        let last = self.exchanges.last();
        // What was said before a new request was worked on no longer tells where things stand.
        let is_new_work = |exchange: &Exchange| {
            exchange.calls > 0 && substance(&start_of(self.text_of(exchange.request), 600)) >= 2
        };
        let answered = self
            .exchanges
            .iter()
            .rfind(|exchange| !exchange.replies.is_empty() || is_new_work(exchange));
        let answered = answered.filter(|exchange| !exchange.replies.is_empty());
        let tail = &self.work[self.work_before_last_word..];

        items.extend(self.is_all_talk().then(|| self.latest_code()).flatten());
        if let Some(exchange) = answered {
            let (&reply, earlier) = exchange.replies.split_last().unwrap_or((&0, &[]));
            // In mid-task the last word is a passing remark, and those before it say more.
            if substance(self.text_of(reply)) < 25 {
                let remarks =
                    earlier
                        .iter()
                        .rev()
                        .take(3)
                        .zip([5.4, 4.6, 3.8])
                        .map(|(&remark, worth)| {
                            let sentences = self.sentences_of(remark);
                            let telling = sentences.iter().filter(|said| {
                                said.is_prose
                                    && !is_narration(said.text)
                                    && substance(said.text) >= 3
                            });
                            let parts = telling
                                .take(2)
                                .map(|sentence| quoted(Voice::Assistant, sentence, worth));
                            Item::new(Section::Stopped, Some(exchange.turn), parts.collect())
                        });
                items.extend(remarks.collect::<Vec<_>>().into_iter().rev());
            }
            items.push(Item::new(
                Section::Stopped,
                Some(exchange.turn),
                self.last_word(reply),
            ));
        }
        if last.is_some_and(|last| last.replies.is_empty() && last.calls == 0) {
            items.push(note(
                pick(
                    "The last request has had no reply.",
                    "最后的请求还没有得到回复。",
                )
                .to_owned(),
            ));
        }
        let mut calls = tail.iter().filter_map(|(_, step)| {
            if let Step::Call(action, outcome) = step {
                Some((action, outcome))
            } else {
                None
            }
        });
        if let Some((action, outcome)) = calls.next_back() {
            let what = match action {
                Action::Run(command) => self.code(command),
                Action::Change(files) => {
                    let paths: Vec<String> = files
                        .iter()
                        .take(3)
                        .map(|file| self.shown_path(&file.path))
                        .collect();
                    format!("{}{}", pick("an edit of ", "编辑 "), paths.join(", "))
                }
                Action::Use(tool) => self.code(tool),
            };
            let how = match outcome {
                Outcome::Unknown => {
                    pick("Last call, outcome unknown: ", "最后一次调用，结果未知：")
                }
                Outcome::Succeeded => {
                    pick("Last call, which succeeded: ", "最后一次调用，已成功：")
                }
                Outcome::Failed(_) => pick("Last call, which failed: ", "最后一次调用，失败了："),
                Outcome::Declined => {
                    pick("Last call, which was refused: ", "最后一次调用，被拒绝：")
                }
            };
            items.push(note(format!("{how}{what}")));
        }
        match tail
            .iter()
            .map(|(_, step)| step)
            .rfind(|step| **step != Step::Interrupted)
        {
            Some(Step::Limit(notice)) => {
                let notice = self
                    .redactor
                    .redact(notice.lines().next().unwrap_or_default());
                let first = crate::text::sentences::sentences(&notice)
                    .next()
                    .unwrap_or_default();
                items.push(note(format!(
                    "{}{}",
                    pick("Stopped by a usage limit: ", "因用量限制而中断："),
                    start_of(first, 160)
                )));
            }
            _ if tail
                .last()
                .is_some_and(|(_, step)| *step == Step::Interrupted) =>
            {
                items.push(note(
                    pick("The user interrupted it.", "用户中断了这一轮。").to_owned(),
                ));
            }
            _ => {}
        }
        items
    }

    /// In a chat with no files, the work itself is the newest code, which may lie before the last reply.
    fn latest_code(&self) -> Option<Item> {
        let replies = self
            .exchanges
            .iter()
            .rev()
            .flat_map(|exchange| exchange.replies.iter().rev())
            .take(RECENT_REPLIES);
        let (age, &reply) = replies
            .enumerate()
            .find(|(_, reply)| self.text_of(**reply).contains("```"))?;
        let blocks = self.text_of(reply).split("```").skip(1).step_by(2);
        let code = blocks
            .max_by_key(|block| block.len())
            .filter(|_| age > 0)?
            .trim_end()
            .replace('\n', "\n  ");
        Some(Item::new(
            Section::Stopped,
            Some(self.turns[reply]),
            vec![Part::new(
                Voice::Assistant,
                format!("```{code}\n  ```"),
                9.0,
            )],
        ))
    }

    /// The last reply: its opening and its close first, since those hold the result and the next step.
    fn last_word(&self, reply: usize) -> Vec<Part> {
        let sentences = self.sentences_of(reply);
        let count = sentences.len();
        let parts = sentences.iter().map(|sentence| {
            let is_end = sentence.place < 3 || sentence.place + 1 == count;
            let worth = match substance(sentence.text) {
                _ if count <= 14 => 6.0,
                _ if !sentence.is_prose => 2.5,
                0 => 0.0,
                1..4 => 2.0,
                _ => 6.0 - (sentence.place as f32 * 0.05).min(3.0),
            };
            Part {
                is_essential: worth > 0.0 && is_end,
                ..quoted(Voice::Assistant, sentence, worth)
            }
        });
        parts.collect()
    }

    /// The commands that ran, oldest first; those that an earlier brief named stand before the rest.
    fn runs(&self) -> Vec<Run<'_>> {
        let carried = self.carried.iter().filter_map(|(section, bullet)| {
            let (line, error) = bullet.split_once('\n').unwrap_or((bullet, ""));
            let command = &line[line.find('`')? + 1..line.rfind('`')?.max(line.find('`')? + 1)];
            match section {
                Section::Failing => Some((0, command, Some(error))),
                Section::Commands => Some((0, command, None)),
                _ => None,
            }
        });
        let mut carried: Vec<_> = carried.collect();
        carried.sort_by_key(|(.., error)| error.is_some());
        let own = self.work.iter().filter_map(|(turn, step)| match step {
            Step::Call(Action::Run(command), Outcome::Failed(error)) => {
                Some((*turn, command.as_str(), Some(error.as_str())))
            }
            Step::Call(Action::Run(command), Outcome::Succeeded) => {
                Some((*turn, command.as_str(), None))
            }
            _ => None,
        });
        let runs = carried.into_iter().chain(own);
        let runs = runs.map(|(turn, command, error)| Run {
            turn,
            command,
            programs: invocations(command),
            error,
        });
        runs.filter(|run| !run.programs.is_empty()).collect()
    }

    fn failures(&self, runs: &[Run<'_>]) -> Vec<Item> {
        let mut items = Vec::new();
        // What has run since: a pass settles an older failure, and a newer failure stands for it.
        let mut since: Vec<&Invocation> = Vec::new();
        for (later_runs, run) in runs.iter().rev().enumerate() {
            let checks: Vec<&Invocation> = run
                .programs
                .iter()
                .filter(|program| program.check.is_some())
                .collect();
            let is_check = !checks.is_empty();
            let are_tests = |program: &&Invocation| program.check == Some(Check::Test);
            let blames_tests = run.error.is_some_and(is_from_tests) && checks.iter().any(are_tests);
            let checks: Vec<_> = checks
                .into_iter()
                .filter(|program| !blames_tests || are_tests(program))
                .collect();
            let culprits = if is_check {
                checks
            } else {
                run.programs.iter().collect()
            };
            let is_settled = || {
                culprits
                    .iter()
                    .all(|failed| since.iter().any(|later| later.covers(failed)))
            };
            let is_recent =
                is_check || (run.turn + CHORE_TURNS > self.user_turns && later_runs < CHORE_RUNS);
            if let Some(error) = run
                .error
                .filter(|_| is_recent && items.len() < MAX_FAILURES && !is_settled())
            {
                let command = self.code(run.command) + self.language.pick(" failed:", " 失败：");
                let mut parts = vec![Part::new(Voice::Plain, command, 9.0).essential()];
                parts.extend(
                    self.redactor
                        .redact(error)
                        .lines()
                        .zip(1..)
                        .map(|(line, place)| Part {
                            place,
                            starts_line: true,
                            needs: Some(0),
                            is_essential: place <= 3,
                            ..Part::new(Voice::Plain, line.trim(), 6.0)
                        }),
                );
                let urgency = MAX_FAILURES - items.len();
                items.push(Item {
                    urgency,
                    ..Item::new(Section::Failing, Some(run.turn), parts)
                });
            }
            for program in &run.programs {
                if !since.contains(&program) {
                    since.push(program);
                }
            }
        }
        items.reverse();
        items
    }

    fn commands(&self, runs: &[Run<'_>]) -> Vec<Item> {
        let (mut seen, mut items) = (FxHashSet::default(), Vec::new());
        for run in runs.iter().rev() {
            let check = run.programs.iter().find(|program| program.check.is_some());
            let is_plain =
                run.command.len() <= MAX_COMMAND_BYTES && !run.command.trim().contains('\n');
            // The newest run of a check decides, so that one which now fails is not listed.
            if check.is_some_and(|check| is_plain && seen.insert(check.name)) && run.error.is_none()
            {
                let part = Part::new(
                    Voice::Plain,
                    self.code(run.command),
                    4.5 - 0.5 * items.len() as f32,
                );
                items.push(Item::new(
                    Section::Commands,
                    Some(run.turn),
                    vec![Part {
                        is_essential: items.len() < 2,
                        ..part
                    }],
                ));
            }
        }
        items.truncate(MAX_COMMANDS);
        items.reverse();
        items
    }

    fn todos(&self) -> Vec<Item> {
        let list = self.work.iter().rev().find_map(|(turn, step)| {
            if let Step::Todos(list) = step {
                Some((*turn, list))
            } else {
                None
            }
        });
        let mut items: Vec<Item> = match list {
            Some((turn, list)) => {
                let open = list
                    .iter()
                    .filter(|todo| todo.state != TodoState::Closed)
                    .map(|todo| {
                        let text = self
                            .redactor
                            .redact(&todo.text)
                            .split_whitespace()
                            .collect::<Vec<_>>()
                            .join(" ");
                        let mark = if todo.state == TodoState::Started {
                            self.language.pick(" (started)", "（已开始）")
                        } else {
                            ""
                        };
                        Item::note(
                            Section::Todos,
                            Some(turn),
                            format!("{}{mark}", start_of(&text, 400)),
                        )
                    });
                open.collect()
            }
            None => {
                let carried = self
                    .carried
                    .iter()
                    .filter(|(section, _)| *section == Section::Todos);
                carried
                    .map(|(_, bullet)| Item::note(Section::Todos, Some(0), bullet))
                    .collect()
            }
        };

        let replies = self
            .exchanges
            .iter()
            .rev()
            .take(3)
            .flat_map(|exchange| exchange.replies.iter().rev());
        // The very last reply has a section of its own.
        for &reply in replies.take(RECENT_REPLIES).skip(1) {
            let sentences = self.sentences_of(reply);
            let open = sentences
                .iter()
                .filter(|said| said.is_prose && leaves_open(said.text) && !is_question(said.text));
            let parts = open
                .take(2)
                .map(|sentence| quoted(Voice::Assistant, sentence, 6.5));
            items.push(Item::new(
                Section::Todos,
                Some(self.turns[reply]),
                parts.collect(),
            ));
        }
        items
    }

    fn shown_path(&self, path: &str) -> String {
        let within = self
            .folder
            .as_deref()
            .and_then(|folder| path.strip_prefix(folder)?.strip_prefix(['/', '\\']));
        self.redactor
            .redact(within.unwrap_or(path))
            .replace(char::is_control, " ")
    }

    /// The changed files by folder; the newest are the last to be left out.
    fn files(&self) -> Vec<Item> {
        let deleted = self.language.pick(" (deleted)", "（已删除）");
        let changes = self.work.iter().rev().flat_map(|(_, step)| match step {
            Step::Call(Action::Change(files), Outcome::Succeeded | Outcome::Unknown) => {
                files.as_slice()
            }
            _ => &[],
        });
        let mut seen = FxHashSet::default();
        let own = changes
            .filter(|file| seen.insert(&file.path))
            .take(MAX_FILES)
            .map(|FileChange { path, is_deleted }| {
                let path = self.shown_path(path);
                let (folder, name) = path.split_at(path.rfind(['/', '\\']).map_or(0, |at| at + 1));
                (
                    folder.to_owned(),
                    format!("{name}{}", if *is_deleted { deleted } else { "" }),
                )
            });
        let carried = self
            .carried
            .iter()
            .filter(|(section, _)| *section == Section::Files)
            .flat_map(|(_, bullet)| {
                let (folder, names) = bullet.split_once(": ").unwrap_or(("", bullet));
                names
                    .split(", ")
                    .map(move |name| (folder.to_owned(), name.to_owned()))
            });

        let mut items: Vec<Item> = Vec::new();
        for (folder, name) in own.chain(carried) {
            let lead = if folder.is_empty() {
                folder
            } else {
                format!("{folder}: ")
            };
            let at = items
                .iter()
                .position(|item| item.lead == lead)
                .unwrap_or_else(|| {
                    items.push(Item {
                        lead,
                        urgency: usize::MAX - items.len(),
                        ..Item::new(Section::Files, None, Vec::new())
                    });
                    items.len() - 1
                });
            if items[at]
                .parts
                .iter()
                .all(|part| part.text.trim_end_matches(deleted) != name.trim_end_matches(deleted))
            {
                items[at]
                    .parts
                    .push(Part::new(Voice::Listed, name, 4.0).essential());
            }
        }
        items.sort_by(|a, b| a.lead.cmp(&b.lead));
        items
    }

    pub(super) fn repository_items(
        &self,
        Repository {
            branch,
            uncommitted,
        }: &Repository,
    ) -> Vec<Item> {
        let (branch, count) = (self.redactor.redact(branch), uncommitted.len());
        let state = match count {
            0 => self.language.pick(
                format!("On {branch}, with nothing uncommitted."),
                format!("位于 {branch}，没有未提交的改动。"),
            ),
            _ => self.language.pick(
                format!("On {branch}. Uncommitted files: {count}."),
                format!("位于 {branch}，有 {count} 个文件未提交。"),
            ),
        };
        let files = uncommitted
            .iter()
            .take(MAX_FILES)
            .map(|file| Part::new(Voice::Listed, self.redactor.redact(file), 3.0).essential());
        vec![
            Item::note(Section::Repository, None, state),
            Item::new(Section::Repository, None, files.collect()),
        ]
    }
}

struct Run<'a> {
    turn: usize,
    command: &'a str,
    programs: Vec<Invocation<'a>>,
    /// What it printed, if it failed.
    error: Option<&'a str>,
}
