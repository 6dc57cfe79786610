//! What an operation asks of the pipeline.

use tomc_engine::CharCap;

use crate::input::Source;

pub(super) struct PreparationRequest<'a> {
    pub(super) source: &'a Source,
    pub(super) task: &'a str,
    /// With no budget given, a notebook gets a fixed one, and a history one that suits its size.
    pub(super) budget_tokens: Option<usize>,
    pub(super) cap: Option<ResultCap>,
    pub(super) since_delivery_id: Option<&'a str>,
    pub(super) saves_snapshot: bool,
    pub(super) form: ResultForm,
}

/// The most characters that the caller can take.
#[derive(Debug, Clone, Copy)]
pub(super) struct ResultCap {
    /// The prepared text has to fit this cap, which leaves room for the rest of the reply.
    pub(super) on_text: CharCap,
    /// The reply names this figure, since it is the one that the caller knows.
    pub(super) stated_max_chars: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ResultForm {
    Text,
    /// The reply also holds messages to send to a model's API in place of the history.
    MessageList,
}
