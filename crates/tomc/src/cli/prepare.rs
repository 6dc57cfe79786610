//! `tomc prepare`, `tomc recall` and `tomc try`.

use std::io::stdin;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use tomc_messages::{Locale, message};
use tomc_ops::input::{SampleLanguage, Source};
use tomc_ops::prepare::{Prepare, TryTomc};
use tomc_ops::{Error, Response, Result, read_input};

use super::calling::call;
use super::naming::NotebookOption;
use super::output::Output;
use super::typed_text::{STDIN, could_be_a_name, names_a_notebook, not_an_option};
use super::values::positive;
use crate::language::locale;

#[derive(Args)]
pub(super) struct Recall {
    #[arg(required_unless_present = "task")]
    question: Vec<String>,
    #[command(flatten)]
    notebook: NotebookOption,
    #[arg(long, allow_hyphen_values = true, value_parser = not_an_option)]
    task: Option<String>,
    #[command(flatten)]
    shape: Shape,
}

// How large the result may be, and in what form it is given.
#[derive(Args)]
pub(super) struct Shape {
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    budget: Option<NonZeroU32>,
    #[arg(long, value_name = "N", value_parser = positive)]
    max_chars: Option<NonZeroU32>,
    #[arg(long)]
    save: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Messages,
}

pub(super) fn prepare(file: PathBuf, task: String, shape: &Shape) -> Result<Output> {
    let source = if file.as_os_str() == STDIN {
        Source::Text(read_input(stdin())?)
    } else {
        Source::File(file)
    };
    answer(source, task, shape)
}

pub(super) fn recall(given: Recall) -> Result<Output> {
    let (name, task) = match (given.task, &given.question[..]) {
        (Some(task), []) => (None, task),
        (Some(task), [name]) => (Some(name.clone()), task),
        (Some(_), _) => {
            return Err(Error::invalid(
                message!(cli.two_questions),
                message!(cli.give_one),
            ));
        }
        (None, words) if given.notebook.name.is_some() => (None, words.join(" ")),
        (None, words) => name_and_question(words)?,
    };
    let notebook = given.notebook.or_argument(name)?;
    answer(Source::Notebook(notebook), task, &given.shape)
}

/// Of two arguments the first is the notebook, as it is for `tomc remember`, unless the two look
/// like the words of a question that was typed without quotes.
fn name_and_question(words: &[String]) -> Result<(Option<String>, String)> {
    match words {
        [name] if could_be_a_name(name) && names_a_notebook(name) => Err(Error::invalid(
            message!(cli.no_question, name),
            message!(cli.no_question_fix),
        )),
        [name, question] if question.contains(' ') || names_a_notebook(name) => {
            Ok((Some(name.clone()), question.clone()))
        }
        _ => Ok((None, words.join(" "))),
    }
}

fn answer(source: Source, task: String, shape: &Shape) -> Result<Output> {
    let response = call(Prepare {
        input: source,
        task,
        budget: shape.budget,
        max_chars: shape.max_chars,
        save: shape.save,
        as_messages: shape.format == Format::Messages,
    })?;
    let Some(messages) = response.data.get("messages") else {
        return Ok(Output::Exact(response));
    };
    let body = format!("{messages:#}");
    Ok(Output::Lines(Response { body, ..response }))
}

pub(super) fn demonstrate(language: Option<SampleLanguage>) -> Result<Output> {
    let (language, locale) = sample_language(language);
    let response = call(TryTomc {
        language: Some(language),
    })?;
    let advice = message!(cli.after_try).text(locale);
    Ok(Output::WithAdvice(response, advice))
}

/// The language that was asked for, or else the user's.
pub(super) fn sample_language(language: Option<SampleLanguage>) -> (SampleLanguage, Locale) {
    match (language, locale()) {
        (Some(SampleLanguage::Zh), _) | (None, Locale::Chinese) => {
            (SampleLanguage::Zh, Locale::Chinese)
        }
        _ => (SampleLanguage::En, Locale::English),
    }
}
