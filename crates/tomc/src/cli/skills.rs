//! `tomc skills`.

use std::path::PathBuf;

use clap::Subcommand;
use tomc_ops::core::settings::Prominence;
use tomc_ops::setup::skills::{GetInstructions, InstallSkills, PackageSkills};
use tomc_ops::{Response, Result};

use super::calling::call;
use super::values::one_of;

#[derive(Subcommand)]
pub(super) enum Command {
    Install,
    Package {
        folder: PathBuf,
    },
    Instructions {
        #[arg(long, value_parser = one_of::<Prominence>(&["off", "light", "balanced", "maximal"]))]
        prominence: Option<Prominence>,
    },
}

pub(super) fn execute(command: Command) -> Result<Response> {
    match command {
        Command::Install => call(InstallSkills {}),
        Command::Package { folder } => call(PackageSkills { folder }),
        Command::Instructions { prominence } => call(GetInstructions { prominence }),
    }
}
