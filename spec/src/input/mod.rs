//! Reads JSON as people and models type it. A type's own schema says what is wanted, so letter
//! case, quoted numbers and a lone item for a list are mended, and anything else is named.

mod conform;
mod embedded;
mod names;
mod thoughts;

pub use embedded::answered_objects;
pub use names::{fold, is_name_of, is_slip_for, nearest, shorten, tidy, unknown};
pub use thoughts::Utterance;

use crate::{Result, error};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::any::TypeId;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

pub fn parse<T: JsonSchema + DeserializeOwned + 'static>(value: Value) -> Result<T> {
    parse_field("arguments", value)
}

/// For a value that stands alone, which a refusal calls `field`.
pub fn parse_field<T: JsonSchema + DeserializeOwned + 'static>(field: &str, value: Value) -> Result<T> {
    let clean = conform::conform(value, &schema_of::<T>(), field)?;
    serde_json::from_value(clean).map_err(|error| error!(Invalid, "{error}"))
}

/// A file's text: UTF-8, or whatever its byte order mark says.
pub fn text(bytes: &[u8]) -> std::io::Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(std::io::Error::new(std::io::ErrorKind::InvalidData, "it is not Unicode text; save it as UTF-8")),
    }
}

/// Anybody's text as one line that cannot pass for more of a report.
pub fn one_line(typed: &str, longest: usize) -> String {
    shorten(typed.replace(char::is_control, " ").trim(), longest)
}

/// The schema of `T`, without references.
pub fn schema_of<T: JsonSchema + 'static>() -> Arc<Value> {
    static SCHEMAS: LazyLock<Mutex<HashMap<TypeId, Arc<Value>>>> = LazyLock::new(Mutex::default);
    let mut schemas = SCHEMAS.lock().unwrap_or_else(PoisonError::into_inner);
    let schema = schemas.entry(TypeId::of::<T>()).or_insert_with(|| {
        let settings = SchemaSettings::draft2020_12().with(|s| s.inline_subschemas = true);
        Arc::new(settings.into_generator().into_root_schema_for::<T>().to_value())
    });
    Arc::clone(schema)
}

/// The word that stands for a unit variant on the wire.
pub fn word(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(Value::String(word)) => word,
        _ => String::new(),
    }
}

/// For the types of this crate, none of which can fail to serialise.
pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("spec types serialise")
}
