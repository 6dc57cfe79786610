//! Links, names, tags and properties mean in a vault what they mean in Obsidian.

use serde_json::{Value, json};

use crate::support::{Home, text};

fn vault_of(pages: &[(&str, &str)]) -> Home {
    let home = Home::new();
    pages
        .iter()
        .for_each(|(path, words)| home.write(&format!("v/{path}"), words));
    home.out(&["vault", "add", "v"]);
    home
}

fn backlinks(home: &Home, page: &str) -> Value {
    home.data(&["read", page, "--name", "v"])["page"]["backlinks"].take()
}

fn pages_with(home: &Home, concern: &str) -> Vec<String> {
    let review = home.data(&["review", "v"]);
    let items = review["items"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|item| item["kind"] == concern);
    items.map(|item| text(&item["entry"]).to_owned()).collect()
}

#[test]
fn a_link_leads_to_one_of_two_namesakes() {
    let home = vault_of(&[
        (
            "finance/the budget.md",
            "---\nAliases: Costs, Outlay\n---\n# Money\nHotels.",
        ),
        ("old/the budget.md", "Trains."),
        ("plans/a.md", "[[../finance/the budget#Hotels|it]]"),
        ("plans/b.md", "[it](/finance/the%20budget.md#Hotels)"),
        (
            "plans/c.md",
            "---\nsee: '[[../finance/The Budget]]'\n---\nAbove.",
        ),
        ("plans/d.md", "[[outlay]]"),
        ("plans/e.md", "[[Money]]"),
        ("finance/f.md", "[[the budget]]"),
        ("finance/g.md", "[it](<./the budget.md>)"),
        ("old/h.md", "[[THE BUDGET#^block]]"),
        (
            "old/rooted.md",
            "[it](/the%20budget.md), not [this](https://example.com/a.md)",
        ),
    ]);
    assert_eq!(
        backlinks(&home, "finance/the budget"),
        json!([
            "finance/f.md",
            "finance/g.md",
            "plans/a.md",
            "plans/b.md",
            "plans/c.md",
            "plans/d.md",
            "plans/e.md"
        ])
    );
    assert_eq!(backlinks(&home, "old/the budget"), json!(["old/h.md"]));
    assert_eq!(pages_with(&home, "broken_link"), ["old/rooted.md"]);
}

#[test]
fn composed_and_decomposed_names_are_one_name() {
    let home = vault_of(&[
        ("Cafe\u{301}.md", "[[Zu\u{308}rich]]"),
        ("Zürich.md", "[[café]]"),
        ("encoded.md", "[it](Caf%C3%A9.md)"),
    ]);
    assert_eq!(backlinks(&home, "Café"), json!(["Zürich.md", "encoded.md"]));
    assert_eq!(
        backlinks(&home, "zu\u{308}rich.md"),
        json!(["Cafe\u{301}.md"])
    );
    assert!(pages_with(&home, "broken_link").is_empty());
}

#[test]
fn a_tag_finds_the_tags_nested_in_it() {
    let home = vault_of(&[
        ("a.md", "---\ntags: [Inbox/later/soon]\n---\nHeron."),
        ("b.md", "Otter #inboxes #bu\u{308}ro/to_do_ #🌱"),
    ]);
    let cases = [
        ("inbox", "a.md"),
        ("inbox/later", "a.md"),
        ("büro", "b.md"),
        ("büro/to_do_", "b.md"),
        ("🌱", "b.md"),
    ];
    for (tag, page) in cases {
        let found = home.data(&["search", "--tags", tag, "--name", "v"])["results"].take();
        assert!(
            found[0]["file"] == page && found[1].is_null(),
            "{tag}: {found}"
        );
    }
    assert_eq!(home.out(&["search", "--tags", "later", "--name", "v"]), "");
}

#[test]
fn a_date_among_the_properties_is_read_or_reported() {
    let home = vault_of(&[
        ("slashes.md", "---\ndate: 2024/3/4\n---\nHeron."),
        (
            "named.md",
            "---\rcreated: March 4, 2024\rplace:\r  town: Ghent\r---\rOtter.",
        ),
        ("either.md", "---\ndate: 03/04/2024\n---\nIbis."),
        ("template.md", "---\ndate: '{{date}}'\n---\nLemur."),
    ]);
    for word in ["heron", "otter", "ghent"] {
        assert!(
            home.out(&["search", word, "--name", "v"])
                .contains("2024-03-04"),
            "{word}"
        );
    }
    assert_eq!(pages_with(&home, "unreadable"), ["either.md"]);
}
