//! How entries and notebooks look.

use tomc_ops::Query;
use tomc_ops::notes::entries::Reading;
use tomc_ops::notes::list::Notebook;
use tomc_ops::search::cards::{EntryCard, EntryStatus};

use super::{Line, Tone, ago, columns, markup};

/// Each entry's facts, with its text below them.
pub(crate) fn entries(cards: &[EntryCard], query: Option<&Query>) -> Vec<Line> {
    let blocks: Vec<Vec<Line>> = cards.iter().map(|card| entry(card, query)).collect();
    blocks.join(&Line::default())
}

/// The text is indented, so that none of its lines can pass for an entry.
fn entry(card: &EntryCard, query: Option<&Query>) -> Vec<Line> {
    let mut lines = vec![facts_of(card, query)];
    for line in markup::lines_of(card.text.trim()) {
        lines.push(line.highlighted(query).indented(2));
    }
    lines
}

fn facts_of(card: &EntryCard, query: Option<&Query>) -> Line {
    let mut facts = vec![Line::faint(&card.date)];
    facts.extend(card.notebook.iter().map(Line::faint));
    facts.extend(name_of(card).map(|name| Line::new(name, Tone::Strong).highlighted(query)));
    facts.extend(status_of(card));
    facts.extend(card.speaker.iter().map(Line::faint));
    facts.extend(card.category.iter().map(Line::faint));
    let tags = card.tags.iter().flatten();
    facts.extend(tags.map(|tag| Line::faint(format!("#{tag}")).highlighted(query)));
    if card.title.is_none() && card.file != card.key {
        facts.extend(card.file.iter().map(Line::faint));
    }
    let number = Line::new(format!("#{}", card.id), Tone::Accent).hanging_here();
    let add = |line: Line, fact: Line| line.with("  ", Tone::Plain).then(fact);
    facts.into_iter().fold(number, add)
}

/// The path and heading of a vault's section, or else the entry's key.
pub(crate) fn name_of(card: &EntryCard) -> Option<String> {
    match (page_of(card), &card.heading) {
        (Some(path), Some(heading)) => Some(format!("{path}#{heading}")),
        (Some(path), None) => Some(path.to_owned()),
        (None, _) => card.key.clone(),
    }
}

/// The path of the vault's page that an entry is a section of. Only a page has a title.
pub(crate) fn page_of(card: &EntryCard) -> Option<&str> {
    card.title.as_ref().and(card.file.as_deref())
}

/// Nothing for an ordinary current entry.
pub(crate) fn status_of(card: &EntryCard) -> Option<Line> {
    let changed = card.changed.as_deref();
    let (status, tone) = match (card.status, changed) {
        (EntryStatus::Current, _) if card.pinned => (text!(display.pinned), Tone::Good),
        (EntryStatus::Current, _) => return None,
        (EntryStatus::Archived, _) => (text!(display.archived), Tone::Faint),
        (EntryStatus::Uncertain, None) => (text!(display.uncertain), Tone::Warning),
        (EntryStatus::Uncertain, Some(key)) => (text!(display.uncertain_value, key), Tone::Warning),
        (EntryStatus::Outdated, Some(key)) => (text!(display.old_value, key), Tone::Bad),
        (EntryStatus::Outdated | EntryStatus::Superseded, _) => (text!(display.old), Tone::Bad),
    };
    let status = match card.replaced_by {
        Some(later) => text!(display.see_entry, status, entry = format!("#{later}")),
        None => status,
    };
    Some(Line::new(status, tone))
}

/// One entry whole, with its page's links and its history; or else the lines of a range.
pub(crate) fn reading(reading: &Reading, query: Option<&Query>) -> Vec<Line> {
    let Some(card) = &reading.entry else {
        return markup::lines_of(reading.memory.as_deref().unwrap_or_default());
    };
    let mut lines = entry(card, query);
    if let Some(page) = &reading.page {
        let lists = [
            (text!(display.properties), &page.properties),
            (text!(display.outline), &page.outline),
            (text!(display.links), &page.links),
            (text!(display.backlinks), &page.backlinks),
        ];
        let rows = lists
            .into_iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(name, list)| vec![Line::faint(name), Line::plain(list.join(", "))]);
        lines.push(Line::default());
        lines.extend(columns(rows.collect()));
    }
    if !reading.history.is_empty() {
        lines.push(Line::default());
        lines.push(Line::new(text!(display.history), Tone::Heading));
        lines.extend(entries(&reading.history, query));
    }
    lines
}

pub(crate) fn notebooks(notebooks: &[Notebook]) -> Vec<Line> {
    let row = |notebook: &Notebook| {
        vec![
            Line::new(&notebook.name, Tone::Strong),
            size_of(notebook),
            Line::faint(ago(&notebook.updated)),
            state_of(notebook),
            Line::faint(place_of(notebook).unwrap_or_default()),
        ]
    };
    columns(notebooks.iter().map(row).collect())
}

pub(crate) fn size_of(notebook: &Notebook) -> Line {
    Line::plain(text!(display.entries, count = notebook.entries)).right_aligned()
}

/// What sets a notebook apart from an ordinary one.
pub(crate) fn state_of(notebook: &Notebook) -> Line {
    if notebook.offline {
        Line::new(text!(display.offline), Tone::Bad)
    } else if notebook.folder.is_some() {
        Line::new(text!(display.vault), Tone::Accent)
    } else if notebook.shared.is_some() {
        Line::new(text!(display.shared), Tone::Accent)
    } else if notebook.encrypted {
        Line::new(text!(display.encrypted), Tone::Good)
    } else {
        Line::default()
    }
}

/// The folder of a vault, or of the project that uses the notebook.
pub(crate) fn place_of(notebook: &Notebook) -> Option<&str> {
    let project = notebook.project.as_deref();
    let project = project.map(|folder| folder.trim_end_matches(".git"));
    notebook.folder.as_deref().or(project)
}
