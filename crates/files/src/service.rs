//! Has the system keep a command running for the user: a systemd user unit, a launch agent, or a
//! scheduled task.

use std::fs;
use std::io::{self, Result};
use std::path::PathBuf;
use std::process::Command;

use html_escape::encode_text;
use tomc_atomic::{IfExists, WriteOptions, write_atomically};

use crate::child::hide_console;
use crate::places::{Places, System};

const NAME: &str = "tomc-serve";

#[derive(Debug)]
pub struct Service<'a> {
    places: &'a Places,
    /// The file that defines it.
    pub path: PathBuf,
}

impl<'a> Service<'a> {
    pub fn of(places: &'a Places) -> Self {
        let path = match places.system {
            System::Linux => places
                .xdg_config()
                .join(format!("systemd/user/{NAME}.service")),
            System::MacOs => places
                .home
                .join(format!("Library/LaunchAgents/{NAME}.plist")),
            System::Windows => places.home.join(format!(".tomc/{NAME}.xml")),
        };
        Self { places, path }
    }

    /// Starts `command` now and at every login, in place of any earlier one. If the system refuses,
    /// the earlier definition is put back.
    pub fn install(&self, command: &[String]) -> Result<()> {
        let earlier = fs::read(&self.path).ok();
        if earlier.is_some() {
            self.stop();
        }
        let outcome = self.start_with(&self.definition(command));
        match earlier {
            _ if outcome.is_ok() => {}
            Some(definition) => _ = self.start_with(&definition),
            None => _ = self.uninstall(),
        }
        outcome
    }

    /// Says whether there was one.
    pub fn uninstall(&self) -> Result<bool> {
        if !self.path.exists() {
            return Ok(false);
        }
        self.stop();
        fs::remove_file(&self.path)?;
        Ok(true)
    }

    fn start_with(&self, definition: &[u8]) -> Result<()> {
        fs::create_dir_all(self.path.parent().unwrap_or(&self.path))?;
        write_atomically(
            &self.path,
            definition,
            WriteOptions::private(IfExists::Replace),
        )?;
        let path = &*self.path.to_string_lossy();
        match self.places.system {
            System::Linux => {
                self.run(&["systemctl", "--user", "daemon-reload"])?;
                self.run(&["systemctl", "--user", "enable", "--now", NAME])
            }
            System::MacOs => self.run(&["launchctl", "load", "-w", path]),
            System::Windows => {
                self.run(&["schtasks", "/Create", "/F", "/TN", NAME, "/XML", path])?;
                self.run(&["schtasks", "/Run", "/TN", NAME])
            }
        }
    }

    /// It may not be running, so a failure says nothing.
    fn stop(&self) {
        _ = match self.places.system {
            System::Linux => self.run(&["systemctl", "--user", "disable", "--now", NAME]),
            System::MacOs => self.run(&["launchctl", "unload", &self.path.to_string_lossy()]),
            System::Windows => {
                _ = self.run(&["schtasks", "/End", "/TN", NAME]);
                self.run(&["schtasks", "/Delete", "/F", "/TN", NAME])
            }
        };
    }

    fn run(&self, words: &[&str]) -> Result<()> {
        let refusal = |cause: &str| io::Error::other(format!("{}: {}", words[0], cause.trim()));
        let output = hide_console(Command::new(words[0]).args(&words[1..])).output();
        let output = output.map_err(|error| refusal(&error.to_string()))?;
        if !output.status.success() {
            return Err(refusal(&String::from_utf8_lossy(&output.stderr)));
        }
        Ok(())
    }

    fn definition(&self, command: &[String]) -> Vec<u8> {
        match self.places.system {
            System::Linux => systemd_unit(command).into(),
            System::MacOs => launch_agent(command).into(),
            System::Windows => {
                let part = |name| {
                    self.places
                        .variable(name)
                        .unwrap_or_default()
                        .display()
                        .to_string()
                };
                let user = format!("{}\\{}", part("USERDOMAIN"), part("USERNAME"));
                // The scheduler reads only UTF-16.
                let task = format!("\u{feff}{}", scheduled_task(command, &user));
                task.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
        }
    }
}

fn systemd_unit(command: &[String]) -> String {
    // Quotes are read as in JSON, and the signs that start a variable are doubled.
    let quoted = |word: &String| {
        serde_json::json!(word)
            .to_string()
            .replace('%', "%%")
            .replace('$', "$$")
    };
    let line = command.iter().map(quoted).collect::<Vec<_>>().join(" ");
    format!(
        "[Unit]\nDescription=TOMC Memory's server\n\n\
         [Service]\nExecStart={line}\nRestart=on-failure\nRestartSec=5\n\n\
         [Install]\nWantedBy=default.target\n"
    )
}

fn launch_agent(command: &[String]) -> String {
    let words: String = command
        .iter()
        .map(|word| format!("<string>{}</string>", encode_text(word)))
        .collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
  <key>Label</key><string>{NAME}</string>
  <key>ProgramArguments</key><array>{words}</array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
</dict></plist>
"#
    )
}

/// A task for one user's logins needs no administrator. The headless console keeps a window from showing.
fn scheduled_task(command: &[String], user: &str) -> String {
    let words: Vec<String> = command.iter().map(|word| format!("\"{word}\"")).collect();
    let line = words.join(" ");
    let (user, line) = (encode_text(user), encode_text(&line));
    format!(
        r#"<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger><UserId>{user}</UserId></LogonTrigger></Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <RestartOnFailure><Interval>PT1M</Interval><Count>255</Count></RestartOnFailure>
  </Settings>
  <Actions><Exec><Command>conhost.exe</Command><Arguments>--headless {line}</Arguments></Exec></Actions>
</Task>
"#
    )
}

#[test]
fn a_path_with_any_sign_in_it_stays_one_word() {
    let command = ["/R&D <1> 100%/$tomc".to_owned(), "serve".to_owned()];
    assert!(systemd_unit(&command).contains("ExecStart=\"/R&D <1> 100%%/$$tomc\" \"serve\"\n"));
    let texts_in = |xml: &str| {
        let document = roxmltree::Document::parse(xml).unwrap();
        let texts = document.descendants().filter(|node| node.is_text());
        texts
            .filter_map(|node| node.text())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    assert!(texts_in(&launch_agent(&command)).contains(&command[0]));
    let arguments = "--headless \"/R&D <1> 100%/$tomc\" \"serve\"".to_owned();
    assert!(texts_in(&scheduled_task(&command, "PC\\Li")).contains(&arguments));
}
