//! `tomc upgrade`, which runs the install script that was built into this program.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{env, fs, io};

use clap::Args;
use serde_json::{Map, json};
use tomc_messages::message;
use tomc_ops::{Code, Error, Response, Result, VERSION};

use crate::installation::{Installation, this_program};

const URL_VARIABLE: &str = "TOMC_RELEASE_URL";

// The exit codes of both install scripts.
const DOWNLOAD_FAILED: i32 = 3;
const WRONG_HASH: i32 = 4;
const UNSUPPORTED_SYSTEM: i32 = 5;

#[derive(Args)]
pub(super) struct Upgrade {
    #[arg(long, value_name = "URL")]
    from: Option<String>,
}

pub(super) fn execute(given: Upgrade) -> Result<Response> {
    let program = this_program();
    let remembered_url = remembered_url(&program)?;
    let release_url = [given.from, env::var(URL_VARIABLE).ok()]
        .into_iter()
        .flatten()
        .find(|url| !url.is_empty())
        .unwrap_or(remembered_url);

    let outcome = run_script(&program, &release_url).map_err(|error| {
        Error::new(
            Code::CannotStart,
            message!(installing.not_started, error),
            message!(installing.fix_not_started),
        )
    })?;
    if !outcome.status.success() {
        return Err(failure(&outcome, &release_url));
    }

    let version = version_of(&program).map_err(Error::internal)?;
    let summary = if version == VERSION {
        message!(installing.up_to_date, version)
    } else {
        message!(installing.upgraded, previous = VERSION, version)
    };
    let mut data = Map::new();
    data.insert("previous_version".to_owned(), json!(VERSION));
    data.insert("version".to_owned(), json!(version));
    Ok(Response {
        summary,
        data,
        ..Response::default()
    })
}

/// Where the install script got this program. A program that another installer owns is refused,
/// since replacing it would leave that installer's records wrong.
fn remembered_url(program: &Path) -> Result<String> {
    let (message, fix) = match Installation::of(program) {
        Installation::Script { release_url } => return Ok(release_url),
        Installation::Managed { upgrade: command } | Installation::Cached { install: command } => (
            message!(installing.managed),
            message!(installing.fix_managed, command),
        ),
        Installation::DesktopApp => (
            message!(installing.part_of_app),
            message!(installing.fix_part_of_app),
        ),
        Installation::Unknown => (
            message!(installing.no_address),
            message!(installing.fix_no_address),
        ),
    };
    Err(Error::new(Code::Forbidden, message, fix))
}

fn run_script(program: &Path, release_url: &str) -> io::Result<Output> {
    let scripts = tempfile::tempdir()?;
    let mut command = if cfg!(windows) {
        powershell_command(scripts.path())?
    } else {
        shell_command(scripts.path())?
    };
    command
        .args(program.parent())
        .env(URL_VARIABLE, release_url)
        .stdin(Stdio::null())
        .output()
}

/// Writes the script into `folder`, and gives a command that lacks only the folder to install into.
fn shell_command(folder: &Path) -> io::Result<Command> {
    let script = folder.join("install.sh");
    fs::write(&script, include_str!("../../../../installers/install.sh"))?;
    let mut command = Command::new("/bin/sh");
    command.arg(script).args(["--no-setup", "--no-modify-path"]);
    Ok(command)
}

/// As [`shell_command`], for Windows.
fn powershell_command(folder: &Path) -> io::Result<Command> {
    let script = folder.join("install.ps1");
    fs::write(&script, include_str!("../../../../installers/install.ps1"))?;
    let mut command = Command::new("powershell");
    // With the module path of PowerShell 7, Windows PowerShell does not find its own commands.
    command.env_remove("PSModulePath");
    command.args(["-NoProfile", "-ExecutionPolicy", "Bypass", "-File"]);
    command.arg(script);
    command.args(["-NoSetup", "-NoModifyPath", "-Folder"]);
    Ok(command)
}

fn failure(outcome: &Output, release_url: &str) -> Error {
    // The first line comes from the tool that failed, and so names the cause.
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    let first_line = stderr.lines().next().unwrap_or_default();
    let cause = first_line.trim_start_matches("error: ");
    match outcome.status.code() {
        Some(DOWNLOAD_FAILED) => Error::new(
            Code::NotFound,
            message!(installing.not_downloaded, release_url, cause),
            message!(installing.fix_not_downloaded),
        ),
        Some(WRONG_HASH) => Error::new(
            Code::FileUnusable,
            message!(installing.wrong_hash),
            message!(installing.fix_wrong_hash),
        ),
        Some(UNSUPPORTED_SYSTEM) => Error::new(
            Code::NotFound,
            message!(installing.unsupported, release_url),
            message!(installing.fix_unsupported),
        ),
        _ => Error::new(
            Code::FileUnusable,
            message!(installing.not_replaced, cause),
            message!(installing.fix_not_replaced),
        ),
    }
}

fn version_of(program: &Path) -> io::Result<String> {
    let printed = Command::new(program).arg("--version").output()?.stdout;
    let line = String::from_utf8_lossy(&printed);
    Ok(line.trim().trim_start_matches("tomc ").to_owned())
}
