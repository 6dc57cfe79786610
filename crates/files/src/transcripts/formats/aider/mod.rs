//! Reads the Markdown to which Aider appends each of a project's sessions. A session has no id or
//! title, and only its start has a time.

mod pieces;

use std::path::{Path, PathBuf};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde_json::json;
use tomc_engine::{Action, Event, Outcome, Receipt, Step};

use crate::error::Result;
use crate::places::Places;
use crate::repository::worktree_of;
use crate::transcripts::blocks::slash_command_in;
use crate::transcripts::builder::{Ending, NO_ID, TranscriptBuilder};
use crate::transcripts::records::Records;
use crate::transcripts::request::Sink;
use crate::transcripts::tools::tells_of_limit;
use pieces::{Author, Piece, pieces_of};

const HISTORY_FILE: &str = ".aider.chat.history.md";
const SESSION_HEADING: &str = "# aider chat started at ";
/// These commands send their arguments to the model as a prompt.
const PROMPT_COMMANDS: [&str; 3] = ["ask", "code", "architect"];

/// Nothing lists the projects in which Aider has run, so only the present one is looked in.
pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let project = places.working_folder.as_deref().map(worktree_of);
    let usual = project.map(|project| project.join(HISTORY_FILE));
    let moved = places.variable("AIDER_CHAT_HISTORY_FILE");
    let moved = moved.and_then(|path| std::path::absolute(path).ok());
    usual.into_iter().chain(moved).collect()
}

pub(super) fn is_history(head: &str, _: Option<&Path>) -> bool {
    head.trim_start().starts_with(SESSION_HEADING)
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>, sink: Sink<'_>) -> Result<()> {
    let text = records.into_text()?;
    let project = path
        .filter(|path| path.ends_with(HISTORY_FILE))
        .and_then(Path::parent);
    let lines: Vec<&str> = text.trim_start().lines().collect();
    for session in lines.chunk_by(|_, next| !next.starts_with(SESSION_HEADING)) {
        let start = session[0].trim_start_matches(SESSION_HEADING).trim();
        let mut reader = Reader::new(start.parse().ok());
        reader.chat.header.folder = project.map(|folder| folder.display().to_string());
        let pieces = pieces_of(&session[1..]);
        for (index, piece) in pieces.iter().enumerate() {
            reader.take(piece, pieces.get(index + 1));
        }
        sink(reader.chat.finish())?;
    }
    Ok(())
}

/// A commit that Aider made, and the positions of its events and of those of its edits.
struct Commit {
    hash: String,
    events: Vec<usize>,
}

#[derive(Default)]
struct Reader {
    chat: TranscriptBuilder,
    /// The path and the position of each edit since the last commit.
    edits: Vec<(String, usize)>,
    commits: Vec<Commit>,
}

impl Reader {
    /// `start` is in local time, and serves as the session's id.
    fn new(start: Option<DateTime>) -> Self {
        let mut chat = TranscriptBuilder::new("aider");
        chat.header.id = start.map(|start| start.strftime("%Y%m%d-%H%M%S").to_string());
        chat.time = start.and_then(|start| TimeZone::system().to_timestamp(start).ok());
        Self {
            chat,
            ..Self::default()
        }
    }

    fn take(&mut self, piece: &Piece, next: Option<&Piece>) {
        match piece.author {
            Author::User => self.take_typed(&piece.text, next),
            Author::Model => self.chat.say(Step::Assistant, &piece.text),
            Author::Aider => piece.text.lines().for_each(|line| self.take_notice(line)),
        }
    }

    fn take_typed(&mut self, text: &str, next: Option<&Piece>) {
        let text_by = |author| {
            next.filter(|next| next.author == author)
                .map(|next| next.text.as_str())
        };
        let as_command = text.strip_prefix('!').map(|command| ("run", command));
        match as_command.or_else(|| slash_command_in(text)) {
            None if text == "<blank>" => {}
            None => self.chat.say(Step::User, text),
            Some(("run" | "test", command)) if !command.is_empty() => {
                self.chat.call(NO_ID, "shell", &json!({"command": command}));
                let output = text_by(Author::Aider).unwrap_or_default();
                self.chat.settle(NO_ID, Ending::UNRECORDED, output);
            }
            // Newer releases write the prompt again, without the command.
            Some((name, prompt))
                if PROMPT_COMMANDS.contains(&name) && text_by(Author::User) != Some(prompt) =>
            {
                self.chat.say(Step::Aside, prompt);
            }
            Some(_) => {}
        }
    }

    fn take_notice(&mut self, line: &str) {
        if let Some(path) = line.strip_prefix("Applied edit to ") {
            self.edits.push((path.to_owned(), self.chat.end()));
            self.chat.call(NO_ID, "edit", &json!({"path": path}));
            self.chat.settle(NO_ID, Ending::DONE, "");
        } else if let Some((hash, subject)) = commit_after("Commit ", line) {
            self.take_commit(hash, subject);
        } else if let Some((hash, _)) = commit_after("Removed: ", line) {
            self.undo(hash);
        } else if line.starts_with("litellm.")
            && tells_of_limit(&line.replace("RateLimit", "rate limit"))
        {
            self.chat.say(Step::Limit, line);
        }
    }

    /// Aider stages the files that it has edited, and commits them.
    fn take_commit(&mut self, hash: &str, subject: &str) {
        let (paths, mut events): (Vec<String>, Vec<usize>) = self.edits.drain(..).unzip();
        let command = match shlex::try_join(paths.iter().map(String::as_str)) {
            Ok(paths) if !paths.is_empty() => format!("git add {paths} && git commit"),
            _ => "git commit".to_owned(),
        };
        let mut event = Event::new(
            self.chat.time,
            Step::Call(Action::Run(command), Outcome::Succeeded),
        );
        let (hash, subject) = (hash.to_owned(), subject.to_owned());
        event.receipts = Box::new([Receipt::Commit {
            hash: hash.clone(),
            subject,
        }]);
        events.push(self.chat.end());
        self.chat.push_event(event);
        self.commits.push(Commit { hash, events });
    }

    /// `/undo` takes back a commit together with its edits.
    fn undo(&mut self, hash: &str) {
        if let Some(commit) = self.commits.pop_if(|last| last.hash == hash) {
            for position in commit.events {
                self.chat.retract(position..position + 1);
            }
        }
    }
}

/// The hash and the subject in a line such as `Commit 1a2b3c4 Add tests`.
fn commit_after<'a>(lead: &str, line: &'a str) -> Option<(&'a str, &'a str)> {
    let (hash, subject) = line.strip_prefix(lead)?.split_once(' ')?;
    let is_hash = !hash.is_empty() && hash.chars().all(|c| c.is_ascii_hexdigit());
    is_hash.then_some((hash, subject))
}
