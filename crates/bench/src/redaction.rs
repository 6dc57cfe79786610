//! Which made-up secrets redaction misses, and what it replaces in real transcripts.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;
use tomc_engine::{History, REDACTED, Redactor};

use crate::Result;

/// A secret counts as missed when this many of its characters in a row are left.
const TELLING_CHARS: usize = 8;
/// This much of a line is printed on each side of a change.
const SHOWN_BYTES: usize = 60;

/// A short chat, the made-up secrets in it, and the values that look like secrets and must stay.
#[derive(Deserialize)]
struct Case {
    messages: Value,
    secrets: Vec<String>,
    keep: Vec<String>,
}

fn is_left(secret: &str, redacted: &str) -> bool {
    let chars: Vec<char> = secret.chars().collect();
    chars
        .windows(TELLING_CHARS.min(chars.len()).max(1))
        .any(|run| redacted.contains(&String::from_iter(run)))
}

/// How much `print_misses` prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// A set of cases that is to stay unread is scored this way.
    Totals,
    EachFault,
}

/// Redacts each case as a snapshot is redacted.
pub(crate) fn print_misses(cases: &Path, detail: Detail) -> Result<()> {
    let mut secrets = 0;
    let mut missed = 0;
    let mut harmless = 0;
    let mut replaced = 0;
    for line in std::fs::read_to_string(cases)?.lines() {
        let case: Case = serde_json::from_str(line)?;
        let history = History::parse(&case.messages.to_string())?;
        let redacted = Redactor::studying(history.text()).redact(history.text());
        let left: Vec<_> = case
            .secrets
            .iter()
            .filter(|secret| is_left(secret, &redacted))
            .collect();
        let lost: Vec<_> = case
            .keep
            .iter()
            .filter(|value| !redacted.contains(*value))
            .collect();
        if detail == Detail::EachFault && left.len() + lost.len() > 0 {
            println!("missed {left:?}, replaced {lost:?} in {redacted:?}");
        }
        secrets += case.secrets.len();
        missed += left.len();
        harmless += case.keep.len();
        replaced += lost.len();
    }
    println!(
        "{missed} of {secrets} secrets were missed, \
         and {replaced} of {harmless} harmless values were replaced"
    );
    Ok(())
}

fn collect_strings(value: Value, found: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => {
            found.insert(text);
        }
        Value::Array(items) => {
            for item in items {
                collect_strings(item, found);
            }
        }
        Value::Object(fields) => {
            for field in fields.into_values() {
                collect_strings(field, found);
            }
        }
        _ => {}
    }
}

fn read(path: &Path) -> Result<String> {
    if path.extension().is_none_or(|extension| extension != "gz") {
        return Ok(std::fs::read_to_string(path)?);
    }
    let mut text = String::new();
    GzDecoder::new(File::open(path)?).read_to_string(&mut text)?;
    Ok(text)
}

/// `line` around the first place where `redacted` has something else.
fn change_in(line: &str, redacted: &str) -> String {
    let shared_bytes = |other: &str| {
        line.bytes()
            .zip(other.bytes())
            .take_while(|(own, other)| own == other)
            .count()
    };
    let shared = redacted
        .lines()
        .filter(|other| other.contains(REDACTED))
        .map(shared_bytes)
        .max();
    let at = line.floor_char_boundary(shared.unwrap_or_default());
    let before = &line[line.floor_char_boundary(at.saturating_sub(SHOWN_BYTES))..at];
    format!(
        "{before}⟦{}",
        &line[at..line.floor_char_boundary(at + SHOWN_BYTES)]
    )
}

/// Redacts every string of the transcripts, and prints each distinct line that is changed, to be
/// judged by eye.
pub(crate) fn print_changes(transcripts: &[PathBuf]) -> Result<()> {
    let mut texts = BTreeSet::new();
    for path in transcripts {
        for record in serde_json::Deserializer::from_str(&read(path)?)
            .into_iter()
            .map_while(|record| record.ok())
        {
            collect_strings(record, &mut texts);
        }
    }
    let started = Instant::now();
    let redacted: Vec<String> = texts
        .iter()
        .map(|text| Redactor::studying(text).redact(text))
        .collect();
    let seconds = started.elapsed().as_secs_f64();

    let mut lines = HashSet::new();
    let mut changes = BTreeMap::new();
    for (text, redacted) in texts.iter().zip(&redacted) {
        lines.extend(text.lines().map(str::trim));
        if text != redacted {
            let kept: HashSet<&str> = redacted.lines().collect();
            let changed = text.lines().filter(|line| !kept.contains(line));
            changes.extend(changed.map(|line| (line.trim(), change_in(line, redacted))));
        }
    }
    for change in changes.values() {
        println!("  {change}");
    }
    let megabytes = texts.iter().map(String::len).sum::<usize>() / 1_000_000;
    println!(
        "{} of {} distinct lines were changed, in {megabytes} MB and {seconds:.1} s",
        changes.len(),
        lines.len()
    );
    Ok(())
}
