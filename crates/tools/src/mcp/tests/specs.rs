use std::collections::HashSet;
use std::sync::Arc;

use engine::{DynamicTool, Replay};
use host::Secrets;
use serde_json::{Value, json};

use crate::mcp::connection::Place;
use crate::mcp::slot::{Common, Slot};
use crate::mcp::spec::{Parameters, name};
use crate::mcp::tool::McpTool;

fn parameters(schema: Value) -> Option<Parameters> {
    Parameters::new(schema.as_object().unwrap(), &Secrets::default())
}

#[test]
fn names_are_valid_and_never_the_same() {
    assert_eq!(name("git-hub", "list_issues"), "mcp__git-hub__list_issues");
    let long = "x".repeat(70);
    let parts = ["a", "b", "a_", "_b", "a__b", "b__b", "a.b", "a_b", "a b", "你", "好", "", &long, &format!("{long}y")];
    let mut seen = HashSet::new();
    for (server, tool) in parts.iter().flat_map(|server| parts.iter().map(move |tool| (server, tool))) {
        let name = name(server, tool);
        assert!(name.len() <= 64 && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it)), "{name}");
        assert!(seen.insert(name), "{server} {tool}");
    }
}

#[test]
fn a_schema_becomes_one_object_in_the_forms_that_providers_take() {
    let text = json!({"type": "string"});
    for (given, properties, rest) in [
        (json!({"$schema": "draft-07", "properties": null, "required": ["gone"]}), json!({}), json!({})),
        (
            json!({"properties": {"type": {"type": "array", "required": true}, "pair": {"items": [text]}, "any": true}}),
            json!({"type": {"type": "array", "items": {}}, "pair": {"items": {"anyOf": [text]}}, "any": {}}),
            json!({}),
        ),
        (
            json!({"allOf": [{"properties": {"id": text}, "required": ["id"]}], "oneOf": [
                {"properties": {"kind": {"const": 1}, "a": text}, "required": ["a"]},
                {"properties": {"kind": {"const": 2}}},
            ]}),
            json!({"id": text, "kind": {"anyOf": [{"const": 1}, {"const": 2}]}, "a": text}),
            json!({"required": ["id"]}),
        ),
        (
            json!({"$ref": "#/$defs/A", "$defs": {"A": {"properties": {"next": {"$ref": "#/$defs/A"}}}}}),
            json!({"next": {"$ref": "#/$defs/A"}}),
            json!({"$defs": {"A": {"properties": {"next": {"$ref": "#/$defs/A"}}}}}),
        ),
        (json!({"anyOf": [{"$ref": "#"}, {"$ref": "#"}]}), json!({}), json!({})),
    ] {
        let mut expected = rest;
        (expected["type"], expected["properties"]) = ("object".into(), properties);
        assert_eq!(parameters(given).unwrap().schema, expected);
    }
    assert!(parameters(json!({"description": "x".repeat(40_000)})).is_none());
}

#[test]
fn a_parameter_with_an_unusable_name_is_offered_under_another() {
    let parameters = parameters(json!({"properties": {"$filter": {}}, "required": ["$filter"]})).unwrap();
    let offered = parameters.schema["required"][0].as_str().unwrap();
    assert!(offered.starts_with("_filter_") && parameters.schema["properties"].get(offered).is_some());
    let restored = parameters.restore(json!({offered: 1, "b": 2}).as_object().unwrap().clone());
    assert_eq!(Value::Object(restored), json!({"$filter": 1, "b": 2}));
}

#[test]
fn only_a_tool_that_says_it_only_reads_is_run_again_after_a_crash() {
    let place = Place { dir: "/".into(), withheld: Vec::new(), sandbox: None };
    let common = Common { secrets: Secrets::default(), ledger: "unused".into(), closed: Default::default() };
    let slot = Arc::new(Slot::new("s".into(), Default::default(), place, common));
    for (hints, replay) in [
        (json!({"readOnlyHint": true}), Replay::Safe),
        (json!({"idempotentHint": true, "destructiveHint": false}), Replay::Unknown),
        (json!(null), Replay::Unknown),
    ] {
        let tool = serde_json::from_value(json!({"name": "a", "inputSchema": {}, "annotations": hints})).unwrap();
        assert_eq!(McpTool::new(&slot, &tool).unwrap().replay(), replay);
    }
}

#[test]
fn a_schema_is_taken_up_to_its_size() {
    let of = |bytes: usize| parameters(json!({"title": "x".repeat(bytes - r#"{"title":""}"#.len())}));
    assert!(of(32_000).is_some() && of(32_001).is_none());
}
