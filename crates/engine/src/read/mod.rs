//! What one sentence says: a statement, a change, a rule, a request.
//!
//! Nothing here knows of a history or a ledger. The parsers of `source` ask this folder whether a
//! line is speech or a setting, and `state` decides what each reading means for the ledger.

pub(crate) mod cues;
pub(crate) mod intent;
pub(crate) mod note_rule;
pub(crate) mod prose;
pub(crate) mod rules;
pub(crate) mod speech;
pub(crate) mod statements;
pub(crate) mod substance;
pub(crate) mod words;
