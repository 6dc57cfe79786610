//! One function for each parser that we wrote. Any bytes may be refused; none may cause a panic or break a promise.

#![expect(clippy::unwrap_used, reason = "a panic is the finding")]

use jiff::Timestamp;
use tomc_engine::notes::{Query, Standing, pieces, rewordings};
use tomc_engine::{
    Analysis, BriefRequest, CharCap, Chat, Edits, History, Limits, Message, Purpose, Redactor,
    Request, count_tokens,
};
use tomc_files::Bundle;
use tomc_files::transcripts::{Pick, read_chat_from};

/// The first line is the task, and the rest the history.
pub fn history(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (task, history) = text.split_once('\n').unwrap_or(("port", &text));
    Redactor::studying(history).redact(history);
    _ = tomc_engine::ChatText::parse(history).map(tomc_engine::ChatText::date_as_one_note);
    _ = tomc_engine::parse_export(history);
    let Ok(history) = History::parse(history) else {
        return;
    };
    let analysis = Analysis::new(history);
    let limits = limits_for(analysis.tokens());
    if let Ok(prepared) = analysis.prepare(&Request {
        limits,
        ..Request::new(task, 0)
    }) {
        assert_within(&prepared.text, limits);
    }
}

/// Each line is a note.
pub fn facts(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let notes: Vec<&str> = text.lines().collect();
    let standing = Standing::of(&notes.iter().copied().map(Message::note).collect::<Vec<_>>());
    assert!(standing.values.iter().all(|value| value.note < notes.len()));
    assert!(
        rewordings(&notes[..notes.len().min(48)])
            .iter()
            .all(|(old, new)| old < new)
    );
    assert!(text.is_char_boundary(Query::new(notes.first().unwrap_or(&"")).best_place(&text)));
    assert!(
        pieces(&text)
            .iter()
            .all(|(end, piece)| text[..*end].ends_with(piece))
    );
}

pub fn transcripts(bytes: &[u8]) {
    let Ok((transcript, _)) = read_chat_from(bytes, Pick::Newest) else {
        return;
    };
    let Ok(chat) = Chat::new(&transcript) else {
        return;
    };
    let request = BriefRequest {
        purpose: Purpose::Handoff,
        task: Some("port").filter(|_| bytes.len().is_multiple_of(2)),
        limits: limits_for(200 + bytes.len() % 1000),
        client: "Codex",
        file: "chat.jsonl",
        last_active: transcript.last_active().unwrap_or_default(),
        now: Timestamp::UNIX_EPOCH,
        repository: None,
        edits: Edits::default(),
        hidden: &[],
    };
    if let Ok(brief) = chat.brief(&request) {
        assert_within(&brief.text, request.limits);
    }
}

/// As a file of notes, and as a vault's page.
pub fn imports(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.toon");
    std::fs::write(&path, bytes).unwrap();
    _ = tomc_files::notes::read(&path, Some(&"0".repeat(64)));
    tomc_files::vault::read_markdown("page.md", &String::from_utf8_lossy(bytes));
}

/// As a zip, or as a folder's two files with a zero byte between them.
pub fn bundles(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let write =
        |name: &str, content: &[u8]| std::fs::write(folder.path().join(name), content).unwrap();
    if bytes.starts_with(b"PK") {
        write("bundle.zip", bytes);
        _ = Bundle::read(&folder.path().join("bundle.zip"));
    } else {
        ["metadata.json", "CONTEXT.md"]
            .iter()
            .zip(bytes.splitn(2, |&byte| byte == 0))
            .for_each(|(name, content)| write(name, content));
        _ = Bundle::read(folder.path());
    }
}

fn limits_for(tokens: usize) -> Limits {
    Limits {
        budget_tokens: tokens * 2 / 3 + 1,
        max_chars: tokens
            .is_multiple_of(3)
            .then_some(CharCap::Plain(tokens * 2)),
    }
}

fn assert_within(text: &str, limits: Limits) {
    assert!(
        count_tokens(text) <= limits.budget_tokens
            && limits
                .max_chars
                .is_none_or(|cap| text.chars().count() <= cap.max())
    );
}
