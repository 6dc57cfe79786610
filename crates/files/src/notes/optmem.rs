//! OptMem's folder: a log and a tree of summaries, each in padded records of a fixed number of bytes.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::{Found, Note, Summary};
use crate::Result;
use crate::dates::leading_date;

pub(super) const LOG: &str = "LOG.txt";
const NOTE_BYTES: usize = 320;
const SUMMARY_BYTES: usize = 288;
/// An edit by hand may lengthen a record. A line longer than this belongs to some other kind of file.
const MAX_LINE_BYTES: u64 = 64 << 10;

pub(super) fn is_log(path: &Path) -> Result<bool> {
    Ok(records(path, NOTE_BYTES)?
        .next()
        .transpose()?
        .flatten()
        .is_some_and(|first| note_in(&first).is_some_and(|note| note.id == 0)))
}

/// Each record's text, or nothing for one that is not UTF-8 or was cut short. A record ends its line, so
/// a file whose line ends have been converted reads the same.
fn records(
    path: &Path,
    record_bytes: usize,
) -> Result<impl Iterator<Item = Result<Option<String>>>> {
    let mut reader = BufReader::new(
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .utf8_passthru(true)
            .build(File::open(path)?),
    );
    Ok(std::iter::from_fn(move || {
        let mut record = Vec::new();
        match reader
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut record)
        {
            Ok(0) => None,
            Ok(length) => Some(Ok(String::from_utf8(record).ok().filter(|text| {
                text.ends_with('\n') || (record_bytes - 1..=record_bytes).contains(&length)
            }))),
            Err(error) => Some(Err(error.into())),
        }
    }))
}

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

pub(super) fn read(log: &Path) -> Result<Found> {
    let mut found = Found::new("OptMem");
    found.notes.name = Some("optmem".to_owned());
    for (number, record) in (1..).zip(records(log, NOTE_BYTES)?) {
        match record?
            .as_deref()
            .map(|record| (record.trim().is_empty(), note_in(record)))
        {
            Some((true, _)) => {}
            Some((_, Some(note))) => found.notes.entries.push(note),
            _ => found.skipped.push(format!(
                "Line {number} of {LOG} is damaged or half written."
            )),
        }
    }
    let lengths = std::iter::successors(Some(2_usize), |length| length.checked_mul(2));
    for (length, file) in lengths
        .map(|length| (length, log.with_file_name("TREE").join(length.to_string())))
        .filter(|(_, file)| file.is_file())
    {
        // A record's place says what it summarises, and an empty line that an editor has added is no record.
        let is_empty_line = |record: &Result<Option<String>>| matches!(record, Ok(Some(text)) if text.trim_matches(['\r', '\n']).is_empty());
        for (at, record) in records(&file, SUMMARY_BYTES)?
            .filter(|record| !is_empty_line(record))
            .enumerate()
        {
            let first = at.saturating_mul(length);
            match record? {
                Some(text) => found.notes.summaries.push(Summary {
                    first,
                    last: first.saturating_add(length - 1),
                    text: text.trim_end().to_owned(),
                }),
                None => found.skipped.push(format!(
                    "Line {} of TREE/{length} is damaged or half written.",
                    at + 1
                )),
            }
        }
    }
    Ok(found)
}
