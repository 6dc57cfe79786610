//! The notebook `personal`, which holds what is true in every project.

use crate::support::{Home, text};

fn with_personal_and_shop() -> Home {
    let home = Home::new();
    home.repository("shop");
    for note in [
        &["personal", "I am colour-blind."][..],
        &["personal", "Never use emoji in commit messages."],
        &["personal", "My editor is Helix."],
        &["personal", "I indent with tabs.", "--key", "indentation"],
        &["shop", "Two spaces here.", "--key", "indentation"],
        &["shop", "The shop sells to businesses."],
    ] {
        let saved = home.json_in("shop", &[], &[&["remember"], note].concat());
        assert_eq!(saved["success"], true);
    }
    for (name, entry) in [("personal", "0"), ("personal", "3"), ("shop", "1")] {
        home.out(&["revise", entry, "pin", "--name", name]);
    }
    home
}

#[test]
fn pins_are_given_at_every_level_but_off_and_rules_and_matches_from_balanced() {
    let home = with_personal_and_shop();
    let light = home.offer_at_start("shop");
    assert!(
        light.contains("personal #0") && light.contains("sells to businesses"),
        "{light}"
    );
    assert!(!light.contains("emoji") && !light.contains("tabs"));
    assert!(
        !home
            .offer_for("shop", "Which editor is mine?")
            .contains("Helix")
    );
    // A folder that is no project gets them too, and there nothing overrules them.
    assert!(home.offer_at_start("").contains("tabs"));

    home.out(&["settings", "--prominence", "balanced"]);
    let balanced = home.offer_at_start("shop");
    assert!(
        balanced.contains("emoji") && !balanced.contains("Helix"),
        "{balanced}"
    );
    assert_eq!(balanced.matches("sells to businesses").count(), 1);
    assert!(
        home.offer_for("shop", "Which editor is mine?")
            .contains("Helix")
    );

    home.out(&["settings", "--prominence", "off"]);
    assert!(!home.offer_at_start("shop").contains('#'));
}

#[test]
fn a_search_includes_it_with_its_label_and_the_project_wins() {
    let home = with_personal_and_shop();
    let first =
        |folder, query| home.json_in(folder, &[], &["search", query])["data"]["results"][0].take();
    assert_eq!(first("shop", "editor")["notebook"], "personal");
    assert_eq!(first("", "editor")["notebook"], "personal");
    let overruling = first("shop", "tabs");
    assert_eq!(overruling["text"], "Two spaces here.");
    assert!(overruling["notebook"].is_null());
    assert_eq!(home.out(&["search", "editor", "--name", "shop"]), "");
}

#[test]
fn a_notebook_that_only_has_the_name_is_not_offered_until_its_owner_agrees() {
    let home = Home::new();
    home.repository("personal");
    let saved = home.json_in(
        "personal",
        &[],
        &["remember", "This is one project's note."],
    );
    assert!(text(&saved["data"]["name"]).ends_with("/personal"));

    home.out(&["remember", "diary", "My therapist is Dr Okafor."]);
    home.out(&["revise", "0", "pin", "--name", "diary"]);
    let renamed = home.data(&["notebook", "rename", "diary", "Personal"]);
    assert!(text(&renamed["summary"]).contains("tomc notebook personal on"));
    home.out(&["remember", "personal", "Writing to it is no agreement."]);
    let is_offered = || {
        let found = home
            .json_in("personal", &[], &["search", "therapist"])
            .to_string();
        [found, home.offer_at_start("personal")].map(|reply| reply.contains("Okafor"))
    };
    assert_eq!(is_offered(), [false, false]);
    home.out(&["notebook", "personal", "on"]);
    assert_eq!(is_offered(), [true, true]);
    home.out(&["notebook", "personal", "off"]);
    assert_eq!(is_offered(), [false, false]);
}

#[test]
fn a_note_whose_key_is_refused_makes_no_notebook() {
    let home = Home::new();
    let refused = home.run(&["remember", "personal", "I am tall.", "--key", "12"]);
    assert!(!refused.status.success());
    assert_eq!(home.data(&["status"])["notebooks"], 0);
}
