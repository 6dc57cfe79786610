//! Looking over a folder, adopting it as a vault, and copying files into it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::documents::Format;
use tomc_files::vault::{BASE, Base, Obstacle, walk};
use ts_rs::TS;

use crate::core::deletion::Deleted;
use crate::core::notebooks::named;
use crate::core::wording::{counted, figure, one_line};
use crate::notes::forget::ForgetMemory;
use crate::sources::vault::Vault;
use crate::sources::vault::pages::Indexed;
use crate::sources::vault::reading::read_page;
use crate::sources::vault::syncing::{Freshness, Pace};
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

fn folder_at(path: &Path) -> Result<PathBuf> {
    let folder = path
        .canonicalize()
        .map_err(|error| Error::file(path.display(), error.into()))?;
    let refusal = || {
        Error::invalid(
            format!(
                "{} is not a folder, or its name is not UTF-8.",
                path.display()
            ),
            "Give the vault's folder.",
        )
    };
    Some(folder)
        .filter(|folder| folder.is_dir() && folder.to_str().is_some())
        .ok_or_else(refusal)
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ScanVault {
    pub folder: PathBuf,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Scan {
    pub notes: usize,
    pub documents: usize,
    pub images: usize,
    /// Of kinds that are not read.
    pub other_files: usize,
    pub symbolic_links: usize,
    pub bytes: u64,
    pub links: usize,
    pub tags: usize,
    pub has_knowledge_base: bool,
    /// How many files each top folder has.
    pub folders: BTreeMap<String, usize>,
    pub problems: Vec<String>,
}

impl Operation for ScanVault {
    const NAME: &str = "scan_vault";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Scan;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Scan>> {
        let (root, extractor) = (folder_at(&self.folder)?, app.extractor());
        let listing = walk(&root).map_err(|error| Error::file(root.display(), error))?;
        let mut scan = Scan {
            has_knowledge_base: root.join(BASE).is_dir(),
            ..Scan::default()
        };
        let mut tags = std::collections::HashSet::new();
        let (obstructed, files): (Vec<_>, Vec<_>) = listing
            .files
            .iter()
            .partition(|file| file.obstacle.is_some());
        for file in obstructed {
            scan.symbolic_links += usize::from(file.obstacle == Some(Obstacle::SymbolicLink));
            let problem = read_page(&root, file, &extractor).about.problem;
            scan.problems
                .extend(problem.map(|problem| format!("{}: {problem}", file.path)));
        }
        for (done, file) in (1..).zip(&files) {
            scan.bytes += file.bytes;
            *scan
                .folders
                .entry(
                    file.path
                        .split_once('/')
                        .map_or(".", |(top, _)| top)
                        .to_owned(),
                )
                .or_default() += 1;
            match Format::of(Path::new(&file.path)) {
                Some(Format::Markdown) => {
                    let about = read_page(&root, file, &extractor).about;
                    (scan.notes, scan.links) = (scan.notes + 1, scan.links + about.links.len());
                    scan.problems.extend(
                        about
                            .problem
                            .map(|problem| format!("{}: {problem}", file.path)),
                    );
                    tags.extend(about.tags);
                }
                Some(Format::Image) => scan.images += 1,
                Some(_) => scan.documents += 1,
                None => scan.other_files += 1,
            }
            call.caller
                .progress
                .filter(|_| done % 500 == 0 || done == files.len())
                .inspect(|progress| progress(done, files.len()));
        }
        scan.tags = tags.len();
        scan.problems.sort();
        let kinds = [
            (scan.notes, "note"),
            (scan.documents, "document"),
            (scan.images, "image"),
            (scan.other_files, "other file"),
            (scan.links, "link"),
            (scan.tags, "tag"),
            (scan.problems.len(), "problem"),
        ];
        let summary = format!(
            "{}. Nothing was changed or stored; `tomc vault add` indexes it.",
            kinds.map(|(number, noun)| counted(number, noun)).join(", ")
        );
        let lines = scan
            .folders
            .iter()
            .map(|(folder, files)| format!("{:>7}  {folder}", figure(*files)))
            .chain(scan.problems.iter().cloned());
        let body = lines.collect::<Vec<_>>().join("\n");
        Ok(Reply::new(summary, scan).with_body(body))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct AddVault {
    pub folder: PathBuf,
    /// By default the folder's.
    pub name: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct AddedVault {
    pub name: String,
    pub folder: String,
    pub pages: usize,
    pub problems: usize,
}

impl Operation for AddVault {
    const NAME: &str = "add_vault";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = AddedVault;

    fn run(self, app: &App, call: &Call) -> Result<Reply<AddedVault>> {
        let root = folder_at(&self.folder)?;
        let folder = root.display().to_string();
        let known = app
            .store(|store| store.notebooks())?
            .into_iter()
            .find(|notebook| notebook.folder.as_ref() == Some(&folder));
        let name = known
            .map(|known| known.name)
            .or(self.name)
            .unwrap_or_else(|| {
                one_line(&root.file_name().unwrap_or_default().to_string_lossy(), 120)
            });
        let address = named(&name)?;
        app.change_book(&address, true, |book| match &book.notebook.folder {
            Some(known) if *known == folder => Ok(()),
            None if book.notebook.next_position == 0 && !book.notebook.is_sealed() => {
                Ok(book.set_folder(&folder, None)?)
            }
            _ => Err(Error::new(
                Code::AlreadyExists,
                format!("There is already a notebook named \"{name}\"."),
                "Give the vault another with --name.",
            )
            .into()),
        })?;
        let vault = vault_named(app, &name)?;
        let (freshness, _) = vault.sync(app, Pace::Thorough(call.caller.progress))?;
        let (mut pages, mut problems, mut left_out) = (0, 0, 0);
        for page in app
            .read_book(&address, |book| Ok(book.pages_mentioning("")?))?
            .into_iter()
            .map(Indexed::from)
        {
            pages += usize::from(!page.positions.is_empty());
            problems += usize::from(page.about.problem.is_some());
            left_out += usize::from(page.about.left_out.is_some());
        }
        let mut summary = format!(
            "Indexed {} as \"{}\". TOMC writes only under {BASE}/ there.",
            counted(pages, "page"),
            vault.name
        );
        summary += &freshness.remark(&vault.name);
        if problems > 0 && freshness != Freshness::Withheld {
            summary += &format!(
                " {} could not be read whole; `tomc review` says why.",
                counted(problems, "file")
            );
        }
        if left_out > 0 {
            summary += &format!(
                " `tomc review` lists {} of a kind that TOMC does not read.",
                counted(left_out, "file")
            );
        }
        Ok(Reply::new(
            summary,
            AddedVault {
                name: vault.name,
                folder,
                pages,
                problems,
            },
        ))
    }
}

fn vault_named(app: &App, name: &str) -> Result<Vault> {
    let address = named(name)?;
    let notebook = app.notebook(&address)?;
    Vault::of(notebook).ok_or_else(|| {
        Error::invalid(
            format!("\"{name}\" is not a vault."),
            "`tomc list` shows which are.",
        )
    })
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RemoveVault {
    pub name: String,
}

impl Operation for RemoveVault {
    const NAME: &str = "remove_vault";
    const EFFECT: Effect = Effect::Destroy;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Deleted;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Deleted>> {
        ForgetMemory {
            name: vault_named(app, &self.name)?.name,
        }
        .run(app, call)
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListTrash {
    pub name: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Trash {
    /// Where each page was, the last deleted first.
    pub paths: Vec<String>,
}

impl Operation for ListTrash {
    const NAME: &str = "list_trash";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Browsing;
    type Output = Trash;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Trash>> {
        let paths: Vec<String> = Base {
            root: &vault_named(app, &self.name)?.root,
            now: app.now(),
        }
        .trashed()
        .into_iter()
        .map(|(path, _)| path)
        .collect();
        let body = paths.join("\n");
        Ok(Reply::new(
            format!(
                "{}; `tomc revise PATH restore` brings one back.",
                counted(paths.len(), "page")
            ),
            Trash { paths },
        )
        .with_body(body))
    }
}
