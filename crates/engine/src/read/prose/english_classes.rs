//! The classes of English words, and what each can do in a clause.

/// A class of English words. Each has a letter, so that a clause becomes a short string and a frame
/// a regular expression over it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Class {
    /// A word that is still to be looked up, or the start of a listed phrase.
    Unclassified = 0,
    /// "the", "our"
    Definite = b'd',
    /// "my"
    Mine = b'y',
    /// "a", "some", and any word of grammar that is in no other class
    Indefinite = b'a',
    /// "we", "you", "let's"
    Person = b'w',
    /// "it", "that"
    It = b'i',
    /// "is", "becomes"
    Is = b'b',
    /// "was", "were"
    Was = b'p',
    /// "to", "into"
    To = b't',
    /// "->", "="
    Arrow = b'>',
    /// "from"
    From = b'f',
    /// "as"
    As = b's',
    /// "for"
    For = b'r',
    /// "of"
    Of = b'o',
    /// "with"
    With = b'h',
    /// "by"
    By = b'B',
    /// "in", "at", "during"
    Place = b'P',
    /// "after", "since", "because of"
    Since = b'L',
    /// "instead of", "rather than"
    InsteadOf = b'I',
    /// "about", "regarding"
    About = b'T',
    /// "around", "at least"
    Roughly = b'A',
    /// "or", "than"
    Or = b'&',
    /// A verb that can take any word as its value: "change", "set"
    Change = b'C',
    /// A verb that also moves and edits things, so it needs a distinct value: "move", "update"
    Move = b'G',
    /// "use", "go with"
    Choose = b'U',
    /// "uses", "runs on"
    RunsOn = b'u',
    /// "make", "call"
    Make = b'm',
    /// "replace", "takes over"
    Replace = b'R',
    /// "drop", "no longer"
    Abandon = b'D',
    /// "what", "how"
    Asking = b'q',
    /// "if", "unless"
    If = b'F',
    /// "might", "for example", and a quotation that is only talked about
    Hypothesis = b'H',
    /// "used to", "their"
    Elsewhere = b'Y',
    /// "not", "never"
    Not = b'!',
    /// "rejected", "rolled back"
    Veto = b'V',
    /// "said", "plans to"
    Hearsay = b'S',
    /// "just", "please"
    Filler = b'x',
    /// "now", "actually"
    Revision = b'z',
    /// "should", "would like"
    Wish = b'e',
    /// "yes", "go ahead"
    Yes = b'k',
    /// A joint between clauses, across which a mood carries on
    Comma = b',',
    /// A semicolon, "so" or "because", after which the mood has ended
    Break = b';',
    /// "but", "although"
    But = b'/',
    /// "and"
    And = b'+',
    /// Any other word in lower case
    Noun = b'n',
    /// A name or an identifier
    Name = b'N',
    /// A capital that may only be the start of the sentence
    Capitalised = b'M',
    /// A number, an amount or a date
    Number = b'9',
}

impl Class {
    /// The letter that stands for this class in a frame.
    pub(super) fn letter(self) -> char {
        char::from(self as u8)
    }

    /// Whether a frame may start here, in the middle of other words.
    pub(super) fn can_start_clause(self) -> bool {
        matches!(
            self,
            Self::Person
                | Self::Definite
                | Self::Mine
                | Self::Choose
                | Self::Change
                | Self::Move
                | Self::Make
                | Self::Name
        )
    }

    /// Whether a frame may start here whatever stands before.
    pub(super) fn always_starts_clause(self) -> bool {
        matches!(self, Self::Person | Self::Choose)
    }

    /// Whether the next word belongs to the same phrase, and so cannot start a frame.
    pub(super) fn binds_next_word(self) -> bool {
        matches!(
            self,
            Self::Place
                | Self::Of
                | Self::For
                | Self::With
                | Self::As
                | Self::From
                | Self::To
                | Self::Or
                | Self::And
                | Self::Noun
                | Self::Name
                | Self::Number
        )
    }

    /// Whether a frame reads the same without this word.
    pub(super) fn leaves_frame_alone(self) -> bool {
        matches!(self, Self::Filler | Self::Revision | Self::Wish | Self::Yes)
    }

    /// Whether a clause always ends here.
    pub(super) fn is_joint(self) -> bool {
        matches!(self, Self::Comma | Self::Break | Self::But)
    }

    /// Whether this is "the", "our" or "my".
    pub(super) fn is_determiner(self) -> bool {
        matches!(self, Self::Definite | Self::Mine)
    }

    /// Whether this is surely a value of some kind.
    pub(super) fn is_name_or_number(self) -> bool {
        matches!(self, Self::Name | Self::Number)
    }

    /// Whether a further part of a value may start with this.
    pub(super) fn can_start_value(self) -> bool {
        matches!(self, Self::Name | Self::Capitalised | Self::Number)
    }

    /// Whether this may stand within a further part of a value.
    pub(super) fn can_continue_value(self) -> bool {
        matches!(
            self,
            Self::Name | Self::Capitalised | Self::Number | Self::Noun | Self::Of | Self::And
        )
    }

    /// Whether "and" before this may join two things, rather than two clauses.
    pub(super) fn is_noun_or_value(self) -> bool {
        matches!(self, Self::Noun | Self::Name | Self::Number)
    }

    /// Whether this may name a place to which a value is limited.
    pub(super) fn is_noun_or_name(self) -> bool {
        matches!(self, Self::Noun | Self::Name | Self::Capitalised)
    }

    /// Whether this shows that the word before it opens a clause.
    pub(super) fn can_follow_subject(self) -> bool {
        matches!(
            self,
            Self::Is | Self::Definite | Self::Indefinite | Self::Mine | Self::It
        )
    }

    /// Whether "that" before this opens a clause.
    pub(super) fn can_follow_that(self) -> bool {
        matches!(self, Self::Person | Self::Definite | Self::Mine)
    }

    /// Whether this is "we", "it" or the like.
    pub(super) fn is_pronoun(self) -> bool {
        matches!(self, Self::Person | Self::It)
    }

    /// Whether an auxiliary verb before this makes a question.
    pub(super) fn can_start_subject(self) -> bool {
        matches!(
            self,
            Self::Person | Self::Definite | Self::Mine | Self::It | Self::Indefinite
        )
    }

    /// Whether this changes, chooses or replaces a value.
    pub(super) fn is_verb_of_change(self) -> bool {
        matches!(
            self,
            Self::Change | Self::Move | Self::Replace | Self::Choose | Self::Make
        )
    }

    /// Whether this sets a value or gives one up, so that "was" beside it tells of no other time.
    pub(super) fn acts_on_a_value(self) -> bool {
        matches!(
            self,
            Self::Change | Self::Move | Self::Choose | Self::Replace | Self::Abandon
        )
    }

    /// Whether this can lead up to a value that has no topic.
    pub(super) fn can_present_a_value(self) -> bool {
        self.acts_on_a_value() || matches!(self, Self::Person | Self::Is | Self::Make)
    }

    /// Whether this is a verb or a subject, without which a short clause is a fragment.
    pub(super) fn makes_a_full_clause(self) -> bool {
        self.can_present_a_value() || matches!(self, Self::Was | Self::RunsOn)
    }

    /// Whether this tells of a change by itself, whatever follows it.
    pub(super) fn signals_change(self) -> bool {
        matches!(
            self,
            Self::Change
                | Self::Move
                | Self::Choose
                | Self::Replace
                | Self::InsteadOf
                | Self::Arrow
        )
    }

    /// Whether this shows that a capitalised word before it is a value.
    pub(super) fn can_follow_value(self) -> bool {
        matches!(self, Self::Is | Self::Replace | Self::For | Self::As)
    }

    /// Whether a value after this is the one that was left.
    pub(super) fn precedes_old_value(self) -> bool {
        matches!(
            self,
            Self::From | Self::InsteadOf | Self::Replace | Self::Abandon | Self::Since
        )
    }
}
