//! The operations that list the notebooks, and the categories in one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::vault::shared::SharedFolder;
use tomc_messages::message;
use tomc_store::{Backups, PERSONAL};
use ts_rs::TS;

use crate::core::limits::fit_list;
use crate::core::personal;
use crate::core::wording::{counted, iso};
use crate::sources::notebooks::refresh;
use crate::sources::shared::announcement;
use crate::sources::vault::base_of;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Target, Tool};

/// Lists the notebooks, without their content.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
pub struct ListMemories {}

/// The notebooks that fit the reply, and how many there are in all.
#[derive(Debug, Serialize, TS)]
pub struct Notebooks {
    pub memories: Vec<Notebook>,
    pub total: usize,
}

/// A notebook as a list shows it.
#[derive(Debug, Serialize, TS)]
pub struct Notebook {
    pub name: String,
    pub entries: usize,
    pub created: String,
    pub updated: String,
    pub encrypted: bool,
    /// The Git folder of the repository whose notebook it is, or the folder of a project without Git.
    pub project: Option<String>,
    /// These three are a vault's. The base is the folder in it that TOMC writes to.
    pub base: Option<String>,
    pub folder: Option<String>,
    pub offline: bool,
    /// The folder that it is shared in.
    pub shared: Option<String>,
    /// Only the notebook `personal` has this: whether it is offered in every project.
    pub everywhere: Option<bool>,
}

impl Notebook {
    fn of(stored: tomc_store::Notebook) -> Self {
        Self {
            encrypted: stored.is_sealed(),
            offline: is_offline(&stored),
            everywhere: personal::may_be(&stored).then_some(stored.is_offered_everywhere),
            base: stored.folder.is_some().then(|| base_of(&stored).to_owned()),
            shared: stored.shared_folder,
            project: stored.project,
            folder: stored.folder,
            name: stored.name,
            entries: stored.entries,
            created: iso(stored.created_at),
            updated: iso(stored.updated_at),
        }
    }

    fn line(&self) -> String {
        let entries = counted(self.entries, "entry");
        let mut facts = format!("{entries}, updated {}", self.updated);
        if self.encrypted {
            facts += ", encrypted";
        }
        if let Some(project) = &self.project {
            facts += &format!(", for {}", project.trim_end_matches(".git"));
        }
        if let Some(folder) = &self.folder {
            facts += &format!(", a vault in {folder}");
        }
        if let Some(folder) = &self.shared {
            facts += &format!(", shared in {folder}");
        }
        if self.everywhere == Some(true) {
            facts += ", offered in every project";
        }
        if self.offline {
            facts += ", offline";
        }
        format!("{}  ({facts})", self.name)
    }
}

/// A drive that is not mounted may leave an empty folder, so that counts too if the vault had
/// pages.
fn is_offline(notebook: &tomc_store::Notebook) -> bool {
    if let Some(folder) = &notebook.shared_folder {
        return !SharedFolder::is_at(folder.as_ref());
    }
    let Some(folder) = &notebook.folder else {
        return false;
    };
    match std::fs::read_dir(folder) {
        Ok(mut files) => notebook.entries > 0 && files.next().is_none(),
        Err(_) => true,
    }
}

impl Operation for ListMemories {
    const NAME: &str = "list_memories";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Browsing;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "List notebooks",
        description: "List the notebooks, without their content.",
    });
    const HEEDS_NOTEBOOK_LIMITS: bool = true;
    type Output = Notebooks;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Notebooks>> {
        let mut stored = app.store(|store| store.notebooks())?;
        stored.retain(|notebook| call.caller.may_use(&notebook.name));
        let mut memories: Vec<Notebook> = stored.into_iter().map(Notebook::of).collect();
        let total = memories.len();
        fit_list(&mut memories, call.caller.cap);
        let shown = memories.len();

        let summary = if shown < total {
            message!(notebooks.listed_newest, shown, total)
        } else if total == 0
            && Backups::of(app.database())
                .copy_of_lost_database()
                .is_some()
        {
            message!(notebooks.none_but_a_copy)
        } else {
            message!(notebooks.listed, total)
        };
        let announcement = announcement(app, call.folder.as_deref()).unwrap_or_default();
        let withheld = call
            .caller
            .may_use(PERSONAL)
            .then(|| personal::remark_if_withheld(app, PERSONAL));
        let summary = summary + withheld.unwrap_or_default() + announcement;
        let lines: Vec<String> = memories.iter().map(Notebook::line).collect();
        Ok(Reply::new(summary, Notebooks { memories, total }).with_body(lines.join("\n")))
    }
}

/// Lists the categories that a notebook uses.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListCategories {
    #[serde(flatten)]
    pub target: Target,
}

/// A notebook's categories.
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
        let address = self.target.address(app, call)?;
        let refreshed = refresh(app, &address)?;
        let outcome = app.read_book(&address, |book| {
            let categories = book.categories()?;
            let lines: Vec<String> = categories
                .iter()
                .map(|(category, count)| format!("{count:>7}  {category}"))
                .collect();
            let summary = message!(
                notebooks.size,
                name = book.notebook.name,
                entries = book.notebook.entries
            );
            Ok(Reply::new(summary, Categories { categories }).with_body(lines.join("\n")))
        });
        refreshed.with_remark_on_unindexed_files(outcome)
    }
}
