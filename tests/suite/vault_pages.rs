//! What is read from a vault's pages, and what a review makes of them.

use serde_json::json;

use crate::support::{Home, text};
use crate::vaults::{adopted, files_found};

#[test]
fn a_review_lists_each_kind_of_concern_until_it_is_put_aside() {
    let home = adopted();
    let pages = [
        ("a", "---\nsupersedes: '[[Mira]]'\n---\nretries = 3"),
        ("b", "retries = 5"),
        (
            "2020-01-01 diary",
            "The heron nests by the old mill pond each spring.",
        ),
        ("copy", "The heron nests by the old mill pond each spring!"),
        ("raw", "---\ntype: source\n---\nUnread."),
    ];
    pages
        .iter()
        .for_each(|(name, text)| home.write(&format!("v/{name}.md"), text));
    let kinds = |name: &str| {
        home.data(&["review", name])["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| text(&item["kind"]).to_owned())
            .collect::<Vec<_>>()
    };
    let listed = kinds("v");
    assert!(
        [
            "unreadable",
            "broken_supersession",
            "conflict",
            "broken_link",
            "near_duplicate",
            "uncited_source",
            "stale"
        ]
        .iter()
        .all(|kind| listed.contains(&kind.to_string())),
        "{listed:?}"
    );
    let ids = [0, 1].map(|at| text(&home.data(&["review"])["items"][at]["id"]).to_owned());
    home.out(&["review", "--dismiss", &ids[0]]);
    home.out(&["review", "v", "--snooze", &ids[1]]);
    assert_eq!(kinds("v"), listed[2..]);
    home.sql()
        .execute("UPDATE dismissal SET until = until - 31 * 86400000", [])
        .unwrap();
    assert_eq!(kinds("v"), listed[1..]);

    home.import(
        "n",
        [
            "port = 1",
            "Not sure the port is right, see [[ports]]",
            "Lunch is at the old mill",
            "Lunch is at the old mill.",
        ],
    );
    home.out(&["remember", "n", "Maybe the port changed to 2"]);
    assert!(kinds("n").ends_with(&["broken_link".to_owned(), "near_duplicate".to_owned()]));
}

#[test]
fn properties_bare_headings_and_text_above_a_rule_are_found() {
    let home = adopted();
    home.write(
        "v/odd.md",
        format!(
            "---\nowner: Zelda\n---\n# Odd\n\n## Aardvark\n\n## Next\n\n{} ocelot\n---\nEnd.\n",
            "word ".repeat(40)
        ),
    );
    ["Zelda", "aardvark", "ocelot"]
        .iter()
        .for_each(|word| assert_eq!(files_found(&home, word), ["odd.md"], "{word}"));
}

#[test]
fn a_page_is_read_with_its_properties_and_casts_no_doubt_on_itself_or_its_neighbours() {
    let home = Home::new();
    home.write(
        "v/Mira.md",
        "---\ndate: 2026-01-05\n---\nMaintains the shop API.",
    );
    home.write(
        "v/move.md",
        "---\ndate: 2026-02-05\nsummary: Moved the shop API to FastAPI.\nowner: Mira\n---\n## Decided\n\n- Use FastAPI\n\n## Open\n\n- Port the admin routes\n",
    );
    home.out(&["vault", "add", "v"]);
    let found = home.out(&["search", "shop API", "--name", "v"]);
    assert!(
        found.contains("Maintains")
            && found.contains("Moved")
            && !found.contains("may have changed"),
        "{found}"
    );
    assert!(
        home.out(&["read", "move", "--name", "v"])
            .contains("summary: Moved the shop API to FastAPI.; owner: Mira")
    );
}

#[test]
fn each_page_has_a_status_of_its_own() {
    let home = Home::new();
    home.write("v/A.md", "# A\nStatus: done\nOwner: Alice\n");
    home.write("v/B.md", "# B\nStatus: draft\nOwner: Bob\n");
    home.out(&["vault", "add", "v"]);
    let found = home.out(&["search", "owner", "--name", "v"]);
    assert!(
        found.contains("Alice") && found.contains("Bob") && !found.contains("changed"),
        "{found}"
    );
    assert_eq!(home.out(&["review", "v"]), "");
}

#[test]
fn properties_are_read_as_they_were_typed() {
    let home = Home::new();
    home.write(
        "v/a.md",
        "---\ntitle: No\ncountry: NO\nversion: 1.10\nzip: 01234\ntags: [on, y]\npinned: yes\n---\nFjords.",
    );
    home.out(&["vault", "add", "v"]);
    let read = home.data(&["read", "a.md", "--name", "v"]);
    assert_eq!(read["page"]["title"], "No");
    assert_eq!(
        read["page"]["properties"],
        json!(["country: NO", "version: 1.10", "zip: 01234"])
    );
    assert_eq!(read["entry"]["tags"], json!(["on", "y"]));
    assert_eq!(read["entry"]["pinned"], true);
}
