//! Looks into JSON whose shape is not certain.

use serde_json::Value;

/// The fields of an object. A value of any other kind has none.
pub(crate) fn fields_of(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The items of a list. A value of any other kind has none.
pub(crate) fn items_of(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
