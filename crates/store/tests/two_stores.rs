//! What one store notices of another's work on the index file, at moments that no command can pick.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]

use std::path::Path;

use jiff::Timestamp;
use tomc_store::{Address, Error, Store};

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn open(folder: &Path) -> Store {
    Store::open(
        &folder.join("memory.sqlite3"),
        NOW,
        || Ok(None),
        tomc_store::Checking::Usual,
    )
    .unwrap()
}

fn vault() -> Address {
    Address::Name("v".to_owned())
}

/// Registers the vault the first time, and afterwards changes only the index file.
fn set_stamp(store: &Store, stamp: Option<u64>) -> Result<Option<()>, Error> {
    store.change(&vault(), true, NOW, |book| book.set_folder("/v", stamp))
}

#[test]
fn the_data_version_tells_of_a_change_in_either_file() {
    let folder = tempfile::tempdir().unwrap();
    let watcher = open(folder.path());
    let writer = open(folder.path());
    let mut seen = vec![watcher.data_version().unwrap()];
    for stamp in [None, Some(1), Some(2)] {
        set_stamp(&writer, stamp).unwrap();
        let version = watcher.data_version().unwrap();
        assert!(!seen.contains(&version));
        assert_eq!(watcher.data_version().unwrap(), version);
        seen.push(version);
    }
}

#[cfg(unix)]
#[test]
fn a_vault_whose_index_is_lost_halfway_is_not_marked_as_indexed() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(folder.path());
    set_stamp(&store, None).unwrap();
    store.read(&vault(), |book| book.stamps()).unwrap();
    std::fs::remove_file(folder.path().join("memory.sqlite3-index")).unwrap();
    assert!(matches!(set_stamp(&store, Some(1)), Err(Error::IndexLost)));

    store.read(&vault(), |book| book.stamps()).unwrap();
    set_stamp(&store, Some(1)).unwrap();
    let indexed = store.notebook(&vault()).unwrap().unwrap();
    assert_eq!(indexed.folder_stamp, Some(1));
}
