//! Random text for names that must not clash.

/// Up to 32 hex digits.
pub(crate) fn random_hex(digits: usize) -> String {
    let mut random = uuid::Uuid::new_v4().simple().to_string();
    random.truncate(digits);
    random
}
