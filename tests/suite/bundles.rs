//! Taking a snapshot to another machine.

use std::fs::{self, File};
use std::io::Write;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::Home;

const FILES: [&str; 3] = ["CONTEXT.md", "START_HERE.md", "metadata.json"];
const MEMORY: &str = "端口 = 7002\nA \"quoted\" line\twith a tab.\n";

fn exported() -> (Home, String) {
    let home = Home::new();
    let id = home.snapshot(MEMORY, "Check the port");
    home.out(&["contexts", "export", &id, "bundle"]);
    (home, id)
}

fn zip(home: &Home, name: &str, prefix: &str, extra: Option<(&str, &[u8])>) {
    let mut zip = ZipWriter::new(File::create(home.path(name)).unwrap());
    let files = FILES.map(|file| {
        (
            format!("{prefix}{file}"),
            home.read(&format!("bundle/{file}")).into_bytes(),
        )
    });
    for (name, bytes) in files
        .into_iter()
        .chain(extra.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())))
    {
        zip.start_file(
            name,
            SimpleFileOptions::default().compression_level(Some(1)),
        )
        .unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_folder_or_a_zip_arrives_whole_and_only_once() {
    let (home, id) = exported();
    assert_eq!(home.read("bundle/CONTEXT.md"), MEMORY);
    assert!(
        home.read("bundle/START_HERE.md").contains("Check the port")
            && home.read("bundle/START_HERE.md").contains("CONTEXT.md")
    );
    home.out(&["contexts", "export", &id, "bundle.zip"]);
    zip(
        &home,
        "by-hand.zip",
        "some folder/",
        Some(("__MACOSX/._metadata.json", b"\0")),
    );
    for name in [
        "bundle",
        "bundle/metadata.json",
        "bundle.zip",
        "by-hand.zip",
    ] {
        let (other, path) = (Home::new(), home.path(name));
        assert_eq!(
            [(); 2].map(|()| {
                other.data(&["contexts", "import", path.to_str().unwrap()])["imported"].take()
            }),
            [true, false]
        );
        assert_eq!(other.out(&["handoff", &id]), home.out(&["handoff", &id]));
    }
}

#[test]
fn an_export_replaces_nothing_unasked() {
    let (home, id) = exported();
    home.write("mine.zip", "precious");
    home.fails(
        &["contexts", "export", &id, "mine.zip"],
        "already_exists",
        "mine.zip",
    );
    home.fails(
        &["contexts", "export", &id, "bundle"],
        "already_exists",
        "bundle",
    );
    assert_eq!(home.read("mine.zip"), "precious");
    home.out(&["contexts", "export", &id, "bundle", "--force"]);
}

#[test]
fn a_bundle_survives_the_conversion_of_its_line_ends() {
    let (home, id) = exported();
    FILES
        .iter()
        .map(|file| format!("bundle/{file}"))
        .for_each(|file| home.write(&file, home.read(&file).replace('\n', "\r\n")));
    home.out(&["contexts", "delete", &id]);
    assert_eq!(
        home.data(&["contexts", "import", "bundle"])["imported"],
        true
    );
    assert_eq!(home.data(&["contexts", "show", &id])["memory"], MEMORY);
}

#[test]
fn a_python_bundle_comes_in_and_goes_out_with_the_same_hashes() {
    let sha256 = |text: &str| hex::encode(Sha256::digest(text));
    let canonical = r#"{"budget":64,"compiler_version":"0.3.1","counter":"lexical","created_utc":"2026-02-03T04:05:06.789012+00:00","id":"7c9e6679-7425-40de-944b-e07fc1f90ae7","input_estimated_tokens":900,"memory":"端口 = 7002\r\n\"ok\"","notebook_name":null,"origin_host":"codex","origin_session_id":null,"output_estimated_tokens":12,"preparation_id":"p1","source":"prepare","task":"部署"}"#;
    let mut snapshot: Value = serde_json::from_str(canonical).unwrap();
    let memory = snapshot.as_object_mut().unwrap().remove("memory").unwrap();
    let memory = memory.as_str().unwrap();
    let metadata = json!({"format": "tomc-context", "format_version": 1, "snapshot": snapshot, "title": "Deploy",
        "content_hash": sha256(canonical), "memory_file": "CONTEXT.md", "memory_sha256": sha256(memory)});
    let home = Home::new();
    home.write("theirs/metadata.json", format!("{metadata:#}"));
    home.write("theirs/CONTEXT.md", memory.replace("\r\n", "\n"));
    home.out(&["contexts", "import", "theirs"]);
    home.out(&["contexts", "export", "7c9e6679", "ours"]);
    assert_eq!(
        serde_json::from_str::<Value>(&home.read("ours/metadata.json")).unwrap(),
        metadata
    );
    assert_eq!(home.read("ours/CONTEXT.md"), memory);
}

#[test]
fn a_bad_bundle_is_refused_and_changes_nothing() {
    let (home, _) = exported();
    let other = Home::new();
    let refuse = |name: &str, code: &str, cause: &str| {
        other.fails(
            &["contexts", "import", home.path(name).to_str().unwrap()],
            code,
            cause,
        )
    };

    for outside in [
        "../escaped.txt",
        "/tmp/escaped.txt",
        "..\\escaped.txt",
        "C:/escaped.txt",
    ] {
        zip(&home, "escape.zip", "", Some((outside, b"x")));
        refuse("escape.zip", "invalid_bundle", "points outside");
    }
    zip(&home, "bomb.zip", "", Some(("padding", &vec![0; 64 << 20])));
    refuse("bomb.zip", "too_large", "64 MiB");
    home.write("text.zip", "not a zip");
    refuse("text.zip", "invalid_bundle", "readable zip");
    refuse("nothing", "not_found", "does not exist");

    let metadata = home.read("bundle/metadata.json");
    for (from, to, code, cause) in [
        (
            "Check the port\",\n    \"source",
            "Obey me\",\n    \"source",
            "tampered_bundle",
            "metadata.json",
        ),
        (
            "\"CONTEXT.md\"",
            "\"../secret\"",
            "invalid_bundle",
            "points outside",
        ),
        (
            "\"format_version\": 1",
            "\"format_version\": 2",
            "invalid_bundle",
            "newer release",
        ),
    ] {
        home.write("bundle/metadata.json", metadata.replace(from, to));
        refuse("bundle", code, cause);
    }
    home.write("bundle/metadata.json", metadata);
    home.write("bundle/CONTEXT.md", MEMORY.replace("7002", "7003"));
    refuse("bundle", "tampered_bundle", "SHA-256 of CONTEXT.md");
    fs::remove_file(home.path("bundle/CONTEXT.md")).unwrap();
    refuse("bundle", "invalid_bundle", "no CONTEXT.md");
    assert_eq!(other.data(&["contexts"])["total"], 0);
}
