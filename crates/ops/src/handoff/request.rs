//! What a person asks of a handoff: its source, its limits and their edits.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{CharCap, Limits};
use ts_rs::TS;

use crate::input::Source;

/// A person's own handoff.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct WriteHandoff {
    pub source: Source,
    pub task: Option<String>,
    pub budget: Option<NonZeroU32>,
    pub max_chars: Option<NonZeroU32>,
    /// The lines to keep before any other, by the ids that a preview gave them.
    pub pinned: Option<Vec<String>>,
    /// The lines to leave out, by the same ids.
    pub removed: Option<Vec<String>>,
}

impl From<Source> for WriteHandoff {
    fn from(source: Source) -> Self {
        Self {
            source,
            task: None,
            budget: None,
            max_chars: None,
            pinned: None,
            removed: None,
        }
    }
}

impl WriteHandoff {
    /// The default budget applies only if the person gave neither a budget nor a cap.
    pub(super) fn limits(&self, default_budget_tokens: usize) -> Limits {
        let budget_tokens = match (self.budget, self.max_chars) {
            (Some(budget), _) => budget.get() as usize,
            (None, Some(_)) => usize::MAX,
            (None, None) => default_budget_tokens,
        };
        Limits {
            budget_tokens,
            max_chars: self.max_chars.map(|max| CharCap::Plain(max.get() as usize)),
        }
    }

    pub(super) fn has_only_source(&self) -> bool {
        matches!(
            self,
            Self {
                source: _,
                task: None,
                budget: None,
                max_chars: None,
                pinned: None,
                removed: None,
            }
        )
    }

    pub(super) fn pinned_ids(&self) -> &[String] {
        self.pinned.as_deref().unwrap_or_default()
    }

    pub(super) fn removed_ids(&self) -> &[String] {
        self.removed.as_deref().unwrap_or_default()
    }
}
