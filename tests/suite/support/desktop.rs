//! A private X display with its own session bus, a window manager and, if asked, a tray.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Home, binary, wait_for, wait_until};

/// The bus may start the panel's settings store and nothing else, so no portal mounts anything.
const BUS: &str = r#"<busconfig><type>session</type><listen>unix:dir={home}</listen><servicedir>{home}/services</servicedir>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"#;

/// A panel along the top whose only item is the tray, so that the first icon is at (16, 16).
const PANEL: &str = r#"<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array"><value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/><property name="position-locked" type="bool" value="true"/>
      <property name="length" type="uint" value="100"/><property name="size" type="uint" value="32"/>
      <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
    </property>
  </property>
  <property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/></property>
</channel>"#;

/// Software rendering is heavy, so one desktop runs at a time.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

pub(crate) struct Desktop<'a> {
    home: &'a Home,
    variables: Vec<(&'static str, String)>,
    started: Vec<Child>,
    _turn: MutexGuard<'static, ()>,
}

impl<'a> Desktop<'a> {
    pub(crate) fn without_tray(home: &'a Home) -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = home.path("").display().to_string();
        let variables = vec![
            ("NO_AT_BRIDGE", "1".into()),
            ("GSETTINGS_BACKEND", "memory".into()),
        ];
        let mut desktop = Self {
            home,
            variables,
            started: Vec::new(),
            _turn: turn,
        };

        let display = desktop.start_and_ask(
            "Xvfb",
            &[
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1760x1160x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ],
        );
        desktop.variables.push(("DISPLAY", format!(":{display}")));
        home.write("bus.conf", BUS.replace("{home}", &folder));
        home.write(
            "services/org.xfce.Xfconf.service",
            std::fs::read("/usr/share/dbus-1/services/org.xfce.Xfconf.service").unwrap(),
        );
        let bus = desktop.start_and_ask(
            "dbus-daemon",
            &["--config-file=bus.conf", "--print-address", "--nofork"],
        );
        desktop.variables.push(("DBUS_SESSION_BUS_ADDRESS", bus));
        desktop.start("openbox", &[]);
        wait_until("the window manager", || {
            desktop.output("xdotool", &["get_num_desktops"]).is_some()
        });
        desktop
    }

    pub(crate) fn with_tray(home: &'a Home) -> Self {
        let mut desktop = Self::without_tray(home);
        home.write(
            ".config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml",
            PANEL,
        );
        desktop.start("xfce4-panel", &["--disable-wm-check"]);
        wait_for("the tray", || desktop.tray_items());
        desktop
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.home.command(program);
        command.envs(self.variables.clone()).stderr(Stdio::null());
        command
    }

    /// Starts a program that is ended with the desktop.
    pub(crate) fn start(&mut self, program: impl AsRef<OsStr>, arguments: &[&str]) -> &mut Child {
        let child = self
            .command(program)
            .args(arguments)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        self.started.push_mut(child)
    }

    /// A real keychain on this desktop's bus, unlocked.
    pub(crate) fn start_keychain(&mut self) {
        self.start("sh", &["-c", "printf password > password; exec gnome-keyring-daemon --foreground --unlock --components=secrets < password"]);
    }

    fn start_and_ask(&mut self, program: &str, arguments: &[&str]) -> String {
        let mut line = String::new();
        BufReader::new(self.start(program, arguments).stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        line.trim().to_owned()
    }

    pub(crate) fn last_started_has_exited(&mut self) -> bool {
        self.started
            .last_mut()
            .unwrap()
            .try_wait()
            .unwrap()
            .is_some()
    }

    fn output(&self, program: &str, arguments: &[&str]) -> Option<String> {
        let output = self.command(program).args(arguments).output().unwrap();
        output
            .status
            .success()
            .then(|| String::from_utf8(output.stdout).unwrap())
    }

    fn ask_bus(&self, name: &str, path: &str, call: &[&str]) -> Option<String> {
        self.output(
            "dbus-send",
            &[
                &[
                    "--session",
                    "--print-reply",
                    &format!("--dest={name}"),
                    path,
                ],
                call,
            ]
            .concat(),
        )
    }

    fn tray_items(&self) -> Option<String> {
        let call = [
            "org.freedesktop.DBus.Properties.Get",
            "string:org.kde.StatusNotifierWatcher",
            "string:RegisteredStatusNotifierItems",
        ];
        self.ask_bus(
            "org.kde.StatusNotifierWatcher",
            "/StatusNotifierWatcher",
            &call,
        )
    }

    fn ask_tray(&self, path: &str, call: &[&str]) -> Option<String> {
        self.ask_bus(
            self.tray_items()?.split('"').nth(1)?.split('/').next()?,
            path,
            call,
        )
    }

    fn ask_tray_menu(&self, call: &[&str]) -> Option<String> {
        self.ask_tray("/MenuBar", call)
    }

    /// The tray icon's pixels, as the panel gets them.
    pub(crate) fn tray_icon(&self) -> String {
        let call = [
            "org.freedesktop.DBus.Properties.Get",
            "string:org.kde.StatusNotifierItem",
            "string:IconPixmap",
        ];
        wait_for("the icon", || {
            Some(
                self.ask_tray("/StatusNotifierItem", &call)?
                    .split_once('\n')?
                    .1
                    .to_owned(),
            )
        })
    }

    pub(crate) fn bus(&self) -> &str {
        &self
            .variables
            .iter()
            .find(|(name, _)| *name == "DBUS_SESSION_BUS_ADDRESS")
            .unwrap()
            .1
    }

    /// Picks the tray menu's item whose label starts so, through the calls that a panel makes.
    pub(crate) fn choose_in_tray(&self, label: &str) {
        wait_for(label, || {
            let layout = self.ask_tray_menu(&[
                "com.canonical.dbusmenu.GetLayout",
                "int32:0",
                "int32:-1",
                "array:string:",
            ])?;
            let item = layout
                .split("struct {")
                .find(|item| item.contains(&format!("string \"{label}")))?;
            let id = format!("int32:{}", item.split_whitespace().nth(1)?);
            self.ask_tray_menu(&[
                "com.canonical.dbusmenu.Event",
                &id,
                "string:clicked",
                "variant:int32:0",
                "uint32:0",
            ])
        });
    }

    pub(crate) fn click_tray_icon(&self) {
        self.output("xdotool", &["mousemove", "16", "16", "click", "1"])
            .unwrap();
    }

    pub(crate) fn windows(&self, title: &str) -> Vec<String> {
        self.output("xdotool", &["search", "--onlyvisible", "--name", title])
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect()
    }

    pub(crate) fn focus(&self, title: &str) {
        wait_for(title, || {
            self.output(
                "xdotool",
                &["windowactivate", "--sync", self.windows(title).first()?],
            )
        });
    }

    /// Presses real keys, named as xdotool names them and parted by spaces.
    pub(crate) fn press(&self, keys: &str) {
        self.output(
            "xdotool",
            &[vec!["key", "--delay", "60"], keys.split(' ').collect()].concat(),
        )
        .unwrap();
    }

    pub(crate) fn type_keys(&self, words: &str) {
        self.output("xdotool", &["type", "--delay", "30", words])
            .unwrap();
    }

    pub(crate) fn resize_window(&self, [width, height]: [u32; 2]) {
        self.focus("TOMC");
        let (id, size) = (
            &self.windows("TOMC")[0],
            [width, height].map(|side| side.to_string()),
        );
        self.output(
            "xdotool",
            &[
                "windowmove",
                id,
                "20",
                "60",
                "windowsize",
                id,
                &size[0],
                &size[1],
            ],
        )
        .unwrap();
        wait_until("the new size", || {
            self.window_geometry().ends_with(&size.join("x"))
        });
    }

    /// Its position and size.
    pub(crate) fn window_geometry(&self) -> String {
        let described = wait_for("the window", || {
            self.output(
                "xdotool",
                &["getwindowgeometry", self.windows("TOMC").first()?],
            )
        });
        described.split_once('\n').unwrap().1.trim().to_owned()
    }

    pub(crate) fn set_clipboard(&self, text: &str) {
        self.home.write("clipboard", text);
        self.command("xclip")
            .args(["-selection", "clipboard", "clipboard"])
            .stdout(Stdio::null())
            .status()
            .unwrap();
        wait_until("the clipboard", || self.clipboard() == text);
    }

    pub(crate) fn close_window(&self) {
        self.focus("TOMC");
        // The window manager takes no keys while a click or a new window is still in its hands.
        wait_until("the window to close", || {
            self.press("alt+F4");
            self.windows("TOMC").is_empty()
        });
    }

    /// Types a path into the system's file dialog.
    pub(crate) fn answer_dialog(&self, title: &str, name: &str) {
        self.type_path_until(title, name, || self.windows(title).is_empty());
    }

    /// Types the path of a file that exists, and waits for the question whether to replace it.
    pub(crate) fn answer_dialog_until_asked(&self, title: &str, name: &str) {
        self.type_path_until(title, name, || {
            let active = self.output("xdotool", &["getactivewindow", "getwindowname"]);
            active.is_some_and(|name| name.trim().is_empty())
        });
    }

    fn type_path_until(&self, title: &str, name: &str, is_taken: impl Fn() -> bool) {
        self.focus(title);
        self.output(
            "xdotool",
            &[
                "key",
                "ctrl+l",
                "ctrl+a",
                "type",
                self.home.path(name).to_str().unwrap(),
            ],
        )
        .unwrap();
        // Without this pause the dialog may complete the name, as from `ours` to `ours.zip`.
        self.output("xdotool", &["sleep", "1"]);
        // The dialog ignores Return while it is still completing the path.
        wait_until("the dialog to take the path", || {
            self.output("xdotool", &["key", "Delete", "Return", "sleep", "0.5"]);
            is_taken()
        });
    }

    /// Drags a file of the home from another program, and lets go of it over the app's window.
    pub(crate) fn drop_on_window(&mut self, name: &str) {
        let path = self.home.path(name);
        self.start(binary("examples/drag-source"), &[path.to_str().unwrap()]);
        self.focus("^Drag source$");
        let source = self.windows("^Drag source$").remove(0);
        // After a drop, GTK keeps a hidden window that is named after the program.
        let app = self.windows("^TOMC Memory$").remove(0);
        let steps = format!(
            "mousemove --window {source} 20 20 sleep 0.5 mousedown 1 sleep 0.3 \
             mousemove --window {source} 60 60 sleep 0.5 mousemove --window {app} 300 100 \
             sleep 0.5 mousemove --window {app} 320 120 sleep 1 mouseup 1"
        );
        self.output("xdotool", &steps.split(' ').collect::<Vec<_>>());
        wait_until("the drag to end", || self.last_started_has_exited());
    }

    pub(crate) fn clipboard(&self) -> String {
        self.output("xclip", &["-out", "-selection", "clipboard"])
            .unwrap_or_default()
    }
}

impl Drop for Desktop<'_> {
    fn drop(&mut self) {
        // Asked rather than killed, so that each takes its helpers and its lock files with it.
        for child in self.started.iter_mut().rev() {
            if child.try_wait().unwrap().is_none() {
                _ = Command::new("kill").arg(child.id().to_string()).status();
                _ = child.wait();
            }
        }
    }
}
