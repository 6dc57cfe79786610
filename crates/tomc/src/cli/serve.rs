//! `tomc serve`, with its keys and its service, and `tomc auth`.

use std::net::{IpAddr, SocketAddr};

use clap::{Args, Subcommand};
use tomc_ops::setup::access::PublicUrl;
use tomc_ops::setup::access::grants::{ListGrants, RevokeGrants, StartPairing};
use tomc_ops::setup::keys::{AddKey, ListKeys, RevokeKey};
use tomc_ops::setup::service::{InstallService, UninstallService};
use tomc_ops::{Response, Result, Right};

use super::calling::call;
use super::output::Output;
use super::setup::refuse_cached_program;
use super::values::one_of;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(super) struct Serve {
    #[command(flatten)]
    listening: Listening,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Args)]
struct Listening {
    #[arg(long, value_name = "N", default_value_t = 8662)]
    port: u16,
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    Keys,
    AddKey {
        name: String,
        #[arg(long, value_delimiter = ',')]
        #[arg(value_parser = one_of::<Right>(&["read", "write", "delete", "sessions"]))]
        scopes: Option<Vec<Right>>,
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        notebooks: Option<Vec<String>>,
    },
    RevokeKey {
        name: String,
    },
    Install(Listening),
    Uninstall,
}

pub(super) fn execute(given: Serve) -> Result<Output> {
    let response = match given.command {
        None => return serve(given.listening),
        Some(Command::Keys) => call(ListKeys {}),
        Some(Command::AddKey {
            name,
            scopes,
            notebooks,
        }) => call(AddKey {
            name,
            scopes,
            notebooks,
        }),
        Some(Command::RevokeKey { name }) => call(RevokeKey { name }),
        Some(Command::Install(listening)) => install(listening),
        Some(Command::Uninstall) => call(UninstallService {}),
    };
    response.map(Output::Lines)
}

fn serve(given: Listening) -> Result<Output> {
    let public_url = given
        .public_url
        .as_deref()
        .map(PublicUrl::parse)
        .transpose()?;
    let address = SocketAddr::new(given.host, given.port);
    crate::http::serve(crate::app()?, address, given.allow_host, public_url)?;
    Ok(Output::Nothing)
}

fn install(given: Listening) -> Result<Response> {
    refuse_cached_program()?;
    call(InstallService {
        port: Some(given.port),
        host: Some(given.host.to_string()),
        allow_hosts: Some(given.allow_host),
        public_url: given.public_url,
    })
}

#[derive(Subcommand)]
pub(super) enum Auth {
    Pair,
    Sessions,
    Revoke {
        #[arg(required_unless_present = "all")]
        id: Option<String>,
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
}

pub(super) fn authorise(command: Auth) -> Result<Response> {
    match command {
        Auth::Pair => call(StartPairing {}),
        Auth::Sessions => call(ListGrants {}),
        Auth::Revoke { id, .. } => call(RevokeGrants { id }),
    }
}
