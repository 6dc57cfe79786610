//! The history that Aider keeps in a project.

use tomc_files::transcripts::{ChatChoice, locate, read_chat};

use crate::support::{listed, outline, places_at, read, write};

/// Here `··` stands for the two spaces with which Aider ends the user's lines and its own.
const HISTORY: &str = "
# aider chat started at 2026-03-01 09:00:00

> Aider v0.86··

#### /add cart.py··
> Added cart.py to the chat··

#### Add a total··
#### and round it··

I will add it.

#### Steps
> A quotation

> Applied edit to cart.py··
> Commit 1a2b3c4 Add a total··

#### /test pytest··
> session starts
platform linux

E   NameError: total
1 failed in 0.1s··

The name was wrong.

> Applied edit to tax.py··
> Commit 5d6e7f8 Fix a name··

#### /undo··
> Removed: 5d6e7f8 Fix a name··

#### /ask Why round?··

#### Why round?··

To avoid half cents.

# aider chat started at 2026-03-02 09:00:00

#### /exit··

# aider chat started at 2026-03-03 09:00:00

#### Rename it··

> litellm.RateLimitError: slow down··
";

#[test]
fn each_session_is_read_by_its_id_without_notices_or_output() {
    let home = tempfile::tempdir().unwrap();
    let path = write(
        home.path(),
        "shop/.aider.chat.history.md",
        HISTORY.replace('·', " "),
    );
    let (first, count) = read_chat(&path, ChatChoice::Id("20260301-090000")).unwrap();
    assert_eq!(
        outline(&first),
        [
            "user Add a total\nand round it",
            "assistant I will add it.\n\n#### Steps\n> A quotation",
            "change cart.py Succeeded",
            "run git add cart.py && git commit Succeeded",
            "run pytest: E   NameError: total",
            "assistant The name was wrong.",
            "user Why round?",
            "assistant To avoid half cents.",
        ]
    );
    assert_eq!(count, 2);
    assert_eq!(first.folder.as_deref(), home.path().join("shop").to_str());
    let (newest, _) = read_chat(&path, ChatChoice::Newest).unwrap();
    assert_eq!(outline(&newest), ["user Rename it", "limit"]);
}

#[test]
fn a_history_whose_lines_were_trimmed_is_read_by_its_marks() {
    let chat = read(HISTORY.replace('·', ""));
    assert_eq!(outline(&chat), ["user Rename it", "limit"]);
}

#[test]
fn the_history_is_found_in_the_present_repository_or_where_its_variable_says() {
    let home = tempfile::tempdir().unwrap();
    write(home.path(), "shop/.git/HEAD", "");
    write(home.path(), "shop/src/cart.py", "");
    let path = write(home.path(), "shop/.aider.chat.history.md", HISTORY);
    let places = places_at(home.path(), &[]);
    assert_eq!(locate(&places), []);
    let found = locate(&places.started_in(Some(home.path().join("shop/src"))));
    assert_eq!(found[0].path, tomc_system::real_path(&path).unwrap());
    write(home.path(), "chats.md", HISTORY);
    assert_eq!(
        listed(home.path(), &[("AIDER_CHAT_HISTORY_FILE", "chats.md")]).len(),
        3
    );
}
