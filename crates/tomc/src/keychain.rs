//! The key of the encrypted notebooks: `TOMC_KEY`, or else the system's keychain.

use keyring::v1::{Entry, Error};
use tomc_ops::{Key, Keychain};

pub(crate) const KEYCHAIN: Keychain = Keychain { read, write };

fn entry() -> Result<Entry, Error> {
    Entry::new("tomc-memory", "notebook-key")
}

/// The library's own messages may quote what is stored.
fn unreachable(_: Error) -> String {
    "the system's keychain is locked or missing, and TOMC_KEY is not set".to_owned()
}

fn read() -> Result<Option<Key>, String> {
    let (place, digits) = match std::env::var_os("TOMC_KEY").filter(|digits| !digits.is_empty()) {
        Some(digits) => ("TOMC_KEY", digits.to_string_lossy().into_owned()),
        None => match entry().and_then(|entry| entry.get_password()) {
            Err(Error::NoEntry) => return Ok(None),
            stored => ("the keychain's entry", stored.map_err(unreachable)?),
        },
    };
    hex::FromHex::from_hex(digits.trim())
        .map(Some)
        .map_err(|_| format!("{place} is not 64 hex digits"))
}

fn write(key: Key) -> Result<(), String> {
    entry()
        .and_then(|entry| entry.set_password(&hex::encode(key)))
        .map_err(unreachable)
}
