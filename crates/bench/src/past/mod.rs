//! Measures the search of past sessions.

pub(crate) mod corpus;
pub(crate) mod questions;
pub(crate) mod through_server;
pub(crate) mod verdicts;
