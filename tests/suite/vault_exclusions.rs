//! What the user has excluded stays out of the index, and what is only out of reach stays in.

use std::fs;

use serde_json::json;

use crate::support::{Home, text};

fn exclude(home: &Home, folder: &str, filters: &[&str]) {
    home.write(
        &format!("{folder}/.obsidian/app.json"),
        json!({"userIgnoreFilters": filters}).to_string(),
    );
}

fn vault_of(paths: &[&str]) -> Home {
    let home = Home::new();
    paths
        .iter()
        .for_each(|path| home.write(&format!("v/{path}"), "The clinic."));
    home.out(&["vault", "add", "v"]);
    home
}

fn pages_found(home: &Home, name: &str) -> Vec<String> {
    let found = home.data(&["search", "clinic", "--name", name]);
    let mut paths: Vec<_> = found["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|hit| text(&hit["file"]).to_owned())
        .collect();
    paths.sort();
    paths
}

#[test]
fn a_page_leaves_the_index_when_obsidian_excludes_it_and_links_to_it_stay_whole() {
    let home = vault_of(&[
        "a.PRIVATE.md",
        "diary/a.md",
        "diary/shared/a.md",
        "Sante\u{301}/a.md",
        "open.md",
    ]);
    assert_eq!(pages_found(&home, "v").len(), 5);
    exclude(
        &home,
        "v",
        &[r"/\.private\.md$/", r"/^diary\/(?!shared)/", " santé/ ", ""],
    );
    home.write("v/links.md", "[[a.private]]");
    assert_eq!(pages_found(&home, "v"), ["diary/shared/a.md", "open.md"]);
    home.fails(
        &["read", "diary/a.md", "--name", "v"],
        "not_found",
        "no such page",
    );
    assert!(!home.out(&["review", "v"]).contains("links.md"));
}

#[test]
fn exclusions_that_cannot_be_read_withhold_every_page_until_they_are_corrected() {
    let home = vault_of(&["private.md", "open.md"]);
    for settings in [
        r#"{"userIgnoreFilters": ["/(private/"]}"#,
        r#"{"userIgnoreFilters": ["private.md","#,
    ] {
        home.write("v/.obsidian/app.json", settings);
        assert!(pages_found(&home, "v").is_empty());
        assert!(
            text(&home.data(&["search", "clinic", "--name", "v"])["summary"])
                .contains("excluded files")
        );
        assert!(home.out(&["review", "v"]).contains(".obsidian/app.json"));
        home.fails(
            &["remember", "v", "New."],
            "file_unusable",
            "excluded files",
        );
    }
    exclude(&home, "v", &["/private/"]);
    assert_eq!(pages_found(&home, "v"), ["open.md"]);
    assert_eq!(home.out(&["review", "v"]), "");
}

#[test]
fn the_exclusions_of_a_vault_within_or_around_the_folder_hold() {
    let home = vault_of(&["work/team/pay.md", "work/team/open.md", "team/pay.md"]);
    exclude(&home, "v/work", &["team/pay"]);
    assert_eq!(
        pages_found(&home, "v"),
        ["team/pay.md", "work/team/open.md"]
    );
    home.out(&["vault", "add", "v/work/team"]);
    assert_eq!(pages_found(&home, "team"), ["open.md"]);
}

#[test]
fn an_ignore_file_holds_as_windows_saves_it() {
    let home = vault_of(&["private/a.md", "open.md"]);
    let rules = "\u{feff}private/\r\n";
    for bytes in [
        rules.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        rules.as_bytes().to_vec(),
    ] {
        home.write("v/.tomcignore", bytes);
        assert_eq!(pages_found(&home, "v"), ["open.md"]);
    }
}

#[test]
fn a_mount_point_with_only_litter_is_offline_but_an_emptied_vault_is_not() {
    let home = vault_of(&["a.md"]);
    fs::rename(home.path("v"), home.path("away")).unwrap();
    for litter in [
        ".DS_Store",
        "._a",
        "Thumbs.db",
        "Desktop.ini",
        "lost+found/12",
        ".Trashes/1/a.md",
        "$Recycle.Bin/b.md",
    ] {
        home.write(&format!("v/{litter}"), "Litter");
    }
    assert_eq!(pages_found(&home, "v"), ["a.md"]);
    home.fails(
        &["remember", "v", "New."],
        "file_unusable",
        "cannot be reached",
    );
    assert!(!home.path("v/Knowledge Base").exists());

    exclude(&home, "v", &[]);
    assert!(pages_found(&home, "v").is_empty());
}
