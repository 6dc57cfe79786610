//! Splits a line into sentences.

/// A run this long with no sentence end is a dump of some kind, and is cut at a space or a comma
/// so that a part of it can still fit a budget.
const MAX_SENTENCE_BYTES: usize = 1200;

/// At most this many closing quotes and brackets after its last mark belong to a sentence.
const MAX_CLOSERS: usize = 4;
/// A list's number, with the marks before it, is no longer than this.
const MAX_LIST_NUMBER_BYTES: usize = 6;

/// A full stop after one of these does not end a sentence.
const ABBREVIATIONS: [&str; 12] = [
    "e.g", "i.e", "vs", "mr", "mrs", "ms", "dr", "prof", "st", "approx", "fig", "cf",
];

/// The sentences of `line`, as slices of it without the white space between them.
pub fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line.trim();
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (sentence, after) = rest.split_at(first_sentence_end(rest));
        rest = after.trim_start();
        Some(sentence.trim_end())
    })
}

fn first_sentence_end(text: &str) -> usize {
    let limit = text.ceil_char_boundary(MAX_SENTENCE_BYTES);
    let mut from = 0;
    while let Some(skipped) = find_possible_mark(&text.as_bytes()[from..limit]) {
        let at = from + skipped;
        from = text.ceil_char_boundary(at + 1);
        match &text[at..from] {
            "。" | "！" | "？" => return past_closers(text, from),
            mark @ ("." | "!" | "?") => {
                let end = past_closers(text, from);
                let spaced = text[end..].starts_with(char::is_whitespace);
                if spaced && !(mark == "." && is_abbreviated(&text[..at])) {
                    return end;
                }
            }
            _ => {}
        }
    }
    if limit == text.len() {
        return limit;
    }
    match text[..limit]
        .rmatch_indices([' ', ',', ';', '，', '；'])
        .next()
    {
        Some((at, pause)) if at > MAX_SENTENCE_BYTES / 2 => at + pause.len(),
        _ => limit,
    }
}

/// Finds a byte with which one of the six closing marks starts. That is far quicker than decoding.
fn find_possible_mark(bytes: &[u8]) -> Option<usize> {
    /// The compiler turns a test of this many bytes into a few instructions.
    const BLOCK_BYTES: usize = 16;
    let may_start_mark = |byte: u8| {
        (byte == b'.') | (byte == b'!') | (byte == b'?') | (byte == 0xe3) | (byte == 0xef)
    };
    let is_clear = |block: &&[u8; BLOCK_BYTES]| {
        !block
            .iter()
            .fold(false, |has_mark, &byte| has_mark | may_start_mark(byte))
    };
    let (blocks, _) = bytes.as_chunks();
    let clear_bytes = BLOCK_BYTES * blocks.iter().take_while(is_clear).count();
    let mut rest = bytes[clear_bytes..].iter();
    Some(clear_bytes + rest.position(|&byte| may_start_mark(byte))?)
}

fn past_closers(text: &str, from: usize) -> usize {
    let closers = text[from..]
        .chars()
        .take(MAX_CLOSERS)
        .take_while(|c| "\"')*”’」』）！？".contains(*c));
    from + closers.map(char::len_utf8).sum::<usize>()
}

/// Whether a full stop after `before` closes an abbreviation, an initial or a list number.
fn is_abbreviated(before: &str) -> bool {
    let word = before.rsplit([' ', '(']).next().unwrap_or(before);
    let is_initial = word.len() == 1 && word != "I" && word.as_bytes()[0].is_ascii_uppercase();
    let is_list_number =
        before.len() <= MAX_LIST_NUMBER_BYTES && !before.contains(char::is_alphabetic);
    // "800 ms." ends a sentence, where "Ms." does not.
    let is_unit = word == "ms" && before.len() > word.len();
    let is_listed = ABBREVIATIONS
        .iter()
        .any(|short| short.eq_ignore_ascii_case(word));
    is_initial || is_list_number || (is_listed && !is_unit)
}

/// Whether `text` ends the way a sentence does.
pub(crate) fn is_finished(text: &str) -> bool {
    text.trim_end_matches(['"', '\'', ')', '*', '”', '’', '」', '）', ' '])
        .ends_with(['.', '!', '?', '。', '！', '？', '…'])
}

/// Whether `line` opens with the number of a list's item, such as `2.` or `2、`.
pub(crate) fn opens_with_list_number(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    after_number.len() < line.len() && after_number.starts_with(['.', ')', '、'])
}

#[test]
fn splits_at_sentence_ends_only() {
    let split = |line| sentences(line).collect::<Vec<_>>();
    assert_eq!(
        split("1. Ask Dr. Lee, e.g. about v1.2. It takes 800 ms. \"Why?\" 好的。真的吗？！"),
        [
            "1. Ask Dr. Lee, e.g. about v1.2.",
            "It takes 800 ms.",
            "\"Why?\"",
            "好的。",
            "真的吗？！"
        ]
    );
}
