//! Markdown that begins with YAML between two lines of `---`, as the files of skills and VPs do.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// The front matter, and the text below it.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let (front, body) = text.trim_start().strip_prefix("---")?.split_once("\n---")?;
    Some((front, body.trim()))
}

/// An error is the cause, on one line.
pub fn fields<T: DeserializeOwned>(front: &str) -> Result<T, String> {
    serde_saphyr::from_str(front)
        .map_err(|cause| cause.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").into())
}

/// A null is left out.
pub fn written(fields: &[(&str, Value)], body: &str) -> String {
    let present = fields.iter().filter(|(_, value)| !value.is_null());
    let lines: String = present.map(|(key, value)| format!("{key}: {}\n", as_yaml(value))).collect();
    format!("---\n{lines}---\n{}\n", body.trim())
}

/// JSON keeps any text a string. It is YAML too, once the characters that YAML forbids are escaped.
fn as_yaml(value: &Value) -> String {
    let escaped = |character: char| match character {
        '\u{7F}'..='\u{9F}' | '\u{FFFE}' | '\u{FFFF}' => format!("\\u{:04x}", u32::from(character)),
        plain => plain.into(),
    };
    value.to_string().chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_with_characters_that_yaml_forbids_reads_back() {
        for name in ["a\u{7F}", "\u{80} \u{85} \u{9F}", "\u{FFFE}\u{FFFF}", "\\\u{7F}\n---\n好"] {
            let file = written(&[("name", json!(name)), ("model", Value::Null)], "Text");
            let (front, body) = split(&file).unwrap();
            assert_eq!((fields(front), body), (Ok(json!({"name": name})), "Text"));
        }
    }
}
