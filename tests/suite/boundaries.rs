//! The crates keep to the table in docs/architecture.md.

use std::path::{Path, PathBuf};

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
const PARTS: [(&str, Names, &[Names]); 12] = [
    ("crates/messages", &[], &[&DOORS, &OUTSIDE]),
    ("crates/system", &[], &[&DOORS, &["rusqlite", "ureq"]]),
    (
        "crates/atomic",
        &["system"],
        &[&DOORS, &["rusqlite", "ureq"]],
    ),
    (
        "crates/engine",
        &["messages"],
        &[&DOORS, &OUTSIDE, &["rusqlite", "ureq"]],
    ),
    (
        "crates/meaning",
        &["atomic", "messages"],
        &[&DOORS, &["rusqlite"]],
    ),
    (
        "crates/media",
        &["meaning", "system"],
        &[&DOORS, &["rusqlite", "ureq"]],
    ),
    (
        "crates/store",
        &["atomic", "engine", "messages", "system"],
        &[&DOORS, &["ureq", "Timestamp::now"]],
    ),
    (
        "crates/files",
        &["atomic", "engine", "messages", "system"],
        &[&DOORS, &["ureq", "TcpStream"]],
    ),
    (
        "crates/ops",
        &["engine", "files", "meaning", "messages", "store", "system"],
        &[
            &DOORS,
            &["rusqlite", "ureq", "Timestamp::now", "TimeZone::system"],
        ],
    ),
    (
        "crates/tomc",
        &["messages", "ops", "system"],
        &[&["rusqlite", "ureq", "tauri", "gtk"]],
    ),
    (
        "src-tauri",
        &["messages", "ops", "system"],
        &[&["rusqlite", "ureq"]],
    ),
    (
        "crates/bench",
        &["engine", "files", "meaning"],
        &[&["rusqlite"]],
    ),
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
        for file in rust_files_under(&root.join(part).join("src"))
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

#[test]
fn a_folder_of_the_operations_imports_only_those_declared_before_it() {
    check_order_of_folders("ops");
}

#[test]
fn a_folder_of_the_engine_imports_only_those_declared_before_it() {
    check_order_of_folders("engine");
}

/// A name that `lib.rs` exports would hide the folder that it comes from, and with it a cycle.
#[test]
fn the_engine_imports_each_name_by_its_folder() {
    let source = source_of("engine");
    let folders = folders_in_order(&source);
    for folder in &folders {
        for file in files_of(&source, folder) {
            let code = std::fs::read_to_string(&file).unwrap();
            let lines = code.lines().filter(|line| !line.trim().starts_with("//"));
            for path in lines.flat_map(|line| line.split("crate::").skip(1)) {
                let first = path.split("::").next().unwrap();
                assert!(
                    folders.iter().any(|folder| folder == first),
                    "{}: crate::{path}",
                    file.display()
                );
            }
        }
    }
}

fn check_order_of_folders(crate_name: &str) {
    let source = source_of(crate_name);
    let folders = folders_in_order(&source);
    assert_eq!(folders.len() + 1, source.read_dir().unwrap().count());
    for (rank, folder) in folders.iter().enumerate() {
        for file in files_of(&source, folder) {
            let code = std::fs::read_to_string(&file).unwrap();
            let later = folders[rank + 1..]
                .iter()
                .find(|later| code.contains(&format!("crate::{later}::")));
            assert_eq!(later, None, "{}", file.display());
        }
    }
}

fn source_of(crate_name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../crates/{crate_name}/src"))
}

/// The modules of a crate, in the order in which its `lib.rs` declares them.
fn folders_in_order(source: &Path) -> Vec<String> {
    let lib = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    lib.lines()
        .filter_map(|line| {
            line.trim_start_matches("pub ")
                .strip_prefix("mod ")?
                .strip_suffix(';')
        })
        .map(str::to_owned)
        .collect()
}

/// The files of a module, which is a folder or a single file.
fn files_of(source: &Path, module: &str) -> Vec<PathBuf> {
    let file = source.join(format!("{module}.rs"));
    if file.exists() {
        vec![file]
    } else {
        rust_files_under(&source.join(module))
    }
}

fn rust_files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = files_under(folder);
    files.retain(|file| file.extension().is_some_and(|ending| ending == "rs"));
    files
}
