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
    /// The wording may not be about a key at all, as in "the app uses Redis".
    pub(crate) needs_known_key: bool,
    /// The value may hold only somewhere, as in "is 7002 on my laptop".
    pub(crate) is_scoped: bool,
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
    for earlier in (0..index)
        .rev()
        .take_while(|&earlier| clauses[earlier + 1].joint == Joint::Plain)
        .map(|earlier| &clauses[earlier])
    {
        certainty = certainty.min(match earlier.mood {
            Mood::Plain | Mood::Veto | Mood::Question => Certainty::Sure,
            Mood::Negated if !earlier.text.ends_with("that") => Certainty::Sure,
            Mood::Elsewhere if clause.is_fresh => Certainty::Sure,
            // "If you missed it, the port has become 7002" is no condition.
            Mood::Conditional if clause.is_fresh || clause.is_report => Certainty::Likely,
            Mood::Unreal | Mood::Elsewhere if !earlier.is_fragment && clause.is_report => {
                Certainty::Likely
            }
            Mood::Reported if clause.is_fresh && !earlier.is_fragment => Certainty::Sure,
            Mood::Reported => Certainty::Possible,
            Mood::Conditional
                if clause
                    .frame
                    .is_some_and(|frame| frame.act == Act::Describes) =>
            {
                Certainty::Possible
            }
            _ if earlier.is_fragment || earlier.mood == Mood::Conditional => return None,
            _ => Certainty::Possible,
        });
    }
    for (distance, later) in clauses[index + 1..].iter().enumerate() {
        certainty = certainty.min(match (later.mood, later.joint) {
            (Mood::Veto, _) => Certainty::Possible,
            (Mood::Conditional, Joint::Plain) if distance == 0 => Certainty::Possible,
            // "…, right?"
            (Mood::Question, Joint::Plain) if later.is_fragment && clause.is_report => {
                Certainty::Likely
            }
            (Mood::Unreal | Mood::Elsewhere | Mood::Question, Joint::Plain)
                if later.is_fragment =>
            {
                Certainty::Possible
            }
            (Mood::Negated | Mood::Elsewhere, Joint::Contrast) if clause.is_report => {
                Certainty::Likely
            }
            (Mood::Negated | Mood::Elsewhere, Joint::Contrast) => Certainty::Possible,
            _ => Certainty::Sure,
        });
    }
    Some(certainty)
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
