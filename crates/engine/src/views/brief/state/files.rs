//! The files that a chat changed, by folder, and whether they were committed and checked since.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::source::shell::paths::{joined, relative_to};
use crate::source::work::ChangedFile;
use crate::views::brief::page::ground::Ground;
use crate::views::brief::page::offers::{Bullet, Offers, Part, Voice};
use crate::views::brief::page::phrase::Phrase;
use crate::views::brief::page::section::Section;
use crate::views::brief::talk::Talk;

/// No brief has room for more files than this.
pub(super) const MAX_FILES: usize = 400;
const SEPARATORS: [char; 2] = ['/', '\\'];
const DELETED: Phrase = Phrase::new(" (deleted)", "（已删除）");

/// What the session shows of a file since its last change. The most pressing comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    ChangedSinceCommitAndCheck,
    ChangedSinceCheck,
    ChangedSinceCommit,
    /// The session made no commit, or does not show whether one took the file in.
    Changed,
    Committed,
}

impl Status {
    fn of(talk: &Talk, file: &ChangedFile) -> Self {
        let follows_commit = !talk.work.commits.is_empty() && !file.is_commit_unknown;
        let follows_check =
            !file.is_checked && talk.work.passing.iter().any(|check| check.is_changed_since);
        match (follows_commit, follows_check) {
            _ if file.is_committed => Self::Committed,
            (true, true) => Self::ChangedSinceCommitAndCheck,
            (false, true) => Self::ChangedSinceCheck,
            (true, false) => Self::ChangedSinceCommit,
            (false, false) => Self::Changed,
        }
    }

    fn lead(self) -> Phrase {
        match self {
            Self::ChangedSinceCommitAndCheck => {
                Phrase::new("Not committed or checked: ", "未提交，也未检查: ")
            }
            Self::ChangedSinceCheck => {
                Phrase::new("Since the last passing check: ", "上次检查成功之后: ")
            }
            Self::ChangedSinceCommit => Phrase::new("Not committed: ", "未提交: "),
            Self::Changed => Phrase::new("", ""),
            Self::Committed => Phrase::new("Committed: ", "已提交: "),
        }
    }
}

/// A changed file as a brief lists it.
struct ListedFile {
    status: Status,
    /// It ends with a separator, or is empty.
    folder: String,
    /// The name has a mark after it if the file was deleted.
    name: String,
}

/// A path as a brief shows it: redacted, on one line, and relative to the chat's folder.
pub(super) fn shown_path(talk: &Talk, path: &str) -> String {
    let project = joined("", talk.folder.as_deref().unwrap_or_default());
    let redacted = talk.redactor.redact(&relative_to(&project, path));
    redacted.replace(char::is_control, " ")
}

/// Offers one bullet for each status and folder. The newest files are the last to be left out.
pub(super) fn offer(talk: &Talk, offers: &mut Offers<'_>) {
    let own = talk.work.files.iter().rev().map(|file| listed(talk, file));
    let mut seen = FxHashSet::default();
    let mut bullets: BTreeMap<(Status, String), Vec<Part>> = BTreeMap::new();
    for (newer_files, file) in own.chain(carried_files(talk)).take(MAX_FILES).enumerate() {
        let name = DELETED.both().find_map(|mark| file.name.strip_suffix(mark));
        if seen.insert(format!("{}{}", file.folder, name.unwrap_or(&file.name))) {
            let part = Part::note(file.name, Ground::File, -(newer_files as f32));
            bullets
                .entry((file.status, file.folder))
                .or_default()
                .push(part);
        }
    }
    for ((status, folder), names) in bullets {
        let mut bullet = Bullet::new(Section::Files, None, Voice::Listed);
        bullet.lead = status.lead().in_language(talk.language).to_owned();
        if !folder.is_empty() {
            bullet.lead.extend([&folder, ": "]);
        }
        offers.add(bullet, names);
    }
}

fn listed(talk: &Talk, file: &ChangedFile) -> ListedFile {
    let mut folder = shown_path(talk, &file.path);
    let name_start = folder
        .rfind(SEPARATORS)
        .map_or(0, |separator| separator + 1);
    let mut name = folder.split_off(name_start);
    if file.is_deleted {
        name += DELETED.in_language(talk.language);
    }
    ListedFile {
        status: Status::of(talk, file),
        folder,
        name,
    }
}

/// The files that an earlier brief listed, in bullets such as `Committed: src/: a.rs, b.rs`. What
/// has become of them since is not known.
fn carried_files(talk: &Talk) -> Vec<ListedFile> {
    let mut files = Vec::new();
    for bullet in talk.carried.texts_in(Section::Files) {
        let mut fields = bullet.rsplit(": ");
        let names = fields.next().unwrap_or_default();
        let folder = fields.next().filter(|field| field.ends_with(SEPARATORS));
        files.extend(names.split(", ").map(|name| ListedFile {
            status: Status::Changed,
            folder: folder.unwrap_or_default().to_owned(),
            name: name.to_owned(),
        }));
    }
    files
}
