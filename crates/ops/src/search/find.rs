//! The operation that searches or lists the entries of one notebook, or of all.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::CharCap;
use tomc_engine::notes::{Pattern, Query};
use tomc_messages::{Message, message};
use tomc_store::{Address, Entry, EntryFilter, EntryState, NotebookHandle};
use ts_rs::TS;

use crate::core::limits::{check_task, fit_list, parse_day, tags_in};
use crate::core::notebooks::{BookResult, no_such_notebook};
use crate::core::projects::left_behind_remark;
use crate::core::settings::Settings;
use crate::core::wording::one_line;
use crate::past::lookups::remark_on_sessions;
use crate::search::cards::{EntryCard, FRESH_FOR};
use crate::search::meaning::{QueryMeaning, QueryVector, Ranking};
use crate::search::pictures::Imagined;
use crate::search::ranking::rank;
use crate::search::searched::{Found, Merit, SearchedNotebooks, remark_on_unsearched};
use crate::search::standing::ValueChanges;
use crate::search::text_query::{SHOWN_BYTES, TextQuery};
use crate::search::toon_table::toon_table;
use crate::sources::notebooks::{Selection, list_entries, refresh};
use crate::sources::shared::announcement;
use crate::{App, Call, Code, Effect, Operation, Reply, Result, Scope, Target, Tool};

/// This many results are given unless the caller asks for another number.
const DEFAULT_LIMIT: u32 = 10;
/// If not even one result fits the caller's cap, the first is cut to this length.
const SHORTENED_RESULT_CHARS: usize = 40;

// How the results are written as text. A doc comment here would become part of the tool list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ListFormat {
    Text,
    Toon,
}

/// Finds entries by words, a regex, labels or dates.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct SearchMemory {
    /// Words or a question; omit to list.
    pub query: Option<String>,
    pub regex: Option<bool>,
    /// Search every notebook.
    pub all: Option<bool>,
    pub category: Option<String>,
    pub tags: Option<Vec<String>>,
    /// YYYY-MM-DD
    pub from: Option<String>,
    pub to: Option<String>,
    /// Only archived or replaced.
    pub archived: Option<bool>,
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<u32>,
    pub offset: Option<u32>,
    pub format: Option<ListFormat>,
    #[serde(flatten)]
    pub target: Target,
}

/// One page of results.
#[derive(Debug, Serialize, TS)]
pub struct Results {
    pub results: Vec<EntryCard>,
    pub next_offset: Option<usize>,
    /// Empty for a list or a regex, which are not ranked.
    pub rankings: Vec<Ranking>,
    /// The encrypted notebooks that could not be searched.
    pub locked: Vec<String>,
}

/// One call's checked arguments, and what it has found so far.
struct Search<'a> {
    app: &'a App,
    text_query: TextQuery<'a>,
    filter: EntryFilter<'a>,
    offset: usize,
    limit: usize,
    notebooks: &'a SearchedNotebooks,
    found: Vec<Found>,
    /// The changes that ranking has already worked out, by the index of the notebook.
    known_changes: HashMap<usize, ValueChanges>,
    /// The names of the encrypted notebooks that could not be opened.
    locked: Vec<String>,
    /// Sentences about the notebooks, for the end of the summary.
    remarks: Message,
    imagined: Imagined,
}

impl Operation for SearchMemory {
    const NAME: &str = "search_memory";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    const JUDGES_NOTES: bool = true;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Search notes",
        description: "Find entries by words, a question, a regex, labels or dates. \
            Later notes on a subject come first, and old ones are labelled.",
    });
    const HEEDS_NOTEBOOK_LIMITS: bool = true;
    type Output = Results;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Results>> {
        let text_query = self.text_query()?;
        let given_tags = self.tags.as_deref().unwrap_or_default();
        let tags: Vec<String> = tags_in(given_tags).map(str::to_owned).collect();
        let name = self.target.name.as_deref();
        let notebooks = match self.all {
            Some(true) => SearchedNotebooks::all(app, call, name, &text_query)?,
            _ => SearchedNotebooks::one(app, call, name, &text_query)?,
        };
        let addresses = &notebooks.addresses;
        let mut search = Search {
            app,
            notebooks: &notebooks,
            filter: self.filter(&text_query, &tags, app.now())?,
            text_query,
            offset: self.offset.unwrap_or_default() as usize,
            limit: self.limit.unwrap_or(DEFAULT_LIMIT).max(1) as usize,
            found: Vec::new(),
            known_changes: HashMap::new(),
            locked: Vec::new(),
            remarks: Message::default(),
            imagined: Imagined::default(),
        };
        let mut query_vector = search.query_vector(call.settings);
        for (notebook_index, address) in addresses.iter().enumerate() {
            search.look_in(notebook_index, address, &mut query_vector)?;
        }
        if addresses.len() > 1 {
            notebooks.merge(app, &mut search.found)?;
        }

        let mut cards = search.cards_on_page(addresses)?;
        fit_but_keep_one(&mut cards, call.caller.cap);
        let end = search.offset + cards.len();
        let has_more = end < search.found.len() && !cards.is_empty();
        let (rankings, ranking_remark) = match search.text_query {
            TextQuery::Words { .. } => query_vector.report(app),
            TextQuery::Any | TextQuery::Regex(_) => (Vec::new(), Message::default()),
        };
        let results = Results {
            results: cards,
            next_offset: has_more.then_some(end),
            rankings,
            locked: search.locked,
        };
        let mut summary = summary_of(&results, search.filter.entry_state)
            + ranking_remark
            + search.remarks
            + search.imagined.remark;
        if results.results.is_empty() && self.target.name.is_none() {
            if self.all != Some(true) {
                summary += remark_on_unsearched(app, call, addresses)?;
            }
            summary += announcement(app, call.folder.as_deref()).unwrap_or_default();
        }
        // An assistant has a tool for past sessions, and its search must stay quick.
        if let TextQuery::Words { typed, .. } = search.text_query
            && !call.caller.is_assistant
        {
            summary +=
                remark_on_sessions(app, call, typed, self.all == Some(true)).unwrap_or_default();
        }
        let body = self.body_of(&results.results)?;
        Ok(Reply::new(summary, results).with_body(body))
    }
}

impl SearchMemory {
    fn text_query(&self) -> Result<TextQuery<'_>> {
        let typed = self.query.as_deref().unwrap_or_default();
        if typed.trim().is_empty() {
            return Ok(TextQuery::Any);
        }
        check_task(typed)?;
        if self.regex == Some(true) {
            return Ok(TextQuery::Regex(Pattern::new(typed)?));
        }
        Ok(TextQuery::Words {
            typed,
            query: Query::new(typed),
        })
    }

    /// The conditions on labels, dates and age. Only a plain list leaves out archived entries.
    fn filter<'a>(
        &'a self,
        text_query: &TextQuery<'_>,
        tags: &'a [String],
        now: Timestamp,
    ) -> Result<EntryFilter<'a>> {
        let from = self.from.as_deref().map(parse_day).transpose()?;
        let to = self.to.as_deref().map(parse_day).transpose()?;
        let is_plain_list = matches!(text_query, TextQuery::Any) && from.is_none() && to.is_none();
        let entry_state = if self.archived == Some(true) {
            EntryState::Archived(now - FRESH_FOR)
        } else if is_plain_list {
            EntryState::Fresh(now - FRESH_FOR)
        } else {
            EntryState::All
        };
        let category = self.category.as_deref();
        Ok(EntryFilter {
            category: category.filter(|category| !category.trim().is_empty()),
            tags,
            from,
            to,
            entry_state,
            ..EntryFilter::default()
        })
    }

    fn body_of(&self, cards: &[EntryCard]) -> Result<String> {
        if self.format == Some(ListFormat::Toon) && !cards.is_empty() {
            return toon_table(cards);
        }
        let lines: Vec<String> = cards.iter().map(EntryCard::labelled_line).collect();
        Ok(lines.join("\n"))
    }
}

impl Search<'_> {
    fn query_vector(&self, settings: Settings) -> QueryVector {
        match &self.text_query {
            TextQuery::Words { typed, query } => {
                QueryVector::of_query(self.app, settings, typed, query)
            }
            TextQuery::Any | TextQuery::Regex(_) => QueryVector::Unused,
        }
    }

    /// Searches one notebook, or notes why it could not be searched.
    fn look_in(
        &mut self,
        notebook_index: usize,
        address: &Address,
        query_vector: &mut QueryVector,
    ) -> Result<()> {
        let app = self.app;
        match refresh(app, address) {
            Ok(refreshed) => self.remarks += refreshed.remark(),
            // Another process has removed this vault since the notebooks were listed.
            Err(error) if error.code == Code::NotFound && self.notebooks.is_all => return Ok(()),
            Err(error) => return Err(error),
        }
        let searched = app.read_book_if_any(address, |book| {
            self.find_entries(book, notebook_index, &query_vector.meaning_in(book)?)
        });
        match (searched, address) {
            (Ok(None), Address::Name(_)) if !self.notebooks.is_all => {
                return Err(no_such_notebook(app, address));
            }
            (Ok(None), Address::Project { .. }) => {
                self.remarks += left_behind_remark(app, address).unwrap_or_default();
            }
            (Ok(_), _) => {}
            (Err(error), Address::Name(name))
                if error.code == Code::KeyUnavailable
                    && self.notebooks.is_extra(notebook_index) =>
            {
                self.locked.push(name.clone());
            }
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }

    /// One more than the page needs is found, which tells whether there is another page.
    fn needed_per_notebook(&self) -> usize {
        self.offset + self.limit + 1
    }

    /// Ranks the entries if the query has words that are indexed, and otherwise lists them.
    fn find_entries(
        &mut self,
        book: &NotebookHandle<'_>,
        notebook_index: usize,
        meaning: &QueryMeaning,
    ) -> BookResult<()> {
        let (hits, changes) = match &self.text_query {
            TextQuery::Words { typed, query } if !query.parts.is_empty() => {
                let wanted = self.needed_per_notebook();
                let (mut hits, changes) = rank(book, typed, query, meaning, &self.filter, wanted)?;
                self.imagined
                    .add_hits(self.app, book, typed, &self.filter, &mut hits)?;
                (hits, changes)
            }
            _ => return self.list_newest(book, notebook_index),
        };
        for hit in hits.iter().take(self.needed_per_notebook()) {
            self.found.push(Found {
                notebook_index,
                position: hit.position,
                merit: Merit::Score(hit.score.to_bits()),
            });
        }
        self.known_changes.insert(notebook_index, changes);
        Ok(())
    }

    /// Scans from the newest entry back, until enough entries have matched.
    fn list_newest(&mut self, book: &NotebookHandle<'_>, notebook_index: usize) -> BookResult<()> {
        let enough = self.found.len() + self.needed_per_notebook();
        let matches = |entry: &Entry<'_>| self.text_query.matches(entry);
        let selection = match self.text_query {
            TextQuery::Any => Selection::All,
            TextQuery::Words { .. } | TextQuery::Regex(_) => Selection::Matching(&matches),
        };
        list_entries(book, &self.filter, selection, |position, entry| {
            self.found.push(Found {
                notebook_index,
                position,
                merit: Merit::Day(entry.said_on),
            });
            if self.found.len() < enough {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok(())
    }

    /// Makes the cards for the page that was asked for. Each notebook is opened once.
    fn cards_on_page(&self, addresses: &[Address]) -> Result<Vec<EntryCard>> {
        let page: Vec<&Found> = self
            .found
            .iter()
            .skip(self.offset)
            .take(self.limit)
            .collect();
        let mut cards_by_row = BTreeMap::new();
        for (notebook_index, address) in addresses.iter().enumerate() {
            let own_rows: Vec<usize> = (0..page.len())
                .filter(|&row| page[row].notebook_index == notebook_index)
                .collect();
            if own_rows.is_empty() {
                continue;
            }
            self.app.read_book_if_any(address, |book| {
                let mut rows = Vec::new();
                let mut entries = Vec::new();
                for row in own_rows {
                    // Another process may have deleted the entry since it was found.
                    if let Some(entry) = book.entry(page[row].position)? {
                        rows.push(row);
                        entries.push(entry);
                    }
                }
                let cards = self.cards_of(book, notebook_index, &entries)?;
                cards_by_row.extend(rows.into_iter().zip(cards));
                Ok(())
            })?;
        }
        Ok(cards_by_row.into_values().collect())
    }

    fn cards_of(
        &self,
        book: &NotebookHandle<'_>,
        notebook_index: usize,
        entries: &[Entry<'static>],
    ) -> BookResult<Vec<EntryCard>> {
        // Ranking read only its best hits closely, so what it learnt serves only the first page.
        let is_first_page = self.offset + self.limit <= DEFAULT_LIMIT as usize;
        let mut changes = match self.known_changes.get(&notebook_index) {
            Some(known) if is_first_page => known.clone(),
            _ => ValueChanges::default(),
        };
        changes.include(book, entries)?;
        let mut cards = Vec::new();
        for entry in entries {
            let start = self.text_query.excerpt_start(&entry.text);
            let mut card = EntryCard::new(entry, &changes, self.app.now(), (start, SHOWN_BYTES));
            if self.notebooks.is_extra(notebook_index) {
                card.notebook = Some(book.notebook.name.clone());
            }
            cards.push(card);
        }
        Ok(cards)
    }
}

/// Drops the cards that do not fit the cap. If none fits, a shortened first card stays, so that the
/// caller can still go on to the next offset.
fn fit_but_keep_one(cards: &mut Vec<EntryCard>, cap: Option<CharCap>) {
    let Some(first) = cards.first().cloned() else {
        return;
    };
    fit_list(cards, cap);
    if cards.is_empty() {
        cards.push(EntryCard {
            text: one_line(&first.text, SHORTENED_RESULT_CHARS),
            tags: None,
            file: None,
            ..first
        });
    }
}

fn summary_of(results: &Results, entry_state: EntryState) -> Message {
    let mut summary = match (results.results.len(), entry_state) {
        (0, EntryState::Fresh(_)) => {
            message!(search.nothing_listed)
        }
        (0, _) => message!(search.nothing_matches),
        (shown, _) => message!(search.found, entries = shown),
    };
    if let Some(next) = results.next_offset {
        summary += message!(common.more_from_offset, offset = next);
    }
    if !results.locked.is_empty() {
        summary += message!(search.locked, notebooks = results.locked.len());
    }
    summary
}
