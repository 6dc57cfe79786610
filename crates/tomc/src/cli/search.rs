//! `tomc search`. The doc comments on the options are the help text.

use std::num::NonZeroU32;

use clap::Args;
use tomc_ops::search::find::{ListFormat, SearchMemory};
use tomc_ops::{Response, Result};

use super::arguments::NotebookOption;
use super::call;
use super::values::{one_of, positive};

#[derive(Args)]
pub(super) struct Search {
    /// Words or a question
    query: Vec<String>,
    #[command(flatten)]
    notebook: NotebookOption,
    /// Search every notebook
    #[arg(long)]
    all: bool,
    /// The query is a regular expression
    #[arg(long)]
    regex: bool,
    /// Only entries of this category
    #[arg(long)]
    category: Option<String>,
    /// Entries must have all of these
    #[arg(long, value_name = "A,B")]
    tags: Option<Vec<String>>,
    /// The first day, included
    #[arg(long, value_name = "YYYY-MM-DD")]
    from: Option<String>,
    /// The last day, included
    #[arg(long, value_name = "YYYY-MM-DD")]
    to: Option<String>,
    /// Only archived and replaced entries
    #[arg(long)]
    archived: bool,
    /// The most entries to show [default: 10]
    #[arg(long, value_name = "N", value_parser = positive)]
    limit: Option<NonZeroU32>,
    /// Skip so many, for the next page
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
    #[arg(long, value_parser = one_of::<ListFormat>(&["text", "toon"]))]
    format: Option<ListFormat>,
}

pub(super) fn execute(given: Search) -> Result<Response> {
    call(SearchMemory {
        query: Some(given.query.join(" ")),
        regex: Some(given.regex),
        all: Some(given.all),
        category: given.category,
        tags: given.tags,
        from: given.from,
        to: given.to,
        archived: Some(given.archived),
        limit: given.limit.map(NonZeroU32::get),
        offset: given.offset,
        format: given.format,
        target: given.notebook.into(),
    })
}
