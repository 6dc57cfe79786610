//! The grammar of English statements about a value, over the classes of `english_classes`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex, RegexSet};

use super::clause::{Act, Clause, Frame, Joint, Look, Mood, spread_question};
use super::english_classes::Class;
use super::english_lexer::{Token, tokens};
use super::english_words::{COMMITS, RETRACTS, is_occasion, is_quantity, is_vague, look_of};
use crate::text::script::fold;
use crate::text::tokens::is_everyday_word;
use crate::text::{offset_in, pattern};

const MAX_FRAME_WORDS: usize = 28;

/// Each frame with a sentence that it reads as topic "port" (or none) and value "7002".
/// `{who}` is a subject or none; `{change}` either class of verbs of change.
#[rustfmt::skip]
const FRAMES: &[(Act, &str, &str)] = &[
    (Act::Changes, "{who}{change}{topic}(?:f{old})?[t>]{new}", "We moved the port from 7001 to 7002"),
    (Act::Changes, "{who}{change}{topic}t{new}f{old}", "Raise the port to 7002 from 7001"),
    (Act::Changes, "w?{topic}[bp]*{change}(?:f{old})?t{new}", "The port has been changed to 7002"),
    (Act::Changes, "{topic}[bp]*{change}t{new}f{old}", "The port went to 7002 from 7001"),
    (Act::Changes, "{topic}(?P<old>[N9]{1,2}n?)?>{new}", "port 7001 -> 7002"),
    (Act::Changes, "{who}{change}(?:f{old})?t{new}[sr]{topic}", "We switched to 7002 for the port"),
    (Act::Changes, "{who}[CGDR]{old}[rht]{new}[sr]{topic}", "Swap 7001 for 7002 as the port"),
    (Act::Changes, "{who}[CR]{topic}h{new}", "Replace the port with 7002"),
    (Act::Changes, "{new}b*R(?:[fr]?{old})?[sr]{topic}", "7002 replaces 7001 as the port"),
    (Act::Changes, "{new}b*Rs{topic}f{old}", "7002 takes over as port from 7001"),
    (Act::Changes, "{old}[bp]+R[Bh]{new}[sr]{topic}", "7001 was replaced by 7002 as the port"),
    (Act::Changes, "{who}m(?P<topic>[dy][nN]{0,3}n)(?P<new>[N9]{1,3}n?)", "Make the port 7002"),
    (Act::Changes, "{who}m{new}(?P<topic>[dy][nN]{0,3}n)", "Make 7002 the port"),
    (Act::Changes, "(?:{who}{change}i?|i[bp]*{change})(?:f{old})?t{new}", "Let's switch it to 7002"),
    (Act::Changes, "{who}mi{new}", "Make that 7002"),
    (Act::Changes, "{who}[CGDR](?:i|(?P<old>[N9]{1,3}n?|n))[rh]{new}", "Replace 7001 with 7002"),
    (Act::Changes, "{new}b*R[fr]?{old}", "7002 replaces 7001"),
    (Act::Changes, "{topic}[bp]+R[Bh]{new}", "The port was replaced by 7002"),
    (Act::Chooses, "{who}U{new}(?:I{old})?(?:[sr]|tb){topic}", "Let's use 7002 for the port"),
    (Act::Chooses, "w(?:b+P?|P){new}[sr]{topic}", "We're on 7002 for the port"),
    (Act::Chooses, "{new}[bp]+U[sr]{topic}", "7002 was chosen as the port"),
    (Act::Chooses, "[rs]{topic}{who}(?:U|{change}t){new}", "For the port we start with 7002"),
    (Act::Chooses, "w{topic}t?b{new}", "I want the port to be 7002"),
    (Act::Chooses, "(?P<new>[NM9]{1,3}n?)(?P<wish>[sr])(?P<topic>[dy][nN]{0,3}n)", "Sorry, 7002 for the port"),
    (Act::Chooses, "w{new}s{topic}", "We have 7002 as the port"),
    (Act::Chooses, "{who}[CU]{topic}s{new}", "Put the port down as 7002"),
    (Act::Chooses, "wb+P{new}", "We're on 7002 now"),
    (Act::Chooses, "(?P<wish>w)(?P<new>[N9]{1,3}n?)", "Let's just do 7002"),
    (Act::Chooses, "{new}bP", "7002 is in"),
    (Act::Chooses, "{who}U{new}", "Go with 7002"),
    (Act::Chooses, "{new}ib", "7002 it is"),
    (Act::Describes, "(?P<new>[NM9]{1,3}n?)b+(?P<topic>[dy][nN]{0,3}n)", "7002 is our port"),
    (Act::Describes, "{topic}b+{new}", "The port is now 7002"),
    (Act::Describes, "{topic}b*(?P<loose>u){new}", "The port points to 7002"),
    (Act::Describes, "i?b+{new}", "It's 7002 now"),
    (Act::Describes, "(?P<new>[NM9]{1,3}n?)", "7002 instead"),
];

const VALUE: &str = "(?:d?(?:9o9|9an|[AT]9{1,2}n?|[NM9]{1,4}(?:P9)?n?)|n9|n|dn{1,2})";

static PATTERNS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let expand = |frame: &str| {
        let frame = frame
            .replace("{who}", "(?:w|(?P<named>[MN]))?b*")
            .replace("{change}", "[CG]")
            .replace(
                "{topic}",
                "(?P<topic>[dy]?[nNM][nNM9]{0,4}?(?:[or]d?[nNM9]{1,6}?)??)(?:[Pr]in?|Pdn|wU)??",
            )
            .replace("{new}", &format!("(?P<new>{VALUE})"))
            .replace("{old}", &format!("(?P<old>{VALUE})"));
        // Before: "after the call". After: "instead of 7001", "on staging", "to avoid a clash".
        format!(
            "^(?:L[day]?[nNM9]{{0,3}})?{frame}(?:I(?P<instead>{VALUE}))?(?P<scope>(?:[PrBh][daiy]?[nNM9]{{1,4}})*)(?:(?:L|t[nCGUmDRb!]).*)?$"
        )
    };
    FRAMES.iter().map(|(_, frame, _)| expand(frame)).collect()
});
static ANY_FRAME: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(PATTERNS.iter()).expect("built-in patterns are valid"));
static EACH_FRAME: LazyLock<Vec<Regex>> =
    LazyLock::new(|| PATTERNS.iter().map(|source| pattern(source)).collect());
/// "about the room", "which room", or else the last thing that has a "the"
static SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(?:.*T[di]?(n{1,2}N|[nN]{0,2}n)(?:$|[^nN])|q(n{1,2})[^n]|.*[dy](n{1,2}N|[nN]{0,2}n)(?:$|[^nN]))",
    )
});

static LINKS: LazyLock<Regex> = LazyLock::new(|| pattern("[bs]d?[N9]|[NM9]n?[bs]"));
/// "the backup", "Ticket 12", "12 new sign-ups", "Sales rose"
static OWN_SUBJECT: LazyLock<Regex> =
    LazyLock::new(|| pattern("[dya]n|[Mn]9|9nn|^M[nG]{2}|[wM][nGC]+9n|9n?[oPf]"));

pub(super) fn clauses(sentence: &str) -> Vec<Clause<'_>> {
    let tokens = tokens(sentence);
    let is_question = sentence
        .trim_end_matches(['"', ')', '*', '!'])
        .ends_with('?');
    let mut clauses: Vec<Clause> = Vec::new();
    let (mut start, mut opened_by, mut is_request) = (0, Joint::Plain, false);
    for end in 0..=tokens.len() {
        let Some(joint) = tokens
            .get(end)
            .map_or(Some(Class::Comma), |_| joint_at(&tokens, end, sentence))
        else {
            continue;
        };
        if end > start {
            // "that" stays with the clause that it closes, so that "not true that" can be seen.
            let text_end = tokens
                .get(end)
                .filter(|token| token.class == Class::It)
                .unwrap_or(&tokens[end - 1])
                .span
                .end;
            let mut clause = Words::new(sentence, &tokens[start..end]).clause(is_question);
            clause.text = &sentence[tokens[start].span.start..text_end];
            clause.joint = std::mem::take(&mut opened_by);
            if let Some(last) = clauses
                .iter_mut()
                .rev()
                .take(4)
                .find(|earlier| earlier.frame.is_some())
            {
                let rest = &tokens[start..end];
                extend_value(
                    sentence,
                    last,
                    &rest[usize::from(rest.len() > 1 && rest[0].class == Class::And)..],
                );
            }
            is_request |= clause.frame.is_some()
                && tokens[start].class == Class::Wish
                && clause.mood == Mood::Plain;
            clauses.push(clause);
        }
        opened_by = opened_by.max(match joint {
            Class::But => Joint::Contrast,
            Class::Break => Joint::Break,
            _ => Joint::Plain,
        });
        start = end + usize::from(joint != Class::If);
    }
    if is_question && !is_request {
        spread_question(&mut clauses);
    }
    clauses
}

/// A comma does not end "Portland, Oregon" or "40% protein, 30% fat".
fn extend_value<'a>(sentence: &'a str, clause: &mut Clause<'a>, next: &[Token]) {
    let Some(frame) = &mut clause.frame else {
        return;
    };
    let (start, rest) = (
        offset_in(sentence, frame.new),
        &sentence[next[0].span.start..next[next.len() - 1].span.end],
    );
    let follows_directly = matches!(
        sentence.get(start + frame.new.len()..next[0].span.start),
        Some(", " | ", and ")
    );
    let is_more_of_it = next[0].class.can_start_value()
        && next.iter().all(|token| token.class.can_continue_value())
        && next.len() <= 5;
    if follows_directly && is_more_of_it && is_quantity(rest) == is_quantity(frame.new) {
        frame.new = &sentence[start..offset_in(sentence, rest) + rest.len()];
    }
}

/// The kind of joint at `index`, if a clause ends there.
fn joint_at(tokens: &[Token], index: usize, sentence: &str) -> Option<Class> {
    let next = tokens
        .get(index + 1)
        .map_or(Class::Unclassified, |token| token.class);
    let class = tokens[index].class;
    let is_joint = match class {
        Class::Comma | Class::Break | Class::But => true,
        // "and" also joins two values, or two nouns.
        Class::And => {
            let after_next = tokens
                .get(index + 2)
                .map_or(Class::Unclassified, |token| token.class);
            let opens_a_clause = next == Class::Noun
                && look_of(&sentence[tokens[index + 1].span.clone()]) != Look::Distinct
                && tokens[..index]
                    .iter()
                    .any(|token| token.class.is_name_or_number());
            // One word is no clause: "Orders and stock are relational".
            !next.is_noun_or_value()
                || opens_a_clause
                || (index > 1 && after_next.can_follow_subject())
        }
        Class::It => {
            index > 0 && next.can_follow_that() && &sentence[tokens[index].span.clone()] == "that"
        }
        Class::If => index > 0,
        _ => false,
    };
    is_joint.then_some(if class == Class::And || class == Class::It {
        Class::Comma
    } else {
        class
    })
}

/// One clause: all its tokens, and those that matter to a frame.
struct Words<'a, 't> {
    sentence: &'a str,
    all: &'t [Token],
    kept: Vec<&'t Token>,
    classes: String,
}

impl<'a, 't> Words<'a, 't> {
    fn new(sentence: &'a str, all: &'t [Token]) -> Self {
        let kept: Vec<&Token> = all
            .iter()
            .filter(|token| !token.class.leaves_frame_alone())
            .collect();
        let classes = kept.iter().map(|token| token.class.letter()).collect();
        Self {
            sentence,
            all,
            kept,
            classes,
        }
    }

    fn has(&self, classes: &[Class]) -> bool {
        self.has_any(|class| classes.contains(&class))
    }

    fn has_any(&self, is_wanted: impl Fn(Class) -> bool) -> bool {
        self.all.iter().any(|token| is_wanted(token.class))
    }

    fn word(&self, token: &Token) -> &'a str {
        &self.sentence[token.span.clone()]
    }

    /// The text of some of the kept tokens, without a leading determiner.
    fn text(&self, range: Range<usize>) -> &'a str {
        let first = range.start
            + usize::from(range.len() > 1 && self.kept[range.start].class.is_determiner());
        &self.sentence[self.kept[first].span.start..self.kept[range.end - 1].span.end]
    }

    fn clause(&self, is_question: bool) -> Clause<'a> {
        let text = &self.sentence[self.all[0].span.start..self.all[self.all.len() - 1].span.end];
        let whole = self.frame(0);
        let mood = self.mood(whole.is_some(), is_question);
        // Words that fit no frame may still lead up to one: "the notes say we agreed on…".
        let starts = (1..self.kept.len()).filter(|&at| {
            self.kept[at].class.can_start_clause() && !self.kept[at - 1].class.binds_next_word()
                || self.kept[at].class.always_starts_clause()
        });
        let within = || {
            starts
                .take(4)
                .find_map(|at| self.frame(at).filter(|frame| frame.topic.is_some()))
                .map(|frame| Frame {
                    is_scoped: true,
                    ..frame
                })
        };
        let frame = whole.or_else(|| {
            matches!(mood, Mood::Plain | Mood::Reported)
                .then(within)
                .flatten()
        });
        let is_past = |token: &Token| {
            self.word(token).ends_with("ed")
                || matches!(self.word(token), "set" | "cut" | "made" | "went" | "chose")
        };
        let is_done = text.contains("has become")
            || self.classes.starts_with(['w', 'd', 'M'])
                && self
                    .all
                    .iter()
                    .any(|token| token.class.is_verb_of_change() && is_past(token));
        Clause {
            mood,
            frame,
            subject: SUBJECT
                .captures(&self.classes)
                .and_then(|found| found.iter().skip(1).flatten().next())
                .map(|found| self.text(found.range()))
                .filter(|topic| {
                    !is_vague(topic) && !self.word(&self.all[0]).eq_ignore_ascii_case("how")
                }),
            values: self.values(),
            words: self
                .kept
                .iter()
                .filter(|token| token.class == Class::Noun)
                .map(|token| self.word(token))
                .collect(),
            links: LINKS.is_match(&self.classes),
            has_own_subject: OWN_SUBJECT.is_match(&self.classes),
            commits: COMMITS.is_match(text),
            retracts: RETRACTS.is_match(text),
            is_fragment: !self.has_any(Class::makes_a_full_clause) && self.all.len() <= 7,
            signals_change: self.has_any(Class::signals_change)
                || self.classes.contains("mi")
                || self.classes.contains("md"),
            drops: self.has(&[Class::Abandon])
                || (text.contains("dropped") && !self.has(&[Class::To])),
            is_fresh: self.has(&[Class::Revision, Class::InsteadOf]),
            is_report: (is_done && !self.has(&[Class::Wish]))
                || (self.has(&[Class::Revision])
                    && self.has(&[Class::Is])
                    && !self.has(&[Class::Person])),
            assents: self.kept.is_empty() && self.has(&[Class::Yes]),
            ..Clause::default()
        }
    }

    fn mood(&self, fits_a_frame: bool, is_question: bool) -> Mood {
        let first = fold(self.word(&self.all[0]));
        let second = self
            .all
            .get(1)
            .map_or(Class::Unclassified, |token| token.class);
        let is_auxiliary = matches!(
            first.as_str(),
            "should"
                | "shall"
                | "can"
                | "could"
                | "would"
                | "will"
                | "do"
                | "does"
                | "did"
                | "is"
                | "are"
                | "has"
                | "have"
        );
        let is_unreal_inversion = matches!(first.as_str(), "had" | "were") && second.is_pronoun();
        let is_inverted = is_auxiliary && second.can_start_subject();
        let asks_a_favour =
            first.ends_with(" you") && self.all[0].class == Class::Wish && !fits_a_frame;
        let opens_a_question =
            matches!(first.as_str(), "why" | "what" | "how") && second != Class::Person;
        let holds_a_question = is_question && self.classes.contains('q') && first != "which";
        match () {
            () if is_inverted || asks_a_favour || opens_a_question || holds_a_question => {
                Mood::Question
            }
            () if self.all[0].class == Class::If || first == "when" || is_unreal_inversion => {
                Mood::Conditional
            }
            // "We should switch" proposes, while "it should be" corrects.
            () if fits_a_frame
                && self.all.windows(2).any(|pair| {
                    pair[0].class == Class::Person && self.word(&pair[1]) == "should"
                }) =>
            {
                Mood::Reported
            }
            () if fits_a_frame => Mood::Plain,
            () if self.has(&[Class::Veto]) => Mood::Veto,
            () if self.has(&[Class::Hypothesis]) => Mood::Unreal,
            () if self.has(&[Class::Not]) => Mood::Negated,
            () if self.has(&[Class::Elsewhere])
                || (self.has(&[Class::Was]) && !self.has_any(Class::acts_on_a_value)) =>
            {
                Mood::Elsewhere
            }
            () if self.has(&[Class::Hearsay, Class::Wish, Class::Asking]) => Mood::Reported,
            () => Mood::Plain,
        }
    }

    /// The runs of names and numbers that nothing marks as the old value.
    fn values(&self) -> Vec<&'a str> {
        let classes: Vec<Class> = self.kept.iter().map(|token| token.class).collect();
        let is_value = |at: usize| {
            classes[at].is_name_or_number()
                || (classes[at] == Class::Capitalised
                    && classes
                        .get(at + 1)
                        .is_some_and(|next| next.can_follow_value()))
        };
        let mut values = Vec::new();
        let mut at = 0;
        while at < classes.len() {
            let length = (at..classes.len())
                .take_while(|&next| is_value(next))
                .count();
            if length > 0 && (at == 0 || !classes[at - 1].precedes_old_value()) {
                let has_unit = classes[at + length - 1] == Class::Number
                    && classes.get(at + length) == Some(&Class::Noun);
                values.push(self.text(at..at + length + usize::from(has_unit)));
            }
            at += length.max(1);
        }
        values
    }

    /// The frame that the clause fits once its first `skipped` words are left out.
    fn frame(&self, skipped: usize) -> Option<Frame<'a>> {
        if self.kept.len() > MAX_FRAME_WORDS {
            return None;
        }
        if skipped > 0 {
            let rest = self
                .all
                .partition_point(|token| token.span.start < self.kept[skipped].span.start);
            return Words::new(self.sentence, &self.all[rest..]).frame(0);
        }
        let fitting = ANY_FRAME.matches(&self.classes);
        fitting.iter().find_map(|index| {
            self.fill(FRAMES[index].0, &EACH_FRAME[index].captures(&self.classes)?)
        })
    }

    fn fill(&self, act: Act, found: &Captures<'_>) -> Option<Frame<'a>> {
        let value = found.name("new")?;
        let topic = found.name("topic");
        let value_classes = value.as_str().trim_start_matches('d');
        let new = &self.sentence
            [self.kept[value.start()].span.start..self.kept[value.end() - 1].span.end];
        let is_alone = value.len() == self.classes.len();
        let skips_words = |range: Range<usize>| {
            self.text(range.clone()).split_whitespace().count() > range.len() + 2
        };
        if topic
            .is_some_and(|topic| is_vague(self.text(topic.range())) || skips_words(topic.range()))
            || (new.contains(['(', '[']) || new.ends_with("'s") || new.ends_with("’s"))
            || (topic.is_none()
                && value_classes.starts_with('n')
                && value.as_str().starts_with('d')
                && !self.has(&[Class::Change, Class::Make]))
            || (act == Act::Describes
                && value.as_str().starts_with('N')
                && value_classes.ends_with("Nn"))
            || (topic.is_none()
                && !self.has_any(Class::can_present_a_value)
                && (!is_alone || (value_classes.starts_with('M') && value.len() > 1)))
            || topic.is_some_and(|topic| self.text(topic.range()).contains(['`', '"']))
        {
            return None;
        }
        let look = match value_classes {
            "n" | "nn" if value.as_str().starts_with('d') => Look::Ordinary,
            "n" if act == Act::Changes
                && !self.classes.contains(['C', 'R'])
                && look_of(new) == Look::Ordinary =>
            {
                return None;
            }
            // "set a reminder to go to bed"
            "n" if self.classes[value.end()..].starts_with('t') => return None,
            // With no capital to go by, "the code is secure" must not read as a name.
            "n" if act == Act::Describes
                && topic.is_some_and(|topic| topic.len() < 3)
                && !self.sentence.to_lowercase().contains("our ") =>
            {
                look_of(new).max(Look::Ordinary)
            }
            "n" => look_of(new),
            _ => Look::Distinct,
        };
        // "Caroline is Swedish" is not about a key; "Database is Postgres" is.
        let is_about_a_name = topic.is_some_and(|topic| match topic.as_str() {
            "M" => {
                self.text(topic.range()).ends_with("ly")
                    || !is_everyday_word(&fold(self.text(topic.range())))
            }
            // "Cats are the best"
            "dn" if act == Act::Describes && value.start() == 0 => {
                !self.has(&[Class::Revision]) && self.word(self.kept[topic.start()]) != "our"
            }
            classes => act == Act::Describes && !classes.contains(['n', 'd', 'y']),
        });
        // People use several things "for testing", or "for my thesis", and none replaces another.
        let is_purpose = act == Act::Chooses
            && topic.is_some_and(|topic| {
                self.classes[..topic.start()].ends_with('r')
                    && (!topic.as_str().starts_with('d')
                        || self.kept.iter().any(|token| self.word(token) == "using")
                            && !self.has(&[Class::Revision]))
            });
        let is_numbered = value_classes == "n9"
            && self
                .word(self.kept[value.end() - 1])
                .starts_with(char::is_numeric);
        let scope = found.name("scope").map_or(0..0, |scope| scope.range());
        let limits =
            |token: &&Token| token.class.is_noun_or_name() && !is_occasion(self.word(token));
        Some(Frame {
            act,
            topic: topic.map(|topic| self.text(topic.range())),
            new,
            old: found
                .name("old")
                .or(found.name("instead"))
                .map(|old| self.text(old.range())),
            look,
            noun_and_number: is_numbered.then(|| {
                (
                    self.word(self.kept[value.end() - 2]),
                    self.word(self.kept[value.end() - 1]),
                )
            }),
            points_back: self.classes[..value.start()].contains('i')
                || self.classes.ends_with("ib"),
            is_personal: topic.is_some_and(|topic| topic.as_str().starts_with('y')),
            needs_known_key: is_about_a_name
                || found.name("wish").is_some()
                || (!is_numbered && (is_purpose || found.name("loose").is_some()))
                || (act == Act::Chooses && found.name("named").is_some()),
            // "Netflix switched the database" may not be about ours.
            is_scoped: self.kept[scope].iter().any(limits)
                || (found.name("named").is_some()
                    && found.name("old").is_none()
                    && !self.sentence.contains(" our ")),
            is_tentative: self.has(&[Class::Wish]) || found.name("wish").is_some(),
        })
    }
}

#[test]
fn every_frame_reads_its_sample() {
    for (act, frame, sample) in FRAMES {
        let found = clauses(sample)
            .pop()
            .and_then(|clause| clause.frame)
            .unwrap_or_else(|| panic!("no frame in {sample}"));
        let topic = frame.contains("topic").then_some("port");
        assert_eq!(
            (found.act, found.topic, found.new),
            (*act, topic, "7002"),
            "{sample}"
        );
    }
}
