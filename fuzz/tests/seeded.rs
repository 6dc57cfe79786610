//! A quick, repeatable stand-in for the fuzzer: each seed, and seeded damage to it.

use std::path::Path;

use fastrand::Rng;

const ROUNDS: usize = 150;

#[test]
fn seeds_and_damaged_copies_of_them_break_nothing() {
    type Target = fn(&[u8]);
    let targets: [(&str, Target); 5] = [
        ("history", tomc_fuzz::history),
        ("facts", tomc_fuzz::facts),
        ("transcripts", tomc_fuzz::transcripts),
        ("imports", tomc_fuzz::imports),
        ("bundles", tomc_fuzz::bundles),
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
                let mut bytes = seed.clone();
                for _ in 0..random.usize(1..4) {
                    let [from, to] =
                        [seed.len(), bytes.len()].map(|length| random.usize(..=length));
                    let [taken, dropped] = [random.usize(..12), random.usize(..12)];
                    bytes.splice(
                        to..(to + dropped).min(bytes.len()),
                        seed[from..].iter().take(taken).copied(),
                    );
                }
                target(&bytes);
            }
        }
    }
}
