//! The parts of a brief, in the order in which they are read and filled.

use crate::text::script::Language;

/// One part of a brief, under a heading of its own.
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

const ALL: [Section; 14] = [
    Section::LastRequest,
    Section::Stopped,
    Section::Pinned,
    Section::Goal,
    Section::Rules,
    Section::Values,
    Section::Decisions,
    Section::Failing,
    Section::Todos,
    Section::Files,
    Section::Commands,
    Section::Repository,
    Section::Discussion,
    Section::Evidence,
];

impl Section {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        ALL.into_iter()
    }

    pub(super) fn heading(self, language: Language) -> &'static str {
        let (english, chinese) = match self {
            Self::LastRequest => ("Last request", "最后的请求"),
            Self::Stopped => ("Where work stopped", "停在哪里"),
            Self::Pinned => ("Marked as important", "标记为重要"),
            Self::Goal => ("Goal", "目标"),
            Self::Rules => ("The user's rules and corrections", "用户的规则与纠正"),
            Self::Values => ("Current values", "当前取值"),
            Self::Decisions => ("Decisions and earlier requests", "决定与此前的请求"),
            Self::Failing => ("Still failing", "仍然失败"),
            Self::Todos => ("Open to-dos", "未完成的事项"),
            Self::Files => ("Files changed", "改动的文件"),
            Self::Commands => ("Commands that worked", "可用的命令"),
            Self::Repository => ("Repository now", "仓库现状"),
            Self::Discussion => ("Also discussed", "其他讨论"),
            Self::Evidence => ("Evidence for the task", "与任务相关的记录"),
        };
        language.pick(english, chinese)
    }

    /// The heading as it is written, after a blank line.
    pub(super) fn opening(self, language: Language) -> String {
        format!("\n\n## {}", self.heading(language))
    }

    /// The section that has this heading in either language.
    pub(super) fn with_heading(heading: &str) -> Option<Self> {
        Self::all().find(|section| {
            section.heading(Language::English) == heading
                || section.heading(Language::Chinese) == heading
        })
    }

    /// How much of the brief its essentials may take before the later sections have had theirs.
    pub(super) fn share_percent(self) -> usize {
        match self {
            Self::LastRequest => 16,
            Self::Stopped => 13,
            Self::Goal => 10,
            Self::Rules => 15,
            Self::Values => 8,
            Self::Failing => 16,
            Self::Todos => 10,
            Self::Files => 18,
            Self::Commands => 3,
            Self::Repository => 6,
            Self::Evidence => 35,
            Self::Pinned | Self::Decisions | Self::Discussion => 0,
        }
    }

    /// Whether its quotations keep their line breaks.
    pub(super) fn keeps_lines(self) -> bool {
        matches!(self, Self::LastRequest | Self::Stopped | Self::Failing)
    }
}
