//! `tomc setup`, which asks what it has not been told.

use std::io::{IsTerminal, Write, stderr, stdin};

use serde_json::json;
use tomc_ops::setup::connect::{ALL_CLIENTS, GetInstallLink, SetUpClient};
use tomc_ops::setup::doctor::{ClientState, ListClients};
use tomc_ops::{Caller, Error, Response, Result};

use super::arguments::Setup;
use super::call;

pub(super) fn setup(
    Setup {
        client,
        write,
        config,
        hooks,
        remove,
        mcp_url,
        link,
    }: Setup,
) -> Result<Response> {
    match client.or(remove.then(|| ALL_CLIENTS.to_owned())) {
        Some(client) if link => call(GetInstallLink { client }),
        Some(client) => call(SetUpClient {
            client,
            write,
            hooks,
            remove,
            config,
            mcp_url,
        }),
        None => {
            let mut clients = crate::app()?
                .perform(ListClients { folder: None }, &Caller::person("cli"))?
                .data
                .clients;
            clients.retain(|client| client.found);
            let (waiting, done): (Vec<_>, Vec<_>) = clients
                .iter()
                .partition(|client| !client.configured || client.can_repair);
            let summary = match (&waiting[..], &done[..]) {
                ([], []) => {
                    "No assistant was found. Name one with --client; `tomc setup --help` lists them.".to_owned()
                }
                ([], _) => format!(
                    "Already set up: {}.",
                    done.iter().map(|client| &*client.client).collect::<Vec<_>>().join(", ")
                ),
                _ if stdin().is_terminal() && stderr().is_terminal() => return ask_about_each(&waiting),
                _ => "These assistants were found. Run a line to connect one.".to_owned(),
            };
            let command = |client: &&ClientState| {
                format!(
                    "tomc setup --client {} --write{}",
                    client.host,
                    if client.hooks.is_some() {
                        " --hooks"
                    } else {
                        ""
                    }
                )
            };
            let commands: Vec<String> = waiting.iter().map(command).collect();
            let data = json!({"commands": commands, "clients": clients})
                .as_object()
                .cloned()
                .unwrap_or_default();
            Ok(Response {
                summary,
                data,
                body: commands.join("\n"),
            })
        }
    }
}

fn ask_about_each(clients: &[&ClientState]) -> Result<Response> {
    for client in clients {
        let order = |write| SetUpClient {
            client: client.host.clone(),
            write,
            hooks: client.hooks.is_some(),
            ..SetUpClient::default()
        };
        let outcome = call(order(false)).and_then(|preview| {
            _ = write!(
                stderr(),
                "\n{}\nConnect {}? [Y/n] ",
                preview.body,
                client.client
            );
            let mut answer = String::new();
            let is_answered = stdin().read_line(&mut answer).map_err(Error::internal)? > 0;
            let is_wanted = is_answered
                && ["", "y", "yes", "是", "好"].contains(&answer.trim().to_lowercase().as_str());
            if is_wanted {
                call(order(true)).map(|done| done.summary)
            } else {
                Ok("Skipped.".to_owned())
            }
        });
        _ = writeln!(
            stderr(),
            "{}",
            outcome.unwrap_or_else(|error| format!("{}: {error}", client.client))
        );
    }
    Ok(Response {
        summary: "\n`tomc doctor` shows which have connected.".to_owned(),
        ..Response::default()
    })
}
