//! `tomc prepare`, `tomc recall` and `tomc try`. The doc comments on the options are the help text.

use std::env;
use std::io::stdin;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use tomc_ops::input::{SampleLanguage, Source};
use tomc_ops::prepare::{Prepare, TryTomc};
use tomc_ops::{Response, Result, read_input};

use super::call;
use super::output::Output;
use super::typed_text::{STDIN, not_an_option};
use super::values::positive;

#[derive(Args)]
pub(super) struct Question {
    /// What the context is needed for
    #[arg(long, allow_hyphen_values = true, value_parser = not_an_option)]
    task: String,
    /// The most tokens to return [default: 60-80% of the history, at least 1024]
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    budget: Option<NonZeroU32>,
    /// The most characters to return
    #[arg(long, value_name = "N", value_parser = positive)]
    max_chars: Option<NonZeroU32>,
    /// Also keep the result as a snapshot
    #[arg(long)]
    save: bool,
    /// `messages` is a JSON list to send to a model's API
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Messages,
}

pub(super) fn prepare(file: PathBuf, question: Question) -> Result<Output> {
    let source = if file.as_os_str() == STDIN {
        Source::Text(read_input(stdin())?)
    } else {
        Source::File(file)
    };
    answer(source, question)
}

pub(super) fn recall(notebook: Option<String>, question: Question) -> Result<Output> {
    answer(Source::Notebook(notebook), question)
}

fn answer(source: Source, question: Question) -> Result<Output> {
    let response = call(Prepare {
        input: source,
        task: question.task,
        budget: question.budget,
        max_chars: question.max_chars,
        save: question.save,
        as_messages: question.format == Format::Messages,
    })?;
    let Some(messages) = response.data.get("messages") else {
        return Ok(Output::Exact(response));
    };
    let body = format!("{messages:#}");
    Ok(Output::Lines(Response { body, ..response }))
}

pub(super) fn demonstrate(language: Option<SampleLanguage>) -> Result<Output> {
    let language = language.unwrap_or_else(language_of_locale);
    let advice = match language {
        SampleLanguage::Zh => "连接助手：tomc setup",
        SampleLanguage::En => "To connect an assistant: tomc setup",
    };
    let response = call(TryTomc {
        language: Some(language),
    })?;
    Ok(Output::WithAdvice(response, advice))
}

/// The first of these variables that is set decides, as POSIX says.
pub(super) fn language_of_locale() -> SampleLanguage {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .filter_map(|name| env::var(name).ok())
        .find(|locale| !locale.is_empty());
    match locale {
        Some(locale) if locale.starts_with("zh") => SampleLanguage::Zh,
        _ => SampleLanguage::En,
    }
}
