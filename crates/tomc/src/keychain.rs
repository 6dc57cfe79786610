//! The key of the encrypted notebooks: `TOMC_KEY`, or else the system's keychain.

use keyring::v1::{Entry, Error};
use tomc_messages::{Message, message};
use tomc_ops::{Key, Keychain};

pub(crate) const KEYCHAIN: Keychain = Keychain { read, write };

fn entry() -> Result<Entry, Error> {
    Entry::new("tomc-memory", "notebook-key")
}

/// The library's own message is not passed on, since it may quote what is stored.
fn out_of_reach(_: Error) -> Message {
    message!(doors.keychain_out_of_reach)
}

fn read() -> Result<Option<Key>, Message> {
    if let Some(digits) = std::env::var_os("TOMC_KEY")
        && !digits.is_empty()
    {
        return parse_key(
            &digits.to_string_lossy(),
            message!(doors.bad_key_in_variable),
        )
        .map(Some);
    }
    match entry().and_then(|entry| entry.get_password()) {
        Ok(digits) => parse_key(&digits, message!(doors.bad_key_in_keychain)).map(Some),
        Err(Error::NoEntry) => Ok(None),
        Err(error) => Err(out_of_reach(error)),
    }
}

fn parse_key(digits: &str, fault: Message) -> Result<Key, Message> {
    hex::FromHex::from_hex(digits.trim()).map_err(|_| fault)
}

fn write(key: Key) -> Result<(), Message> {
    let entry = entry().map_err(out_of_reach)?;
    entry.set_password(&hex::encode(key)).map_err(out_of_reach)
}
