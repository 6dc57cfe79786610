//! A history prepared for one task: the current values, then the lines that matter, verbatim.
//!
//! `plan` decides what is offered and in what order, `contents` works out what each offer brings
//! with it, `selection` keeps the offers that fit, and `render` writes them.

mod contents;
mod facts;
mod plan;
pub(super) mod render;
mod request;
mod result;
mod selection;
mod whole;

pub use request::{Edits, Request};
pub(crate) use result::Quote;
pub use result::{Method, Prepared};

use crate::error::Error;
use crate::fitted::network::Model;
use crate::pack::Limits;
use crate::retrieve::analysis::Analysis;
use crate::retrieve::rank::{Candidate, SHIPPED, described_candidates};

impl Analysis {
    /// Whether the whole history is within these limits as it stands.
    pub fn fits(&self, limits: Limits) -> bool {
        limits.admit_counted(self.history.text(), self.tokens())
    }

    /// The records and lines that matter for a task, within the request's limits. A history that
    /// fits is given whole.
    pub fn prepare(&self, request: &Request<'_>) -> Result<Prepared, Error> {
        if request.task.trim().is_empty() {
            return Err(Error::EmptyTask);
        }
        if self.fits(request.limits)
            && request.edits.removed.is_empty()
            && let Some(prepared) = whole::whole(self, request)
        {
            return Ok(prepared);
        }
        self.select(request)
    }

    /// Selects even from a history that fits. A history that is only a part of something must not
    /// be passed off as the whole.
    pub fn select(&self, request: &Request<'_>) -> Result<Prepared, Error> {
        self.select_with(request, &SHIPPED)
    }

    /// Selects with another model than the shipped one, so that it can be cross-validated.
    pub fn select_with(&self, request: &Request<'_>, model: &Model) -> Result<Prepared, Error> {
        plan::select(self, request, model)
    }

    /// The passages that the model would judge for this request, for the code that fits the model.
    pub fn candidates(&self, request: &Request<'_>) -> Vec<Candidate> {
        described_candidates(self, request.task, request.limits.budget_tokens)
    }
}
