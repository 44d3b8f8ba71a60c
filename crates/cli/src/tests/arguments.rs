use api::{Defaults, KeySource, NewItem, Preset, Protocol, Settings, Suggestion};
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;
use work::Limits;
use work::assignment::Models;

use super::parse;
use crate::args::{Cli, Command, Config, Provider};
use crate::commands::{attachment, completions, create, settings};

fn new_item(options: &str) -> NewItem {
    let Command::Add(new) = parse(&format!("workcenter add Goal {options}")).unwrap().command else { panic!() };
    create::new_item(new, Vec::new()).unwrap()
}

#[test]
fn the_definition_is_consistent() {
    Cli::command().debug_assert();
}

#[test]
fn completions_go_on_after_help_and_a_command_that_has_subcommands() {
    let script = completions::script(Shell::Elvish);
    for path in ["help;git;stage", "help;mcp;allow", "help;session;pin", "git;stage"] {
        assert_eq!(script.matches(&format!("&'workcenter;{path}'=")).count(), 1, "{path}");
    }
    assert!(completions::script(Shell::Zsh).contains("'workcenter help git stage commands'"));
}

#[test]
fn every_option_reaches_the_request_and_checks_come_first() {
    let item = new_item(
        "--criterion Tidy --check 'make test' --check 'make lint' --dir '/my work' --deliver files --title T --draft \
         --after ab --no-memory --overnight --max-requests 1 --max-tokens 2 --max-run-requests 3 --max-attempts 4 \
         --max-failures 5 --deliver-text 'A memo' --access full --base main --setup 'npm ci'",
    );
    let expected = json!({
        "goal": "Goal", "workspace": "/my work", "title": "T", "target": "workspace_files", "attachments": [],
        "criteria": [
            {"text": null, "check": "make test", "suggested": null},
            {"text": null, "check": "make lint", "suggested": null},
            {"text": "Tidy", "check": null, "suggested": null},
        ],
        "customDelivery": "A memo", "access": "full", "isolation": {"base": "main"}, "setup": "npm ci",
        "limits": {"requests": 1, "tokens": 2, "runRequests": 3, "attempts": 4, "failures": 5},
        "overnight": true, "memory": false, "draft": true, "after": "ab", "follows": null,
    });
    assert_eq!(json!(item), expected);
}

#[test]
fn what_is_not_said_is_left_to_the_configuration() {
    let item = new_item("");
    assert_eq!((item.memory, item.overnight, item.target), (None, None, None));
    assert_eq!((item.access, item.isolation), (None, None));
    assert_eq!(new_item("--isolate").isolation, Some(work::Isolation::default()));
}

#[test]
fn suggested_checks_come_after_the_users_own_and_never_double_them() {
    let line = "workcenter add Goal --criterion Tidy --suggested --check 'make test'";
    let Command::Add(new) = parse(line).unwrap().command else { panic!() };
    let found = ["cargo test", "make test"].map(|command| Suggestion { command: command.into(), source: "x".into() });
    let criteria = create::new_item(new, found.into()).unwrap().criteria;
    let checks = Vec::from_iter(criteria.iter().map(|criterion| (criterion.check.as_deref(), criterion.suggested)));
    assert_eq!(checks, [(Some("make test"), None), (Some("cargo test"), Some(true)), (None, None)]);
}

#[test]
fn a_setting_is_read_as_toml_and_else_as_a_string() {
    let command = parse(r#"workcenter config set 'providers.本地.models."qwen3.5".max_output' -1"#);
    assert!(command.unwrap_err().to_string().contains("double quotes"));
    let command = parse(r#"workcenter config set 'providers."本地".models."qwen3.5".max_output' -1"#).unwrap().command;
    let Command::Config(Config::Set { key, .. }) = command else { panic!() };
    assert_eq!(key.path, ["providers", "本地", "models", "qwen3.5", "max_output"]);
    for (typed, value) in [
        ("4", json!(4)),
        ("true", json!(true)),
        ("'4'", json!("4")),
        (r#"["a", "b"]"#, json!(["a", "b"])),
        ("{ a = 0.5 }", json!({"a": 0.5})),
    ] {
        assert_eq!(settings::toml_value(typed), value);
    }
    for typed in ["local/qwen3.5", "http://localhost:8080/v1", "2026-03-01", "nan", ""] {
        assert_eq!(settings::toml_value(typed), json!(typed));
    }
}

#[test]
fn the_workspace_is_here_unless_the_item_follows_another() {
    let here = std::env::current_dir().unwrap();
    assert_eq!(new_item("").workspace.as_deref(), here.to_str());
    assert_eq!(new_item("--dir sub").workspace.as_deref(), here.join("sub").to_str());
    assert_eq!(new_item("--dir=~/code").workspace.as_deref(), Some("~/code"));
    assert_eq!(new_item("--follows ab").workspace, None);
}

#[test]
fn json_is_taken_before_and_after_any_command() {
    for line in
        ["--json list", "status --json", "key set local --json", "reply ab - --json", "provider models x --json"]
    {
        assert!(parse(&format!("workcenter {line}")).unwrap().json, "{line}");
    }
}

#[test]
fn quiet_and_output_have_short_forms() {
    assert!(matches!(parse("workcenter wait ab -q").unwrap().command, Command::Wait { watch, .. } if watch.quiet));
    let Command::Attachment(wanted) = parse("workcenter attachment ab 1 -o -").unwrap().command else { panic!() };
    assert!(attachment::is_for_stdout(&wanted));
}

#[test]
fn a_usage_error_exits_with_2_and_names_what_is_wrong() {
    for (line, named) in [
        ("run", "<GOAL>"),
        ("run Goal --max-requests -5", "--max-requests"),
        ("run Goal --max-tokens 1.5", "--max-tokens"),
        ("run Goal --after a --follows b", "--follows"),
        ("extend ab --tokens 99999999999999999999", "--tokens"),
        ("extend ab --requests -1", "--requests"),
        ("deliver ab carrier-pigeon", "response, files, pr, merge, ask"),
        ("list --lane open", "in-progress, needs-attention, closed"),
        ("list --limit 0", "--limit"),
        ("reply ab", "<TEXT>"),
        ("resume", "<ID>"),
        ("resume ab --blocked", "--blocked"),
        ("retry ab", "--action"),
        ("retry ab --action 1 --effort huge", "xhigh"),
        ("log ab --step 3", "--action"),
        ("log ab --sub-agent 1", "--action"),
        ("access ab root", "workspace, full"),
        ("check edit ab 'make test'", "<N>"),
        ("report ab --force", "--output"),
        ("config unset work..access", "<KEY>"),
        ("key set local sk-secret", "unexpected argument"),
    ] {
        let error = parse(&format!("workcenter {line}")).unwrap_err();
        assert_eq!(error.exit_code(), 2, "{line}");
        assert!(error.to_string().contains(named), "{line}: {error}");
    }
}

/// The address and the model that `provider test` would use, or its complaint.
fn tested(options: &str) -> String {
    let preset = |name: &str, default_model: Option<&str>| Preset {
        name: name.into(),
        label: name.into(),
        protocol: Protocol::OpenaiChat,
        base_url: format!("http://{name}.invalid"),
        needs_key: false,
        default_model: default_model.map(Into::into),
    };
    let saved = api::Provider {
        name: "moved".into(),
        protocol: None,
        base_url: "http://saved.invalid".into(),
        key: KeySource::Keychain,
    };
    let known = Settings {
        forges: Vec::new(),
        own_vps: vec![],
        path: "config.toml".into(),
        problem: None,
        models: Models { primary: Some("moved/org/mine".into()), ..Models::default() },
        providers: vec![saved],
        presets: vec![preset("hosted", Some("large")), preset("local", None), preset("moved", Some("theirs"))],
        vps: Vec::new(),
        defaults: Defaults {
            limits: Limits::STANDARD,
            overnight_limits: Limits::OVERNIGHT,
            memory: true,
            access: work::Access::Workspace,
        },
        recent_folders: Vec::new(),
        recent_deliveries: Vec::new(),
        values: json!({}),
        blocked: 0,
    };
    let command = parse(&format!("workcenter provider test {options}")).unwrap().command;
    let Command::Provider(Provider::Test { endpoint, model }) = command else { panic!() };
    match settings::choose_model(&endpoint, model, &known) {
        Ok(model) => format!("{} {}", settings::connection(&endpoint, &known).unwrap().base_url, model.id),
        Err(failure) => failure.message,
    }
}

#[test]
fn options_win_over_a_saved_provider_and_that_over_a_preset() {
    assert_eq!(tested("hosted"), "http://hosted.invalid large");
    assert_eq!(tested("moved"), "http://saved.invalid org/mine");
    assert_eq!(tested("moved --base-url http://new.invalid --model m"), "http://new.invalid m");
    assert!(tested("local").contains("--model"));
    assert!(tested("other").contains("(hosted, local, moved)"));
    assert!(tested("other --base-url http://new.invalid").contains("--protocol"));
}
