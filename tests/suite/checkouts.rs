//! A project is its repository and not its path: its notes follow it, and no stranger gets them.

use std::fs;
use std::io::Read;

use serde_json::json;

use crate::support::{Home, Server, binary, files_under, text};

const NOTE: &str = "Releases are cut on Tuesdays.";

fn home_with_shop() -> Home {
    let home = Home::new();
    home.repository("shop");
    remember(&home, "shop", NOTE);
    home
}

/// Returns the notebook's name.
fn remember(home: &Home, folder: &str, note: &str) -> String {
    text(&home.json_in(folder, &[], &["remember", note])["data"]["name"]).to_owned()
}

/// Git's objects are read-only, and Wine does not delete such a file.
fn delete(home: &Home, folder: &str) {
    let writable = home.database().metadata().unwrap().permissions();
    for file in files_under(&home.path(folder)) {
        fs::set_permissions(file, writable.clone()).unwrap();
    }
    fs::remove_dir_all(home.path(folder)).unwrap();
}

fn wake(home: &Home, folder: &str) -> String {
    home.json_in(folder, &[], &["wake"]).to_string()
}

fn knows(home: &Home, folder: &str) -> bool {
    wake(home, folder).contains(NOTE)
}

fn rename(home: &Home, from: &str, to: &str) {
    fs::rename(home.path(from), home.path(to)).unwrap();
}

/// Copies a folder. As with `cp -r`, every copy is new, with today's times.
fn copy(home: &Home, from: &str, to: &str) {
    fs::create_dir_all(home.path(to)).unwrap();
    for entry in home.path(from).read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let (from, to) = (format!("{from}/{name}"), format!("{to}/{name}"));
        if home.path(&from).is_dir() {
            copy(home, &from, &to);
        } else {
            home.write(&to, fs::read(home.path(&from)).unwrap());
        }
    }
}

#[test]
fn notes_follow_a_renamed_repository_and_a_stranger_at_its_path_gets_none() {
    let home = home_with_shop();
    rename(&home, "shop", "market");
    home.repository("shop");
    let strangers = wake(&home, "shop");
    assert!(
        !strangers.contains(NOTE) && strangers.contains("tomc notebook link"),
        "{strangers}"
    );
    assert_ne!(remember(&home, "shop", "Another client."), "shop");
    assert!(knows(&home, "market") && !wake(&home, "market").contains("Another client"));
}

#[test]
fn a_new_repository_in_the_place_of_a_deleted_one_gets_none_of_its_notes() {
    let home = home_with_shop();
    delete(&home, "shop");
    home.repository("shop");
    assert!(!knows(&home, "shop"));
    home.json_in("shop", &[], &["notebook", "link", "shop"]);
    assert!(knows(&home, "shop"));
}

#[test]
fn a_copy_is_another_project_until_its_original_is_gone() {
    let home = home_with_shop();
    // A disk's clock is coarser than the one that dated the note.
    std::thread::sleep(std::time::Duration::from_millis(20));
    copy(&home, "shop", "on-another-disk");
    assert!(!knows(&home, "on-another-disk"));
    delete(&home, "shop");
    assert!(knows(&home, "on-another-disk"));
}

#[test]
fn clones_of_one_remote_share_notes_however_its_address_is_written() {
    let home = home_with_shop();
    home.git(
        "shop",
        &[
            "remote",
            "add",
            "origin",
            "https://ana:Quokkatoken@example.com/Acme/shop.git",
        ],
    );
    let addresses = [
        "git@example.com:acme/shop.git",
        "ssh://git@example.com:2222/acme/shop/",
        "git@example.com:acme/shoe",
    ];
    let shared = addresses.map(|address| {
        let folder = format!("clone-{}", address.len());
        home.repository(&folder);
        home.git(&folder, &["remote", "add", "origin", address]);
        knows(&home, &folder)
    });
    assert_eq!(shared, [true, true, false]);
    home.git("", &["clone", "shop", "local-clone"]);
    assert!(knows(&home, "local-clone") && knows(&home, "shop"));
    assert!(
        home.files_holding("Quokkatoken")
            .iter()
            .all(|file| file.starts_with(home.path("shop")))
    );
}

#[test]
fn two_projects_from_one_template_stay_apart() {
    let home = Home::new();
    home.repository("template");
    home.git("", &["clone", "template", "first"]);
    remember(&home, "first", NOTE);
    home.git(
        "first",
        &[
            "remote",
            "set-url",
            "origin",
            "git@example.com:acme/first.git",
        ],
    );
    home.git("", &["clone", "template", "second"]);
    assert!(!knows(&home, "second"));
    home.git("second", &["remote", "rename", "origin", "template"]);
    assert!(!knows(&home, "second") && !knows(&home, "template") && knows(&home, "first"));
}

#[test]
fn a_submodule_uses_its_parents_notebook_unless_it_has_its_own() {
    let home = home_with_shop();
    home.repository("widgets");
    let widgets = home.path("widgets").display().to_string();
    home.git(
        "shop",
        &[
            "-c",
            "protocol.file.allow=always",
            "submodule",
            "add",
            &widgets,
            "libs/widgets",
        ],
    );
    assert!(knows(&home, "shop/libs/widgets"));
    assert_eq!(
        remember(&home, "shop/libs/widgets", "Buttons are round."),
        "shop"
    );
    home.repository("shop/vendor/unrelated");
    assert!(!knows(&home, "shop/vendor/unrelated"));
    remember(&home, "widgets", "Widgets have no state.");
    assert!(wake(&home, "shop/libs/widgets").contains("no state"));
}

#[test]
fn a_folder_without_git_keeps_its_notes_through_a_move_and_git_init() {
    let home = Home::new();
    home.write("Documents/thesis/chapter/one.txt", "");
    home.write("Documents/taxes/2026.txt", "");
    assert_eq!(remember(&home, "Documents/thesis", NOTE), "thesis");
    assert!(knows(&home, "Documents/thesis/chapter") && !knows(&home, "Documents/taxes"));
    assert_eq!(
        home.json_in("Documents", &[], &["remember", "A note."])["error"]["code"],
        "invalid_argument"
    );
    rename(&home, "Documents/thesis", "book");
    home.repository("book");
    assert!(knows(&home, "book/chapter"));

    home.write("site/AGENTS.md", "");
    home.write("site/pages/index.html", "");
    assert_eq!(remember(&home, "site/pages", "Pages are static."), "site");
}

#[test]
fn a_projects_name_and_no_name_reach_one_notebook_in_either_order() {
    let home = Home::new();
    ["shop", "blog", "other/shop"]
        .iter()
        .for_each(|folder| home.repository(folder));
    home.json_in("shop", &[], &["remember", "shop", NOTE]);
    assert!(knows(&home, "shop") && !knows(&home, "other/shop"));
    home.out(&["remember", "blog", "Posts are short."]);
    assert_eq!(remember(&home, "blog", "Titles are long."), "blog");
    assert!(wake(&home, "blog").contains("Posts are short"));
}

#[test]
fn an_export_finds_its_repository_on_another_computer_and_no_other() {
    let first = home_with_shop();
    let export = first.path("shop.json").display().to_string();
    first.out(&["export", "shop", "--output", &export]);
    let origin = first.path("shop").display().to_string();

    let inside_a_clone = Home::new();
    inside_a_clone.git("", &["clone", &origin, "work"]);
    inside_a_clone.json_in("work", &[], &["import", &export]);
    assert!(knows(&inside_a_clone, "work"));

    let before_cloning = Home::new();
    before_cloning.repository("unrelated/shop");
    before_cloning.json_in("unrelated/shop", &[], &["import", &export]);
    before_cloning.git("", &["clone", &origin, "shop"]);
    assert!(knows(&before_cloning, "shop") && !knows(&before_cloning, "unrelated/shop"));

    first.git(
        "shop",
        &["remote", "add", "origin", "git@example.com:acme/shop.git"],
    );
    first.out(&["export", "shop", "--output", &export, "--force"]);
    let by_remote = Home::new();
    by_remote.out(&["import", &export]);
    by_remote.repository("any-name");
    by_remote.git(
        "any-name",
        &["remote", "add", "origin", "https://example.com/acme/shop"],
    );
    assert!(knows(&by_remote, "any-name"));
}

#[test]
fn a_resumed_chat_belongs_to_where_it_is_now() {
    let home = home_with_shop();
    home.repository("blog");
    for (source, folder) in [("startup", "shop"), ("resume", "blog"), ("compact", "shop")] {
        let event = json!({"hook_event_name": "SessionStart", "source": source, "session_id": "s", "cwd": home.path(folder)});
        home.run_with_input(&["hook"], event.to_string().as_bytes());
    }
    let mut server = Server::spawn(&mut home.command(binary("tomc"))).initialized("claude-code");
    assert_eq!(
        server.call(
            "remember_memory",
            json!({"content": "Logos are round.", "tomc_session_id": "s"})
        )["name"],
        "blog"
    );
}

/// Installs the first release's database, whose last note for the project in "shop" was written
/// at `last_note`. Returns that notebook's name.
fn install_first_release(home: &Home, last_note: jiff::Timestamp) -> String {
    let mut database = Vec::new();
    let release = fs::File::open(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/formats/0.1.0/memory.sqlite3.gz"
    ))
    .unwrap();
    flate2::read::GzDecoder::new(release)
        .read_to_end(&mut database)
        .unwrap();
    home.write(".tomc/memory.sqlite3", database);
    let git_folder = home.path("shop/.git").display().to_string();
    let sql = "UPDATE notebook SET project = ?, updated_at = ? WHERE id = (SELECT min(id) FROM notebook WHERE key_check ISNULL) RETURNING name";
    home.sql()
        .query_row(sql, (git_folder, last_note.as_millisecond()), |row| {
            row.get(0)
        })
        .unwrap()
}

#[test]
fn a_notebook_of_the_first_release_keeps_its_project_and_then_follows_it() {
    let home = Home::new();
    home.repository("shop");
    let name = install_first_release(&home, jiff::Timestamp::now());
    home.out(&["list"]);
    rename(&home, "shop", "market");
    assert_eq!(remember(&home, "market", NOTE), name);
}

#[test]
fn a_sibling_from_the_same_template_does_not_take_the_notes_of_a_project_that_has_moved() {
    let home = Home::new();
    home.repository("template");
    copy(&home, "template", "first");
    copy(&home, "template", "second");
    remember(&home, "first", NOTE);
    rename(&home, "first", "moved");
    assert!(!knows(&home, "second") && knows(&home, "moved"));
}

#[test]
fn a_projects_own_name_never_writes_into_its_namesakes_notebook() {
    let home = home_with_shop();
    home.repository("other/shop");
    assert_eq!(
        home.json_in("other/shop", &[], &["remember", "shop", "Ours."])["data"]["name"],
        "other/shop"
    );
    assert!(wake(&home, "other/shop").contains("Ours.") && !wake(&home, "shop").contains("Ours."));
}

#[test]
fn a_hook_offers_nothing_of_a_notebook_that_only_shares_the_projects_name() {
    let home = Home::new();
    home.out(&["settings", "--prominence", "maximal"]);
    home.out(&["remember", "journal", NOTE]);
    home.repository("journal");
    let event =
        json!({"hook_event_name": "SessionStart", "session_id": "s", "cwd": home.path("journal")});
    let told = String::from_utf8(
        home.run_with_input(&["hook"], event.to_string().as_bytes())
            .stdout,
    )
    .unwrap();
    assert!(
        told.contains("tomc_session_id") && !told.contains(NOTE),
        "{told}"
    );
}

const SHARING: &str = "link NAME --new";

#[test]
fn a_stranger_that_took_the_path_before_the_upgrade_gets_no_notes() {
    let yesterday = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24);
    let stranger = Home::new();
    stranger.repository("shop");
    let name = install_first_release(&stranger, yesterday);
    assert!(wake(&stranger, "shop").contains("tomc notebook link"));
    assert_ne!(remember(&stranger, "shop", NOTE), name);

    let cloned_again = Home::new();
    cloned_again.repository("origin");
    cloned_again.git("", &["clone", "origin", "shop"]);
    install_first_release(&cloned_again, yesterday);
    assert!(wake(&cloned_again, "shop").contains(SHARING));
    assert_eq!(remember(&cloned_again, "shop", NOTE), name);

    // A repository from a backup is new on its disk, but its reflog is old.
    let restored = Home::new();
    restored.repository("shop");
    let commit = ["0".repeat(40), "1".repeat(40)].join(" ");
    let reflog = format!("{commit} T <t@example.com> 1600000000 +0000\tcommit (initial): Start\n");
    restored.write("shop/.git/logs/HEAD", reflog);
    install_first_release(&restored, yesterday);
    assert!(!wake(&restored, "shop").contains(SHARING));
    assert_eq!(remember(&restored, "shop", NOTE), name);
}

fn home_with_clones(origin: &str, clones: &[&str]) -> Home {
    let home = Home::new();
    home.repository(origin);
    for clone in clones {
        home.git("", &["clone", origin, clone]);
    }
    remember(&home, clones[0], NOTE);
    home
}

fn commit(home: &Home, folder: &str) {
    home.git(folder, &["commit", "--allow-empty", "-m", folder]);
}

#[test]
fn projects_that_still_have_their_templates_origin_part_once_each_has_its_own_work() {
    let home = home_with_clones("starter", &["blog", "api"]);
    commit(&home, "blog");
    commit(&home, "api");
    assert!(!knows(&home, "api") && wake(&home, "api").contains("tomc notebook link"));
    assert_eq!(remember(&home, "api", "Routes are versioned."), "api");
    assert!(knows(&home, "blog") && !wake(&home, "blog").contains("Routes"));
}

#[test]
fn clones_that_bear_their_origins_name_or_push_to_it_share_without_a_word() {
    let home = home_with_clones("hosted/shop", &["shop", "shop-review", "hotfix"]);
    for clone in ["shop", "shop-review", "hotfix"] {
        home.git(clone, &["checkout", "-b", &format!("work/{clone}")]);
        commit(&home, clone);
    }
    home.git("hotfix", &["push", "origin", "work/hotfix"]);
    for clone in ["shop-review", "hotfix"] {
        assert!(
            knows(&home, clone) && !wake(&home, clone).contains(SHARING),
            "{clone}"
        );
    }
}

#[test]
fn where_nothing_tells_a_clone_from_a_sibling_every_reply_says_so_until_the_user_decides() {
    let home = home_with_clones("starter", &["blog", "api", "drafts"]);
    let commands: [&[&str]; 4] = [
        &["wake"],
        &["search", "releases"],
        &["recall", "--task", "releases"],
        &["remember", "Posts are short."],
    ];
    for command in commands {
        let reply = home.json_in("drafts", &[], command);
        assert!(text(&reply["data"]["summary"]).contains(SHARING), "{reply}");
    }
    let event =
        json!({"hook_event_name": "SessionStart", "session_id": "s", "cwd": home.path("api")});
    let told = home.run_with_input(&["hook"], event.to_string().as_bytes());
    assert!(String::from_utf8(told.stdout).unwrap().contains(SHARING));

    home.fails(
        &["notebook", "link", "blog", "api", "--new"],
        "already_exists",
        "blog",
    );
    home.out(&["notebook", "link", "api", "api", "--new"]);
    assert!(!knows(&home, "api") && knows(&home, "blog"));
    home.out(&["notebook", "link", "blog", "drafts"]);
    assert!(knows(&home, "drafts") && !wake(&home, "drafts").contains(SHARING));
}

#[test]
fn a_note_does_not_bind_a_possible_sibling_to_the_notebook_of_a_project_that_has_moved() {
    let home = Home::new();
    home.repository("starter");
    home.git("", &["clone", "starter", "blog"]);
    commit(&home, "blog");
    remember(&home, "blog", NOTE);
    rename(&home, "blog", "moved");
    home.git("", &["clone", "starter", "api"]);
    remember(&home, "api", "Routes are versioned.");
    assert!(wake(&home, "api").contains(SHARING));
    home.git(
        "api",
        &[
            "remote",
            "set-url",
            "origin",
            "git@example.com:acme/api.git",
        ],
    );
    assert!(!knows(&home, "api") && knows(&home, "moved"));
}

#[test]
fn a_notebook_that_only_shares_a_projects_name_is_not_read_from_there() {
    let home = Home::new();
    home.repository("blog");
    for name in ["blog", "journal"] {
        home.out(&["remember", name, NOTE]);
    }
    // A disk's clock is coarser than the one that dated the notebook.
    std::thread::sleep(std::time::Duration::from_millis(20));
    home.repository("code/journal");
    for folder in ["blog", "code/journal"] {
        assert!(!knows(&home, folder) && wake(&home, folder).contains("tomc notebook link"));
    }
    assert_eq!(
        remember(&home, "code/journal", "Entries are Markdown."),
        "code/journal"
    );
    let claimed = home.json_in("blog", &[], &["remember", "Posts are short."]);
    assert!(
        text(&claimed["data"]["summary"]).contains(SHARING),
        "{claimed}"
    );
}

#[test]
fn an_export_of_a_folder_without_git_is_found_in_the_folder_where_it_was_imported() {
    let (first, second) = (Home::new(), Home::new());
    for home in [&first, &second] {
        home.write("thesis/one.txt", "");
    }
    remember(&first, "thesis", NOTE);
    second.write("notes.json", first.out(&["export", "thesis"]));
    second.json_in("thesis", &[], &["import", "../notes.json"]);
    assert!(knows(&second, "thesis"));
}
