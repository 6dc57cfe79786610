//! A tool's arguments: their flat schema, and the strict but forgiving reading of what a model sends.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::core::wording::one_line;
use crate::{Error, Result};

/// Gemini CLI adds this argument to every tool and then forwards it.
const IGNORED: &str = "wait_for_previous";

/// One object with one `type` for each property and inline enums, since some clients drop a whole
/// server over `$ref`, a type list or a `format`.
pub(crate) fn flat_schema<T: JsonSchema>() -> Map<String, Value> {
    let generator = SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    let full = generator.into_root_schema_for::<T>().to_value();
    let properties = full["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, property)| (name.clone(), flat_property(property)));
    let mut schema = Map::from_iter([
        ("type".into(), json!("object")),
        (
            "properties".into(),
            properties.collect::<Map<_, _>>().into(),
        ),
    ]);
    schema.extend(
        full.get("required")
            .map(|required| ("required".into(), required.clone())),
    );
    schema.insert("additionalProperties".into(), false.into());
    schema
}

fn flat_property(property: &Value) -> Value {
    let flatten = |(key, value): (&String, &Value)| {
        let value = match (key.as_str(), value) {
            ("type", Value::Array(types)) => types.first()?.clone(),
            ("enum", Value::Array(choices)) => choices
                .iter()
                .filter(|choice| !choice.is_null())
                .cloned()
                .collect(),
            ("description", Value::String(text)) => text.replace('\n', " ").into(),
            ("minimum", zero) if zero == 0 => return None,
            ("type" | "items" | "minimum" | "maximum", _) => value.clone(),
            _ => return None,
        };
        Some((key.clone(), value))
    };
    property
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(flatten)
        .collect::<Map<_, _>>()
        .into()
}

/// Refuses what is wrong by name, and mends the slips that can mean only one thing.
pub(crate) fn conform(schema: &Map<String, Value>, arguments: Value) -> Result<Value> {
    let names: Vec<&str> = schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, _)| name.as_str())
        .collect();
    let required: Vec<&str> = schema
        .get("required")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect();
    let usage = if names.is_empty() {
        "This tool takes no arguments.".to_owned()
    } else {
        format!("The arguments are: {}.", names.join(", "))
    };

    let mut conformed = Map::new();
    for (name, value) in if let Value::Object(arguments) = arguments {
        arguments
    } else {
        Map::new()
    } {
        let is_left_out =
            value.is_null() || (is_filler(&value) && !required.contains(&name.as_str()));
        match schema["properties"].get(&name) {
            None if name == IGNORED => {}
            None => {
                return Err(Error::invalid(
                    format!("Unknown argument `{}`.", one_line(&name, 60)),
                    usage,
                ));
            }
            Some(_) if is_left_out => {}
            Some(property) => {
                let wrong = || {
                    Error::invalid(
                        format!("`{name}` must be {}.", expectation(property)),
                        "Call again with that corrected.",
                    )
                };
                let value = conform_value(property, value).ok_or_else(wrong)?;
                // The text "[]" has only now become an empty list.
                if !is_filler(&value) || required.contains(&name.as_str()) {
                    conformed.insert(name, value);
                }
            }
        }
    }
    match required.iter().find(|name| !conformed.contains_key(**name)) {
        Some(missing) => Err(Error::invalid(
            format!("The argument `{missing}` is missing."),
            usage,
        )),
        None => Ok(conformed.into()),
    }
}

/// Some clients send every argument, and fill those that the model did not use. A list with one
/// empty word is no filler: it is how the tags of an entry are cleared.
fn is_filler(value: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

fn conform_value(property: &Value, value: Value) -> Option<Value> {
    if let Some(choices) = property["enum"].as_array() {
        // `zh-CN` can only mean `zh`.
        let given = value
            .as_str()?
            .trim()
            .split(['-', '_'])
            .next()?
            .to_lowercase();
        return choices.iter().find(|choice| **choice == given).cloned();
    }
    match (property["type"].as_str()?, value) {
        ("string", text @ Value::String(_)) => Some(text),
        ("string", other @ (Value::Array(_) | Value::Object(_) | Value::Number(_))) => {
            Some(other.to_string().into())
        }
        ("boolean", value) => value
            .as_bool()
            .or_else(|| value.as_str()?.trim().to_lowercase().parse().ok())
            .map(Value::from),
        ("array", Value::String(text)) => serde_json::from_str::<Vec<String>>(&text)
            .ok()
            .or(Some(vec![text]))
            .map(Value::from),
        ("array", Value::Array(words)) => words
            .into_iter()
            .map(|word| conform_value(&property["items"], word))
            .collect(),
        ("integer", value) => {
            let number = value
                .as_f64()
                .or_else(|| value.as_str()?.trim().parse().ok())?;
            let range = property["minimum"].as_f64().unwrap_or(0.0)
                ..=property["maximum"].as_f64().unwrap_or(f64::MAX);
            (number.fract() == 0.0 && range.contains(&number)).then(|| (number as u32).into())
        }
        _ => None,
    }
}

fn expectation(property: &Value) -> String {
    match (
        property["enum"].as_array(),
        property["type"].as_str(),
        property["minimum"].as_u64(),
        property["maximum"].as_u64(),
    ) {
        (Some(choices), ..) => {
            format!(
                "one of {}",
                choices
                    .iter()
                    .filter_map(Value::as_str)
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        (_, Some("integer"), Some(least), Some(most)) => {
            format!("an integer from {least} to {most}")
        }
        (_, Some("integer"), Some(1), _) => "a positive integer".to_owned(),
        (_, Some("integer"), ..) => "a whole number".to_owned(),
        (_, Some("boolean"), ..) => "true or false".to_owned(),
        (_, Some("array"), ..) => "a list of words".to_owned(),
        _ => "text".to_owned(),
    }
}
