//! The classes of English words, and what each can do in a clause.

/// A class of English words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// A word that is still to be looked up, or the start of a listed phrase.
    Unclassified,
    /// "the", "our"
    Definite,
    /// "my"
    Mine,
    /// "a", "some", and any word of grammar that is in no other class
    Indefinite,
    /// "we", "you", "let's"
    Person,
    /// "it", "that"
    It,
    /// "is", "becomes"
    Is,
    /// "was", "were"
    Was,
    /// "to", "into"
    To,
    /// "->", "="
    Arrow,
    /// "from"
    From,
    /// "as"
    As,
    /// "for"
    For,
    /// "of"
    Of,
    /// "with"
    With,
    /// "by"
    By,
    /// "in", "at", "during"
    Place,
    /// "after", "since", "because of"
    Since,
    /// "instead of", "rather than"
    InsteadOf,
    /// "about", "regarding"
    About,
    /// "around", "at least"
    Roughly,
    /// "or", "than"
    Or,
    /// A verb that can take any word as its value: "change", "set"
    Change,
    /// A verb that also moves and edits things, so it needs a distinct value: "move", "update"
    Move,
    /// "use", "go with"
    Choose,
    /// "uses", "runs on"
    RunsOn,
    /// "make", "call"
    Make,
    /// "replace", "takes over"
    Replace,
    /// "drop", "no longer"
    Abandon,
    /// "what", "how"
    Asking,
    /// "if", "unless"
    If,
    /// "might", "for example", and a quotation that is only talked about
    Hypothesis,
    /// "used to", "their"
    Elsewhere,
    /// "not", "never"
    Not,
    /// "rejected", "rolled back"
    Veto,
    /// "said", "plans to"
    Hearsay,
    /// "just", "please"
    Filler,
    /// "now", "actually"
    Revision,
    /// "should", "would like"
    Wish,
    /// "yes", "go ahead"
    Yes,
    /// A joint between clauses, across which a mood carries on
    Comma,
    /// A semicolon, "so" or "because", after which the mood has ended
    Break,
    /// "but", "although"
    But,
    /// "and"
    And,
    /// Any other word in lower case
    Noun,
    /// A name or an identifier
    Name,
    /// A capital that may only be the start of the sentence
    Capitalised,
    /// A number, an amount or a date
    Number,
}

impl Class {
    /// A letter of its own, so that a clause becomes a short string that a pattern can match.
    pub(super) fn letter(self) -> char {
        const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        char::from(LETTERS[self as usize])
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
