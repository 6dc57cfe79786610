//! The features of a sentence on its own: its place in its message, its layout and its wording.

use crate::fitted::{Features, log};
use crate::read::cues::Cue;
use crate::views::brief::talk::Talk;
use crate::views::brief::talk::sentences::{Form, ends_with_colon, is_question};

/// A sentence of fewer tokens than this seldom holds a fact.
const MIN_TELLING_TOKENS: usize = 6;
/// Shares of characters are small, and this brings them to the size of the other features.
const SHARE_SCALE: f32 = 5.0;

/// What the wording of a sentence suggests, as the logarithms of the odds.
#[derive(Debug, Clone, Copy)]
pub struct WordingScores {
    pub needed: f32,
    pub overtaken: f32,
}

pub(super) fn add_features(
    talk: &Talk,
    place: usize,
    scores: &[WordingScores],
    features: &mut Features,
) {
    let sentence = &talk.sentences[place];
    let siblings = &talk.message_of(place).sentences;
    let text = talk.text_of(place);
    let share_of = |is_counted: fn(char) -> bool| {
        let counted = text.chars().filter(|&c| is_counted(c)).count();
        SHARE_SCALE * counted as f32 / text.chars().count().max(1) as f32
    };
    let has_cue = |cue| talk.vocabulary.index.cue_count(place, cue) > 0;
    let flags = [
        ("opens_message", place == siblings.start),
        ("closes_message", place + 1 == siblings.end),
        ("is_code", sentence.form == Form::Code),
        ("is_table_row", sentence.form == Form::TableRow),
        ("is_heading", sentence.form == Form::Heading),
        ("is_list_item", sentence.form == Form::ListItem),
        ("is_short", sentence.tokens < MIN_TELLING_TOKENS),
        ("ends_with_colon", ends_with_colon(text)),
        ("ends_with_question_mark", is_question(text)),
        (
            "ends_with_full_stop",
            text.trim_end_matches('*').ends_with(['.', '。']),
        ),
        ("has_heading", sentence.heading_distance.is_some()),
        ("has_bold", text.contains("**")),
        ("has_negation", has_cue(Cue::Negation)),
        ("has_past_tense", has_cue(Cue::PastTense)),
        ("has_first_person", has_cue(Cue::Me)),
    ];
    features.extend(flags.map(|(name, flag)| (name, f32::from(flag))));
    let previous = scores[place.saturating_sub(1).max(siblings.start)];
    features.extend([
        ("place_in_message", log(place - siblings.start)),
        ("sentences_left_in_message", log(siblings.end - 1 - place)),
        ("place_in_line", log(sentence.place_in_line)),
        (
            "place_under_heading",
            log(sentence.heading_distance.unwrap_or(0)),
        ),
        ("tokens", log(sentence.tokens)),
        ("terms", log(talk.vocabulary.terms_of(place).len())),
        ("code_spans", log(text.matches('`').count() / 2)),
        ("digits", share_of(|c| c.is_ascii_digit())),
        ("signs", share_of(|c| c.is_ascii_punctuation())),
        ("reads_as_rule", sentence.intent.rule),
        ("reads_as_correction", sentence.intent.correction),
        ("reads_as_needed", scores[place].needed),
        ("reads_as_overtaken", scores[place].overtaken),
        ("previous_reads_as_needed", previous.needed),
        ("previous_reads_as_overtaken", previous.overtaken),
    ]);
}
