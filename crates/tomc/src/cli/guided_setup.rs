//! `tomc setup` with no client named. It connects the assistants, asks the first run's questions,
//! and ends with the doctor. Whatever is done already is skipped.

use std::io::{IsTerminal, Write, stderr, stdin};

use serde_json::{Map, json};
use tomc_messages::{Locale, Message, message};
use tomc_ops::admin::models::{GetMeaning, InstallModel};
use tomc_ops::admin::settings::ChangeSettings;
use tomc_ops::notes::vaults::AddVault;
use tomc_ops::setup::connect::SetUpClient;
use tomc_ops::setup::doctor::{ClientState, ListClients};
use tomc_ops::{Caller, Error, ModelChoice, Response, Result};

use super::calling::{call, perform};
use super::doctor::run_doctor;
use super::output::print_remark;
use crate::environment::typed_folder;
use crate::language::locale;

const AGREEING_ANSWERS: [&str; 4] = ["y", "yes", "是", "好"];

/// Asks about each step. Without a terminal, it changes nothing and prints the commands to run.
pub(super) fn asking() -> Result<Response> {
    let found = found_clients()?;
    if !stdin().is_terminal() || !stderr().is_terminal() {
        return Ok(list_commands(&found));
    }
    let is_first_run = !crate::app()?.has_chosen_about_session_search()?;
    if found.iter().any(needs_setup) {
        say(&message!(guided_setup.introduction));
    }
    let outcome = connect_each(&found, ask_to_connect);
    if is_first_run {
        report_failure(offer_session_search());
    }
    let has_connected_first =
        !outcome.connected.is_empty() && found.iter().all(|client| !client.configured);
    if is_first_run || has_connected_first {
        report_failure(offer_model());
        report_failure(offer_vault());
    }
    finish_with_doctor(outcome)
}

/// Takes each question's default answer. Reading transcripts and downloading a model each need a
/// person's consent, so they stay as they are.
pub(super) fn without_asking() -> Result<Response> {
    let outcome = connect_each(&found_clients()?, |_| Ok(true));
    if !has_model().unwrap_or(true) {
        say(&message!(guided_setup.meaning_is_off));
    }
    finish_with_doctor(outcome)
}

fn found_clients() -> Result<Vec<ClientState>> {
    let listed = crate::app()?.perform(ListClients { folder: None }, &Caller::person("cli"))?;
    let mut clients = listed.data.clients;
    clients.retain(|client| client.found);
    Ok(clients)
}

fn needs_setup(client: &ClientState) -> bool {
    !client.configured || client.can_repair || client.can_complete
}

/// What there is to say when no assistant needs to be set up.
fn nothing_to_connect(found: &[ClientState]) -> Option<Message> {
    if found.is_empty() {
        return Some(message!(guided_setup.none_found));
    }
    if found.iter().any(needs_setup) {
        return None;
    }
    let names = Message::names(found.iter().map(|client| &client.client));
    Some(message!(guided_setup.already_set_up, names))
}

fn list_commands(found: &[ClientState]) -> Response {
    let summary = nothing_to_connect(found).unwrap_or_else(|| message!(guided_setup.run_a_line));
    let commands: Vec<String> = found
        .iter()
        .filter(|client| needs_setup(client))
        .map(connecting_command)
        .collect();
    let mut data = Map::new();
    data.insert("commands".to_owned(), json!(commands));
    data.insert("clients".to_owned(), json!(found));
    Response {
        summary,
        data,
        body: commands.join("\n"),
    }
}

fn connecting_command(client: &ClientState) -> String {
    let extras = if client.hooks.is_some() {
        " --hooks --skill"
    } else {
        ""
    };
    format!("tomc setup --client {} --write{extras}", client.host)
}

/// The ids of the clients that this run has changed, and of those that it could not.
#[derive(Default)]
struct Outcome {
    connected: Vec<String>,
    failed: Vec<String>,
}

/// A failure with one assistant does not stop the others from being connected.
fn connect_each(found: &[ClientState], is_wanted: fn(&ClientState) -> Result<bool>) -> Outcome {
    if let Some(reason) = nothing_to_connect(found) {
        say(&reason);
    }
    let mut outcome = Outcome::default();
    for client in found.iter().filter(|client| needs_setup(client)) {
        let written = match is_wanted(client) {
            Ok(true) => call(whole_setup(client, true)),
            Ok(false) => {
                say(&message!(guided_setup.skipped));
                continue;
            }
            Err(error) => Err(error),
        };
        match written {
            Ok(written) => {
                say(&written.summary);
                outcome.connected.push(client.host.clone());
            }
            Err(error) => {
                let failure = error.with_fix();
                say(&message!(
                    guided_setup.failed,
                    client = client.client,
                    failure
                ));
                outcome.failed.push(client.host.clone());
            }
        }
    }
    outcome
}

fn whole_setup(client: &ClientState, write: bool) -> SetUpClient {
    SetUpClient {
        client: client.host.clone(),
        write,
        hooks: client.hooks.is_some(),
        skill: Some(true),
        ..SetUpClient::default()
    }
}

/// Shows the change first. The empty answer agrees, as the prompt's capital Y says.
fn ask_to_connect(client: &ClientState) -> Result<bool> {
    let preview = perform(whole_setup(client, false))?;
    let files = Message::names(preview.data.changes.iter().map(|change| &change.path));
    let diff = preview.body;
    let question = text!(guided_setup.connect, client = client.client, files);
    let answer = ask(&format!("\n{diff}\n{question} [Y/n]"))?;
    Ok(answer.is_some_and(|answer| answer.is_empty() || is_yes(&answer)))
}

/// Asks for the consent to read and to index transcripts.
fn offer_session_search() -> Result<()> {
    let search_sessions = agrees_to(&text!(guided_setup.search_sessions))?;
    let keep_pruned_sessions = search_sessions && agrees_to(&text!(guided_setup.keep_pruned))?;
    call(ChangeSettings {
        search_sessions: Some(search_sessions),
        keep_pruned_sessions: Some(keep_pruned_sessions),
        ..ChangeSettings::default()
    })?;
    Ok(())
}

fn has_model() -> Result<bool> {
    let meaning = crate::app()?.perform(GetMeaning {}, &Caller::person("cli"))?;
    Ok(meaning.data.model.is_some())
}

/// Offers the model that understands the user's language.
fn offer_model() -> Result<()> {
    if has_model()? {
        return Ok(());
    }
    let model = match locale() {
        Locale::English => ModelChoice::English,
        Locale::Chinese => ModelChoice::Multilingual,
    };
    if agrees_to(&text!(
        guided_setup.model,
        size = model.download_megabytes()
    ))? {
        say(&call(InstallModel { model, from: None })?.summary);
    }
    Ok(())
}

/// A folder that cannot be added is asked for again, since the usual cause is a slip in its path.
fn offer_vault() -> Result<()> {
    leave_a_gap();
    say(&message!(guided_setup.vault));
    while let Some(answer) = ask(&text!(guided_setup.vault_path))? {
        if answer.is_empty() {
            break;
        }
        let folder = typed_folder(&answer);
        match call(AddVault {
            folder,
            ..AddVault::default()
        }) {
            Ok(added) => {
                say(&added.summary);
                break;
            }
            Err(error) => say(&error.message),
        }
    }
    Ok(())
}

/// The doctor's report is the result. A client that could not be changed makes it a failure.
fn finish_with_doctor(outcome: Outcome) -> Result<Response> {
    leave_a_gap();
    let mut report = run_doctor()?;
    if !outcome.failed.is_empty() {
        report.data.insert("healthy".to_owned(), json!(false));
        report.summary = message!(
            guided_setup.not_connected,
            names = Message::names(&outcome.failed)
        );
    }
    let data = &mut report.data;
    data.insert("connected".to_owned(), json!(outcome.connected));
    data.insert("failed".to_owned(), json!(outcome.failed));
    Ok(report)
}

/// An optional step that fails does not stop the later ones.
fn report_failure(step: Result<()>) {
    if let Err(error) = step {
        say(&error.with_fix());
    }
}

fn say(message: &Message) {
    print_remark(&message.text(locale()));
}

fn leave_a_gap() {
    _ = writeln!(stderr());
}

/// Enter alone declines, as the prompt's capital N says.
fn agrees_to(question: &str) -> Result<bool> {
    let answer = ask(&format!("\n{question} [y/N]"))?;
    Ok(answer.is_some_and(|answer| is_yes(&answer)))
}

/// The next line that the user types. Gives nothing at the end of the input.
fn ask(question: &str) -> Result<Option<String>> {
    _ = write!(stderr(), "{question} ");
    let mut line = String::new();
    let bytes = stdin().read_line(&mut line).map_err(Error::internal)?;
    Ok((bytes > 0).then(|| line.trim().to_owned()))
}

fn is_yes(answer: &str) -> bool {
    AGREEING_ANSWERS.contains(&answer.to_lowercase().as_str())
}
