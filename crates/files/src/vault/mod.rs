//! Reads and writes a vault: a folder of Markdown and documents that the user owns. All of it is
//! read, and only `Knowledge Base/` is written.

mod base;
mod compose;
mod editing;
mod exclusions;
mod frontmatter;
mod links;
mod litter;
mod markdown;
mod page;
pub mod shared;
mod walk;

pub use crate::sections::PageSection;
pub use base::{BASE, Base, Edit, version_of};
pub use compose::{Draft, Kind};
pub use editing::{with_body, with_fields};
pub use exclusions::enclosing_vault;
pub use frontmatter::{body_of, properties_of};
pub use links::{link_key, name_key, path_key};
pub use litter::is_bare;
pub use markdown::read_markdown;
pub use page::{PageMetadata, VaultPage};
pub use walk::{ListedFile, Listing, Obstacle, walk};
