//! What each release has stored opens whole. A new release adds a folder to `tests/formats`, and none is ever changed.

use std::io::Read;
use std::path::Path;

use serde_json::Value;

use crate::support::{Home, text};

/// Fields may be added; none may go or change.
fn holds(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => expected
            .iter()
            .all(|(name, value)| found.get(name).is_some_and(|found| holds(found, value))),
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| holds(a, b))
        }
        _ => found == expected,
    }
}

#[test]
fn every_releases_database_and_bundle_open_whole() {
    let releases: Vec<_> = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("formats")
        .read_dir()
        .unwrap()
        .map(|folder| folder.unwrap().path())
        .collect();
    assert!(!releases.is_empty());
    for release in releases {
        let (home, backup, mut database) =
            (Home::new(), release.join("memory.sqlite3.gz"), Vec::new());
        flate2::read::GzDecoder::new(std::fs::File::open(&backup).unwrap())
            .read_to_end(&mut database)
            .unwrap();
        home.write(".tomc/memory.sqlite3", database);
        let restored = Home::new();
        restored.out(&["restore", backup.to_str().unwrap()]);
        let expected: Value =
            serde_json::from_slice(&std::fs::read(release.join("expected.json")).unwrap()).unwrap();
        for (home, check) in [&home, &restored].into_iter().flat_map(|home| {
            expected["checks"]
                .as_array()
                .unwrap()
                .iter()
                .map(move |check| (home, check))
        }) {
            let command: Vec<&str> = check["command"]
                .as_array()
                .unwrap()
                .iter()
                .map(text)
                .collect();
            let mut found =
                home.json_in("", &[("TOMC_KEY", text(&expected["key"]))], &command)["data"].take();
            if command[0] == "export" {
                found = serde_json::from_str(text(&found["text"])).unwrap();
            }
            assert!(
                holds(&found, &check["data"]),
                "{}, {command:?}: {found:#}",
                release.display()
            );
        }
        let home = Home::new();
        home.out(&[
            "contexts",
            "import",
            release.join("bundle.zip").to_str().unwrap(),
        ]);
        let id = home.data(&["contexts"])["contexts"][0]["id"].take();
        assert_eq!(
            home.out(&["contexts", "show", text(&id)]),
            text(&expected["bundle"])
        );
    }
}

#[test]
fn a_secret_in_a_snapshot_of_the_first_release_is_gone_after_the_upgrade() {
    let home = Home::new();
    let release = Path::new(env!("CARGO_MANIFEST_DIR")).join("formats/0.1.0/memory.sqlite3.gz");
    let mut database = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(release).unwrap())
        .read_to_end(&mut database)
        .unwrap();
    home.write(".tomc/memory.sqlite3", database);
    let leak =
        "UPDATE snapshot SET title = ?1, task = ?1, text = 'Lunch is at noon.' || char(10) || ?1,
        stored_at = unixepoch() * 1000 WHERE NOT is_sealed RETURNING id";
    let id: String = home
        .sql()
        .query_row(leak, ["The password is Quokkamarker"], |row| row.get(0))
        .unwrap();
    let shown = home.out(&["contexts", "show", &id]);
    assert!(
        shown.contains("at noon") && shown.contains("[REDACTED]"),
        "{shown}"
    );
    home.out(&["contexts", "export", &id, "bundle"]);
    assert_eq!(home.files_holding("Quokkamarker"), [] as [&Path; 0]);
}
