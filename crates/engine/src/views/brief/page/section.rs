//! The headings of a brief: the story in order, and then the state of the work.

use super::phrase::Phrase;
use crate::text::script::Language;

/// One part of a brief, under a heading of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Section {
    /// What was said before the request in hand.
    Story,
    LastRequest,
    /// What was said after the request in hand.
    Since,
    Stopped,
    Rules,
    Values,
    Failing,
    Todos,
    Files,
    Checks,
    Commits,
    Repository,
    Evidence,
}

const HEADINGS: [(Section, Phrase); 13] = [
    (Section::Story, Phrase::new("What happened", "此前的经过")),
    (
        Section::LastRequest,
        Phrase::new("Last request", "最后的请求"),
    ),
    (Section::Since, Phrase::new("Since then", "此后的进展")),
    (
        Section::Stopped,
        Phrase::new("Where work stopped", "停在哪里"),
    ),
    (Section::Rules, Phrase::new("Standing rules", "长期规则")),
    (Section::Values, Phrase::new("Current values", "当前取值")),
    (Section::Failing, Phrase::new("Still failing", "仍然失败")),
    (Section::Todos, Phrase::new("Open to-dos", "未完成的事项")),
    (Section::Files, Phrase::new("Files changed", "改动的文件")),
    (
        Section::Checks,
        Phrase::new("Commands that worked", "可用的命令"),
    ),
    (
        Section::Commits,
        Phrase::new("Commits and branch", "提交与分支"),
    ),
    (
        Section::Repository,
        Phrase::new("Repository now", "仓库现状"),
    ),
    (
        Section::Evidence,
        Phrase::new("Evidence for the task", "与任务相关的记录"),
    ),
];

/// Briefs of the first release have these headings too, and a chat may have begun with one.
const RELEASED_HEADINGS: [(Section, Phrase); 5] = [
    (
        Section::Rules,
        Phrase::new("The user's rules and corrections", "用户的规则与纠正"),
    ),
    (
        Section::Story,
        Phrase::new("Marked as important", "标记为重要"),
    ),
    (Section::Story, Phrase::new("Goal", "目标")),
    (
        Section::Story,
        Phrase::new("Decisions and earlier requests", "决定与此前的请求"),
    ),
    (Section::Story, Phrase::new("Also discussed", "其他讨论")),
];

impl Section {
    /// The heading as it is written, after a blank line.
    pub(crate) fn opening(self, language: Language) -> String {
        let (_, heading) = HEADINGS[self as usize];
        format!("\n\n## {}", heading.in_language(language))
    }

    /// The section that has this heading in either language.
    pub(crate) fn with_heading(heading: &str) -> Option<Self> {
        let mut known = HEADINGS.iter().chain(&RELEASED_HEADINGS);
        let (section, _) = known.find(|(_, words)| words.both().any(|words| words == heading))?;
        Some(*section)
    }
}

#[test]
fn each_section_has_its_own_row() {
    for (place, (section, _)) in HEADINGS.into_iter().enumerate() {
        assert_eq!(section as usize, place);
    }
}
