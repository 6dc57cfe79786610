//! The tool arguments and result fields of the Python TOMC, for prompts and scripts that were written for it.
//!
//! No schema lists them, so they cost a model nothing until it calls. They are added beside our own
//! fields, and only over MCP.

use jiff::Timestamp;
use serde_json::{Map, Value, json};
use tomc_ops::{App, Caller, CharCap, Code, Declaration, Error, Response, Result, figure};

/// A prepared text leaves this much of the client's cap for the added fields.
const PREPARATION_FIELDS_CHARS: usize = 800;
/// None of this much of a small cap is given up, since the text and our own fields need it.
const OWN_CHARS: usize = 1600;
const DELTA_NOTE: &str =
    "Only the changes. If the earlier result is gone, call again without since_delivery_id.";

type Fields = Map<String, Value>;

pub(super) fn invoke(
    operation: &Declaration,
    app: &App,
    mut caller: Caller,
    mut arguments: Value,
) -> Result<Response> {
    if let Value::Object(arguments) = &mut arguments {
        translate_arguments(operation, &caller, arguments);
    }
    let cap = caller.cap;
    let spare_chars = cap.map_or(0, |cap| cap.less(OWN_CHARS).max());
    caller.reserved_chars = spare_chars.min(PREPARATION_FIELDS_CHARS);
    if operation.name == "list_memories" {
        // Each notebook is listed again in short, which adds about half to the reply.
        caller.cap = cap.map(|cap| cap.less(spare_chars * 2 / 5));
    }
    let name = arguments["name"]
        .as_str()
        .filter(|name| !name.is_empty())
        .map(str::to_owned);
    let start = Timestamp::now();
    let response = (operation.invoke)(app, &caller, arguments)?;

    let mut extended = response.clone();
    add_missing(
        &mut extended.data,
        result_fields(operation.name, &response, app, start),
    );
    if let ("recall_memory" | "forget_memory", Some(name)) = (operation.name, name) {
        extended.data.entry("name").or_insert(name.into());
    }
    // The cap is a promise, and outranks these fields.
    let fits = cap.is_none_or(|cap| length_as_json(&extended, cap) <= cap.max());
    Ok(if fits { extended } else { response })
}

fn length_as_json(response: &Response, cap: CharCap) -> usize {
    let json = serde_json::to_string(response).unwrap_or_default();
    // `width` would count the escapes of a second encoding.
    cap.width(&json) - json.matches(['"', '\\']).count()
}

fn translate_arguments(operation: &Declaration, caller: &Caller, arguments: &mut Fields) {
    let is_given = |name: &str| {
        arguments
            .get(name)
            .is_some_and(|value| !value.is_null() && value != "")
    };
    if caller.key_name.is_none()
        && !is_given("tomc_host")
        && !is_given("tomc_session_id")
        && let Ok(id) = std::env::var("TOMC_SESSION_ID")
        && (operation.input_schema)()["properties"]
            .get("tomc_session_id")
            .is_some()
    {
        arguments.insert("tomc_session_id".to_owned(), id.into());
        arguments.insert(
            "tomc_host".to_owned(),
            std::env::var("TOMC_HOST").ok().into(),
        );
    }
    if let Some(host) = arguments
        .get_mut("tomc_host")
        .filter(|host| *host == "claude")
    {
        *host = json!("claude-code");
    }
    match operation.name {
        "get_status" => _ = arguments.remove("language"),
        "erase_all_memory" if arguments.get("confirm").is_none_or(Value::is_null) => {
            arguments.insert("confirm".to_owned(), json!(""));
        }
        _ => {}
    }
}

fn result_fields(tool: &str, response: &Response, app: &App, start: Timestamp) -> Value {
    let field = |name: &str| response.data.get(name).unwrap_or(&Value::Null);
    match tool {
        "prepare_context" | "recall_memory" if field("status") == "prepared" => {
            preparation_fields(&response.data, app, start)
        }
        "prepare_context" | "recall_memory" => {
            json!({"prepared": false, "message": response.summary})
        }
        "remember_memory" => json!({
            "saved": field("status") == "saved",
            "entries": field("name").as_str().and_then(|name| app.entry_count(name)),
        }),
        "list_memories" => {
            let in_short = |ours: &Value| json!({"name": ours["name"], "entries": ours["entries"], "updated": ours["updated"]});
            json!({"notebooks": field("memories").as_array().into_iter().flatten().map(in_short).collect::<Value>()})
        }
        "forget_memory" => {
            json!({"deleted_entries": field("entries"), "deleted_snapshots": field("contexts")})
        }
        "erase_all_memory" => json!({"erased": true}),
        "get_status" => {
            json!({"effective_enabled": field("settings")["enabled"] == true && field("session")["paused"] != true})
        }
        "get_usage_stats" => json!({"by_counter": [{
            "counter": "o200k_base",
            "preparations": field("preparations"),
            "input_tokens": field("input_tokens"),
            "memory_tokens": field("output_tokens"),
            "reduced_tokens": field("reduced_tokens"),
        }]}),
        "try_tomc" => {
            // The text ends with a heading and the prepared sample, which `memory` already holds.
            let with_heading = response
                .body
                .strip_suffix(field("memory").as_str().unwrap_or_default());
            json!({"card": with_heading.and_then(|text| text.rsplit_once("\n\n")).map(|(card, _)| card)})
        }
        _ => Value::Null,
    }
}

fn preparation_fields(ours: &Fields, app: &App, start: Timestamp) -> Value {
    let field = |name: &str| ours.get(name).unwrap_or(&Value::Null);
    let (reduction, details) = (field("context_reduction"), field("details"));
    let [before, after] = ["input_tokens", "output_tokens"]
        .map(|name| reduction[name].as_u64().unwrap_or_default() as usize);
    let warnings: Vec<&str> = [
        ("nothing_matches", "No line has the task's words."),
        ("hit_char_cap", "Lines were left out to fit max_chars."),
    ]
    .into_iter()
    .filter_map(|(flag, warning)| (details[flag] == true).then_some(warning))
    .collect();
    let mode = &field("delivery")["mode"];
    let kind = if mode == "delta" {
        json!("update")
    } else {
        mode.clone()
    };
    let mut fields = json!({
        "context_reduction": {
            "summary": format!("{} → {} tokens.", figure(before), figure(after)),
            "usable": field("memory") != "",
            "recorded": app.has_counted_since(start),
            "memory_tokens": after,
            "reduction_percent": reduction["percent"],
        },
        "delivery": {"kind": kind, "estimated_tokens": after},
        "details": {
            "selected_method": details["method"],
            "input_estimated_tokens": before,
            "memory_estimated_tokens": after,
            "warnings": warnings,
        },
    });
    if mode != "full" {
        fields["note"] = json!(DELTA_NOTE);
    }
    if let Some(id) = field("context_record")["id"].as_str() {
        fields["context_record"] = json!({"title": app.snapshot_title(id)});
    }
    fields
}

/// The fields that its refusals have.
pub(super) fn failure_fields(error: &Error) -> Fields {
    if error.code != Code::ConfirmationRequired {
        return Fields::new();
    }
    Fields::from_iter([
        ("erased".to_owned(), json!(false)),
        ("status".to_owned(), json!(error.code)),
    ])
}

/// Merges `added` into `fields`, and replaces no value of ours.
fn add_missing(fields: &mut Fields, added: Value) {
    let Value::Object(added) = added else { return };
    for (name, value) in added {
        match fields.get_mut(&name) {
            Some(Value::Object(inner)) => add_missing(inner, value),
            Some(_) => {}
            None => _ = fields.insert(name, value),
        }
    }
}
