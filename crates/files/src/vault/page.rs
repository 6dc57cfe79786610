//! What has been read of one page of a vault.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use tomc_messages::SavedMessage;

use crate::sections::PageSection;

/// A Markdown page or a document, ready to be indexed.
#[derive(Debug, Default)]
pub struct VaultPage {
    pub about: PageMetadata,
    pub sections: Vec<PageSection>,
}

/// What a page says about itself. Links are as they were written, except that a relative one starts
/// from the vault's root.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageMetadata {
    pub title: String,
    pub aliases: Vec<String>,
    pub tags: Vec<String>,
    /// exomem's type, such as `source` or `insight`.
    pub kind: Option<String>,
    pub category: Option<String>,
    pub status: Option<String>,
    pub is_pinned: bool,
    pub date: Option<Date>,
    /// The page's headings, each with its hashes.
    pub outline: Vec<String>,
    pub links: Vec<String>,
    pub supersedes: Vec<String>,
    pub superseded_by: Vec<String>,
    /// Why the file could not be read, or not all of it.
    pub problem: Option<SavedMessage>,
    /// Why the file is not read although nothing is wrong with it.
    pub left_out: Option<SavedMessage>,
    /// Whether the problem is the system's, such as a lock, so that a later try may succeed.
    #[serde(skip)]
    pub may_pass: bool,
}

impl PageMetadata {
    /// Whether the page says that another has replaced it.
    pub fn is_superseded(&self) -> bool {
        self.status.as_deref() == Some("superseded") || !self.superseded_by.is_empty()
    }
}
