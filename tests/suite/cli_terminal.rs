//! What the command line shows on a real terminal, and keeps out of a pipe.

use crate::support::terminal::Terminal;
use crate::support::{Chat, Home};

/// Runs a line that must succeed, in a terminal of 80 columns.
fn shown<'a>(home: &'a Home, line: &str) -> Terminal<'a> {
    let terminal = Terminal::run(home, "", (80, 120), line);
    assert_eq!(terminal.exit_code(), 0, "{}", terminal.text());
    terminal
}

#[test]
fn a_search_is_highlighted_unless_no_color_is_set_or_a_pipe_reads_it() {
    let home = Home::new();
    home.import("shop", ["The uploads stall at the proxy."]);
    let search = "tomc search why does the upload stall --name shop";
    let terminal = shown(&home, search);
    assert_eq!(terminal.underlined(), ["uploads", "stall"]);
    assert!(terminal.has_colour());

    let plain = shown(&home, &format!("NO_COLOR=1 {search}"));
    assert!(!plain.output().contains('\x1b'));
    assert_eq!(plain.text(), terminal.text());

    shown(&home, &format!("CLICOLOR_FORCE=1 {search} > piped"));
    let piped = home.read("piped");
    assert!(piped.starts_with("#0 2026-03-01 "), "{piped}");
    assert!(piped.ends_with("The uploads stall at the proxy.\n") && piped.lines().count() == 1);
}

#[test]
fn columns_are_aligned_beside_chinese_names() {
    let home = Home::new();
    home.import("商店", ["a"]);
    home.import("website", (0..12).map(|number| format!("note {number}")));
    let text = shown(&home, "tomc list").text();
    assert!(text.contains("商店        1 entry  "), "{text}");
    assert!(text.contains("website  12 entries  "), "{text}");
}

#[test]
fn a_session_fits_one_row_and_its_short_id_works() {
    let home = Home::new();
    for id in ["019c4e7a-52b9-aaaa", "019c4e7a-77c1-bbbb"] {
        let request = format!("{id} is to {}", "make the uploads retry and ".repeat(9));
        Chat::new(&home, id, "shop").user(&request).save(&home);
    }
    let text = shown(&home, "tomc sessions").text();
    let rows: Vec<&str> = text.lines().take(2).collect();
    assert!(rows.iter().all(|row| row.ends_with('…')), "{text}");
    let newest = rows[1].split(' ').next().unwrap();
    assert_eq!(newest, "019c4e7a-7");
    assert!(home.out(&["handoff", newest]).contains("77c1-bbbb is to"));
}

#[test]
fn stored_text_cannot_drive_the_terminal() {
    let home = Home::new();
    let trap = "trap \x1b]0;owned\x07 \x1b[5m \u{9b}5m \rend";
    Chat::new(&home, "trapped", "shop")
        .user(trap)
        .assistant(trap)
        .save(&home);
    home.out(&["sessions", "index"]);
    home.out(&["remember", "shop", trap]);
    home.write("\x1b[5m/a.md", trap);
    for line in [
        "tomc search trap --all",
        "tomc search trap --all --json",
        "tomc read 0 --name shop",
        "tomc recall shop trap",
        "tomc wake shop",
        "tomc export shop --format markdown",
        "tomc sessions",
        "tomc sessions search trap",
        "tomc handoff trapped",
        "tomc vault add ./*5m --name trap; tomc list",
        "tomc prepare ./*5m/a.md/trap --task a; tomc prepare ./*5m --task trap; echo trap",
    ] {
        let output = shown(&home, line).output();
        assert!(output.contains("trap"), "{line}: {output}");
        for sequence in ["\x1b]", "\x07", "\x1b[5m", "\u{9b}", "\rend"] {
            assert!(!output.contains(sequence), "{line}: {output:?}");
        }
    }
}

#[test]
fn long_work_shows_a_bar_and_then_clears_it() {
    let home = Home::new();
    for number in 0..600 {
        home.write(&format!("notes/{number}.md"), "A page.");
    }
    let terminal = shown(&home, "tomc vault scan notes");
    let output = terminal.output();
    assert!(
        output.contains('━') && output.contains("500/600"),
        "{output}"
    );
    assert!(!terminal.text().contains("500/600"));
    let piped = home.run(&["vault", "scan", "notes"]);
    assert!(String::from_utf8_lossy(&piped.stderr).starts_with("600 notes"));
}

#[test]
fn a_handoff_is_copied_through_the_terminal_where_there_is_no_display() {
    let home = Home::new();
    Chat::new(&home, "uploads", "shop")
        .user("让上传重试")
        .save(&home);
    let terminal = shown(&home, "tomc handoff uploads --copy");
    assert!(terminal.clipboard().contains("让上传重试"));
    assert!(!terminal.text().contains("让上传重试"));
}

#[test]
fn tomc_alone_fits_a_small_terminal_in_both_languages() {
    let home = Home::new();
    for (language, last) in [("en_US", "lists every command"), ("zh_CN", "列出所有命令")] {
        let terminal = Terminal::run(&home, "", (80, 24), &format!("LANG={language} tomc"));
        assert_eq!(terminal.exit_code(), 1);
        let text = terminal.text();
        assert!(text.contains("$ tomc try") && text.contains(last), "{text}");
    }
}

#[test]
fn advice_on_a_terminal_names_options_and_json_keeps_the_tools_words() {
    let home = Home::new();
    let advice = shown(&home, "tomc recall nothing --task port; true").output();
    assert!(
        advice.contains("tomc list") && !advice.contains("list_memories"),
        "{advice}"
    );
    let reply = home.json_in("", &[], &["recall", "nothing", "--task", "port"]);
    assert!(reply.to_string().contains("list_memories"), "{reply}");
}

#[test]
fn the_doctor_reports_in_chinese_on_a_terminal() {
    let home = Home::new();
    home.out(&["settings", "--language", "zh"]);
    assert!(shown(&home, "tomc doctor").output().contains("数据库完好"));
    assert!(home.out(&["doctor"]).contains("The database is whole"));
}
