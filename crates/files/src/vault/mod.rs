//! Reads and writes a vault: a folder of Markdown and documents that the user owns. All of it is
//! read. Only one folder in it, the base, is written, except by a move that the user has allowed.

mod base;
mod canvas;
mod comments;
mod compose;
mod editing;
mod exclusions;
mod frontmatter;
mod links;
mod litter;
mod markdown;
mod moving;
mod page;
mod relinking;
pub mod shared;
mod walk;

pub use crate::sections::PageSection;
pub use base::{Base, DEFAULT_BASE, Edit, digest_of, version_of};
pub use canvas::read_canvas;
pub use comments::without_comments;
pub use compose::{Draft, Kind};
pub use editing::{with_body, with_fields};
pub use exclusions::enclosing_vault;
pub use frontmatter::{body_of, properties_of};
pub(crate) use frontmatter::{own_properties, split_frontmatter};
pub use links::{link_key, name_key, path_key};
pub use litter::is_bare;
pub use markdown::read_markdown;
pub(crate) use markdown::sections_of_markdown;
pub use moving::{Move, Rewrite};
pub use page::{PageMetadata, VaultPage};
pub use relinking::{LinkForm, relative_path, with_new_targets};
pub use walk::{ListedFile, Listing, Obstacle, walk};
