//! The features that compare a sentence with the rest of the chat: how far it is from the end,
//! whether its words come back, and whether another sentence says the same.

use crate::fitted::{Features, log};
use crate::retrieve::TermId;
use crate::text::terms::terms;
use crate::views::brief::talk::Talk;
use crate::views::brief::talk::said::Saying;

/// The chat's ending is this many of its last tokens of talk, and its late part this many.
const ENDING_TOKENS: usize = 400;
const LATE_TOKENS: usize = 1500;
/// Tokens are counted in hundreds before their logarithm is taken.
const TOKENS_PER_UNIT: usize = 100;

/// A part of the chat, such as its ending, with which every sentence is compared.
struct Region {
    name: &'static str,
    /// For each sentence, the share of it that the region's other sentences hold.
    shares: Vec<f32>,
}

impl Region {
    fn new(talk: &Talk, name: &'static str, holds: impl Fn(usize) -> bool) -> Self {
        let vocabulary = &talk.vocabulary;
        let sentences = 0..talk.sentences.len();
        let mut holders = vec![0_u32; vocabulary.index.term_count()];
        for sentence in sentences.clone().filter(|&sentence| holds(sentence)) {
            for &term in vocabulary.terms_of(sentence) {
                holders[term as usize] += 1;
            }
        }
        let share = |sentence: usize| {
            let own = u32::from(holds(sentence));
            vocabulary.mean_over_terms(sentence, |term| f32::from(holders[term as usize] > own))
        };
        Self {
            name,
            shares: sentences.map(share).collect(),
        }
    }

    /// For each sentence, the mean share over the run of sentences that `are_together` with it.
    fn averaged(
        &self,
        talk: &Talk,
        name: &'static str,
        are_together: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let places: Vec<usize> = (0..self.shares.len()).collect();
        let weight_of = |place: usize| talk.vocabulary.weight_of(place);
        let mut shares = Vec::with_capacity(places.len());
        for run in places.chunk_by(|&a, &b| are_together(a, b)) {
            let shared: f32 = run
                .iter()
                .map(|&place| self.shares[place] * weight_of(place))
                .sum();
            let weight: f32 = run.iter().map(|&place| weight_of(place)).sum();
            shares.resize(shares.len() + run.len(), shared / weight);
        }
        Self { name, shares }
    }
}

/// What is worked out once for the whole chat.
pub(super) struct Echoes<'a> {
    talk: &'a Talk,
    /// For each sentence, the tokens of talk from its start to the end of the chat.
    tokens_to_end: Vec<usize>,
    regions: Vec<Region>,
    /// For each term, whether the name of a changed file holds it.
    names_changed_file: Vec<bool>,
}

impl<'a> Echoes<'a> {
    pub(super) fn new(talk: &'a Talk) -> Self {
        let mut tokens_to_end = vec![0; talk.sentences.len()];
        let mut tokens = 0;
        for (place, sentence) in talk.sentences.iter().enumerate().rev() {
            if talk.message_of(place).kind().is_talk() {
                tokens += sentence.tokens;
            }
            tokens_to_end[place] = tokens;
        }
        let index = &talk.vocabulary.index;
        let mut names_changed_file = vec![false; index.term_count()];
        let paths: Vec<&str> = talk
            .work
            .files
            .iter()
            .map(|file| file.path.as_str())
            .collect();
        for term in terms(&paths.join(" "))
            .iter()
            .filter_map(|term| index.id(term))
        {
            names_changed_file[term as usize] = true;
        }
        Self {
            talk,
            regions: regions_of(talk, &tokens_to_end),
            tokens_to_end,
            names_changed_file,
        }
    }

    /// `likes` are the sentences that share terms with this one, each with the weight that it shares.
    pub(super) fn add_features(
        &self,
        sentence: usize,
        likes: &[(usize, f32)],
        features: &mut Features,
    ) {
        let all_tokens = self.tokens_to_end[0];
        features.extend([
            (
                "tokens_after",
                log(self.tokens_to_end[sentence] / TOKENS_PER_UNIT),
            ),
            ("tokens_in_chat", log(all_tokens / TOKENS_PER_UNIT)),
            ("place_in_chat", self.place_in_chat(sentence)),
        ]);
        features.extend(
            self.regions
                .iter()
                .map(|region| (region.name, region.shares[sentence])),
        );
        self.add_life_of_terms(sentence, features);
        self.add_likes(sentence, likes, features);
    }

    /// This is 0 at the start of the talk and 1 at its end.
    fn place_in_chat(&self, sentence: usize) -> f32 {
        1.0 - self.tokens_to_end[sentence] as f32 / self.tokens_to_end[0].max(1) as f32
    }

    /// Where the sentence's terms are first and last used.
    fn add_life_of_terms(&self, sentence: usize, features: &mut Features) {
        let Talk {
            sentences,
            vocabulary,
            ..
        } = self.talk;
        let message = sentences[sentence].message;
        let first_use = |term: TermId| vocabulary.index.postings(term)[0].passage as usize;
        let last_use = |term: TermId| {
            let postings = vocabulary.index.postings(term);
            postings[postings.len() - 1].passage as usize
        };
        let is_new = |term| sentences[first_use(term)].message == message;
        let recurs = |term| sentences[last_use(term)].message > message;
        let mean = |value: &dyn Fn(TermId) -> f32| vocabulary.mean_over_terms(sentence, value);
        let terms = vocabulary.terms_of(sentence).len();
        features.extend([
            (
                "rarity",
                vocabulary.weight_of(sentence) / (terms + 2) as f32 / log(sentences.len()),
            ),
            ("new_terms", mean(&|term| f32::from(is_new(term)))),
            ("recurring_terms", mean(&|term| f32::from(recurs(term)))),
            (
                "introduced_terms",
                mean(&|term| f32::from(is_new(term) && recurs(term))),
            ),
            (
                "last_use_of_terms",
                mean(&|term| self.place_in_chat(last_use(term))),
            ),
            (
                "names_changed_files",
                mean(&|term| f32::from(self.names_changed_file[term as usize])),
            ),
        ]);
    }

    /// How like the sentence the closest other one is, among each kind of other sentences.
    fn add_likes(&self, sentence: usize, likes: &[(usize, f32)], features: &mut Features) {
        let talk = self.talk;
        let message = talk.sentences[sentence].message;
        let own = &talk.messages[message].occasion;
        let own_weight = talk.vocabulary.weight_of(sentence);
        let mut closest = [
            ("like_later", 0.0_f32),
            ("like_earlier", 0.0),
            ("like_sibling", 0.0),
            ("like_later_request", 0.0),
            ("like_earlier_request", 0.0),
            ("like_own_request", 0.0),
            ("like_one_after_edits", 0.0),
            ("like_one_of_later_turn", 0.0),
        ];
        let mut most_said_later = 0.0_f32;
        let mut most_said_earlier = 0.0_f32;
        let mut centrality = 0.0;
        for &(other, shared) in likes {
            let likeness = shared / (own_weight * talk.vocabulary.weight_of(other)).sqrt();
            let others_message = talk.sentences[other].message;
            let occasion = &talk.messages[others_message].occasion;
            let is_later = others_message > message;
            let is_earlier = others_message < message;
            let is_users = occasion.kind.is_users();
            let counts = [
                is_later,
                is_earlier,
                others_message == message,
                is_later && is_users,
                is_earlier && is_users,
                is_users && occasion.citation == own.citation,
                occasion.progress.edits > own.progress.edits,
                occasion.citation > own.citation && occasion.kind == Saying::Reply,
            ];
            for ((_, closest), counts) in closest.iter_mut().zip(counts) {
                *closest = closest.max(likeness * f32::from(counts));
            }
            most_said_later = most_said_later.max(shared * f32::from(is_later));
            most_said_earlier = most_said_earlier.max(shared * f32::from(is_earlier));
            centrality += likeness * likeness;
        }
        features.extend(closest);
        features.extend([
            ("said_again_later", most_said_later / own_weight),
            ("said_before", most_said_earlier / own_weight),
            ("centrality", centrality.ln_1p()),
        ]);
    }
}

fn regions_of(talk: &Talk, tokens_to_end: &[usize]) -> Vec<Region> {
    let message = |sentence: usize| talk.sentences[sentence].message;
    let kind = |sentence: usize| talk.message_of(sentence).kind();
    let turn = |sentence: usize| talk.message_of(sentence).occasion.citation;
    let is_within =
        |sentence: usize, tokens| kind(sentence).is_talk() && tokens_to_end[sentence] < tokens;
    let first_request = talk
        .messages
        .iter()
        .position(|message| message.kind().is_users());
    let in_hand = talk.request_in_hand();
    let ending = Region::new(talk, "shared_with_ending", |at| {
        is_within(at, ENDING_TOKENS)
    });
    let late = Region::new(talk, "shared_with_late_part", |at| {
        is_within(at, LATE_TOKENS)
    });
    vec![
        ending.averaged(talk, "message_shared_with_ending", |a, b| {
            message(a) == message(b)
        }),
        ending.averaged(talk, "turn_shared_with_ending", |a, b| turn(a) == turn(b)),
        late.averaged(talk, "message_shared_with_late_part", |a, b| {
            message(a) == message(b)
        }),
        late.averaged(talk, "turn_shared_with_late_part", |a, b| {
            turn(a) == turn(b)
        }),
        ending,
        late,
        Region::new(talk, "shared_with_request_in_hand", |at| {
            Some(message(at)) == in_hand
        }),
        Region::new(talk, "shared_with_first_request", |at| {
            Some(message(at)) == first_request
        }),
        Region::new(talk, "shared_with_user", |at| kind(at).is_users()),
        Region::new(talk, "shared_with_replies", |at| kind(at) == Saying::Reply),
        Region::new(talk, "shared_with_summary", |at| {
            kind(at) == Saying::Summary
        }),
    ]
}
