//! A type's schema as a tool shows it: in the part of JSON Schema that Gemini and OpenAI's strict mode both take, and
//! small, since every request to a model pays for it. The manager reads more than this shows.

use rmcp::model::JsonObject;
use serde_json::{Value, json};
use spec::input::schema_of;
use spec::tools::Prose;
use std::collections::{BTreeMap, BTreeSet};

/// The unions that are shown with their objects and lists. Elsewhere a selector is only a word or an id.
const SHOWN_IN_FULL: [&str; 3] = ["units", "select", "jobs"];
/// Another name for `units`, a height that is ignored, rare fields that the help tells of, and the parts of `setup`
/// that only a study gives.
const NOT_SHOWN: [&str; 13] = [
    "unit_id",
    "y",
    "keys",
    "wave_from",
    "tuning",
    "rule_based_sides",
    "scenario_source",
    "referee",
    "dry_run",
    "goal",
    "players",
    "rules",
    "seed",
];
/// Places that are seldom a unit. An id in quotes does there.
const SHOWN_WITHOUT_IDS: [&str; 6] = ["to", "advance_to", "fall_back_to", "via", "start", "near"];

/// All that one or more schemas allow.
#[derive(Default)]
struct Shape {
    scalars: BTreeSet<String>,
    /// The texts allowed, unless `scalars` allows any.
    words: Vec<String>,
    items: Option<Box<Shape>>,
    fields: BTreeMap<String, Shape>,
    required: Option<BTreeSet<String>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// A tool's arguments, or a command.
    Top,
    /// The next union keeps its objects.
    Full,
    Slim,
}

fn listed(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter(|value| !value.is_null())
}

impl Shape {
    fn absorb(&mut self, schema: &Value, detail: Detail) {
        if let Some(choices) = schema.get("anyOf").or(schema.get("oneOf")) {
            for choice in listed(choices) {
                match choice["type"].as_str() {
                    Some("object") if detail == Detail::Slim => {}
                    Some("array") if detail == Detail::Slim && choice["items"].get("anyOf").is_some() => {}
                    Some("array") => self.absorb(choice, Detail::Slim),
                    _ => self.absorb(choice, detail),
                }
            }
            return;
        }
        let words: Vec<&str> =
            listed(&schema["const"]).chain(listed(&schema["enum"])).filter_map(Value::as_str).collect();
        for kind in listed(&schema["type"]).filter_map(Value::as_str) {
            match kind {
                "null" => {}
                "object" => self.absorb_object(schema, detail),
                "array" => self.items.get_or_insert_default().absorb(&schema["items"], detail),
                "string" if !words.is_empty() => {
                    let new = words.iter().map(|&word| word.to_owned()).filter(|word| !self.words.contains(word));
                    self.words.extend(new.collect::<Vec<_>>());
                }
                scalar => self.scalars.extend([scalar.into()]),
            }
        }
    }

    fn absorb_object(&mut self, schema: &Value, detail: Detail) {
        let fields = schema["properties"].as_object().into_iter().flatten();
        for (name, field) in fields.filter(|(name, _)| !NOT_SHOWN.contains(&name.as_str())) {
            let is_full = detail == Detail::Top && SHOWN_IN_FULL.contains(&name.as_str());
            let shape = self.fields.entry(name.clone()).or_default();
            shape.absorb(field, if is_full { Detail::Full } else { Detail::Slim });
            if SHOWN_WITHOUT_IDS.contains(&name.as_str()) {
                shape.scalars.remove("integer");
            }
        }
        let required: BTreeSet<String> =
            listed(&schema["required"]).filter_map(Value::as_str).map(String::from).collect();
        self.required = Some(self.required.take().map_or(required.clone(), |so_far| &so_far & &required));
    }

    fn schema(&self) -> Value {
        let is_covered = |scalar: &&String| *scalar == "integer" && self.scalars.contains("number");
        let scalars = self.scalars.iter().rev().filter(|scalar| !is_covered(scalar));
        let mut choices: Vec<Value> = scalars.map(|scalar| json!({"type": scalar})).collect();
        if !self.words.is_empty() && !self.scalars.contains("string") {
            choices.insert(0, json!({"type": "string", "enum": self.words}));
        }
        choices.extend(self.items.as_ref().map(|items| json!({"type": "array", "items": items.schema()})));
        if let Some(required) = &self.required {
            let fields: JsonObject = self.fields.iter().map(|(name, field)| (name.clone(), field.schema())).collect();
            let mut object = json!({"type": "object", "properties": fields});
            if !required.is_empty() {
                object["required"] = json!(required);
            }
            choices.push(object);
        }
        if choices.len() == 1 { choices.remove(0) } else { json!({"anyOf": choices}) }
    }
}

/// Only the arguments themselves keep their descriptions. What is nested is told in the tool's.
pub fn input(full: &Value) -> Value {
    let mut shape = Shape::default();
    shape.absorb(full, Detail::Top);
    let mut schema = shape.schema();
    for (name, argument) in full["properties"].as_object().into_iter().flatten() {
        if let (Some(description), Some(shown)) = (argument.get("description"), schema["properties"].get_mut(name)) {
            shown["description"] = description.clone();
        }
    }
    schema
}

/// The top level of each answer that a tool can give. Some clients pass it on to the model, so the rest is left to
/// `spec/schemas/`. Nothing is required, since an answer in text has only `text`.
pub fn output(answers: &[std::sync::Arc<Value>]) -> Value {
    let (prose, mut fields) = (schema_of::<Prose>(), JsonObject::new());
    for (name, field) in answers.iter().chain([&prose]).filter_map(|answer| answer["properties"].as_object()).flatten()
    {
        let mut kinds = BTreeSet::new();
        kinds_of(field, &mut kinds);
        kinds_of(fields.get(name).unwrap_or(&Value::Null), &mut kinds);
        let mut choices: Vec<Value> = kinds.iter().map(|kind| json!({"type": kind})).collect();
        fields.insert(name.clone(), if choices.len() == 1 { choices.remove(0) } else { json!({"anyOf": choices}) });
    }
    json!({"type": "object", "properties": fields})
}

fn kinds_of(schema: &Value, kinds: &mut BTreeSet<String>) {
    kinds.extend(listed(&schema["type"]).filter_map(Value::as_str).map(String::from));
    for choice in listed(&schema["anyOf"]).chain(listed(&schema["oneOf"])) {
        kinds_of(choice, kinds);
    }
}

/// Takes the fields out whose names start with any of these words, at any depth.
pub fn hide_fields(schema: &mut Value, words: &[&str]) {
    if let Some(fields) = schema.get_mut("properties").and_then(Value::as_object_mut) {
        fields.retain(|name, _| !words.iter().any(|word| name.starts_with(word)));
    }
    match schema {
        Value::Object(parts) => parts.values_mut().for_each(|part| hide_fields(part, words)),
        Value::Array(choices) => choices.iter_mut().for_each(|choice| hide_fields(choice, words)),
        _ => {}
    }
}

/// One object with the fields of every command but those of these types.
pub fn command(hidden: &[&str]) -> Value {
    let all = schema_of::<spec::command::Command>();
    let is_shown = |choice: &&Value| !hidden.iter().any(|word| choice["properties"]["type"]["const"] == *word);
    let mut command = input(&json!({"oneOf": listed(&all["oneOf"]).filter(is_shown).collect::<Vec<_>>()}));
    if let Some(steps) = command.pointer_mut("/properties/steps") {
        // Commands within commands would double the list. A model that is held to the schema gives their JSON as text.
        let step = json!({"type": "object", "properties": {"within_s": {"type": "number"}}});
        *steps = json!({"anyOf": [{"type": "array", "items": step}, {"type": "string"}]});
    }
    command
}
