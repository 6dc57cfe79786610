//! The lists of cue words that a language fills, and what each is for.

/// Words or phrases, with commas between them.
pub(crate) type Words = &'static str;

/// Regular expressions, of which any may match. `\b` is the edge of an ASCII word, so it also holds
/// beside Chinese. `\<` and `\>` are the edges of a word in any script.
pub(crate) type Patterns = &'static [&'static str];

/// The lists of one language.
pub(crate) struct CueWords {
    // The hints that ranking counts in a passage.
    /// The speaker speaks of themselves.
    pub(crate) first_person: Words,
    /// The speaker addresses someone.
    pub(crate) second_person: Words,
    /// These deny something.
    pub(crate) negations: Words,
    /// These place something in time.
    pub(crate) times: Words,
    /// These tell of something new or changed.
    pub(crate) news: Words,
    /// These tell of a taste.
    pub(crate) likings: Words,
    /// These mark the past where no ending does.
    pub(crate) past_tense: Words,
    /// These are numbers that are written out.
    pub(crate) numbers: Words,

    // Who speaks in a pasted chat.
    /// These occur only in speech, and never in a value.
    pub(crate) speech: Words,
    /// These put a speaker or a listener in a text.
    pub(crate) personal: Words,
    /// In a chat, a label that is spelled exactly so is a speaker, whatever follows it.
    pub(crate) sure_roles: Words,
    /// A short label that starts with one of these is probably a person's name.
    pub(crate) name_starts: Words,

    // Statements such as `key = value`, and the labels before them.
    /// These labels announce a statement.
    pub(crate) announcing_labels: Words,
    /// Nothing is a fact after a label that opens with one of these.
    pub(crate) disclaiming_labels: Words,
    /// A label that opens with one of these structures a text, and is never a key.
    pub(crate) structuring_labels: Words,
    /// A label that ends with one of these closes a choice, as "Final answer" does.
    pub(crate) closing_label_endings: Words,
    /// Under one of these labels, a key has a value of its own.
    pub(crate) environments: Words,
    /// Several words that open with one of these are code or a supposition, and no key.
    pub(crate) code_words: Words,
    /// These words of grammar may stand inside a key.
    pub(crate) key_links: Words,
    /// These may stand before a key without being part of it.
    pub(crate) key_leads: Patterns,
    /// In a script with no spaces, these show that a would-be key is a clause.
    pub(crate) clause_marks: Patterns,

    // Rules and preferences.
    /// These give an instruction that holds from now on.
    pub(crate) standing_rules: Patterns,
    /// These look like a rule and instruct nobody, as "never mind" does.
    pub(crate) rule_idioms: Patterns,
    /// These give a preference, or an instruction that may hold only for now.
    pub(crate) preferences: Patterns,

    // A user's reply.
    /// These answer or urge on, and say nothing of the work.
    pub(crate) small_talk: Words,
    /// These name the first, the second and each further one of some options, in that order.
    pub(crate) ordinals: Words,

    // A note that changes an earlier one.
    /// These mark a kind of value: money, a weekday, a month, a time of day, a length of time, a
    /// share, and a number in words. Every language has its lists in that order.
    pub(crate) kinds_of_value: [Words; 7],
    /// These say that something has changed.
    pub(crate) changes: Patterns,
    /// These stand before the name of what was left, as in "from Heroku".
    pub(crate) departures: Patterns,
    /// These show that a change is only being considered.
    pub(crate) musings: Patterns,

    // A task that asks how often.
    /// These ask for a count.
    pub(crate) count_questions: Patterns,
    /// These may ask for a rate, such as "every six hours", rather than for a count.
    pub(crate) rate_questions: Patterns,
    /// These ask how often a person did something.
    pub(crate) counts_of_deeds: Patterns,
    /// These ask how often something was said.
    pub(crate) counts_of_words: Patterns,
    /// These belong to the asking, and not to what is counted.
    pub(crate) counting_words: Words,
    /// These do the same in a script with no spaces, where they are cut out of the question.
    pub(crate) unspaced_counting_words: Patterns,

    // The labels that tell redaction what a value is. An English one also counts in the plural.
    /// These name a secret that a person chooses.
    pub(crate) password_labels: Words,
    /// These name a secret that a program issues.
    pub(crate) secret_labels: Words,
    /// These often name a secret.
    pub(crate) token_labels: Words,
    /// These sometimes name a secret, and mostly name other things.
    pub(crate) hint_labels: Words,
    /// These name an account, beside which its password may stand.
    pub(crate) login_labels: Words,
    /// These name something that looks like a key and is none.
    pub(crate) harmless_labels: Words,
}
