//! Finds what a review lists.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use tomc_engine::notes::{near_duplicates, paraphrases};
use tomc_files::vault::{About, link_key, walk};
use tomc_store::{Book, Entry};

use crate::core::notebooks::Outcome;
use crate::core::wording::one_line;
use crate::notes::review::{Concern, ReviewItem};
use crate::notes::vault_writing::is_raw;
use crate::search::standing::Verdicts;
use crate::sources::vault::pages::{Indexed, LinkTargets};

const STALE_DAYS: i64 = 365;
/// Values are compared in this much of the newest text.
const REPLAYED_BYTES: usize = 16 << 20;
/// More files than this that are left out for one reason are one item, so that they do not bury the other items.
const MAX_LEFT_OUT_ITEMS: usize = 5;

struct Findings<'a> {
    book: &'a Book<'a>,
    items: Vec<ReviewItem>,
    stale_before: Date,
}

impl Findings<'_> {
    fn add(&mut self, kind: Concern, entry: &str, other: &str, detail: &str) {
        let id = self
            .book
            .item_id(&format!("{kind:?}\n{entry}\n{other}\n{detail}"));
        self.add_with_id(id, kind, entry, other, detail);
    }

    fn add_with_id(&mut self, id: String, kind: Concern, entry: &str, other: &str, detail: &str) {
        self.items.push(ReviewItem {
            kind,
            entry: entry.to_owned(),
            other: one_line(other, 200),
            detail: one_line(detail, 120),
            id,
            notebook: self.book.notebook.name.clone(),
        });
    }

    fn name_of(&self, entry: &Entry<'_>) -> String {
        entry
            .labels
            .file
            .clone()
            .filter(|_| self.book.notebook.folder.is_some())
            .unwrap_or_else(|| format!("#{}", entry.position))
    }

    fn compare(&mut self, current: &[Entry<'_>]) -> Outcome<()> {
        let mut bytes = 0;
        let replayed = &current[current
            .iter()
            .rposition(|entry| (bytes += entry.text.len(), bytes > REPLAYED_BYTES).1)
            .map_or(0, |at| at + 1)..];
        let by_position: HashMap<usize, &Entry<'_>> = replayed
            .iter()
            .map(|entry| (entry.position, entry))
            .collect();
        for value in Verdicts::of(replayed).values {
            let rival = value
                .replaced
                .last()
                .filter(|_| !value.is_settled)
                .map(|(old, at)| (*at, format!("{} = {}, or {old}", value.key, value.value)));
            let doubt = value
                .doubts
                .last()
                .map(|&at| (at, format!("{} = {}", value.key, value.value)));
            for (other, detail) in rival.into_iter().chain(doubt) {
                let (own, other) = (
                    self.name_of(by_position[&value.note]),
                    self.name_of(by_position[&other]),
                );
                if own != other {
                    self.add(Concern::Conflict, &own, &other, &detail);
                }
            }
        }
        let is_same_page = |a: &Entry<'_>, b: &Entry<'_>| {
            a.labels.is_of_page() && a.labels.page() == b.labels.page()
        };
        let notes: Vec<&[Entry<'_>]> = current
            .chunk_by(is_same_page)
            .filter(|note| {
                note[0].role.is_none()
                    && !matches!(note[0].category.as_deref(), Some("evidence" | "source"))
            })
            .collect();
        let starts: Vec<String> = notes
            .iter()
            .map(|note| {
                note.iter()
                    .flat_map(|entry| entry.text.chars().chain(['\n']))
                    .take(2000)
                    .collect()
            })
            .collect();
        let mut vectors = vec![Vec::new(); notes.len()];
        self.book.scan_vectors(|position, pieces| {
            let at = notes.partition_point(|note| note[note.len() - 1].position < position);
            if notes
                .get(at)
                .is_some_and(|note| note.iter().any(|entry| entry.position == position))
            {
                vectors[at].extend(pieces);
            }
        })?;
        let twins = paraphrases(&vectors)
            .into_iter()
            .chain(near_duplicates(starts.iter().map(String::as_str)));
        for (new, old) in twins
            .map(|(old, new)| (new, old))
            .collect::<HashMap<_, _>>()
        {
            self.add(
                Concern::NearDuplicate,
                &self.name_of(&notes[new][0]),
                &self.name_of(&notes[old][0]),
                &starts[new],
            );
        }
        Ok(())
    }

    fn check_entries(&mut self, entries: &[Entry<'_>]) -> Outcome<()> {
        for entry in entries.iter().filter(|entry| !entry.is_archived) {
            let name = self.name_of(entry);
            if let Some(successor) = entry.superseded_by {
                if self.book.entry(successor)?.is_none() {
                    self.add(Concern::BrokenSupersession, &name, "", &entry.text);
                }
                continue;
            }
            let written = Some(&entry.text)
                .filter(|text| text.contains("[["))
                .map(|text| tomc_files::vault::read_markdown("", text).about.links)
                .unwrap_or_default();
            let imported = entry
                .labels
                .extra
                .get("links")
                .and_then(|links| links.as_str())
                .unwrap_or_default()
                .split_whitespace()
                .filter(|link| !link.contains(':'));
            for link in written.iter().map(String::as_str).chain(imported) {
                if self.book.keyed(&link_key(link))?.is_none() {
                    self.add(Concern::BrokenLink, &name, link, "");
                }
            }
            let touched = entry.said_on.max(
                jiff::tz::TimeZone::UTC
                    .to_datetime(if entry.touched_at > entry.created_at {
                        entry.touched_at
                    } else {
                        Timestamp::UNIX_EPOCH
                    })
                    .date(),
            );
            if touched < self.stale_before && entry.labels.key.is_some() && !entry.is_pinned {
                self.add(Concern::Stale, &name, &touched.to_string(), &entry.text);
            }
        }
        Ok(())
    }

    /// A link to a file that Obsidian's settings exclude is whole, although the index knows nothing of the file.
    fn check_unresolved_links(&mut self, folder: &Path, links: &[(&Indexed, &String)]) {
        if links.is_empty() {
            return;
        }
        let excluded = walk(folder).unwrap_or_default().excluded.into_iter();
        let excluded: Vec<Indexed> = excluded
            .map(|path| Indexed {
                path,
                positions: 0..0,
                about: About::default(),
            })
            .collect();
        let targets = LinkTargets::among(&excluded);
        for (page, link) in links {
            if targets.follow(link, &page.path).is_none() {
                self.add(Concern::BrokenLink, &page.path, link, "");
            }
        }
    }

    fn check_left_out(&mut self, pages: &[Indexed]) {
        let mut paths_by_reason = BTreeMap::<&str, Vec<&str>>::new();
        for page in pages {
            if let Some(reason) = &page.about.left_out {
                paths_by_reason.entry(reason).or_default().push(&page.path);
            }
        }
        for (reason, mut paths) in paths_by_reason {
            paths.sort_unstable();
            if paths.len() > MAX_LEFT_OUT_ITEMS {
                let others = format!("{reason} The same goes for {} more.", paths.len() - 1);
                // The id rests on the reason alone, so that the item stays dismissed when such a file is added.
                let id = self.book.item_id(reason);
                self.add_with_id(id, Concern::Unreadable, paths[0], &others, "");
            } else {
                paths
                    .iter()
                    .for_each(|path| self.add(Concern::Unreadable, path, reason, ""));
            }
        }
    }

    fn check_pages(&mut self, folder: &Path, pages: &[Indexed]) {
        let targets = LinkTargets::among(pages);
        let (mut linked, mut unresolved) = (HashSet::new(), Vec::new());
        for page in pages {
            let about = &page.about;
            let find = |link: &str| targets.follow(link, &page.path);
            about
                .problem
                .iter()
                .for_each(|problem| self.add(Concern::Unreadable, &page.path, problem, ""));
            let successors = about
                .superseded_by
                .iter()
                .filter(|link| find(link).is_none_or(|new| new.path == page.path));
            let points_back = |old: &Indexed| {
                let mut successors = old
                    .about
                    .superseded_by
                    .iter()
                    .filter_map(|link| targets.follow(link, &old.path));
                successors.any(|new| new.path == page.path)
            };
            let broken: Vec<&String> = successors
                .chain(
                    about
                        .supersedes
                        .iter()
                        .filter(|link| !find(link).is_some_and(points_back)),
                )
                .collect();
            broken
                .iter()
                .for_each(|link| self.add(Concern::BrokenSupersession, &page.path, link, ""));
            if about.is_superseded() && about.superseded_by.is_empty() {
                self.add(Concern::BrokenSupersession, &page.path, "", "");
            }
            for link in about.links.iter().filter(|link| !broken.contains(link)) {
                match find(link) {
                    Some(target) => linked.extend((!is_raw(page)).then_some(&target.path)),
                    None => unresolved.push((page, link)),
                }
            }
        }
        self.check_unresolved_links(folder, &unresolved);
        self.check_left_out(pages);
        for page in pages
            .iter()
            .filter(|page| !page.positions.is_empty() && !linked.contains(&page.path))
        {
            let (about, is_evidence) = (&page.about, page.path.contains("/Evidence/"));
            let is_cited = || linked.contains(&page.path.trim_end_matches(".md").to_owned());
            match about.date.filter(|&date| date < self.stale_before) {
                _ if is_raw(page) && about.kind.is_some() && !is_evidence && !is_cited() => {
                    self.add(Concern::UncitedSource, &page.path, "", "")
                }
                Some(date)
                    if page.path.ends_with(".md")
                        && !is_raw(page)
                        && !about.is_pinned
                        && about
                            .status
                            .as_deref()
                            .is_none_or(|status| status == "active") =>
                {
                    self.add(Concern::Stale, &page.path, &date.to_string(), "");
                }
                _ => {}
            }
        }
    }
}

pub(crate) fn items_of(book: &Book<'_>, today: Date) -> Outcome<Vec<ReviewItem>> {
    let (mut findings, mut entries) = (
        Findings {
            book,
            items: Vec::new(),
            stale_before: today.saturating_sub(STALE_DAYS.days()),
        },
        book.entries()?,
    );
    match &book.notebook.folder {
        Some(folder) => findings.check_pages(
            Path::new(folder),
            &book
                .pages_mentioning("")?
                .into_iter()
                .map(Indexed::from)
                .collect::<Vec<_>>(),
        ),
        None => findings.check_entries(&entries)?,
    }
    entries.retain(|entry| entry.superseded_by.is_none() && !entry.is_archived);
    findings.compare(&entries)?;
    findings.items.sort();
    findings.items.dedup();
    Ok(findings.items)
}
