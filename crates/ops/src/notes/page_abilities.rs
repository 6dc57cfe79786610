//! Says what can be done with a vault's page, so that the window offers nothing else.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::Message;
use ts_rs::TS;

use crate::core::notebooks::named;
use crate::notes::vault_revising::is_note;
use crate::notes::vault_writing::{is_in_folder, is_raw_material};
use crate::sources::vault::base_of;
use crate::sources::vault::pages::{page_named, resolve};
use crate::{App, Call, Effect, Operation, Reply, Result, Scope};

/// Each link takes a search, so only this many of a page's are followed.
const MAX_FOLLOWED_LINKS: usize = 50;

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetPageAbilities {
    /// The vault.
    pub name: String,
    pub path: String,
}

#[derive(Debug, Serialize, TS)]
pub struct PageAbilities {
    pub can_delete: bool,
    /// It can be pinned and archived, and those can be undone.
    pub can_mark: bool,
    pub can_correct: bool,
    pub can_move: bool,
    /// The page that each link leads to, or null for a link that leads to none.
    pub link_targets: BTreeMap<String, Option<String>>,
}

impl Operation for GetPageAbilities {
    const NAME: &str = "get_page_abilities";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    type Output = PageAbilities;

    fn run(self, app: &App, _: &Call) -> Result<Reply<PageAbilities>> {
        app.read_book(&named(&self.name)?, |book| {
            let page = page_named(book, &self.path)?;
            let mut link_targets = BTreeMap::new();
            for link in page.about.links.iter().take(MAX_FOLLOWED_LINKS) {
                let target = resolve(book, link, &page.path)?;
                link_targets.insert(link.clone(), target.map(|target| target.path));
            }
            let base = base_of(&book.notebook);
            let can_delete = page.path.starts_with(&format!("{base}/")) && is_note(&page, base);
            let can_mark = can_delete && !page.about.is_superseded();
            let abilities = PageAbilities {
                can_delete,
                can_mark,
                can_correct: can_mark && !is_raw_material(&page, base),
                can_move: !is_in_folder(&page, base, "Evidence"),
                link_targets,
            };
            Ok(Reply::new(Message::default(), abilities))
        })
    }
}
