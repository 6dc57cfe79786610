//! The keys of the HTTP server. Each is a file of its own, which only its owner can read. Its
//! rights are in a second file beside it.

use std::fs;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use tomc_messages::message;
use ts_rs::TS;

use crate::core::stored_rights::{
    keys_folder, rights_of_key, rights_path, rights_without_file, write_key_rights,
};
use crate::core::wording::iso;
use crate::{
    App, Call, Caller, Code, Effect, Error, Operation, Reply, Result, Right, Rights, Scope,
};

/// A shorter key could be guessed, so it is refused even if a file holds it.
const MIN_KEY_BYTES: usize = 16;
/// A key's name is also the name of its file, and a part of its sessions' ids.
const MAX_NAME_BYTES: usize = 40;
/// A server that finds no key makes one of this name.
const DEFAULT_KEY_NAME: &str = "default";
/// The key from the environment goes by its variable's name, which no stored key can have.
const ENVIRONMENT_KEY_NAME: &str = "TOMC_API_KEY";

/// A stored key, without its secret.
#[derive(Debug, Serialize, TS)]
pub struct ApiKey {
    pub name: String,
    pub path: PathBuf,
    pub created: Option<String>,
    pub rights: Rights,
}

/// Whoever has sent a key, or a grant's token.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Holder {
    pub name: String,
    pub rights: Rights,
    pub has_grant: bool,
}

/// The file for the key of this name. A name that could lead out of the folder is refused.
fn key_path(app: &App, name: &str) -> Result<PathBuf> {
    let is_plain = name
        .bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    if !is_plain || !(1..=MAX_NAME_BYTES).contains(&name.len()) {
        let message = message!(keys.bad_name, max_chars = MAX_NAME_BYTES);
        return Err(Error::invalid(message, message!(keys.fix_bad_name)));
    }
    Ok(keys_folder(app).join(name))
}

/// The stored keys in the order of their names. A folder that cannot be read holds none.
fn stored_keys(app: &App) -> Vec<ApiKey> {
    let Ok(files) = keys_folder(app).read_dir() else {
        return Vec::new();
    };
    let mut keys: Vec<ApiKey> = files
        .flatten()
        .filter_map(|file| key_in(app, &file))
        .collect();
    keys.sort_by(|a, b| a.name.cmp(&b.name));
    keys
}

/// A file counts as a key only if a key could have its name.
fn key_in(app: &App, file: &fs::DirEntry) -> Option<ApiKey> {
    let name = file.file_name().into_string().ok()?;
    let path = key_path(app, &name).ok()?;
    Some(ApiKey {
        rights: rights_of_key(&path),
        created: tomc_store::modified_at(&path).map(iso),
        path,
        name,
    })
}

/// Tells whose key a request has. The files are read every time, so revoking takes effect at once.
#[derive(Debug)]
pub struct KeyChecker {
    environment_key: Option<String>,
}

impl KeyChecker {
    /// Makes a key if neither the environment nor the folder has one. The string lists where the
    /// keys are, for the server to print.
    pub fn open(app: &App, environment_value: Option<String>) -> Result<(Self, String)> {
        let environment_key = checked_environment_key(&environment_value.unwrap_or_default())?;
        if environment_key.is_none() && stored_keys(app).is_empty() {
            let name = DEFAULT_KEY_NAME.to_owned();
            app.perform(
                AddKey {
                    name,
                    ..AddKey::default()
                },
                &Caller::default(),
            )?;
        }
        let mut places = Vec::new();
        if environment_key.is_some() {
            places.push(ENVIRONMENT_KEY_NAME.to_owned());
        }
        for key in stored_keys(app) {
            places.push(key.path.display().to_string());
        }
        Ok((Self { environment_key }, places.join(", ")))
    }

    /// Says whose key was sent, if it is one of ours.
    pub fn admit(&self, app: &App, sent: &str) -> Option<Holder> {
        let holder = |name, rights| Holder {
            name,
            rights,
            has_grant: false,
        };
        for key in stored_keys(app) {
            if fs::read_to_string(&key.path).is_ok_and(|secret| is_same_key(secret.trim(), sent)) {
                return Some(holder(key.name, key.rights));
            }
        }
        match &self.environment_key {
            Some(secret) if is_same_key(secret, sent) => Some(holder(
                ENVIRONMENT_KEY_NAME.to_owned(),
                rights_without_file(),
            )),
            _ => None,
        }
    }
}

/// A variable that is blank counts as not set.
fn checked_environment_key(value: &str) -> Result<Option<String>> {
    let key = value.trim();
    if key.is_empty() {
        return Ok(None);
    }
    if key.len() < MIN_KEY_BYTES || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        let message = message!(
            keys.too_short,
            variable = ENVIRONMENT_KEY_NAME,
            min_chars = MIN_KEY_BYTES
        );
        return Err(Error::invalid(message, message!(keys.fix_too_short)));
    }
    Ok(Some(key.to_owned()))
}

/// The comparison takes the same time wherever the keys differ, so its timing gives nothing away.
fn is_same_key(secret: &str, sent: &str) -> bool {
    secret.len() >= MIN_KEY_BYTES && bool::from(secret.as_bytes().ct_eq(sent.as_bytes()))
}

/// Lists the stored keys.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListKeys {}

#[derive(Debug, Serialize, TS)]
pub struct ApiKeys {
    pub keys: Vec<ApiKey>,
}

impl Operation for ListKeys {
    const NAME: &str = "list_keys";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = ApiKeys;

    fn run(self, app: &App, _: &Call) -> Result<Reply<ApiKeys>> {
        let keys = stored_keys(app);
        let mut body = String::new();
        for key in &keys {
            let created = key.created.as_deref().unwrap_or_default();
            body += &format!(
                "{}  {created}  {}  {}\n",
                key.name,
                key.path.display(),
                key.rights.line()
            );
        }
        let summary = message!(keys.listed, keys = keys.len());
        Ok(Reply::new(summary, ApiKeys { keys }).with_body(body))
    }
}

/// Makes a random key, and stores it under this name.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct AddKey {
    pub name: String,
    /// By default it may read and write.
    pub scopes: Option<Vec<Right>>,
    /// By default it may use them all.
    pub notebooks: Option<Vec<String>>,
}

#[derive(Debug, Serialize, TS)]
pub struct NewKey {
    pub key: String,
    pub path: PathBuf,
}

impl Operation for AddKey {
    const NAME: &str = "add_key";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Program;
    type Output = NewKey;

    fn run(self, app: &App, _: &Call) -> Result<Reply<NewKey>> {
        let path = key_path(app, &self.name)?;
        if path.exists() {
            return Err(Error::new(
                Code::AlreadyExists,
                message!(keys.name_in_use),
                message!(keys.fix_name_in_use),
            ));
        }
        let key = format!("tomc_{}", hex::encode(tomc_store::new_key()));
        let rights = Rights::new(
            self.scopes.unwrap_or(Right::USUAL.into()),
            &self.notebooks.unwrap_or_default(),
        )?;
        // The rights come first, so that the key never has more than those.
        let write = || {
            _ = fs::remove_file(rights_path(&path));
            write_key_rights(&path, &rights)?;
            tomc_store::write_private(&path, &key)
        };
        write().map_err(|error| Error::file(path.display(), error.into()))?;
        let summary = message!(keys.made, rights = rights.message(), path);
        let body = key.clone();
        Ok(Reply::new(summary, NewKey { key, path }).with_body(body))
    }
}

/// Deletes the key of this name, and lists those that remain.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RevokeKey {
    pub name: String,
}

impl Operation for RevokeKey {
    const NAME: &str = "revoke_key";
    const EFFECT: Effect = Effect::Destroy;
    const SCOPE: Scope = Scope::Program;
    type Output = ApiKeys;

    fn run(self, app: &App, _: &Call) -> Result<Reply<ApiKeys>> {
        let path = key_path(app, &self.name)?;
        if !path.exists() {
            return Err(Error::new(
                Code::NotFound,
                message!(keys.not_found),
                message!(keys.fix_not_found),
            ));
        }
        fs::remove_file(&path).map_err(|error| Error::file(path.display(), error.into()))?;
        _ = fs::remove_file(rights_path(&path));
        let keys = stored_keys(app);
        let summary = message!(keys.revoked);
        Ok(Reply::new(summary, ApiKeys { keys }))
    }
}
