//! Which notebooks a search looks in, and how their results become one list.

use std::cmp::Reverse;
use std::collections::HashSet;

use jiff::civil::Date;
use tomc_messages::{Message, message};
use tomc_store::{Address, Notebook};

use crate::core::notebooks::address_of;
use crate::core::personal;
use crate::search::overruling::overruled;
use crate::search::text_query::TextQuery;
use crate::{App, Call, Code, Error, Result};

/// An entry that was found.
#[derive(Clone, Copy)]
pub(super) struct Found {
    /// The index of its notebook among those that are searched.
    pub(super) notebook_index: usize,
    pub(super) position: usize,
    /// The results of several notebooks are merged by this, the highest first.
    pub(super) merit: Merit,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Merit {
    /// The bits of a ranked entry's score, which sort as the score does.
    Score(u32),
    /// The day of an entry that was only listed.
    Day(Date),
}

pub(super) struct SearchedNotebooks {
    pub(super) addresses: Vec<Address>,
    pub(super) is_all: bool,
    /// The index of `personal`, if it is searched beside the project's notebook.
    personal_index: Option<usize>,
}

impl SearchedNotebooks {
    /// The notebook with this name. With no name it is the project's, and a query is also put to
    /// `personal`.
    pub(super) fn one(
        app: &App,
        call: &Call,
        name: Option<&str>,
        text_query: &TextQuery<'_>,
    ) -> Result<Self> {
        let own = address_of(app, call, name);
        let is_list = matches!(text_query, TextQuery::Any);
        let personal = if name.is_none() && !is_list && call.caller.key_name.is_none() {
            personal::offered(app)?.map(|personal| Address::Name(personal.name))
        } else {
            None
        };
        let Some(personal) = personal else {
            let fix = message!(search.fix_unnamed);
            return Ok(Self {
                addresses: vec![own.map_err(|error| Error { fix, ..error })?],
                is_all: false,
                personal_index: None,
            });
        };
        let project = match own {
            Err(error) if error.code == Code::InvalidArgument => None,
            project => Some(project?).filter(|project| *project != personal),
        };
        Ok(Self {
            personal_index: Some(usize::from(project.is_some())),
            addresses: project.into_iter().chain([personal]).collect(),
            is_all: false,
        })
    }

    /// Every notebook that the caller may use, and that may have a result.
    pub(super) fn all(
        app: &App,
        call: &Call,
        name: Option<&str>,
        text_query: &TextQuery<'_>,
    ) -> Result<Self> {
        if name.is_some() {
            return Err(Error::invalid(
                message!(search.one_and_all),
                message!(errors.fix_one_or_other),
            ));
        }
        let mut notebooks = app.store(|store| store.notebooks())?;
        notebooks.retain(|notebook| call.caller.may_use(&notebook.name));
        // One look at the whole index is far quicker than one for each notebook.
        if let TextQuery::Words { query, .. } = text_query
            && !query.parts.is_empty()
            && call.settings.model.is_none()
        {
            let terms: Vec<&str> = query.parts.iter().map(|part| &*part.term).collect();
            let matching = app.store(|store| store.notebooks_with_any(&terms))?;
            notebooks
                .retain(|notebook| matching.contains(&notebook.id) || must_be_opened(notebook));
        }
        let names = notebooks.into_iter().map(|notebook| notebook.name);
        Ok(Self {
            addresses: names.map(Address::Name).collect(),
            is_all: true,
            personal_index: None,
        })
    }

    /// Whether a notebook is searched without having been asked for by name or by project.
    pub(super) fn is_extra(&self, notebook_index: usize) -> bool {
        self.is_all || self.personal_index == Some(notebook_index)
    }

    /// Orders the results of several notebooks by merit. Each notebook keeps its own order, and the
    /// project's entry takes the place of a personal one that it overrules.
    pub(super) fn merge(&self, app: &App, all_found: &mut Vec<Found>) -> Result<()> {
        for index in 1..all_found.len() {
            let (before, found) = (all_found[index - 1], &mut all_found[index]);
            if found.notebook_index == before.notebook_index
                && matches!(found.merit, Merit::Score(_))
            {
                found.merit = found.merit.min(before.merit);
            }
        }
        if let Some(personal_index) = self.personal_index {
            let is_personal = |found: &Found| found.notebook_index == personal_index;
            let personal = all_found.iter().filter(|found| is_personal(found));
            let positions: Vec<usize> = personal.map(|found| found.position).collect();
            let overruled = overruled(app, &self.addresses[0], &positions)?;
            for found in all_found.iter_mut().filter(|found| is_personal(found)) {
                if let Some(&own) = overruled.get(&found.position) {
                    found.notebook_index = 0;
                    found.position = own;
                }
            }
        }
        all_found.sort_by_key(|found| Reverse(found.merit));
        let mut seen = HashSet::new();
        all_found.retain(|found| seen.insert((found.notebook_index, found.position)));
        Ok(())
    }
}

/// Whether a notebook may have words that the main index lacks.
fn must_be_opened(notebook: &Notebook) -> bool {
    notebook.is_sealed() || notebook.folder.is_some() || notebook.shared_folder.is_some()
}

/// Tells a person who has found nothing that there are other notebooks to look in.
pub(super) fn remark_on_unsearched(
    app: &App,
    call: &Call,
    searched: &[Address],
) -> Result<Message> {
    if call.caller.is_assistant {
        return Ok(Message::default());
    }
    let mut others = app.store(|store| store.notebooks())?;
    for address in searched {
        let notebook = app.store(|store| store.notebook(address))?;
        others.retain(|other| {
            notebook
                .as_ref()
                .is_none_or(|notebook| notebook.id != other.id)
        });
    }
    Ok(match others.len() {
        0 => Message::default(),
        others => message!(search.unsearched, others),
    })
}
