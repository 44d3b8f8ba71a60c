//! What is known about models and providers without asking them. The data is `catalogue.json`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::{Effort, Limits, Protocol};

const CAUTIOUS: Limits = Limits { context_window: 32_768, max_output: 8_192 };

/// A provider that can be set up by picking it from a list.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    /// The provider's name in the configuration.
    pub name: String,
    pub label: String,
    pub protocol: Protocol,
    pub base_url: String,
    pub needs_key: bool,
    /// The variable in which people usually keep this provider's key.
    pub key_env: Option<String>,
    pub base_url_env: Option<String>,
    pub default_model: Option<String>,
}

/// Models that are treated alike.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Family {
    ids: Vec<String>,
    context_window: u64,
    max_output: u64,
    /// `None` if no effort is sent to these models.
    highest_effort: Option<Effort>,
    #[serde(default)]
    pub adaptive_thinking: bool,
}

#[derive(Deserialize)]
struct Catalogue {
    models: Vec<Family>,
    presets: Vec<Preset>,
}

#[expect(clippy::expect_used, reason = "the file is part of the program, and the tests below load it")]
static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| serde_json::from_str(include_str!("catalogue.json")).expect("catalogue.json is valid"));

pub fn presets() -> &'static [Preset] {
    &CATALOGUE.presets
}

/// The model's own setting, else the provider's, else what the id suggests, else Responses.
pub fn protocol(model_override: Option<Protocol>, provider: Option<Protocol>, model_id: &str) -> Protocol {
    let suggested = if is_claude(model_id) { Protocol::Anthropic } else { Protocol::OpenaiResponses };
    model_override.or(provider).unwrap_or(suggested)
}

/// Each limit is the user's, else the catalogue's, else a cautious one. Zero counts as not given.
///
/// The output gets at most a quarter of the window or, if the user set it, less than half.
pub fn limits(model_id: &str, context_window: Option<u64>, max_output: Option<u64>) -> Limits {
    let known = family(model_id)
        .map_or(CAUTIOUS, |family| Limits { context_window: family.context_window, max_output: family.max_output });
    let context_window = context_window.filter(|&tokens| tokens > 0).unwrap_or(known.context_window).max(4);
    let max_output = match max_output {
        Some(tokens @ 1..) => tokens.min((context_window - 1) / 2),
        _ => known.max_output.min(context_window / 4),
    };
    Limits { context_window, max_output }
}

/// The effort that is sent when `asked` is wanted. A model that is not in the catalogue is sent what was asked.
pub fn effort(model_id: &str, asked: Effort) -> Option<Effort> {
    family(model_id).map_or(Some(asked), |family| family.highest_effort.map(|highest| asked.min(highest)))
}

pub(crate) fn family(model_id: &str) -> Option<&'static Family> {
    let wanted = plain_id(model_id);
    CATALOGUE.models.iter().find(|family| family.ids.iter().any(|id| plain_id(id) == wanted))
}

pub(crate) fn is_claude(model_id: &str) -> bool {
    plain_id(model_id).starts_with("claude")
}

/// An id without vendor, variant or date. Gateways write `4.6` where the vendor writes `4-6`.
fn plain_id(model_id: &str) -> String {
    let name = model_id.trim().rsplit('/').next().and_then(|name| name.split([':', '@']).next()).unwrap_or_default();
    let name = name.to_lowercase().replace('.', "-");
    let starts_date = |part: &str| matches!(part.len(), 4 | 8) && part.bytes().all(|byte| byte.is_ascii_digit());
    name.split('-').take_while(|part| !starts_date(part) && *part != "latest").collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Protocol::{Anthropic, OpenaiChat, OpenaiResponses};

    #[test]
    fn the_protocol_is_the_models_then_the_providers_then_the_ids_then_responses() {
        assert_eq!(protocol(Some(OpenaiChat), Some(OpenaiResponses), "claude-opus-5"), OpenaiChat);
        assert_eq!(protocol(None, Some(OpenaiChat), "claude-opus-5"), OpenaiChat);
        assert_eq!(protocol(None, None, "anthropic/Claude-Next"), Anthropic);
        assert_eq!(protocol(None, None, "qwen3"), OpenaiResponses);
    }

    #[test]
    fn a_model_is_found_under_its_dated_and_gateway_ids() {
        for (id, window) in [
            ("claude-haiku-4-5-20251001", 200_000),
            ("anthropic/claude-opus-4.6:nitro", 200_000),
            ("claude-opus-4-5@20251101", 200_000),
            ("openai/GPT-6.2-sol", 500_000),
            ("gpt-5.5-2026-04-23", 272_000),
            ("gpt-5.5-tiny", CAUTIOUS.context_window),
            ("", CAUTIOUS.context_window),
        ] {
            assert_eq!(limits(id, None, None).context_window, window, "{id}");
        }
    }

    #[test]
    fn the_users_limits_win_but_the_prompt_keeps_most_of_the_window() {
        let pair = |id, window, output| {
            let limits = limits(id, window, output);
            (limits.context_window, limits.max_output)
        };
        assert_eq!(pair("local", Some(32_768), Some(4_096)), (32_768, 4_096));
        assert_eq!(pair("local", Some(16_000), None), (16_000, 4_000));
        assert_eq!(pair("local", Some(2_048), Some(2_048)), (2_048, 1_023));
        assert_eq!(pair("local", Some(0), Some(0)), (32_768, 8_192));
        assert_eq!(pair("local", Some(1), None), (4, 1));
        assert_eq!(pair("claude-opus-5", None, Some(64_000)), (200_000, 64_000));
    }

    #[test]
    fn effort_is_kept_to_what_a_known_model_takes() {
        assert_eq!(effort("gpt-5.5", Effort::Max), Some(Effort::Xhigh));
        assert_eq!(effort("gpt-5.5", Effort::Low), Some(Effort::Low));
        assert_eq!(effort("claude-haiku-4-5", Effort::Low), None);
        assert_eq!(effort("local", Effort::Max), Some(Effort::Max));
    }

    #[test]
    fn every_preset_has_a_valid_address_and_a_known_default_model() {
        let names: Vec<&str> = presets().iter().map(|preset| preset.name.as_str()).collect();
        assert_eq!(names, ["anthropic", "openai", "openrouter", "ollama", "llama-cpp", "lm-studio"]);
        for preset in presets() {
            crate::check_base_url(&preset.base_url).unwrap();
            assert!(preset.default_model.as_deref().is_none_or(|id| family(id).is_some()), "{}", preset.name);
        }
    }
}
