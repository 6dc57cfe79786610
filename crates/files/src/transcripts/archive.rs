//! Finds the chats in a zip: those of ChatGPT and claude.ai, also in a zip within the zip, and
//! those of Slack and WhatsApp.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

use tempfile::SpooledTempFile;
use tomc_engine::ChatText;
use tomc_messages::message;
use zip::ZipArchive;
use zip::read::ZipFile;

use super::export_parts::is_export_part;
use super::request::{Held, Sink};
use super::stream::read_stream;
use crate::error::{Error, Result};
use crate::limits::MAX_INPUT_BYTES;
use crate::text::read_text;

/// ChatGPT's privacy portal puts a zip in a zip, and people zip that again to send it.
const MAX_INNER_DEPTH: usize = 2;
/// The inner zips hold pictures as well as chats, so together they may be far larger than a
/// history.
const MAX_INNER_BYTES: u64 = 2 << 30;
/// An inner zip of more than this waits in an unnamed temporary file, and not in memory.
const MAX_INNER_BYTES_IN_MEMORY: usize = 64 << 20;

/// Gives an assistant's chats to `sink`, or returns the text of a messenger's export.
pub(super) fn read(source: impl Read + Seek, sink: Sink<'_>) -> Result<Held> {
    let mut archive = Archive::open(source)?;
    let mut room = MAX_INNER_BYTES;
    if archive.read_assistant_chats(0, &mut room, sink)? {
        return Ok(Held::Chats);
    }
    if let Some(json) = archive.slack_export()? {
        return Ok(Held::Text(json));
    }
    let chats = archive.whatsapp_export()?.ok_or(Error::NotAnExport)?;
    Ok(Held::Text(chats))
}

struct Archive<R> {
    zip: ZipArchive<R>,
    /// Each file's index in the zip, by its path.
    files: BTreeMap<String, usize>,
}

impl<R: Read + Seek> Archive<R> {
    fn open(source: R) -> Result<Self> {
        let zip = ZipArchive::new(source).map_err(|_| damaged())?;
        let mut files = BTreeMap::new();
        for (index, name) in zip.file_names().enumerate() {
            let path = String::from(name.map_err(|_| damaged())?);
            // The Finder adds a file of attributes for each real one.
            if !path.starts_with("__MACOSX/") {
                files.insert(path, index);
            }
        }
        Ok(Self { zip, files })
    }

    fn paths_where(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        self.files
            .keys()
            .filter(|path| is_wanted(path))
            .cloned()
            .collect()
    }

    fn file(&mut self, path: &str) -> Result<ZipFile<'_, R>> {
        self.zip.by_index(self.files[path]).map_err(|_| damaged())
    }

    /// Gives the chats of ChatGPT or claude.ai to `sink`, and says whether there were any. `room`
    /// is how many more bytes of inner zips may be unpacked.
    fn read_assistant_chats(
        &mut self,
        depth: usize,
        room: &mut u64,
        sink: Sink<'_>,
    ) -> Result<bool> {
        let parts = self.paths_where(is_export_part);
        for part in &parts {
            read_stream(self.file(part)?, None, sink)?;
        }
        let mut has_chats = !parts.is_empty();
        if has_chats || depth == MAX_INNER_DEPTH {
            return Ok(has_chats);
        }
        for path in self.paths_where(|path| path.to_lowercase().ends_with(".zip")) {
            let mut inner = SpooledTempFile::new(MAX_INNER_BYTES_IN_MEMORY);
            let size = io::copy(&mut self.file(&path)?.take(*room + 1), &mut inner)?;
            *room = room.checked_sub(size).ok_or_else(|| {
                Error::Unextracted(message!(
                    files.inner_zips_too_large,
                    limit = MAX_INNER_BYTES >> 30
                ))
            })?;
            has_chats |= Archive::open(inner)?.read_assistant_chats(depth + 1, room, sink)?;
        }
        Ok(has_chats)
    }

    /// Slack has a list of users, and a file for each channel and day. They are joined as JSON
    /// documents.
    fn slack_export(&mut self) -> Result<Option<String>> {
        let days = self.paths_where(|path| channel_of_day(path).is_some());
        if days.is_empty() {
            return Ok(None);
        }
        let mut json = String::new();
        for path in self.paths_where(|path| path.rsplit('/').next() == Some("users.json")) {
            append(&mut json, &read_text(self.file(&path)?)?)?;
        }
        for path in &days {
            let channel = serde_json::Value::from(channel_of_day(path));
            let messages = read_text(self.file(path)?)?;
            append(
                &mut json,
                &format!("{{\"name\": {channel}, \"messages\": {messages}}}"),
            )?;
        }
        Ok(Some(json))
    }

    /// WhatsApp zips a chat's text together with its pictures and documents.
    fn whatsapp_export(&mut self) -> Result<Option<String>> {
        let mut chats = String::new();
        for path in self.paths_where(|path| path.to_lowercase().ends_with(".txt")) {
            match read_text(self.file(&path)?) {
                Ok(text) if ChatText::parse(&text).is_some() => append(&mut chats, &text)?,
                // Somebody sent this file in the chat.
                Ok(_) | Err(Error::Binary) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(if chats.is_empty() { None } else { Some(chats) })
    }
}

fn damaged() -> Error {
    Error::Damaged(message!(files.zip_cut_off))
}

/// The `general` of `general/2026-02-03.json`.
fn channel_of_day(path: &str) -> Option<&str> {
    let mut parts = path.strip_suffix(".json")?.rsplit('/');
    parts.next()?.parse::<jiff::civil::Date>().ok()?;
    parts.next()
}

fn append(whole: &mut String, part: &str) -> Result<()> {
    if whole.len() + part.len() >= MAX_INPUT_BYTES {
        return Err(Error::TooLarge);
    }
    whole.push_str(part);
    whole.push('\n');
    Ok(())
}
