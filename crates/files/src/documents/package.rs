//! An Office file is a zip of XML parts, which name each other in lists of relationships.

use std::fs::File;
use std::path::Path;

use roxmltree::{Document, Node};
use zip::ZipArchive;
use zip::result::ZipError;

use super::extracted::damaged;
use super::markup::{attribute, lines_of, named};
use crate::error::{Error, Result};
use crate::paths::resolve_dots;
use crate::text::read_text;

pub(super) struct Package(ZipArchive<File>);

/// A part that another part refers to.
#[derive(Debug)]
pub(super) struct RelatedPart {
    pub(super) id: String,
    /// The last word of the relationship's type, such as `footnotes`.
    pub(super) kind: String,
    pub(super) part: String,
}

impl Package {
    pub(super) fn open(path: &Path) -> Result<Self> {
        Ok(Self(
            ZipArchive::new(File::open(path)?).map_err(|_| damaged())?,
        ))
    }

    pub(super) fn text_of(&mut self, part: &str) -> Result<String> {
        match self.0.by_name(part) {
            Ok(content) => read_text(content),
            Err(ZipError::FileNotFound) => Err(Error::Missing),
            Err(_) => Err(damaged()),
        }
    }

    /// Hands the root of a part's XML to `read`.
    pub(super) fn read<T>(
        &mut self,
        part: &str,
        read: impl FnOnce(Node<'_, '_>) -> T,
    ) -> Result<T> {
        let xml = match self.text_of(part) {
            Err(Error::Missing) => return Err(damaged()),
            xml => xml?,
        };
        Ok(read(Document::parse(&xml).map_err(|_| damaged())?.root()))
    }

    /// The part that holds the document, which is nearly always at the `usual` place.
    pub(super) fn main_part(&mut self, usual: &str) -> String {
        let main = self
            .related_to("")
            .unwrap_or_default()
            .into_iter()
            .find(|part| part.kind == "officeDocument");
        main.map_or_else(|| usual.to_owned(), |main| main.part)
    }

    /// The parts that `part` refers to. The empty name stands for the package itself.
    pub(super) fn related_to(&mut self, part: &str) -> Result<Vec<RelatedPart>> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let list = joined(folder, &format!("_rels/{name}.rels"));
        if self.0.index_for_name(&list).is_none() {
            return Ok(Vec::new());
        }
        self.read(&list, |root| {
            named(root, "Relationship")
                .filter_map(|relationship| related_part(relationship, folder))
                .collect()
        })
    }

    /// The words of a part that stands beside the main text.
    pub(super) fn words_of(&mut self, part: &str) -> Result<String> {
        self.read(part, |root| {
            let comments: Vec<String> = named(root, "comment")
                .chain(named(root, "cm"))
                .map(labelled_comment)
                .collect();
            if comments.is_empty() {
                lines_of(root)
            } else {
                comments.join("\n")
            }
        })
    }
}

/// The part that an element names by the id of a relationship.
pub(super) fn relationship_id(node: Node<'_, '_>) -> Option<String> {
    let id = node
        .attributes()
        .find(|attribute| attribute.name() == "id" && attribute.namespace().is_some())?;
    Some(id.value().to_owned())
}

fn related_part(relationship: Node<'_, '_>, folder: &str) -> Option<RelatedPart> {
    let kind = relationship.attribute("Type")?.rsplit('/').next()?;
    Some(RelatedPart {
        id: relationship.attribute("Id")?.to_owned(),
        kind: kind.to_owned(),
        part: joined(folder, relationship.attribute("Target")?),
    })
}

/// A comment's words, after its cell or its author.
fn labelled_comment(comment: Node<'_, '_>) -> String {
    let words = lines_of(comment);
    match attribute(comment, "ref").or(attribute(comment, "author")) {
        Some(label) if !label.is_empty() => format!("({label}) {words}"),
        _ => words,
    }
}

/// The name of the part that `target` points at, from within `folder`.
fn joined(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    resolve_dots(start.split('/').chain(target.split('/')))
}
