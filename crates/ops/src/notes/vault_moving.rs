//! The operation that moves or renames a vault's page, and keeps every link leading where it led.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::documents::Format;
use tomc_files::vault::{
    Base, LinkForm, Move, Rewrite, link_key, path_key, relative_path, with_new_targets,
};
use tomc_messages::{Message, message};
use tomc_store::NotebookHandle;
use ts_rs::TS;

use crate::core::notebooks::BookResult;
use crate::notes::vault_writing::{error_about, is_in_folder};
use crate::notes::vaults::{is_file_name, vault_meant};
use crate::sources::notebooks::pages_of;
use crate::sources::vault::pages::{Indexed, LinkTargets, last_part, page_named, pages_mentioning};
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

/// A refusal names this many of the files outside TOMC's own folder.
const MAX_NAMED_FILES: usize = 5;
/// For a page with more links than this, reading the whole index once is quicker than a look-up each.
const MAX_LOOKED_UP_LINKS: usize = 8;

#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct MovePage {
    pub page: String,
    /// A path from the vault's root, a folder, or a new name within the page's own folder.
    pub to: String,
    /// The user allows files outside TOMC's own folder to change.
    pub outside: Option<bool>,
    pub reason: Option<String>,
    /// The vault, unless there is only one.
    pub name: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Moved {
    pub path: String,
    pub links: usize,
    /// The files in which those links were rewritten.
    pub rewritten: Vec<String>,
}

impl Operation for MovePage {
    const NAME: &str = "move_page";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = Moved;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Moved>> {
        let vault = vault_meant(app, self.name.as_deref())?;
        vault.change(app, self.reason.as_deref(), |base| {
            let relinker = app.read_book(&vault.address(), |book| self.relinker(book, base))?;
            let (moving, links) = relinker.plan(base)?;
            if self.outside != Some(true) {
                refuse_outside(base, &moving)?;
            }
            base.make_move(&moving, &vault.move_journal(app))
                .map_err(|(path, error)| {
                    Error::file(path, error).with_outcome(message!(vaults.not_moved))
                })?;
            let Move { from, to, rewrites } = moving;
            base.record(&format!("move from {from}"), &to)
                .map_err(|error| Error::file(message!(vaults.the_log, path = to), error))?;
            let summary = message!(vaults.moved, from, to, links, files = rewrites.len());
            let moved = Moved {
                path: to,
                links,
                rewritten: rewrites.into_iter().map(|rewrite| rewrite.path).collect(),
            };
            Ok(Reply::new(summary, moved))
        })
    }
}

impl MovePage {
    fn relinker(&self, book: &NotebookHandle<'_>, base: &Base<'_>) -> BookResult<Relinker> {
        // A page that is not indexed yet may have a link that would be left behind.
        if book.notebook.folder_stamp.is_none() {
            let message = message!(vaults.still_indexing, name = book.notebook.name);
            return Err(Error::new(Code::Busy, message, message!(errors.fix_try_later)).into());
        }
        let page = page_named(book, &self.page)?;
        let to = destination(base, &page.path, &self.to)?;
        let moved = Indexed {
            path: to.clone(),
            ..page.clone()
        };
        let leaves_sources = is_in_folder(&page, base.name, "Sources")
            && !is_in_folder(&moved, base.name, "Sources");
        if leaves_sources
            || [&page, &moved]
                .iter()
                .any(|page| is_in_folder(page, base.name, "Evidence"))
        {
            let message = message!(vaults.stays_in_place, path = page.path);
            return Err(Error::invalid(message, message!(vaults.fix_stays_in_place)).into());
        }

        let mut names = vec![path_key(last_part(&page.path)), path_key(last_part(&to))];
        let own_links = page.about.links.iter();
        names.extend(own_links.map(|link| last_part(&link_key(link)).to_owned()));
        let mut pages = BTreeMap::new();
        if names.len() > MAX_LOOKED_UP_LINKS {
            pages.extend(
                pages_of(book)?
                    .into_iter()
                    .map(|page| (page.path.clone(), page)),
            );
        } else {
            for name in &names {
                let mentioning = pages_mentioning(book, name)?.into_iter();
                pages.extend(mentioning.map(|page| (page.path.clone(), page)));
            }
        }
        pages.remove(&page.path);
        Ok(Relinker {
            page,
            moved,
            others: pages.into_values().collect(),
        })
    }
}

/// The page's new path. The ending stays, so that the file is still read as what it is.
fn destination(base: &Base<'_>, from: &str, typed: &str) -> Result<String> {
    let typed = typed.trim().replace('\\', "/");
    let within = typed.trim_start_matches("./").trim_matches('/');
    let old_name = last_part(from);
    let mut to = if typed.ends_with('/') || (!within.is_empty() && base.root.join(within).is_dir())
    {
        format!("{within}/{old_name}")
            .trim_start_matches(['.', '/'])
            .to_owned()
    } else if typed.contains('/') {
        within.to_owned()
    } else {
        format!("{}{within}", &from[..from.len() - old_name.len()])
    };
    if within.split('/').any(|name| !is_file_name(name)) && !matches!(&*typed, "/" | "./") {
        return Err(Error::invalid(
            message!(vaults.bad_destination),
            message!(vaults.fix_bad_name),
        ));
    }
    if let Some((_, ending)) = old_name.rsplit_once('.')
        && !to
            .to_lowercase()
            .ends_with(&format!(".{}", ending.to_lowercase()))
    {
        to += &format!(".{ending}");
    }
    Ok(to)
}

/// The page before and after its move, and the other pages that share a name or a link with it.
struct Relinker {
    page: Indexed,
    moved: Indexed,
    others: Vec<Indexed>,
}

impl Relinker {
    /// Works out the new texts, and counts the links that change.
    fn plan(&self, base: &Base<'_>) -> Result<(Move, usize)> {
        let before = LinkTargets::among(self.others.iter().chain([&self.page]));
        let after = LinkTargets::among(self.others.iter().chain([&self.moved]));
        let mut rewrites = Vec::new();
        let mut links = 0;
        for linking in self.others.iter().chain([&self.page]) {
            let path = &linking.path;
            let new_path = self.new_path_of(path);
            let lost_target = |link: &str| {
                let target = self.new_path_of(&before.follow_to_file(link, path)?.path);
                let now = after.follow_to_file(link, new_path);
                now.is_none_or(|now| now.path != target).then_some(target)
            };
            let is_moved = *path == self.page.path;
            let has_links = matches!(
                Format::of(Path::new(path)),
                Some(Format::Markdown | Format::Canvas)
            );
            let mut own_links = linking
                .about
                .links
                .iter()
                .chain(&linking.about.superseded_by);
            let is_affected = own_links.any(|link| is_moved || lost_target(link).is_some());
            if !has_links || !is_affected {
                continue;
            }
            let new_target = |link: &str, written: &str, form| {
                // A link that starts from the page's folder leads elsewhere once the page has moved.
                let is_from_folder = link != written || form == LinkForm::Markdown;
                let target = match before.follow_to_file(link, path) {
                    Some(target) if is_moved && is_from_folder => self.new_path_of(&target.path),
                    _ => lost_target(link)?,
                };
                let new = spelling(target, written, form, new_path, &after);
                (new != written).then_some(new)
            };
            let text = base.read_exactly(path).map_err(error_about(path))?;
            let (new_text, changed) =
                with_new_targets(path, &text, &new_target).map_err(error_about(path))?;
            if changed > 0 {
                links += changed;
                rewrites.push(Rewrite {
                    path: path.clone(),
                    before: text,
                    after: new_text,
                });
            }
        }
        let moving = Move {
            from: self.page.path.clone(),
            to: self.moved.path.clone(),
            rewrites,
        };
        Ok((moving, links))
    }

    fn new_path_of<'a>(&'a self, path: &'a str) -> &'a str {
        if path == self.page.path {
            &self.moved.path
        } else {
            path
        }
    }
}

/// How the page at `linking_path` names `target`, in the style of the link that it has `written`.
fn spelling(
    target: &str,
    written: &str,
    form: LinkForm,
    linking_path: &str,
    pages: &LinkTargets<'_>,
) -> String {
    let leads_there = |link: &str| {
        pages
            .follow_to_file(link, linking_path)
            .is_some_and(|page| page.path == target)
    };
    let path = match form {
        LinkForm::WholePath => return target.to_owned(),
        _ if written.starts_with('/') => format!("/{target}"),
        LinkForm::Markdown => match relative_path(linking_path, target) {
            path if path.starts_with("../") => path,
            path if leads_there(&path) && !written.starts_with("./") => path,
            path => format!("./{path}"),
        },
        LinkForm::Wiki if !written.contains('/') && leads_there(last_part(target)) => {
            last_part(target).to_owned()
        }
        LinkForm::Wiki => target.to_owned(),
    };
    match path.strip_suffix(".md") {
        Some(short) if !written.to_lowercase().ends_with(".md") => short.to_owned(),
        _ => path,
    }
}

fn refuse_outside(base: &Base<'_>, moving: &Move) -> Result<()> {
    let mut outside = vec![&moving.from, &moving.to];
    let rewritten = moving.rewrites.iter().map(|rewrite| &rewrite.path);
    outside.extend(rewritten.filter(|path| **path != moving.from));
    outside.retain(|path| !base.holds(path));
    if outside.is_empty() {
        return Ok(());
    }
    let mut paths = Message::names(outside.iter().take(MAX_NAMED_FILES));
    if outside.len() > MAX_NAMED_FILES {
        paths = message!(common.and_more, list = paths);
    }
    Err(Error::new(
        Code::ConfirmationRequired,
        message!(vaults.moves_outside, base = base.name, paths),
        message!(vaults.fix_moves_outside),
    ))
}
