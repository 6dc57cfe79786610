//! The Python TOMC's tool arguments and result fields, for prompts and scripts written for it.
//!
//! No schema lists them, so they cost a model nothing until it calls. They are added beside our own
//! fields, and only over MCP.

use jiff::Timestamp;
use serde_json::{Map, Value, json};
use tomc_ops::{App, Caller, CharCap, Code, Declaration, Error, Response, Result, figure};

/// A prepared text leaves this much of the client's cap for the added fields.
const PREPARATION_FIELDS_CHARS: usize = 800;
/// This much of the cap is never given up, since the text and our own fields need it.
const OWN_CHARS: usize = 1600;
const DELTA_NOTE: &str =
    "Only the changes. If the earlier result is gone, call again without since_delivery_id.";

type Fields = Map<String, Value>;

/// Runs a tool with the Python TOMC's arguments translated, and adds its fields to the result.
pub(super) fn invoke(
    operation: &Declaration,
    app: &App,
    mut caller: Caller,
    mut arguments: Value,
) -> Result<Response> {
    if let Value::Object(arguments) = &mut arguments {
        name_session_from_environment(operation, &caller, arguments);
        translate_arguments(operation.name, arguments);
    }
    let whole_cap = caller.cap;
    reserve_room(operation.name, &mut caller);
    let notebook_name = arguments["name"].as_str().unwrap_or_default().to_owned();
    let started_at = Timestamp::now();
    let response = (operation.invoke)(app, &caller, arguments)?;

    let mut extended = response.clone();
    let added = result_fields(operation.name, &response, app, started_at);
    add_missing(&mut extended.data, added);
    if matches!(operation.name, "recall_memory" | "forget_memory") && !notebook_name.is_empty() {
        add_missing(&mut extended.data, json!({"name": notebook_name}));
    }
    // The cap is a promise, and outranks these fields.
    let fits = whole_cap.is_none_or(|cap| length_as_json(&extended, cap) <= cap.max());
    Ok(if fits { extended } else { response })
}

/// Has the operation leave some of the caller's cap free for the added fields.
fn reserve_room(tool: &str, caller: &mut Caller) {
    let spare_chars = caller.cap.map_or(0, |cap| cap.less(OWN_CHARS).max());
    caller.reserved_chars = spare_chars.min(PREPARATION_FIELDS_CHARS);
    if tool == "list_memories" {
        // Each notebook is listed again in short, which takes up to two fifths of the whole reply.
        caller.cap = caller.cap.map(|cap| cap.less(spare_chars * 2 / 5));
    }
}

fn length_as_json(response: &Response, cap: CharCap) -> usize {
    let json = serde_json::to_string(response).unwrap_or_default();
    // `width` would count the escapes of a second encoding.
    cap.width(&json) - json.matches(['"', '\\']).count()
}

/// A local server may be told its chat by `TOMC_SESSION_ID` and `TOMC_HOST`. A call that names its
/// own chat outranks them.
fn name_session_from_environment(operation: &Declaration, caller: &Caller, arguments: &mut Fields) {
    let is_given = |name: &str| {
        let value = field(arguments, name);
        !value.is_null() && value != ""
    };
    let is_remote = caller.key_name.is_some();
    if is_remote || is_given("tomc_host") || is_given("tomc_session_id") {
        return;
    }
    let Ok(session_id) = std::env::var("TOMC_SESSION_ID") else {
        return;
    };
    let schema = (operation.input_schema)();
    if schema["properties"].get("tomc_session_id").is_some() {
        let host = std::env::var("TOMC_HOST").ok();
        arguments.insert("tomc_session_id".to_owned(), json!(session_id));
        arguments.insert("tomc_host".to_owned(), json!(host));
    }
}

fn translate_arguments(tool: &str, arguments: &mut Fields) {
    if field(arguments, "tomc_host") == "claude" {
        arguments.insert("tomc_host".to_owned(), json!("claude-code"));
    }
    if tool == "get_status" {
        arguments.remove("language");
    }
    // A call with no phrase is to be asked for the phrase, and not refused for a missing argument.
    if tool == "erase_all_memory" && field(arguments, "confirm").is_null() {
        arguments.insert("confirm".to_owned(), json!(""));
    }
}

/// The field of this name, or null.
fn field<'a>(fields: &'a Fields, name: &str) -> &'a Value {
    fields.get(name).unwrap_or(&Value::Null)
}

/// The fields that the Python TOMC's result has for this tool.
fn result_fields(tool: &str, response: &Response, app: &App, started_at: Timestamp) -> Value {
    let ours = |name: &str| field(&response.data, name);
    match tool {
        "prepare_context" | "recall_memory" if ours("status") == "prepared" => {
            preparation_fields(&response.data, app, started_at)
        }
        "prepare_context" | "recall_memory" => {
            json!({"prepared": false, "message": response.summary})
        }
        "remember_memory" => json!({
            "saved": ours("status") == "saved",
            "entries": ours("name").as_str().and_then(|name| app.entry_count(name)),
        }),
        "list_memories" => json!({"notebooks": notebooks_in_short(ours("memories"))}),
        "forget_memory" => {
            json!({"deleted_entries": ours("entries"), "deleted_snapshots": ours("contexts")})
        }
        "erase_all_memory" => json!({"erased": true}),
        "get_status" => {
            let is_enabled = ours("settings")["enabled"] == true;
            let is_session_paused = ours("session")["paused"] == true;
            json!({"effective_enabled": is_enabled && !is_session_paused})
        }
        "get_usage_stats" => json!({"by_counter": [{
            "counter": "o200k_base",
            "preparations": ours("preparations"),
            "input_tokens": ours("input_tokens"),
            "memory_tokens": ours("output_tokens"),
            "reduced_tokens": ours("reduced_tokens"),
        }]}),
        "try_tomc" => json!({"card": demonstration_card(response)}),
        _ => Value::Null,
    }
}

fn notebooks_in_short(notebooks: &Value) -> Vec<Value> {
    let mut in_short = Vec::new();
    for notebook in notebooks.as_array().into_iter().flatten() {
        in_short.push(json!({
            "name": notebook["name"],
            "entries": notebook["entries"],
            "updated": notebook["updated"],
        }));
    }
    in_short
}

/// The demonstration's text without its last heading and the prepared sample, which is in `memory`.
fn demonstration_card(response: &Response) -> Option<&str> {
    let sample = field(&response.data, "memory").as_str().unwrap_or_default();
    let without_sample = response.body.strip_suffix(sample)?;
    let (card, _heading) = without_sample.rsplit_once("\n\n")?;
    Some(card)
}

fn preparation_warnings(details: &Value) -> Vec<&'static str> {
    let mut warnings = Vec::new();
    if details["nothing_matches"] == true {
        warnings.push("No line has the task's words.");
    }
    if details["hit_char_cap"] == true {
        warnings.push("Lines were left out to fit max_chars.");
    }
    warnings
}

fn preparation_fields(ours: &Fields, app: &App, started_at: Timestamp) -> Value {
    let reduction = field(ours, "context_reduction");
    let details = field(ours, "details");
    let before = reduction["input_tokens"].as_u64().unwrap_or_default() as usize;
    let after = reduction["output_tokens"].as_u64().unwrap_or_default() as usize;
    let mode = &field(ours, "delivery")["mode"];
    let kind = if mode == "delta" {
        json!("update")
    } else {
        mode.clone()
    };
    let mut fields = json!({
        "context_reduction": {
            "summary": format!("{} → {} tokens.", figure(before), figure(after)),
            "usable": field(ours, "memory") != "",
            "recorded": app.has_counted_since(started_at),
            "memory_tokens": after,
            "reduction_percent": reduction["percent"],
        },
        "delivery": {"kind": kind, "estimated_tokens": after},
        "details": {
            "selected_method": details["method"],
            "input_estimated_tokens": before,
            "memory_estimated_tokens": after,
            "warnings": preparation_warnings(details),
        },
    });
    if mode != "full" {
        fields["note"] = json!(DELTA_NOTE);
    }
    if let Some(id) = field(ours, "context_record")["id"].as_str() {
        fields["context_record"] = json!({"title": app.snapshot_title(id)});
    }
    fields
}

/// The fields that the Python TOMC's refusals have.
pub(super) fn failure_fields(tool: &str, error: &Error) -> Fields {
    let added = match (tool, error.code) {
        ("erase_all_memory", Code::ConfirmationRequired) => {
            json!({"erased": false, "status": error.code})
        }
        ("forget_memory", Code::NotFound) => json!({"deleted_entries": 0, "deleted_snapshots": 0}),
        _ => Value::Null,
    };
    let mut fields = Fields::new();
    add_missing(&mut fields, added);
    fields
}

/// Merges `added` into `fields`, and replaces no value of ours.
fn add_missing(fields: &mut Fields, added: Value) {
    let Value::Object(added) = added else { return };
    for (name, value) in added {
        match fields.get_mut(&name) {
            Some(Value::Object(inner)) => add_missing(inner, value),
            Some(_) => {}
            None => {
                fields.insert(name, value);
            }
        }
    }
}
