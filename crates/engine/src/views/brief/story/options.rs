//! Finds the option that a message picks by its label, as in "I like option 3" or "go with B".

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::read::words::with_places;
use crate::text::script::{fold, is_han};
use crate::views::brief::talk::Talk;
use crate::views::brief::talk::said::Saying;
use crate::views::brief::talk::sentences::Form;

/// In a longer message, a number picks an option only if it opens a line.
const MAX_CHOICE_BYTES: usize = 300;
/// An option is quoted for at most this many sentences.
const MAX_OPTION_SENTENCES: usize = 16;
/// A word before a label, such as "Option" or "方案", has at most this many characters.
const MAX_LEAD_CHARS: usize = 12;

static ORDINALS: LazyLock<FxHashMap<&str, usize>> =
    LazyLock::new(|| with_places(|words| words.ordinals));

/// What an option is called. Each counts from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Label {
    Number(u8),
    Letter(u8),
    /// "The third", or a Chinese numeral, which may mean either of the others.
    Ordinal(u8),
}

impl Label {
    fn of(word: &str) -> Option<Self> {
        if let [letter @ b'A'..=b'H'] = word.as_bytes() {
            return Some(Self::Letter(letter - b'A' + 1));
        }
        if let Ok(number) = word.parse() {
            return Some(Self::Number(number));
        }
        let place = *ORDINALS.get(&*fold(word))?;
        Some(Self::Ordinal(place as u8 + 1))
    }

    fn place(self) -> u8 {
        let (Self::Number(place) | Self::Letter(place) | Self::Ordinal(place)) = self;
        place
    }

    fn may_mean(self, other: Self) -> bool {
        let is_ordinal = |label| matches!(label, Self::Ordinal(_));
        self == other || (self.place() == other.place() && (is_ordinal(self) || is_ordinal(other)))
    }
}

/// The line that opens an option.
struct OptionStart<'a> {
    sentence: usize,
    label: Label,
    /// The options of one list have the same form, and the same word before their labels.
    style: (Form, &'a str),
}

/// The sentences of the options that the user's message picks from the reply before it. Their
/// first lines come first.
pub(super) fn chosen_sentences(talk: &Talk, message: usize) -> Vec<usize> {
    let words = talk.words_of(message);
    let Some(reply) = talk.messages[..message].last() else {
        return Vec::new();
    };
    let labels = if words.len() <= MAX_CHOICE_BYTES {
        labels_in(words)
    } else if talk.messages[message].is_pasted {
        Vec::new()
    } else {
        // The user may be answering numbered questions, a line for each.
        let sentences = talk.messages[message].sentences.clone();
        sentences
            .filter_map(|sentence| Some(option_start(talk, sentence)?.label))
            .collect()
    };
    if labels.is_empty() || !matches!(reply.kind(), Saying::Reply | Saying::Proposal) {
        return Vec::new();
    }
    let starts: Vec<OptionStart> = reply
        .sentences
        .clone()
        .filter_map(|sentence| option_start(talk, sentence))
        .collect();
    let mut chosen = Vec::new();
    for label in labels {
        // A named option, or one under a heading, comes before a step of some numbered list.
        let named = starts
            .iter()
            .filter(|start| label.may_mean(start.label) && has_sibling(start, &starts));
        let best =
            named.max_by_key(|start| (!start.style.1.is_empty(), start.style.0 == Form::Heading));
        if let Some(start) = best {
            chosen.extend(extent_of(start, &starts, reply.sentences.end));
        }
    }
    chosen.sort_by_key(|&sentence| starts.iter().all(|start| start.sentence != sentence));
    chosen
}

fn has_sibling(start: &OptionStart<'_>, starts: &[OptionStart<'_>]) -> bool {
    starts
        .iter()
        .any(|other| other.style == start.style && other.label != start.label)
}

/// An option runs up to the next of its list.
fn extent_of(
    start: &OptionStart<'_>,
    starts: &[OptionStart<'_>],
    reply_end: usize,
) -> Range<usize> {
    let next = starts
        .iter()
        .find(|other| other.sentence > start.sentence && other.style == start.style);
    let end = next.map_or(reply_end, |next| next.sentence);
    start.sentence..end.min(start.sentence + MAX_OPTION_SENTENCES)
}

/// The labels that stand as words of their own in a message.
fn labels_in(message: &str) -> Vec<Label> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "'’_-/".contains(c);
    let spaced: Vec<&str> = message
        .split(|c| !is_in_word(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut labels = Vec::new();
    for (place, word) in spaced.iter().enumerate() {
        // A small "a" is the article, unless nothing follows it.
        let is_article = *word == "a" && place + 1 < spaced.len();
        if !is_article {
            labels.extend(Label::of(word).or_else(|| Label::of(&word.to_ascii_uppercase())));
        }
    }
    // A Chinese numeral is a label after 第, or where no word goes on from it.
    for (at, numeral) in message.match_indices(is_han) {
        let after = &message[at + numeral.len()..];
        if message[..at].ends_with('第') || !after.starts_with(|c| is_han(c) && c != '吧') {
            labels.extend(Label::of(numeral));
        }
    }
    labels
}

/// Reads a line such as `3. Lanes`, `**Option B: Gutter**` or `方案二：队列`.
fn option_start(talk: &Talk, place: usize) -> Option<OptionStart<'_>> {
    let sentence = &talk.sentences[place];
    if sentence.place_in_line > 0 || sentence.form == Form::Code {
        return None;
    }
    let line = talk
        .text_of(place)
        .trim_start_matches(['*', '-', '|', '(', ' ']);
    let end = line.find([
        '.', ')', ':', '*', '|', '(', '-', '—', '–', '：', '、', '（', '）',
    ]);
    let name = line[..end.unwrap_or(line.len())].trim_end();
    let label_start = if name.ends_with(is_han) {
        name.floor_char_boundary(name.len() - 1)
    } else {
        name.trim_end_matches(|c: char| c.is_ascii_alphanumeric())
            .len()
    };
    let (lead, label) = name.split_at(label_start);
    let lead = lead.trim_end_matches([' ', '#']);
    if lead.contains(' ') || lead.chars().count() > MAX_LEAD_CHARS {
        return None;
    }
    Some(OptionStart {
        sentence: place,
        label: Label::of(label)?,
        style: (sentence.form, lead),
    })
}
