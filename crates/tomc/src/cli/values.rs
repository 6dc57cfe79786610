//! Parsers for the values that several commands take.

use std::num::NonZeroU32;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::DeserializeOwned;
use tomc_messages::{Message, message};

/// Parses a count that may not be zero.
pub(super) fn positive(text: &str) -> Result<NonZeroU32, Message> {
    text.parse().map_err(|_| message!(cli.not_positive))
}

/// Parses an operation's enum, by the names that it has in JSON.
pub(super) fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}
