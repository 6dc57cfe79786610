//! Judges how likely a later note is to change what an earlier one says.
//!
//! The notebook's index proposes the few notes that share rare words with a note (`neighbours`).
//! Each is read (`note`), the pair is described (`features`), and a fitted network gives its chance.
//! The work for one note is bounded, whatever the size of the notebook. `tomc-bench fit-threads`
//! writes the weights.

mod features;
mod neighbours;
mod note;
mod note_list;
mod source;
mod value_kinds;

use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::fitted::chance;
use crate::fitted::network::Model;
pub use features::PAIR_FEATURES;
use features::Pair;
use neighbours::{Neighbourhood, TermCache};
use note::Note;
pub use note::{NoteReaders, tells_of_change};
pub use note_list::NoteList;
pub use source::{Look, NoteSource};

/// From this chance on, an earlier note is labelled as one that may have changed.
pub const LABELLED_CHANCE: f32 = 0.9;
/// Below these log odds a note reports an event, or says something else that is seldom changed.
const MIN_CHANGEABLE_LOG_ODDS: f32 = -2.0;

static MODEL: LazyLock<Model> = LazyLock::new(|| Model::shipped(include_str!("model.json")));

/// Another note, and the chance that the later of the two changes the earlier.
#[derive(Debug, Clone, Copy)]
pub struct Link {
    pub position: usize,
    pub chance: f32,
}

/// Finds links within one notebook. It remembers what it has looked up, so it must not outlive a
/// change to the notebook.
pub struct Threads<'a, Source> {
    source: Source,
    readers: NoteReaders<'a>,
    terms: TermCache,
    notes: FxHashMap<usize, Option<Rc<Note>>>,
}

impl<'a, Source: NoteSource> Threads<'a, Source> {
    pub fn new(source: Source) -> Self {
        Self::with_readers(source, NoteReaders::SHIPPED)
    }

    /// Fitting gives readers that have not seen the notebook.
    pub fn with_readers(source: Source, readers: NoteReaders<'a>) -> Self {
        Self {
            source,
            readers,
            terms: TermCache::default(),
            notes: FxHashMap::default(),
        }
    }

    /// The links of the note at `position`, the likeliest first.
    pub fn links(&mut self, position: usize, look: Look) -> Result<Vec<Link>, Source::Error> {
        let mut links = Vec::new();
        for (position, features) in self.described_neighbours(position, look)? {
            let chance = chance(MODEL.score(&features));
            links.push(Link { position, chance });
        }
        links.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        Ok(links)
    }

    /// Whether a note says the kind of thing that later notes change. This takes no look-up in the
    /// index, so it can spare a caller the search for links that are seldom there.
    pub fn is_changeable(&mut self, position: usize) -> Result<bool, Source::Error> {
        let note = self.note(position)?;
        Ok(note.is_some_and(|note| note.changed >= MIN_CHANGEABLE_LOG_ODDS))
    }

    /// The position of each neighbour, with the [`PAIR_FEATURES`] of the two notes.
    pub fn described_neighbours(
        &mut self,
        position: usize,
        look: Look,
    ) -> Result<Vec<(usize, Vec<f32>)>, Source::Error> {
        if look != Look::Back && position + 1 >= self.source.end() {
            return Ok(Vec::new());
        }
        let Some(own) = self.note(position)? else {
            return Ok(Vec::new());
        };
        let around = Neighbourhood::of(&own, look, &self.source, &mut self.terms)?;
        let mut described = Vec::new();
        for neighbour in &around.neighbours {
            let Some(other) = self.note(neighbour.position)? else {
                continue;
            };
            let (earlier, later) = match look {
                Look::Back => (&*other, &*own),
                _ => (&*own, &*other),
            };
            if later.is_question {
                continue;
            }
            let pair = Pair {
                earlier,
                later,
                look,
                neighbour,
                around: &around,
            };
            described.push((neighbour.position, pair.features().to_vec()));
        }
        Ok(described)
    }

    fn note(&mut self, position: usize) -> Result<Option<Rc<Note>>, Source::Error> {
        if let Some(known) = self.notes.get(&position) {
            return Ok(known.clone());
        }
        let text = self.source.text_of(position)?;
        let note = text.map(|text| Rc::new(Note::read(position, &text, self.readers)));
        self.notes.insert(position, note.clone());
        Ok(note)
    }
}

#[test]
fn the_shipped_model_was_fitted_on_these_features() {
    let names: Vec<&str> = MODEL.inputs.iter().map(|input| &*input.name).collect();
    assert_eq!(names, PAIR_FEATURES);
}
