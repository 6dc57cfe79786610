//! Checks a vault's pages for unreadable files, broken links, uncited sources and age.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;
use tomc_messages::{Message, message};

use super::Findings;
use crate::notes::review_items::item::ReviewItemKind;
use crate::notes::vault_writing::is_raw_material;
use crate::sources::notebooks::excluded_pages_of;
use crate::sources::vault::base_of;
use crate::sources::vault::pages::{Indexed, LinkTargets};

/// If more files than this are left out for one reason, they are one item, and bury no others.
const MAX_LEFT_OUT_ITEMS: usize = 5;

/// A link that leads to no indexed page.
struct UnresolvedLink<'a> {
    from_path: &'a str,
    link: &'a str,
}

impl Findings<'_> {
    /// Checks all the pages that the notebook has.
    pub(super) fn check_pages(&mut self, pages: &[Indexed], stale_before: Date) {
        let targets = LinkTargets::among(pages);
        // These are the pages that a note links to. A link from raw material does not count.
        let mut cited_paths = HashSet::new();
        let mut unresolved = Vec::new();
        for page in pages {
            if let Some(problem) = &page.about.problem {
                self.add_unreadable(&page.path, problem.clone().into());
            }
            let reported = self.check_supersession(page, &targets);
            for link in page
                .about
                .links
                .iter()
                .filter(|link| !reported.contains(link))
            {
                match targets.follow(link, &page.path) {
                    Some(_) if is_raw_material(page, base_of(&self.book.notebook)) => {}
                    Some(target) => {
                        cited_paths.insert(target.path.as_str());
                    }
                    None => unresolved.push(UnresolvedLink {
                        from_path: &page.path,
                        link,
                    }),
                }
            }
        }
        self.check_unresolved_links(&unresolved);
        self.check_left_out(pages);
        for page in pages {
            if !page.positions.is_empty() && !cited_paths.contains(page.path.as_str()) {
                self.check_uncited_page(page, &cited_paths, stale_before);
            }
        }
    }

    /// Checks that a page's successors exist, and that the pages which it supersedes say so too.
    /// Gives the links that it has reported, so that they are not also reported as broken links.
    fn check_supersession<'p>(
        &mut self,
        page: &'p Indexed,
        targets: &LinkTargets<'_>,
    ) -> Vec<&'p String> {
        let about = &page.about;
        let mut broken = Vec::new();
        for link in &about.superseded_by {
            let successor = targets.follow(link, &page.path);
            if successor.is_none_or(|successor| successor.path == page.path) {
                broken.push(link);
            }
        }
        for link in &about.supersedes {
            let old = targets.follow(link, &page.path);
            if !old.is_some_and(|old| names_as_successor(old, page, targets)) {
                broken.push(link);
            }
        }
        for link in &broken {
            self.add(ReviewItemKind::BrokenSupersession, &page.path, link, "");
        }
        if about.is_superseded() && about.superseded_by.is_empty() {
            self.add(ReviewItemKind::BrokenSupersession, &page.path, "", "");
        }
        broken
    }

    /// A link to a file that Obsidian's settings exclude is whole, although the index lacks the
    /// file.
    fn check_unresolved_links(&mut self, links: &[UnresolvedLink<'_>]) {
        if links.is_empty() {
            return;
        }
        let excluded = excluded_pages_of(self.book);
        let targets = LinkTargets::among(&excluded);
        for UnresolvedLink { from_path, link } in links {
            if targets.follow(link, from_path).is_none() {
                self.add(ReviewItemKind::BrokenLink, from_path, link, "");
            }
        }
    }

    /// Lists the files of kinds that are not read.
    fn check_left_out(&mut self, pages: &[Indexed]) {
        let mut paths_by_reason = BTreeMap::<Message, Vec<&str>>::new();
        for page in pages {
            if let Some(reason) = &page.about.left_out {
                paths_by_reason
                    .entry(reason.clone().into())
                    .or_default()
                    .push(&page.path);
            }
        }
        for (reason, mut paths) in paths_by_reason {
            paths.sort_unstable();
            if paths.len() > MAX_LEFT_OUT_ITEMS {
                let others = message!(review.also_left_out, reason, others = paths.len() - 1);
                // The id rests on the reason alone, so another such file does not undo a dismissal.
                let id = self.book.item_id(&reason.to_string());
                self.add_with_id(id, ReviewItemKind::Unreadable, paths[0], others, "");
            } else {
                for path in paths {
                    self.add_unreadable(path, reason.clone());
                }
            }
        }
    }

    /// A source that no note links to is unused, and such a note is stale once it is old.
    fn check_uncited_page(
        &mut self,
        page: &Indexed,
        cited_paths: &HashSet<&str>,
        stale_before: Date,
    ) {
        let about = &page.about;
        if is_raw_material(page, base_of(&self.book.notebook)) {
            // The page `report.pdf.md` is cited by a link to the file that it describes.
            let is_file_cited = cited_paths.contains(page.path.trim_end_matches(".md"));
            let is_evidence = page.path.contains("/Evidence/");
            if about.kind.is_some() && !is_evidence && !is_file_cited {
                self.add(ReviewItemKind::UncitedSource, &page.path, "", "");
            }
            return;
        }
        let is_active = matches!(about.status.as_deref(), None | Some("active"));
        if let Some(date) = about.date
            && date < stale_before
            && page.path.ends_with(".md")
            && is_active
            && !about.is_pinned
        {
            self.add(ReviewItemKind::Stale, &page.path, &date.to_string(), "");
        }
    }
}

fn names_as_successor(old: &Indexed, new: &Indexed, targets: &LinkTargets<'_>) -> bool {
    old.about
        .superseded_by
        .iter()
        .filter_map(|link| targets.follow(link, &old.path))
        .any(|successor| successor.path == new.path)
}
