//! Checks that everything works, and says how to mend what does not.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::configs::{Authorship, Entry, Found, Hook, Target};
use tomc_files::{CLIENTS, Client};
use tomc_store::Session;
use ts_rs::TS;

use crate::core::settings::Settings;
use crate::core::wording::{counted, iso};
use crate::sessions::hook::last_fault;
use crate::setup::connect::{refusal, server};
use crate::{App, Call, Effect, Operation, Reply, Result, Scope};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Ok,
    Warning,
    Failed,
}

/// What a check found. The window words each kind itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Database,
    Permissions,
    Paused,
    Server,
    HookFault,
    Tesseract,
    UnreadableSettings,
    MissingProgram,
    OtherProgram,
    OtherDatabase,
    Disabled,
    Twice,
    PartialHooks,
    OutdatedHooks,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Check {
    pub kind: CheckKind,
    pub verdict: Verdict,
    pub message: String,
    pub fix: Option<String>,
}

fn passed(kind: CheckKind, message: String) -> Check {
    Check {
        kind,
        verdict: Verdict::Ok,
        message,
        fix: None,
    }
}

fn fault(
    verdict: Verdict,
    kind: CheckKind,
    message: impl Into<String>,
    fix: impl Into<String>,
) -> Check {
    Check {
        kind,
        verdict,
        message: message.into(),
        fix: Some(fix.into()),
    }
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ClientState {
    pub host: String,
    pub client: String,
    pub found: bool,
    pub configured: bool,
    pub has_plugin: bool,
    /// Null for a client that has no hooks.
    pub hooks: Option<bool>,
    /// When it last started the server, and last ran a hook, within the retention period.
    pub last_connected: Option<String>,
    pub last_hook: Option<String>,
    pub problems: Vec<Check>,
    /// Setting it up again mends a problem.
    pub can_repair: bool,
}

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
        Ok(Reply::new(
            "",
            Clients {
                clients: client_states(app, &sessions, self.folder.as_deref())?,
            },
        ))
    }
}

fn client_states(
    app: &App,
    sessions: &[Session],
    folder: Option<&Path>,
) -> Result<Vec<ClientState>> {
    let clients = CLIENTS.iter().filter(|client| client.settings.is_some());
    clients
        .map(|client| state_of(app, client, sessions, folder))
        .collect()
}

fn state_of(
    app: &App,
    client: &'static Client,
    sessions: &[Session],
    folder: Option<&Path>,
) -> Result<ClientState> {
    let found = Target::new(client, app.places(), None).inspect(folder);
    let last = |time: fn(&Session) -> Option<Timestamp>| {
        sessions
            .iter()
            .filter(|session| session.client == client.id)
            .filter_map(time)
            .max()
            .map(iso)
    };
    let has_plugin = found.entries.iter().any(|(_, entry)| entry.is_plugin);
    let (configured, has_hooks) = (
        !found.entries.is_empty(),
        has_plugin || !found.hooks.is_empty(),
    );
    let (problems, last_connected) = (
        problems(app, client, found)?,
        last(|session| session.is_connection.then_some(session.first_seen_at)),
    );
    Ok(ClientState {
        host: client.id.to_owned(),
        client: client.title.to_owned(),
        found: configured || last_connected.is_some() || client.is_found(app.places()),
        configured,
        has_plugin,
        hooks: client.hooks.as_ref().map(|_| has_hooks),
        last_connected,
        last_hook: last(|session| session.has_hook.then_some(session.last_seen_at)),
        can_repair: problems.iter().any(|problem| {
            problem
                .fix
                .as_ref()
                .is_some_and(|fix| fix.contains(&setup_command(client)))
        }),
        problems,
    })
}

fn setup_command(client: &Client) -> String {
    format!("`tomc setup --client {} --write`", client.id)
}

fn problems(app: &App, client: &'static Client, found: Found) -> Result<Vec<Check>> {
    use {CheckKind as Kind, Verdict::Failed, Verdict::Warning};

    let (set_up, own_files) = (
        format!("Run {}.", setup_command(client)),
        client.files(app.places()),
    );
    let hook_problem = hook_problem(app, &found, &set_up);
    let unreadable = found.faults.into_iter().map(refusal);
    let mut problems: Vec<Check> = unreadable
        .map(|error| fault(Failed, Kind::UnreadableSettings, error.message, error.fix))
        .collect();
    for (
        file,
        Entry {
            name,
            program,
            memory_path,
            store,
            is_plugin,
            is_remote,
            is_disabled,
        },
    ) in &found.entries
    {
        let place = format!("\"{name}\" in {}", file.display());
        let fix = if name == "tomc" && own_files.contains(file) {
            set_up.clone()
        } else {
            format!("Correct or delete {place}.")
        };
        match program {
            _ if *is_plugin => continue,
            _ if *is_remote => {}
            Some(program) if is_missing(app, &program.to_string_lossy()) => {
                problems.push(fault(
                    Failed,
                    Kind::MissingProgram,
                    format!("It starts {}, which is not there or cannot be run.", program.display()),
                    fix,
                ));
            }
            None => problems.push(fault(
                Warning,
                Kind::OtherProgram,
                match store {
                    Some(store) => {
                        format!("{place} starts the Python TOMC on {store}, a database that this TOMC can take over.")
                    }
                    None => format!("{place} starts some other program than this TOMC."),
                },
                fix,
            )),
            Some(_)
                if *memory_path != server(app)?.memory_path
                    && memory_path.as_deref().map(Path::new) != Some(app.database()) =>
            {
                let (theirs, fix) = match memory_path {
                    Some(path) if store.is_some() => (
                        path.as_str(),
                        "If that is not meant, set TOMC_MEMORY_PATH to that file, or take --store out of the entry."
                            .to_owned(),
                    ),
                    Some(path) => (
                        path.as_str(),
                        "If that is not meant, give TOMC_MEMORY_PATH the same value in both.".to_owned(),
                    ),
                    None => ("the default one", fix),
                };
                problems.push(fault(
                    Warning,
                    Kind::OtherDatabase,
                    format!("It uses another database than this: {theirs}."),
                    fix,
                ));
            }
            Some(_) => {}
        }
        if *is_disabled {
            problems.push(fault(
                Warning,
                Kind::Disabled,
                format!("{place} is switched off."),
                format!("Switch it on in {}.", client.title),
            ));
        }
    }
    // Two releases of a client each read their own file, and that is not twice.
    let in_own = |file: &PathBuf| {
        found
            .entries
            .iter()
            .filter(|(known, _)| known == file)
            .count()
    };
    let elsewhere = found
        .entries
        .iter()
        .filter(|(file, _)| !own_files.contains(file))
        .count();
    if own_files.iter().map(in_own).max().unwrap_or_default() + elsewhere > 1 {
        let places: Vec<String> = found
            .entries
            .iter()
            .map(|(file, entry)| format!("\"{}\" in {}", entry.name, file.display()))
            .collect();
        problems.push(fault(
            Warning,
            Kind::Twice,
            format!("TOMC is registered twice: {}.", places.join(", ")),
            "Keep one, and delete the other there.",
        ));
    }
    problems.extend(hook_problem);
    Ok(problems)
}

/// A path that the client or its shell has yet to expand cannot be checked.
fn is_missing(app: &App, program: &str) -> bool {
    !program.starts_with(['$', '~', '%']) && app.places().program(program).is_none()
}

/// The gravest thing that is wrong with a client's hooks. `set_up` is the advice to run setup again.
fn hook_problem(app: &App, found: &Found, set_up: &str) -> Option<Check> {
    let advice = |hook: &Hook, setup_mends_it: bool| {
        if setup_mends_it {
            set_up.to_owned()
        } else {
            format!(
                "You have edited its {} hook. Delete that hook, run setup with --hooks, and edit the new one.",
                hook.event
            )
        }
    };
    if let Some(hook) = found
        .hooks
        .iter()
        .find(|hook| is_missing(app, &hook.command.program))
    {
        let message = format!(
            "Its hooks run {}, which is not there or cannot be run.",
            hook.command.program
        );
        let fix = advice(hook, hook.command.can_be_repointed());
        return Some(fault(
            Verdict::Failed,
            CheckKind::MissingProgram,
            message,
            fix,
        ));
    }
    if !found.hooks.is_empty() && !found.unhooked_events.is_empty() {
        let message = format!("It has no hook for {}.", found.unhooked_events.join(", "));
        return Some(fault(
            Verdict::Warning,
            CheckKind::PartialHooks,
            message,
            set_up,
        ));
    }
    let hook = found
        .hooks
        .iter()
        .filter(|hook| hook.is_outdated)
        .min_by_key(|hook| hook.command.authorship)?;
    Some(fault(
        Verdict::Warning,
        CheckKind::OutdatedHooks,
        "Its hooks are out of date: they could block prompts if TOMC were removed, or use another database than its server.",
        advice(
            hook,
            hook.command.authorship == Authorship::Ours || hook.command.can_be_guarded(),
        ),
    ))
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct RunDoctor {
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Serialize, TS)]
pub struct Diagnosis {
    /// No check has failed.
    pub healthy: bool,
    pub checks: Vec<Check>,
    pub clients: Vec<ClientState>,
}

impl Operation for RunDoctor {
    const NAME: &str = "run_doctor";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Diagnosis;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Diagnosis>> {
        let mut checks = database_checks(app);
        // A database that is locked would keep each further question waiting too.
        let is_usable = checks
            .iter()
            .any(|check| check.kind == CheckKind::Database && check.verdict == Verdict::Ok);
        let (sessions, notebooks) = if is_usable {
            app.store(|store| Ok((store.sessions()?, store.notebooks()?)))
                .unwrap_or_default()
        } else {
            Default::default()
        };
        checks.push(server_check(app));
        if app.extractor().tesseract.is_none() {
            let has_vault = notebooks.iter().any(|notebook| notebook.folder.is_some());
            let message = "Tesseract is not installed, so pictures and scanned pages are not read.";
            checks.push(fault(
                if has_vault {
                    Verdict::Warning
                } else {
                    Verdict::Ok
                },
                CheckKind::Tesseract,
                message,
                "Install it if you need them.",
            ));
        }
        checks.extend(last_fault(app).map(|last| {
            fault(
                Verdict::Warning,
                CheckKind::HookFault,
                format!("A hook last failed at {last}"),
                "This goes when a hook next succeeds. Mend any fault above first.",
            )
        }));
        let clients = client_states(app, &sessions, self.folder.as_deref())?;

        let all = || {
            checks
                .iter()
                .chain(clients.iter().flat_map(|client| &client.problems))
        };
        let count = |verdict| all().filter(|check| check.verdict == verdict).count();
        let summary = match (count(Verdict::Failed), count(Verdict::Warning)) {
            (0, 0) if !clients.iter().any(|client| client.configured) => {
                "TOMC works, and no assistant is set up yet. Run `tomc setup`.".to_owned()
            }
            (0, 0) => "Everything works.".to_owned(),
            (failures, warnings) => format!(
                "{} and {}.",
                counted(failures, "failure"),
                counted(warnings, "warning")
            ),
        };
        let mut lines: Vec<String> = checks.iter().map(|check| describe("", check)).collect();
        for client in clients.iter().filter(|client| client.found) {
            lines.extend(
                client
                    .problems
                    .iter()
                    .map(|problem| describe(&format!("{}: ", client.client), problem)),
            );
            lines.extend(
                client
                    .problems
                    .iter()
                    .all(|problem| problem.verdict != Verdict::Failed)
                    .then(|| describe_client(client)),
            );
        }
        let healthy = count(Verdict::Failed) == 0;
        Ok(Reply::new(
            summary,
            Diagnosis {
                healthy,
                checks,
                clients,
            },
        )
        .with_body(lines.join("\n")))
    }
}

fn database_checks(app: &App) -> Vec<Check> {
    let path = app.database().display();
    // Opening it closes it to others, so this is asked first.
    let was_open = tomc_store::is_open_to_others(app.database());
    let settings =
        match app.store(|store| store.check_integrity().and_then(|()| Settings::load(store))) {
            Ok(settings) => settings,
            Err(error) => {
                return vec![fault(
                    Verdict::Failed,
                    CheckKind::Database,
                    error.message,
                    error.fix,
                )];
            }
        };
    let permissions = match (was_open, tomc_store::is_open_to_others(app.database())) {
        (_, true) => fault(
            Verdict::Failed,
            CheckKind::Permissions,
            "Other users can read the database.",
            format!("Run `chmod 600 {path}`, or move it to a disk that has permissions."),
        ),
        (true, _) => passed(
            CheckKind::Permissions,
            "Other users could read the database; now only you can.".to_owned(),
        ),
        _ => passed(
            CheckKind::Permissions,
            "Only you can read the database.".to_owned(),
        ),
    };
    let paused = (!settings.enabled).then(|| {
        fault(
            Verdict::Warning,
            CheckKind::Paused,
            "TOMC is paused.",
            "Run `tomc settings --enabled on`.",
        )
    });
    [
        passed(
            CheckKind::Database,
            format!("The database is whole and can be written: {path}"),
        ),
        permissions,
    ]
    .into_iter()
    .chain(paused)
    .collect()
}

fn server_check(app: &App) -> Check {
    let program = app.program();
    match app.probe(&program) {
        Ok(tools) => passed(
            CheckKind::Server,
            format!(
                "The server starts, lists {} and recalls a note: {}",
                counted(tools, "tool"),
                program.display()
            ),
        ),
        Err(cause) => fault(
            Verdict::Failed,
            CheckKind::Server,
            format!("The server {} failed: {cause}.", program.display()),
            "Check that the temporary folder can be written, or install TOMC again.",
        ),
    }
}

fn describe(subject: &str, check: &Check) -> String {
    let mark = match check.verdict {
        Verdict::Ok => "ok",
        Verdict::Warning => "warning",
        Verdict::Failed => "FAILED",
    };
    format!(
        "{mark:<9}{subject}{}{}",
        check.message,
        check
            .fix
            .as_ref()
            .map_or(String::new(), |fix| format!("\n{:<9}{fix}", ""))
    )
}

fn describe_client(state: &ClientState) -> String {
    let ClientState { host, client, .. } = state;
    if !state.configured && state.last_connected.is_none() {
        return format!(
            "{:<9}{client} is not set up. Run `tomc setup --client {host} --write`.",
            "-"
        );
    }
    let connected = state
        .last_connected
        .as_ref()
        .map_or("has not connected yet (restart it)".to_owned(), |time| {
            format!("last connected at {time}")
        });
    let hooks = match (state.hooks, &state.last_hook) {
        (None, _) => String::new(),
        (Some(false), _) => " It has no hooks; --hooks adds them.".to_owned(),
        (Some(true), Some(time)) => format!(" Its hooks last ran at {time}."),
        (Some(true), None) => format!(
            " Its hooks have not run yet. {}",
            Client::with_id(host)
                .and_then(|client| client.hooks.as_ref())
                .map_or("", |hooks| hooks.trust)
        ),
    };
    format!(
        "{:<9}{client} is {}, and {connected}.{hooks}",
        "ok",
        if state.configured {
            "set up"
        } else {
            "set up elsewhere"
        }
    )
}
