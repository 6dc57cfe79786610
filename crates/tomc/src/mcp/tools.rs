//! Operations as MCP tools, and their replies as MCP results.

use rmcp::model::{CallToolResult, ContentBlock, MetaObject, Tool, ToolAnnotations};
use serde_json::{Map, Value, json};
use tomc_ops::{Declaration, Effect, Error, Response};

/// `max_chars` is given to a client that would otherwise cut results by a limit of its own.
pub(super) fn list(served: &[Declaration], max_chars: Option<usize>) -> Vec<Tool> {
    let tools = served
        .iter()
        .filter_map(|operation| Some((operation, operation.tool?)));
    tools
        .map(|(operation, about)| {
            let annotations = ToolAnnotations::with_title(about.title)
                .read_only(operation.effect == Effect::Read)
                .destructive(operation.effect == Effect::Destroy)
                .open_world(false);
            let mut tool = Tool::new(
                operation.name,
                about.description,
                (operation.input_schema)(),
            )
            .with_annotations(annotations);
            tool.meta = max_chars.filter(|_| about.can_be_long).map(|max| {
                MetaObject(Map::from_iter([(
                    "anthropic/maxResultSizeChars".to_owned(),
                    max.into(),
                )]))
            });
            tool
        })
        .collect()
}

/// The whole answer in both forms, since some clients show a model only the one or the other.
pub(super) fn success(response: &Response) -> CallToolResult {
    let text = if response.body.is_empty() {
        response.summary.clone()
    } else {
        format!("{}\n\n{}", response.summary, response.body)
    };
    with_object(
        CallToolResult::success(vec![ContentBlock::text(text)]),
        json!(response),
    )
}

pub(super) fn failure(error: &Error) -> CallToolResult {
    let mut object = Map::from_iter([
        ("summary".into(), json!(error.to_string())),
        ("error".into(), json!(error)),
    ]);
    object.extend(super::python::failure_fields(error));
    with_object(
        CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        object.into(),
    )
}

fn with_object(mut result: CallToolResult, object: Value) -> CallToolResult {
    result.structured_content = Some(object);
    result
}
