//! The operations that hand out the skills: to the clients on this computer, as zips, and as a block
//! of instructions.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::CLIENTS;
pub use tomc_files::configs::SKILLS;
use tomc_files::configs::{Skill, apply_all};
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::core::settings::Prominence;
use crate::setup::connect::BACKUP_TIME_FORMAT;
use crate::setup::settings_error;
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Scope};

#[derive(Debug, Serialize, TS)]
pub struct SkillFiles {
    /// The files that were written.
    pub paths: Vec<PathBuf>,
}

fn reply_with(summary: Message, paths: Vec<PathBuf>) -> Reply<SkillFiles> {
    let lines: Vec<String> = paths
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    Reply::new(summary, SkillFiles { paths }).with_body(lines.join("\n"))
}

/// Gives the skills to every client that is found and that takes skills.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct InstallSkills {}

impl Operation for InstallSkills {
    const NAME: &str = "install_skills";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Program;
    type Output = SkillFiles;

    fn run(self, app: &App, _: &Call) -> Result<Reply<SkillFiles>> {
        let mut titles = Vec::new();
        let mut edits = Vec::new();
        for client in CLIENTS
            .iter()
            .filter(|client| client.is_found(app.places()))
        {
            let skills = Skill::all_of(client, app.places());
            titles.extend(skills.first().map(|_| client.title));
            edits.extend(skills.iter().filter_map(Skill::installing));
        }
        let time = app.now().strftime(BACKUP_TIME_FORMAT).to_string();
        apply_all(&edits, &time).map_err(settings_error)?;
        let summary = if titles.is_empty() {
            message!(setup.no_client_takes_skills)
        } else {
            message!(
                setup.skills_installed,
                clients = Message::names(titles),
                files = edits.len()
            )
        };
        Ok(reply_with(
            summary,
            edits.into_iter().map(|edit| edit.path).collect(),
        ))
    }
}

/// Writes a zip of each skill into a folder.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct PackageSkills {
    pub folder: PathBuf,
}

impl Operation for PackageSkills {
    const NAME: &str = "package_skills";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Program;
    type Output = SkillFiles;

    fn run(self, _: &App, _: &Call) -> Result<Reply<SkillFiles>> {
        let written = SKILLS.iter().map(|skill| skill.package(&self.folder));
        let paths: tomc_files::Result<Vec<PathBuf>> = written.collect();
        let paths = paths.map_err(|error| Error::file(self.folder.display(), error))?;
        Ok(reply_with(
            message!(setup.skills_packaged, zips = paths.len()),
            paths,
        ))
    }
}

/// The text for an `AGENTS.md`, or for a web assistant's own instructions.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct GetInstructions {
    /// By default it is the setting.
    pub prominence: Option<Prominence>,
}

#[derive(Debug, Serialize, TS)]
pub struct Instructions {
    pub text: String,
}

impl Operation for GetInstructions {
    const NAME: &str = "get_instructions";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Instructions;

    fn run(self, _: &App, call: &Call) -> Result<Reply<Instructions>> {
        let eagerness = match self.prominence.unwrap_or(call.settings.prominence) {
            Prominence::Off => "Use these tools only when the user asks you to.",
            Prominence::Light => {
                "Look in memory when the user refers to earlier work. Save only when they ask."
            }
            Prominence::Balanced => {
                "Look in memory at the start of a task, and whenever its subject may have come up before. \
                 Save a decision, a rule or the cause of a fault once it is settled, and say that you did."
            }
            Prominence::Maximal => {
                "Look in memory before every answer of substance. \
                 Save anything that a later chat may need, and say that you did."
            }
        };
        let text = format!("{}\n\n{eagerness}", SKILLS[0].body());
        let instructions = Instructions { text: text.clone() };
        Ok(Reply::new(Message::default(), instructions).with_body(text))
    }
}
