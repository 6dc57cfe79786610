//! Works out the terms under which an entry is found.

use sha2::{Digest as _, Sha256};
use tomc_engine::notes::{Standing, index_terms, one_spelling, rule_chance, tells_of_change};
use tomc_engine::{Role, for_each_prepared_ahead, side_by_side};

use crate::{Entry, label_key};

/// For fewer entries than this, starting a second thread takes longer than it saves.
const MIN_ENTRIES_FOR_TWO_THREADS: usize = 100;
/// The terms of stored entries are worked out on another thread, which hands over so many at a time.
const STORED_BATCH_ENTRIES: usize = 2000;
/// A facet's term holds this much of its label's hash, which is enough for no two labels to meet.
const FACET_HASH_BYTES: usize = 8;

/// A note is indexed as one that may be a rule from this chance on.
const MIN_RULE_CHANCE: f32 = 0.12;

/// What an entry's wording suggests, by which entries can be picked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// It has a word such as "switched".
    Change,
    /// It may lay down a standing rule.
    Rule,
}

impl Sign {
    /// The term that stands for the sign. No text has such a term.
    pub(super) fn term(self) -> &'static str {
        match self {
            Self::Change => "_schange",
            Self::Rule => "_srule",
        }
    }

    fn is_shown_by(self, entry: &Entry<'_>) -> bool {
        match self {
            Self::Change => tells_of_change(&entry.text),
            // A rule is the user's to give, and a page of instructions is full of false ones.
            Self::Rule => {
                matches!(entry.role, None | Some(Role::User | Role::System))
                    && !entry.labels.is_of_page()
                    && rule_chance(&entry.text) >= MIN_RULE_CHANCE
            }
        }
    }
}

/// What the engine makes of an entry. That takes time, so it is done before the write lock is
/// taken.
#[derive(Debug, Default)]
pub struct EntryTerms {
    /// The terms, with a space between each two.
    pub(super) terms: String,
    pub(super) sets_value: bool,
    pub(super) sets_rule: bool,
}

impl EntryTerms {
    /// The terms of each entry, in order.
    pub fn of(entries: &[Entry<'_>]) -> Vec<Self> {
        let find_terms = || entries.iter().map(Self::of_words).collect::<Vec<_>>();
        let find_standing =
            || Standing::of(&entries.iter().map(Entry::message).collect::<Vec<_>>());
        let (mut all_terms, standing) = if entries.len() < MIN_ENTRIES_FOR_TWO_THREADS {
            (find_terms(), find_standing())
        } else {
            side_by_side(find_terms, find_standing)
        };

        for (index, term) in value_terms(&standing) {
            all_terms[index].add_value_term(&term);
        }
        for &entry_index in &standing.setting_rules {
            all_terms[entry_index.get()].sets_rule = true;
        }
        all_terms
    }

    /// Gives `take` the terms of entries that have been stored before, a batch at a time. It is known
    /// which of those give a value, so only they are replayed.
    pub(super) fn for_each_stored_batch(
        entries: &[Entry<'_>],
        mut take: impl FnMut(&[Entry<'_>], &[Self]),
    ) {
        let find_terms = |batch| (batch, Self::of_stored(batch));
        let batches = entries.chunks(STORED_BATCH_ENTRIES);
        for_each_prepared_ahead(batches, find_terms, |(batch, terms)| take(batch, &terms));
    }

    fn of_stored(entries: &[Entry<'_>]) -> Vec<Self> {
        let mut all_terms = Vec::from_iter(entries.iter().map(Self::of_words));
        let lasting = Vec::from_iter((0..entries.len()).filter(|&index| entries[index].is_lasting));
        let notes = Vec::from_iter(lasting.iter().map(|&index| entries[index].message()));
        for (place, term) in value_terms(&Standing::of(&notes)) {
            all_terms[lasting[place]].add_value_term(&term);
        }
        all_terms
    }

    fn add_value_term(&mut self, term: &str) {
        self.sets_value = true;
        self.terms.extend([" ", term]);
    }

    /// The terms of an entry's words, labels and signs.
    fn of_words(entry: &Entry<'_>) -> Self {
        let mut terms: Vec<String> = index_terms(searched_texts(entry)).into_iter().collect();
        if let Some(category) = &entry.category {
            terms.push(Facet::Category.term(category));
        }
        for tag in &entry.labels.tags {
            // What is tagged `inbox/later` is also found under `inbox`, as in Obsidian.
            for (parent_end, _) in tag.match_indices('/') {
                terms.push(Facet::Tag.term(&tag[..parent_end]));
            }
            terms.push(Facet::Tag.term(tag));
        }
        terms.extend(entry.labels.all_names().map(|name| Facet::Name.term(name)));
        for sign in [Sign::Change, Sign::Rule] {
            if sign.is_shown_by(entry) {
                terms.push(sign.term().to_owned());
            }
        }
        Self {
            terms: terms.join(" "),
            ..Self::default()
        }
    }
}

/// For each note that gives a value, its place among those that were replayed and the term of its key.
fn value_terms(standing: &Standing) -> impl Iterator<Item = (usize, String)> {
    let values = standing.values.iter();
    let terms = Vec::from_iter(values.map(|value| Facet::ValueKey.term(&value.key)));
    let settings = standing.setting_values.iter();
    settings.map(move |&(note, value)| (note.get(), terms[value].clone()))
}

/// Every text of an entry whose words a search should find.
fn searched_texts<'a>(entry: &'a Entry<'_>) -> Vec<&'a str> {
    let labels = &entry.labels;
    // A vault's folders say little, and each is in thousands of paths, so only the file's name
    // counts.
    let file = match labels.page() {
        Some(path) => path.rsplit('/').next(),
        None => labels.file.as_deref(),
    };
    let mut texts = vec![&*entry.text];
    texts.extend(labels.key.as_deref());
    texts.extend(file);
    texts.extend(labels.heading.as_deref());
    texts.extend(entry.speaker.as_deref());
    texts.extend(entry.category.as_deref());
    texts.extend(labels.tags.iter().map(String::as_str));
    texts.extend(labels.names.iter().map(String::as_str));
    texts
}

/// A kind of label by which a search can be narrowed.
#[derive(Debug, Clone, Copy)]
pub(super) enum Facet {
    Category,
    Tag,
    /// A key, a file, or a title or alias of a page.
    Name,
    /// The key to which an entry gives a value.
    ValueKey,
}

impl Facet {
    /// The term that stands for a label of this kind. No text has such a term.
    pub(super) fn term(self, label: &str) -> String {
        let prefix = match self {
            Self::Category => "_c",
            Self::Tag => "_t",
            Self::Name => "_n",
            Self::ValueKey => "_k",
        };
        let hash = Sha256::digest(one_spelling(&label_key(label)));
        format!("{prefix}{}", hex::encode(&hash[..FACET_HASH_BYTES]))
    }
}
