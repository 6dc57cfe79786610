//! Puts the recovery key into a keychain that lacks it, as on a new computer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::{Message, message};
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
                    message!(notebooks.wrong_recovery_key),
                    message!(notebooks.fix_wrong_recovery_key),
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
                    message!(notebooks.other_key_held),
                    message!(notebooks.fix_other_key_held),
                ));
            }
        }
        // The store has noted that there was no key, and would not ask again for its lists.
        app.close();
        let notebooks = opened_by(key);
        Ok(Reply::new(Message::default(), Unlocked { notebooks }))
    }
}

fn cannot_be_kept(cause: Message) -> Error {
    Error::new(
        Code::KeyUnavailable,
        message!(notebooks.key_not_kept, cause),
        message!(notebooks.fix_key_not_kept),
    )
}
