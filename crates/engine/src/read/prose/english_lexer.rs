//! Cuts an English sentence into words and gives each its class.

use std::ops::Range;

use super::english_words::{CLASS_OF, is_quantity};
use crate::text::offset_in;
use crate::text::script::fold;
use crate::text::terms::is_stop_word;

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub(super) class: u8,
    pub(super) span: Range<usize>,
}

pub(super) fn has_grammar(sentence: &str) -> bool {
    sentence
        .split(' ')
        .any(|word| word.is_ascii() && word.len() > 1 && is_stop_word(&fold(word)))
}

pub(super) fn tokens(sentence: &str) -> Vec<Token> {
    let pieces = pieces(sentence);
    let mut tokens: Vec<Token> = Vec::with_capacity(pieces.len());
    let mut phrase = String::new();
    let mut at = 0;
    while at < pieces.len() {
        let Token {
            mut class,
            mut span,
        } = pieces[at].clone();
        let mut length = 1;
        if class == 0 {
            let before = tokens.last().map_or(b',', |token| token.class);
            (class, length) = classify(sentence, &pieces[at..], before, &mut phrase);
            span.end = pieces[at + length - 1].span.end;
        }
        let period = pieces
            .get(at + 1)
            .filter(|next| next.class == 0 && &sentence[span.clone()] == "per");
        match (tokens.as_mut_slice(), period) {
            // "100 per minute" and "100 requests per minute" are one amount.
            (
                [.., last @ Token { class: b'9', .. }]
                | [
                    ..,
                    Token { class: b'9', .. },
                    last @ Token { class: b'n', .. },
                ],
                Some(period),
            ) => {
                (last.span.end, length) = (period.span.end, 2);
            }
            // The comma of "March 14, 2025" does not end a clause.
            ([.., day, comma], _)
                if class == b'9' && day.class == b'9' && comma.class == b',' && span.len() == 4 =>
            {
                day.span.end = span.end;
                tokens.pop();
            }
            _ => tokens.push(Token { class, span }),
        }
        at += length;
    }
    tokens
}

/// The class of the longest phrase that opens `pieces`, and its length.
fn classify(sentence: &str, pieces: &[Token], before: u8, phrase: &mut String) -> (u8, usize) {
    let word = &sentence[pieces[0].span.clone()];
    let next = pieces
        .get(1)
        .map_or("", |piece| &sentence[piece.span.clone()]);
    let opens_clause = matches!(before, b',' | b';' | b'/');
    let is_shouted =
        word.len() > 2 && !word.contains(char::is_lowercase) && is_stop_word(&fold(word));
    let is_capitalised = word.starts_with(char::is_uppercase) && word != "I" && !is_shouted;
    let is_month = word == "May" && next.starts_with(char::is_numeric);
    let is_name = is_month || (is_capitalised && !opens_clause);

    let mut longest = None;
    phrase.clear();
    for (length, piece) in (1..)
        .zip(pieces)
        .take_while(|(_, piece)| piece.class == 0 && !is_name)
    {
        let piece = &sentence[piece.span.clone()];
        phrase.extend((length > 1).then_some(' '));
        phrase.extend(piece.chars().map(|c| {
            if c == '’' {
                '\''
            } else {
                c.to_ascii_lowercase()
            }
        }));
        match CLASS_OF.get(phrase.as_str()) {
            Some(0) => {}
            Some(&class) => longest = Some((class, length)),
            None => break,
        }
    }
    match longest {
        // "the update interval", "after the call"
        Some((b'C' | b'G' | b'U' | b'm' | b'D', 1)) if matches!(before, b'd' | b'y' | b'a') => {
            (b'n', 1)
        }
        // "the sample rate"
        Some((b'H', 1))
            if matches!(before, b'd' | b'y')
                && !next.ends_with('s')
                && is_plain_noun(sentence, pieces.get(1)) =>
        {
            (b'n', 1)
        }
        // "the team lead"
        Some((b'w', 2))
            if !word.starts_with(['l', 'L'])
                && !next.is_empty()
                && is_plain_noun(sentence, pieces.get(2)) =>
        {
            (b'd', 1)
        }
        Some(found) => found,
        None if is_quantity(word) && (word != "march" && word != "may") => (b'9', 1),
        None if word
            .contains(|c: char| c.is_numeric() || "._/@+#:".contains(c) || !c.is_ascii()) =>
        {
            (b'N', 1)
        }
        None if word.chars().skip(1).any(char::is_uppercase)
            || (is_capitalised && !opens_clause) =>
        {
            (b'N', 1)
        }
        None if [
            "Something",
            "Someone",
            "Somebody",
            "Anyone",
            "There",
            "Things",
        ]
        .contains(&word) =>
        {
            (b'a', 1)
        }
        None if is_capitalised && word.len() > 5 && word.ends_with("ly") => (b'x', 1),
        None if is_capitalised && word.len() > 5 && word.ends_with("ed") => (b'n', 1),
        None if is_capitalised => (b'M', 1),
        None if is_stop_word(word) => (b'a', 1),
        None => (b'n', 1),
    }
}

fn is_plain_noun(sentence: &str, piece: Option<&Token>) -> bool {
    piece.is_some_and(|piece| {
        let word = &sentence[piece.span.clone()];
        piece.class == 0
            && !word.ends_with("ed")
            && CLASS_OF.get(word).is_none()
            && !matches!(word, "went" | "chose")
    })
}

/// Words (class 0), punctuation that parts clauses, and quoted stretches, which count as names.
fn pieces(sentence: &str) -> Vec<Token> {
    let mut pieces = Vec::with_capacity(sentence.len() / 4);
    let mut quoted_until = 0;
    for chunk in sentence
        .split_whitespace()
        .flat_map(|chunk| chunk.split_inclusive('—'))
    {
        let chunk_start = offset_in(sentence, chunk);
        let word = chunk.trim_start_matches(['(', '*', '_', '[']);
        if chunk.starts_with('(') && chunk_start >= quoted_until {
            pieces.push(Token {
                class: b',',
                span: chunk_start..chunk_start,
            });
        }
        let start = offset_in(sentence, word);
        let word =
            word.trim_end_matches([',', ';', ':', '.', '!', '?', ')', '*', '_', ']', '—', '…']);
        if chunk_start >= quoted_until {
            if let Some(inner) = quoted(sentence, start) {
                quoted_until = inner.end + 1;
                // A quoted assignment or sentence is being talked about, not said.
                let is_mention = sentence[inner.clone()].contains('=')
                    || sentence[inner.clone()].split(' ').count() > 3;
                pieces.push(Token {
                    class: if is_mention { b'H' } else { b'N' },
                    span: inner,
                });
            } else if matches!(word, "-" | "--" | "–") {
                pieces.push(Token {
                    class: b';',
                    span: start..start,
                });
            } else if !word.is_empty() {
                push_word(word, start, &mut pieces);
            }
        }
        let end = start + word.len();
        let trailing = &sentence[end..chunk_start + chunk.len()];
        if end >= quoted_until && trailing.contains([',', ';', ':', ')', '—']) {
            pieces.push(Token {
                class: if trailing.contains([';', '—']) {
                    b';'
                } else {
                    b','
                },
                span: end..end,
            });
        }
    }
    pieces
}

/// The inside of a quotation that opens at `start`.
fn quoted(sentence: &str, start: usize) -> Option<Range<usize>> {
    let opening = sentence[start..].chars().next()?;
    let closing = match opening {
        '"' | '`' | '\'' => opening,
        '“' => '”',
        _ => return None,
    };
    let inner = start + opening.len_utf8();
    let length = sentence[inner..].find(closing)?;
    Some(
        inner
            ..inner
                + sentence[inner..inner + length]
                    .trim_end_matches(['.', ','])
                    .len(),
    )
    .filter(|inner| !inner.is_empty())
}

/// Adds a word, with a contraction as two.
fn push_word(word: &str, start: usize, pieces: &mut Vec<Token>) {
    let end = start + word.len();
    let Some((stem, ending)) = word
        .rsplit_once(['\'', '’'])
        .filter(|(stem, _)| !stem.is_empty())
    else {
        return pieces.push(Token {
            class: 0,
            span: start..end,
        });
    };
    let is_pronoun = [
        "it",
        "that",
        "what",
        "there",
        "here",
        "who",
        "one",
        "nothing",
        "something",
        "everything",
        "he",
        "she",
    ]
    .iter()
    .any(|pronoun| pronoun.eq_ignore_ascii_case(stem));
    let class = match ending {
        "t" if stem.eq_ignore_ascii_case("don") => {
            return pieces.push(Token {
                class: 0,
                span: start..end,
            });
        }
        "t" => {
            return pieces.push(Token {
                class: b'!',
                span: start..end,
            });
        }
        "re" | "m" => b'b',
        "s" if is_pronoun => b'b',
        "ve" | "ll" | "d" => 0,
        _ => {
            return pieces.push(Token {
                class: 0,
                span: start..end,
            });
        }
    };
    pieces.push(Token {
        class: 0,
        span: start..start + stem.len(),
    });
    pieces.push(Token {
        class,
        span: start + stem.len()..end,
    });
}
