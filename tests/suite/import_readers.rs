//! An import reads a file as people save it, and reports whatever it does not take.

use serde_json::{Value, json};

use crate::support::{Home, text};

/// The report, and each note as its date and its text.
fn imported(content: &str) -> (Value, Vec<String>) {
    let home = Home::new();
    home.write("file", content);
    let report = home.data(&["import", "file", "--name", "n"]);
    let export: Value = serde_json::from_str(&home.out(&["export", "n"])).unwrap();
    let notes = export["entries"].as_array().unwrap().iter();
    (
        report,
        notes
            .map(|note| format!("{} {}", text(&note["date"]), text(&note["text"])))
            .collect(),
    )
}

#[test]
fn dated_lines_are_read_however_their_dates_are_written() {
    let files = [
        "2026-03-02 Tea\r2026-03-14 Cake",
        "2026-03-02 Tea\n2026/3/14: Cake",
        "2026年3月2日Tea\n2026年3月14日，Cake",
        "03/02/2026 Tea\n03/14/2026 Cake",
        "02/03/2026 Tea\n14/03/2026 Cake",
        "2.3.2026\tTea\n14.3.2026\tCake",
        "March 2, 2026 Tea\n14 Mar 2026 Cake",
        "My diary\n\n- 2026-03-02 Tea\n- 2026-03-14 Cake",
        "## 2026-03-02\nTea\n\n## 2026-03-14\nCake",
        "[2026-03-14] Cake\n[2026-03-02] Tea",
    ];
    for file in files {
        assert_eq!(
            imported(file).1,
            ["2026-03-02 Tea", "2026-03-14 Cake"],
            "{file}"
        );
    }
    let (_, notes) =
        imported("2026-03-02T09:30 Plan:\n- 2026-05-01 launch\n2026-05-01-plan.md has more");
    assert_eq!(
        notes,
        ["2026-03-02 09:30 Plan:\n- 2026-05-01 launch\n2026-05-01-plan.md has more"]
    );
}

#[test]
fn a_date_that_cannot_be_read_is_reported_and_never_replaced() {
    let (report, notes) = imported("2026-03-02 Tea\n2026/13/45 Cake\n31/31/2026 Jam");
    assert!(
        report["skipped"] == 2 && notes == ["2026-03-02 Tea"],
        "{report} {notes:?}"
    );

    let home = Home::new();
    home.write("file", "2026-03-02 Tea\n03/04/2026 Cake");
    home.fails(&["import", "file"], "invalid_argument", "line 2");

    let row = |key: &str, date: &str| json!({"key": key, "content": key, "date": date});
    let rows = [
        row("Tea", "2020/1/2"),
        row("Cake", "2020-02-30"),
        row("Jam", ""),
    ];
    let (report, notes) =
        imported(&json!({"exported_at": "2020-05-06T07:08:09.000Z", "entries": rows}).to_string());
    assert!(
        report["skipped"] == 1 && notes == ["2020-01-02 Tea", "2020-05-06 Jam"],
        "{report} {notes:?}"
    );
}

#[test]
fn a_graph_is_read_as_lines_as_a_list_or_as_the_servers_reply() {
    let entity = json!({"type": "entity", "name": "Mira", "entityType": "person", "observations": ["Likes tea"]});
    let relation = json!({"from": "Mira", "to": "shop", "relationType": "runs"});
    let files = [
        format!("{entity:#}\n{relation:#}"),
        format!("{:#}", json!([entity, relation])),
        json!({"entities": [entity], "relations": [relation]}).to_string(),
    ];
    for file in files {
        let (report, notes) = imported(&file);
        assert!(
            report["added"] == 3 && notes[2].ends_with("Mira -[runs]-> shop"),
            "{file}"
        );
    }
}

#[test]
fn the_stores_and_files_that_an_import_passes_over_are_named() {
    let home = Home::new();
    let store = "version: 1\n  0000000a|decision|queue|Redis|||2026-03-01\n";
    for file in [
        ".toon-memory/memory/data.toon",
        ".toon-memory/memory/secrets.toon",
        ".opencode/memory/data.toon",
    ] {
        home.write(&format!("shop/{file}"), store);
    }
    let remarks = home.out(&["import", "shop", "--name", "n"]);
    assert!(
        remarks.contains("secrets.toon") && remarks.contains(".opencode"),
        "{remarks}"
    );
}

#[test]
fn an_optmem_record_that_an_editor_has_lengthened_is_whole() {
    let long = "word ".repeat(80) + "end";
    assert_eq!(
        imported(&format!("#0 2026-03-02 {long}\n#1 2026-03-03 Tea\n")).1[0],
        format!("2026-03-02 {long}")
    );
}
