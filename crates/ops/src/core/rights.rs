//! What the holder of a key or a grant may do.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::core::limits::checked_name;
use crate::{Code, Effect, Error, Result};

/// OAuth calls one of these a scope.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, TS,
)]
#[serde(rename_all = "snake_case")]
pub enum Right {
    Read,
    Write,
    Delete,
    /// Searching and reading the assistants' past sessions.
    Sessions,
}

impl Right {
    pub const ALL: [Self; 4] = [Self::Read, Self::Write, Self::Delete, Self::Sessions];
    /// A new key or grant has these, unless the user chooses others.
    pub const USUAL: [Self; 2] = [Self::Read, Self::Write];

    pub(crate) const fn for_effect(effect: Effect) -> Self {
        match effect {
            Effect::Read => Self::Read,
            Effect::Write => Self::Write,
            Effect::Destroy => Self::Delete,
        }
    }

    /// The error for a caller that lacks this right.
    pub fn refusal(self) -> Error {
        let message = match self {
            Self::Sessions => message!(consent.not_over_http),
            _ => message!(consent.lacks_scope, scope = self.name()),
        };
        Error::new(
            Code::Forbidden,
            message,
            message!(consent.fix_lacks_scope, scope = self.name()),
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Delete => "delete",
            Self::Sessions => "sessions",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Rights {
    pub scopes: BTreeSet<Right>,
    /// If this is not empty, the holder may use only these notebooks, and no snapshot.
    pub notebooks: Vec<String>,
}

impl Rights {
    pub fn new(
        scopes: impl IntoIterator<Item = Right>,
        notebooks: &[impl AsRef<str>],
    ) -> Result<Self> {
        let checked =
            |name: &str| checked_name(message!(notebooks.a_name), name).map(str::to_owned);
        Ok(Self {
            scopes: scopes.into_iter().collect(),
            notebooks: notebooks
                .iter()
                .map(|name| checked(name.as_ref()))
                .collect::<Result<_>>()?,
        })
    }

    pub(crate) fn may_use(&self, notebook: &str) -> bool {
        self.notebooks.is_empty() || self.notebooks.iter().any(|own| is_same_name(own, notebook))
    }

    /// Puts a notebook's new name in the place of its old one, if the limit has that.
    pub(crate) fn follow_rename(&mut self, old_name: &str, new_name: &str) {
        for own in &mut self.notebooks {
            if is_same_name(own, old_name) {
                new_name.clone_into(own);
            }
        }
    }

    /// The scopes as OAuth writes them.
    pub(crate) fn scope_list(&self) -> String {
        let names: Vec<&str> = self.scopes.iter().map(|right| right.name()).collect();
        names.join(" ")
    }

    /// The rights as a line of a list shows them.
    pub(crate) fn line(&self) -> String {
        match self.notebooks[..] {
            [] => self.scope_list(),
            _ => format!("{} in {}", self.scope_list(), self.notebooks.join(", ")),
        }
    }

    pub(crate) fn message(&self) -> Message {
        let scopes = Message::names(self.scopes.iter().map(|right| right.name()));
        match self.notebooks[..] {
            [] => message!(keys.rights, scopes),
            _ => message!(
                keys.rights_in,
                scopes,
                notebooks = Message::names(&self.notebooks)
            ),
        }
    }
}

fn is_same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}
