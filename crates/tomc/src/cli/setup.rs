//! `tomc setup` and its options.

use std::path::PathBuf;

use clap::Args;
use tomc_messages::message;
use tomc_ops::setup::connect::{ALL_CLIENTS, GetInstallLink, SetUpClient};
use tomc_ops::{Code, Error, Response, Result};

use super::calling::call;
use super::guided_setup;
use crate::installation::{Installation, this_program};

#[derive(Args)]
pub(super) struct Setup {
    #[arg(long)]
    client: Option<String>,
    #[arg(long, short, conflicts_with_all = ["client", "remove"])]
    yes: bool,
    #[arg(long)]
    write: bool,
    #[arg(long, value_name = "FILE", requires = "client")]
    config: Option<PathBuf>,
    #[arg(long)]
    hooks: bool,
    #[arg(long, conflicts_with = "config")]
    skill: bool,
    #[arg(long)]
    remove: bool,
    #[arg(long, value_name = "URL", requires = "client", conflicts_with_all = ["remove", "link"])]
    mcp_url: Option<String>,
    #[arg(long, requires = "client", conflicts_with_all = ["write", "remove", "config", "hooks", "skill"])]
    link: bool,
}

pub(super) fn execute(given: Setup) -> Result<Response> {
    if !given.remove {
        refuse_cached_program()?;
    }
    let client = match given.client {
        Some(client) => client,
        None if given.remove => ALL_CLIENTS.to_owned(),
        None if given.yes => return guided_setup::without_asking(),
        None => return guided_setup::asking(),
    };
    if given.link {
        return call(GetInstallLink { client });
    }
    call(SetUpClient {
        client,
        write: given.write,
        hooks: given.hooks,
        skill: Some(given.skill),
        remove: given.remove,
        config: given.config,
        mcp_url: given.mcp_url,
    })
}

/// An assistant that was pointed into the cache of `npx` or `uvx` would stop working with the next
/// cleaning of that cache.
pub(super) fn refuse_cached_program() -> Result<()> {
    let Installation::Cached { install } = Installation::of(&this_program()) else {
        return Ok(());
    };
    Err(Error::new(
        Code::Forbidden,
        message!(installing.runs_from_cache),
        message!(installing.fix_runs_from_cache, install),
    ))
}
