//! Saying that one note replaces others.

use serde_json::json;

use crate::support::{Home, Server, ids, text};

const OLD: &str = "Lunch comes from the bakery.";
const NEW: &str = "Everybody brings a sandwich.";

fn home_with_old_note() -> Home {
    let home = Home::new();
    home.out(&["remember", "n", OLD]);
    home
}

#[test]
fn a_replaced_note_is_old_at_every_door_and_after_an_export() {
    let home = home_with_old_note();
    home.out(&["revise", "0", "pin", "--name", "n"]);
    let saved = home.data(&["remember", "n", NEW, "--replaces", "0"]);
    assert_eq!(saved["replaced"], json!([0]));
    home.write("n.json", text(&home.data(&["export", "n"])["text"]));
    home.out(&["import", "n.json", "--name", "copy"]);

    for name in ["n", "copy"] {
        let found = home.data(&["search", "bakery", "--name", name]);
        assert_eq!(ids(&found), [1, 0]);
        assert_eq!(found["results"][0]["pinned"], true);
        assert_eq!(found["results"][1]["status"], "superseded");
        let recalled = home.out(&["recall", name, "--task", "lunch"]);
        assert!(recalled.contains(NEW) && !recalled.contains(OLD));
        assert!(home.out(&["wake", name]).contains("(old: replaced by #1)"));

        // The older note is no earlier wording of the newer, so it is not deleted with it.
        home.out(&["forget-entry", "1", "--yes", "--name", name]);
        let found = home.data(&["search", "bakery", "--name", name]);
        assert_eq!(found["results"][0]["status"], "superseded");
    }
}

#[test]
fn repeating_a_call_with_replaces_adds_no_copy() {
    for notes_in_between in [0, 2] {
        let home = home_with_old_note();
        let mut server = Server::start(&home, "test");
        server.call("remember_memory", json!({"name": "n", "content": NEW}));
        for number in 0..notes_in_between {
            home.out(&["remember", "n", &format!("Desk {number} wobbles.")]);
        }
        for _ in 0..2 {
            let again = json!({"name": "n", "content": NEW, "replaces": [0]});
            assert_eq!(server.call("remember_memory", again)["id"], 1);
        }
        assert_eq!(ids(&home.data(&["search", "sandwich", "--name", "n"])), [1]);
        let old = home.data(&["read", "0", "--name", "n"]);
        assert_eq!(old["entry"]["replaced_by"], 1);
    }
}

#[test]
fn a_note_that_is_saved_again_with_replaces_gets_the_new_labels() {
    let home = home_with_old_note();
    home.out(&["remember", "n", NEW]);
    home.out(&["remember", "n", NEW, "--replaces", "0", "--tags", "private"]);
    let tagged = home.data(&["search", "--tags", "private", "--name", "n"]);
    assert_eq!(ids(&tagged), [1]);
}

#[test]
fn a_wrong_number_saves_nothing() {
    let home = home_with_old_note();
    let with = |numbers| ["remember", "n", NEW, "--replaces", numbers];
    home.fails(&with("0,9"), "not_found", "no entry");
    home.fails(&with("1"), "invalid_argument", "replace itself");
    assert_eq!(ids(&home.data(&["search", "--name", "n"])), [0]);

    home.out(&with("0"));
    let late = ["remember", "n", "Soup.", "--replaces", "0"];
    home.fails(&late, "invalid_argument", "already been replaced by #1");
    let circle = ["revise", "0", "--replaces", "1", "--name", "n"];
    home.fails(&circle, "invalid_argument", "replaced by #1");

    home.write("pages/a.md", "# A\n\nText.\n");
    home.out(&["vault", "add", "pages", "--name", "v"]);
    let in_vault = ["remember", "v", NEW, "--replaces", "0"];
    home.fails(&in_vault, "invalid_argument", "vault's page");
}

#[test]
fn a_key_and_the_note_that_replaced_it_go_their_own_ways() {
    let home = Home::new();
    home.out(&["remember", "n", OLD, "--key", "lunch"]);
    home.out(&["remember", "n", NEW, "--replaces", "0"]);
    home.out(&["remember", "n", "At noon.", "--key", "lunch"]);
    home.out(&["revise", "1", "correct", "Bring a roll.", "--name", "n"]);
    assert_eq!(ids(&home.data(&["search", "--name", "n"])), [3, 2]);

    home.out(&["forget-entry", "lunch", "--yes", "--name", "n"]);
    assert_eq!(ids(&home.data(&["search", "--name", "n"])), [3]);
    assert!(home.files_holding("bakery").is_empty());
}

#[test]
fn the_reply_to_a_save_does_not_quote_a_private_value_that_it_changes() {
    let home = Home::new();
    home.out(&["remember", "n", "salary = 90417", "--tags", "private"]);
    let saved = home.data(&["remember", "n", "salary = 95000"]);
    assert!(!saved.to_string().contains("90417"), "{saved}");
}

fn import_as_copy(home: &Home) {
    home.write("n.json", home.out(&["export", "n"]));
    home.out(&["import", "n.json", "--name", "copy"]);
}

#[test]
fn a_note_that_was_replaced_between_two_imports_is_not_deleted_with_its_successor() {
    let home = home_with_old_note();
    import_as_copy(&home);
    home.out(&["remember", "n", NEW, "--replaces", "0"]);
    import_as_copy(&home);
    let deleted = home.data(&["forget-entry", "1", "--yes", "--name", "copy"]);
    assert_eq!(deleted["entries"], 1);
}

#[test]
fn a_second_import_marks_a_note_as_old_although_its_successor_was_deleted() {
    let home = home_with_old_note();
    import_as_copy(&home);
    home.out(&["remember", "copy", "The desk wobbles."]);
    home.out(&["remember", "n", NEW, "--replaces", "0"]);
    home.out(&["forget-entry", "1", "--yes", "--name", "n"]);
    import_as_copy(&home);
    let old = home.data(&["read", "0", "--name", "copy"]);
    assert_eq!(old["entry"]["status"], "superseded");
    assert_ne!(old["entry"]["replaced_by"], 1);
}
