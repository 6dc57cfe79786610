//! What setup tells the user about the parts of a client's settings that it leaves alone.

use std::path::Path;

use tomc_files::Client;
use tomc_files::configs::{Authorship, Edit, Entry, SetupInspection, Target, has_client_variable};
use tomc_messages::{Message, message};

use crate::App;
use crate::setup::server::SERVER_NAME;

/// Whether the user has asked for hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum HooksWanted {
    No,
    ForThisClient,
    WhereverPossible,
}

/// What the user should know about the client's settings as they are before `edits` are made.
pub(super) fn notes_on_connecting(
    app: &App,
    hooks_wanted: HooksWanted,
    client: &Client,
    target: &Target<'_>,
    edits: &[Edit],
) -> Vec<Message> {
    let found = target.inspect(None);
    let title = client.title;
    let wants_hooks = hooks_wanted != HooksWanted::No;
    let will_have_hooks = client.hooks.is_some() && (wants_hooks || !found.hooks.is_empty());
    let mut notes = Vec::new();
    if has_plugin(&found) {
        notes.push(message!(setup.has_plugin, client = title));
    }
    for entry in target.own_entries(&found).filter(|entry| !entry.is_plugin) {
        notes.extend(notes_on_entry(app, client, entry));
        let memory_path = entry.memory_path.as_deref();
        if will_have_hooks && memory_path.is_some_and(has_client_variable) {
            notes.push(message!(setup.variable_in_path, client = title));
        }
    }
    for hook in &found.hooks {
        if hook.command.authorship != Authorship::Ours {
            notes.push(message!(
                setup.edited_hook_kept,
                client = title,
                event = hook.event
            ));
        }
    }

    let is_hooks_file = |edit: &Edit| target.hooks.as_ref() == Some(&edit.path);
    let changes_hooks = will_have_hooks && edits.iter().any(is_hooks_file);
    match &client.hooks {
        // Codex skips a hook that has changed until the user approves it again.
        Some(hooks) if wants_hooks || changes_hooks => notes.push((hooks.trust)()),
        None if hooks_wanted == HooksWanted::ForThisClient => {
            notes.push(message!(setup.no_hooks, client = title));
        }
        _ => {}
    }
    notes
}

/// Points out an entry that has another name, or another database, than setup would give it.
fn notes_on_entry(app: &App, client: &Client, entry: &Entry) -> Vec<Message> {
    let name = &entry.name;
    let mut notes = Vec::new();
    if name != SERVER_NAME {
        notes.push(message!(setup.other_name, client = client.title, name));
    }
    if let Some(store) = &entry.store
        && Path::new(store) != app.database()
    {
        notes.push(message!(setup.other_store, name, store));
    }
    notes
}

/// What of TOMC's stays in the client's settings, for the user to take out.
pub(super) fn notes_on_removal(client: &Client, target: &Target<'_>) -> Vec<Message> {
    let found = target.inspect(None);
    let mut notes = Vec::new();
    if has_plugin(&found) {
        notes.push(message!(setup.plugin_remains, client = client.title));
    }
    let Some(hooks_file) = &target.hooks else {
        return notes;
    };
    for hook in &found.hooks {
        if hook.command.authorship == Authorship::Shared {
            notes.push(message!(
                setup.shared_hook,
                event = hook.event,
                file = hooks_file
            ));
        }
    }
    notes
}

pub(super) fn has_plugin(found: &SetupInspection) -> bool {
    found.entries.iter().any(|(_, entry)| entry.is_plugin)
}
