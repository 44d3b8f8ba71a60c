//! Looks at all that work depends on, and says how to mend what is wrong. It spends no tokens.

use std::collections::BTreeSet;
use std::time::Duration;

use api::{Diagnosis, Error, Health};
use engine::Abort;
use futures_util::future::join_all;
use host::process::{Ending, Environment, Shell};
use host::sandbox::Rules;
use host::{Secrets, keychain};
use llm::catalogue;
use toml_edit::Key;
use work::text::{grouped, headline};

use crate::Home;
use crate::agent::Agent;
use crate::config::keys::Keys;
use crate::config::{Config, Provider, vps};
use crate::turns::models;

const PATIENCE: Duration = Duration::from_secs(20);

fn found(subject: &str, health: Health, text: impl ToString) -> Diagnosis {
    Diagnosis { subject: subject.into(), health, text: text.to_string() }
}

pub async fn examine(agent: &Agent) -> Vec<Diagnosis> {
    let (mut all, items) =
        tokio::join!(all_but_the_store(&agent.home, &agent.secrets, &agent.keys), agent.store.check());
    all.push(match items.map_err(|cause| cause.to_string()).and_then(|items| has_room(&agent.home).map(|()| items)) {
        Ok(items) => {
            let text = format!("{} is sound. Items: {}.", agent.home.database().display(), grouped(items));
            found("Store", Health::Well, text)
        }
        Err(cause) => found("Store", Health::Broken, cause),
    });
    all
}

/// Reading the store shows nothing of a disk that is full.
fn has_room(home: &Home) -> Result<(), String> {
    let probe = home.run().join("probe");
    let written = host::files::write_atomically(&probe, &vec![0; 1 << 18]);
    drop(std::fs::remove_file(probe));
    written.map_err(|cause| home.unusable(&cause).message)
}

/// For a home on which no Agent starts, for this `cause`.
pub async fn examine_unopened(home: &Home, cause: &Error) -> Vec<Diagnosis> {
    let secrets = Secrets::from_environment();
    let mut all = Box::pin(all_but_the_store(home, &secrets, &Keys::new(secrets.clone()))).await;
    all.push(found("Store", Health::Broken, cause));
    all
}

async fn all_but_the_store(home: &Home, secrets: &Secrets, keys: &Keys) -> Vec<Diagnosis> {
    let loaded = Config::load(&home.config());
    let mut all = vec![match loaded.as_ref().map_err(ToString::to_string).and_then(|config| settings(home, config)) {
        Ok(text) => found("Configuration", Health::Well, text),
        Err(text) => found("Configuration", Health::Broken, text),
    }];
    let config = loaded.unwrap_or_default();
    let providers = join_all(config.providers.iter().map(|(name, it)| provider(&config, keys, name, it)));
    let (providers, keychain, environment) = tokio::join!(providers, keychain(), config.environment(secrets, &[]));
    all.extend(providers.into_iter().chain([keychain]));
    all.extend([git(home, &environment).await, sandbox(home, &config, environment).await]);
    all.into_iter().map(|it| Diagnosis { text: secrets.redact(&it.text), ..it }).collect()
}

fn named_models(config: &Config) -> impl Iterator<Item = &String> {
    [&config.models.primary, &config.models.fast, &config.models.fallback].into_iter().flatten()
}

fn settings(home: &Home, config: &Config) -> Result<String, String> {
    let roster = vps::roster(&home.vps()).map_err(|fault| fault.message)?;
    let none = "No model is chosen. Connect one in Settings, or with `workcenter provider add`.";
    let primary = config.models.primary.as_ref().ok_or(none)?;
    named_models(config).try_for_each(|model| config.route(model).map(drop)).map_err(|fault| fault.message)?;
    Ok(format!("The primary model is {primary}, and there are {} VPs.", roster.len()))
}

async fn provider(config: &Config, keys: &Keys, name: &str, provider: &Provider) -> Diagnosis {
    let (subject, address) = (format!("Provider {name}"), &provider.base_url.0);
    let used = Vec::from_iter(named_models(config).filter_map(|model| model.strip_prefix(name)?.strip_prefix('/')));
    let failing = if used.is_empty() { Health::Limited } else { Health::Broken };
    let endpoint = match keys.find(name, provider).await {
        Ok(key) => models::endpoint(name, provider, key, used.first().unwrap_or(&"")),
        Err(fault) => return found(&subject, failing, fault),
    };
    let test = format!("`workcenter provider test {}` tries a real request", quoted(name));
    let mut diagnosis = match tokio::time::timeout(PATIENCE, llm::list_models(&endpoint)).await {
        Ok(Ok(listed)) => match used.iter().find(|id| listed.iter().all(|model| model.id != **id)) {
            Some(id) => {
                found(&subject, Health::Limited, format!("{address} does not list {id}. Check the name: {test}."))
            }
            None => found(&subject, Health::Well, format!("{address} answers with its list of models.")),
        },
        Ok(Err(error)) if error.kind == llm::ErrorKind::NotFound => {
            found(&subject, Health::Limited, format!("{address} has no list of models. Check the address: {test}."))
        }
        Ok(Err(error)) => found(&subject, failing, error),
        Err(_) => {
            found(&subject, failing, format!("{address} gave no answer in time. Check the address and the network."))
        }
    };
    diagnosis.text.extend(BTreeSet::from_iter(used).into_iter().filter_map(|id| guessed_window(name, provider, id)));
    diagnosis
}

/// A line for a model whose context window neither the user nor the catalogue gives.
fn guessed_window(name: &str, provider: &Provider, id: &str) -> Option<String> {
    let cautious = catalogue::limits("", None, None);
    let is_set = provider.models.get(id).is_some_and(|model| model.context_window.is_some());
    (!is_set && catalogue::limits(id, None, None) == cautious).then(|| {
        let key = format!("providers.{}.models.{}.context_window", Key::new(name), Key::new(id));
        format!(
            "\nThe context window of {id} is not known, so a cautious {} tokens are assumed. Give the real one with \
             `workcenter config set {} TOKENS`.",
            grouped(cautious.context_window),
            quoted(&key)
        )
    })
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into()
}

async fn keychain() -> Diagnosis {
    // No provider can have this name.
    match keychain::get("doctor/").await {
        Ok(_) => found("Keychain", Health::Well, "It answers."),
        Err(cause) => found("Keychain", Health::Limited, cause),
    }
}

async fn run(shell: &Shell, command: &str) -> Result<String, String> {
    let finished = shell.run(command, &std::env::temp_dir(), PATIENCE, &Abort::new()).await;
    shell.close().await;
    let finished = finished.map_err(|cause| cause.to_string())?;
    let said = headline(&finished.output, 200);
    if finished.ending == Ending::Exited(0) { Ok(said) } else { Err(said) }
}

async fn git(home: &Home, environment: &Environment) -> Diagnosis {
    let shell = Shell::new(environment.clone(), &home.ledger());
    if let Err(cause) = run(&shell, "true").await {
        return found("Git", Health::Limited, format!("It could not be tried. {cause}"));
    }
    match run(&shell, "git --version").await {
        Err(said) => {
            let text = format!(
                "Worktrees and pull requests need `git`. Install it, and see that it is on your PATH. ({said})"
            );
            found("Git", Health::Limited, text)
        }
        Ok(version) if run(&shell, "git config user.name && git config user.email").await.is_ok() => {
            found("Git", Health::Well, version)
        }
        Ok(version) => {
            let way = "Set user.name and user.email with `git config --global`, unless each repository has its own";
            found(
                "Git",
                Health::Limited,
                format!("{version}, which does not know who you are, so it cannot commit. {way}."),
            )
        }
    }
}

async fn sandbox(home: &Home, config: &Config, environment: Environment) -> Diagnosis {
    let (writable, denied) = (config.commands.writable.clone(), home.folders());
    let rules =
        Rules { workspace: std::env::temp_dir(), writes_workspace: true, writable, denied, readable: Vec::new() };
    let shell = Shell::confined(environment, &home.ledger(), &rules);
    let gaps = shell.sandbox().map(|sandbox| sandbox.gaps()).unwrap_or_default();
    match run(&shell, "true").await {
        Err(said) => found("Sandbox", Health::Broken, format!("No command runs in it. {said}")),
        Ok(_) if gaps.is_empty() => {
            found("Sandbox", Health::Well, "Commands run in it, and it shields all that it should.")
        }
        Ok(_) => found("Sandbox", Health::Limited, gaps.join("\n")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_that_sets_a_window_can_be_typed_as_it_is_shown() {
        let provider = Provider::new(llm::Protocol::OpenaiChat, "http://127.0.0.1:8080/v1");
        let line = guessed_window("My Server", &provider, "own-1.5").unwrap();
        let words = shlex::split(line.split('`').nth(1).unwrap()).unwrap();
        assert_eq!(words[3], r#"providers."My Server".models."own-1.5".context_window"#);
        assert_eq!(guessed_window("My Server", &provider, "claude-opus-4-6"), None);
    }
}
