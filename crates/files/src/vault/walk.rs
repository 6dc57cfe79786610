//! Lists a vault's files. It follows no link, and leaves out what is hidden or excluded.

use std::fs::Metadata;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::mpsc;

use ignore::gitignore::Gitignore;
use ignore::{DirEntry, WalkBuilder, WalkState};
use jiff::Timestamp;
use tomc_messages::Message;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::exclusions::{
    ExcludedFiles, OWN_IGNORE_FILE, UnreadableList, enclosing_vault, rules_in_other_encodings,
};
use super::litter::is_litter;
use crate::error::Result;
use crate::paths::with_forward_slashes;

/// This number is part of every stamp. Raise it when files are read differently, and each is read
/// again after the upgrade.
const READER_VERSION: u64 = 2;

/// A file of a vault, as it is known without being opened.
#[derive(Debug, Clone)]
pub struct ListedFile {
    /// The path from the vault's root, with forward slashes.
    pub path: String,
    /// A number that changes whenever the file does.
    pub stamp: u64,
    pub modified: Timestamp,
    pub bytes: u64,
    pub obstacle: Option<Obstacle>,
}

/// Why something in a vault must not or cannot be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    SymbolicLink,
    /// Nothing is known of this file, or of what this folder holds.
    CannotOpen,
    NameNotUnicode,
    /// This file says what is excluded, and cannot be read. The cause reads on from its name.
    UnreadableExclusions(Message),
}

/// Everything that a walk has found.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<ListedFile>,
    /// The paths that Obsidian's settings exclude. A link may still lead to one.
    pub excluded: Vec<String>,
}

impl Listing {
    /// Whether the files are held back, because nobody can tell which of them are excluded.
    pub fn is_withheld(&self) -> bool {
        self.files
            .iter()
            .any(|file| matches!(file.obstacle, Some(Obstacle::UnreadableExclusions(_))))
    }
}

/// What one of the walker's threads reports.
enum Sighting {
    File(ListedFile),
    /// A vault may lie within the folder, with exclusions of its own.
    Exclusions(std::result::Result<ExcludedFiles, UnreadableList>),
}

/// Lists the vault at `root`. If its exclusions cannot be read, only the file at fault is listed.
pub fn walk(root: &Path) -> Result<Listing> {
    // A vault that is away is an error, and not an empty listing.
    root.read_dir()?;
    match list(root) {
        Ok(listing) => Ok(listing),
        Err(UnreadableList { file, cause }) => {
            let at_fault =
                ListedFile::obstructed(root, &file, Obstacle::UnreadableExclusions(cause));
            Ok(Listing {
                files: vec![at_fault],
                excluded: Vec::new(),
            })
        }
    }
}

fn list(root: &Path) -> std::result::Result<Listing, UnreadableList> {
    let further_rules = rules_in_other_encodings(root)?;
    let mut exclusions = Vec::new();
    if let Some(outer) = enclosing_vault(root) {
        exclusions.extend(ExcludedFiles::of(outer)?);
    }
    let mut listing = Listing::default();
    for sighting in look_at_everything(root, further_rules) {
        match sighting {
            Sighting::File(file) => listing.files.push(file),
            Sighting::Exclusions(list) => exclusions.push(list?),
        }
    }
    for list in &exclusions {
        let excluded = listing
            .files
            .extract_if(.., |file| is_excluded(root, file, list));
        listing.excluded.extend(excluded.map(|file| file.path));
    }
    Ok(listing)
}

fn is_excluded(root: &Path, file: &ListedFile, list: &ExcludedFiles) -> bool {
    let mut place = root.join(&file.path);
    // A folder is excluded if whatever it holds would be.
    if file.obstacle == Some(Obstacle::CannotOpen) && place.is_dir() {
        place.push("*");
    }
    list.excludes(&place)
}

/// Walks the folder on several threads. Only the ignore files within it count, and `further_rules`.
fn look_at_everything(root: &Path, further_rules: Gitignore) -> mpsc::Receiver<Sighting> {
    let is_wanted = move |entry: &DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !is_litter(entry.file_name()) && !further_rules.matched(entry.path(), is_folder).is_ignore()
    };
    let walker = WalkBuilder::new(root)
        .parents(false)
        .git_global(false)
        .git_exclude(false)
        .require_git(false)
        .add_custom_ignore_filename(OWN_IGNORE_FILE)
        .filter_entry(is_wanted)
        .build_parallel();
    let (sender, sightings) = mpsc::channel();
    walker.run(|| {
        Box::new(|entry| {
            if let Some(sighting) = look_at(root, entry) {
                _ = sender.send(sighting);
            }
            WalkState::Continue
        })
    });
    sightings
}

fn look_at(root: &Path, entry: std::result::Result<DirEntry, ignore::Error>) -> Option<Sighting> {
    let obstructed = |place: &Path, obstacle| {
        Some(Sighting::File(ListedFile::obstructed(
            root, place, obstacle,
        )))
    };
    let entry = match entry {
        Ok(entry) => entry,
        Err(error) if error.is_io() => return obstructed(path_in(&error)?, Obstacle::CannotOpen),
        Err(_) => return None,
    };
    let place = entry.path();
    let kind = entry.file_type()?;
    if kind.is_dir() || entry.depth() == 0 {
        return ExcludedFiles::of(place)
            .transpose()
            .map(Sighting::Exclusions);
    }
    if kind.is_symlink() {
        return obstructed(place, Obstacle::SymbolicLink);
    }
    // The walker has joined the path onto the root. Cutting that off by its length is far quicker
    // than comparing the two, and every search does so for each file.
    let root_length = root.as_os_str().len();
    let Some(within) = place.to_str().and_then(|place| place.get(root_length..)) else {
        return obstructed(place, Obstacle::NameNotUnicode);
    };
    match entry.metadata() {
        Ok(metadata) if metadata.is_file() => {
            let within = within.trim_start_matches(MAIN_SEPARATOR);
            let path = within.replace(MAIN_SEPARATOR, "/");
            Some(Sighting::File(ListedFile::new(path, &metadata)))
        }
        Ok(_) => None,
        Err(_) => obstructed(place, Obstacle::CannotOpen),
    }
}

fn path_in(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_in(err),
        _ => None,
    }
}

impl ListedFile {
    fn new(path: String, metadata: &Metadata) -> Self {
        let modified: Timestamp = metadata
            .modified()
            .ok()
            .and_then(|time| time.try_into().ok())
            .unwrap_or_default();
        // A sync tool may put an edit's old time back, but not the time of the inode's change.
        #[cfg(unix)]
        let changed = std::os::unix::fs::MetadataExt::ctime_nsec(metadata) as u64;
        #[cfg(not(unix))]
        let changed = 0_u64;
        // The rotations keep a change in one part from cancelling a change in another.
        let state = modified.as_nanosecond() as u64
            ^ metadata.len().rotate_left(20)
            ^ changed.rotate_left(34);
        let stamp = xxh3_64_with_seed(path.as_bytes(), state.wrapping_add(READER_VERSION));
        Self {
            path,
            stamp,
            modified,
            bytes: metadata.len(),
            obstacle: None,
        }
    }

    fn obstructed(root: &Path, place: &Path, obstacle: Obstacle) -> Self {
        let path = with_forward_slashes(place.strip_prefix(root).unwrap_or(place));
        let stamp = xxh3_64_with_seed(format!("{path} {obstacle:?}").as_bytes(), READER_VERSION);
        Self {
            path,
            stamp,
            modified: Timestamp::UNIX_EPOCH,
            bytes: 0,
            obstacle: Some(obstacle),
        }
    }
}
