//! What a task asks about.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::index::TermId;
use crate::text::terms::{is_glyph, terms};
use crate::{Analysis, Language};

/// Words with which people ask for work, whatever it is about.
static ASKING: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    terms(
        "continue resume carry pick left off up summarize summarise summary recap overview please tell give show current currently \
         latest now next step work task conversation chat history context everything far state status value decided \
         继续 接着 总结 概括 一下 目前 当前 现在 最新 工作 任务 对话 历史 下一步 进度 状态 多少 告诉",
    )
    .into_iter()
    .collect()
});

#[derive(Debug)]
pub(crate) struct Task<'a> {
    pub(crate) text: &'a str,
    pub(crate) language: Language,
    pub(crate) words: FxHashSet<String>,
    /// The task's terms that the history holds, each with its weight.
    pub(crate) terms: Vec<(TermId, f32)>,
    pub(crate) scope: Scope,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// It names something that the history holds.
    Focused,
    /// It names nothing in particular, as "continue" does.
    Broad,
    /// It names things, and the history holds none of them.
    Unmatched,
}

impl<'a> Task<'a> {
    pub(crate) fn new(text: &'a str, analysis: &Analysis) -> Self {
        let mut words = FxHashSet::default();
        let (mut found, mut names_something, mut matches) = (Vec::new(), false, false);
        for term in terms(text) {
            if !words.insert(term.clone()) {
                continue;
            }
            let id = analysis.index.id(&term);
            let is_asking = ASKING.contains(&term);
            names_something |= !is_asking;
            matches |= !is_asking && id.is_some();
            found.extend(id.map(|id| (id, if is_asking || is_glyph(&term) { 0.4 } else { 1.0 })));
        }
        let scope = match (matches, names_something) {
            (true, _) => Scope::Focused,
            (false, false) => Scope::Broad,
            (false, true) => Scope::Unmatched,
        };
        Self { text, language: Language::of(text), words, terms: found, scope }
    }
}
