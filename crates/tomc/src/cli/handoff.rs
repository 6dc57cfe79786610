//! `tomc handoff`, and the handoffs with which `tomc tui` ends.

use std::env;
use std::io::stdin;
use std::num::NonZeroU32;

use clap::Args;
use tomc_messages::message;
use tomc_ops::handoff::{ContinueIn, WriteHandoff};
use tomc_ops::input::Source;
use tomc_ops::{Response, Result, read_input};

use super::calling::call;
use super::output::Output;
use super::typed_text::{STDIN, not_an_option};
use super::values::positive;
use crate::clipboard::{self, Route};
use crate::tui::{self, Ending};

#[derive(Args)]
pub(super) struct Handoff {
    source: Option<String>,
    #[arg(long, allow_hyphen_values = true, value_parser = not_an_option)]
    task: Option<String>,
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    budget: Option<NonZeroU32>,
    #[arg(long, value_name = "N", value_parser = positive)]
    max_chars: Option<NonZeroU32>,
    #[arg(long, value_name = "TEXT", requires = "source")]
    chat: Option<String>,
    #[arg(long, value_name = "CLIENT", conflicts_with = "copy")]
    to: Option<String>,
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
    let copied = match clipboard::copy(&response.body)? {
        Route::System => message!(cli.copied),
        Route::Terminal => message!(cli.copied_by_terminal),
    };
    Ok(Output::Lines(Response {
        summary: copied + response.summary,
        body: String::new(),
        ..response
    }))
}

/// Runs the terminal UI, and then whatever the user has chosen there.
pub(super) fn from_tui() -> Result<Output> {
    match tui::run()? {
        Ending::Quit => Ok(Output::Nothing),
        Ending::Continue(launch) => call(launch).map(Output::Lines),
        Ending::Resume(resumption) => call(resumption).map(Output::Lines),
        Ending::Print(handoff) => call(handoff).map(Output::Exact),
    }
}

fn source_named(name: Option<String>, chat: Option<String>) -> Result<Source> {
    if name.as_deref() == Some(STDIN) {
        let text = read_input(stdin())?;
        return Ok(Source::Transcript { text, chat });
    }
    let folder = env::current_dir().unwrap_or_default();
    Ok(Source::Named { name, folder, chat })
}
