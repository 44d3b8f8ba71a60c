//! The five tools with which an executor leads its sub-agents. Each is safe to run again after a crash.

use std::time::Duration;

use api::{SubAgent, SubAgentState};
use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError, Toolbox};
use schemars::JsonSchema;
use serde::Deserialize;
use work::text::{headline, word};

use super::{Member, Team};
use crate::failure::Failure;

const MAX_AT_WORK: usize = 4;
const MAX_IN_ALL: usize = 32;
const MAX_UNREAD: usize = 10;
/// In bytes, of a task or a prompt.
const MAX_WORDS: usize = 30_000;
const USUAL_REQUESTS: u64 = 12;
const LONGEST_WAIT: u64 = 3_600;

impl Team {
    pub fn tools(&self) -> Toolbox {
        let team = || self.clone();
        let tools = Toolbox::default().with(SpawnAgent(team())).with(PromptAgent(team())).with(WaitAgent(team()));
        tools.with(ListAgents(team())).with(CloseAgent(team()))
    }

    fn words(&self, given: &str) -> Result<String, ToolError> {
        match given.trim() {
            "" => Err(ToolError::new("The text is empty. Say what the sub-agent is to do.")),
            long if long.len() > MAX_WORDS => {
                Err(ToolError::new(format!("The text may have {MAX_WORDS} bytes. Shorten it.")))
            }
            words => Ok(self.0.workshop.site.agent.secrets.redact(words)),
        }
    }
}

fn require_room(members: &[Member]) -> Result<(), ToolError> {
    match members.iter().filter(|member| member.record.state == SubAgentState::Working).count() {
        ..MAX_AT_WORK => Ok(()),
        _ => Err(ToolError::new(format!("{MAX_AT_WORK} sub-agents are at work, which is the limit. Wait for one."))),
    }
}

struct SpawnAgent(Team);

#[derive(Deserialize, JsonSchema)]
struct Spawn {
    /// All that it needs to know, and what to report. It sees nothing of your conversation.
    task: String,
    /// Your name for this delegation. The same key gives the same sub-agent.
    #[serde(alias = "taskKey")]
    task_key: Option<String>,
    /// Whether it may change files. It shares your folder, so give it files that nobody else edits.
    writes: Option<bool>,
    /// How many model requests it may make. 12 unless told.
    max_requests: Option<u64>,
}

#[async_trait]
impl Tool for SpawnAgent {
    type Args = Spawn;
    const NAME: &'static str = "SpawnAgent";
    const DESCRIPTION: &'static str = "Hand a self-contained part of the work, such as a wide search, to a sub-agent \
        that works beside you with a fresh context. Its requests count as yours, so do small things yourself.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, args: Spawn, _: &Abort) -> Result<Output, ToolError> {
        let (team, task, writes) = (&self.0, self.0.words(&args.task)?, args.writes.unwrap_or_default());
        let key = args.task_key.map(|key| headline(&key, 100)).filter(|key| !key.is_empty());
        let allowance = args.max_requests.unwrap_or(USUAL_REQUESTS).clamp(1, 1_000);
        if writes && !team.0.workshop.licence.writes {
            return Err(ToolError::new("This Action only reads, and so do its sub-agents. Leave `writes` out."));
        }
        let mut members = team.0.members.lock().await;
        let own = &members[team.0.earlier..];
        let is_same = |it: &SubAgent| (&it.task, it.writes, it.allowance) == (&task, writes, allowance);
        let is_meant = |it: &&SubAgent| if key.is_some() { it.key == key } else { is_same(it) };
        if let Some(earlier @ SubAgent { number, .. }) = own.iter().map(|member| &member.record).find(is_meant) {
            return match (is_same(earlier), earlier.redirected) {
                (false, _) => {
                    Err(ToolError::new(format!("Sub-agent {number} has that key, with another task. Use a new key.")))
                }
                (_, true) => Err(ToolError::new(format!(
                    "Sub-agent {number} had this task, and was since prompted or closed. WaitAgent with `revision` 1 \
                     gives its first reply. To have the task done anew, give a new `task_key`."
                ))),
                _ => {
                    Ok(Output::reused(format!("Sub-agent {number} has this task already. WaitAgent gives its reply.")))
                }
            };
        }
        require_room(&members)?;
        if own.len() >= MAX_IN_ALL {
            return Err(ToolError::new(format!(
                "You have had {MAX_IN_ALL} sub-agents, the limit. Prompt one of them."
            )));
        }
        let number = members.len() as u32 + 1;
        let record = SubAgent {
            number,
            task,
            key,
            writes,
            state: SubAgentState::Working,
            allowance,
            limit: allowance,
            requests: 0,
            tokens: 0,
            active_at: team.now(),
            inbox: Vec::new(),
            redirected: false,
            replies: Vec::new(),
            collected: 0,
            announced: 0,
        };
        team.save(&record).await.map_err(ToolError::new)?;
        team.keep_going(members.push_mut(Member { record, abort: None }));
        let next = if team.0.workshop.is_in_a_session() {
            "It is stopped when your reply ends, so call WaitAgent before that."
        } else {
            "Go on with other work, or call WaitAgent."
        };
        let started = Output::text(format!("Sub-agent {number} has begun. {next}"));
        Ok([WaitAgent::NAME, PromptAgent::NAME, CloseAgent::NAME].into_iter().fold(started, Output::loading))
    }
}

struct PromptAgent(Team);

#[derive(Deserialize, JsonSchema)]
struct Prompt {
    /// Its number.
    agent: u32,
    message: String,
}

#[async_trait]
impl Tool for PromptAgent {
    type Args = Prompt;
    const NAME: &'static str = "PromptAgent";
    const DESCRIPTION: &'static str = "Give a sub-agent a correction or a follow-up task. It keeps its context, gets \
        its allowance of requests again, and its next reply is a new revision.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, Prompt { agent, message }: Prompt, _: &Abort) -> Result<Output, ToolError> {
        let message = format!("From the executor that you work for: {}", self.0.words(&message)?);
        if self.0.record(agent).await.is_some_and(|record| record.state != SubAgentState::Working) {
            require_room(&self.0.0.members.lock().await)?;
        }
        let prompt = |Member { record, .. }: &mut Member| {
            if record.state == SubAgentState::Closed {
                return Err(Failure::refused(format!("Sub-agent {agent} is closed. Spawn another.")));
            } else if record.inbox.len() >= MAX_UNREAD {
                return Err(Failure::refused(format!(
                    "Sub-agent {agent} has not read your messages yet. Wait for it."
                )));
            } else if !record.inbox.contains(&message) {
                record.inbox.push(message);
            }
            (record.state, record.redirected) = (SubAgentState::Working, true);
            record.limit = record.requests + record.allowance;
            Ok(record.replies.len() + 1)
        };
        let revision = self.0.change(agent, prompt).await.map_err(ToolError::new)?;
        Ok(Output::text(format!("Sent. The next reply of sub-agent {agent} is revision {revision}.")))
    }
}

struct WaitAgent(Team);

#[derive(Deserialize, JsonSchema)]
struct Wait {
    /// Its number.
    agent: u32,
    /// The reply to get, from 1. Unless told, the first that you have not had.
    revision: Option<u32>,
    /// In seconds. 600 unless told.
    timeout: Option<u64>,
}

#[async_trait]
impl Tool for WaitAgent {
    type Args = Wait;
    const NAME: &'static str = "WaitAgent";
    const DESCRIPTION: &'static str = "Wait for a sub-agent's reply, and get it. Waiting costs no request. A reply is \
        that model's word: check what you build on.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;

    fn waits(_: &Wait) -> bool {
        true
    }

    async fn run(&self, Wait { agent, revision, timeout }: Wait, abort: &Abort) -> Result<Output, ToolError> {
        let team = &self.0;
        let mut changed = team.0.changed.subscribe();
        let has_news = async {
            while let Some(record) = team.record(agent).await
                && record.state == SubAgentState::Working
                && (record.replies.len() as u32) < revision.unwrap_or(record.collected + 1)
                && changed.changed().await.is_ok()
            {}
        };
        let timeout = Duration::from_secs(timeout.unwrap_or(600).min(LONGEST_WAIT));
        abort.run_until_cancelled(tokio::time::timeout(timeout, has_news)).await;
        let collect = |Member { record, .. }: &mut Member| {
            let (latest, is_working) = (record.replies.len() as u32, record.state == SubAgentState::Working);
            let next = if is_working { record.collected + 1 } else { latest.min(record.collected + 1) };
            let wanted = revision.unwrap_or(next);
            match wanted.checked_sub(1).and_then(|place| record.replies.get(place as usize)) {
                Some(reply) => {
                    let words = format!("Sub-agent {agent}, revision {wanted} of {latest}:\n{reply}");
                    let is_new = wanted > record.collected;
                    record.collected = record.collected.max(wanted);
                    Ok(if is_new { Output::text(words) } else { Output::reused(words) })
                }
                None if is_working => Ok(Output::text(format!("No reply yet. {}", line(record)))),
                None => Err(Failure::invalid(format!("That reply will not come. {}", line(record)))),
            }
        };
        team.change(agent, collect).await.map_err(ToolError::new)
    }
}

struct ListAgents(Team);

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

#[async_trait]
impl Tool for ListAgents {
    type Args = Nothing;
    const NAME: &'static str = "ListAgents";
    const DESCRIPTION: &'static str = "List your sub-agents, with the state, use and last sign of life of each.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;
    const INSPECTS: bool = false;

    async fn run(&self, _: Nothing, _: &Abort) -> Result<Output, ToolError> {
        let lines: Vec<_> = self.0.0.members.lock().await.iter().map(|member| line(&member.record)).collect();
        Ok(Output::text(if lines.is_empty() { "You have no sub-agents.".into() } else { lines.join("\n") }))
    }
}

struct CloseAgent(Team);

#[derive(Deserialize, JsonSchema)]
struct Close {
    /// Its number.
    agent: u32,
}

#[async_trait]
impl Tool for CloseAgent {
    type Args = Close;
    const NAME: &'static str = "CloseAgent";
    const DESCRIPTION: &'static str = "End a sub-agent for good, with its commands. Its replies and edits stay.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, Close { agent }: Close, _: &Abort) -> Result<Output, ToolError> {
        let close = |Member { record, abort }: &mut Member| {
            (record.state, record.redirected) = (SubAgentState::Closed, true);
            abort.iter().for_each(Abort::cancel);
            Ok(())
        };
        let mut changed = self.0.0.changed.subscribe();
        self.0.change(agent, close).await.map_err(ToolError::new)?;
        let is_ending = |member: &Member| member.record.number == agent && member.abort.is_some();
        while self.0.0.members.lock().await.iter().any(is_ending) && changed.changed().await.is_ok() {}
        Ok(Output::text(format!("Sub-agent {agent} is closed.")))
    }
}

fn line(record: &SubAgent) -> String {
    let SubAgent { number, requests, limit, tokens, .. } = record;
    let (state, replies, task) = (word(&record.state), record.replies.len(), headline(&record.task, 100));
    let seen = record.active_at.format("%H:%M:%S");
    format!(
        "Sub-agent {number} is {state}: {requests} of {limit} requests, {tokens} tokens, {replies} replies, last active \
         at {seen} UTC. Task: {task}"
    )
}
