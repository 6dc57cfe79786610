//! A throwaway home, and commands that see nothing else.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{Read, Write};
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// It is from this same build, unless `TOMC_BINARIES` names another folder.
pub(crate) fn binary(name: &str) -> PathBuf {
    let built = std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .to_owned();
    let folder = std::env::var_os("TOMC_BINARIES")
        .map_or(built, |folder| std::path::absolute(folder).unwrap());
    let path = folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    assert!(path.is_file(), "{name} has not been built; run `make test`");
    path
}

pub(crate) struct Home(TempDir);

impl Home {
    pub(crate) fn new() -> Self {
        // On Windows a profile's folder is named after its user.
        let name = if cfg!(windows) { "张 三 " } else { ".tmp" };
        // On macOS the temporary folder lies behind a link.
        let parent = tomc_system::real_path(&std::env::temp_dir()).unwrap();
        Self(TempDir::with_prefix_in(name, parent).unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name.replace('/', MAIN_SEPARATOR_STR))
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.path(".tomc/memory.sqlite3")
    }

    pub(crate) fn sql(&self) -> rusqlite::Connection {
        fs::create_dir_all(self.path(".tomc")).unwrap();
        rusqlite::Connection::open(self.database()).unwrap()
    }

    pub(crate) fn access_sql(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(".tomc/memory.sqlite3-access")).unwrap()
    }

    pub(crate) fn index_file(&self) -> PathBuf {
        self.path(".tomc/memory.sqlite3-index")
    }

    pub(crate) fn index_sql(&self) -> rusqlite::Connection {
        assert!(self.index_file().exists());
        rusqlite::Connection::open(self.index_file()).unwrap()
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .current_dir(self.0.path())
            .envs(["HOME", "USERPROFILE", "TMPDIR"].map(|name| (name, self.0.path())));
        command.envs([("PATH", "/usr/bin:/bin"), ("LANG", "C.UTF-8")]);
        if cfg!(windows) {
            command.env("TMP", self.0.path()).envs(windows_variables());
        }
        // With neither, a keychain's library would look for the real user's session bus.
        command.env("XDG_RUNTIME_DIR", self.0.path());
        command
    }

    /// The brief of an assistant's latest session in a folder of the home, or else the error.
    pub(crate) fn handoff_in(
        &self,
        folder: &str,
        client: &str,
        variables: &[(&str, &str)],
    ) -> String {
        let mut command = self.command(binary("tomc"));
        command
            .args(["handoff", client])
            .envs(variables.iter().copied());
        let output = command.current_dir(self.path(folder)).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    pub(crate) fn run_with_input(&self, arguments: &[&str], input: &[u8]) -> Output {
        let mut command = self.command(binary("tomc"));
        let mut child = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that refuses its input need not read all of it.
        _ = child.stdin.take().unwrap().write_all(input);
        child.wait_with_output().unwrap()
    }

    /// Runs with `--json` in a folder of the home, with these variables, and gives the whole envelope.
    pub(crate) fn json_in(
        &self,
        folder: &str,
        variables: &[(&str, &str)],
        arguments: &[&str],
    ) -> Value {
        let mut command = self.command(binary("tomc"));
        let output = command
            .current_dir(self.path(folder))
            .envs(variables.iter().copied())
            .arg("--json")
            .args(arguments)
            .output();
        serde_json::from_slice(&output.unwrap().stdout).unwrap()
    }

    pub(crate) fn git(&self, folder: &str, arguments: &[&str]) {
        fs::create_dir_all(self.path(folder)).unwrap();
        let mut git = self.command("git");
        git.args([
            "-C",
            folder,
            "-c",
            "user.name=T",
            "-c",
            "user.email=t@example.com",
        ])
        .args(arguments);
        assert!(git.output().unwrap().status.success());
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        self.run_with_input(arguments, b"")
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub(crate) fn out(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(
            output.status.success(),
            "{arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// The `data` of a command that must succeed.
    #[track_caller]
    pub(crate) fn data(&self, arguments: &[&str]) -> Value {
        let mut reply: Value =
            serde_json::from_str(&self.out(&[arguments, &["--json"]].concat())).unwrap();
        assert_eq!(reply["success"], true);
        reply["data"].take()
    }

    /// Checks that a command fails with this code, a message that names the cause, and a fix.
    #[track_caller]
    pub(crate) fn fails(&self, arguments: &[&str], code: &str, cause: &str) {
        let output = self.run(&[arguments, &["--json"]].concat());
        let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(
            !output.status.success() && reply["success"] == false,
            "{reply}"
        );
        assert_eq!(reply["error"]["code"], code, "{reply}");
        assert!(
            super::text(&reply["error"]["message"]).contains(cause),
            "{reply}"
        );
        assert!(!super::text(&reply["error"]["fix"]).is_empty());
    }

    /// What the hook prints for a prompt of one chat in a folder of the home.
    pub(crate) fn offer_for(&self, folder: &str, prompt: &str) -> String {
        self.offer_at("UserPromptSubmit", folder, Some(prompt))
    }

    /// What the hook prints when that chat starts.
    pub(crate) fn offer_at_start(&self, folder: &str) -> String {
        self.offer_at("SessionStart", folder, None)
    }

    fn offer_at(&self, event: &str, folder: &str, prompt: Option<&str>) -> String {
        let event = serde_json::json!({
            "hook_event_name": event,
            "session_id": "chat",
            "cwd": self.path(folder),
            "prompt": prompt,
        });
        let output = self.run_with_input(&["hook"], event.to_string().as_bytes());
        String::from_utf8(output.stdout).unwrap()
    }

    /// Imports notes into a notebook, all dated 2026-03-01.
    pub(crate) fn import(
        &self,
        name: &str,
        notes: impl IntoIterator<Item = impl std::fmt::Display>,
    ) {
        self.write(
            "dated.txt",
            notes
                .into_iter()
                .map(|note| format!("2026-03-01 {note}\n"))
                .collect::<String>(),
        );
        self.out(&["import", "dated.txt", "--name", name]);
        fs::remove_file(self.path("dated.txt")).unwrap();
    }

    /// Prepares `history` from stdin, saves it, and returns the snapshot's id.
    pub(crate) fn snapshot(&self, history: &str, task: &str) -> String {
        let output = self.run_with_input(
            &[
                "prepare", "-", "--task", task, "--budget", "100000", "--save", "--json",
            ],
            history.as_bytes(),
        );
        super::text(&serde_json::from_slice::<Value>(&output.stdout).unwrap()["data"]["context_record"]["id"])
            .to_owned()
    }

    #[cfg(unix)]
    pub(crate) fn install(&self, program: &str, script: &str) {
        let name = format!(".local/bin/{program}");
        self.write(&name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(
            self.path(&name),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }

    /// Stands in for an assistant. In its working folder it leaves its arguments and the modes of
    /// the brief's folder and file as `started`, and the brief as `received`.
    #[cfg(unix)]
    pub(crate) fn install_assistant(&self, program: &str) {
        let script = r#"file=$(echo "$@" | grep -o '/[^ ]*/brief.md'); cp "$file" received
            { echo "$@"; stat -c %a "${file%/*}" "$file"; } > starting; mv starting started"#;
        self.install(program, script);
    }

    /// A repository with one commit, whose history is its own.
    pub(crate) fn repository(&self, folder: &str) {
        self.git(folder, &["init"]);
        self.git(
            folder,
            &[
                "commit",
                "--allow-empty",
                "-m",
                &format!("Start {}", fastrand::u64(..)),
            ],
        );
    }

    /// Every file in the home with `needle` among its bytes. A file in gzip is unpacked first.
    pub(crate) fn files_holding(&self, needle: impl AsRef<[u8]>) -> Vec<PathBuf> {
        let mut found = files_under(self.0.path());
        found.retain(|path| memchr::memmem::find(&unpacked_bytes(path), needle.as_ref()).is_some());
        found
    }
}

/// What every program on Windows needs. The `PATH` has only Windows's own programs and Git.
fn windows_variables() -> [(&'static str, OsString); 3] {
    let windows = std::env::var_os("SystemRoot").unwrap();
    let path = std::env::var_os("PATH").unwrap();
    let git = std::env::split_paths(&path).find(|folder| folder.join("git.exe").is_file());
    let folders = [Path::new(&windows).join("System32"), git.unwrap()];
    [
        ("PATH", std::env::join_paths(folders).unwrap()),
        ("PATHEXT", ".COM;.EXE;.BAT;.CMD".into()),
        ("SystemRoot", windows),
    ]
}

fn unpacked_bytes(path: &Path) -> Vec<u8> {
    let bytes = fs::read(path).unwrap_or_default();
    let mut unpacked = Vec::new();
    match flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut unpacked) {
        Ok(_) => unpacked,
        Err(_) => bytes,
    }
}

pub(crate) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .flat_map(|entry| match entry.file_type() {
            Ok(kind) if kind.is_dir() => files_under(&entry.path()),
            Ok(kind) if kind.is_file() => vec![entry.path()],
            _ => Vec::new(),
        })
        .collect()
}

/// Makes a symbolic link. Windows allows that only in developer mode, or to an administrator.
pub(crate) fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> std::io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    if target.as_ref().is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::os::windows::fs::symlink_file(target, link)
    }
}
