//! The kinds of value that a note has. A price is changed by another price, whatever words stand
//! around the two.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::read::words::listed;
use crate::text::terms::terms;

const KINDS: usize = 7;
/// The last kind is that of numbers, to which every figure belongs too.
const NUMBER: u8 = 1 << (KINDS - 1);

/// The bit of the kind that each term or sign marks.
static BIT_BY_MARK: LazyLock<FxHashMap<String, u8>> = LazyLock::new(|| {
    let mut bits = FxHashMap::default();
    for kind in 0..KINDS {
        for mark in listed::<Vec<_>>(|words| words.kinds_of_value[kind]) {
            // A sign such as `$` has no term, and a Chinese word is longer than its characters.
            let term = terms(mark).into_iter().max_by_key(String::len);
            bits.insert(term.unwrap_or_else(|| mark.to_owned()), 1 << kind);
        }
    }
    bits
});

/// A set of kinds, with one bit for each.
#[derive(Debug, Clone, Copy)]
pub(super) struct ValueKinds(u8);

impl ValueKinds {
    pub(super) fn of(text: &str, terms: &[String]) -> Self {
        let signs = text.matches(|c: char| !c.is_alphabetic() && !c.is_whitespace());
        let mut bits = 0;
        for mark in signs.chain(terms.iter().map(String::as_str)) {
            if mark.starts_with(char::is_numeric) {
                bits |= NUMBER;
            }
            bits |= BIT_BY_MARK.get(mark).copied().unwrap_or_default();
        }
        Self(bits)
    }

    pub(super) fn has_number(self) -> bool {
        self.0 & NUMBER != 0
    }

    /// How many kinds both sets have. A bare number does not count.
    pub(super) fn count_shared(self, other: Self) -> f32 {
        (self.0 & other.0 & !NUMBER).count_ones() as f32
    }

    /// How many kinds this set has and the other lacks. A bare number does not count.
    pub(super) fn count_missing_from(self, other: Self) -> f32 {
        (self.0 & !other.0 & !NUMBER).count_ones() as f32
    }
}

#[test]
fn two_wordings_of_one_kind_of_value_share_it() {
    let kinds = |text| ValueKinds::of(text, &terms(text));
    assert_eq!(kinds("It costs $9.").count_shared(kinds("涨到十二元")), 1.0);
    assert_eq!(kinds("On Mondays").count_shared(kinds("改到周四")), 1.0);
    assert_eq!(kinds("On Mondays").count_shared(kinds("It is 9%")), 0.0);
    assert!(kinds("twelve").has_number() && !kinds("Monday").has_number());
}
