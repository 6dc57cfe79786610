//! What setup tells the user about the parts of a client's settings that it leaves alone.

use std::path::Path;

use tomc_files::Client;
use tomc_files::configs::{Authorship, Edit, Entry, SetupInspection, Target, has_client_variable};

use crate::App;
use crate::setup::connect::{ALL_CLIENTS, SetUpClient};
use crate::setup::server::SERVER_NAME;

/// What the user should know about the client's settings as they are before `edits` are made.
pub(super) fn notes_on_connecting(
    app: &App,
    request: &SetUpClient,
    client: &Client,
    target: &Target<'_>,
    edits: &[Edit],
) -> Vec<String> {
    let found = target.inspect(None);
    let title = client.title;
    let will_have_hooks = client.hooks.is_some() && (request.hooks || !found.hooks.is_empty());
    let mut notes = Vec::new();
    if has_plugin(&found) {
        notes.push(format!(
            "{title} already has TOMC's plugin, so with this it has TOMC twice. Keep only one."
        ));
    }
    for entry in target.own_entries(&found).filter(|entry| !entry.is_plugin) {
        notes.extend(notes_on_entry(app, client, entry));
        let memory_path = entry.memory_path.as_deref();
        if will_have_hooks && memory_path.is_some_and(has_client_variable) {
            notes.push(format!(
                "A hook cannot expand the variable in the path of {title}'s database. \
                 Write the path out, and run setup again."
            ));
        }
    }
    for hook in &found.hooks {
        if hook.command.authorship != Authorship::Ours {
            notes.push(format!(
                "You have edited {title}'s {} hook, and your edit is kept.",
                hook.event
            ));
        }
    }

    let is_hooks_file = |edit: &Edit| target.hooks.as_ref() == Some(&edit.path);
    let changes_hooks = will_have_hooks && edits.iter().any(is_hooks_file);
    match &client.hooks {
        // Codex skips a hook that has changed until the user approves it again.
        Some(hooks) if request.hooks || changes_hooks => notes.push(hooks.trust.to_owned()),
        None if request.hooks && request.client != ALL_CLIENTS => {
            notes.push(format!("{title} has no hooks that TOMC can use."));
        }
        _ => {}
    }
    notes
}

/// Points out an entry that has another name, or another database, than setup would give it.
fn notes_on_entry(app: &App, client: &Client, entry: &Entry) -> Vec<String> {
    let name = &entry.name;
    let mut notes = Vec::new();
    if name != SERVER_NAME {
        notes.push(format!(
            "{} also has TOMC under the name \"{name}\". Delete that entry.",
            client.title
        ));
    }
    if let Some(store) = &entry.store
        && Path::new(store) != app.database()
    {
        notes.push(format!(
            "The entry \"{name}\" keeps its notes in {store}. \
             For commands to use them, set TOMC_MEMORY_PATH to that."
        ));
    }
    notes
}

/// What of TOMC's stays in the client's settings, for the user to take out.
pub(super) fn notes_on_removal(client: &Client, target: &Target<'_>) -> Vec<String> {
    let found = target.inspect(None);
    let mut notes = Vec::new();
    if has_plugin(&found) {
        notes.push(format!(
            "{} also has TOMC's plugin. Remove that with its own plugin command.",
            client.title
        ));
    }
    let Some(hooks_file) = &target.hooks else {
        return notes;
    };
    for hook in &found.hooks {
        if hook.command.authorship == Authorship::Shared {
            notes.push(format!(
                "A {} hook in {} runs `tomc hook` and a command of your own, so it stays. \
                 Take `tomc hook` out of it by hand.",
                hook.event,
                hooks_file.display()
            ));
        }
    }
    notes
}

pub(super) fn has_plugin(found: &SetupInspection) -> bool {
    found.entries.iter().any(|(_, entry)| entry.is_plugin)
}
