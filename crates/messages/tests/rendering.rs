//! A message is shown in its reader's language, with its arguments as they were given.

use std::io::{Error, ErrorKind};

use serde_json::json;
use tomc_messages::{Locale, Message, SavedMessage, message, serialize_for_window};

mod catalogue {
    #![allow(non_upper_case_globals)]

    pub(crate) static sample: tomc_messages::File = tomc_messages::File::new(
        r#"
saved = Saved { COUNT($entries, "entry") } to "{ $name }", at line { $line }.
failed = It failed: { $cause }.
force = Pass --force.
    .window = Choose another name.
"#,
        r#"
saved = 已向“{ $name }”保存 { NUMBER($entries) } 个条目，位于第 { $line } 行。
failed = 失败：{ $cause }。
force = 请加上 --force。
    .window = 请换一个名称。
"#,
    );
}

#[test]
fn arguments_stay_as_they_were_given() {
    let name = "{ $line } \"名\"";
    let saved = |entries: usize| message!(sample.saved, entries, name, line = 1200);
    assert_eq!(
        saved(1).to_string(),
        "Saved 1 entry to \"{ $line } \"名\"\", at line 1200."
    );
    assert!(saved(1234).to_string().starts_with("Saved 1,234 entries"));
    assert_eq!(
        saved(1234).text(Locale::Chinese),
        "已向“{ $line } \"名\"”保存 1,234 个条目，位于第 1200 行。"
    );
}

#[test]
fn parts_are_joined_and_nested_in_one_language() {
    let denied = Error::new(ErrorKind::PermissionDenied, "denied");
    let message = message!(sample.failed, cause = denied)
        + Message::default()
        + message!(sample.failed, cause = Message::names(["a", "b"]));
    assert_eq!(message.to_string(), "It failed: denied. It failed: a, b.");
    assert_eq!(
        message.text(Locale::Chinese),
        "失败：没有权限，denied。失败：a、b。"
    );
}

#[test]
fn json_is_english_except_for_the_window() {
    let fix = message!(sample.force);
    let in_window = serialize_for_window(Locale::Chinese, || json!(fix));
    assert_eq!(in_window, "请换一个名称。");
    assert_eq!(json!(fix), "Pass --force.");
    assert_eq!(fix.text(Locale::Chinese), "请加上 --force。");
    assert_eq!(fix.window_text(Locale::English), "Choose another name.");
}

#[test]
fn a_saved_message_keeps_every_wording() {
    let read = |json| Message::from(serde_json::from_value::<SavedMessage>(json).unwrap());
    let saved = read(json!(SavedMessage::from(message!(sample.force))));
    assert_eq!(saved.to_string(), "Pass --force.");
    assert_eq!(saved.text(Locale::Chinese), "请加上 --force。");
    assert_eq!(saved.window_text(Locale::Chinese), "请换一个名称。");
    assert_eq!(
        read(json!("Only this.")).text(Locale::Chinese),
        "Only this."
    );
}

#[test]
fn an_entry_is_found_by_a_computed_id() {
    let ids: Vec<&str> = catalogue::sample.ids().collect();
    assert_eq!(ids, ["saved", "failed", "force"]);
    let text = catalogue::sample.look_up("force", Locale::Chinese);
    assert_eq!(text.as_deref(), Some("请加上 --force。"));
    assert_eq!(catalogue::sample.look_up("other", Locale::English), None);
}

#[test]
fn every_chinese_tag_gets_chinese() {
    for tag in ["zh", "zh-CN", "zh-Hant-TW", "zh_HK.UTF-8"] {
        assert_eq!(Locale::of_tag(tag), Locale::Chinese, "{tag}");
    }
    for tag in ["", "C", "en-US", "zha"] {
        assert_eq!(Locale::of_tag(tag), Locale::English, "{tag}");
    }
}
