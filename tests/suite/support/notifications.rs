//! Stands in for a desktop's notification service.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use zbus::blocking::Connection;
use zbus::blocking::connection::Builder;
use zbus::zvariant::OwnedValue;

use super::desktop::Desktop;
use super::wait_for;

const NAME: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";

/// Each notification's summary, and its actions' keys and labels in turn. Its id is its place, from 1.
type Shown = Arc<Mutex<Vec<(String, Vec<String>)>>>;

struct Service(Shown);

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Service {
    #[expect(clippy::too_many_arguments, reason = "the specification has them")]
    #[allow(unused_variables)]
    fn notify(
        &self,
        app: &str,
        replaces: u32,
        icon: &str,
        summary: String,
        body: &str,
        actions: Vec<String>,
        hints: HashMap<String, OwnedValue>,
        timeout: i32,
    ) -> u32 {
        let mut shown = self.0.lock().unwrap();
        shown.push((summary, actions));
        shown.len() as u32
    }
}

pub(crate) struct Notifications(Connection, Shown);

impl Notifications {
    pub(crate) fn start(desktop: &Desktop<'_>) -> Self {
        let shown = Shown::default();
        let bus = Builder::address(desktop.bus())
            .unwrap()
            .name(NAME)
            .unwrap()
            .serve_at(PATH, Service(Arc::clone(&shown)));
        Self(bus.unwrap().build().unwrap(), shown)
    }

    pub(crate) fn summaries(&self) -> Vec<String> {
        self.1
            .lock()
            .unwrap()
            .iter()
            .map(|(summary, _)| summary.clone())
            .collect()
    }

    /// Presses a button of the newest notification that has one so labelled.
    pub(crate) fn press(&self, label: &str) {
        let action = wait_for(label, || {
            let shown = self.1.lock().unwrap();
            shown
                .iter()
                .enumerate()
                .rev()
                .find_map(|(at, (_, actions))| {
                    Some((
                        at as u32 + 1,
                        actions.chunks(2).find(|action| action[1] == label)?[0].clone(),
                    ))
                })
        });
        self.0
            .emit_signal(None::<&str>, PATH, NAME, "ActionInvoked", &action)
            .unwrap();
    }
}
