//! Names and schemas as providers accept them. One that a provider refuses would fail every request of the Run.

use host::Secrets;
use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Map, Value, json};

type Object = Map<String, Value>;

const LONGEST_NAME: usize = 64;
const LARGEST_SCHEMA: usize = 32_000;

/// It depends on no other tool, so a name in a journal means the same after a restart.
pub fn name(server: &str, tool: &str) -> String {
    let is_ambiguous = server.contains("__") || server.ends_with('_');
    let whole = format!("mcp__{server}__{tool}");
    if is_plain(&whole, "_-") && !is_ambiguous {
        return whole;
    }
    let server_part: String = server.chars().take(20).collect();
    made_plain(&format!("mcp__{server_part}__{tool}"), &format!("{server}\0{tool}"))
}

fn is_plain(name: &str, signs: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(|it| it.is_ascii_alphanumeric() || signs.contains(it))
}

/// A digest of `exact` keeps apart what would otherwise become the same.
fn made_plain(name: &str, exact: &str) -> String {
    let letters = name.chars().map(|letter| if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' });
    let kept: String = letters.take(LONGEST_NAME - 9).collect();
    format!("{kept}_{}", &host::files::digest_bytes(exact.as_bytes())[..8])
}

pub struct Parameters {
    pub schema: Value,
    /// The name that the model is given, and the server's own.
    renamed: Vec<(String, String)>,
}

impl Parameters {
    /// It only ever loosens the schema, since the server checks the arguments itself. `None` if it is too large.
    pub fn new(given: &Object, secrets: &Secrets) -> Option<Self> {
        if serde_json::to_string(given).ok()?.len() > LARGEST_SCHEMA {
            return None;
        }
        let mut schema = Schema::from(given.clone());
        RecursiveTransform(mend).transform(&mut schema);
        let whole = schema.to_value();
        let mut root = Root { whole: &whole, properties: Object::new(), required: Vec::new(), references: 0 };
        root.gather(&whole, true);
        let Root { properties, mut required, .. } = root;
        required.retain(|name| properties.contains_key(name));

        let offered = |name: &String| if is_plain(name, "_-.") { name.clone() } else { made_plain(name, name) };
        let renamed =
            properties.keys().map(|name| (offered(name), name.clone())).filter(|(new, old)| new != old).collect();
        let properties: Object = properties.into_iter().map(|(name, schema)| (offered(&name), schema)).collect();
        let mut schema = json!({"type": "object", "properties": properties});
        if !required.is_empty() {
            schema["required"] = required.iter().map(offered).collect();
        }
        for kept in ["$defs", "definitions"] {
            if let Some(definitions) = whole.get(kept) {
                schema[kept] = definitions.clone();
            }
        }
        redact(&mut schema, secrets);
        Some(Self { schema, renamed })
    }

    pub fn restore(&self, mut arguments: Object) -> Object {
        for (offered, own) in &self.renamed {
            let value = arguments.shift_remove(offered);
            arguments.extend(value.map(|value| (own.clone(), value)));
        }
        arguments
    }
}

/// Providers want one object at the top, with no alternatives and no reference, so those are merged.
struct Root<'a> {
    whole: &'a Value,
    properties: Object,
    required: Vec<String>,
    references: usize,
}

impl Root<'_> {
    fn gather(&mut self, schema: &Value, binds: bool) {
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let property = if property.is_object() { property.clone() } else { json!({}) };
            match self.properties.get_mut(name) {
                Some(known) if *known == property || binds => {}
                Some(known) => match known.get_mut("anyOf") {
                    Some(Value::Array(choices)) => choices.push(property),
                    _ => *known = json!({"anyOf": [known.take(), property]}),
                },
                None => drop(self.properties.insert(name.clone(), property)),
            }
        }
        for name in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            if binds && !self.required.iter().any(|known| known == name) {
                self.required.push(name.into());
            }
        }
        for (keyword, binds) in [("allOf", binds), ("anyOf", false), ("oneOf", false)] {
            for branch in schema[keyword].as_array().into_iter().flatten() {
                self.gather(branch, binds);
            }
        }
        let whole = self.whole;
        let target = schema["$ref"].as_str().and_then(|reference| whole.pointer(reference.strip_prefix('#')?));
        // References may form a ring.
        if let Some(target) = target.filter(|_| self.references < 32) {
            self.references += 1;
            self.gather(target, binds);
        }
    }
}

/// Drops the forms of older drafts, and gives every array its `items`.
fn mend(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|keyword, value| match keyword.as_str() {
        "$schema" | "$id" | "additionalItems" => false,
        "required" => value.is_array(),
        "exclusiveMinimum" | "exclusiveMaximum" => value.is_number(),
        "type" => *value != "any" && !value.is_null(),
        _ => !value.is_null() || keyword == "const",
    });
    let is_array = match schema.get("type") {
        Some(Value::Array(types)) => types.contains(&"array".into()),
        only => only.is_some_and(|name| name == "array"),
    };
    match schema.get_mut("items") {
        Some(Value::Array(tuple)) if !tuple.is_empty() => {
            let choices = std::mem::take(tuple);
            schema.insert("items".into(), json!({"anyOf": choices}));
        }
        Some(Value::Object(_)) => {}
        None if !is_array => {}
        _ => drop(schema.insert("items".into(), json!({}))),
    }
}

/// On the values, since a secret with a quote or a line end would not be found once it is written as JSON.
pub fn redact(value: &mut Value, secrets: &Secrets) {
    match value {
        Value::String(text) => *text = secrets.redact(text),
        Value::Array(values) => values.iter_mut().for_each(|value| redact(value, secrets)),
        Value::Object(fields) => fields.values_mut().for_each(|value| redact(value, secrets)),
        _ => {}
    }
}
