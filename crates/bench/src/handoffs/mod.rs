//! Measures briefs: what they keep of real sessions, and how long they take.

pub(crate) mod cuts;
pub(crate) mod facts;
pub(crate) mod rules;
pub(crate) mod speed;
