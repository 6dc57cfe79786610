//! Operations as MCP tools, and their replies as MCP results.

use rmcp::model::{CallToolResult, ContentBlock, MetaObject, Tool, ToolAnnotations};
use serde_json::{Map, Value, json};
use tomc_ops::{Caller, Declaration, Effect, Error, Response};

/// `max_chars` is given to a client that would otherwise cut results by a limit of its own.
pub(super) fn list(served: &[Declaration], caller: &Caller, max_chars: Option<usize>) -> Vec<Tool> {
    let mut tools = Vec::new();
    for operation in served {
        let Some(about) = operation.tool.filter(|_| operation.is_open_to(caller)) else {
            continue;
        };
        // Whether a tool destroys is asked only of one that is not read-only, which is the default.
        let annotations = ToolAnnotations::with_title(about.title).open_world(false);
        let annotations = match operation.effect {
            Effect::Read => annotations.read_only(true),
            effect => annotations.destructive(effect == Effect::Destroy),
        };
        let schema = (operation.input_schema)();
        let mut tool =
            Tool::new(operation.name, about.description, schema).with_annotations(annotations);
        if about.can_be_long
            && let Some(max_chars) = max_chars
        {
            let mut meta = Map::new();
            meta.insert("anthropic/maxResultSizeChars".to_owned(), max_chars.into());
            tool.meta = Some(MetaObject(meta));
        }
        tools.push(tool);
    }
    tools
}

/// The whole answer as text and as an object, since some clients show a model only one of the two.
pub(super) fn success(response: &Response) -> CallToolResult {
    let text = if response.body.is_empty() {
        response.summary.to_string()
    } else {
        format!("{}\n\n{}", response.summary, response.body)
    };
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(json!(response));
    result
}

/// A failure is a result and not a protocol error, so that the model reads what to do about it.
pub(super) fn failure(error: &Error, added_fields: Map<String, Value>) -> CallToolResult {
    let mut object = Map::new();
    object.insert("summary".to_owned(), json!(error.to_string()));
    object.insert("error".to_owned(), json!(error));
    object.extend(added_fields);
    let mut result = CallToolResult::error(vec![ContentBlock::text(error.to_string())]);
    result.structured_content = Some(Value::Object(object));
    result
}
