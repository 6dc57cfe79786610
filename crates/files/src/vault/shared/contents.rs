//! Works out what the files of a shared folder say together. The same files give the same answer on
//! every computer, in whatever order they arrived.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use super::records::{
    CHANGES, Change, ENTRIES, Record, SharedEntry, SharedSummary, adopted, deleted_file_text,
    is_same_text, path_of_entry, short_hash,
};

/// The notebook that a shared folder holds.
#[derive(Debug, Default)]
pub struct Contents {
    /// Each has its latest marks. They are in the order of their numbers.
    pub entries: Vec<SharedEntry>,
    pub deleted: HashSet<String>,
    /// The pairs of current entries that were written, on two computers, in place of the same one.
    pub rivals: Vec<(String, String)>,
    /// The oldest comes first.
    pub summaries: Vec<SharedSummary>,
    /// The paths of the files that are not ours, or have not arrived whole.
    pub unreadable: Vec<String>,
    /// The files that must be overwritten, each with its new text.
    pub(super) repairs: BTreeMap<String, String>,
}

/// One file of the folder.
pub(super) struct ReadFile<'a> {
    pub(super) path: &'a str,
    pub(super) modified: Timestamp,
    /// There is none if the file could not be read.
    pub(super) text: Option<String>,
}

/// The files of each kind, with their paths.
#[derive(Default)]
struct Files {
    entries: Vec<(String, SharedEntry)>,
    changes: Vec<(String, Change)>,
    summaries: Vec<(String, SharedSummary)>,
    deleted: HashSet<String>,
}

impl Files {
    fn add(&mut self, file: &ReadFile<'_>) -> Option<()> {
        let mut record = Record::parse(file.text.as_ref()?)?;
        let path = file.path.to_owned();
        if record.is_deleted() {
            self.deleted.extend(record.id().map(str::to_owned));
        } else if path.starts_with(ENTRIES) {
            record.id()?;
            record.fill_in(file.modified);
            let mut entry: SharedEntry = record.fields()?;
            entry.text = Some(record.text).filter(|text| !text.trim().is_empty())?;
            self.entries.push((path, entry));
        } else if path.starts_with(CHANGES) {
            self.changes.push((path, record.fields()?));
        } else {
            let mut summary: SharedSummary = record.fields()?;
            summary.text = record.text;
            self.summaries.push((path, summary));
        }
        Some(())
    }
}

/// That one entry was said to supersede another.
struct Succession {
    time: Timestamp,
    entry: String,
    successor: String,
}

impl Contents {
    pub(super) fn of<'a>(read: impl Iterator<Item = ReadFile<'a>>, newly_deleted: &[&str]) -> Self {
        let mut contents = Self::default();
        let mut files = Files::default();
        for mut file in read {
            let text = file
                .text
                .as_ref()
                .filter(|_| file.path.starts_with(ENTRIES));
            let adoption = text.and_then(|text| adopted(file.path, text));
            file.text = adoption.clone().or(file.text);
            if files.add(&file).is_none() {
                contents.unreadable.push(file.path.to_owned());
            } else if let Some(text) = adoption {
                contents.repairs.insert(file.path.to_owned(), text);
            }
        }
        contents.deleted = files.deleted;
        for &id in newly_deleted {
            if contents.deleted.insert(id.to_owned()) {
                let text = deleted_file_text(Some(id));
                contents.repairs.insert(path_of_entry(id), text);
            }
        }

        let mut entries = contents.one_for_each_id(files.entries);
        let successions = contents.apply_changes(&mut entries, files.changes);
        break_circles(&mut entries, &successions);
        contents.rivals = rivals_among(&entries, &successions);
        contents.take_summaries(files.summaries);
        contents.entries = entries.into_values().collect();
        contents
            .entries
            .sort_by(|a, b| (a.number, a.created, &a.id).cmp(&(b.number, b.created, &b.id)));
        contents
    }

    /// Whether [`SharedFolder::repair`](super::SharedFolder::repair) has anything to write.
    pub fn needs_repair(&self) -> bool {
        !self.repairs.is_empty()
    }

    /// A sync tool keeps both versions of a file that two people have edited, under two names. A
    /// copy with other words becomes an entry of its own.
    fn one_for_each_id(
        &mut self,
        mut files: Vec<(String, SharedEntry)>,
    ) -> HashMap<String, SharedEntry> {
        files.sort_by_key(|(path, entry)| *path != path_of_entry(&entry.id));
        let mut entries = HashMap::<String, SharedEntry>::new();
        for (path, mut entry) in files {
            if let Some(original) = entries.get(&entry.id) {
                if is_same_text(&original.text, &entry.text) {
                    continue;
                }
                let id = format!("{}-{}", entry.id, short_hash(&entry.text));
                entry.copy_of = Some(std::mem::replace(&mut entry.id, id));
                self.repairs.insert(path.clone(), entry.file_text());
            }
            if self.deleted.contains(&entry.id) {
                self.repairs
                    .insert(path, deleted_file_text(Some(&entry.id)));
            } else {
                entries.insert(entry.id.clone(), entry);
            }
        }
        entries
    }

    /// Gives each entry its latest marks. It returns every succession that any file states, the
    /// newest first.
    fn apply_changes(
        &mut self,
        entries: &mut HashMap<String, SharedEntry>,
        mut changes: Vec<(String, Change)>,
    ) -> Vec<Succession> {
        let succession_of = |entry: &SharedEntry, time| {
            let successor = entry.marks.superseded_by.clone()?;
            let entry = entry.id.clone();
            Some(Succession {
                time,
                entry,
                successor,
            })
        };
        let mut successions = Vec::new();
        for entry in entries.values() {
            successions.extend(succession_of(entry, entry.created));
        }
        changes.sort_by_key(|(_, change)| change.time);
        for (path, change) in changes {
            if self.deleted.contains(&change.entry) {
                self.repairs.insert(path, deleted_file_text(None));
            } else if let Some(entry) = entries.get_mut(&change.entry) {
                entry.marks = entry.marks.with(&change.marks);
                entry.changed = Some(change.time);
                if change.marks.contains_key("superseded_by") {
                    successions.extend(succession_of(entry, change.time));
                }
            }
        }
        successions.sort_by_cached_key(|said| Reverse((said.time, said.entry.clone())));
        successions
    }

    fn take_summaries(&mut self, mut summaries: Vec<(String, SharedSummary)>) {
        summaries.sort_by_key(|(_, summary)| summary.time);
        for (path, summary) in summaries {
            if summary.entries.iter().any(|id| self.deleted.contains(id)) {
                self.repairs.insert(path, deleted_file_text(None));
            } else {
                self.summaries.push(summary);
            }
        }
    }
}

/// Two people may each settle a conflict the other way, so that both entries supersede each other.
/// The later choice then holds.
fn break_circles(entries: &mut HashMap<String, SharedEntry>, successions: &[Succession]) {
    let mut held = HashMap::<&str, &str>::new();
    for said in successions {
        let Some(entry) = entries.get_mut(&said.entry) else {
            continue;
        };
        let is_latest = entry.marks.superseded_by.as_ref() == Some(&said.successor);
        if !is_latest || held.contains_key(&*said.entry) {
            continue;
        }
        let mut last = said.successor.as_str();
        while let Some(next) = held.get(last) {
            last = next;
        }
        if last == said.entry {
            entry.marks.superseded_by = None;
            entry.marks.corrected = false;
            entry.marks.replaced = false;
        } else {
            held.insert(&said.entry, &said.successor);
        }
    }
}

fn rivals_among(
    entries: &HashMap<String, SharedEntry>,
    successions: &[Succession],
) -> Vec<(String, String)> {
    let current_form_of = |id: &str| {
        let mut entry = entries.get(id)?;
        while let Some(successor) = &entry.marks.superseded_by {
            entry = entries.get(successor)?;
        }
        Some(entry.id.clone())
    };
    let mut stand_ins = BTreeMap::<&str, Vec<&str>>::new();
    for said in successions {
        let of_entry = stand_ins.entry(&said.entry).or_default();
        of_entry.push(&said.successor);
    }
    for entry in entries.values() {
        if let Some(original) = &entry.copy_of {
            let of_original = stand_ins.entry(original).or_default();
            of_original.extend([original.as_str(), entry.id.as_str()]);
        }
    }
    let mut rivals = Vec::new();
    for ids in stand_ins.into_values().filter(|ids| ids.len() > 1) {
        let current: BTreeSet<String> = ids.into_iter().filter_map(current_form_of).collect();
        let following = current.iter().skip(1).cloned();
        rivals.extend(current.iter().cloned().zip(following));
    }
    rivals
}
