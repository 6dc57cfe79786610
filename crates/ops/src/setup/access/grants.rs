//! The user's operations on access: getting a pairing code, and listing and ending grants.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::message;
use tomc_store::access::{AccessFile, Grant};
use ts_rs::TS;
use url::Url;

use crate::core::stored_rights::{change_access_file, rights_of_grant, with_access_file};
use crate::core::wording::iso;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Rights, Scope};

/// These 32 signs leave out the letters that look like digits. Eight of them are 40 bits.
const CODE_SIGNS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CODE_LENGTH: usize = 8;
const PAIRING_MINUTES: i64 = 10;
/// So many wrong codes end the pairing, whoever has sent them.
const PAIRING_TRIES: usize = 5;

/// The code as it was made, however the user has typed it.
pub(super) fn pairing_code_in(typed: &str) -> String {
    let signs = typed.chars().filter(char::is_ascii_alphanumeric);
    let code: String = signs.map(|sign| sign.to_ascii_uppercase()).collect();
    code.replace('O', "0").replace(['I', 'L'], "1")
}

fn time_of(seconds: i64) -> String {
    iso(Timestamp::from_second(seconds).unwrap_or_default())
}

/// Makes the code that the consent page asks for, in place of any earlier one.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct StartPairing {}

#[derive(Debug, Serialize, TS)]
pub struct Pairing {
    pub code: String,
    pub expires: String,
}

impl Operation for StartPairing {
    const NAME: &str = "start_pairing";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Program;
    type Output = Pairing;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Pairing>> {
        let sign_for = |&byte: &u8| char::from(CODE_SIGNS[usize::from(byte) % CODE_SIGNS.len()]);
        let mut code: String = tomc_store::new_key()[..CODE_LENGTH]
            .iter()
            .map(sign_for)
            .collect();
        let expires_at = app.now().as_second() + PAIRING_MINUTES * 60;
        change_access_file(app, |file| {
            file.set_pairing(&code, expires_at, PAIRING_TRIES)
        })?;
        code.insert(CODE_LENGTH / 2, '-');
        let pairing = Pairing {
            code: code.clone(),
            expires: time_of(expires_at),
        };
        Ok(
            Reply::new(message!(access.pairing, minutes = PAIRING_MINUTES), pairing)
                .with_body(code),
        )
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListGrants {}

#[derive(Debug, Serialize, TS)]
pub struct Grants {
    pub grants: Vec<GrantCard>,
}

#[derive(Debug, Serialize, TS)]
pub struct GrantCard {
    pub id: String,
    /// The client has chosen this name itself.
    pub client: String,
    /// The host that its code went to.
    pub host: String,
    pub rights: Rights,
    pub created: String,
    /// When it last got a token, which it does every hour while it is in use.
    pub refreshed: String,
}

fn cards_in(file: &AccessFile) -> tomc_store::Result<Vec<GrantCard>> {
    let card_of = |grant: Grant| {
        let url = Url::parse(&grant.redirect_uri).ok();
        Ok(GrantCard {
            client: file
                .client(&grant.client_id)?
                .map(|client| client.name)
                .unwrap_or_default(),
            host: url
                .as_ref()
                .and_then(Url::host_str)
                .unwrap_or_default()
                .to_owned(),
            rights: rights_of_grant(&grant),
            created: time_of(grant.created_at),
            refreshed: time_of(grant.refreshed_at.unwrap_or_default()),
            id: grant.id,
        })
    };
    file.grants()?.into_iter().map(card_of).collect()
}

impl Operation for ListGrants {
    const NAME: &str = "list_grants";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Grants;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Grants>> {
        // Merely looking must not make the file.
        let has_file = AccessFile::path_beside(app.database()).exists();
        let grants = if has_file {
            with_access_file(app, cards_in)?
        } else {
            Vec::new()
        };
        let line_of = |card: &GrantCard| {
            let GrantCard {
                id,
                client,
                host,
                rights,
                refreshed,
                ..
            } = card;
            format!("{id}  {refreshed}  {client} ({host})  {}\n", rights.line())
        };
        let body = grants.iter().map(line_of).collect();
        Ok(Reply::new(
            message!(access.listed, grants = grants.len()),
            Grants { grants },
        )
        .with_body(body))
    }
}

/// Ends the grant with this id or, with none, every grant.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RevokeGrants {
    pub id: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Revoked {
    pub revoked: usize,
}

impl Operation for RevokeGrants {
    const NAME: &str = "revoke_grants";
    const EFFECT: Effect = Effect::Destroy;
    const SCOPE: Scope = Scope::Program;
    type Output = Revoked;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Revoked>> {
        let revoked = change_access_file(app, |file| match &self.id {
            Some(id) => Ok(file.end_grant(id.trim())?.into()),
            None => {
                let count = file.grants()?.len();
                file.end_everything()?;
                Ok(count)
            }
        })?;
        if revoked == 0 && self.id.is_some() {
            return Err(Error::new(
                Code::NotFound,
                message!(access.no_such_grant),
                message!(access.fix_no_such_grant),
            ));
        }
        Ok(Reply::new(
            message!(access.revoked, grants = revoked),
            Revoked { revoked },
        ))
    }
}
