//! OptMem's folder: a log and a tree of summaries, each in padded records of a fixed number of bytes.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::{Found, Note, Summary};
use crate::Result;

pub(super) const LOG: &str = "LOG.txt";
const NOTE_BYTES: u64 = 320;

pub(super) fn is_log(path: &Path) -> Result<bool> {
    Ok(records(path)?
        .next()
        .transpose()?
        .flatten()
        .is_some_and(|first| note_in(&first).is_some_and(|note| note.id == 0)))
}

/// Each record's text, or nothing for one that is not UTF-8 or was cut short. A record ends its line, so
/// a file whose line ends have been converted reads the same.
fn records(path: &Path) -> Result<impl Iterator<Item = Result<Option<String>>>> {
    let mut reader = BufReader::new(
        encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(File::open(path)?),
    );
    Ok(std::iter::from_fn(move || {
        let mut record = Vec::new();
        match reader.by_ref().take(NOTE_BYTES + 1).read_until(b'\n', &mut record) {
            Ok(0) => None,
            Ok(length) => Some(Ok(String::from_utf8(record)
                .ok()
                .filter(|text| text.ends_with('\n') || length as u64 + 1 >= NOTE_BYTES))),
            Err(error) => Some(Err(error.into())),
        }
    }))
}

fn note_in(record: &str) -> Option<Note> {
    let (id, rest) = record.strip_prefix('#')?.split_once(' ')?;
    let (date, text) = rest.split_once(' ')?;
    Some(Note {
        id: id.parse().ok()?,
        date: Some(date.parse().ok()?),
        text: text.trim_end().to_owned(),
        ..Note::default()
    })
}

pub(super) fn read(log: &Path) -> Result<Found> {
    let mut found = Found::new("OptMem");
    found.notes.name = Some("optmem".to_owned());
    for (number, record) in (1..).zip(records(log)?) {
        match record?.as_deref().map(|record| (record.trim().is_empty(), note_in(record))) {
            Some((true, _)) => {}
            Some((_, Some(note))) => found.notes.entries.push(note),
            _ => found.skipped.push(format!("Line {number} of {LOG} is damaged or half written.")),
        }
    }
    let lengths = std::iter::successors(Some(2_usize), |length| length.checked_mul(2));
    for (length, file) in lengths
        .map(|length| (length, log.with_file_name("TREE").join(length.to_string())))
        .filter(|(_, file)| file.is_file())
    {
        for (at, record) in records(&file)?.enumerate() {
            let first = at.saturating_mul(length);
            match record? {
                Some(text) => found.notes.summaries.push(Summary {
                    first,
                    last: first.saturating_add(length - 1),
                    text: text.trim_end().to_owned(),
                }),
                None => found.skipped.push(format!("Line {} of TREE/{length} is damaged or half written.", at + 1)),
            }
        }
    }
    Ok(found)
}
