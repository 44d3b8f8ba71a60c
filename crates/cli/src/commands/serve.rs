//! `serve` and `status`.

use agent::{Home, Link};
use api::{AgentStatus, HostKind, Request};
use serde_json::json;

use crate::channel::Channel;
use crate::failure::Failure;
use crate::page::{Page, plain};
use crate::render;
use crate::terminal::{self, Answer};

pub async fn serve(channel: &mut Channel, json: bool) -> Result<u8, Failure> {
    let termination = agent::termination().map_err(Failure::of_signals)?;
    running(&channel.status().await?).print(json)?;
    terminal::say("Ctrl-C stops it. Unfinished work goes on at the next start.");
    tokio::select! {
        () = termination => {}
        () = async { while channel.notice().await.is_some() {} } => {
            let home = channel.home().root().display();
            return Err(Failure::new(format!("The Agent ended unasked. Its log, under {home}, may say why.")));
        }
    }
    channel.close().await;
    terminal::say("The Agent has stopped.");
    Ok(0)
}

/// The Agent that is running on the home, if any.
async fn present(home: &Home) -> Option<AgentStatus> {
    let status: AgentStatus = Link::attach(home).await?.client.ask(Request::Status).await.ok()?;
    (status.host != HostKind::None).then_some(status)
}

pub async fn status(home: &Home) -> Result<Answer, Failure> {
    if let Some(status) = present(home).await {
        return Ok(running(&status));
    }
    let home = home.root().to_string_lossy();
    let page = Page::of([plain(format!("No Agent is running on {home}."))]);
    Ok(Answer::new(page, &json!({ "running": false, "home": home })).exiting(crate::ERROR))
}

fn running(status: &AgentStatus) -> Answer {
    let mut answer = Answer::new(render::settings::agent(status), status);
    answer.json["running"] = true.into();
    answer
}
