//! `tomc search`.

use std::num::NonZeroU32;

use clap::Args;
use tomc_ops::search::find::{ListFormat, SearchMemory};
use tomc_ops::{Query, Result};

use super::calling::{call, show};
use super::naming::NotebookOption;
use super::output::Output;
use super::values::{one_of, positive};
use crate::display::notes;

#[derive(Args)]
pub(super) struct Search {
    query: Vec<String>,
    #[command(flatten)]
    notebook: NotebookOption,
    #[arg(long)]
    all: bool,
    #[arg(long)]
    regex: bool,
    #[arg(long)]
    category: Option<String>,
    #[arg(long, value_name = "A,B")]
    tags: Option<Vec<String>>,
    #[arg(long, value_name = "YYYY-MM-DD")]
    from: Option<String>,
    #[arg(long, value_name = "YYYY-MM-DD")]
    to: Option<String>,
    #[arg(long)]
    archived: bool,
    #[arg(long, value_name = "N", value_parser = positive)]
    limit: Option<NonZeroU32>,
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
    #[arg(long, value_parser = one_of::<ListFormat>(&["text", "toon"]))]
    format: Option<ListFormat>,
}

pub(super) fn execute(given: Search) -> Result<Output> {
    let typed = given.query.join(" ");
    let search = SearchMemory {
        query: Some(typed.clone()),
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
    };
    if given.format == Some(ListFormat::Toon) {
        return call(search).map(Output::Lines);
    }
    show(search, |found| {
        notes::entries(&found.results, Some(&Query::new(&typed)))
    })
}
