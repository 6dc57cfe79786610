//! `tomc serve`, and its keys.

use std::net::{IpAddr, SocketAddr};

use clap::{Args, Subcommand};
use tomc_ops::Result;
use tomc_ops::setup::keys::{AddKey, ListKeys, RevokeKey};

use super::call;
use super::output::Output;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(super) struct Serve {
    #[arg(long, value_name = "N", default_value_t = 8662)]
    port: u16,
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Keys,
    AddKey { name: String },
    RevokeKey { name: String },
}

pub(super) fn execute(given: Serve) -> Result<Output> {
    let Some(command) = given.command else {
        let address = SocketAddr::new(given.host, given.port);
        crate::http::serve(crate::app()?, address, given.allow_host)?;
        return Ok(Output::Nothing);
    };
    let response = match command {
        Command::Keys => call(ListKeys {}),
        Command::AddKey { name } => call(AddKey { name }),
        Command::RevokeKey { name } => call(RevokeKey { name }),
    };
    response.map(Output::Lines)
}
