//! Looking over a folder, adding it as a vault, removing a vault, and listing its trash.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::documents::Format;
use tomc_files::vault::{DEFAULT_BASE, ListedFile, Obstacle, PageMetadata, walk};
use tomc_messages::{Message, message};
use tomc_system::real_path;
use ts_rs::TS;

use crate::core::deletion::Deleted;
use crate::core::notebooks::named;
use crate::core::wording::{figure, one_line};
use crate::jobs::indexing::index_now;
use crate::notes::forget::ForgetMemory;
use crate::sources::vault::Vault;
use crate::sources::vault::pages::Indexed;
use crate::sources::vault::reading::read_page;
use crate::sources::vault::syncing::Freshness;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

/// A scan shows its progress after this many files, so that printing does not slow it.
const FILES_BETWEEN_PROGRESS: usize = 500;
/// A name that is taken from a folder is cut to the length that a notebook's name may have.
const MAX_NAME_CHARS: usize = 120;

/// The real path of a folder that could be a vault.
pub(super) fn folder_at(path: &Path) -> Result<PathBuf> {
    let folder = real_path(path).map_err(|error| Error::file(path.display(), error.into()))?;
    if !folder.is_dir() || folder.to_str().is_none() {
        let path = path.display();
        return Err(Error::invalid(
            message!(vaults.not_a_folder, path),
            message!(vaults.fix_not_a_folder),
        ));
    }
    Ok(folder)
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
    /// How many files each top folder has.
    pub folders: BTreeMap<String, usize>,
    #[ts(as = "Vec<String>")]
    pub problems: Vec<Message>,
}

impl Operation for ScanVault {
    const NAME: &str = "scan_vault";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Scan;

    fn run(self, _: &App, call: &Call) -> Result<Reply<Scan>> {
        let root = folder_at(&self.folder)?;
        let listing = walk(&root).map_err(|error| Error::file(root.display(), error))?;
        let mut scanner = Scanner {
            scan: Scan::default(),
            tags: HashSet::new(),
            root,
        };
        let total = listing.files.len();
        for (done, file) in (1_usize..).zip(&listing.files) {
            scanner.count(file);
            if let Some(show) = call.caller.progress
                && (done.is_multiple_of(FILES_BETWEEN_PROGRESS) || done == total)
            {
                show(done, total);
            }
        }
        let scan = scanner.finish();
        let body = scan.lines();
        Ok(Reply::new(scan.summary(), scan).with_body(body))
    }
}

/// A scan that is under way.
struct Scanner {
    root: PathBuf,
    scan: Scan,
    tags: HashSet<String>,
}

impl Scanner {
    fn count(&mut self, file: &ListedFile) {
        if let Some(obstacle) = &file.obstacle {
            if *obstacle == Obstacle::SymbolicLink {
                self.scan.symbolic_links += 1;
            }
            self.read_and_note_problem(file);
            return;
        }
        self.scan.bytes += file.bytes;
        let top_folder = file.path.split_once('/').map_or(".", |(top, _)| top);
        *self.scan.folders.entry(top_folder.to_owned()).or_default() += 1;
        match Format::of(Path::new(&file.path)) {
            Some(Format::Markdown) => {
                let about = self.read_and_note_problem(file);
                self.scan.notes += 1;
                self.scan.links += about.links.len();
                self.tags.extend(about.tags);
            }
            Some(Format::Image) => self.scan.images += 1,
            Some(_) => self.scan.documents += 1,
            None => self.scan.other_files += 1,
        }
    }

    fn read_and_note_problem(&mut self, file: &ListedFile) -> PageMetadata {
        let about = read_page(&self.root, DEFAULT_BASE, file).about;
        if let Some(problem) = &about.problem {
            self.scan
                .problems
                .push(message!(vaults.problem, path = file.path, problem));
        }
        about
    }

    fn finish(mut self) -> Scan {
        self.scan.tags = self.tags.len();
        self.scan.problems.sort();
        self.scan
    }
}

impl Scan {
    fn summary(&self) -> Message {
        message!(
            vaults.scanned,
            notes = self.notes,
            documents = self.documents,
            images = self.images,
            others = self.other_files,
            links = self.links,
            tags = self.tags,
            problems = self.problems.len()
        )
    }

    /// A line for each top folder, and then one for each problem.
    fn lines(&self) -> String {
        let mut lines = Vec::new();
        for (folder, files) in &self.folders {
            lines.push(format!("{:>7}  {folder}", figure(*files)));
        }
        lines.extend(self.problems.iter().map(Message::to_string));
        lines.join("\n")
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct AddVault {
    pub folder: PathBuf,
    /// By default the folder's.
    pub name: Option<String>,
    /// The folder in it that TOMC writes to from now on.
    pub base: Option<String>,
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
        let name = name_for_vault(app, &root, self.name)?;
        let base = self.base.as_deref().map(checked_base).transpose()?;
        claim_notebook(app, &name, &folder)?;
        if let Some(base) = base {
            let id = vault_named(app, &name)?.id;
            app.store(|store| store.set_base(id, base))?;
        }
        let vault = vault_named(app, &name)?;
        let freshness = index_now(app, &vault, call.caller.progress)?;
        let counts = PageCounts::of(app, &vault)?;
        let summary = counts.summary(&vault, freshness);
        let added = AddedVault {
            name: vault.name,
            folder,
            pages: counts.indexed,
            problems: counts.with_problems,
        };
        Ok(Reply::new(summary, added))
    }
}

/// The base is one folder at the vault's top, which is not hidden.
fn checked_base(base: &str) -> Result<&str> {
    let base = base.trim().trim_end_matches('/');
    if !is_file_name(base) {
        return Err(Error::invalid(
            message!(vaults.bad_base),
            message!(vaults.fix_bad_name),
        ));
    }
    Ok(base)
}

/// Whether every system takes this as the name of a file that is not hidden, and a link can name it.
pub(super) fn is_file_name(name: &str) -> bool {
    let is_barred = |c: char| c.is_control() || r#"/\:*?"<>|#^[]"#.contains(c);
    !name.is_empty()
        && !name.starts_with('.')
        && !name.ends_with(['.', ' '])
        && !name.contains(is_barred)
}

/// A folder that is a vault already keeps its name. Otherwise the given name counts, or the
/// folder's.
fn name_for_vault(app: &App, root: &Path, given: Option<String>) -> Result<String> {
    let vaults = Vault::all(app)?;
    if let Some(known) = vaults.into_iter().find(|vault| vault.root == root) {
        return Ok(known.name);
    }
    let folder_name = root.file_name().unwrap_or_default().to_string_lossy();
    Ok(given.unwrap_or_else(|| one_line(&folder_name, MAX_NAME_CHARS)))
}

/// Makes the notebook of this name the index of `folder`, unless it has ever held anything else.
fn claim_notebook(app: &App, name: &str, folder: &str) -> Result<()> {
    app.change_book(&named(name)?, true, |book| {
        let is_unused = book.notebook.next_position == 0 && !book.notebook.is_sealed();
        match &book.notebook.folder {
            Some(known) if known == folder => Ok(()),
            None if is_unused => Ok(book.set_folder(folder, None)?),
            _ => {
                let message = message!(notebooks.name_in_use, name);
                let fix = message!(vaults.fix_name_in_use);
                Err(Error::new(Code::AlreadyExists, message, fix).into())
            }
        }
    })
}

/// What became of a vault's files.
#[derive(Default)]
struct PageCounts {
    indexed: usize,
    with_problems: usize,
    left_out: usize,
}

impl PageCounts {
    fn of(app: &App, vault: &Vault) -> Result<Self> {
        // Every page mentions the empty word.
        let rows = app.read_book(&vault.address(), |book| Ok(book.pages_mentioning("")?))?;
        let mut counts = Self::default();
        for page in rows.into_iter().map(Indexed::from) {
            counts.indexed += usize::from(!page.positions.is_empty());
            counts.with_problems += usize::from(page.about.problem.is_some());
            counts.left_out += usize::from(page.about.left_out.is_some());
        }
        Ok(counts)
    }

    fn summary(&self, vault: &Vault, freshness: Freshness) -> Message {
        let Vault { name, base, .. } = vault;
        let mut summary = message!(vaults.indexed, pages = self.indexed, name, base);
        summary += freshness.remark(name);
        // The one problem of a withheld vault is what the remark has just told.
        if self.with_problems > 0 && freshness != Freshness::Withheld {
            summary += message!(vaults.some_unreadable, files = self.with_problems);
        }
        if self.left_out > 0 {
            summary += message!(vaults.some_left_out, files = self.left_out);
        }
        summary
    }
}

pub(super) fn vault_named(app: &App, name: &str) -> Result<Vault> {
    let notebook = app.notebook(&named(name)?)?;
    Vault::of(notebook).ok_or_else(|| not_a_vault(name))
}

/// The vault of this name, or with no name the only one.
pub(super) fn vault_meant(app: &App, name: Option<&str>) -> Result<Vault> {
    if let Some(name) = name {
        return vault_named(app, name);
    }
    let vaults = Vault::all(app)?;
    match <[Vault; 1]>::try_from(vaults) {
        Ok([only]) => Ok(only),
        Err(vaults) => Err(Error::invalid(
            message!(vaults.unnamed, vaults = vaults.len()),
            message!(vaults.fix_unnamed),
        )),
    }
}

pub(super) fn not_a_vault(name: &str) -> Error {
    Error::invalid(
        message!(vaults.not_a_vault, name),
        message!(vaults.fix_not_a_vault),
    )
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
        let name = vault_named(app, &self.name)?.name;
        ForgetMemory { name }.run(app, call)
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
        let vault = vault_named(app, &self.name)?;
        let base = vault.writable_part(app, None);
        let paths: Vec<String> = base.trashed().into_iter().map(|(path, _)| path).collect();
        let summary = message!(vaults.trash, pages = paths.len());
        let body = paths.join("\n");
        Ok(Reply::new(summary, Trash { paths }).with_body(body))
    }
}
