//! Taking a snapshot to another machine as a bundle, and bringing one in.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::Redactor;
use tomc_files::{Bundle, BundleForm, IfExists, Provenance};
use tomc_messages::{Message, message};
use tomc_store::{Snapshot, SnapshotHeader, Store, utc_time};
use ts_rs::TS;
use uuid::Uuid;

use crate::core::wording::one_line;
use crate::snapshots::card::{SnapshotCard, default_title};
use crate::snapshots::lookup::find_snapshot;
use crate::snapshots::prompt::start_here;
use crate::{App, Call, Consent, Effect, Error, Operation, Reply, Result, Scope};

/// The ids and names in a bundle's metadata are shown in lists, so none may be longer than this.
const MAX_LABEL_CHARS: usize = 256;

/// Writes a snapshot as a bundle.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ExportContext {
    pub context_id: String,
    /// A name that ends in `.zip` gives a zip, and any other a folder.
    pub path: PathBuf,
    /// Whether a bundle that is already there may be replaced.
    pub replace: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct Exported {
    pub path: String,
}

impl Operation for ExportContext {
    const NAME: &str = "export_context";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    type Output = Exported;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Exported>> {
        let snapshot = find_snapshot(app, &self.context_id)?;
        let start_here = start_here(&snapshot.header);
        let form = form_for(&self.path);
        let path = self.path.display().to_string();
        let bundle = bundle_of(snapshot);
        let if_exists = IfExists::replace_if(self.replace);
        bundle
            .write(&start_here, &self.path, form, if_exists)
            .map_err(|error| Error::file(&path, error))?;
        let summary = message!(snapshots.exported, path);
        Ok(Reply::new(summary, Exported { path }))
    }
}

fn form_for(path: &Path) -> BundleForm {
    match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("zip") => BundleForm::Zip,
        _ => BundleForm::Folder,
    }
}

fn bundle_of(snapshot: Snapshot) -> Bundle {
    let header = snapshot.header;
    Bundle {
        title: header.title,
        memory: snapshot.text,
        provenance: Provenance {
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
        },
    }
}

/// Verifies a bundle, and adds its snapshot.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ImportContext {
    pub path: PathBuf,
}

#[derive(Debug, Serialize, TS)]
pub struct Imported {
    #[serde(flatten)]
    pub card: SnapshotCard,
    /// This is false when the same snapshot was already here.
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
        let bundle = read_checked_bundle(&self.path)
            .map_err(|error| Error::file(self.path.display(), error))?;
        let snapshot = redacted_snapshot_of(bundle, app.now());
        let cutoff = call.settings.cutoff(app.now());
        let arrival = app.store(|store| add_unless_here(store, snapshot, cutoff))?;
        let (header, summary) = match &arrival {
            Arrival::Added(header) => (header, message!(snapshots.imported)),
            Arrival::AlreadyHere(header) => (header, message!(snapshots.already_here)),
        };
        let imported = Imported {
            card: SnapshotCard::new(header, &call.settings),
            imported: matches!(arrival, Arrival::Added(_)),
        };
        Ok(Reply::new(summary, imported).with_body(header.id.clone()))
    }
}

/// What became of an imported snapshot, with the header of the one that is now stored.
enum Arrival {
    Added(SnapshotHeader),
    AlreadyHere(SnapshotHeader),
}

/// Adds the snapshot, under a new id if a different snapshot has its own.
fn add_unless_here(
    store: &mut Store,
    mut snapshot: Snapshot,
    cutoff: Timestamp,
) -> tomc_store::Result<Arrival> {
    match store.snapshot(&snapshot.header.id)? {
        // A snapshot that has expired but is not yet deleted must not pass for being here.
        Some(stored) if stored.header.stored_at < cutoff => {
            store.delete_snapshot(&stored.header.id)?;
        }
        Some(stored)
            if stored.text == snapshot.text && stored.header.task == snapshot.header.task =>
        {
            return Ok(Arrival::AlreadyHere(stored.header));
        }
        Some(_) => snapshot.header.id = Uuid::new_v4().to_string(),
        None => {}
    }
    store.add_snapshot(&snapshot)?;
    Ok(Arrival::Added(snapshot.header))
}

/// Reading checks the hashes, which show that a bundle is whole but not that its values are sound.
fn read_checked_bundle(path: &Path) -> tomc_files::Result<Bundle> {
    let bundle = Bundle::read(path)?;
    if !is_sound(&bundle.provenance) {
        return Err(tomc_files::Error::NotABundle(message!(
            snapshots.value_out_of_range
        )));
    }
    Ok(bundle)
}

fn is_sound(provenance: &Provenance) -> bool {
    let required_labels = [
        &provenance.id,
        &provenance.source,
        &provenance.counter,
        &provenance.created_utc,
        &provenance.compiler_version,
    ];
    let optional_labels = [
        &provenance.notebook_name,
        &provenance.origin_host,
        &provenance.origin_session_id,
        &provenance.preparation_id,
    ];
    let sizes = [
        provenance.budget,
        provenance.input_estimated_tokens,
        provenance.output_estimated_tokens,
    ];
    let given_optional_labels = optional_labels.into_iter().flatten();
    let mut labels = required_labels.into_iter().chain(given_optional_labels);
    labels.all(|label| is_sound_label(label))
        && utc_time(&provenance.created_utc).is_some()
        && sizes.iter().all(|&tokens| u32::try_from(tokens).is_ok())
}

fn is_sound_label(label: &str) -> bool {
    (1..=MAX_LABEL_CHARS).contains(&label.chars().count()) && !label.contains(char::is_control)
}

/// Whoever wrote the bundle may have left secrets in it, and a snapshot must hold none.
fn redacted_snapshot_of(bundle: Bundle, now: Timestamp) -> Snapshot {
    let provenance = bundle.provenance;
    let all_text = [&*bundle.title, &provenance.task, &bundle.memory].join("\n\n");
    let redactor = Redactor::studying(&all_text);
    let task = redactor.redact(&provenance.task);
    let title = if bundle.title.trim().is_empty() {
        default_title(&task)
    } else {
        one_line(&redactor.redact(&bundle.title), MAX_LABEL_CHARS)
    };
    let header = SnapshotHeader {
        id: provenance.id,
        title,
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
        stored_at: now,
    };
    Snapshot {
        header,
        text: redactor.redact(&bundle.memory),
        drawn_from: None,
    }
}

/// Tells a bundle from any other file or folder, so that a door knows what to do with a path.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RecogniseBundle {
    pub path: PathBuf,
}

#[derive(Debug, Serialize, TS)]
pub struct BundleRecognition {
    /// It has a bundle's files. They may yet turn out to be damaged.
    pub is_bundle: bool,
}

impl Operation for RecogniseBundle {
    const NAME: &str = "recognise_bundle";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = BundleRecognition;

    fn run(self, _: &App, _: &Call) -> Result<Reply<BundleRecognition>> {
        let is_bundle = Bundle::is_at(&self.path);
        Ok(Reply::new(
            Message::default(),
            BundleRecognition { is_bundle },
        ))
    }
}
