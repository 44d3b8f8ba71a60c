//! `serve`, `connect` and `status`.

use agent::{Home, Link, Remote, Starting};
use api::{AgentStatus, HostKind, Request};
use serde_json::json;

use crate::channel::Channel;
use crate::elsewhere;
use crate::failure::Failure;
use crate::render;
use crate::signal;
use crate::terminal::{self, Answer};

pub async fn serve(channel: &mut Channel, json: bool) -> Result<u8, Failure> {
    elsewhere::refuse("it runs the Agent of this machine")?;
    let termination = signal::termination()?;
    running(&channel.status().await?).print(json)?;
    terminal::say("Ctrl-C stops it. Unfinished work goes on at the next start.");
    tokio::select! {
        () = termination => {}
        () = async { while channel.notice().await.is_ok() {} } => {
            let home = channel.home().root().display();
            return Err(Failure::new(format!("The Agent ended unasked. Its log, under {home}, may say why.")));
        }
    }
    channel.close().await;
    terminal::say("The Agent has stopped.");
    Ok(0)
}

pub async fn connect(home: &Home, no_start: bool) -> Result<u8, Failure> {
    elsewhere::refuse("it joins the Agent of this machine")?;
    let starting = if no_start { Starting::Never } else { Starting::IfNeeded };
    agent::connect(home, starting, tokio::io::stdin(), tokio::io::stdout()).await?;
    Ok(0)
}

/// The Agent that is running there, or else why there is none. It starts none.
pub async fn present(home: &Home, remote: Option<&Remote>) -> Result<AgentStatus, String> {
    let link = match remote {
        Some(remote) => Some(remote.open(home, Starting::Never).await.map_err(|trouble| trouble.to_string())?),
        None => Link::attach(home).await,
    };
    let status = match link {
        Some(link) => link.client.ask::<AgentStatus>(Request::Status).await.ok(),
        None => None,
    };
    let status = status.filter(|status| status.host != HostKind::None);
    status.ok_or_else(|| format!("No Agent is running on {}.", home.root().display()))
}

pub async fn status(channel: &Channel) -> Result<Answer, Failure> {
    let problem = match present(channel.home(), channel.remote()).await {
        Ok(status) => return Ok(running(&status)),
        Err(problem) => problem,
    };
    let home = channel.remote().is_none().then(|| channel.home().root().to_string_lossy());
    let json = json!({ "running": false, "home": home, "problem": problem });
    Ok(Answer::saying(problem, &json).exiting(crate::ERROR))
}

pub fn running(status: &AgentStatus) -> Answer {
    let mut answer = Answer::new(render::settings::agent(status), status);
    answer.json["running"] = true.into();
    answer
}
