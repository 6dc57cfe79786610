//! Cuts an English sentence into clauses, and says what each one does.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::clause::{Act, Clause, Frame, Joint, Look, Mood, spread_question};
use super::english_classes::Class;
use super::english_frames::{frames_fitting, word_pattern};
use super::english_lexer::{Token, tokens};
use super::english_words::{COMMITS, RETRACTS, is_occasion, is_quantity, is_vague, look_of};
use crate::text::offset_in;
use crate::text::script::fold;
use crate::text::tokens::is_everyday_word;

const MAX_FRAME_WORDS: usize = 28;

/// "about the room", "which room", or else the last thing that has a "the"
static SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
    let thing = "Noun{1,2} Name | [Noun Name]{0,2} Noun";
    word_pattern(&format!(
        "^( .* About [Definite It]? (?<discussed> {thing}) ($ | [^Noun Name]) \
          | Asking (?<asked> Noun{{1,2}}) [^Noun] \
          | .* [Definite Mine] (?<last> {thing}) ($ | [^Noun Name]) )"
    ))
});
/// "is Redis", "Redis as"
static LINKS: LazyLock<Regex> =
    LazyLock::new(|| word_pattern("[Is As] Definite? [Name Number] | DISTINCT Noun? [Is As]"));
/// "the backup", "Ticket 12", "12 new sign-ups", "Sales rose", "we sold 12 units", "12 of them"
static OWN_SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
    word_pattern(
        "[Definite Mine Indefinite] Noun | [Capitalised Noun] Number | Number Noun Noun \
         | ^Capitalised [Noun Move]{2} | [Person Capitalised] [Noun Move Change]+ Number Noun \
         | Number Noun? [Of Place From]",
    )
});
/// "make it", "make the"
static MAKES: LazyLock<Regex> = LazyLock::new(|| word_pattern("Make [It Definite]"));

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
        && next.len() <= 5
        && !rest.contains(['\'', '’']);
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
    /// The classes of the kept tokens, and their letters.
    classes: Vec<Class>,
    letters: String,
}

impl<'a, 't> Words<'a, 't> {
    fn new(sentence: &'a str, all: &'t [Token]) -> Self {
        let kept: Vec<&Token> = all
            .iter()
            .filter(|token| !token.class.leaves_frame_alone())
            .collect();
        let classes: Vec<Class> = kept.iter().map(|token| token.class).collect();
        Self {
            sentence,
            all,
            kept,
            letters: classes.iter().map(|class| class.letter()).collect(),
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
        let frame = self.frame();
        let mood = self.mood(frame.is_some(), is_question);
        let is_done = text.contains("has become") || self.tells_of_a_deed();
        Clause {
            mood,
            frame,
            subject: SUBJECT
                .captures(&self.letters)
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
            links: LINKS.is_match(&self.letters),
            has_own_subject: OWN_SUBJECT.is_match(&self.letters),
            commits: COMMITS.is_match(text),
            retracts: RETRACTS.is_match(text),
            is_fragment: !self.has_any(Class::makes_a_full_clause) && self.all.len() <= 7,
            signals_change: self.has_any(Class::signals_change) || MAKES.is_match(&self.letters),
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

    /// Whether it has a verb of change in the past tense. "Changed the port" leaves out its "I".
    fn tells_of_a_deed(&self) -> bool {
        let Some(first) = self.kept.first() else {
            return false;
        };
        let is_a_deed = |token: &Token| {
            let word = self.word(token);
            let is_past =
                word.ends_with("ed") || matches!(word, "set" | "cut" | "made" | "went" | "chose");
            token.class.is_verb_of_change() && is_past
        };
        match first.class {
            Class::Person | Class::Definite | Class::Capitalised => self.all.iter().any(is_a_deed),
            _ => is_a_deed(first) && self.word(first).ends_with("ed"),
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
        let holds_a_question = is_question && self.has(&[Class::Asking]) && first != "which";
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
        let classes = &self.classes;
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

    /// The first frame that the clause fits from end to end.
    fn frame(&self) -> Option<Frame<'a>> {
        if self.kept.len() > MAX_FRAME_WORDS {
            return None;
        }
        frames_fitting(&self.letters).find_map(|(act, found)| Fit::new(self, act, found)?.frame())
    }
}

/// How the kept words of a clause fill one frame.
struct Fit<'w, 'a, 't> {
    words: &'w Words<'a, 't>,
    act: Act,
    found: Captures<'w>,
    topic: Option<Range<usize>>,
    value: Range<usize>,
}

impl<'w, 'a, 't> Fit<'w, 'a, 't> {
    fn new(words: &'w Words<'a, 't>, act: Act, found: Captures<'w>) -> Option<Self> {
        Some(Self {
            words,
            act,
            topic: found.name("topic").map(|topic| topic.range()),
            value: found.name("new")?.range(),
            found,
        })
    }

    fn frame(&self) -> Option<Frame<'a>> {
        let words = self.words;
        if self
            .topic
            .clone()
            .is_some_and(|topic| !self.is_a_topic(topic))
            || !self.has_a_value()
        {
            return None;
        }
        let old = self.found.name("old").or(self.found.name("instead"));
        let before_value = &words.classes[..self.value.start];
        Some(Frame {
            act: self.act,
            topic: self.topic.clone().map(|topic| words.text(topic)),
            new: self.value_text(),
            old: old.map(|old| words.text(old.range())),
            look: self.look()?,
            noun_and_number: self.noun_and_number(),
            points_back: before_value.contains(&Class::It)
                || words.classes.ends_with(&[Class::It, Class::Is]),
            is_personal: self.topic_classes().first() == Some(&Class::Mine),
            is_doubtful: self.is_about_a_name()
                || (self.tells_a_purpose() && self.noun_and_number().is_none())
                || self.holds_only_somewhere()
                || self.may_be_anothers_deed(),
            may_be_a_place: before_value.contains(&Class::Move),
            is_tentative: words.has(&[Class::Wish]),
        })
    }

    fn topic_classes(&self) -> &[Class] {
        &self.words.classes[self.topic.clone().unwrap_or_default()]
    }

    fn value_classes(&self) -> &[Class] {
        &self.words.classes[self.value.clone()]
    }

    /// The value, with its "the".
    fn value_text(&self) -> &'a str {
        let kept = &self.words.kept[self.value.clone()];
        &self.words.sentence[kept[0].span.start..kept[kept.len() - 1].span.end]
    }

    fn is_a_topic(&self, topic: Range<usize>) -> bool {
        let text = self.words.text(topic.clone());
        let skips_words = text.split_whitespace().count() > topic.len() + 2;
        !is_vague(text) && !skips_words && !text.contains(['`', '"'])
    }

    fn has_a_value(&self) -> bool {
        let text = self.value_text();
        if text.contains(['(', '[']) || text.ends_with("'s") || text.ends_with("’s") {
            return false;
        }
        let classes = self.value_classes();
        // "These are Redis clients" gives a kind of thing, and no name.
        let is_a_kind = classes[0] == Class::Name && classes.ends_with(&[Class::Name, Class::Noun]);
        if self.act == Act::Describes && is_a_kind {
            return false;
        }
        if self.topic.is_some() {
            return true;
        }
        // "Go with the flow" chooses nothing.
        if classes.starts_with(&[Class::Definite, Class::Noun]) {
            return self.words.has(&[Class::Change, Class::Make]);
        }
        let is_all_of_the_clause = classes.len() == self.words.classes.len();
        let may_be_a_sentence = classes[0] == Class::Capitalised && classes.len() > 1;
        self.words.has_any(Class::can_present_a_value)
            || (is_all_of_the_clause && !may_be_a_sentence)
    }

    /// How much the value looks like one, or `None` if it is surely none.
    fn look(&self) -> Option<Look> {
        match self.value_classes() {
            [Class::Definite, Class::Noun] | [Class::Definite, Class::Noun, Class::Noun] => {
                Some(Look::Ordinary)
            }
            [Class::Noun] => self.look_of_lone_word(),
            _ => Some(Look::Distinct),
        }
    }

    fn look_of_lone_word(&self) -> Option<Look> {
        let words = self.words;
        let look = look_of(self.value_text());
        // "I updated the theme to handle errors" and "set a reminder to go to bed" have a verb there.
        let needs_a_distinct_value =
            self.act == Act::Changes && !words.has(&[Class::Change, Class::Replace]);
        if (needs_a_distinct_value && look == Look::Ordinary)
            || words.classes.get(self.value.end) == Some(&Class::To)
        {
            return None;
        }
        // With no capital to go by, "the code is secure" must not read as a name.
        let may_be_a_remark = self.act == Act::Describes
            && matches!(self.topic_classes().len(), 1 | 2)
            && !words.sentence.to_lowercase().contains("our ");
        Some(if may_be_a_remark {
            look.max(Look::Ordinary)
        } else {
            look
        })
    }

    fn noun_and_number(&self) -> Option<(&'a str, &'a str)> {
        let ([Class::Noun, Class::Number] | [Class::Definite, Class::Noun, Class::Number]) =
            self.value_classes()
        else {
            return None;
        };
        let word_at = |at: usize| self.words.word(self.words.kept[at]);
        let number = word_at(self.value.end - 1);
        number
            .starts_with(char::is_numeric)
            .then(|| (word_at(self.value.end - 2), number))
    }

    /// "Caroline is Swedish" is not about a key, while "Database is Postgres" is.
    fn is_about_a_name(&self) -> bool {
        let Some(topic) = self.topic.clone() else {
            return false;
        };
        let words = self.words;
        let describes = self.act == Act::Describes;
        match self.topic_classes() {
            [Class::Capitalised] => {
                let word = words.text(topic);
                word.ends_with("ly") || !is_everyday_word(&fold(word))
            }
            // "Cats are the best"
            [Class::Definite, Class::Noun] if describes && self.value.start == 0 => {
                !words.has(&[Class::Revision]) && words.word(words.kept[topic.start]) != "our"
            }
            classes => {
                let is_common = |class: &Class| *class == Class::Noun || class.is_determiner();
                describes && !classes.iter().any(is_common)
            }
        }
    }

    /// People use several things "for testing", or "for my thesis", and none replaces another.
    fn tells_a_purpose(&self) -> bool {
        let words = self.words;
        let Some(topic) = &self.topic else {
            return false;
        };
        let is_using = words.kept.iter().any(|token| words.word(token) == "using");
        self.act == Act::Chooses
            && words.classes[..topic.start].ends_with(&[Class::For])
            && (words.classes[topic.start] != Class::Definite
                || (is_using && !words.has(&[Class::Revision])))
    }

    /// "On my laptop" limits a value, while "in the meeting" only says when it was chosen.
    fn holds_only_somewhere(&self) -> bool {
        let scope = self.found.name("scope").map_or(0..0, |scope| scope.range());
        let limits =
            |token: &&Token| token.class.is_noun_or_name() && !is_occasion(self.words.word(token));
        self.words.kept[scope].iter().any(limits)
    }

    /// "Netflix switched the database" may not be about ours.
    fn may_be_anothers_deed(&self) -> bool {
        let is_surely_ours = self.act == Act::Changes
            && (self.found.name("old").is_some() || self.words.sentence.contains(" our "));
        self.found.name("doer").is_some() && !is_surely_ours
    }
}

#[test]
fn every_frame_reads_its_sample() {
    for (act, frame, sample) in super::english_frames::FRAMES {
        let found = clauses(sample)
            .pop()
            .and_then(|clause| clause.frame)
            .unwrap_or_else(|| panic!("no frame in {sample}"));
        let topic = frame.to_lowercase().contains("topic").then_some("port");
        assert_eq!(
            (found.act, found.topic, found.new),
            (*act, topic, "7002"),
            "{sample}"
        );
    }
}
