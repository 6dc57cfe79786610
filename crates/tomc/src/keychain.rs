//! The key of the encrypted notebooks: `TOMC_KEY`, or else the system's keychain.

use keyring::v1::{Entry, Error};
use tomc_ops::{Key, Keychain};

pub(crate) const KEYCHAIN: Keychain = Keychain { read, write };

fn entry() -> Result<Entry, Error> {
    Entry::new("tomc-memory", "notebook-key")
}

/// The library's own message is not passed on, since it may quote what is stored.
fn out_of_reach(_: Error) -> String {
    "the system's keychain is locked or missing, and TOMC_KEY is not set".to_owned()
}

fn read() -> Result<Option<Key>, String> {
    if let Some(digits) = std::env::var_os("TOMC_KEY")
        && !digits.is_empty()
    {
        return parse_key(&digits.to_string_lossy(), "TOMC_KEY").map(Some);
    }
    match entry().and_then(|entry| entry.get_password()) {
        Ok(digits) => parse_key(&digits, "the keychain's entry").map(Some),
        Err(Error::NoEntry) => Ok(None),
        Err(error) => Err(out_of_reach(error)),
    }
}

fn parse_key(digits: &str, origin: &str) -> Result<Key, String> {
    hex::FromHex::from_hex(digits.trim()).map_err(|_| format!("{origin} is not 64 hex digits"))
}

fn write(key: Key) -> Result<(), String> {
    let entry = entry().map_err(out_of_reach)?;
    entry.set_password(&hex::encode(key)).map_err(out_of_reach)
}
