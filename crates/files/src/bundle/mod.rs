//! A snapshot as three text files, in a folder or a zip, in the format that the Python TOMC also
//! uses.

mod container;

pub(crate) use container::zipped;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use tomc_atomic::IfExists;
use tomc_messages::message;

use crate::error::{Error, Result};
use crate::limits::MAX_INPUT_BYTES;
use container::{CONTEXT, FORMAT, METADATA, START_HERE};

const FORMAT_VERSION: u64 = 1;

fn incomplete() -> Error {
    Error::NotABundle(message!(files.bundle_incomplete))
}

/// What holds a bundle's files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BundleForm {
    Zip,
    Folder,
}

/// A snapshot that can be carried to another computer or assistant.
#[derive(Debug, Clone, PartialEq)]
pub struct Bundle {
    pub title: String,
    /// The prepared text.
    pub memory: String,
    pub provenance: Provenance,
}

/// The `snapshot` object of `metadata.json`. The Python TOMC expects exactly these fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub id: String,
    pub task: String,
    pub source: String,
    pub notebook_name: Option<String>,
    pub origin_host: Option<String>,
    pub origin_session_id: Option<String>,
    pub preparation_id: Option<String>,
    pub budget: usize,
    pub input_estimated_tokens: usize,
    pub output_estimated_tokens: usize,
    pub counter: String,
    pub created_utc: String,
    pub compiler_version: String,
}

#[derive(Serialize, Deserialize)]
struct Metadata {
    format: String,
    format_version: u64,
    title: Option<String>,
    memory_file: String,
    memory_sha256: String,
    content_hash: String,
    snapshot: Map<String, Value>,
}

impl Bundle {
    /// The name of the file that holds the prepared text, for a prompt to point at.
    pub const CONTEXT_FILE: &str = CONTEXT;

    /// Whether [`Self::read`] would find a bundle's files at this path.
    pub fn is_at(path: &Path) -> bool {
        container::read(path).is_ok()
    }

    /// Reads and verifies a bundle from its folder, its zip, or a file within its folder.
    pub fn read(path: &Path) -> Result<Self> {
        let texts = container::read(path)?;
        let metadata = parse_metadata(&texts.metadata)?;
        let memory = as_exported(texts.context, &metadata.memory_sha256)?;
        if !content_hash(&metadata.snapshot, &memory).eq_ignore_ascii_case(&metadata.content_hash) {
            return Err(Error::Tampered(METADATA));
        }
        let provenance =
            serde_json::from_value(metadata.snapshot.into()).map_err(|_| incomplete())?;
        Ok(Self {
            title: metadata.title.unwrap_or_default(),
            memory,
            provenance,
        })
    }

    /// Writes the bundle, with `start_here` as the prompt that points at the text.
    pub fn write(
        &self,
        start_here: &str,
        path: &Path,
        form: BundleForm,
        if_exists: IfExists,
    ) -> Result<()> {
        let Ok(Value::Object(snapshot)) = serde_json::to_value(&self.provenance) else {
            unreachable!("a struct is an object")
        };
        let metadata = Metadata {
            format: FORMAT.to_owned(),
            format_version: FORMAT_VERSION,
            title: Some(self.title.clone()),
            memory_file: CONTEXT.to_owned(),
            memory_sha256: sha256(&self.memory),
            content_hash: content_hash(&snapshot, &self.memory),
            snapshot,
        };
        let metadata = format!("{:#}\n", serde_json::json!(metadata));
        let files = [
            (CONTEXT, self.memory.as_str()),
            (START_HERE, start_here),
            (METADATA, &metadata),
        ];
        if files.iter().map(|(_, text)| text.len()).sum::<usize>() > MAX_INPUT_BYTES {
            return Err(Error::TooLarge);
        }
        match form {
            BundleForm::Zip => container::write_zip(path, &files, if_exists),
            BundleForm::Folder => container::write_folder(path, &files, if_exists),
        }
    }
}

fn parse_metadata(json: &str) -> Result<Metadata> {
    let fields: Value = serde_json::from_str(json)
        .map_err(|_| Error::NotABundle(message!(files.bundle_bad_json)))?;
    match (fields["format"].as_str(), fields["format_version"].as_u64()) {
        (Some(FORMAT), Some(FORMAT_VERSION)) => {}
        (Some(FORMAT), Some(version)) if version > FORMAT_VERSION => {
            return Err(Error::NewerBundle(version));
        }
        _ => return Err(Error::NotABundle(message!(files.bundle_other_format))),
    }
    let metadata: Metadata = serde_json::from_value(fields).map_err(|_| incomplete())?;
    if metadata.memory_file != CONTEXT {
        return Err(Error::Escapes);
    }
    Ok(metadata)
}

/// Git converts line ends in either direction, and the hash tells which text was exported.
fn as_exported(text: String, exported_sha256: &str) -> Result<String> {
    let unix = text.replace("\r\n", "\n");
    let windows = unix.replace('\n', "\r\n");
    [text, unix, windows]
        .into_iter()
        .find(|text| sha256(text).eq_ignore_ascii_case(exported_sha256))
        .ok_or(Error::Tampered(CONTEXT))
}

fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// Hashes the snapshot object together with `memory`, as compact JSON with sorted keys.
fn content_hash(snapshot: &Map<String, Value>, memory: &str) -> String {
    let memory = Value::from(memory);
    let fields: BTreeMap<&str, &Value> = snapshot
        .iter()
        .map(|(key, value)| (key.as_str(), value))
        .chain([("memory", &memory)])
        .collect();
    sha256(&serde_json::json!(fields).to_string())
}
