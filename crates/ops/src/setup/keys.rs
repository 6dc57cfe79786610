//! The keys of the HTTP server. Each is a file of its own, which only its owner can read.

use std::fs;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use ts_rs::TS;

use crate::core::wording::{counted, iso};
use crate::{App, Call, Caller, Code, Effect, Error, Operation, Reply, Result, Scope};

const MIN_KEY_BYTES: usize = 16;
const MAX_NAME_BYTES: usize = 40;
const FIRST_NAME: &str = "default";
/// No file has this name.
const GIVEN_NAME: &str = "TOMC_API_KEY";

#[derive(Debug, Serialize, TS)]
pub struct ApiKey {
    pub name: String,
    pub path: PathBuf,
    pub created: Option<String>,
}

fn folder(app: &App) -> PathBuf {
    tomc_store::beside(app.database(), "-keys")
}

fn path_of(app: &App, name: &str) -> Result<PathBuf> {
    let is_plain = name
        .bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    if !is_plain || !(1..=MAX_NAME_BYTES).contains(&name.len()) {
        let message =
            format!("A key's name is 1 to {MAX_NAME_BYTES} small letters, digits and hyphens.");
        return Err(Error::invalid(message, "Give one such as work-laptop."));
    }
    Ok(folder(app).join(name))
}

fn stored(app: &App) -> Vec<ApiKey> {
    let key = |file: fs::DirEntry| {
        let name = file.file_name().into_string().ok()?;
        let created = file
            .metadata()
            .and_then(|file| file.modified())
            .ok()
            .and_then(|time| time.try_into().ok());
        Some(ApiKey {
            path: path_of(app, &name).ok()?,
            name,
            created: created.map(iso),
        })
    };
    let mut keys: Vec<ApiKey> = folder(app)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(key)
        .collect();
    keys.sort_by(|a, b| a.name.cmp(&b.name));
    keys
}

/// Tells who has sent a key. The files are read for each request, so revoking takes effect at once.
#[derive(Debug)]
pub struct Gate {
    given: Option<String>,
}

impl Gate {
    /// `given` is the environment's key. With none there or stored, it makes one. It also says where the keys are.
    pub fn open(app: &App, given: Option<String>) -> Result<(Self, String)> {
        let given = given
            .map(|key| key.trim().to_owned())
            .filter(|key| !key.is_empty());
        if given.as_ref().is_some_and(|key| {
            key.len() < MIN_KEY_BYTES || !key.bytes().all(|byte| byte.is_ascii_graphic())
        }) {
            let message = format!(
                "{GIVEN_NAME} must be at least {MIN_KEY_BYTES} ASCII characters, with no space."
            );
            return Err(Error::invalid(
                message,
                "Give a longer one, or unset it to have one made.",
            ));
        }
        if given.is_none() && stored(app).is_empty() {
            app.perform(
                AddKey {
                    name: FIRST_NAME.to_owned(),
                },
                &Caller::default(),
            )?;
        }
        let files = stored(app)
            .into_iter()
            .map(|key| key.path.display().to_string());
        let places: Vec<String> = given
            .iter()
            .map(|_| GIVEN_NAME.to_owned())
            .chain(files)
            .collect();
        Ok((Self { given }, places.join(", ")))
    }

    /// The key's name.
    pub fn admit(&self, app: &App, sent: &str) -> Option<String> {
        let files = stored(app)
            .into_iter()
            .filter_map(|key| Some((key.name, fs::read_to_string(key.path).ok()?)));
        let mut keys = files.chain(self.given.clone().map(|key| (GIVEN_NAME.to_owned(), key)));
        let fits = |key: &str| {
            key.len() >= MIN_KEY_BYTES && bool::from(key.as_bytes().ct_eq(sent.as_bytes()))
        };
        keys.find(|(_, key)| fits(key.trim())).map(|(name, _)| name)
    }
}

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
        let keys = stored(app);
        let line = |key: &ApiKey| {
            format!(
                "{}  {}  {}\n",
                key.name,
                key.created.as_deref().unwrap_or_default(),
                key.path.display()
            )
        };
        let body = keys.iter().map(line).collect();
        Ok(Reply::new(
            format!("{}.", counted(keys.len(), "stored key")),
            ApiKeys { keys },
        )
        .with_body(body))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct AddKey {
    pub name: String,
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
        let (path, key) = (
            path_of(app, &self.name)?,
            format!("tomc_{}", hex::encode(tomc_store::new_key())),
        );
        if path.exists() {
            return Err(Error::new(
                Code::AlreadyExists,
                "There is a key of that name.",
                "Revoke it first, or choose another name.",
            ));
        }
        tomc_store::write_private(&path, &key)
            .map_err(|error| Error::file(path.display(), error.into()))?;
        let summary = format!(
            "Whoever has this key can read, change and erase every notebook. It is also in {}.",
            path.display()
        );
        Ok(Reply::new(
            summary,
            NewKey {
                key: key.clone(),
                path,
            },
        )
        .with_body(key))
    }
}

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
        let path = path_of(app, &self.name)?;
        if !path.exists() {
            return Err(Error::new(
                Code::NotFound,
                "There is no key of that name.",
                "List them with `tomc serve keys`.",
            ));
        }
        fs::remove_file(&path).map_err(|error| Error::file(path.display(), error.into()))?;
        Ok(Reply::new(
            "Revoked, also for a server that is running.",
            ApiKeys { keys: stored(app) },
        ))
    }
}
