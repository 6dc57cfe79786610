//! A key under which a word is found in a hash map, in about half the time that a `&str` takes.

/// A short word is packed into two numbers. So hashing it takes two steps, and comparing it reads
/// no text from elsewhere in memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum WordKey<'a> {
    Short(u64, u64),
    Long(&'a str),
}

impl<'a> WordKey<'a> {
    /// The numbers hold a word's start and its end, which may overlap, and its length.
    #[inline]
    pub(crate) fn of(word: &'a str) -> Self {
        let bytes = word.as_bytes();
        let length = bytes.len() as u64;
        if bytes.len() >= 16 {
            Self::Long(word)
        } else if let Some((start, end)) = ends_of::<8>(bytes) {
            // The length takes the place of a byte that the start has too.
            Self::Short(
                u64::from_le_bytes(start),
                u64::from_le_bytes(end) & !0xff | length,
            )
        } else if let Some((start, end)) = ends_of::<4>(bytes) {
            let [start, end] = [start, end].map(|half| u64::from(u32::from_le_bytes(half)));
            Self::Short(start << 32 | end, length)
        } else {
            let packed = bytes
                .iter()
                .fold(0, |packed, &byte| packed << 8 | u64::from(byte));
            Self::Short(packed, length)
        }
    }
}

fn ends_of<const N: usize>(bytes: &[u8]) -> Option<([u8; N], [u8; N])> {
    Some((*bytes.first_chunk()?, *bytes.last_chunk()?))
}

#[test]
fn words_that_differ_in_one_byte_or_in_length_have_different_keys() {
    let mut words = Vec::new();
    for length in 0..20 {
        words.push("\0".repeat(length));
        for place in 0..length {
            words.push("\0".repeat(place) + "a" + &"\0".repeat(length - place - 1));
        }
    }
    let keys: rustc_hash::FxHashSet<_> = words.iter().map(|word| WordKey::of(word)).collect();
    assert_eq!(keys.len(), words.len());
}
