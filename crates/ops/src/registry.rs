//! The one list of operations. MCP schemas, the window's command and its TypeScript types all come from it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use ts_rs::{TS, TypeVisitor};

use crate::arguments::{conform, flat_schema};
use crate::operations::{
    backups, bundles, contexts, deleting, doctor, drafts, encryption, entries, export, handoff, import, keys,
    launching, models, notebooks, organising, prepare, preview, remember, review, sample, search, sessions, settings,
    setup, status, usage, vaults, wake,
};
use crate::{App, Caller, Error, Result};

/// So many of the first operations are the tools that the Python TOMC has.
pub const CORE_TOOLS: usize = 12;

pub const OPERATIONS: &[Declaration] = &[
    declare::<sample::TryTomc>(),
    declare::<prepare::PrepareContext>(),
    declare::<remember::RememberMemory>(),
    declare::<prepare::RecallMemory>(),
    declare::<notebooks::ListMemories>(),
    declare::<deleting::ForgetMemory>(),
    declare::<deleting::EraseAllMemory>(),
    declare::<status::GetStatus>(),
    declare::<usage::GetUsageStats>(),
    declare::<contexts::ListContexts>(),
    declare::<contexts::GetContext>(),
    declare::<handoff::MakeHandoff>(),
    declare::<search::SearchMemory>(),
    declare::<entries::ReadMemory>(),
    declare::<entries::ReviseMemory>(),
    declare::<deleting::ForgetEntry>(),
    declare::<wake::WakeMemory>(),
    declare::<wake::SummarizeMemory>(),
    declare::<review::ReviewMemory>(),
    declare::<review::ListReview>(),
    declare::<vaults::ScanVault>(),
    declare::<vaults::AddVault>(),
    declare::<vaults::RemoveVault>(),
    declare::<vaults::ListTrash>(),
    declare::<prepare::Prepare>(),
    declare::<remember::RememberFile>(),
    declare::<notebooks::ListCategories>(),
    declare::<organising::RenameNotebook>(),
    declare::<organising::MergeNotebooks>(),
    declare::<organising::LinkNotebook>(),
    declare::<wake::ListBlocks>(),
    declare::<import::ImportNotes>(),
    declare::<export::ExportNotes>(),
    declare::<encryption::SetEncryption>(),
    declare::<backups::BackUp>(),
    declare::<backups::MakeSafetyCopy>(),
    declare::<backups::ListBackups>(),
    declare::<backups::RestoreBackup>(),
    declare::<contexts::FindContexts>(),
    declare::<contexts::RenameContext>(),
    declare::<contexts::DeleteContext>(),
    declare::<handoff::WriteHandoff>(),
    declare::<handoff::SaveHandoff>(),
    declare::<handoff::RememberHandoff>(),
    declare::<preview::PasteHistory>(),
    declare::<preview::PreviewHandoff>(),
    declare::<drafts::GetDraft>(),
    declare::<drafts::KeepDraft>(),
    declare::<preview::ReadSource>(),
    declare::<preview::SaveSnapshot>(),
    declare::<launching::ContinueIn>(),
    declare::<launching::ListLaunchers>(),
    declare::<bundles::ExportContext>(),
    declare::<bundles::ImportContext>(),
    declare::<sessions::ListSessions>(),
    declare::<sessions::PauseSession>(),
    declare::<settings::GetSettings>(),
    declare::<settings::ChangeSettings>(),
    declare::<models::GetMeaning>(),
    declare::<models::InstallModel>(),
    declare::<models::RemoveModel>(),
    declare::<models::EmbedWaiting>(),
    declare::<keys::ListKeys>(),
    declare::<keys::AddKey>(),
    declare::<keys::RevokeKey>(),
    declare::<usage::GetUsageByDay>(),
    declare::<setup::SetUpClient>(),
    declare::<setup::GetInstallLink>(),
    declare::<doctor::ListClients>(),
    declare::<doctor::RunDoctor>(),
];

pub fn find_operation(name: &str) -> Option<&'static Declaration> {
    OPERATIONS.iter().find(|operation| operation.name == name)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write,
    Destroy,
}

/// What a model is told about an operation that it may call.
#[derive(Debug, Clone, Copy)]
pub struct Tool {
    pub title: &'static str,
    pub description: &'static str,
    /// Its result may come near a client's cap.
    pub can_be_long: bool,
}

/// An operation is its own input. The doc comments on its fields describe a tool's arguments.
pub trait Operation: DeserializeOwned + JsonSchema + TS + 'static {
    const NAME: &'static str;
    const EFFECT: Effect;
    /// Only for operations that name no path and change no setting.
    const TOOL: Option<Tool> = None;
    type Output: Serialize + TS + 'static;

    fn run(self, app: &App, caller: &Caller) -> Result<Reply<Self::Output>>;
}

/// A whole result, which reads as an object or as text.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Reply<T> {
    pub summary: String,
    #[serde(flatten)]
    pub data: T,
    /// The data as plain text.
    #[serde(skip)]
    pub body: String,
}

impl<T: Serialize> Reply<T> {
    pub(crate) fn new(summary: impl Into<String>, data: T) -> Self {
        Self { summary: summary.into(), data, body: String::new() }
    }

    pub(crate) fn with_body(self, body: String) -> Self {
        Self { body, ..self }
    }

    pub fn into_response(self) -> Result<Response> {
        match serde_json::to_value(self.data).map_err(Error::internal)? {
            Value::Object(data) => Ok(Reply { summary: self.summary, data, body: self.body }),
            _ => Err(Error::internal("an output is not an object")),
        }
    }
}

/// A reply whose type is no longer known.
pub type Response = Reply<Map<String, Value>>;

#[derive(Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub effect: Effect,
    pub tool: Option<Tool>,
    pub input_schema: fn() -> Map<String, Value>,
    /// Runs the operation on JSON arguments.
    pub invoke: fn(&App, &Caller, Value) -> Result<Response>,
    /// Collects its types, and returns its line of the `Operations` interface.
    describe: fn(&mut Types) -> String,
}

const fn declare<O: Operation>() -> Declaration {
    Declaration {
        name: O::NAME,
        effect: O::EFFECT,
        tool: O::TOOL,
        input_schema: flat_schema::<O>,
        invoke: invoke::<O>,
        describe: describe::<O>,
    }
}

impl App {
    /// Runs an operation for a door, and then whatever upkeep follows a call.
    pub fn perform<O: Operation>(&self, operation: O, caller: &Caller) -> Result<Reply<O::Output>> {
        let outcome = operation.run(self, caller);
        crate::safety_copy::make_if_due(self);
        outcome
    }
}

fn invoke<O: Operation>(app: &App, caller: &Caller, arguments: Value) -> Result<Response> {
    let arguments = if O::TOOL.is_some() { conform(&flat_schema::<O>(), arguments)? } else { arguments };
    // The parser's own message may quote the arguments.
    let input: O = serde_json::from_value(arguments).map_err(|_| {
        Error::invalid(format!("The arguments do not fit `{}`.", O::NAME), "Check their names and types.")
    })?;
    app.perform(input, caller)?.into_response()
}

struct Types {
    config: ts_rs::Config,
    declarations: BTreeMap<String, String>,
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_named = T::output_path().is_some();
        if is_named && self.declarations.insert(T::ident(&self.config), T::decl(&self.config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

fn describe<O: Operation>(types: &mut Types) -> String {
    types.visit::<O>();
    types.visit::<O::Output>();
    format!("  {}: {{ input: {}; output: {} }};\n", O::NAME, O::name(&types.config), O::Output::name(&types.config))
}

/// The TypeScript for every operation's input and output.
pub fn typescript() -> String {
    let mut types = Types { config: ts_rs::Config::new().with_large_int("number"), declarations: BTreeMap::new() };
    types.visit::<Error>();
    let operations: String = OPERATIONS.iter().map(|operation| (operation.describe)(&mut types)).collect();
    let declarations: String = types
        .declarations
        .values()
        .map(|declaration| format!("export {}\n\n", declaration.replace(" \n", "\n")))
        .collect();
    format!(
        "// Generated from the operations in crates/ops by `make generate`.\n\n{declarations}export interface Operations {{\n{operations}}}\n"
    )
}
