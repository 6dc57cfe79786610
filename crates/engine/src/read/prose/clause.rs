//! What a clause does, in terms that fit any language, and how far its sentence stands behind it.

/// How a clause relates to what is the case here and now.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Mood {
    #[default]
    Plain,
    Question,
    /// "if it gets worse"
    Conditional,
    /// A possibility, a proposal or an example.
    Unreal,
    /// True of another time or of other people.
    Elsewhere,
    Negated,
    /// "but that was rejected": takes back what came before.
    Veto,
    /// Hearsay or a plan, which may well be true.
    Reported,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Act {
    /// "the port is 7001"
    Describes,
    /// "use 7001 for the port"
    Chooses,
    /// "change the port to 7001"
    Changes,
}

/// How much a value looks like one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Look {
    /// A number, a date, a name or an identifier.
    Distinct,
    /// An everyday word: "dark" is a value, but "scale" in "changed it to scale" is not.
    Ordinary,
    /// "fine", "slow", "a problem"
    Judgement,
}

/// A clause that gives a value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) act: Act,
    /// Absent in "make it Cedar".
    pub(crate) topic: Option<&'a str>,
    pub(crate) new: &'a str,
    pub(crate) old: Option<&'a str>,
    pub(crate) look: Look,
    /// "port" and "7002" in "moved staging to port 7002".
    pub(crate) noun_and_number: Option<(&'a str, &'a str)>,
    /// It has an "it" or a "that" that stands for the topic.
    pub(crate) points_back: bool,
    /// "my …", which is another key for each speaker.
    pub(crate) is_personal: bool,
    /// The wording may be about something else, or hold only somewhere, as "is 7002 on my laptop"
    /// does. It can cast doubt on a value, and never gives one.
    pub(crate) is_doubtful: bool,
    /// Its verb also moves things, as in "we moved the database to Frankfurt". A name after it may
    /// be a place, and no value.
    pub(crate) may_be_a_place: bool,
    /// "should be", "I'd like", "can you"
    pub(crate) is_tentative: bool,
}

/// How a clause is joined to the one before. Only across a plain joint does a mood carry on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Joint {
    #[default]
    Plain,
    /// "so", "because" or a semicolon
    Break,
    /// "but"
    Contrast,
}

#[derive(Debug, Default)]
pub(crate) struct Clause<'a> {
    pub(crate) text: &'a str,
    pub(crate) mood: Mood,
    pub(crate) frame: Option<Frame<'a>>,
    /// What the clause brings up without giving it a value: "about the meeting room".
    pub(crate) subject: Option<&'a str>,
    /// Whatever in it could be a new value.
    pub(crate) values: Vec<&'a str>,
    /// Its other lower-case words, among which a tool's name may be.
    pub(crate) words: Vec<&'a str>,
    /// A value in it is tied to the rest by "is", "as" or "for".
    pub(crate) links: bool,
    /// It is plainly about something that it names, so it does not go on from the clause before.
    pub(crate) has_own_subject: bool,
    /// It settles something: "approved", "that's what we'll go with".
    pub(crate) commits: bool,
    /// It takes back what was just said: "scratch that", "we rolled it back".
    pub(crate) retracts: bool,
    pub(crate) joint: Joint,
    /// It has no verb, so its mood is meant for the next clause: "at my last job, …".
    pub(crate) is_fragment: bool,
    /// It has a verb of changing, choosing or replacing.
    pub(crate) signals_change: bool,
    /// It gives something up: "forget Redis", "no longer".
    pub(crate) drops: bool,
    /// It has "now", "actually", "instead" or the like.
    pub(crate) is_fresh: bool,
    /// It tells of something done, rather than asking for it.
    pub(crate) is_report: bool,
    /// "yes", "go ahead"
    pub(crate) assents: bool,
}

impl Clause<'_> {
    /// The same clause, with `map` applied to each part of its sentence that it points to.
    pub(super) fn map_parts<'b>(self, map: impl Fn(&str) -> &'b str) -> Clause<'b> {
        let frame = self.frame.map(|frame| Frame {
            topic: frame.topic.map(&map),
            new: map(frame.new),
            old: frame.old.map(&map),
            noun_and_number: frame
                .noun_and_number
                .map(|(noun, number)| (map(noun), map(number))),
            ..frame
        });
        Clause {
            text: map(self.text),
            frame,
            subject: self.subject.map(&map),
            values: self.values.iter().map(|value| map(value)).collect(),
            words: self.words.iter().map(|word| map(word)).collect(),
            ..self
        }
    }

    /// Whether it is said to be so here and now, at first or at second hand.
    pub(crate) fn is_asserted(&self) -> bool {
        matches!(self.mood, Mood::Plain | Mood::Reported)
    }

    /// Whether it only asks, supposes or proposes.
    pub(crate) fn is_supposed(&self) -> bool {
        matches!(self.mood, Mood::Question | Mood::Conditional | Mood::Unreal)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// The old value stays, flagged.
    Possible,
    /// The new value is taken, flagged.
    Likely,
    Sure,
}

/// How far the sentence asserts its clause `index`; `None` when it does not at all.
pub(crate) fn standing(clauses: &[Clause<'_>], index: usize) -> Option<Certainty> {
    let clause = &clauses[index];
    let mut certainty = match clause.mood {
        Mood::Plain => Certainty::Sure,
        Mood::Reported => Certainty::Possible,
        Mood::Elsewhere if clause.is_fresh => Certainty::Possible,
        _ => return None,
    };
    for earlier in (0..index).rev() {
        if clauses[earlier + 1].joint != Joint::Plain {
            break;
        }
        certainty = certainty.min(standing_after(&clauses[earlier], clause)?);
    }
    let mut later_clauses = clauses[index + 1..].iter().enumerate();
    if later_clauses.any(|(between, later)| weakens(later, between == 0)) {
        certainty = Certainty::Possible;
    }
    Some(certainty)
}

/// How far a clause can be asserted when it goes on from an earlier one.
fn standing_after(earlier: &Clause<'_>, clause: &Clause<'_>) -> Option<Certainty> {
    let describes = clause
        .frame
        .is_some_and(|frame| frame.act == Act::Describes);
    match earlier.mood {
        Mood::Plain | Mood::Veto | Mood::Question => Some(Certainty::Sure),
        // "It's not true that…" denies what follows.
        Mood::Negated if !earlier.text.ends_with("that") => Some(Certainty::Sure),
        Mood::Elsewhere if clause.is_fresh => Some(Certainty::Sure),
        Mood::Reported if clause.is_fresh && !earlier.is_fragment => Some(Certainty::Sure),
        // "If you missed it, the port has become 7002" may be no condition.
        Mood::Conditional => {
            (clause.is_fresh || clause.is_report || describes).then_some(Certainty::Possible)
        }
        Mood::Negated | Mood::Elsewhere | Mood::Unreal if earlier.is_fragment => None,
        Mood::Negated | Mood::Elsewhere | Mood::Unreal | Mood::Reported => {
            Some(Certainty::Possible)
        }
    }
}

/// Whether a later clause of the sentence limits an assertion, or takes it back.
fn weakens(later: &Clause<'_>, is_next: bool) -> bool {
    match (later.mood, later.joint) {
        (Mood::Veto, _) | (Mood::Negated | Mood::Elsewhere, Joint::Contrast) => true,
        (Mood::Conditional, Joint::Plain) => is_next,
        // "…, right?"
        (Mood::Unreal | Mood::Elsewhere | Mood::Question, Joint::Plain) => later.is_fragment,
        _ => false,
    }
}

/// A question mark covers the sentence from its first asking clause on, or else all that follows a
/// report.
pub(crate) fn spread_question(clauses: &mut [Clause<'_>]) {
    let first = clauses
        .iter()
        .position(|clause| clause.mood == Mood::Question)
        .unwrap_or(usize::from(clauses.len() > 1 && clauses[0].is_report));
    // "Switch to Redis, what do you think?" only proposes.
    let proposes = |clause: &Clause<'_>| {
        clause.signals_change && !clause.is_report && clause.mood == Mood::Plain
    };
    for (_, clause) in clauses
        .iter_mut()
        .enumerate()
        .filter(|(at, clause)| *at >= first || (at + 1 == first && proposes(clause)))
    {
        clause.mood = Mood::Question;
    }
}
