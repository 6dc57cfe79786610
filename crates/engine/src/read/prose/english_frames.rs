//! The English wordings that give a value.
//!
//! A frame is a regular expression over words rather than letters. `To` stands for any word of that
//! [`Class`], `[To Arrow]` for a word of either class, and a name in capitals for one of `PHRASES`.

use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex, RegexSet};

use super::clause::Act::{self, Changes, Chooses, Describes};
use super::english_classes::Class;
use super::english_words::class_named;
use crate::text::pattern;

/// Each frame with a sentence that it reads as the topic "port", or none, and the value "7002". The
/// first frame that fits counts.
#[rustfmt::skip]
pub(super) const FRAMES: &[(Act, &str, &str)] = &[
    (Changes, "WHO CHANGE TOPIC (From OLD)? [To Arrow] NEW", "We moved the port from 7001 to 7002"),
    (Changes, "WHO CHANGE TOPIC To NEW From OLD", "Raise the port to 7002 from 7001"),
    (Changes, "Person? TOPIC BE* CHANGE (From OLD)? To NEW", "The port has been changed to 7002"),
    (Changes, "TOPIC BE* CHANGE To NEW From OLD", "The port went to 7002 from 7001"),
    (Changes, "TOPIC (?<old> [Name Number]{1,2} Noun?)? Arrow NEW", "port 7001 -> 7002"),
    (Changes, "WHO CHANGE (From OLD)? To NEW [As For] TOPIC", "We switched to 7002 for the port"),
    (Changes, "WHO SWAP OLD [For With To] NEW [As For] TOPIC", "Swap 7001 for 7002 as the port"),
    (Changes, "WHO [Change Replace] TOPIC With NEW", "Replace the port with 7002"),
    (Changes, "NEW Is* Replace ([From For]? OLD)? [As For] TOPIC", "7002 replaces 7001 as the port"),
    (Changes, "OLD BE+ Replace [By With] NEW [As For] TOPIC", "7001 was replaced by 7002 as the port"),
    (Changes, "WHO Make (?<topic> OUR_THING) (?<new> [Name Number]{1,3} Noun?)", "Make the port 7002"),
    (Changes, "WHO Make NEW (?<topic> OUR_THING)", "Make 7002 the port"),
    (Changes, "(WHO CHANGE It? | It BE* CHANGE) (From OLD)? To NEW", "Let's switch it to 7002"),
    (Changes, "WHO Make It NEW", "Make that 7002"),
    (Changes, "WHO SWAP (It | (?<old> [Name Number]{1,3} Noun? | Noun)) [For With] NEW", "Replace 7001 with 7002"),
    (Changes, "NEW Is* Replace [From For]? OLD", "7002 replaces 7001"),
    (Changes, "TOPIC BE+ Replace [By With] NEW", "The port was replaced by 7002"),
    (Chooses, "WHO Choose NEW (InsteadOf OLD)? ([As For] | To Is) TOPIC", "Let's use 7002 for the port"),
    (Chooses, "NEW BE+ Choose [As For] TOPIC", "7002 was chosen as the port"),
    (Chooses, "[As For] TOPIC WHO (Choose | CHANGE To) NEW", "For the port we start with 7002"),
    (Chooses, "Person TOPIC To? Is NEW", "I want the port to be 7002"),
    (Chooses, "WHO Choose NEW", "Go with 7002"),
    (Chooses, "NEW It Is", "7002 it is"),
    (Describes, "(?<new> DISTINCT{1,3} Noun?) Is+ (?<topic> OUR_THING)", "7002 is our port"),
    (Describes, "TOPIC Is+ NEW", "The port is now 7002"),
    (Describes, "It? Is+ NEW", "It's 7002 now"),
    (Describes, "(?<new> DISTINCT{1,3} Noun?)", "7002 instead"),
];

/// A phrase may use those below it.
#[rustfmt::skip]
const PHRASES: &[(&str, &str)] = &[
    // "After the call, …"
    ("BEFORE", "(Since [Definite Indefinite Mine]? WORD{0,3})?"),
    // "… instead of 7001", "… on staging", "… to avoid a clash"
    ("AFTER", "(InsteadOf (?<instead> VALUE))? (?<scope> WHERE*) (WHY .*)?"),
    ("WHERE", "[Place For By With] [Definite Indefinite It Mine]? WORD{1,4}"),
    ("WHY", "Since | To [Noun Change Move Choose Make Abandon Replace Is Not]"),
    ("WHO", "(Person | (?<doer> [Capitalised Name]))? Is*"),
    // "the port", "the port of the staging server", "the port that we use"
    ("TOPIC", "(?<topic> [Definite Mine]? [Noun Name Capitalised] WORD{0,4}? OWNER??) ASIDE??"),
    ("OWNER", "[Of For] Definite? WORD{1,6}?"),
    ("ASIDE", "[Place For] It Noun? | Place Definite Noun | Person Choose"),
    ("OUR_THING", "[Definite Mine] [Noun Name]{0,3} Noun"),
    ("NEW", "(?<new> VALUE)"),
    ("OLD", "(?<old> VALUE)"),
    // "the Blue Room", "port 7002", "dark", "the back room"
    ("VALUE", "Definite? (AMOUNT | DISTINCT{1,4} (Place Number)? Noun?) | Noun Number? | Definite Noun{1,2}"),
    // "3 of 5", "20 a month", "around 40 minutes"
    ("AMOUNT", "Number Of Number | Number Indefinite Noun | [Roughly About] Number{1,2} Noun?"),
    ("CHANGE", "[Change Move]"),
    ("SWAP", "[Change Move Abandon Replace]"),
    ("BE", "[Is Was]"),
    ("WORD", "[Noun Name Capitalised Number]"),
    ("DISTINCT", "[Name Capitalised Number]"),
];

static PATTERNS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let whole_clause = |frame: &str| over_letters(&format!("^ BEFORE {frame} AFTER $"));
    FRAMES
        .iter()
        .map(|(_, frame, _)| whole_clause(frame))
        .collect()
});
static ANY_FRAME: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(PATTERNS.iter()).expect("built-in patterns are valid"));
/// Most texts fit few frames, and compiling them all would take longer than a command's own work.
static EACH_FRAME: [OnceLock<Regex>; FRAMES.len()] = [const { OnceLock::new() }; FRAMES.len()];

/// The frames that a clause fits, in their order. It is given as the letters of its words' classes.
pub(super) fn frames_fitting(letters: &str) -> impl Iterator<Item = (Act, Captures<'_>)> {
    let fitting = ANY_FRAME.matches(letters).into_iter();
    fitting.filter_map(move |index| {
        let frame = EACH_FRAME[index].get_or_init(|| pattern(&PATTERNS[index]));
        Some((FRAMES[index].0, frame.captures(letters)?))
    })
}

/// Compiles an expression that is written as a frame is.
pub(super) fn word_pattern(expression: &str) -> Regex {
    pattern(&over_letters(expression))
}

/// Rewrites an expression over words as one over the letters of their classes.
fn over_letters(expression: &str) -> String {
    let mut source = String::new();
    let mut rest = expression;
    while let Some(start) = rest.find(char::is_uppercase) {
        let (syntax, from_name) = rest.split_at(start);
        let length = from_name.find(|c: char| !c.is_alphabetic() && c != '_');
        let (name, after) = from_name.split_at(length.unwrap_or(from_name.len()));
        push_syntax(syntax, &mut source);
        match PHRASES.iter().position(|(phrase, _)| *phrase == name) {
            Some(index) => source += phrase_over_letters(index),
            None => source.push(Class::letter(class_named(name))),
        }
        rest = after;
    }
    push_syntax(rest, &mut source);
    source
}

/// Each phrase is rewritten once, since the frames use a few of them over and over.
fn phrase_over_letters(index: usize) -> &'static str {
    static REWRITTEN: [OnceLock<String>; PHRASES.len()] =
        [const { OnceLock::new() }; PHRASES.len()];
    REWRITTEN[index].get_or_init(|| format!("(?:{})", over_letters(PHRASES[index].1)))
}

/// Drops the spaces, and lets only the named groups capture.
fn push_syntax(syntax: &str, source: &mut String) {
    for (at, sign) in syntax.char_indices() {
        match sign {
            ' ' => {}
            '(' if !syntax[at..].starts_with("(?<") => source.push_str("(?:"),
            _ => source.push(sign),
        }
    }
}
