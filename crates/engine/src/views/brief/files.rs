//! The files that a chat changed, and the state of its repository.

use super::chat::Chat;
use super::item::{Item, MOST_URGENT, Part, Voice};
use super::{Repository, Section};

/// No brief has room for more files than this.
const MAX_FILES: usize = 400;
const SEPARATORS: [char; 2] = ['/', '\\'];

/// A changed file as a brief lists it.
struct ListedFile {
    /// It ends with a separator, or is empty.
    folder: String,
    /// The name has a mark after it if the file was deleted.
    name: String,
}

impl Chat {
    /// A path as a brief shows it: redacted, on one line, and relative to the chat's folder.
    pub(super) fn shown_path(&self, path: &str) -> String {
        let relative = self
            .folder
            .as_deref()
            .and_then(|folder| path.strip_prefix(folder)?.strip_prefix(SEPARATORS));
        let redacted = self.redactor.redact(relative.unwrap_or(path));
        redacted.replace(char::is_control, " ")
    }

    /// One item for each folder with changed files. The newest are the last to be left out.
    pub(super) fn file_items(&self) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::new();
        for file in self.changed_files().into_iter().chain(self.carried_files()) {
            let item = item_of_folder(&mut items, &file.folder);
            let name = file.name.trim_end_matches(self.deleted_mark());
            let is_listed = item
                .parts
                .iter()
                .any(|part| part.text.trim_end_matches(self.deleted_mark()) == name);
            if !is_listed {
                item.parts
                    .push(Part::new(Voice::Listed, file.name, 4.0).essential());
            }
        }
        items.sort_by(|a, b| a.lead.cmp(&b.lead));
        items
    }

    fn deleted_mark(&self) -> &'static str {
        self.language.pick(" (deleted)", "（已删除）")
    }

    /// The files that this chat changed, newest first, each as its last change left it.
    fn changed_files(&self) -> Vec<ListedFile> {
        let mut files = Vec::new();
        for change in self.state.files.iter().rev().take(MAX_FILES) {
            let mut folder = self.shown_path(&change.path);
            let name_start = folder
                .rfind(SEPARATORS)
                .map_or(0, |separator| separator + 1);
            let mut name = folder.split_off(name_start);
            if change.is_deleted {
                name += self.deleted_mark();
            }
            files.push(ListedFile { folder, name });
        }
        files
    }

    /// The files that an earlier brief listed, in bullets such as `src/: a.rs, b.rs`.
    fn carried_files(&self) -> Vec<ListedFile> {
        let mut files = Vec::new();
        for bullet in self.carried_in(Section::Files) {
            let (folder, names) = bullet.split_once(": ").unwrap_or(("", bullet));
            files.extend(names.split(", ").map(|name| ListedFile {
                folder: folder.to_owned(),
                name: name.to_owned(),
            }));
        }
        files
    }

    pub(super) fn repository_items(&self, repository: &Repository) -> [Item; 2] {
        let branch = self.redactor.redact(&repository.branch);
        let state = match repository.uncommitted.len() {
            0 => self.language.pick(
                format!("On {branch}, with nothing uncommitted."),
                format!("位于 {branch}，没有未提交的改动。"),
            ),
            count => self.language.pick(
                format!("On {branch}. Uncommitted files: {count}."),
                format!("位于 {branch}，有 {count} 个文件未提交。"),
            ),
        };
        let files = repository
            .uncommitted
            .iter()
            .take(MAX_FILES)
            .map(|file| Part::new(Voice::Listed, self.redactor.redact(file), 3.0).essential());
        [
            Item::note(Section::Repository, None, state),
            Item::new(Section::Repository, None, files.collect()),
        ]
    }
}

/// The item that lists a folder's files. A new one is less urgent than those before it.
fn item_of_folder<'a>(items: &'a mut Vec<Item>, folder: &str) -> &'a mut Item {
    let lead = match folder {
        "" => String::new(),
        _ => format!("{folder}: "),
    };
    match items.iter().position(|item| item.lead == lead) {
        Some(known) => &mut items[known],
        None => items.push_mut(Item {
            lead,
            urgency: MOST_URGENT - items.len(),
            ..Item::new(Section::Files, None, Vec::new())
        }),
    }
}
