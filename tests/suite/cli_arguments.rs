//! How the command line is told a notebook and a question, and how it explains itself.

use crate::support::{Home, binary, text};

#[test]
fn every_command_that_takes_a_notebook_takes_it_with_name() {
    let home = Home::new();
    home.write("note.txt", "From a file.");
    home.write("pages/a.md", "A page.");
    home.repository("project");
    let with_name =
        |name: &str, arguments: &[&str]| home.out(&[arguments, &["--name", name]].concat());
    with_name("shop", &["remember", "port = 7002"]);
    with_name("shop", &["remember", "--file", "note.txt"]);
    with_name(
        "shop",
        &["remember", "We chose Postgres.", "--category", "decision"],
    );
    assert!(with_name("shop", &["wake"]).contains("From a file."));
    assert!(with_name("shop", &["export"]).contains("port = 7002"));
    assert!(with_name("shop", &["list"]).contains("decision"));
    assert!(with_name("shop", &["recall", "port"]).contains("7002"));
    for command in ["review", "encrypt", "decrypt"] {
        home.fails(&[command, "--name", "missing"], "not_found", "missing");
    }

    with_name("shop", &["notebook", "rename", "store"]);
    with_name("drafts", &["remember", "A draft."]);
    with_name("drafts", &["notebook", "merge", "store"]);
    with_name("store", &["notebook", "link", "project"]);
    let listed = home.json_in("project", &[], &["search"]);
    assert_eq!(listed["data"]["results"].as_array().unwrap().len(), 4);

    with_name("pages", &["vault", "add", "pages"]);
    with_name("pages", &["vault", "trash"]);
    with_name("pages", &["vault", "remove"]);
    with_name("store", &["forget", "--yes"]);
    assert_eq!(home.data(&["list"])["total"], 0);
}

#[test]
fn a_notebook_that_is_named_twice_is_refused() {
    let home = Home::new();
    home.write("note.txt", "From a file.");
    for arguments in [
        &["remember", "a", "A note."][..],
        &["remember", "a", "--file", "note.txt"],
        &["recall", "a", "--task", "port"],
        &["forget", "a", "--yes"],
        &["notebook", "merge", "a", "c"],
    ] {
        home.fails(
            &[arguments, &["--name", "b"]].concat(),
            "invalid_argument",
            "--name",
        );
    }
    assert_eq!(home.data(&["list"])["total"], 0);
}

#[test]
fn recall_takes_its_question_as_it_is_typed() {
    let home = Home::new();
    home.repository("shop");
    home.json_in("shop", &[], &["remember", "port = 7002"]);
    home.out(&["remember", "garage", "port = 9"]);
    let recall = |words: &[&str]| home.json_in("shop", &[], &[&["recall"], words].concat());
    for (words, answer) in [
        (&["Which port do we use?"][..], "7002"),
        (&["which", "port", "is", "it"], "7002"),
        (&["which", "port"], "7002"),
        (&["用哪个端口"], "7002"),
        (&["garage", "Which port?"], "port = 9"),
        (&["garage", "port"], "port = 9"),
        (&["garage", "--task", "port"], "port = 9"),
    ] {
        assert!(
            text(&recall(words)["data"]["memory"]).contains(answer),
            "{words:?}"
        );
    }
    assert_eq!(
        recall(&["garrage", "Which port?"])["error"]["code"],
        "not_found"
    );
    home.fails(&["recall", "garage"], "invalid_argument", "no question");
}

#[test]
fn the_help_groups_the_commands_and_gives_examples() {
    let home = Home::new();
    let help = home.out(&["--help"]);
    let places = [
        "Get started",
        "$ tomc try",
        "Continue earlier work",
        "  handoff ",
        "  erase-all ",
    ]
    .map(|words| {
        help.find(words)
            .unwrap_or_else(|| panic!("{words}: {help}"))
    });
    assert!(places.is_sorted() && !help.contains('\x1b'));
    let page = home.out(&["sessions", "search", "--help"]);
    assert!(
        page.contains("tomc sessions search --file src/upload.rs") && page.contains("--client")
    );
    assert_eq!(home.out(&["help", "sessions", "search"]), page);
    assert!(!home.path(".tomc").exists());
}

#[test]
fn the_help_and_a_mistake_are_in_the_users_language_but_json_is_not() {
    let home = Home::new();
    let in_chinese = |arguments: &[&str]| {
        let mut command = home.command(binary("tomc"));
        let output = command
            .env("LANG", "zh_CN.UTF-8")
            .args(arguments)
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), printed)
    };
    for (arguments, code, words) in [
        (&["recall", "--help"][..], 0, "测试环境用哪个端口"),
        (&["serch"], 2, "没有 `serch` 这个命令。你是不是想用"),
        (&["search", "--limt", "3"], 2, "--limit"),
        (&["wake", "--budget", "0"], 2, "必须是正整数"),
        (
            &["stats", "--period", "year"],
            2,
            "可选的值有 all、today、7d",
        ),
        (&["read"], 2, "需要 <ENTRY>"),
        (&["wake", "--budget", "0", "--json"], 2, "positive integer"),
    ] {
        let printed = in_chinese(arguments);
        assert!(
            printed.0 == code && printed.1.contains(words),
            "{printed:?}"
        );
    }
}

#[test]
fn a_mistyped_command_is_offered_the_likeliest_one_and_no_hidden_one() {
    let output = Home::new().run(&["serach"]);
    let advice = String::from_utf8(output.stderr).unwrap();
    assert!(
        advice.contains("Did you mean search") && !advice.contains("extract"),
        "{advice}"
    );
}
