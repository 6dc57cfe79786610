//! The crates keep to the table in docs/architecture.md.

use std::path::Path;

use crate::support::files_under;

type Names = &'static [&'static str];

const DOORS: [&str; 6] = ["rmcp", "clap", "axum", "tokio", "tauri", "println!"];
const OUTSIDE: [&str; 7] = [
    "std::fs",
    "std::env",
    "std::net",
    "std::process",
    "::now()",
    "TimeZone::system",
    "async ",
];

/// Each part, the crates of ours that it may use, and what may stand in neither its manifest nor its code.
const PARTS: [(&str, Names, &[Names]); 8] = [
    (
        "crates/engine",
        &[],
        &[&DOORS, &OUTSIDE, &["rusqlite", "ureq"]],
    ),
    ("crates/meaning", &[], &[&DOORS, &["rusqlite"]]),
    (
        "crates/store",
        &["engine"],
        &[&DOORS, &["ureq", "Timestamp::now"]],
    ),
    (
        "crates/files",
        &["engine"],
        &[&DOORS, &["ureq", "TcpStream"]],
    ),
    (
        "crates/ops",
        &["engine", "files", "meaning", "store"],
        &[
            &DOORS,
            &["rusqlite", "ureq", "Timestamp::now", "TimeZone::system"],
        ],
    ),
    (
        "crates/tomc",
        &["ops"],
        &[&["rusqlite", "ureq", "tauri", "gtk"]],
    ),
    ("src-tauri", &["ops"], &[&["rusqlite", "ureq"]]),
    ("crates/bench", &["engine"], &[&["rusqlite"]]),
];

#[test]
fn each_part_uses_only_what_it_may() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    assert_eq!(
        root.join("crates").read_dir().unwrap().count(),
        PARTS.len() - 1
    );
    for (part, allowed, barred) in PARTS {
        let manifest = std::fs::read_to_string(root.join(part).join("Cargo.toml")).unwrap();
        let used: Vec<&str> = manifest
            .lines()
            .filter_map(|line| line.strip_prefix("tomc-")?.split(['.', ' ']).next())
            .collect();
        assert_eq!(used, allowed, "{part}");
        for file in files_under(&root.join(part).join("src"))
            .into_iter()
            .chain([root.join(part).join("Cargo.toml")])
        {
            let code = std::fs::read_to_string(&file).unwrap();
            let found: Vec<_> = barred
                .concat()
                .into_iter()
                .filter(|word| code.contains(word))
                .collect();
            assert!(found.is_empty(), "{}: {found:?}", file.display());
        }
    }
    let mut window = files_under(&root.join("ui/src"));
    window.retain(|file| {
        std::fs::read_to_string(file)
            .unwrap()
            .contains("@tauri-apps")
    });
    assert_eq!(window, [root.join("ui/src/backend.ts")]);
}

/// The folders of the operations, in the order in which `lib.rs` declares them.
#[test]
fn a_folder_of_the_operations_imports_only_those_declared_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/ops/src");
    let lib = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    let folders: Vec<&str> = lib
        .lines()
        .filter_map(|line| {
            line.trim_start_matches("pub ")
                .strip_prefix("mod ")?
                .strip_suffix(';')
        })
        .collect();
    assert_eq!(folders.len() + 1, source.read_dir().unwrap().count());
    for (rank, folder) in folders.iter().enumerate() {
        for file in files_under(&source.join(folder)) {
            let code = std::fs::read_to_string(&file).unwrap();
            let later = folders[rank + 1..]
                .iter()
                .find(|later| code.contains(&format!("crate::{later}::")));
            assert_eq!(later, None, "{}", file.display());
        }
    }
}
