//! The operation that takes on an existing folder: it reports what is there, and then copies the
//! files that the user has chosen into a vault's Sources. The originals are never changed.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tomc_files::documents::Format;
use tomc_files::vault::{Base, DEFAULT_BASE, digest_of, name_key, walk};
use tomc_messages::message;
use tomc_store::Entry;
use ts_rs::TS;

use crate::notes::vault_adding::{copy_file, title_of_file};
use crate::notes::vaults::{AddVault, Scan, ScanVault, folder_at, vault_named};
use crate::sources::vault::Vault;
use crate::sources::vault::pages::pages_mentioning;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

/// A report names this many of the files that could be copied.
const MAX_LISTED_FILES: usize = 200;

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct AdoptFolder {
    pub folder: PathBuf,
    /// Files and folders within it. With none, the folder is only reported on.
    pub copy: Option<Vec<PathBuf>>,
    /// The vault that gets the copies. By default it is the folder itself.
    pub name: Option<String>,
    pub reason: Option<String>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Adoption {
    /// These two are a report's. `files` has the first of those that could be copied.
    pub scan: Option<Scan>,
    pub files: Vec<String>,
    /// The paths of the new sources.
    pub copied: Vec<String>,
    /// How many of the chosen files were among the sources already.
    pub already_there: usize,
}

impl Operation for AdoptFolder {
    const NAME: &str = "adopt_folder";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = Adoption;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Adoption>> {
        let root = folder_at(&self.folder)?;
        let files = copyable_files(app, &root)?;
        let choices = self.copy.unwrap_or_default();
        if choices.is_empty() {
            return report(app, call, root, files);
        }
        let chosen = chosen_among(&files, &root, &choices)?;
        let name = match self.name {
            Some(name) => name,
            None => {
                let adding = AddVault {
                    folder: root.clone(),
                    ..AddVault::default()
                };
                adding.run(app, call)?.data.name
            }
        };
        let vault = vault_named(app, &name)?;
        let mut adoption = Adoption::default();
        let outcome = vault.change(app, self.reason.as_deref(), |base| {
            for path in chosen {
                match adopt(app, &vault, base, &root, path)? {
                    Some(copy) => adoption.copied.push(copy),
                    None => adoption.already_there += 1,
                }
            }
            Ok(())
        });
        let (copied, already_there) = (adoption.copied.len(), adoption.already_there);
        let summary = message!(vaults.adopted, copied, already_there, name = vault.name);
        outcome.map_err(|error| error.with_outcome(summary.clone()))?;
        let body = adoption.copied.join("\n");
        Ok(Reply::new(summary, adoption).with_body(body))
    }
}

/// The files that TOMC can read, outside its own folder and the user's exclusions, in order.
fn copyable_files(app: &App, root: &Path) -> Result<Vec<String>> {
    let own_vault = Vault::all(app)?
        .into_iter()
        .find(|vault| vault.root == root);
    let base = own_vault.map_or(DEFAULT_BASE.to_owned(), |vault| vault.base);
    let listing = walk(root).map_err(|error| Error::file(root.display(), error))?;
    let readable = listing
        .files
        .into_iter()
        .filter(|file| file.obstacle.is_none());
    let mut paths: Vec<String> = readable.map(|file| file.path).collect();
    paths.retain(|path| {
        Format::of(Path::new(path)).is_some() && !Path::new(path).starts_with(&base)
    });
    paths.sort_unstable();
    Ok(paths)
}

fn report(
    app: &App,
    call: &Call,
    root: PathBuf,
    mut files: Vec<String>,
) -> Result<Reply<Adoption>> {
    let scanned = ScanVault { folder: root }.run(app, call)?;
    let summary = scanned.summary + message!(vaults.could_be_copied, files = files.len());
    let is_cut = files.len() > MAX_LISTED_FILES;
    files.truncate(MAX_LISTED_FILES);
    let ellipsis = if is_cut { "\n…" } else { "" };
    let body = format!("{}\n\n{}{ellipsis}", scanned.body, files.join("\n"));
    let adoption = Adoption {
        scan: Some(scanned.data),
        files,
        ..Adoption::default()
    };
    Ok(Reply::new(summary, adoption).with_body(body))
}

/// The files that the choices name, or that lie in the folders which they name. A choice is a path
/// from the folder, or from anywhere else.
fn chosen_among<'a>(files: &'a [String], root: &Path, choices: &[PathBuf]) -> Result<Vec<&'a str>> {
    let mut chosen = Vec::new();
    for choice in choices {
        let real =
            tomc_system::real_path(&root.join(choice)).or_else(|_| tomc_system::real_path(choice));
        let within = real
            .as_deref()
            .ok()
            .and_then(|real| real.strip_prefix(root).ok());
        let is_named =
            |path: &&String| within.is_some_and(|within| Path::new(path).starts_with(within));
        let named: Vec<&str> = files.iter().filter(is_named).map(String::as_str).collect();
        if named.is_empty() {
            let message = message!(vaults.nothing_to_copy, path = choice);
            return Err(Error::new(
                Code::NotFound,
                message,
                message!(vaults.fix_nothing_to_copy),
            ));
        }
        chosen.extend(named);
    }
    chosen.sort_unstable();
    chosen.dedup();
    Ok(chosen)
}

/// Copies one file, and gives the copy's path. There is none if a source has those bytes already.
fn adopt(
    app: &App,
    vault: &Vault,
    base: &Base<'_>,
    root: &Path,
    path: &str,
) -> Result<Option<String>> {
    let file = root.join(path);
    let (hash, _) = digest_of(&file).map_err(|error| Error::file(path, error))?;
    let title = title_of_file(&file);
    let namesakes = app.read_book(&vault.address(), |book| {
        Ok(pages_mentioning(book, &name_key(&title))?)
    })?;
    let mut texts = namesakes
        .iter()
        .filter_map(|page| base.read(&page.path).ok());
    if texts.any(|text| text.contains(&hash)) {
        return Ok(None);
    }
    let source = Entry {
        category: Some("source".to_owned()),
        ..Entry::default()
    };
    let mut draft = vault.draft(app, &source)?;
    draft.title = title;
    draft.fields.push(("original_path", json!(path)));
    draft.fields.push(("original_sha256", json!(hash)));
    Ok(Some(copy_file(base, &file, draft)?.path))
}
