//! The operation that shows what a vault can do, on a sample in a temporary folder. It has a database
//! of its own there, so the user's is never touched.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tomc_engine::Language;
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::input::SampleLanguage;
use crate::notes::review::ReviewMemory;
use crate::notes::tables::QueryTable;
use crate::notes::vault_moving::MovePage;
use crate::notes::vault_planning::PlanNote;
use crate::notes::vaults::AddVault;
use crate::search::find::SearchMemory;
use crate::{App, Call, Caller, Effect, Error, Operation, Reply, Result, Scope};

const VAULT_NAME: &str = "sample";

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct TryVault {
    pub language: SampleLanguage,
    /// The sample's folder stays afterwards.
    pub keep: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct VaultDemo {
    pub steps: Vec<DemoStep>,
    /// This is set if the sample is kept.
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Serialize, TS)]
pub struct DemoStep {
    #[ts(as = "String")]
    pub title: Message,
    /// The command that does the same.
    pub command: String,
    #[ts(as = "String")]
    pub summary: Message,
    pub body: String,
}

/// The sample's files by their paths, and what is asked of them.
#[derive(Deserialize)]
struct Sample {
    files: BTreeMap<String, String>,
    search: Asked,
    table: Asked,
    plan: Asked,
    moving: Asked,
    review: Asked,
}

#[derive(Deserialize)]
struct Asked {
    command: String,
    arguments: Value,
}

impl Operation for TryVault {
    const NAME: &str = "try_vault";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = VaultDemo;

    fn run(self, app: &App, _: &Call) -> Result<Reply<VaultDemo>> {
        let json =
            Language::from(self.language).pick(include_str!("en.json"), include_str!("zh.json"));
        let sample: Sample = serde_json::from_str(json).map_err(Error::internal)?;
        let unwritable =
            |error: std::io::Error| Error::file(std::env::temp_dir().display(), error.into());
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let database_folder = tempfile::tempdir().map_err(unwritable)?;
        let root = folder.path().join(VAULT_NAME);
        sample.write_into(&root).map_err(unwritable)?;

        let own_app = app.with_database(database_folder.path().join("memory.sqlite3"));
        let adding = Asked {
            command: format!("tomc vault add {VAULT_NAME}"),
            arguments: serde_json::json!({ "folder": root }),
        };
        let steps = vec![
            adding.ask::<AddVault>(&own_app, message!(vaults.demo_add))?,
            sample
                .search
                .ask::<SearchMemory>(&own_app, message!(vaults.demo_search))?,
            sample
                .table
                .ask::<QueryTable>(&own_app, message!(vaults.demo_table))?,
            sample
                .plan
                .ask::<PlanNote>(&own_app, message!(vaults.demo_plan))?,
            sample
                .moving
                .ask::<MovePage>(&own_app, message!(vaults.demo_move))?,
            sample
                .review
                .ask::<ReviewMemory>(&own_app, message!(vaults.demo_review))?,
        ];
        let folder = self.keep.then(|| folder.keep().join(VAULT_NAME));
        let summary = match &folder {
            Some(folder) => message!(vaults.demo_kept, folder),
            None => message!(vaults.demo_done),
        };
        Ok(Reply::new(summary, VaultDemo { steps, folder }))
    }
}

impl Sample {
    fn write_into(&self, root: &Path) -> std::io::Result<()> {
        for (path, text) in &self.files {
            let file = root.join(path);
            fs::create_dir_all(file.parent().unwrap_or(root))?;
            fs::write(file, text)?;
        }
        Ok(())
    }
}

impl Asked {
    fn ask<O: Operation + DeserializeOwned>(
        mut self,
        app: &App,
        title: Message,
    ) -> Result<DemoStep> {
        self.arguments["name"] = VAULT_NAME.into();
        let operation: O = serde_json::from_value(self.arguments).map_err(Error::internal)?;
        // No background work may outlive the folder.
        let caller = Caller {
            must_be_quick: true,
            ..Caller::default()
        };
        let Reply { summary, body, .. } = app.perform(operation, &caller)?;
        Ok(DemoStep {
            title,
            command: self.command,
            summary,
            body,
        })
    }
}
