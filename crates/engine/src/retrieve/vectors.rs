//! A note's vectors: the pieces that they stand for, the bytes in which they are kept, and how they compare.

use rustc_hash::FxHashMap;

use crate::text::offset_in;
use crate::text::sentences::sentences;

const WIDTH: usize = 384;
/// Where the piece ends, the vector's scale, and a byte for each of its numbers.
const RECORD_BYTES: usize = 8 + WIDTH;
/// A model blurs a longer text, and ignores one that is much longer.
const PIECE_BYTES: usize = 400;
/// What follows them is found by its words alone.
const MAX_PIECES: usize = 256;
const PARAPHRASE: f32 = 0.85;
const BAND_BITS: usize = 12;
const MAX_BUCKET: usize = 8;

/// Runs of whole sentences, each with where it ends.
pub fn pieces(text: &str) -> Vec<(usize, &str)> {
    let mut spans: Vec<(usize, usize)> = Vec::new();
    for sentence in text.lines().flat_map(sentences) {
        let (start, is_full) = (offset_in(text, sentence), spans.len() == MAX_PIECES);
        match spans.last_mut() {
            Some((first, end)) if start + sentence.len() - *first <= PIECE_BYTES => {
                *end = start + sentence.len()
            }
            _ if is_full => break,
            _ => spans.push((start, start + sentence.len())),
        }
    }
    spans
        .into_iter()
        .map(|(start, end)| (end, &text[start..end]))
        .collect()
}

/// A piece as it is kept. A note's pieces are kept end to end.
pub fn record(end: usize, vector: &[f32; WIDTH]) -> Vec<u8> {
    let scale = vector
        .iter()
        .fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()))
        / 127.0;
    let numbers = vector
        .iter()
        .map(|value| ((value / scale).round() as i8).cast_unsigned());
    (end as u32)
        .to_le_bytes()
        .into_iter()
        .chain(scale.to_le_bytes())
        .chain(numbers)
        .collect()
}

#[derive(Debug, Clone, Copy)]
pub struct Piece<'a>(&'a [u8; RECORD_BYTES]);

impl<'a> Piece<'a> {
    pub fn all_in(records: &'a [u8]) -> impl Iterator<Item = Self> {
        records.as_chunks().0.iter().map(Self)
    }

    pub fn end(self) -> usize {
        u32::from_le_bytes(std::array::from_fn(|at| self.0[at])) as usize
    }

    fn scale(self) -> f32 {
        f32::from_le_bytes(std::array::from_fn(|at| self.0[4 + at]))
    }

    pub fn cosine(self, other: Piece<'_>) -> f32 {
        let products = self.0[8..].iter().zip(&other.0[8..]);
        let sum: i32 = products
            .map(|(a, b)| i32::from(i16::from(a.cast_signed()) * i16::from(b.cast_signed())))
            .sum();
        sum as f32 * self.scale() * other.scale()
    }
}

/// Each note that means nearly the same as an earlier one, after that one. Only notes whose vectors have a run of
/// signs in common are compared.
pub fn paraphrases(notes: &[Vec<u8>]) -> Vec<(usize, usize)> {
    let (mut buckets, mut pairs) = (FxHashMap::<(usize, u16), Vec<u32>>::default(), Vec::new());
    for (at, note) in notes.iter().enumerate() {
        let Some(first) = Piece::all_in(note).next() else {
            continue;
        };
        let is_alike = |&other: &usize| {
            notes[other].len() == note.len()
                && Piece::all_in(note)
                    .zip(Piece::all_in(&notes[other]))
                    .all(|(a, b)| a.cosine(b) >= PARAPHRASE)
        };
        let mut twin = None;
        for (band, numbers) in first.0[8..].chunks(BAND_BITS).enumerate() {
            let signs = numbers
                .iter()
                .fold(0, |signs, number| signs << 1 | u16::from(number >> 7));
            let bucket = buckets.entry((band, signs)).or_default();
            twin = twin.or_else(|| {
                bucket
                    .iter()
                    .rev()
                    .take(MAX_BUCKET)
                    .map(|&other| other as usize)
                    .find(is_alike)
            });
            bucket.push(at as u32);
        }
        pairs.extend(twin.map(|twin| (twin, at)));
    }
    pairs
}
