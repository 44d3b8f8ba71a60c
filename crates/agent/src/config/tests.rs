use super::*;

const LOCAL: &str = "[providers.local]\nprotocol = \"openai-chat\"\nbase_url = \"http://127.0.0.1:8080\"\n";

fn parse(text: &str) -> Result<Config, Fault> {
    Config::parse(Path::new("config.toml"), text)
}

fn with_variables(text: &str, variables: &[(&str, &str)]) -> Config {
    let value = |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| (*value).to_owned());
    parse(text).unwrap().with_environment(value)
}

#[test]
fn a_mistake_is_named_by_file_line_and_key() {
    let mistakes = [
        ("[work]\nmax_concurrent_actions = 13", "line 5, key `work.max_concurrent_actions`", "from 1 to 12"),
        ("[budget]\n\ntokens = -1", "line 6, key `budget.tokens`", "whole number"),
        ("[budget]\ntokens = 9007199254740992", "line 5, key `budget.tokens`", "whole number"),
        ("[budget]\ncache_read_weight = 2", "line 5, key `budget.cache_read_weight`", "0 to 1"),
        ("[models]\nprimery = \"local/x\"", "line 5, key `models.primery`", "primary"),
        ("[models]\nprimary = local/x", "line 5, key `primary`", "quote"),
        ("[assignment.review]\neffort = \"Highest\"", "line 5, key `effort`", "`high`"),
        ("[providers.other]\nbase_url = \"localhost\"", "line 5, key `providers.other.base_url`", "http://"),
    ];
    for (mistake, place, cause) in mistakes {
        let message = parse(&format!("{LOCAL}{mistake}\n")).unwrap_err().message;
        assert!(message.starts_with(&format!("config.toml, {place}: ")) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_key_put_into_the_file_is_refused_and_not_repeated() {
    for line in ["api_key = \"sk-live-123\"", "api_key_env = \"sk-live-123\"", "api_key_env = sk-live-123"] {
        let message = parse(&format!("{LOCAL}{line}\n")).unwrap_err().message;
        assert!(message.contains("line 4") && !message.contains("sk-live"), "{message}");
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.toml");
    let windows = format!("\u{feff}{}", LOCAL.replace('\n', "\r\n"));
    for bytes in [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(parse(&source(&path).unwrap()), parse(LOCAL));
    }
}

#[test]
fn a_usual_key_variable_is_enough_and_yields_to_the_file() {
    let variables = [("OPENAI_API_KEY", "key"), ("OPENAI_BASE_URL", "http://127.0.0.1:9"), ("ANTHROPIC_API_KEY", " ")];
    let config = with_variables("", &variables);
    let primary = config.models.primary.clone().unwrap();
    let (name, provider, _) = config.route(&primary).unwrap();
    assert_eq!((name, provider.base_url.0.as_str()), ("openai", "http://127.0.0.1:9"));
    assert_eq!(config.key_variables(), ["OPENAI_API_KEY"]);

    let config = with_variables(&format!("{LOCAL}[models]\nprimary = \"local/a/b\""), &variables);
    assert_eq!(config.route(config.models.primary.as_ref().unwrap()).unwrap().2, "a/b");
}

#[test]
fn an_items_limits_come_before_the_files_and_those_before_the_presets() {
    let config = parse("[budget]\nrequests = 7\ntokens = 8\n[budget.overnight]\nattempts = 9").unwrap();
    let own = LimitChanges { tokens: Some(80), ..LimitChanges::default() };
    assert_eq!(config.terms(false, &own).unwrap().limits, Limits { requests: 7, tokens: 80, ..Limits::STANDARD });
    assert_eq!(config.terms(true, &own).unwrap().limits, Limits { attempts: 9, tokens: 80, ..Limits::OVERNIGHT });
}

#[test]
fn a_cost_is_estimated_only_where_prices_are_given() {
    let prices = "[providers.local.models.a]\nprices = { input = 2, output = 10, cache_read = 0.5 }";
    let config = parse(&format!("{LOCAL}{prices}")).unwrap();
    let usage = llm::Usage { input: 1_000_000, output: 500_000, cache_read: 2_000_000, cache_write: 250_000 };
    assert_eq!((config.cost("local/a", usage), config.cost("local/b", usage)), (Some(8.5), None));
}

#[test]
fn saving_a_provider_keeps_comments_and_other_settings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.toml");
    let before = "# Mine\n[models]\nprimary = \"old/x\" # for now\nfast = \"old/y\"\n";
    std::fs::write(&path, before).unwrap();
    let provider = Provider::new(Protocol::OpenaiChat, "http://127.0.0.1:8080");
    save_provider(
        &path,
        &Saved { name: "local", provider: &provider, model: "q3.5", is_primary: true, context_window: Some(9) },
    )
    .unwrap();
    let window = "[providers.local.models.\"q3.5\"]\ncontext_window = 9\n";
    let expected = format!("{}\n{LOCAL}\n{window}", before.replace("old/x", "local/q3.5"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
}

#[test]
fn the_example_in_the_manual_is_valid() {
    let manual = include_str!("../../../../docs/configuration.md");
    let examples = manual.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    assert_ne!(parse(&examples.collect::<String>()).unwrap(), Config::default());
}
