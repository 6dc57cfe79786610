//! Cuts an English sentence into words and gives each its class.

use std::ops::Range;

use super::english_classes::Class;
use super::english_words::{CLASS_OF, is_quantity};
use crate::text::offset_in;
use crate::text::script::fold;
use crate::text::terms::is_stop_word;

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub(super) class: Class,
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
        if class == Class::Unclassified {
            let before = tokens.last().map_or(Class::Comma, |token| token.class);
            (class, length) = classify(sentence, &pieces[at..], before, &mut phrase);
            span.end = pieces[at + length - 1].span.end;
        }
        let period = pieces
            .get(at + 1)
            .filter(|next| next.class == Class::Unclassified && &sentence[span.clone()] == "per");
        match (tokens.as_mut_slice(), period) {
            // "100 per minute" and "100 requests per minute" are one amount.
            (
                [
                    ..,
                    last @ Token {
                        class: Class::Number,
                        ..
                    },
                ]
                | [
                    ..,
                    Token {
                        class: Class::Number,
                        ..
                    },
                    last @ Token {
                        class: Class::Noun, ..
                    },
                ],
                Some(period),
            ) => {
                (last.span.end, length) = (period.span.end, 2);
            }
            // The comma of "March 14, 2025" does not end a clause.
            ([.., day, comma], _)
                if class == Class::Number
                    && day.class == Class::Number
                    && comma.class == Class::Comma
                    && span.len() == 4 =>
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
fn classify(
    sentence: &str,
    pieces: &[Token],
    before: Class,
    phrase: &mut String,
) -> (Class, usize) {
    let word = &sentence[pieces[0].span.clone()];
    let next = pieces
        .get(1)
        .map_or("", |piece| &sentence[piece.span.clone()]);
    let opens_clause = before.is_joint();
    let is_shouted =
        word.len() > 2 && !word.contains(char::is_lowercase) && is_stop_word(&fold(word));
    let is_capitalised = word.starts_with(char::is_uppercase) && word != "I" && !is_shouted;
    let is_month = word == "May" && next.starts_with(char::is_numeric);
    let is_name = is_month || (is_capitalised && !opens_clause);

    let mut longest = None;
    phrase.clear();
    for (length, piece) in (1..)
        .zip(pieces)
        .take_while(|(_, piece)| piece.class == Class::Unclassified && !is_name)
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
            Some(Class::Unclassified) => {}
            Some(&class) => longest = Some((class, length)),
            None => break,
        }
    }
    match longest {
        // "the update interval", "after the call"
        Some((Class::Change | Class::Move | Class::Choose | Class::Make | Class::Abandon, 1))
            if matches!(before, Class::Definite | Class::Mine | Class::Indefinite) =>
        {
            (Class::Noun, 1)
        }
        // "the sample rate"
        Some((Class::Hypothesis, 1))
            if before.is_determiner()
                && !next.ends_with('s')
                && is_plain_noun(sentence, pieces.get(1)) =>
        {
            (Class::Noun, 1)
        }
        // "the team lead"
        Some((Class::Person, 2))
            if !word.starts_with(['l', 'L'])
                && !next.is_empty()
                && is_plain_noun(sentence, pieces.get(2)) =>
        {
            (Class::Definite, 1)
        }
        Some(found) => found,
        None if is_quantity(word) && (word != "march" && word != "may") => (Class::Number, 1),
        None if word
            .contains(|c: char| c.is_numeric() || "._/@+#:".contains(c) || !c.is_ascii()) =>
        {
            (Class::Name, 1)
        }
        None if word.chars().skip(1).any(char::is_uppercase)
            || (is_capitalised && !opens_clause) =>
        {
            (Class::Name, 1)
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
            (Class::Indefinite, 1)
        }
        None if is_capitalised && word.len() > 5 && word.ends_with("ly") => (Class::Filler, 1),
        None if is_capitalised && word.len() > 5 && word.ends_with("ed") => (Class::Noun, 1),
        None if is_capitalised => (Class::Capitalised, 1),
        None if is_stop_word(word) => (Class::Indefinite, 1),
        None => (Class::Noun, 1),
    }
}

fn is_plain_noun(sentence: &str, piece: Option<&Token>) -> bool {
    piece.is_some_and(|piece| {
        let word = &sentence[piece.span.clone()];
        piece.class == Class::Unclassified
            && !word.ends_with("ed")
            && CLASS_OF.get(word).is_none()
            && !matches!(word, "went" | "chose")
    })
}

/// Words (not yet classified), punctuation that parts clauses, and quoted stretches, which count as
/// names.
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
                class: Class::Comma,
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
                    class: if is_mention {
                        Class::Hypothesis
                    } else {
                        Class::Name
                    },
                    span: inner,
                });
            } else if matches!(word, "-" | "--" | "–") {
                pieces.push(Token {
                    class: Class::Break,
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
                    Class::Break
                } else {
                    Class::Comma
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
            class: Class::Unclassified,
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
                class: Class::Unclassified,
                span: start..end,
            });
        }
        "t" => {
            return pieces.push(Token {
                class: Class::Not,
                span: start..end,
            });
        }
        "re" | "m" => Class::Is,
        "s" if is_pronoun => Class::Is,
        "ve" | "ll" | "d" => Class::Unclassified,
        _ => {
            return pieces.push(Token {
                class: Class::Unclassified,
                span: start..end,
            });
        }
    };
    pieces.push(Token {
        class: Class::Unclassified,
        span: start..start + stem.len(),
    });
    pieces.push(Token {
        class,
        span: start + stem.len()..end,
    });
}
