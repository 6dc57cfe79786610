//! Describes two notes in the numbers that the fitted network takes.

use super::neighbours::{Neighbour, Neighbourhood, worth};
use super::note::Note;
use super::source::Look;
use crate::fitted::log;

/// The names of the features, in their order.
pub const PAIR_FEATURES: [&str; 46] = [
    "constant",
    "looks_back",
    "notebook_size",
    "distance",
    "rank_among_neighbours",
    "share_of_best_worth",
    "shared_worth",
    "rarest_shared_worth",
    "shared_name_worth",
    "notes_as_alike_by_chance",
    "shared_words",
    "shared_glyphs",
    "shared_glyph_worth",
    "rarest_shared_glyph_worth",
    "has_glyphs",
    "words_that_start_alike",
    "shared_kinds_of_value",
    "dropped_kinds_of_value",
    "earlier_has_number",
    "later_has_number",
    "both_have_numbers",
    "share_of_earlier",
    "share_of_later",
    "has_start_of_earlier",
    "has_start_of_later",
    "start_is_same",
    "earlier_length",
    "later_length",
    "shares_number",
    "drops_number",
    "adds_number",
    "drops_only_numbers",
    "adds_name",
    "shares_identifier",
    "identifiers_differ",
    "leaves_word_of_earlier",
    "earlier_has_word_of_change",
    "later_has_word_of_change",
    "later_has_word_of_musing",
    "earlier_is_changing",
    "earlier_is_changed",
    "later_is_changing",
    "later_is_changed",
    "has_meaning",
    "closeness",
    "closeness_below_best",
];

// The labelled notebooks reach no further than these, so anything beyond counts as they do.
const MAX_NOTEBOOK_SIZE: usize = 600;
const MAX_DISTANCE: usize = 16;
const MAX_WORDS: usize = 40;
const MAX_LOG_ODDS: f32 = 6.0;
const MAX_SURPRISE: f32 = 12.0;
/// This many of a note's first words tend to name its subject.
const START_WORDS: usize = 2;
const ALIKE_START_BYTES: usize = 4;

/// Two notes, one of which was found as the `neighbour` of the other.
pub(super) struct Pair<'a> {
    pub(super) earlier: &'a Note,
    pub(super) later: &'a Note,
    pub(super) look: Look,
    pub(super) neighbour: &'a Neighbour,
    pub(super) around: &'a Neighbourhood<'a>,
}

impl Pair<'_> {
    /// The features are in the order of [`PAIR_FEATURES`].
    pub(super) fn features(&self) -> [f32; PAIR_FEATURES.len()] {
        let Self {
            earlier,
            later,
            neighbour,
            around,
            ..
        } = *self;
        let (shared, dropped): (Vec<&String>, Vec<&String>) = earlier
            .words
            .iter()
            .partition(|word| later.words.contains(word));
        let mut added = later.words.iter().filter(|word| !shared.contains(word));
        let rarity = self.rarity_of(&shared);
        let shared_glyphs = among(&earlier.glyphs, &later.glyphs);
        let glyph_rarity = self.rarity_of(&shared_glyphs);
        let shared_identifiers = among(&earlier.identifiers, &later.identifiers).len();
        let have_identifiers = !earlier.identifiers.is_empty() && !later.identifiers.is_empty();
        let share_of = |note: &Note| shared.len() as f32 / note.words.len().max(1) as f32;
        let start_shared = |note: &Note| {
            let start = note.words.iter().take(START_WORDS);
            start.filter(|word| shared.contains(word)).count() as f32
        };
        let closeness = neighbour.closeness;
        [
            1.0,
            f32::from(self.look == Look::Back),
            log(around.note_count.min(MAX_NOTEBOOK_SIZE)),
            log((later.position - earlier.position).min(MAX_DISTANCE)),
            log(neighbour.rank.min(MAX_WORDS)),
            neighbour.worth / around.best_worth.max(f32::MIN_POSITIVE),
            rarity.total_worth.ln_1p(),
            rarity.highest_worth,
            rarity.worth_of_names.ln_1p(),
            rarity.log_notes_as_alike.clamp(-MAX_SURPRISE, MAX_SURPRISE),
            log(shared.len().min(MAX_WORDS)),
            log(shared_glyphs.len().min(MAX_WORDS)),
            glyph_rarity.total_worth.ln_1p(),
            glyph_rarity.highest_worth,
            f32::from(!earlier.glyphs.is_empty()),
            log(count_starting_alike(&dropped, &later.words).min(MAX_WORDS)),
            earlier.value_kinds.count_shared(later.value_kinds),
            earlier.value_kinds.count_missing_from(later.value_kinds),
            f32::from(earlier.value_kinds.has_number()),
            f32::from(later.value_kinds.has_number()),
            f32::from(earlier.value_kinds.has_number() && later.value_kinds.has_number()),
            share_of(earlier),
            share_of(later),
            start_shared(earlier),
            start_shared(later),
            f32::from(earlier.words.first() == later.words.first()),
            log(earlier.words.len().min(MAX_WORDS)),
            log(later.words.len().min(MAX_WORDS)),
            f32::from(shared.iter().any(|word| is_number(word))),
            f32::from(dropped.iter().any(|word| is_number(word))),
            f32::from(added.any(|word| is_number(word))),
            f32::from(dropped.iter().all(|word| is_number(word))),
            f32::from(later.names.iter().any(|name| !earlier.words.contains(name))),
            f32::from(shared_identifiers > 0),
            f32::from(have_identifiers && shared_identifiers == 0),
            f32::from(shared.iter().any(|&word| later.left_behind.contains(word))),
            f32::from(earlier.has_word_of_change),
            f32::from(later.has_word_of_change),
            f32::from(later.has_word_of_musing),
            bounded(earlier.changing),
            bounded(earlier.changed),
            bounded(later.changing),
            bounded(later.changed),
            f32::from(closeness.is_some()),
            closeness.unwrap_or_default(),
            closeness.map_or(0.0, |closeness| around.best_closeness - closeness),
        ]
    }

    fn rarity_of(&self, shared: &[&String]) -> Rarity {
        let note_count = self.around.note_count.max(1) as f32;
        let mut rarity = Rarity {
            log_notes_as_alike: note_count.ln(),
            ..Rarity::default()
        };
        for &(term, frequency) in &self.around.frequencies {
            if !shared.iter().any(|word| *word == term) {
                continue;
            }
            let worth = worth(frequency);
            rarity.total_worth += worth;
            rarity.highest_worth = rarity.highest_worth.max(worth);
            rarity.log_notes_as_alike += (frequency.max(1.0) / note_count).ln();
            if self.earlier.names.contains(term) || self.later.names.contains(term) {
                rarity.worth_of_names += worth;
            }
        }
        rarity
    }
}

/// How rare the words are that two notes share.
#[derive(Default)]
struct Rarity {
    total_worth: f32,
    highest_worth: f32,
    worth_of_names: f32,
    /// The logarithm of how many notes would have all these words, if words fell at random.
    log_notes_as_alike: f32,
}

fn among<'a>(terms: &'a [String], others: &[String]) -> Vec<&'a String> {
    terms.iter().filter(|term| others.contains(term)).collect()
}

/// How many of the words start as one of the others does, as "password" and "passkey" do.
fn count_starting_alike(words: &[&String], others: &[String]) -> usize {
    let starts = words
        .iter()
        .filter_map(|word| word.get(..ALIKE_START_BYTES));
    starts
        .filter(|&start| others.iter().any(|other| other.starts_with(start)))
        .count()
}

fn is_number(term: &str) -> bool {
    term.starts_with(char::is_numeric)
}

fn bounded(log_odds: f32) -> f32 {
    log_odds.clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS)
}
