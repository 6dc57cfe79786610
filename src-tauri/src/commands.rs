//! What the window may ask for. Each command leaves the UI thread at once.

use serde::Serialize;
use serde_json::{Value, json};
use tauri::{AppHandle, Manager};
use tomc_messages::{Locale, serialize_for_window};
use tomc_ops::admin::erase::EraseAllMemory;
use tomc_ops::handoff::{ContinueIn, WriteHandoff};
use tomc_ops::input::Source;
use tomc_ops::{Effect, Error, Operation, Result, find_operation};

use crate::desktop::{Desktop, caller};
use crate::dialogs::{self, Purpose};
use crate::{alerts, login, shortcut, watch};

/// A result or a failure as JSON, with its messages in the window's language.
type Answer = std::result::Result<Value, Value>;

async fn in_background<T: Serialize>(
    language: &str,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Answer {
    let locale = Locale::of_tag(language);
    let answer = move || {
        serialize_for_window(locale, || match work() {
            Ok(result) => Ok(json!(result)),
            Err(error) => Err(json!(error)),
        })
    };
    tauri::async_runtime::spawn_blocking(answer)
        .await
        .unwrap_or_else(|_| Err(json!(Error::internal("the call panicked"))))
}

/// Runs any operation of the one list.
#[tauri::command]
pub(crate) async fn call(
    handle: AppHandle,
    name: String,
    input: Value,
    language: String,
) -> Answer {
    in_background(&language, move || {
        let operation = find_operation(&name)
            .ok_or_else(|| Error::internal("the window asked for an unknown operation"))?;
        let desktop = handle.state::<Desktop>();
        let continued = source_to_continue(operation.name, &input);
        let response = (operation.invoke)(&desktop.app, &caller(), input)?;
        if let Some(source) = continued {
            alerts::note_handed_off(&source);
        }
        if operation.name == EraseAllMemory::NAME {
            desktop.take_back_handoff();
            alerts::forget_sessions();
        }
        if operation.effect != Effect::Read {
            watch::follow_data(&handle);
        }
        Ok(response)
    })
    .await
}

/// The source that this call hands to another assistant, if it is such a call.
fn source_to_continue(operation: &str, input: &Value) -> Option<Source> {
    if operation != ContinueIn::NAME {
        return None;
    }
    serde_json::from_value(input["handoff"]["source"].clone()).ok()
}

/// Puts a handoff on the clipboard, and returns its size in tokens.
#[tauri::command]
pub(crate) async fn copy_handoff(
    handle: AppHandle,
    handoff: WriteHandoff,
    language: String,
) -> Answer {
    in_background(&language, move || {
        let tokens = handle.state::<Desktop>().copy_handoff(handoff)?;
        watch::follow_data(&handle);
        Ok(tokens)
    })
    .await
}

/// Opens the system's file dialog. It returns nothing if the user cancels.
#[tauri::command]
pub(crate) async fn choose_path(
    handle: AppHandle,
    purpose: Purpose,
    id: Option<String>,
    language: String,
) -> Answer {
    let id = id.unwrap_or_default();
    in_background(&language, move || {
        Ok(dialogs::choose_path(&handle, purpose, &id))
    })
    .await
}

/// What the window shows that the system knows and the database does not.
#[derive(Serialize)]
pub(crate) struct Description {
    system_language: &'static str,
    starts_at_login: bool,
    shortcut_is_active: bool,
    handed_off: Vec<alerts::HandedOff>,
}

#[tauri::command]
pub(crate) async fn describe_desktop(handle: AppHandle) -> Description {
    Description {
        system_language: tomc::system_locale().tag(),
        starts_at_login: login::is_on(),
        shortcut_is_active: shortcut::is_active(&handle),
        handed_off: alerts::handed_off(),
    }
}

#[tauri::command]
pub(crate) async fn start_at_login(is_on: bool, language: String) -> Answer {
    in_background(&language, move || login::set(is_on)).await
}
