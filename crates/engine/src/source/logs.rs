//! Finds the logs in a history, and the lines that stand out in each.
//!
//! Ranking judges each line by itself, so 150 copies of one error can fill a budget and leave out
//! the single crash that caused them. Here, lines that differ only in their numbers and ids are one
//! kind, and a kind is worth one quotation, however many lines it has.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::source::history::{History, Kind, Role, Turn};
use crate::text::script::is_unspaced;
use crate::text::severity::Severity;
use crate::text::{is_hash, offset_in};

/// A shorter text is read whole by ranking.
const MIN_LOG_LINES: usize = 30;
/// In a log, most words come back at least this often.
const COMMON_WORD_USES: u32 = 10;
/// A line, a word or a status code that occurs no more often than this is rare.
const RARE_USES: u32 = 3;
/// The top of a stack trace says where it happened, and the rest is mostly the framework's.
const TELLING_FRAMES: usize = 2;
/// A place in a line that holds more numbers than this is a measurement and not a status code.
const MAX_STATUS_CODES: usize = 8;

/// A status code has this many digits, as HTTP's do.
const STATUS_CODE_DIGITS: usize = 3;

/// One part of a history that is mostly a log.
#[derive(Debug)]
pub(crate) struct Log {
    pub(crate) segments: Range<usize>,
    /// For each segment, the number of its line's kind.
    kinds: Vec<u32>,
    /// The first line of each kind that reports trouble: the worst first, and among those the
    /// rarest.
    pub(crate) alarming: Vec<Range<usize>>,
    /// The other rare lines, those with the most unusual words first.
    pub(crate) unusual: Vec<Range<usize>>,
}

/// The lines that say the same but for their numbers and ids.
struct LineKind {
    first_line: Range<usize>,
    lines: u32,
    /// The hashes of its words.
    words: Vec<u64>,
    severity: Severity,
    /// For each number of three digits in the line, the values that it takes.
    codes: Vec<Vec<Code>>,
}

/// One value that a number of three digits takes in a kind of line.
struct Code {
    value: u64,
    uses: u32,
    first_line: Range<usize>,
}

/// Returns the parts of the history that are mostly logs. A part is a message, or in a pasted chat
/// what stands between two of the assistant's replies.
pub(crate) fn logs(history: &History) -> Vec<Log> {
    let is_reply = |turn: &Turn| turn.role == Some(Role::Assistant);
    let are_one_part = |one: &Turn, next: &Turn| {
        let starts_message = history.message_starts.binary_search(&next.segments.start);
        !is_reply(one) && !is_reply(next) && starts_message.is_err()
    };
    let parts = history.turns.chunk_by(are_one_part);
    parts
        .filter(|turns| !is_reply(&turns[0]))
        .map(|turns| turns[0].segments.start..turns[turns.len() - 1].segments.end)
        .filter(|segments| segments.len() >= MIN_LOG_LINES)
        .filter_map(|segments| Log::of(history, segments))
        .collect()
}

impl Log {
    /// Returns a number that is the same for all the log's lines of one kind.
    pub(crate) fn kind_of(&self, segment: usize) -> u32 {
        self.kinds[segment - self.segments.start]
    }

    fn of(history: &History, segments: Range<usize>) -> Option<Self> {
        let printed = segments
            .clone()
            .filter(|&segment| looks_printed(history, segment));
        if printed.count() * 2 < segments.len() {
            return None;
        }
        let (mut kinds, kind_of_segment) = sort_into_kinds(history, segments.clone());
        let uses = word_uses(&kinds);
        if !is_repetitive(&uses) {
            return None;
        }
        judge_severities(history, segments.clone(), &kind_of_segment, &mut kinds);

        let rare_words = |kind: &LineKind| {
            kind.words
                .iter()
                .filter(|word| uses[word] <= RARE_USES)
                .count()
        };
        let (mut alarming, mut unusual): (Vec<&LineKind>, Vec<&LineKind>) = kinds
            .iter()
            .partition(|kind| kind.severity > Severity::Routine);
        alarming.sort_by_cached_key(|kind| {
            (
                Reverse(kind.severity),
                Reverse(rare_words(kind)),
                kind.lines,
            )
        });
        unusual.retain(|kind| rare_words(kind) > 0);
        unusual.sort_by_cached_key(|kind| Reverse(rare_words(kind)));
        let first_line = |kind: &LineKind| kind.first_line.clone();
        Some(Self {
            segments,
            kinds: kind_of_segment,
            alarming: alarming.into_iter().map(first_line).collect(),
            unusual: kinds
                .iter()
                .flat_map(LineKind::rare_codes)
                .chain(unusual.into_iter().map(first_line))
                .collect(),
        })
    }
}

/// Counts how often each word occurs, by its hash.
fn word_uses(kinds: &[LineKind]) -> FxHashMap<u64, u32> {
    let mut uses = FxHashMap::default();
    for kind in kinds {
        for &word in &kind.words {
            *uses.entry(word).or_default() += kind.lines;
        }
    }
    uses
}

/// Whether two words in three are common ones, as they are in a log and are not in a document.
fn is_repetitive(uses: &FxHashMap<u64, u32>) -> bool {
    let mut all = 0;
    let mut common = 0;
    for &count in uses.values() {
        all += u64::from(count);
        if count >= COMMON_WORD_USES {
            common += u64::from(count);
        }
    }
    common * 3 >= all * 2
}

/// Whether a segment has the punctuation of a program's output, and is not somebody's short remark.
fn looks_printed(history: &History, segment: usize) -> bool {
    let turn = history.turn_of(segment);
    let segment = &history.segments[segment];
    let is_remark = turn.speaker.is_some() && turn.is_short;
    let text = &history.text()[segment.span.clone()];
    !is_remark && segment.kind != Kind::Table && text.bytes().any(|byte| b":=[/|(".contains(&byte))
}

/// The kinds of line among `segments`, and the number of each segment's kind.
fn sort_into_kinds(history: &History, segments: Range<usize>) -> (Vec<LineKind>, Vec<u32>) {
    let mut kinds: Vec<LineKind> = Vec::new();
    let mut numbers: FxHashMap<Vec<u64>, u32> = FxHashMap::default();
    let mut kind_of_segment = Vec::with_capacity(segments.len());
    let mut words = Vec::new();
    let mut codes = Vec::new();
    for line in lines_in(history, segments) {
        let text = history.body_of(&line);
        read_words(text, &mut words, &mut codes);
        let known = numbers.get(&words).copied();
        let number = known.unwrap_or(kinds.len() as u32);
        if known.is_none() {
            numbers.insert(words.clone(), number);
            kinds.push(LineKind {
                first_line: line.clone(),
                lines: 0,
                words: words.clone(),
                severity: Severity::Routine,
                codes: Vec::new(),
            });
        }
        let kind = &mut kinds[number as usize];
        kind.lines += 1;
        kind.count_codes(&codes, &line);
        kind_of_segment.extend(std::iter::repeat_n(number, line.len()));
    }
    (kinds, kind_of_segment)
}

/// The segments of each line, since a long line is cut into sentences.
fn lines_in(history: &History, segments: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut end = segments.start;
    let lines = history.segments[segments].chunk_by(|a, b| a.label.line == b.label.line);
    lines.map(move |parts| {
        let start = end;
        end += parts.len();
        start..end
    })
}

/// Gives each kind the severity of its first line. Most long texts turn out to be no logs, and are
/// spared this.
fn judge_severities(
    history: &History,
    segments: Range<usize>,
    kind_of_segment: &[u32],
    kinds: &mut [LineKind],
) {
    let mut trace = Trace::default();
    for line in lines_in(history, segments.clone()) {
        let kind = &mut kinds[kind_of_segment[line.start - segments.start] as usize];
        let text = history.body_of(&line);
        let is_indented = text.starts_with(char::is_whitespace);
        if line == kind.first_line {
            kind.severity = if is_indented {
                trace.severity_of_frame()
            } else {
                severity_of(text)
            };
        }
        if is_indented {
            trace.frames += 1;
        } else {
            trace = Trace::under(kind.severity);
        }
    }
}

/// The indented lines under the last line that was not indented.
#[derive(Clone, Copy, Default)]
struct Trace {
    severity: Option<Severity>,
    frames: usize,
}

impl Trace {
    fn under(severity: Severity) -> Self {
        Self {
            severity: Some(severity),
            frames: 0,
        }
    }

    fn severity_of_frame(self) -> Severity {
        let is_telling = self.frames < TELLING_FRAMES && self.severity >= Some(Severity::Error);
        if is_telling {
            Severity::Warning
        } else {
            Severity::Routine
        }
    }
}

/// The line's own level or, where it has none, that of an exception such as `ValueError` that it
/// names.
fn severity_of(text: &str) -> Severity {
    let words = || text.split(|c: char| !c.is_alphanumeric());
    let names_an_exception =
        || words().any(|word| word.ends_with("Error") || word.ends_with("Exception"));
    match words().find_map(Severity::named) {
        Some(severity) => severity,
        None if names_an_exception() => Severity::Error,
        None => Severity::Routine,
    }
}

/// Puts the hashes of the line's fixed words in `words`, and its numbers of three digits in
/// `codes`.
fn read_words(text: &str, words: &mut Vec<u64>, codes: &mut Vec<u64>) {
    words.clear();
    codes.clear();
    let is_in_word =
        |c: char| matches!(c, '-' | '_' | '.') || (c.is_alphanumeric() && !is_unspaced(c));
    for word in text
        .split(|c| !is_in_word(c))
        .filter(|word| !word.is_empty())
    {
        if !is_hash(word) && !word.bytes().any(|byte| byte.is_ascii_digit()) {
            words.push(xxh3_64(word.as_bytes()));
        } else if word.len() == STATUS_CODE_DIGITS {
            // A number in a path is an id.
            let follows_slash = text[..offset_in(text, word)].ends_with('/');
            if !follows_slash && let Ok(code) = word.parse() {
                codes.push(code);
            }
        }
    }
    if !text.is_ascii() {
        words.extend(text.chars().filter(|&c| is_unspaced(c)).map(u64::from));
    }
}

impl LineKind {
    fn count_codes(&mut self, values: &[u64], line: &Range<usize>) {
        if self.codes.len() < values.len() {
            self.codes.resize_with(values.len(), Vec::new);
        }
        for (seen, &value) in self.codes.iter_mut().zip(values) {
            if let Some(code) = seen.iter_mut().find(|code| code.value == value) {
                code.uses += 1;
            } else if seen.len() <= MAX_STATUS_CODES {
                seen.push(Code {
                    value,
                    uses: 1,
                    first_line: line.clone(),
                });
            }
        }
    }

    /// The lines that differ from the rest of their kind in a status code, such as one 500 among
    /// many 200s.
    fn rare_codes(&self) -> impl Iterator<Item = Range<usize>> {
        let is_status = |seen: &&Vec<Code>| {
            seen.len() <= MAX_STATUS_CODES && seen.iter().any(|code| code.uses >= COMMON_WORD_USES)
        };
        let codes = self.codes.iter().filter(is_status).flatten();
        codes
            .filter(|code| code.uses <= RARE_USES)
            .map(|code| code.first_line.clone())
    }
}
