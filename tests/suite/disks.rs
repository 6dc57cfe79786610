//! A full disk and a read-only one, as real mounts in a namespace of the test's own.

use serde_json::Value;

use crate::support::{Home, binary, text};

/// Runs the script with a disk of 2 MB as the data folder, and gives what each `tomc` in it printed.
pub(crate) fn on_a_small_disk(script: &str) -> Vec<Value> {
    let home = Home::new();
    home.write(
        "long.txt",
        (0..20_000)
            .map(|number| format!("Line {number} of a long note.\n"))
            .collect::<String>(),
    );
    let start = r#"tomc() { "$TOMC" --json "$@"; }; mkdir .tomc && mount -t tmpfs -o size=2m none .tomc && tomc remember n first &&"#;
    let mut command = home.command("unshare");
    let output = command
        .args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            &format!("{start} {script}"),
        ])
        .env("TOMC", binary("tomc"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .skip(1)
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[track_caller]
fn assert_refused(reply: &Value, cause: &str) {
    assert!(
        reply["success"] == false && text(&reply["error"]["message"]).contains(cause),
        "{reply}"
    );
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let replies = on_a_small_disk(
        "head -c 1600000 /dev/zero > .tomc/filler; tomc remember n --file long.txt; cat /dev/zero >> .tomc/filler;
         tomc backup; tomc remember n second; tomc prepare long.txt --task 'Line 7' --budget 50;
         rm .tomc/filler; tomc remember n third; tomc recall n --task all",
    );
    replies[..3]
        .iter()
        .for_each(|reply| assert_refused(reply, "full"));
    assert!(
        text(&replies[5]["data"]["memory"]).ends_with("\n#0 first\n#1 third"),
        "{}",
        replies[5]
    );
}

#[test]
fn a_read_only_folder_is_named_and_loses_nothing() {
    let replies = on_a_small_disk(
        "mount -o remount,ro .tomc; tomc remember n second; tomc forget n --yes; mount -o remount,rw .tomc; tomc recall n --task all",
    );
    replies[..2]
        .iter()
        .for_each(|reply| assert_refused(reply, "ead-only"));
    assert!(
        text(&replies[2]["data"]["memory"]).ends_with("\n#0 first"),
        "{}",
        replies[2]
    );
}

#[test]
fn notes_are_read_and_exported_on_a_disk_with_no_byte_free() {
    let replies = on_a_small_disk(
        "cat /dev/zero > .tomc/filler; tomc search first --name n; tomc wake n; tomc export n",
    );
    assert_eq!(replies.len(), 3);
    for reply in replies {
        assert!(reply["data"].to_string().contains("first"), "{reply}");
    }
}
