//! Runs a shell command in a real pseudo-terminal, types into it, and reads its screen.

use std::io::{Read, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Home, PATIENCE, binary, wait_for};

pub(crate) const ENTER: &str = "\r";
pub(crate) const TAB: &str = "\t";
pub(crate) const ESCAPE: &str = "\x1b";
pub(crate) const DOWN: &str = "\x1b[B";
/// The columns and the rows of the smallest terminal that people use.
pub(crate) const SMALL: (u16, u16) = (80, 24);

/// What the shell prints before the command's exit code.
const END_MARK: &str = "[ended with ";
const COPY_REQUEST: &str = "\x1b]52;c;";

/// The byte that Ctrl and a letter send.
pub(crate) fn control(letter: char) -> String {
    char::from(letter as u8 & 0x1f).to_string()
}

pub(crate) struct Terminal<'a> {
    home: &'a Home,
    script: Child,
    keyboard: ChildStdin,
    received: Arc<Mutex<Received>>,
}

struct Received {
    bytes: Vec<u8>,
    emulator: vt100::Parser,
}

impl<'a> Terminal<'a> {
    /// Runs a line of the shell in a folder of the home, with `tomc` on its path.
    pub(crate) fn run(home: &'a Home, folder: &str, size: (u16, u16), line: &str) -> Self {
        let (columns, rows) = size;
        let tomc = binary("tomc");
        let path = format!("{}:/usr/bin:/bin", tomc.parent().unwrap().display());
        let shell_lines = format!(
            "stty cols {columns} rows {rows}; tty > ~/.device; stty -g > ~/.modes-before
            {line}
            code=$?; stty -g > ~/.modes-after; echo \"{END_MARK}$code]\""
        );
        let mut script = home
            .command("script")
            .args(["--quiet", "--flush", "--command", &shell_lines, "/dev/null"])
            .envs([
                ("PATH", &*path),
                ("SHELL", "/bin/sh"),
                ("TERM", "xterm-256color"),
            ])
            .current_dir(home.path(folder))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let received = Arc::new(Mutex::new(Received {
            bytes: Vec::new(),
            emulator: vt100::Parser::new(rows, columns, 0),
        }));
        let (mut output, shared) = (script.stdout.take().unwrap(), Arc::clone(&received));
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                let mut received = shared.lock().unwrap();
                received.bytes.extend(&buffer[..length]);
                received.emulator.process(&buffer[..length]);
            }
        });
        Self {
            home,
            keyboard: script.stdin.take().unwrap(),
            script,
            received,
        }
    }

    pub(crate) fn press(&self, keys: &str) -> &Self {
        (&self.keyboard).write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn paste(&self, text: &str) -> &Self {
        self.press(&format!("\x1b[200~{}\x1b[201~", text.replace('\n', "\r")))
    }

    /// Takes the choice of the open menu whose label starts so, by its digit.
    #[track_caller]
    pub(crate) fn choose(&self, label: &str) -> &Self {
        let text = self.wait(label, |text| text.contains(&format!("  {label}")));
        let before = text.split(&format!("  {label}")).next().unwrap();
        self.press(&before.chars().next_back().unwrap().to_string())
    }

    pub(crate) fn resize(&self, (columns, rows): (u16, u16)) -> &Self {
        let mut received = self.received.lock().unwrap();
        // The emulator panics on a wide character that a narrower screen has cut in half.
        if columns < received.emulator.screen().size().1 {
            received.emulator.process(b"\x1b[2J");
        }
        received.emulator.screen_mut().set_size(rows, columns);
        let mut stty = self.home.command("stty");
        stty.args(["-F", self.home.read(".device").trim()]);
        stty.args(["cols", &columns.to_string(), "rows", &rows.to_string()]);
        assert!(stty.status().unwrap().success());
        self
    }

    pub(crate) fn screen(&self) -> vt100::Screen {
        self.received.lock().unwrap().emulator.screen().clone()
    }

    pub(crate) fn text(&self) -> String {
        let screen = self.screen();
        screen
            .rows(0, screen.size().1)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// All that has been written to the terminal, with its escape sequences.
    pub(crate) fn output(&self) -> String {
        String::from_utf8_lossy(&self.received.lock().unwrap().bytes).into_owned()
    }

    /// Returns the screen's text once it passes the test. A failure prints the screen.
    #[track_caller]
    pub(crate) fn wait(&self, what: &str, holds: impl Fn(&str) -> bool) -> String {
        let started = Instant::now();
        loop {
            let text = self.text();
            if holds(&text) {
                return text;
            }
            assert!(started.elapsed() < PATIENCE, "waiting for {what}:\n{text}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub(crate) fn shows(&self, words: &str) -> &Self {
        self.wait(words, |text| text.contains(words));
        self
    }

    #[track_caller]
    pub(crate) fn no_longer_shows(&self, words: &str) -> &Self {
        self.wait(&format!("the end of {words}"), |text| !text.contains(words));
        self
    }

    /// The text that the terminal was last asked to put on the clipboard.
    #[track_caller]
    pub(crate) fn clipboard(&self) -> String {
        let encoded = wait_for("a copy", || {
            let output = self.output();
            let (_, request) = output.rsplit_once(COPY_REQUEST)?;
            Some(request.split_once(ESCAPE)?.0.to_owned())
        });
        String::from_utf8(BASE64_STANDARD.decode(encoded).unwrap()).unwrap()
    }

    /// The words on the screen that are underlined, as a search's matches are.
    pub(crate) fn underlined(&self) -> Vec<String> {
        let screen = self.screen();
        let (rows, columns) = screen.size();
        let mut text = String::new();
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |at| (row, at))) {
            match screen.cell(row, column).unwrap() {
                cell if cell.is_wide_continuation() => {}
                cell if cell.underline() => text += cell.contents(),
                _ => text += " ",
            }
        }
        text.split_whitespace().map(str::to_owned).collect()
    }

    pub(crate) fn has_colour(&self) -> bool {
        let screen = self.screen();
        let (rows, columns) = screen.size();
        let mut cells = (0..rows).flat_map(|row| (0..columns).map(move |at| (row, at)));
        cells.any(|(row, at)| screen.cell(row, at).unwrap().fgcolor() != vt100::Color::Default)
    }

    /// Waits for the command's exit code, and checks that it left the terminal as it found it.
    #[track_caller]
    pub(crate) fn exit_code(&self) -> u8 {
        let code_in = |text: &str| text.split_once(END_MARK)?.1.split_once(']')?.0.parse().ok();
        let text = self.wait("the command's end", |text| code_in(text).is_some());
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(
            self.home.read(".modes-after"),
            self.home.read(".modes-before")
        );
        code_in(&text).unwrap()
    }
}

/// With `script` goes the terminal, and the system then hangs up on what runs in it.
impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        _ = self.script.kill();
        _ = self.script.wait();
    }
}
