//! Whether an answer still holds all that an earlier release's did. It may hold more fields.

use std::mem::discriminant;

use crate::support::{Value, json};

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Values,
    /// The fields, the kind of each value, and the names of variants.
    Shapes,
}

/// The ends of the places whose values come from the program or the clock, and not from the home.
const NOT_STORED: [&str; 16] = [
    ".attention",
    ".need.text",
    ".need.ways",
    ".needs[].text",
    ".actions[].conflict",
    ".markdown",
    ".calls[].subject",
    ".messages[].text",
    ".estimatedTokens",
    ".last.reason",
    ".history[].reason",
    ".occurrence.reason",
    "digest.until",
    "mcp list[].summary",
    "settings.presets",
    "settings.vps",
];

/// Names the first thing that is gone or has changed.
pub fn loss(then: &Value, now: &Value, place: &str, keep: Keep) -> Option<String> {
    let keep = if NOT_STORED.iter().any(|end| place.ends_with(end)) { Keep::Shapes } else { keep };
    let (is_loose, inside) = (keep == Keep::Shapes && !place.ends_with(".type"), format!("{place}[]"));
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => then.iter().find_map(|(key, then)| match now.get(key) {
            Some(now) => loss(then, now, &format!("{place}.{key}"), keep),
            None => Some(format!("{place}.{key} is gone")),
        }),
        (Value::Array(then), Value::Array(now)) if is_loose => {
            let lost = then.iter().find(|then| now.iter().all(|now| loss(then, now, &inside, keep).is_some()))?;
            Some(format!("{place} has nothing like {lost}"))
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).find_map(|(then, now)| loss(then, now, &inside, keep))
        }
        _ if then == now || is_loose && (then.is_null() || discriminant(then) == discriminant(now)) => None,
        _ => Some(format!("{place} was {then}, and is {now}")),
    }
}

#[test]
fn a_new_field_or_new_wording_is_no_loss_and_all_else_is_named() {
    let then = json!({"attention": "Stopped.", "steps": [{"type": "reply", "run": 1}]});
    let cases = [
        (json!({"attention": "Halted.", "steps": [{"type": "reply", "run": 1, "cost": 2}]}), [false, false]),
        (json!({"attention": "Stopped.", "steps": [{"type": "reply", "run": 2}]}), [true, false]),
        (json!({"attention": "Stopped.", "steps": [{"type": "reply", "run": "1"}]}), [true, true]),
        (json!({"attention": "Stopped.", "steps": [{"type": "answer", "run": 1}]}), [true, true]),
        (json!({"attention": "Stopped.", "steps": [{"type": "reply"}]}), [true, true]),
        (json!({"attention": "Stopped.", "steps": []}), [true, true]),
        (json!({"attention": null, "steps": [{"type": "reply", "run": 1}]}), [true, true]),
    ];
    for (now, expected) in cases {
        assert_eq!([Keep::Values, Keep::Shapes].map(|keep| loss(&then, &now, "", keep).is_some()), expected, "{now}");
    }
}
