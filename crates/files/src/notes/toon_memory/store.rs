//! Reads the files of toon-memory's store. They look like TOON but are not: early releases escape
//! nothing, and no header can be trusted.

use std::iter::Peekable;
use std::path::Path;

use tomc_messages::message;

use super::encryption::EncryptedText;
use super::rows::{Row, add_in_order, file_summary, is_date};
use crate::error::Result;
use crate::notes::content::{ImportedNotes, Note};
use crate::text::{read_text_file, with_unix_line_ends};

/// The file with a project's current notes.
pub(crate) const DATA: &str = "data.toon";
/// The file with the notes that have been put away.
pub(crate) const ARCHIVE: &str = "archive.toon";
/// The file with the notes that hold for every project.
pub(crate) const GLOBAL: &str = "global.toon";
/// The files of a store that hold no notes, and what they hold.
const SECRETS: &str = "secrets.toon";
const OBSERVATIONS: &str = "observations.toon";
const FIRST_LINE: &str = "version: 1";
const SUMMARIES_HEADING: &str = "summaries:";
/// A row starts with an id of this many hexadecimal digits.
const ID_DIGITS: usize = 8;

/// Gives nothing unless `text`, which is that of the file at `path`, belongs to a store.
pub(crate) fn read_if_store(
    path: &Path,
    text: &str,
    key: Option<&str>,
) -> Result<Option<ImportedNotes>> {
    let first_line = text
        .trim_start()
        .split(['\r', '\n'])
        .next()
        .unwrap_or_default();
    if first_line.trim_end() != FIRST_LINE && EncryptedText::parse(text).is_none() {
        return Ok(None);
    }
    read(path, text, key).map(Some)
}

/// Reads `text`, which is that of a file of a store, and before the main file its archive.
pub(crate) fn read(store: &Path, text: &str, key: Option<&str>) -> Result<ImportedNotes> {
    let mut found = ImportedNotes::new("toon-memory");
    let mut files = vec![(store.to_owned(), text.to_owned())];
    if store.ends_with(DATA) {
        let archive = store.with_file_name(ARCHIVE);
        if archive.is_file() {
            let text = read_text_file(&archive)?;
            files.insert(0, (archive, text));
        }
        let other_files = [
            (
                SECRETS,
                message!(imports.secrets_not_imported, file = SECRETS),
            ),
            (
                OBSERVATIONS,
                message!(imports.activity_not_imported, file = OBSERVATIONS),
            ),
        ];
        for (name, remark) in other_files {
            if store.with_file_name(name).is_file() {
                found.remarks.push(remark);
            }
        }
    }
    let mut notes = Vec::new();
    let mut summaries = Vec::new();
    for (file, text) in files {
        let text = with_unix_line_ends(&plain_text_of(&file, text, key, &mut found)?);
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut reader = FileReader::new(&name, &mut found);
        reader.read(&text);
        notes.extend(reader.newest_first.into_iter().rev());
        summaries.extend(reader.summaries);
    }
    // The folder of a pipe says nothing of the notes' project.
    if store.is_file() {
        found.folder = store
            .parent()
            .and_then(|folder| std::path::absolute(folder).ok());
    }
    add_in_order(&mut found, notes, summaries);
    Ok(found)
}

fn plain_text_of(
    file: &Path,
    text: String,
    key: Option<&str>,
    found: &mut ImportedNotes,
) -> Result<String> {
    let Some(encrypted) = EncryptedText::parse(&text) else {
        return Ok(text);
    };
    found.was_encrypted = true;
    let remark = message!(imports.was_encrypted);
    found.remarks.push(remark);
    encrypted.decrypt(file, key)
}

/// Collects the rows of one file, and its summaries of a project's files.
struct FileReader<'a> {
    file_name: &'a str,
    found: &'a mut ImportedNotes,
    newest_first: Vec<Note>,
    summaries: Vec<Note>,
    is_archive: bool,
    /// A row has shown that the file is from a release that escapes pipes and line ends.
    has_escapes: bool,
}

impl<'a> FileReader<'a> {
    fn new(file_name: &'a str, found: &'a mut ImportedNotes) -> Self {
        Self {
            file_name,
            found,
            newest_first: Vec::new(),
            summaries: Vec::new(),
            is_archive: false,
            has_escapes: false,
        }
    }

    fn read(&mut self, text: &str) {
        let mut is_in_summaries = false;
        let mut lines = (1..).zip(text.lines().map(str::trim_end)).peekable();
        while let Some((number, line)) = lines.next() {
            match line.trim_start() {
                "" | FIRST_LINE => {}
                "archived:" => self.is_archive = true,
                SUMMARIES_HEADING => is_in_summaries = true,
                header if is_table_header(header) => is_in_summaries = false,
                _ if is_in_summaries && !starts_row(line) => self.take_summary_line(number, line),
                start => self.take_row(number, start, &mut lines),
            }
        }
    }

    /// A summary is an indented `file: text`, and may go on in the lines below.
    fn take_summary_line(&mut self, number: usize, line: &str) {
        if line.starts_with("  ")
            && let Some((file, text)) = line.trim_start().split_once(": ")
        {
            let text = if self.has_escapes {
                split_escaped(text).join("|")
            } else {
                text.to_owned()
            };
            self.summaries.push(file_summary(file, text));
        } else if let Some(last) = self.summaries.last_mut() {
            last.text.extend(["\n", line]);
        } else {
            let name = self.file_name;
            self.found
                .skipped
                .push(message!(imports.not_a_summary, number, name));
        }
    }

    fn take_row<'t>(
        &mut self,
        number: usize,
        start: &str,
        later_lines: &mut Peekable<impl Iterator<Item = (usize, &'t str)>>,
    ) {
        // The releases that escape are also those that write later fields.
        if let Some(row) = Row::from_fields(split_escaped(start))
            && !row.later_fields.is_empty()
        {
            self.has_escapes = true;
            self.add(row);
            return;
        }
        // Without escapes, a content with line ends spreads its row over several lines.
        let mut text = start.to_owned();
        let continues_row =
            |(_, line): &(usize, &str)| !starts_row(line) && line.trim() != SUMMARIES_HEADING;
        while unescaped_row(&text).is_none()
            && let Some((_, more)) = later_lines.next_if(continues_row)
        {
            text.extend(["\n", more]);
        }
        let name = self.file_name;
        let Some(row) = unescaped_row(&text) else {
            self.found
                .skipped
                .push(message!(imports.not_a_row, number, name));
            return;
        };
        if text.contains('\\') {
            self.found
                .remarks
                .push(message!(imports.backslash, number, name));
        }
        self.add(row);
    }

    fn add(&mut self, row: Row) {
        self.newest_first.push(Note {
            archived: self.is_archive,
            ..row.into_note()
        });
    }
}

fn starts_row(line: &str) -> bool {
    let Some((id, _)) = line.trim_start().split_once('|') else {
        return false;
    };
    id.len() == ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether the line starts as `entries[12|]` does.
fn is_table_header(line: &str) -> bool {
    let Some(count) = line
        .trim_start_matches(char::is_alphabetic)
        .strip_prefix('[')
    else {
        return false;
    };
    count.trim_start_matches(char::is_numeric).starts_with("|]")
}

/// Takes three fields from the left and three from the right. Between them is the content, with any
/// pipes of its own.
fn unescaped_row(text: &str) -> Option<Row> {
    let (rest, date) = text.rsplit_once('|')?;
    if !is_date(date) {
        return None;
    }
    let (rest, tags) = rest.rsplit_once('|')?;
    let (rest, file) = rest.rsplit_once('|')?;
    let fields = rest.splitn(4, '|').chain([file, tags, date]);
    Row::from_fields(fields.map(str::to_owned).collect())
}

/// Splits a row at its pipes, and undoes the escapes `\\`, `\|` and `\n`.
fn split_escaped(row: &str) -> Vec<String> {
    let mut fields = Vec::new();
    let mut field = String::new();
    let mut chars = row.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '|' => fields.push(std::mem::take(&mut field)),
            '\\' => match chars.next_if(|next| matches!(next, '\\' | '|' | 'n')) {
                Some('n') => field.push('\n'),
                Some(escaped) => field.push(escaped),
                None => field.push('\\'),
            },
            _ => field.push(c),
        }
    }
    fields.push(field);
    fields
}
