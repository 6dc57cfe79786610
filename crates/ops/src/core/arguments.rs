//! A tool's arguments: their flat schema, and the strict but forgiving reading of what is sent.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use tomc_messages::{Message, message};

use crate::core::wording::one_line;
use crate::{Error, Result};

/// Gemini CLI adds this argument to every tool and then forwards it.
const IGNORED_ARGUMENT: &str = "wait_for_previous";
/// An error repeats only this much of an unknown argument's name, which may be any text.
const MAX_QUOTED_NAME_CHARS: usize = 60;

/// The schema of `T` as one object, with one `type` for each property and with inline enums. Some
/// clients drop a whole server over a `$ref`, a list of types or a `format`.
pub(crate) fn flat_schema<T: JsonSchema>() -> Map<String, Value> {
    let generator = SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    let full = generator.into_root_schema_for::<T>().to_value();
    let properties: Map<String, Value> = fields_of(&full["properties"])
        .map(|(name, property)| (name.clone(), flat_property(property)))
        .collect();
    let mut schema = Map::new();
    schema.insert("type".into(), json!("object"));
    schema.insert("properties".into(), properties.into());
    if let Some(required) = full.get("required") {
        schema.insert("required".into(), required.clone());
    }
    schema
}

/// The fields of an object. Any other value has none.
fn fields_of(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn flat_property(property: &Value) -> Value {
    let mut flat = Map::new();
    for (keyword, value) in fields_of(property) {
        if let Some(value) = flat_keyword(keyword, value) {
            flat.insert(keyword.clone(), value);
        }
    }
    flat.into()
}

/// The value that a keyword has in the flat schema, or nothing if it is left out. An optional
/// argument is simply not required, so `null` is dropped from types and choices.
fn flat_keyword(keyword: &str, value: &Value) -> Option<Value> {
    match (keyword, value) {
        ("type", Value::Array(types)) => types.first().cloned(),
        ("enum", Value::Array(choices)) => Some(
            choices
                .iter()
                .filter(|choice| !choice.is_null())
                .cloned()
                .collect(),
        ),
        ("description", Value::String(text)) => Some(text.replace('\n', " ").into()),
        ("minimum", minimum) if minimum == 0 => None,
        ("items", _) => Some(flat_property(value)),
        ("type" | "minimum" | "maximum", _) => Some(value.clone()),
        _ => None,
    }
}

/// Makes arguments fit a flat schema. It mends the slips that can mean only one thing, and refuses
/// any other wrong argument by name.
pub(crate) fn conform(schema: &Map<String, Value>, arguments: Value) -> Result<Value> {
    let properties = &schema["properties"];
    let required: Vec<&str> = match schema.get("required") {
        Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).collect(),
        _ => Vec::new(),
    };
    let given = match arguments {
        Value::Object(given) => given,
        _ => Map::new(),
    };

    let mut conformed = Map::new();
    for (name, value) in given {
        let Some(property) = properties.get(&name) else {
            if name == IGNORED_ARGUMENT {
                continue;
            }
            let quoted = one_line(&name, MAX_QUOTED_NAME_CHARS);
            return Err(Error::invalid(
                message!(arguments.unknown, name = quoted),
                usage(properties),
            ));
        };
        let is_optional = !required.contains(&name.as_str());
        if value.is_null() || (is_optional && is_filler(&value)) {
            continue;
        }
        let Some(value) = conform_value(property, value) else {
            return Err(Error::invalid(
                message!(arguments.wrong_kind, name, expected = expectation(property)),
                message!(arguments.fix_wrong_kind),
            ));
        };
        // The text "[]" has only now become an empty list.
        if is_optional && is_filler(&value) {
            continue;
        }
        conformed.insert(name, value);
    }
    if let Some(missing) = required.iter().find(|name| !conformed.contains_key(**name)) {
        return Err(Error::invalid(
            message!(arguments.missing, name = missing),
            usage(properties),
        ));
    }
    Ok(conformed.into())
}

/// A sentence that names a tool's arguments.
fn usage(properties: &Value) -> Message {
    let names: Vec<&str> = fields_of(properties)
        .map(|(name, _)| name.as_str())
        .collect();
    if names.is_empty() {
        message!(arguments.none_taken)
    } else {
        message!(arguments.taken, names = Message::names(names))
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

/// The value in the type that the property asks for, or nothing if it cannot mean one.
fn conform_value(property: &Value, value: Value) -> Option<Value> {
    if let Some(choices) = property["enum"].as_array() {
        return conform_choice(choices, value.as_str()?);
    }
    match (property["type"].as_str()?, value) {
        ("string", Value::String(text)) => Some(text.into()),
        ("string", other @ (Value::Array(_) | Value::Object(_) | Value::Number(_))) => {
            Some(other.to_string().into())
        }
        ("boolean", Value::Bool(flag)) => Some(flag.into()),
        ("boolean", Value::String(text)) => {
            let flag: bool = text.trim().to_lowercase().parse().ok()?;
            Some(flag.into())
        }
        ("array", Value::String(text)) => {
            // The text is either a list written as JSON, or the list's only word.
            let words: Vec<String> =
                serde_json::from_str(&text).unwrap_or_else(|_| vec![text.clone()]);
            Some(words.into())
        }
        ("array", Value::Array(words)) => words
            .into_iter()
            .map(|word| conform_value(&property["items"], word))
            .collect(),
        ("integer", Value::Number(number)) => conform_integer(property, number.as_f64()?),
        ("integer", Value::String(text)) => conform_integer(property, text.trim().parse().ok()?),
        _ => None,
    }
}

/// Only the first word counts, since `zh-CN` can only mean `zh`.
fn conform_choice(choices: &[Value], given: &str) -> Option<Value> {
    let first_word = given.trim().split(['-', '_']).next()?.to_lowercase();
    choices
        .iter()
        .find(|choice| **choice == first_word)
        .cloned()
}

fn conform_integer(property: &Value, number: f64) -> Option<Value> {
    let minimum = property["minimum"].as_f64().unwrap_or(0.0);
    let maximum = property["maximum"].as_f64().unwrap_or(f64::MAX);
    if number.fract() != 0.0 || !(minimum..=maximum).contains(&number) {
        return None;
    }
    Some((number as u32).into())
}

/// What a property must be, in words that follow "must be".
fn expectation(property: &Value) -> Message {
    if let Some(choices) = property["enum"].as_array() {
        let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
        return message!(arguments.one_of, choices = Message::names(choices));
    }
    match property["type"].as_str() {
        Some("integer") => match (property["minimum"].as_u64(), property["maximum"].as_u64()) {
            (Some(minimum), Some(maximum)) => message!(arguments.integer_between, minimum, maximum),
            (Some(1), None) => message!(arguments.positive_integer),
            _ => message!(arguments.whole_number),
        },
        Some("boolean") => message!(arguments.boolean),
        Some("array") => message!(arguments.words),
        _ => message!(arguments.text),
    }
}
