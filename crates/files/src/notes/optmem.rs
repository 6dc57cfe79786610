//! Imports OptMem's folder: a log and a tree of summaries, each in padded records of a fixed number
//! of bytes.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use tomc_messages::message;

use super::content::{ImportedNotes, Note, Summary};
use crate::dates::leading_date;
use crate::error::Result;
use crate::text::without_byte_order_mark;

pub(super) const LOG: &str = "LOG.txt";
/// OptMem pads each note to this length.
const NOTE_BYTES: usize = 320;
/// OptMem pads each summary to this length.
const SUMMARY_BYTES: usize = 288;
/// An edit by hand may lengthen a record. A line longer than this belongs to some other kind of
/// file.
const MAX_LINE_BYTES: u64 = 64 << 10;

/// Whether the file starts with note number 0.
pub(super) fn is_log(path: &Path) -> Result<bool> {
    let first = Records::open(path, NOTE_BYTES)?.next_record()?;
    let Some(Record::Whole(text)) = first else {
        return Ok(false);
    };
    Ok(note_in(&text).is_some_and(|note| note.id == 0))
}

/// Each record's text, or nothing for one that is not UTF-8 or was cut short. A record ends its
/// line, so a file whose line ends have been converted reads the same.
enum Record {
    Whole(String),
    /// The record is not UTF-8, or was cut short.
    Damaged,
}

/// Reads a file's records. Each ends its line, so a file whose line ends have been converted reads
/// the same.
struct Records {
    reader: Box<dyn BufRead>,
    record_bytes: usize,
}

impl Records {
    fn open(path: &Path, record_bytes: usize) -> Result<Self> {
        let reader = BufReader::new(without_byte_order_mark(File::open(path)?));
        Ok(Self {
            reader: Box::new(reader),
            record_bytes,
        })
    }

    fn next_record(&mut self) -> Result<Option<Record>> {
        let mut line = Vec::new();
        let length = self
            .reader
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)?;
        if length == 0 {
            return Ok(None);
        }
        // An editor may have taken the line end from the last record.
        let is_whole =
            line.ends_with(b"\n") || (self.record_bytes - 1..=self.record_bytes).contains(&length);
        match String::from_utf8(line) {
            Ok(text) if is_whole => Ok(Some(Record::Whole(text))),
            _ => Ok(Some(Record::Damaged)),
        }
    }
}

/// Reads a record such as `#12 2026-02-03 The text`.
fn note_in(record: &str) -> Option<Note> {
    let (id, rest) = record.strip_prefix('#')?.split_once(char::is_whitespace)?;
    let (date, text) = rest.split_once(char::is_whitespace)?;
    Some(Note {
        id: id.parse().ok()?,
        date: Some(leading_date(date)?.day()?),
        text: text.trim_end().to_owned(),
        ..Note::default()
    })
}

/// Reads the log, and the summaries in the folder `TREE` beside it.
pub(super) fn read(log: &Path) -> Result<ImportedNotes> {
    let mut found = ImportedNotes::new("OptMem");
    found.notes.name = Some("optmem".to_owned());
    read_notes(log, &mut found)?;
    // Each file of the tree is named for how many notes its summaries cover, a power of two.
    for power in 1..usize::BITS {
        let span = 1_usize << power;
        let file = log.with_file_name("TREE").join(span.to_string());
        if file.is_file() {
            read_summaries(&file, span, &mut found)?;
        }
    }
    Ok(found)
}

fn read_notes(log: &Path, found: &mut ImportedNotes) -> Result<()> {
    let mut records = Records::open(log, NOTE_BYTES)?;
    let mut number = 0;
    while let Some(record) = records.next_record()? {
        number += 1;
        let note = match record {
            Record::Whole(text) if text.trim().is_empty() => continue,
            Record::Whole(text) => note_in(&text),
            Record::Damaged => None,
        };
        match note {
            Some(note) => found.notes.entries.push(note),
            None => found
                .skipped
                .push(message!(imports.damaged_line, number, file = LOG)),
        }
    }
    Ok(())
}

/// A record's position says which `span` notes it summarises.
fn read_summaries(file: &Path, span: usize, found: &mut ImportedNotes) -> Result<()> {
    let mut records = Records::open(file, SUMMARY_BYTES)?;
    let mut position = 0_usize;
    while let Some(record) = records.next_record()? {
        match record {
            // An empty line that an editor has added is no record.
            Record::Whole(text) if text.trim_matches(['\r', '\n']).is_empty() => continue,
            Record::Whole(text) => {
                let first = position.saturating_mul(span);
                found.notes.summaries.push(Summary {
                    first,
                    last: first.saturating_add(span - 1),
                    text: text.trim_end().to_owned(),
                });
            }
            Record::Damaged => found.skipped.push(message!(
                imports.damaged_line,
                number = position + 1,
                file = format!("TREE/{span}")
            )),
        }
        position += 1;
    }
    Ok(())
}
