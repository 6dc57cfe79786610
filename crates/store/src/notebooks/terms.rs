//! Works out the terms under which an entry is found.

use sha2::{Digest as _, Sha256};
use tomc_engine::notes::{Standing, index_terms, one_spelling, rule_chance, tells_of_change};
use tomc_engine::{Role, side_by_side};

use crate::{Entry, label_key};

/// For fewer entries than this, starting a second thread takes longer than it saves.
const MIN_ENTRIES_FOR_TWO_THREADS: usize = 100;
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

        let value_terms: Vec<String> = standing
            .values
            .iter()
            .map(|value| Facet::ValueKey.term(&value.key))
            .collect();
        for &(entry_index, value_index) in &standing.setting_values {
            let entry_terms = &mut all_terms[entry_index.get()];
            entry_terms.sets_value = true;
            entry_terms.terms.push(' ');
            entry_terms.terms.push_str(&value_terms[value_index]);
        }
        for &entry_index in &standing.setting_rules {
            all_terms[entry_index.get()].sets_rule = true;
        }
        all_terms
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
