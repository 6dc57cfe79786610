//! Where a token lies in the vocabulary's table. The build script writes by this, and `tokens`
//! reads by it.

/// The table is less than half full with 200,000 tokens, so a search for one is short.
pub(crate) const SLOTS: usize = 1 << 19;
/// A slot holds a token's rank plus one in these bits, and a tag from its hash in the others.
pub(crate) const RANK_BITS: u32 = (1 << 18) - 1;
pub(crate) const EMPTY_SLOT: u32 = 0;

/// A token's tag, and the slots to try in turn.
pub(crate) fn places(token: &[u8]) -> (u32, impl Iterator<Item = usize> + use<>) {
    let hash = xxhash_rust::xxh3::xxh3_64(token);
    let first = hash as usize % SLOTS;
    let tag = (hash >> 32) as u32 & !RANK_BITS;
    (tag, (first..).map(|place| place % SLOTS))
}
