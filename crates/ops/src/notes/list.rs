//! Listing notebooks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::Backups;
use ts_rs::TS;

use crate::core::limits::fit_list;
use crate::core::wording::{counted, iso};
use crate::sources::vault::syncing::fresh_address;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Target, Tool};

#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
pub struct ListMemories {}

#[derive(Debug, Serialize, TS)]
pub struct Notebooks {
    pub memories: Vec<Notebook>,
    pub total: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct Notebook {
    pub name: String,
    pub entries: usize,
    pub created: String,
    pub updated: String,
    pub encrypted: bool,
    /// The Git folder of the repository whose notebook it is, or the folder of a project without Git.
    pub project: Option<String>,
    /// These two are a vault's.
    pub folder: Option<String>,
    pub offline: bool,
}

impl Operation for ListMemories {
    const NAME: &str = "list_memories";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Browsing;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "List notebooks",
        description: "List the notebooks' names, entry counts and times, without their content.",
    });
    type Output = Notebooks;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Notebooks>> {
        let stored = app.store(|store| store.notebooks())?.into_iter();
        let mut memories: Vec<Notebook> = stored
            .map(|found| Notebook {
                encrypted: found.is_sealed(),
                project: found.project,
                offline: found.folder.as_ref().is_some_and(|folder| {
                    !std::fs::read_dir(folder)
                        .is_ok_and(|mut files| found.entries == 0 || files.next().is_some())
                }),
                folder: found.folder,
                name: found.name,
                entries: found.entries,
                created: iso(found.created_at),
                updated: iso(found.updated_at),
            })
            .collect();
        let total = memories.len();
        fit_list(&mut memories, call.caller.cap);
        let summary = match memories.len() {
            shown if shown < total => {
                format!(
                    "The newest {shown} of {}; `tomc list` shows all.",
                    counted(total, "notebook")
                )
            }
            0 if Backups::of(app.database()).has_copy_of_lost_database() => {
                "0 notebooks. There is a copy of an earlier database, which `tomc backup --list` names.".to_owned()
            }
            _ => format!("{}.", counted(total, "notebook")),
        };
        let lines: Vec<String> = memories
            .iter()
            .map(|notebook| {
                let project = notebook
                    .project
                    .iter()
                    .map(|project| format!(", for {}", project.trim_end_matches(".git")));
                let more: String = notebook
                    .encrypted
                    .then(|| ", encrypted".to_owned())
                    .into_iter()
                    .chain(project)
                    .chain(notebook.folder.iter().map(|folder| {
                        format!(
                            ", a vault in {folder}{}",
                            if notebook.offline { ", offline" } else { "" }
                        )
                    }))
                    .collect();
                format!(
                    "{}  ({}, updated {}{more})",
                    notebook.name,
                    counted(notebook.entries, "entry"),
                    notebook.updated
                )
            })
            .collect();
        Ok(Reply::new(summary, Notebooks { memories, total }).with_body(lines.join("\n")))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListCategories {
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Debug, Serialize, TS)]
pub struct Categories {
    /// With how many current entries each has, the largest first.
    pub categories: Vec<(String, usize)>,
}

impl Operation for ListCategories {
    const NAME: &str = "list_categories";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    type Output = Categories;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Categories>> {
        let (notebook, categories) = app
            .read_book(&fresh_address(app, call, &self.target)?, |book| {
                Ok((book.notebook.clone(), book.categories()?))
            })?;
        let body = categories
            .iter()
            .map(|(category, count)| format!("{count:>7}  {category}"))
            .collect::<Vec<_>>()
            .join("\n");
        let summary = format!(
            "\"{}\" has {}.",
            notebook.name,
            counted(notebook.entries, "entry")
        );
        Ok(Reply::new(summary, Categories { categories }).with_body(body))
    }
}
