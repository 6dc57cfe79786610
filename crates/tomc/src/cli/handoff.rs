//! `tomc handoff`. The doc comments on the options are the help text.

use std::env;
use std::io::stdin;
use std::num::NonZeroU32;

use clap::Args;
use tomc_messages::message;
use tomc_ops::handoff::{ContinueIn, WriteHandoff};
use tomc_ops::input::Source;
use tomc_ops::{Response, Result, read_input};

use super::output::Output;
use super::typed_text::{STDIN, not_an_option};
use super::values::positive;
use super::{call, clipboard};

#[derive(Args)]
pub(super) struct Handoff {
    /// A transcript or export (`-` reads stdin), a session's or snapshot's id, or an assistant's name [default: the latest session in this worktree]
    source: Option<String>,
    /// The next assistant's task; adds the session's lines that are relevant to it
    #[arg(long, allow_hyphen_values = true, value_parser = not_an_option)]
    task: Option<String>,
    /// The most tokens to return [default for a session: 3000, unless --max-chars is given]
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    budget: Option<NonZeroU32>,
    /// The most characters to return
    #[arg(long, value_name = "N", value_parser = positive)]
    max_chars: Option<NonZeroU32>,
    /// Which chat of an export, by a word of its title or its id [default: the newest]
    #[arg(long, value_name = "TEXT", requires = "source")]
    chat: Option<String>,
    /// Start this assistant on it, in the project's folder: claude-code, codex, gemini or opencode
    #[arg(long, value_name = "CLIENT", conflicts_with = "copy")]
    to: Option<String>,
    /// Put it on the clipboard instead of printing it
    #[arg(long)]
    copy: bool,
}

pub(super) fn execute(given: Handoff) -> Result<Output> {
    let source = source_named(given.source, given.chat)?;
    let handoff = WriteHandoff {
        task: given.task,
        budget: given.budget,
        max_chars: given.max_chars,
        ..source.into()
    };
    if let Some(client) = given.to {
        let response = call(ContinueIn {
            handoff,
            client,
            in_new_window: false,
        })?;
        return Ok(Output::Lines(response));
    }
    let response = call(handoff)?;
    if !given.copy {
        return Ok(Output::Exact(response));
    }
    clipboard::copy(&response.body)?;
    Ok(Output::Lines(Response {
        summary: message!(doors.copied) + response.summary,
        body: String::new(),
        ..response
    }))
}

fn source_named(name: Option<String>, chat: Option<String>) -> Result<Source> {
    if name.as_deref() == Some(STDIN) {
        let text = read_input(stdin())?;
        return Ok(Source::Transcript { text, chat });
    }
    let folder = env::current_dir().unwrap_or_default();
    Ok(Source::Named { name, folder, chat })
}
