//! The one list of operations. MCP's tools, HTTP's routes, the window's types and the reference all
//! come from it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tomc_messages::message;
use ts_rs::TS;

use super::identify::SessionArguments;
use super::typescript::{self, Types, describe};
use crate::core::app::lock;
use crate::core::arguments::{conform, flat_schema};
use crate::{App, Caller, Effect, Error, Operation, Response, Result, Right, Scope, Tool};
use crate::{admin, handoff, jobs, notes, past, prepare, search, sessions, setup, snapshots};

/// This many operations at the start of the list are the tools that the Python TOMC has.
pub const CORE_TOOLS: usize = 12;

/// Every operation that a door can call by name. The tools are offered in this order.
///
/// The hook's two operations are not listed, since no other door may register a session.
pub const OPERATIONS: &[Declaration] = &[
    declare::<prepare::TryTomc>(),
    declare::<prepare::PrepareContext>(),
    declare::<notes::remember::RememberMemory>(),
    declare::<prepare::RecallMemory>(),
    declare::<notes::list::ListMemories>(),
    declare::<notes::forget::ForgetMemory>(),
    declare::<admin::erase::EraseAllMemory>(),
    declare::<admin::status::GetStatus>(),
    declare::<admin::usage::GetUsageStats>(),
    declare::<snapshots::browse::ListContexts>(),
    declare::<snapshots::browse::GetContext>(),
    declare::<handoff::MakeHandoff>(),
    declare::<search::find::SearchMemory>(),
    declare::<notes::entries::ReadMemory>(),
    declare::<notes::revise::ReviseMemory>(),
    declare::<notes::forget::ForgetEntry>(),
    declare::<search::wake::WakeMemory>(),
    declare::<search::wake::SummarizeMemory>(),
    declare::<notes::review::ReviewMemory>(),
    declare::<past::SearchSessions>(),
    declare::<past::ReadSession>(),
    declare::<notes::tables::QueryTable>(),
    declare::<notes::vault_planning::PlanNote>(),
    declare::<past::CatchUp>(),
    declare::<past::GetActivity>(),
    declare::<past::IndexSessions>(),
    declare::<past::ForgetSession>(),
    declare::<past::ExcludeProject>(),
    declare::<notes::review::ListReview>(),
    declare::<notes::vaults::ScanVault>(),
    declare::<notes::vaults::AddVault>(),
    declare::<notes::vaults::RemoveVault>(),
    declare::<notes::tables::ListTables>(),
    declare::<notes::vault_moving::MovePage>(),
    declare::<notes::vault_adopting::AdoptFolder>(),
    declare::<admin::vault_demo::TryVault>(),
    declare::<notes::page_abilities::GetPageAbilities>(),
    declare::<notes::vaults::ListTrash>(),
    declare::<prepare::Prepare>(),
    declare::<notes::remember::RememberFile>(),
    declare::<notes::list::ListCategories>(),
    declare::<notes::organise::RenameNotebook>(),
    declare::<notes::organise::MergeNotebooks>(),
    declare::<notes::organise::LinkNotebook>(),
    declare::<notes::organise::OfferPersonal>(),
    declare::<notes::sharing::ShareNotebook>(),
    declare::<notes::sharing::StopSharing>(),
    declare::<search::wake::ListBlocks>(),
    declare::<notes::import::ImportNotes>(),
    declare::<notes::export::ExportNotes>(),
    declare::<notes::encryption::SetEncryption>(),
    declare::<notes::recovery_key::UseRecoveryKey>(),
    declare::<admin::backups::BackUp>(),
    declare::<admin::backups::MakeSafetyCopy>(),
    declare::<admin::backups::ListBackups>(),
    declare::<admin::backups::InspectBackup>(),
    declare::<admin::backups::RestoreBackup>(),
    declare::<snapshots::browse::FindContexts>(),
    declare::<snapshots::browse::RenameContext>(),
    declare::<snapshots::browse::DeleteContext>(),
    declare::<handoff::WriteHandoff>(),
    declare::<handoff::SaveHandoff>(),
    declare::<handoff::RememberHandoff>(),
    declare::<handoff::PasteHistory>(),
    declare::<handoff::PreviewHandoff>(),
    declare::<handoff::GetDraft>(),
    declare::<handoff::KeepDraft>(),
    declare::<handoff::ReadSource>(),
    declare::<handoff::SaveSnapshot>(),
    declare::<handoff::ContinueIn>(),
    declare::<handoff::ListLaunchers>(),
    declare::<snapshots::bundles::ExportContext>(),
    declare::<snapshots::bundles::RecogniseBundle>(),
    declare::<snapshots::bundles::ImportContext>(),
    declare::<sessions::ListSessions>(),
    declare::<sessions::PauseSession>(),
    declare::<sessions::ResumeSession>(),
    declare::<sessions::RememberFromSession>(),
    declare::<admin::settings::GetSettings>(),
    declare::<admin::settings::ChangeSettings>(),
    declare::<admin::models::GetMeaning>(),
    declare::<admin::models::InstallModel>(),
    declare::<admin::models::CancelInstall>(),
    declare::<admin::models::RemoveModel>(),
    declare::<admin::models::EmbedWaiting>(),
    declare::<admin::media_models::GetMediaModels>(),
    declare::<admin::media_models::InstallMediaModel>(),
    declare::<admin::media_models::RemoveMediaModel>(),
    declare::<search::pictures::GetThumbnail>(),
    declare::<jobs::operations::ListJobs>(),
    declare::<jobs::operations::CancelJobs>(),
    declare::<jobs::operations::RetryJobs>(),
    declare::<jobs::operations::RunJobs>(),
    declare::<setup::keys::ListKeys>(),
    declare::<setup::keys::AddKey>(),
    declare::<setup::keys::RevokeKey>(),
    declare::<setup::access::grants::StartPairing>(),
    declare::<setup::access::grants::ListGrants>(),
    declare::<setup::access::grants::RevokeGrants>(),
    declare::<setup::access::checking::CheckPublicUrl>(),
    declare::<setup::service::InstallService>(),
    declare::<setup::service::UninstallService>(),
    declare::<admin::usage::GetUsageByDay>(),
    declare::<setup::connect::SetUpClient>(),
    declare::<setup::connect::GetInstallLink>(),
    declare::<setup::skills::InstallSkills>(),
    declare::<setup::skills::PackageSkills>(),
    declare::<setup::skills::GetInstructions>(),
    declare::<setup::doctor::ListClients>(),
    declare::<setup::doctor::RunDoctor>(),
];

/// The operation of this name, such as `prepare_context`.
pub fn find_operation(name: &str) -> Option<&'static Declaration> {
    OPERATIONS.iter().find(|operation| operation.name == name)
}

type Schema = Map<String, Value>;

/// An operation whose types are no longer known, for a door that is given its name and JSON.
#[derive(Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub effect: Effect,
    pub scope: Scope,
    pub tool: Option<Tool>,
    pub right: Right,
    heeds_notebook_limits: bool,
    /// Returns the JSON Schema of the operation's arguments.
    pub input_schema: fn() -> Arc<Schema>,
    /// Takes JSON arguments through the gate.
    pub invoke: fn(&App, &Caller, Value) -> Result<Response>,
    /// Collects the operation's types, and returns its line of the `Operations` interface.
    describe: fn(&mut Types) -> String,
}

impl Declaration {
    /// Whether the gate lets this caller through with some arguments.
    pub fn is_open_to(&self, caller: &Caller) -> bool {
        let is_within_limits = !caller.is_limited_to_notebooks()
            || self.heeds_notebook_limits
            || self.right == Right::Sessions
            || (self.input_schema)()["properties"].get("name").is_some();
        caller.has_right(self.right) && is_within_limits
    }
}

const fn declare<O>() -> Declaration
where
    O: Operation<Output: TS + 'static> + DeserializeOwned + JsonSchema + TS + 'static,
{
    Declaration {
        name: O::NAME,
        effect: O::EFFECT,
        scope: O::SCOPE,
        tool: O::TOOL,
        right: O::RIGHT,
        heeds_notebook_limits: O::HEEDS_NOTEBOOK_LIMITS,
        input_schema: input_schema::<O>,
        invoke: invoke::<O>,
        describe: describe::<O>,
    }
}

/// Every call of a tool needs its schema, so each is derived only once.
fn input_schema<O: Operation + JsonSchema>() -> Arc<Schema> {
    static DERIVED: Mutex<BTreeMap<&str, Arc<Schema>>> = Mutex::new(BTreeMap::new());
    let mut derived = lock(&DERIVED);
    let schema = derived
        .entry(O::NAME)
        .or_insert_with(|| Arc::new(derive_schema::<O>()));
    Arc::clone(schema)
}

/// The operation's own arguments, and after them those that name the chat.
fn derive_schema<O: Operation + JsonSchema>() -> Schema {
    let mut schema = flat_schema::<O>();
    if O::TOOL.is_some_and(|tool| tool.takes_session)
        && let Some(Value::Object(own)) = schema.get_mut("properties")
        && let Some(Value::Object(session)) = flat_schema::<SessionArguments>().remove("properties")
    {
        own.extend(session);
    }
    schema
}

/// The TypeScript for every operation's input and output.
pub fn typescript() -> String {
    typescript::of_operations(OPERATIONS.iter().map(|operation| operation.describe))
}

fn invoke<O>(app: &App, caller: &Caller, arguments: Value) -> Result<Response>
where
    O: Operation + DeserializeOwned + JsonSchema,
{
    // A model's arguments are checked against the schema, so that a mistake is named to it.
    let arguments = if O::TOOL.is_some() {
        conform(&input_schema::<O>(), arguments)?
    } else {
        arguments
    };
    // The parser's own message is dropped, since it may quote the user's text.
    let do_not_fit = |_| {
        Error::invalid(
            message!(arguments.do_not_fit, operation = O::NAME),
            message!(arguments.fix_do_not_fit),
        )
    };
    let session: SessionArguments =
        serde::Deserialize::deserialize(&arguments).map_err(do_not_fit)?;
    let notebook = arguments["name"].as_str().map(str::to_owned);
    let operation: O = serde_json::from_value(arguments).map_err(do_not_fit)?;
    super::pass(app, operation, caller, &session, notebook.as_deref())?.into_response()
}
