//! The steps that every change to a vault's files shares: locking it, and writing a page.

use std::io::Read;
use std::time::Duration;

use serde_json::json;
use tomc_files::vault::{Base, Draft, Edit, with_fields};
use tomc_messages::message;

use crate::core::wording::iso;
use crate::sources::notebooks::refresh;
use crate::sources::vault::Vault;
use crate::sources::vault::pages::Indexed;
use crate::sources::vault::syncing::Freshness;
use crate::{App, Code, Error, Result};

/// A change waits this long for another process's, which is longer than any one change should take.
const LOCK_TIMEOUT: Duration = Duration::from_secs(20);

/// The page that holds what was to be saved.
#[derive(Debug)]
pub(super) struct WrittenPage {
    pub(super) path: String,
    /// This is false if the page already said the same, so that nothing was written.
    pub(super) is_new: bool,
    /// The path of the page that it supersedes.
    pub(super) superseded: Option<String>,
}

impl WrittenPage {
    fn new(path: String) -> Self {
        Self {
            path,
            is_new: true,
            superseded: None,
        }
    }
}

impl Vault {
    /// Brings the index up to date, runs a change while no other of ours does, and indexes it.
    pub(super) fn change<T>(
        &self,
        app: &App,
        reason: Option<&str>,
        change: impl FnOnce(&Base<'_>) -> Result<T>,
    ) -> Result<T> {
        let Some(_write_lock) = self.lock(app, "write", LOCK_TIMEOUT)? else {
            return Err(Error::new(
                Code::DatabaseBusy,
                message!(vaults.busy),
                message!(errors.fix_try_later),
            ));
        };
        self.finish_interrupted_move(app);
        self.freshen_before_change(app)?;
        let base = self.writable_part(app, reason);
        base.check_log().map_err(error_about(&base.log_path()))?;
        let result = change(&base);
        // The file is safe by now, and the next search would index it anyway.
        _ = self.sync(app);
        result
    }

    fn freshen_before_change(&self, app: &App) -> Result<()> {
        let root = &self.root;
        let (message, fix) = match refresh(app, &self.address())?.freshness {
            Freshness::Current | Freshness::Indexing | Freshness::Halted => return Ok(()),
            Freshness::Offline => (message!(vaults.offline, root), message!(vaults.fix_offline)),
            Freshness::Withheld => (
                message!(vaults.exclusions_unreadable, root),
                message!(vaults.fix_exclusions_unreadable),
            ),
        };

        Err(Error::new(Code::FileUnusable, message, fix))
    }
}

/// The wiki link to a page.
pub(super) fn link_to(path: &str) -> String {
    format!("[[{}]]", path.trim_end_matches(".md"))
}

/// Makes the function that words a failure of the file at `path`, for `map_err`.
pub(super) fn error_about(path: &str) -> impl Fn(tomc_files::Error) -> Error {
    move |error| Error::file(path, error)
}

/// Whether a page is captured material, a source or evidence, and not a note that was written.
pub(super) fn is_raw_material(page: &Indexed, base: &str) -> bool {
    page.about.kind.as_deref() == Some("source")
        || is_in_folder(page, base, "Sources")
        || is_in_folder(page, base, "Evidence")
}

/// Whether a page lies in this folder of the part of the vault that TOMC writes to.
pub(super) fn is_in_folder(page: &Indexed, base: &str, folder: &str) -> bool {
    page.path.starts_with(&format!("{base}/{folder}/"))
}

/// Writes a new page, and records it in the vault's log.
pub(super) fn create_page(base: &Base<'_>, draft: &Draft<'_>) -> Result<WrittenPage> {
    let path = base
        .create(&draft.stem(base.name), ".md", draft.page().as_bytes())
        .map_err(error_about(base.name))?;
    base.record("add", &path)
        .map_err(|error| Error::file(message!(vaults.the_log, path), error))?;
    Ok(WrittenPage::new(path))
}

/// Writes a new page, and then marks the old one. In that order, a failure between loses nothing.
pub(super) fn supersede_page(
    base: &Base<'_>,
    mut draft: Draft<'_>,
    old_path: &str,
    old_text: &str,
) -> Result<WrittenPage> {
    let marked_as_superseded_by = |new_path: &str| {
        let fields = [
            ("status", json!("superseded")),
            ("updated", json!(iso(base.now))),
            ("superseded_by", json!([link_to(new_path)])),
        ];
        with_fields(old_text, &fields).map_err(error_about(old_path))
    };
    // This trial fails if the old page's frontmatter cannot be edited, before anything is written.
    marked_as_superseded_by("")?;
    draft.fields.push(("supersedes", json!(link_to(old_path))));
    let mut written = create_page(base, &draft)?;
    let marked = marked_as_superseded_by(&written.path)?;
    base.replace(old_path, old_text, &marked, Edit::Amend)
        .map_err(error_about(old_path))?;
    base.record("supersede", old_path)
        .map_err(error_about(old_path))?;
    written.superseded = Some(old_path.to_owned());
    Ok(written)
}

/// Keeps the bytes as they are, with a page beside them that gives their SHA-256.
pub(super) fn keep_evidence(
    base: &Base<'_>,
    mut draft: Draft<'_>,
    ending: &str,
    content: impl Read,
) -> Result<WrittenPage> {
    let path = base
        .create(&draft.stem(base.name), ending, content)
        .map_err(error_about(base.name))?;
    let (hash, bytes) = base.digest(&path).map_err(error_about(&path))?;
    let text = format!("[[{path}]] has {bytes} bytes, and the SHA-256 `{hash}`.");
    draft.fields.extend([
        ("evidence_file", json!(path)),
        ("binary_sha256", json!(hash)),
        ("binary_size", json!(bytes)),
    ]);
    let page = Draft {
        text: &text,
        ..draft
    }
    .page();
    base.create(&path, ".md", page.as_bytes())
        .map_err(error_about(&path))?;
    base.record("preserve", &path).map_err(error_about(&path))?;
    Ok(WrittenPage::new(path))
}
