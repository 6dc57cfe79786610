//! A note's vectors: the pieces that they stand for, the bytes in which they are kept, and how they
//! compare.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::text::sentences::sentences;
use crate::text::span_in;

/// How many numbers a vector has.
const WIDTH: usize = 384;
// A record holds where its piece ends (a `u32`), the vector's scale (an `f32`), and then a signed
// byte for each of its numbers.
const SCALE_OFFSET: usize = 4;
const NUMBERS_OFFSET: usize = 8;
const RECORD_BYTES: usize = NUMBERS_OFFSET + WIDTH;
/// A model blurs a longer text, and ignores one that is much longer.
const PIECE_BYTES: usize = 400;
/// Whatever follows this many pieces of a note is found by its words alone.
const MAX_PIECES: usize = 256;
/// Two pieces with at least this cosine mean nearly the same.
const MIN_PARAPHRASE_COSINE: f32 = 0.85;
/// Notes are compared only if their vectors have the same signs in a run of this many numbers.
const BAND_WIDTH: usize = 12;
/// A note is compared with only this many of the latest notes that share such a run.
const MAX_COMPARED: usize = 8;

/// Cuts a note into runs of whole sentences, and gives each with where it ends.
pub fn pieces(text: &str) -> Vec<(usize, &str)> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for sentence in text.lines().flat_map(sentences) {
        let Range { start, end } = span_in(text, sentence);
        if let Some(last) = spans.last_mut()
            && end - last.start <= PIECE_BYTES
        {
            last.end = end;
        } else if spans.len() < MAX_PIECES {
            spans.push(start..end);
        } else {
            break;
        }
    }
    spans
        .into_iter()
        .map(|span| (span.end, &text[span]))
        .collect()
}

/// The bytes in which a piece's vector is kept. A note's records are kept end to end.
pub fn record(end: usize, vector: &[f32; WIDTH]) -> Vec<u8> {
    let largest = vector
        .iter()
        .map(|value| value.abs())
        .fold(f32::MIN_POSITIVE, f32::max);
    let scale = largest / f32::from(i8::MAX);
    let mut bytes = Vec::with_capacity(RECORD_BYTES);
    bytes.extend((end as u32).to_le_bytes());
    bytes.extend(scale.to_le_bytes());
    for value in vector {
        let rounded = (value / scale).round() as i8;
        bytes.push(rounded.cast_unsigned());
    }
    bytes
}

/// One [`record`], read where it lies.
#[derive(Debug, Clone, Copy)]
pub struct Piece<'a>(&'a [u8; RECORD_BYTES]);

impl<'a> Piece<'a> {
    /// The pieces of a note, from its records.
    pub fn all_in(records: &'a [u8]) -> impl Iterator<Item = Self> {
        let (whole_records, _rest) = records.as_chunks();
        whole_records.iter().map(Self)
    }

    /// Where the piece ends in its note.
    pub fn end(self) -> usize {
        u32::from_le_bytes(self.four_bytes_at(0)) as usize
    }

    fn scale(self) -> f32 {
        f32::from_le_bytes(self.four_bytes_at(SCALE_OFFSET))
    }

    fn four_bytes_at(self, offset: usize) -> [u8; 4] {
        std::array::from_fn(|at| self.0[offset + at])
    }

    fn numbers(self) -> &'a [u8] {
        &self.0[NUMBERS_OFFSET..]
    }

    /// How alike two pieces are in meaning, up to 1. Their vectors have length 1.
    pub fn cosine(self, other: Piece<'_>) -> f32 {
        let pairs = self.numbers().iter().zip(other.numbers());
        // Products of 16 bits let the compiler work on many numbers at once.
        let sum: i32 = pairs
            .map(|(a, b)| i32::from(i16::from(a.cast_signed()) * i16::from(b.cast_signed())))
            .sum();
        sum as f32 * self.scale() * other.scale()
    }
}

/// The places of an earlier note and of a later one, for each note that means nearly the same as
/// another. Each note is given as its records.
pub fn paraphrases(notes: &[Vec<u8>]) -> Vec<(usize, usize)> {
    let mut buckets: FxHashMap<(usize, u16), Vec<u32>> = FxHashMap::default();
    let mut pairs = Vec::new();
    for (place, note) in notes.iter().enumerate() {
        let Some(first_piece) = Piece::all_in(note).next() else {
            continue;
        };
        let mut twin = None;
        for (band, numbers) in first_piece.numbers().chunks(BAND_WIDTH).enumerate() {
            let bucket = buckets.entry((band, signs_of(numbers))).or_default();
            if twin.is_none() {
                let latest = bucket.iter().rev().take(MAX_COMPARED);
                twin = latest
                    .map(|&other| other as usize)
                    .find(|&other| mean_the_same(note, &notes[other]));
            }
            bucket.push(place as u32);
        }
        if let Some(twin) = twin {
            pairs.push((twin, place));
        }
    }
    pairs
}

/// A bit for each number, which is set if it is negative.
fn signs_of(numbers: &[u8]) -> u16 {
    let mut signs = 0;
    for number in numbers {
        signs = (signs << 1) | u16::from(number.cast_signed() < 0);
    }
    signs
}

/// Whether two notes have as many pieces, and each is a paraphrase of its counterpart.
fn mean_the_same(note: &[u8], other: &[u8]) -> bool {
    let mut pairs = Piece::all_in(note).zip(Piece::all_in(other));
    note.len() == other.len() && pairs.all(|(a, b)| a.cosine(b) >= MIN_PARAPHRASE_COSINE)
}
