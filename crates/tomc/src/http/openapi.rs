//! The OpenAPI document, from the one list of operations.

use std::sync::Arc;

use axum::{Extension, Json};
use serde_json::{Map, Value, json};
use tomc_ops::{Caller, Declaration, OPERATIONS, Tool, VERSION};

use super::clients::Client;

/// The document lists only what its reader may call.
pub(super) async fn answer(Extension(client): Extension<Arc<Client>>) -> Json<Value> {
    Json(document(&client.caller))
}

fn document(caller: &Caller) -> Value {
    let mut paths = Map::new();
    for operation in OPERATIONS {
        if let Some(tool) = operation.tool.filter(|_| operation.is_open_to(caller)) {
            let path = format!("/api/{}", operation.name);
            paths.insert(path, json!({"post": describe(operation, tool)}));
        }
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "TOMC Memory", "version": VERSION},
        "security": [{"key": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
            "schemas": envelope_schemas(),
        },
    })
}

fn describe(operation: &Declaration, tool: Tool) -> Value {
    json!({
        "operationId": operation.name,
        "summary": tool.title,
        "description": tool.description,
        "requestBody": {"content": {"application/json": {"schema": (operation.input_schema)()}}},
        "responses": {
            "200": response("The result", "Success"),
            "default": response("A refusal or a fault", "Failure"),
        },
    })
}

fn response(description: &str, schema_name: &str) -> Value {
    let schema = json!({"$ref": format!("#/components/schemas/{schema_name}")});
    json!({"description": description, "content": {"application/json": {"schema": schema}}})
}

/// The two shapes that [`crate::envelope`] gives.
fn envelope_schemas() -> Value {
    let text = json!({"type": "string"});
    let data = object_requiring(json!({"summary": text}));
    let error = object_requiring(json!({"code": text, "message": text, "fix": text}));
    json!({
        "Success": object_requiring(json!({"success": {"const": true}, "data": data})),
        "Failure": object_requiring(json!({"success": {"const": false}, "error": error})),
    })
}

/// The schema of an object that has all of these fields.
fn object_requiring(fields: Value) -> Value {
    let names: Vec<&String> = match &fields {
        Value::Object(fields) => fields.keys().collect(),
        _ => Vec::new(),
    };
    json!({"type": "object", "required": names, "properties": fields})
}
