//! One function for each parser that we wrote. Any bytes may be refused; none may cause a panic or
//! break a promise.

#![expect(clippy::unwrap_used, reason = "a panic is the finding")]

use jiff::Timestamp;
use tomc_engine::fitting::NoteList;
use tomc_engine::notes::{Look, Query, Standing, Threads, pieces};
use tomc_engine::{
    Analysis, BriefRequest, CharCap, Chat, Edits, History, Limits, Message, Purpose, Redactor,
    Request, count_tokens,
};
use tomc_files::transcripts::{ChatChoice, read_chat_from};
use tomc_files::vault::shared::SharedFolder;
use tomc_files::{Bundle, tables, vault};

/// Notes are compared in pairs, so only this many are, as in a search.
const MAX_COMPARED_NOTES: usize = 48;

/// Prepares a context. The first line is the task, and the rest is the history.
pub fn history(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (task, history) = text.split_once('\n').unwrap_or(("port", &text));
    Redactor::studying(history).redact(history);
    _ = tomc_engine::date_of_note(history);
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

/// Takes each line for a note, and runs all that a notebook asks of the engine.
pub fn facts(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let notes: Vec<&str> = text.lines().collect();
    let messages: Vec<Message<'_>> = notes.iter().copied().map(Message::note).collect();
    for value in Standing::of(&messages).values {
        assert!(value.note.get() < notes.len());
    }
    let compared = notes.iter().take(MAX_COMPARED_NOTES);
    let compared: Vec<String> = compared.map(|&note| note.to_owned()).collect();
    let mut threads = Threads::new(NoteList::new(&compared, &[]));
    for position in 0..compared.len() {
        let Ok(links) = threads.links(position, Look::Back);
        for link in links {
            assert!(link.position < position && (0.0..=1.0).contains(&link.chance));
        }
    }
    let query = Query::new(notes.first().unwrap_or(&""));
    assert!(text.is_char_boundary(query.best_place(&text)));
    for (end, piece) in pieces(&text) {
        assert!(text[..end].ends_with(piece));
    }
}

/// Reads the bytes as a transcript, and writes its brief.
pub fn transcripts(bytes: &[u8]) {
    let Ok((transcript, _)) = read_chat_from(bytes, ChatChoice::Newest) else {
        return;
    };
    let Ok(chat) = Chat::new(&transcript) else {
        return;
    };
    let request = BriefRequest {
        purpose: Purpose::Handoff,
        task: bytes.len().is_multiple_of(2).then_some("port"),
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

/// Reads the bytes as a file of notes, and as a vault's page.
pub fn imports(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.toon");
    std::fs::write(&path, bytes).unwrap();
    _ = tomc_files::notes::read(&path, Some(&"0".repeat(64)));
    tomc_files::vault::read_markdown("page.md", &String::from_utf8_lossy(bytes));
}

/// Reads the bytes as a zip, or as a folder's two files with a zero byte between them.
pub fn bundles(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let write =
        |name: &str, content: &[u8]| std::fs::write(folder.path().join(name), content).unwrap();
    if bytes.starts_with(b"PK") {
        write("bundle.zip", bytes);
        _ = Bundle::read(&folder.path().join("bundle.zip"));
    } else {
        let contents = bytes.splitn(2, |&byte| byte == 0);
        for (name, content) in ["metadata.json", "CONTEXT.md"].into_iter().zip(contents) {
            write(name, content);
        }
        _ = Bundle::read(folder.path());
    }
}

/// Returns a budget that forces a selection, and for one input in three a cap on characters too.
fn limits_for(tokens: usize) -> Limits {
    Limits {
        budget_tokens: tokens * 2 / 3 + 1,
        max_chars: tokens
            .is_multiple_of(3)
            .then_some(CharCap::Plain(tokens * 2)),
    }
}

fn assert_within(text: &str, limits: Limits) {
    assert!(count_tokens(text) <= limits.budget_tokens);
    if let Some(cap) = limits.max_chars {
        assert!(text.chars().count() <= cap.max());
    }
}

/// Reads the bytes as the files of a shared notebook, with a zero byte between each two.
pub fn shares(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    SharedFolder::create(folder.path()).unwrap();
    let kinds = ["entries", "changes", "summaries"].into_iter().cycle();
    for (number, (kind, content)) in kinds.zip(bytes.splitn(6, |&byte| byte == 0)).enumerate() {
        std::fs::create_dir_all(folder.path().join(kind)).unwrap();
        std::fs::write(folder.path().join(format!("{kind}/{number}.md")), content).unwrap();
    }
    SharedFolder::list(folder.path()).unwrap().read(&[]);
}

/// Reads the bytes as a page, a canvas and a table, and rewrites their links.
pub fn vaults(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    _ = vault::read_markdown("a/page.md", &text);
    _ = vault::read_canvas("a/map.canvas", &text);
    _ = vault::with_body(&text, &text);
    let unchanged = vault::with_new_targets("a/page.md", &text, &|_, _, _| None).unwrap();
    assert_eq!(unchanged, (text.to_string(), 0));
    for path in ["a/page.md", "a/map.canvas"] {
        _ = vault::with_new_targets(path, &text, &|_, _, _| Some("b/新 (1)".to_owned()));
    }
    for name in ["t.csv", "t.json"] {
        if let Ok(table) = tables::read_text(name.as_ref(), &text) {
            assert!(
                table
                    .rows
                    .iter()
                    .all(|row| row.len() == table.columns.len())
            );
        }
    }
}
