//! The session's commits, pull requests and branch, and the repository as it is now.

use super::files::MAX_FILES;
use crate::views::brief::page::ground::Ground;
use crate::views::brief::page::offers::{Bullet, Offers, Part, Voice};
use crate::views::brief::page::phrase::Phrase;
use crate::views::brief::page::section::Section;
use crate::views::brief::talk::Talk;

/// Only this many of the newest commits are offered.
const MAX_COMMITS: usize = 30;
/// The branch and the pull requests are more urgent than any commit.
const FIRST: f32 = f32::MAX;
const SESSIONS_BRANCH: Phrase = Phrase::new("The session was on branch ", "原对话所在的分支是 ");

/// A working tree as it is now.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repository {
    pub branch: String,
    /// Each with its status letters, as in `M src/main.rs`.
    pub uncommitted: Vec<String>,
}

pub(super) fn offer(talk: &Talk, repository: Option<&Repository>, offers: &mut Offers<'_>) {
    let mut add_line = |text: &str, urgency: f32| {
        let line = talk.redactor.redact(text).replace(char::is_control, " ");
        offers.add_note(Section::Commits, Part::note(line, Ground::Commit, urgency));
    };
    let work = &talk.work;
    for line in talk.carried.texts_in(Section::Commits) {
        if work.branch.is_none() || SESSIONS_BRANCH.strip_from(line).is_none() {
            add_line(line, -1.0);
        }
    }
    let newest = &work.commits[work.commits.len().saturating_sub(MAX_COMMITS)..];
    for (place, commit) in newest.iter().enumerate() {
        match &commit.hash {
            Some(hash) => add_line(&format!("{hash} {}", commit.subject), place as f32),
            None => add_line(&commit.subject, place as f32),
        }
    }
    for url in &work.pull_requests {
        let label = talk.language.pick("Pull request: ", "拉取请求：");
        add_line(&format!("{label}{url}"), FIRST);
    }
    // The next section gives the present branch, so the session's is named only if it is another.
    let present_branch = repository.map(|repository| &repository.branch);
    if let Some(branch) = work
        .branch
        .as_ref()
        .filter(|&branch| Some(branch) != present_branch)
    {
        add_line(
            &format!("{}{branch}", SESSIONS_BRANCH.in_language(talk.language)),
            FIRST,
        );
    }
    if let Some(repository) = repository {
        offer_repository(talk, repository, offers);
    }
}

fn offer_repository(talk: &Talk, repository: &Repository, offers: &mut Offers<'_>) {
    let mut branch = talk.redactor.redact(&repository.branch);
    if talk.work.branch.as_ref() == Some(&repository.branch) {
        branch += talk
            .language
            .pick(", as the session was", "（与原对话相同）");
    }
    let state = match repository.uncommitted.len() {
        0 => talk.language.pick(
            format!("On {branch}, with nothing uncommitted."),
            format!("位于 {branch}，没有未提交的改动。"),
        ),
        count => talk.language.pick(
            format!("On {branch}. Uncommitted files: {count}."),
            format!("位于 {branch}，有 {count} 个文件未提交。"),
        ),
    };
    offers.add_note(
        Section::Repository,
        Part::note(state, Ground::Repository, FIRST),
    );
    let files = repository.uncommitted.iter().take(MAX_FILES);
    let parts = files.map(|file| Part::note(talk.redactor.redact(file), Ground::Repository, 0.0));
    offers.add(Bullet::new(Section::Repository, None, Voice::Listed), parts);
}
