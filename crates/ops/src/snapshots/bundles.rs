//! Taking a snapshot to another machine, and bringing one in.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::Redactor;
use tomc_files::{Bundle, BundleForm, IfExists, Provenance};
use tomc_store::{Snapshot, SnapshotHeader, utc_time};
use ts_rs::TS;
use uuid::Uuid;

use crate::core::wording::one_line;
use crate::snapshots::browse::{ContextCard, load, title_of};
use crate::snapshots::prompt::start_here;
use crate::{App, Call, Consent, Effect, Error, Operation, Reply, Result, Scope};

const MAX_LABEL_CHARS: usize = 256;

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ExportContext {
    pub context_id: String,
    /// A name that ends in `.zip` gives a zip, and any other a folder.
    pub path: PathBuf,
    pub replace: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct Exported {
    pub path: String,
}

impl Operation for ExportContext {
    const NAME: &str = "export_context";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Browsing;
    type Output = Exported;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Exported>> {
        let (Snapshot { header, text, .. }, _) = load(app, &self.context_id)?;
        let start_here = start_here(&header);
        let provenance = Provenance {
            id: header.id,
            task: header.task,
            source: header.source,
            notebook_name: header.notebook_name,
            origin_host: header.client,
            origin_session_id: header.session_id,
            preparation_id: header.preparation_id,
            budget: header.budget_tokens,
            input_estimated_tokens: header.input_tokens,
            output_estimated_tokens: header.output_tokens,
            counter: header.counter,
            created_utc: header.created_utc,
            compiler_version: header.version,
        };
        let is_zip = self
            .path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        let form = if is_zip {
            BundleForm::Zip
        } else {
            BundleForm::Folder
        };
        let path = self.path.display().to_string();
        let bundle = Bundle {
            title: header.title,
            memory: text,
            provenance,
        };
        bundle
            .write(
                &start_here,
                &self.path,
                form,
                IfExists::replace_if(self.replace),
            )
            .map_err(|error| Error::file(&path, error))?;
        Ok(Reply::new(
            format!("Exported to {path}. Any assistant can start from its START_HERE.md."),
            Exported { path },
        ))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ImportContext {
    pub path: PathBuf,
}

#[derive(Debug, Serialize, TS)]
pub struct Imported {
    #[serde(flatten)]
    pub card: ContextCard,
    /// False when the same snapshot was already here.
    pub imported: bool,
}

impl Operation for ImportContext {
    const NAME: &str = "import_context";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Imported;

    fn consent(&self) -> Option<Consent> {
        Some(Consent::SaveSnapshots)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Imported>> {
        let bundle = Bundle::read(&self.path)
            .and_then(check)
            .map_err(|error| Error::file(self.path.display(), error))?;
        let mut snapshot = snapshot_of(bundle, app);
        let settings = call.settings;
        let imported = app.store(|store| {
            // One that has expired but is not yet deleted would pass for being here.
            let known = store.snapshot(&snapshot.header.id)?;
            if known.is_some_and(|known| known.header.stored_at < settings.cutoff(app.now())) {
                store.delete_snapshot(&snapshot.header.id)?;
            }
            match store.snapshot(&snapshot.header.id)? {
                Some(known)
                    if (&known.text, &known.header.task)
                        == (&snapshot.text, &snapshot.header.task) =>
                {
                    snapshot = known;
                    return Ok(false);
                }
                Some(_) => snapshot.header.id = Uuid::new_v4().to_string(),
                None => {}
            }
            store.add_snapshot(&snapshot).map(|()| true)
        })?;
        let card = ContextCard::new(&snapshot.header, &settings);
        let summary = if imported {
            "Imported. The SHA-256 of its text and of its metadata match."
        } else {
            "That snapshot is already here."
        };
        let body = card.id.clone();
        Ok(Reply::new(summary, Imported { card, imported }).with_body(body))
    }
}

/// A matching hash shows that a bundle is whole, not that its author was careful.
fn check(bundle: Bundle) -> tomc_files::Result<Bundle> {
    let found = &bundle.provenance;
    let labels = [
        &found.id,
        &found.source,
        &found.counter,
        &found.created_utc,
        &found.compiler_version,
    ];
    let optional = [
        &found.notebook_name,
        &found.origin_host,
        &found.origin_session_id,
        &found.preparation_id,
    ];
    let is_label = |label: &String| {
        !label.is_empty()
            && label.chars().count() <= MAX_LABEL_CHARS
            && !label.contains(char::is_control)
    };
    let is_sound = labels
        .into_iter()
        .chain(optional.into_iter().flatten())
        .all(is_label)
        && utc_time(&found.created_utc).is_some()
        && [
            found.budget,
            found.input_estimated_tokens,
            found.output_estimated_tokens,
        ]
        .iter()
        .all(|&tokens| u32::try_from(tokens).is_ok());
    if is_sound {
        Ok(bundle)
    } else {
        Err(tomc_files::Error::NotABundle(
            "metadata.json has a value that is out of range",
        ))
    }
}

fn snapshot_of(
    Bundle {
        title,
        memory,
        provenance,
    }: Bundle,
    app: &App,
) -> Snapshot {
    let redactor = Redactor::studying(&[&*title, &provenance.task, &memory].join("\n\n"));
    let task = redactor.redact(&provenance.task);
    let header = SnapshotHeader {
        id: provenance.id,
        title: if title.trim().is_empty() {
            title_of(&task)
        } else {
            one_line(&redactor.redact(&title), MAX_LABEL_CHARS)
        },
        task,
        source: provenance.source,
        notebook_name: provenance.notebook_name,
        client: provenance.origin_host,
        session_id: provenance.origin_session_id,
        preparation_id: provenance.preparation_id,
        budget_tokens: provenance.budget,
        input_tokens: provenance.input_estimated_tokens,
        output_tokens: provenance.output_estimated_tokens,
        counter: provenance.counter,
        version: provenance.compiler_version,
        created_utc: provenance.created_utc,
        stored_at: app.now(),
    };
    Snapshot {
        header,
        text: redactor.redact(&memory),
        drawn_from: None,
    }
}
