//! The words of a brief's own that a later brief has to read back.

use crate::text::script::Language;

/// Words that we write in either language, and read back in both.
#[derive(Clone, Copy)]
pub(crate) struct Phrase {
    pub(crate) english: &'static str,
    pub(crate) chinese: &'static str,
}

impl Phrase {
    pub(crate) const fn new(english: &'static str, chinese: &'static str) -> Self {
        Self { english, chinese }
    }

    pub(crate) fn in_language(self, language: Language) -> &'static str {
        language.pick(self.english, self.chinese)
    }

    pub(crate) fn both(self) -> impl Iterator<Item = &'static str> {
        [self.english, self.chinese].into_iter()
    }

    /// What follows the phrase, if `text` begins with it in either language.
    pub(crate) fn strip_from(self, text: &str) -> Option<&str> {
        self.both().find_map(|phrase| text.strip_prefix(phrase))
    }
}

/// How a brief's first line begins.
pub(crate) const OPENING: Phrase = Phrase::new("# Handoff from ", "# 交接：来自 ");
/// How a brief's last line begins.
pub(crate) const LEFT_OUT: Phrase = Phrase::new("Left out: ", "未列出：");

// These stand before a quotation that is neither the user's nor one of the assistant's replies.
pub(crate) const PLAN: Phrase = Phrase::new("Approved plan: ", "已批准的计划：");
pub(crate) const PROPOSAL: Phrase = Phrase::new("Plan, not approved: ", "未获批准的计划：");
pub(crate) const SUMMARY: Phrase = Phrase::new("Summary of earlier turns: ", "更早对话的摘要：");
pub(crate) const REPORT: Phrase = Phrase::new("A subagent's report: ", "子代理的报告：");

/// How the remark begins that gives a value's predecessor.
pub(crate) const WAS: Phrase = Phrase::new(" (was ", "（原为 ");
/// How the remark begins that points at a line which may have changed a value.
pub(crate) const DOUBTED: Phrase = Phrase::new(" (uncertain; see ", "（不确定，见 ");

/// This opens each of the assistant's messages within a turn's bullet.
pub(crate) const NEXT_REPLY: &str = "\n  → ";
/// This stands where something was left out of a message.
pub(crate) const GAP: &str = " … ";
