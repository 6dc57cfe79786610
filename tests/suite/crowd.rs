//! Sixteen processes write, forget, share, index, back up and migrate at once, while some are killed.
//! `TOMC_KILLS=1000` makes it the long run.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::desktop::Desktop;
use crate::support::{Chat, Home, binary, files_under, text};

#[derive(Clone, Copy)]
enum Role {
    Server,
    Command,
    Hook,
    Forgetter,
    Backup,
    /// It writes to a notebook that is shared in a folder.
    Sharer,
    /// It adds pages to a vault and transcripts, and has the queue index them.
    Indexer,
    Tray,
}

const CROWD: [(Role, usize); 8] = [
    (Role::Server, 5),
    (Role::Command, 4),
    (Role::Sharer, 1),
    (Role::Indexer, 1),
    (Role::Hook, 2),
    (Role::Forgetter, 1),
    (Role::Backup, 1),
    (Role::Tray, 1),
];
/// Between one member's calls, at most.
const PAUSE_MS: u64 = 300;

struct Member<'a> {
    home: &'a Home,
    number: usize,
    process: Mutex<Option<Child>>,
    is_over: &'a AtomicBool,
}

impl Member<'_> {
    /// Gives the process's pipes, and leaves it where it can be killed.
    fn start(&self, command: &mut Command) -> (impl Write + use<>, impl BufRead + use<>) {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let pipes = (
            child.stdin.take().unwrap(),
            BufReader::new(child.stdout.take().unwrap()),
        );
        if let Some(mut last) = self.process.lock().unwrap().replace(child) {
            last.wait().unwrap();
        }
        pipes
    }

    fn kill(&self) -> bool {
        let mut process = self.process.lock().unwrap();
        process.take().is_some_and(|mut child| {
            child.try_wait().unwrap().is_none()
                && child.kill().is_ok()
                && child.wait().unwrap().code().is_none()
        })
    }

    /// Whether the command lived to say that it was done. One that lives may not fail.
    fn run(&self, arguments: &[&str]) -> bool {
        let mut output = String::new();
        _ = self
            .start(
                self.home
                    .command(binary("tomc"))
                    .args(arguments)
                    .arg("--json"),
            )
            .1
            .read_to_string(&mut output);
        serde_json::from_str::<Value>(&output)
            .inspect(|reply| assert_eq!(reply["success"], true, "{arguments:?}: {reply}"))
            .is_ok()
    }

    /// Gives the notes that were acknowledged.
    fn act(&self, role: Role, tray: impl Fn() -> Command) -> Vec<String> {
        let (mut random, mut acknowledged, mut server) =
            (Rng::with_seed(self.number as u64), Vec::new(), None);
        for turn in (0..).take_while(|_| !self.is_over.load(Ordering::SeqCst)) {
            let note = format!("Member {} wrote this in turn {turn}.", self.number);
            match role {
                Role::Server => {
                    let (input, output) = server.get_or_insert_with(|| {
                        self.start(self.home.command(binary("tomc")).arg("mcp"))
                    });
                    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
                    let call = json!({"name": "remember_memory", "arguments": {"name": "kept", "content": note}, "_meta": meta});
                    let mut line = String::new();
                    _ = writeln!(
                        input,
                        "{}",
                        json!({"jsonrpc": "2.0", "id": turn, "method": "tools/call", "params": call})
                    );
                    _ = output.read_line(&mut line);
                    match serde_json::from_str::<Value>(&line) {
                        Ok(reply) => {
                            assert_eq!(
                                reply["result"]["structuredContent"]["status"], "saved",
                                "{reply}"
                            );
                            acknowledged.push(note);
                        }
                        Err(_) => server = None,
                    }
                }
                Role::Command => {
                    acknowledged.extend(self.run(&["remember", "kept", &note]).then_some(note))
                }
                Role::Hook => {
                    let (mut input, mut output) = self.start(
                        self.home
                            .command(binary("tomc"))
                            .args(["hook", "--client", "codex"]),
                    );
                    _ = write!(
                        input,
                        "{}",
                        json!({"hook_event_name": "UserPromptSubmit", "session_id": format!("chat-{turn}")})
                    );
                    drop(input);
                    _ = output.read_to_end(&mut Vec::new());
                }
                Role::Forgetter => {
                    _ = self.run(&["remember", "doomed", &note])
                        && self.run(&["forget", "doomed", "--yes"])
                }
                Role::Backup => _ = self.run(&["backup", "--keep", "2"]),
                Role::Sharer => {
                    let is_shared = self.home.path("shared/entries").is_dir();
                    let is_saved = self.run(&["remember", "team", &note]);
                    acknowledged.extend(is_saved.then_some(note));
                    if is_saved && !is_shared {
                        self.run(&["notebook", "share", "team", "shared"]);
                    }
                }
                Role::Indexer => {
                    self.home.write(&format!("vault/{turn}.md"), &note);
                    let chat = Chat::new(self.home, &format!("indexed-{turn}"), "shop");
                    chat.user(&note).assistant("Noted.").save(self.home);
                    _ = self.run(&["vault", "add", "vault"]) && self.run(&["sessions", "index"]);
                }
                Role::Tray if self.process.lock().unwrap().is_none() => _ = self.start(&mut tray()),
                Role::Tray => {}
            }
            std::thread::sleep(Duration::from_millis(random.u64(..PAUSE_MS)));
        }
        self.kill();
        acknowledged
    }
}

fn texts_in(home: &Home, notebook: &str) -> Vec<String> {
    let exported: Value = serde_json::from_str(&home.out(&["export", notebook])).unwrap();
    let entries = exported["entries"].as_array().unwrap().iter();
    let mut texts: Vec<String> = entries.map(|entry| text(&entry["text"]).into()).collect();
    texts.sort();
    texts
}

/// Whatever a kill has left half done, the next command finishes, with nothing missing or doubled.
fn assert_folders_agree_with_the_database(home: &Home) {
    let folder = home.path("shared").display().to_string();
    let other = Home::new();
    for home in [home, &other] {
        home.out(&["notebook", "share", "team", &folder]);
    }
    assert_eq!(texts_in(&other, "team"), texts_in(home, "team"));

    let turns = files_under(&home.path("vault")).len();
    home.out(&["vault", "add", "vault"]);
    assert_eq!(texts_in(home, "vault").len(), turns);
    assert_eq!(home.data(&["sessions", "index"])["sessions"], turns);
}

#[test]
fn no_acknowledged_note_is_lost_and_none_is_refused() {
    let kills: usize = std::env::var("TOMC_KILLS").map_or(40, |kills| kills.parse().unwrap());
    let (home, is_over) = (&Home::new(), &AtomicBool::new(false));
    let first_format = include_str!("../../crates/store/migrations/001_start.sql");
    let old_note = "PRAGMA user_version = 1; PRAGMA application_id = 0x544f4d43;
        INSERT INTO notebook VALUES (1, 'kept', 'kept', 0, 0, NULL); INSERT INTO entry (notebook_id, created_at, text) VALUES (1, 0, 'Old.')";
    home.sql()
        .execute_batch(&format!("{first_format}{old_note}"))
        .unwrap();
    let desktop = &Desktop::without_tray(home);
    let roles: Vec<Role> = CROWD
        .iter()
        .flat_map(|&(role, count)| vec![role; count])
        .collect();
    let members: Vec<Member<'_>> = (0..roles.len())
        .map(|number| Member {
            home,
            number,
            process: Mutex::default(),
            is_over,
        })
        .collect();

    let acknowledged: Vec<String> = std::thread::scope(|scope| {
        let acting = members.iter().zip(roles).map(|(member, role)| {
            scope.spawn(move || member.act(role, || desktop.command(binary("tomc-desktop"))))
        });
        let (acting, mut random, mut killed): (Vec<_>, _, _) =
            (acting.collect(), Rng::with_seed(1), 0);
        while killed < kills && acting.iter().all(|member| !member.is_finished()) {
            std::thread::sleep(Duration::from_millis(random.u64(..200)));
            killed += usize::from(members[random.usize(..members.len())].kill());
        }
        is_over.store(true, Ordering::SeqCst);
        acting
            .into_iter()
            .flat_map(|member| member.join().unwrap())
            .collect()
    });

    let stored: HashSet<String> = ["kept", "team"]
        .iter()
        .flat_map(|name| texts_in(home, name))
        .collect();
    eprintln!(
        "{kills} kills, {} notes acknowledged, {} stored",
        acknowledged.len(),
        stored.len() - 1
    );
    assert!(
        acknowledged.len() > 10
            && stored.contains("Old.")
            && acknowledged
                .iter()
                .all(|note| stored.contains(note.as_str()))
    );
    assert_folders_agree_with_the_database(home);
    assert_eq!(
        home.sql()
            .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))
            .unwrap(),
        "ok"
    );
    home.sql()
        .execute(
            "INSERT INTO entry_index (entry_index) VALUES ('integrity-check')",
            [],
        )
        .unwrap();
    home.out(&["backup", "--list"])
        .lines()
        .for_each(|backup| _ = Home::new().out(&["restore", backup]));
}
