//! Puts the recovery key into a keychain that lacks it, as on a new computer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::Key;
use ts_rs::TS;

use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

#[derive(Deserialize, JsonSchema, TS)]
pub struct UseRecoveryKey {
    pub recovery_key: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Unlocked {
    /// How many notebooks the key opens.
    pub notebooks: usize,
}

impl Operation for UseRecoveryKey {
    const NAME: &str = "use_recovery_key";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Unlocked;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Unlocked>> {
        let notebooks = app.store(|store| store.notebooks())?;
        let opened_by = |key| notebooks.iter().filter(|book| book.opens_with(key)).count();
        let key: Key = match hex::FromHex::from_hex(self.recovery_key.trim()) {
            Ok(key) if opened_by(key) > 0 => key,
            _ => {
                return Err(Error::invalid(
                    "That is not the recovery key of any encrypted notebook here.",
                    "Give the 64 digits and letters that were shown when you first encrypted one.",
                ));
            }
        };
        let keychain = app.keychain();
        match (keychain.read)().map_err(cannot_be_kept)? {
            None => (keychain.write)(key).map_err(cannot_be_kept)?,
            Some(held) if held == key => {}
            // The other key may be the only one that opens some notebook or backup.
            Some(_) => {
                return Err(Error::new(
                    Code::KeyUnavailable,
                    "The keychain holds another key, which was not replaced.",
                    "If nothing needs that key, delete \"tomc-memory\" in the keychain and try again.",
                ));
            }
        }
        // The store has noted that there was no key, and would not ask again for its lists.
        app.close();
        let notebooks = opened_by(key);
        Ok(Reply::new("", Unlocked { notebooks }))
    }
}

fn cannot_be_kept(cause: String) -> Error {
    Error::new(
        Code::KeyUnavailable,
        format!("The key could not be kept, since {cause}."),
        "Unlock the keychain, and try again.",
    )
}
