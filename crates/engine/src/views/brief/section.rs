//! The parts of a brief, in the order in which they are read and filled.

use crate::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    LastRequest,
    Stopped,
    Pinned,
    Goal,
    Rules,
    Values,
    Decisions,
    Failing,
    Todos,
    Files,
    Commands,
    Repository,
    Discussion,
    Evidence,
}

/// Each section's headings, and the percentage of the brief that its essentials may take before the
/// later sections have had theirs.
const TABLE: [(Section, &str, &str, usize); 14] = [
    (Section::LastRequest, "Last request", "最后的请求", 16),
    (Section::Stopped, "Where work stopped", "停在哪里", 13),
    (Section::Pinned, "Marked as important", "标记为重要", 0),
    (Section::Goal, "Goal", "目标", 10),
    (
        Section::Rules,
        "The user's rules and corrections",
        "用户的规则与纠正",
        15,
    ),
    (Section::Values, "Current values", "当前取值", 8),
    (
        Section::Decisions,
        "Decisions and earlier requests",
        "决定与此前的请求",
        0,
    ),
    (Section::Failing, "Still failing", "仍然失败", 16),
    (Section::Todos, "Open to-dos", "未完成的事项", 10),
    (Section::Files, "Files changed", "改动的文件", 18),
    (Section::Commands, "Commands that worked", "可用的命令", 3),
    (Section::Repository, "Repository now", "仓库现状", 6),
    (Section::Discussion, "Also discussed", "其他讨论", 0),
    (
        Section::Evidence,
        "Evidence for the task",
        "与任务相关的记录",
        35,
    ),
];

impl Section {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    pub(super) fn heading(self, language: Language) -> &'static str {
        language.pick(TABLE[self as usize].1, TABLE[self as usize].2)
    }

    pub(super) fn with_heading(heading: &str) -> Option<Self> {
        TABLE
            .iter()
            .find(|row| [row.1, row.2].contains(&heading))
            .map(|row| row.0)
    }

    pub(super) fn share(self) -> usize {
        TABLE[self as usize].3
    }

    /// Whether its quotations keep their line breaks.
    pub(super) fn keeps_lines(self) -> bool {
        matches!(self, Self::LastRequest | Self::Stopped | Self::Failing)
    }
}
