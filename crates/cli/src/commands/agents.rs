//! `agent`: the Agents on other machines, as this machine's config.toml names them.

use agent::{Remote, Starting};
use api::{AgentStatus, Request, Setting, Settings};
use serde_json::{Value, json};

use super::serve::{present, running};
use crate::args::Agents;
use crate::channel::Channel;
use crate::elsewhere;
use crate::failure::Failure;
use crate::page::{Page, bold, dim, good, indent, plain, warn};
use crate::render::ways::{hint, hints};
use crate::terminal::Answer;

pub async fn agents(channel: &mut Channel, command: Agents) -> Result<Answer, Failure> {
    elsewhere::refuse("the list of Agents is this machine's")?;
    match command {
        Agents::List => list(channel).await,
        Agents::Test { name } => Ok(running(&test(channel, &elsewhere::find(channel.home(), &name)?.1).await?)),
        Agents::Add { name, ssh, ssh_arg, program, no_test, force } => {
            let name = match elsewhere::find(channel.home(), &name) {
                Ok((name, _)) if force => name,
                Ok((name, _)) => return Err(Failure::new(format!("{name} exists already. --force replaces it."))),
                Err(_) => Remote::name(name)?,
            };
            let mut table = json!({ "ssh": ssh });
            if !ssh_arg.is_empty() {
                table["ssh_args"] = ssh_arg.into();
            }
            program.into_iter().for_each(|program| table["program"] = program.into());
            let remote = Remote::read(table.clone())?;
            let status = if no_test { None } else { Some(test(channel, &remote).await?) };
            configure(channel, &name, table).await?;
            let mut page = Page::of([plain(format!("Saved the Agent {name}."))]);
            status.iter().for_each(|status| page.append(running(status).page));
            let next = hints(&[hint("See its models and settings", format!("--agent {name} settings"))]);
            Ok(Answer::new(page, &json!({ "name": name, "ssh": remote.host(), "status": status })).noting(next))
        }
        Agents::Remove { name } => {
            let (name, _) = elsewhere::find(channel.home(), &name)?;
            configure(channel, &name, Value::Null).await?;
            let page = Page::of([plain(format!(
                "Removed {name} from config.toml. The Agent there keeps its work, and goes on."
            ))]);
            Ok(Answer::new(page, &json!({ "removed": name })))
        }
    }
}

async fn test(channel: &Channel, remote: &Remote) -> Result<AgentStatus, Failure> {
    let link = remote.open(channel.home(), Starting::IfNeeded).await.map_err(Failure::new)?;
    Ok(link.client.ask(Request::Status).await?)
}

async fn configure(channel: &mut Channel, name: &str, value: Value) -> Result<Box<Settings>, Failure> {
    let settings = vec![Setting { path: vec!["agents".into(), name.into()], value }];
    Ok(channel.ask(Request::Configure { settings }).await?)
}

/// All are asked at once.
async fn list(channel: &Channel) -> Result<Answer, Failure> {
    let remotes = Remote::all(channel.home())?.into_iter().map(|(name, remote)| (name, Some(remote)));
    let ask = |(name, remote): (String, Option<Remote>)| {
        let (home, ssh) = (channel.home().clone(), remote.as_ref().map(|remote| remote.host().to_owned()));
        (name, ssh, tokio::spawn(async move { present(&home, remote.as_ref()).await }))
    };
    let (mut page, mut rows) = (Page::default(), Vec::new());
    for (name, ssh, asking) in Vec::from_iter([(Remote::LOCAL.into(), None)].into_iter().chain(remotes).map(ask)) {
        let found = asking.await.map_err(Failure::new)?;
        page.keep([], [bold(&name), dim(format!("  {}", ssh.as_deref().unwrap_or("this machine")))]);
        match &found {
            Ok(status) => page.wrap(indent(2), [good("running"), dim(format!(", version {}", status.version))]),
            Err(problem) => page.wrap(indent(2), [warn(problem)]),
        }
        let (status, problem) = (found.as_ref().ok(), found.as_ref().err());
        rows.push(
            json!({ "name": name, "ssh": ssh, "running": status.is_some(), "status": status, "problem": problem }),
        );
    }
    Ok(Answer::new(page, &rows))
}
