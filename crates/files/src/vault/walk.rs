//! Lists a vault's files. It follows no link, and leaves out what is hidden or ignored.

use std::fs::Metadata;
use std::path::Path;
use std::sync::mpsc;

use ignore::{WalkBuilder, WalkState};
use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Result, read_text_file};

#[derive(Debug, Clone)]
pub struct Listed {
    /// From the vault's root, with forward slashes.
    pub path: String,
    /// Changes whenever the file does.
    pub stamp: u64,
    pub modified: Timestamp,
    pub bytes: u64,
}

#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    /// The folders and files that could not be looked at, of which nothing is known.
    pub unreadable: Vec<String>,
    pub symbolic_links: usize,
}

enum Seen {
    File(Listed),
    Unreadable(String),
    Link,
}

pub fn walk(root: &Path) -> Result<Listing> {
    root.read_dir()?;
    // Obsidian's own list of excluded files. Its regular expressions are not paths, and match nothing here.
    let settings = read_text_file(&root.join(".obsidian/app.json"))
        .ok()
        .and_then(|text| serde_json::from_str::<serde_json::Value>(&text).ok())
        .unwrap_or_default();
    let excluded: Vec<&str> = settings["userIgnoreFilters"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|path| path.as_str().filter(|path| !path.is_empty()))
        .collect();
    let root_length = root.join("x").as_os_str().len() - 1;
    let within = |path: &Path| Some(path.to_str()?.get(root_length..)?.replace(std::path::MAIN_SEPARATOR, "/"));

    let (sender, seen) = mpsc::channel();
    let mut walker = WalkBuilder::new(root);
    walker
        .parents(false)
        .git_global(false)
        .git_exclude(false)
        .require_git(false)
        .add_custom_ignore_filename(".tomcignore");
    walker.build_parallel().run(|| {
        Box::new(|entry| {
            let found = match entry {
                Ok(entry) if entry.depth() > 0 && entry.path_is_symlink() => Some(Seen::Link),
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                    let path =
                        within(entry.path()).filter(|path| !excluded.iter().any(|start| path.starts_with(start)));
                    path.map(|path| match entry.metadata() {
                        Ok(metadata) => Seen::File(listed(path, &metadata)),
                        Err(_) => Seen::Unreadable(path),
                    })
                }
                Ok(_) => None,
                Err(error) => path_in(&error).filter(|_| error.is_io()).and_then(within).map(Seen::Unreadable),
            };
            _ = found.map(|found| sender.send(found));
            WalkState::Continue
        })
    });
    let mut listing = Listing::default();
    seen.try_iter().for_each(|seen| match seen {
        Seen::File(file) => listing.files.push(file),
        Seen::Unreadable(path) => listing.unreadable.push(path),
        Seen::Link => listing.symbolic_links += 1,
    });
    Ok(listing)
}

fn path_in(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_in(err),
        _ => None,
    }
}

fn listed(path: String, metadata: &Metadata) -> Listed {
    let modified: Timestamp = metadata.modified().ok().and_then(|time| time.try_into().ok()).unwrap_or_default();
    // A sync tool may put an edit's old time back, but not the time of the inode's change.
    #[cfg(unix)]
    let changed = std::os::unix::fs::MetadataExt::ctime_nsec(metadata) as u64;
    #[cfg(not(unix))]
    let changed = 0_u64;
    let state = modified.as_nanosecond() as u64 ^ metadata.len().rotate_left(20) ^ changed.rotate_left(34);
    Listed { stamp: xxh3_64_with_seed(path.as_bytes(), state), path, modified, bytes: metadata.len() }
}
