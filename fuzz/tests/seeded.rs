//! A quick, repeatable stand-in for the fuzzer: each seed, and seeded damage to it.

use std::path::Path;

use fastrand::Rng;

/// Each seed is damaged in this many ways, which keeps the test to a few seconds.
const ROUNDS: usize = 150;
/// One edit inserts and removes fewer bytes than this, so that most copies still parse.
const MAX_EDIT_BYTES: usize = 12;

/// Returns a copy of `seed` in which a few stretches are replaced by other stretches of it.
fn damaged(seed: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..random.usize(1..4) {
        let from = random.usize(..=seed.len());
        let to = random.usize(..=bytes.len());
        let inserted = seed[from..].iter().take(random.usize(..MAX_EDIT_BYTES));
        let removed_end = (to + random.usize(..MAX_EDIT_BYTES)).min(bytes.len());
        bytes.splice(to..removed_end, inserted.copied());
    }
    bytes
}

#[test]
fn seeds_and_damaged_copies_of_them_break_nothing() {
    type Target = fn(&[u8]);
    let targets: [(&str, Target); 7] = [
        ("history", tomc_fuzz::history),
        ("facts", tomc_fuzz::facts),
        ("transcripts", tomc_fuzz::transcripts),
        ("imports", tomc_fuzz::imports),
        ("bundles", tomc_fuzz::bundles),
        ("vaults", tomc_fuzz::vaults),
        ("shares", tomc_fuzz::shares),
    ];
    for (name, target) in targets {
        let files: Vec<_> = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("seeds")
            .join(name)
            .read_dir()
            .unwrap()
            .flatten()
            .collect();
        assert!(!files.is_empty(), "{name}");
        for seed in files.iter().map(|file| std::fs::read(file.path()).unwrap()) {
            target(&seed);
            let mut random = Rng::with_seed(seed.len() as u64);
            for _ in 0..ROUNDS {
                target(&damaged(&seed, &mut random));
            }
        }
    }
}
