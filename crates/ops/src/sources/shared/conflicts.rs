//! Marks the entries that two computers have written in place of the same one, so that neither
//! passes for certain until the user has chosen.

use std::collections::{BTreeMap, HashMap};

use tomc_files::vault::shared::is_same_text;
use tomc_store::{Address, Entry, label_key};

use super::contents::NotebookContents;
use crate::{App, Result};

/// Gives each entry its rival, or takes that away, and counts the conflicts. `rivals` has pairs of
/// ids that the folder has shown. If an entry changes, `notebook` is read again.
pub(super) fn mark(
    app: &App,
    address: &Address,
    notebook: &mut NotebookContents,
    rivals: &[(String, String)],
) -> Result<usize> {
    let (changes, conflicts) = find(notebook, rivals);
    if !changes.is_empty() {
        app.change_book(address, false, |book| {
            for (position, rival) in changes {
                if let Some(mut entry) = book.entry(position)? {
                    entry.labels.rival = rival;
                    book.relabel(&entry)?;
                }
            }
            Ok(())
        })?;
        *notebook = NotebookContents::read(app, address)?;
    }
    Ok(conflicts)
}

/// The position of an entry, with the rival that it should have.
type RivalChange = (usize, Option<usize>);

fn find(notebook: &NotebookContents, rivals: &[(String, String)]) -> (Vec<RivalChange>, usize) {
    let entries = &notebook.entries;
    let in_use: BTreeMap<usize, &Entry<'_>> = entries
        .iter()
        .filter(|entry| entry.superseded_by.is_none() && !entry.is_archived)
        .map(|entry| (entry.position, entry))
        .collect();

    let mut pairs = Vec::new();
    let mut last_with_key = HashMap::new();
    for (&position, entry) in &in_use {
        pairs.extend(entry.labels.rival.map(|rival| (position, rival)));
        if let Some(key) = &entry.labels.key
            && let Some(earlier) = last_with_key.insert(label_key(key), position)
        {
            pairs.push((earlier, position));
        }
    }
    let position_of = |id: &String| notebook.known.shared_position(id);
    for (one, other) in rivals {
        pairs.extend(position_of(one).zip(position_of(other)));
    }

    let mut rival_of = HashMap::new();
    let mut conflicts = 0;
    for (one, other) in pairs {
        if let (Some(first), Some(second)) = (in_use.get(&one), in_use.get(&other))
            && !is_same_text(&first.text, &second.text)
            && !(rival_of.contains_key(&one) && rival_of.contains_key(&other))
        {
            rival_of.entry(one).or_insert(other);
            rival_of.entry(other).or_insert(one);
            conflicts += 1;
        }
    }
    let mut changes = Vec::new();
    for entry in entries {
        let rival = rival_of.get(&entry.position).copied();
        if entry.labels.rival != rival {
            changes.push((entry.position, rival));
        }
    }
    (changes, conflicts)
}
