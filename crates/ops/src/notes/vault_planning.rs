//! The operation that helps to write a vault's note: from its sources, or from its draft. It writes
//! nothing.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::notes::{Query, compared_start, near_duplicates};
use tomc_files::tables::is_table_file;
use tomc_files::vault::read_markdown;
use tomc_messages::{Message, message};
use tomc_store::{EntryFilter, NotebookHandle};
use ts_rs::TS;

use crate::core::limits::check_size;
use crate::core::notebooks::BookResult;
use crate::core::wording::one_line;
use crate::notes::vault_adding::linked_pages;
use crate::notes::vault_writing::{is_raw_material, link_to};
use crate::notes::vaults::vault_meant;
use crate::search::index_matches::{IndexMatches, NOTE_AS_QUERY_BYTES};
use crate::sources::notebooks::refresh;
use crate::sources::vault::base_of;
use crate::sources::vault::page_facts::sections_of;
use crate::sources::vault::pages::{Indexed, backlinks_of, page_named};
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Scope, Tool};

const MAX_SOURCES: usize = 12;
/// A plan shows this much of each source. The reader gets the rest by reading it.
const MAX_HEADINGS: usize = 8;
const MAX_HEADING_CHARS: usize = 60;
const MAX_OPENING_CHARS: usize = 200;
// Links are suggested on every save, so the search for them is shallow and reads few entries.
const SEARCH_DEPTH: usize = 200;
const MAX_CANDIDATES: usize = 16;
const MAX_LINKS: usize = 8;
/// One word in common is chance, so a suggested page shares at least this many with the note.
const MIN_SHARED_TERMS: u32 = 2;
/// The start by which two notes are compared lies within this many sections.
const MAX_COMPARED_SECTIONS: usize = 20;

#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct PlanNote {
    /// Pages to write it from.
    pub sources: Option<Vec<String>>,
    pub draft: Option<String>,
    pub name: Option<String>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct NotePlan {
    pub sources: Vec<PlannedSource>,
    /// A note to fill in, which cites the sources.
    pub outline: Option<String>,
    /// Links to the pages that are like the sources or the draft.
    pub links: Vec<String>,
    /// Links to the pages that say nearly what the draft does.
    pub duplicates: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct PlannedSource {
    pub link: String,
    pub opening: String,
    pub headings: Vec<String>,
    /// Links to the pages that cite it already.
    pub cited_by: Vec<String>,
}

impl Operation for PlanNote {
    const NAME: &str = "plan_note";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: true,
        title: "Plan a note",
        description: "Before writing to a vault: get an outline from sources, \
            or a draft's links and duplicates.",
    });
    type Output = NotePlan;

    fn run(self, app: &App, _: &Call) -> Result<Reply<NotePlan>> {
        let sources = self.sources.as_deref().unwrap_or_default();
        if sources.len() > MAX_SOURCES || (sources.is_empty() && self.draft.is_none()) {
            let message = message!(vaults.plan_needs, max_sources = MAX_SOURCES);
            return Err(Error::invalid(message, message!(vaults.fix_plan_needs)));
        }
        let draft = self.draft.as_deref();
        check_size(message!(notes.the_note), draft.unwrap_or_default())?;
        let address = vault_meant(app, self.name.as_deref())?.address();
        let refreshed = refresh(app, &address)?;
        let outcome = app.read_book(&address, |book| {
            let plan = plan_of(book, sources, draft)?;
            let body = plan.text();
            Ok(Reply::new(plan.summary(), plan).with_body(body))
        });
        refreshed.with_remark_on_unindexed_files(outcome)
    }
}

fn plan_of(
    book: &NotebookHandle<'_>,
    sources: &[String],
    draft: Option<&str>,
) -> BookResult<NotePlan> {
    let mut pages = Vec::new();
    for source in sources {
        pages.push(page_named(book, source)?);
    }
    let is_source = |path: &str| pages.iter().any(|page| page.path == path);
    let mut plan = NotePlan::default();
    if let Some(draft) = draft {
        let likes = Likes::of(book, draft, is_source)?;
        plan.links = likes.links;
        plan.duplicates = likes.duplicates;
    }
    for page in &pages {
        let text = start_of_page(book, page)?;
        for link in Likes::of(book, &text, is_source)?.links {
            if !plan.links.contains(&link) && !plan.duplicates.contains(&link) {
                plan.links.push(link);
            }
        }
        let headings = page.about.outline.iter().skip(1).take(MAX_HEADINGS);
        let citing = backlinks_of(book, page)?.into_iter().take(MAX_LINKS);
        plan.sources.push(PlannedSource {
            link: link_to(&page.path),
            opening: one_line(&text, MAX_OPENING_CHARS),
            headings: headings
                .map(|heading| one_line(heading.trim_start_matches('#'), MAX_HEADING_CHARS))
                .collect(),
            cited_by: citing.map(|path| link_to(&path)).collect(),
        });
    }
    plan.links.truncate(MAX_LINKS);
    if !pages.is_empty() && draft.is_none() {
        let citations = plan
            .sources
            .iter()
            .map(|source| format!("- … ({})\n", source.link));
        let citations: String = citations.collect();
        plan.outline = Some(format!(
            "## Conclusion\n\n…\n\n## What the sources say\n\n{citations}\n## Open questions\n\n…"
        ));
    }
    Ok(plan)
}

impl NotePlan {
    fn summary(&self) -> Message {
        let mut summary = message!(
            vaults.planned,
            sources = self.sources.len(),
            links = self.links.len()
        );
        if !self.duplicates.is_empty() {
            summary += message!(
                vaults.nearly_repeats,
                links = Message::names(&self.duplicates)
            );
        }
        summary
    }

    fn text(&self) -> String {
        let mut blocks = Vec::new();
        let line_of = |name: &str, list: &[String]| match list {
            [] => String::new(),
            _ => format!("\n{name}: {}", list.join("; ")),
        };
        for source in &self.sources {
            let headings = line_of("  Headings", &source.headings);
            let cited_by = line_of("  Already cited by", &source.cited_by);
            blocks.push(format!(
                "{}: {}{headings}{cited_by}",
                source.link, source.opening
            ));
        }
        blocks.push(
            line_of("Could link to", &self.links)
                .trim_start()
                .to_owned(),
        );
        blocks.extend(
            self.outline
                .iter()
                .map(|outline| format!("Outline:\n\n{outline}")),
        );
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n")
    }
}

/// The current pages that are like a text, as links, the most alike first.
#[derive(Default)]
pub(super) struct Likes {
    /// The text does not link to these yet.
    pub(super) links: Vec<String>,
    /// These notes say nearly the same.
    pub(super) duplicates: Vec<String>,
}

impl Likes {
    pub(super) fn of(
        book: &NotebookHandle<'_>,
        text: &str,
        is_left_out: impl Fn(&str) -> bool,
    ) -> tomc_store::Result<Self> {
        let start = &text[..text.floor_char_boundary(NOTE_AS_QUERY_BYTES)];
        let matches = IndexMatches::look_up(
            book,
            &Query::new(start),
            &EntryFilter::default(),
            SEARCH_DEPTH,
        )?;
        let mut pages: Vec<Indexed> = Vec::new();
        for candidate in matches.found.iter().take(MAX_CANDIDATES) {
            if candidate.part_bits.count_ones() >= MIN_SHARED_TERMS
                && let Some(entry) = book.entry(candidate.position)?
                && entry.superseded_by.is_none()
                && let Some(path) = entry.labels.file
                && !is_left_out(&path)
                // A table shares some words and numbers with almost any text.
                && !is_table_file(Path::new(&path))
                && pages.iter().all(|page| page.path != path)
            {
                pages.extend(book.page(&path)?.map(Indexed::from));
            }
        }

        let linked = linked_pages(book, text)?;
        let sections = read_markdown("", text).sections;
        let own_start = compared_start(sections.iter().map(|section| section.text.as_str()));
        let mut likes = Self::default();
        for page in &pages {
            let is_note = !is_raw_material(page, base_of(&book.notebook));
            let other_start = start_of_page(book, page)?;
            if is_note && !near_duplicates(&[&*other_start, &*own_start]).is_empty() {
                likes.duplicates.push(link_to(&page.path));
            } else if linked.iter().all(|other| other.path != page.path) {
                likes.links.push(link_to(&page.path));
            }
        }
        Ok(likes)
    }
}

fn start_of_page(book: &NotebookHandle<'_>, page: &Indexed) -> tomc_store::Result<String> {
    let first = page.positions.start;
    let sections = sections_of(
        book,
        first..page.positions.end.min(first + MAX_COMPARED_SECTIONS),
    )?;
    Ok(compared_start(
        sections.iter().map(|section| &*section.text),
    ))
}
