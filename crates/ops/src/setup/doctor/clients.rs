//! Finds out how each assistant is set up, and what is wrong with its settings.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::configs::{Authorship, Entry, Hook, SetupInspection, Skill, Target};
use tomc_files::{CLIENTS, Client};
use tomc_messages::{Message, message};
use tomc_store::Session;
use ts_rs::TS;

use super::{Check, CheckKind};
use crate::core::known_sessions::connected_clients;
use crate::core::wording::iso;
use crate::setup::advice::has_plugin;
use crate::setup::server::{SERVER_NAME, local_server};
use crate::setup::settings_error;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope};

/// How one assistant is set up.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ClientState {
    /// The client's id.
    pub host: String,
    /// The client's name for people.
    pub client: String,
    /// The client is on this computer.
    pub found: bool,
    /// The client's settings name TOMC.
    pub configured: bool,
    pub has_plugin: bool,
    /// Whether TOMC's hooks are installed. It is null for a client that cannot have any.
    pub hooks: Option<bool>,
    /// When the client last started the server, within the retention period.
    pub last_connected: Option<String>,
    /// When the client last ran a hook, within the retention period.
    pub last_hook: Option<String>,
    pub problems: Vec<Check>,
    /// Setting the client up again mends a problem.
    pub can_repair: bool,
    /// The client starts its own server and has no problem, but lacks the hooks or today's skill.
    #[serde(skip)]
    pub can_complete: bool,
}

/// Lists every client that TOMC can set up, whether it is installed or not.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ListClients {
    /// A project whose own settings count too.
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Serialize, TS)]
pub struct Clients {
    pub clients: Vec<ClientState>,
}

impl Operation for ListClients {
    const NAME: &str = "list_clients";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Clients;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Clients>> {
        // The clients' settings can be checked and mended even when the database cannot be read.
        let sessions = app.store(|store| store.sessions()).unwrap_or_default();
        let clients = client_states(app, &sessions, self.folder.as_deref())?;
        Ok(Reply::new(Message::default(), Clients { clients }))
    }
}

pub(super) fn client_states(
    app: &App,
    sessions: &[Session],
    project: Option<&Path>,
) -> Result<Vec<ClientState>> {
    let connected = connected_clients(app);
    CLIENTS
        .iter()
        .filter(|client| client.settings.is_some())
        .map(|client| state_of(app, client, sessions, &connected, project))
        .collect()
}

fn state_of(
    app: &App,
    client: &'static Client,
    sessions: &[Session],
    connected: &[&Client],
    project: Option<&Path>,
) -> Result<ClientState> {
    let mut last_connected = None;
    let mut last_hook = None;
    for session in sessions
        .iter()
        .filter(|session| session.client == client.id)
    {
        if session.is_connection {
            last_connected = last_connected.max(Some(session.first_seen_at));
        }
        if session.has_hook {
            last_hook = last_hook.max(Some(session.last_seen_at));
        }
    }
    if last_connected.is_none() && connected.iter().any(|other| other.id == client.id) {
        last_connected = Some(app.now());
    }

    let found = Target::new(client, app.places(), None).inspect(project);
    let is_configured = !found.entries.is_empty();
    let has_plugin = has_plugin(&found);
    // The plugin brings its own hooks.
    let has_hooks = has_plugin || !found.hooks.is_empty();
    let hooks = client.hooks.is_some().then_some(has_hooks);
    let is_local = is_configured && found.entries.iter().all(|(_, entry)| !entry.is_remote);
    let lacks_skill = Skill::all_of(client, app.places())
        .iter()
        .any(|skill| skill.installing().is_some());
    let lacks_a_part = !has_plugin && (hooks == Some(false) || lacks_skill);
    let problems = problems_of(app, client, found)?;
    Ok(ClientState {
        host: client.id.to_owned(),
        client: client.title.to_owned(),
        found: is_configured || last_connected.is_some() || client.is_found(app.places()),
        configured: is_configured,
        has_plugin,
        hooks,
        last_connected: last_connected.map(iso),
        last_hook: last_hook.map(iso),
        can_repair: problems.iter().any(Problem::is_mended_by_setup),
        can_complete: is_local && lacks_a_part && problems.is_empty(),
        problems: problems
            .into_iter()
            .map(|problem| problem.into_check(client))
            .collect(),
    })
}

/// Something that is wrong with a client's settings.
struct Problem {
    finding: Check,
    remedy: Remedy,
}

enum Remedy {
    SetUpAgain,
    /// The user has to do what this sentence says.
    ByHand(Message),
}

impl Problem {
    fn is_mended_by_setup(&self) -> bool {
        matches!(self.remedy, Remedy::SetUpAgain)
    }

    fn into_check(self, client: &Client) -> Check {
        let fix = match self.remedy {
            Remedy::SetUpAgain => message!(doctor.fix_set_up_again, client = client.id),
            Remedy::ByHand(fix) => fix,
        };
        self.finding.with_fix(fix)
    }
}

fn problems_of(
    app: &App,
    client: &'static Client,
    mut found: SetupInspection,
) -> Result<Vec<Problem>> {
    let usual_files = client.files(app.places());
    let mut problems = Vec::new();
    for error in found.faults.drain(..).map(settings_error) {
        problems.push(Problem {
            finding: Check::failed(CheckKind::UnreadableSettings, error.message),
            remedy: Remedy::ByHand(error.fix),
        });
    }
    for (file, entry) in &found.entries {
        if entry.is_plugin {
            continue;
        }
        if !entry.is_remote {
            problems.extend(program_problem(app, &usual_files, file, entry)?);
        }
        if entry.is_disabled {
            let message = message!(doctor.disabled, place = place_of(file, entry));
            problems.push(Problem {
                finding: Check::warning(CheckKind::Disabled, message),
                remedy: Remedy::ByHand(message!(doctor.fix_disabled, client = client.title)),
            });
        }
    }
    problems.extend(duplicate_problem(&usual_files, &found));
    problems.extend(hook_problem(app, &found));
    Ok(problems)
}

/// Names an entry so that the user can find it.
fn place_of(file: &Path, entry: &Entry) -> Message {
    message!(doctor.place, name = entry.name, file)
}

/// What is wrong with the program that an entry starts, or with the database that it is given.
fn program_problem(
    app: &App,
    usual_files: &[PathBuf],
    file: &PathBuf,
    entry: &Entry,
) -> Result<Option<Problem>> {
    let place = place_of(file, entry);
    // Setup rewrites only the entry that it would have written itself.
    let remedy = if entry.name == SERVER_NAME && usual_files.contains(file) {
        Remedy::SetUpAgain
    } else {
        Remedy::ByHand(message!(doctor.fix_entry, place))
    };
    let Some(program) = &entry.program else {
        let message = match &entry.store {
            Some(store) => message!(doctor.python_tomc, place, store),
            None => message!(doctor.other_program, place),
        };
        let finding = Check::warning(CheckKind::OtherProgram, message);
        return Ok(Some(Problem { finding, remedy }));
    };
    if is_missing(app, &program.to_string_lossy()) {
        let program = program.display();
        let message = message!(doctor.missing_program, program);
        let finding = Check::failed(CheckKind::MissingProgram, message);
        return Ok(Some(Problem { finding, remedy }));
    }
    // The default database may be either left out or written out.
    let uses_this_database = entry.memory_path == local_server(app)?.memory_path
        || entry.memory_path.as_deref().map(Path::new) == Some(app.database());
    if uses_this_database {
        return Ok(None);
    }
    Ok(Some(other_database_problem(entry, remedy)))
}

/// An entry may name a database on purpose, so `usual_remedy` is offered only if it names none.
fn other_database_problem(entry: &Entry, usual_remedy: Remedy) -> Problem {
    let database = entry
        .memory_path
        .as_ref()
        .map_or_else(|| message!(doctor.default_database), Message::verbatim);
    let message = message!(doctor.other_database, database);
    let remedy = if entry.memory_path.is_none() {
        usual_remedy
    } else if entry.store.is_some() {
        let fix = message!(doctor.fix_other_store);
        Remedy::ByHand(fix)
    } else {
        let fix = message!(doctor.fix_other_database);
        Remedy::ByHand(fix)
    };
    Problem {
        finding: Check::warning(CheckKind::OtherDatabase, message),
        remedy,
    }
}

/// Reports a client that would start TOMC twice.
fn duplicate_problem(usual_files: &[PathBuf], found: &SetupInspection) -> Option<Problem> {
    let entry_files = || found.entries.iter().map(|(file, _)| file);
    // Two releases of a client each read their own usual file, so only the fullest one counts.
    let most_in_one_usual_file = usual_files
        .iter()
        .map(|usual| entry_files().filter(|file| *file == usual).count())
        .max()
        .unwrap_or_default();
    let in_other_files = entry_files()
        .filter(|file| !usual_files.contains(file))
        .count();
    if most_in_one_usual_file + in_other_files <= 1 {
        return None;
    }
    let places: Vec<Message> = found
        .entries
        .iter()
        .map(|(file, entry)| place_of(file, entry))
        .collect();
    let message = message!(doctor.twice, places = Message::list(places));
    Some(Problem {
        finding: Check::warning(CheckKind::Twice, message),
        remedy: Remedy::ByHand(message!(doctor.fix_twice)),
    })
}

/// The gravest thing that is wrong with a client's hooks.
fn hook_problem(app: &App, found: &SetupInspection) -> Option<Problem> {
    missing_hook_program(app, found)
        .or_else(|| missing_hooks(found))
        .or_else(|| outdated_hooks(found))
}

fn missing_hook_program(app: &App, found: &SetupInspection) -> Option<Problem> {
    let mut hooks = found.hooks.iter();
    let hook = hooks.find(|hook| is_missing(app, &hook.command.program))?;
    let program = &hook.command.program;
    let message = message!(doctor.missing_hook_program, program);
    Some(Problem {
        finding: Check::failed(CheckKind::MissingProgram, message),
        remedy: if hook.command.can_be_repointed() {
            Remedy::SetUpAgain
        } else {
            replace_by_hand(hook)
        },
    })
}

/// A client with no hooks at all is fine, but one with only some of them is not.
fn missing_hooks(found: &SetupInspection) -> Option<Problem> {
    if found.hooks.is_empty() || found.unhooked_events.is_empty() {
        return None;
    }
    let message = message!(
        doctor.missing_hooks,
        events = Message::names(&found.unhooked_events)
    );
    Some(Problem {
        finding: Check::warning(CheckKind::PartialHooks, message),
        remedy: Remedy::SetUpAgain,
    })
}

fn outdated_hooks(found: &SetupInspection) -> Option<Problem> {
    // The hook that the user has edited least is the likeliest to be mended by setup.
    let hook = found
        .hooks
        .iter()
        .filter(|hook| hook.is_outdated)
        .min_by_key(|hook| hook.command.authorship)?;
    let message = message!(doctor.outdated_hooks);
    let is_ours = hook.command.authorship == Authorship::Ours;
    Some(Problem {
        finding: Check::warning(CheckKind::OutdatedHooks, message),
        remedy: if is_ours || hook.command.can_be_guarded() {
            Remedy::SetUpAgain
        } else {
            replace_by_hand(hook)
        },
    })
}

fn replace_by_hand(hook: &Hook) -> Remedy {
    Remedy::ByHand(message!(doctor.fix_edited_hook, event = hook.event))
}

/// A path that the client or its shell has yet to expand cannot be checked.
fn is_missing(app: &App, program: &str) -> bool {
    !program.starts_with(['$', '~', '%']) && app.places().program(program).is_none()
}
