//! The OpenAPI document, from the one list of operations.

use serde_json::{Map, Value, json};
use tomc_ops::{OPERATIONS, VERSION};

pub(super) fn document() -> Value {
    let answer = |description: &str, schema: &str| json!({"description": description, "content": {"application/json": {"schema": {"$ref": format!("#/components/schemas/{schema}")}}}});
    let paths = OPERATIONS.iter().filter_map(|operation| {
        let tool = operation.tool?;
        let post = json!({
            "operationId": operation.name,
            "summary": tool.title,
            "description": tool.description,
            "requestBody": {"content": {"application/json": {"schema": (operation.input_schema)()}}},
            "responses": {"200": answer("The result", "Success"), "default": answer("A refusal or a fault", "Failure")},
        });
        Some((format!("/api/{}", operation.name), json!({"post": post})))
    });
    let object = |fields: Value| {
        let names: Vec<&String> = fields.as_object().into_iter().flat_map(Map::keys).collect();
        json!({"type": "object", "required": names, "properties": fields})
    };
    let text = json!({"type": "string"});
    json!({
        "openapi": "3.1.0",
        "info": {"title": "TOMC Memory", "version": VERSION},
        "security": [{"key": []}],
        "paths": paths.collect::<Map<_, _>>(),
        "components": {
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
            "schemas": {
                "Success": object(json!({"success": {"const": true}, "data": object(json!({"summary": text}))})),
                "Failure": object(json!({"success": {"const": false}, "error": object(json!({"code": text, "message": text, "fix": text}))})),
            },
        },
    })
}
