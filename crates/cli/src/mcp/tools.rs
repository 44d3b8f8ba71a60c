//! The four tools. The comments on their arguments are what a model reads.

use std::path::{Path, PathBuf};
use std::time::Duration;

use api::{ErrorCode, ItemView, Listing, ProposedItem, Receipt, Request};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use work::status::{Lane, Status};
use work::{Access, NewCriterion, Target};

use super::account;
use super::attending::Attendance;
use crate::channel::{Channel, request_id};
use crate::commands::follow::is_settled;
use crate::failure::Failure;
use crate::{elsewhere, input};

/// Many clients give a call up after a minute.
const LONGEST_WAIT: u64 = 50;
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
const IN_DOUBT: &str =
    "Whether your call took effect is not known. Look with list_items or read_item before you repeat it.";
const RECENT_MESSAGES: u32 = 8;
const MOST_LISTED: u32 = 100;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Create {
    /// What is to be achieved, with all that someone needs who has not seen your conversation.
    goal: String,
    /// The whole path of the folder to work in. By default the one that this server was started in.
    folder: Option<PathBuf>,
    /// A few words for the user's board.
    title: Option<String>,
    /// What must hold in the end. With none, the goal itself is the criterion.
    criteria: Option<Vec<Criterion>>,
    /// files (the default): changes in the folder. response: a written answer. pull_request: the user always has to
    /// confirm it first.
    deliver: Option<Deliver>,
    /// Work in a Git worktree, which the user applies afterwards. Set it if you go on editing the folder yourself.
    isolate: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct Criterion {
    /// The criterion in words.
    text: Option<String>,
    /// A shell command, safe to repeat, that exits 0 only if it holds. Work Center runs it in the folder, in a sandbox.
    /// Its proof counts as `checked`, and as `proven` only once the user adopts it.
    check: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum Deliver {
    Files,
    Response,
    PullRequest,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct List {
    /// By default all.
    lane: Option<Stage>,
    /// Words that must all occur in an item.
    search: Option<String>,
    /// Only the items of this folder.
    folder: Option<PathBuf>,
    /// 20 by default, and at most 100.
    limit: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum Stage {
    InProgress,
    NeedsAttention,
    Closed,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Read {
    /// The item's id.
    id: String,
    /// First wait up to this long, 50 at most, until the item is done or needs an answer.
    wait_seconds: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reply {
    /// The item's id.
    id: String,
    /// Your answer or guidance.
    text: String,
    /// The number of the Action that asked. Leave it out to write to the item's Coordinator.
    action: Option<u32>,
}

pub fn all() -> Vec<Tool> {
    fn tool<T: JsonSchema + 'static>(name: &'static str, only_reads: bool, description: &'static str) -> Tool {
        let tool = Tool::new(name, description, JsonObject::new()).with_input_schema::<T>();
        tool.annotate(ToolAnnotations::new().read_only(only_reads))
    }
    vec![
        tool::<Create>(
            "create_item",
            false,
            "Hand a goal to Work Center, which spends the user's model budget on it. It starts at once in a folder that \
             the user has allowed, and elsewhere waits as a draft for them to confirm. This returns without waiting.",
        ),
        tool::<List>("list_items", true, "List work items, newest first, each with its status and what it needs."),
        tool::<Read>(
            "read_item",
            true,
            "Read a work item: its status, each criterion with its proof, its response and changed files, its open \
             question and its latest messages. The basis of a proof is `proven` (the user's command passed), `checked` \
             (a command that a model proposed passed) or `attested` (a model's judgement).",
        ),
        tool::<Reply>(
            "reply_to_item",
            false,
            "Answer a work item's question, or guide its work. Your words are marked as a model's: they cannot change \
             its goal or criteria, permit anything, or resume it.",
        ),
    ]
}

pub struct Call<'a> {
    pub attendance: &'a Attendance,
    pub caller: String,
    pub cancelled: &'a CancellationToken,
}

fn read<T: DeserializeOwned>(arguments: Value) -> Result<T, Failure> {
    serde_path_to_error::deserialize(arguments)
        .map_err(|cause| Failure::new(format!("The arguments do not fit: {cause}.")))
}

fn folder(path: &Path) -> Result<String, Failure> {
    if elsewhere::name().is_some() && !path.has_root() && !path.starts_with("~") {
        return Err(Failure::new("The work is done on another machine, so give `folder` a whole path there."));
    }
    input::folder(path)
}

/// This process has the other tool's variables, which must not reach the user's own items.
fn may_host(item: &ItemView) -> bool {
    elsewhere::name().is_some() || item.caller.is_some() && item.access == Access::Workspace
}

impl Call<'_> {
    pub async fn run(&self, tool: &str, arguments: Value) -> Result<Value, Failure> {
        let mut channel = self.attendance.channel();
        let answer = match tool {
            "create_item" => self.create(&mut channel, read(arguments)?).await,
            "list_items" => list(&mut channel, read(arguments)?).await,
            "read_item" => self.read(&mut channel, read(arguments)?).await,
            "reply_to_item" => {
                let Reply { id: item, text, action } = read(arguments)?;
                let relayed =
                    self.change(&mut channel, Request::Relay { request_id: request_id(None), item, text, action });
                relayed.await.map(|answer| acknowledged(answer, action)).map_err(|failure| match failure.code {
                    Some(ErrorCode::Closed) => {
                        Failure::new("This item has ended. For more work, call create_item with the whole new goal.")
                    }
                    _ => failure,
                })
            }
            _ => Err(Failure::new(format!("There is no tool called {}.", work::text::headline(tool, 80)))),
        };
        channel.close().await;
        answer
    }

    async fn create(&self, channel: &mut Channel, new: Create) -> Result<Value, Failure> {
        let criterion = |Criterion { text, check }| NewCriterion { text, check, suggested: None };
        let item = Box::new(ProposedItem {
            goal: new.goal,
            workspace: folder(new.folder.as_deref().unwrap_or(Path::new(".")))?,
            title: new.title,
            criteria: new.criteria.into_iter().flatten().map(criterion).collect(),
            target: new.deliver.map(|deliver| match deliver {
                Deliver::Files => Target::WorkspaceFiles,
                Deliver::Response => Target::Response,
                Deliver::PullRequest => Target::PullRequest,
            }),
            isolate: new.isolate,
        });
        self.change(channel, Request::Propose { request_id: request_id(None), caller: self.caller.clone(), item }).await
    }

    async fn change(&self, channel: &mut Channel, request: Request) -> Result<Value, Failure> {
        let item: Box<ItemView> = channel.ask(request).await.map_err(|error| match error.code {
            ErrorCode::Disconnected => {
                Failure::new(format!("{} {IN_DOUBT}", error.message.lines().next().unwrap_or_default()))
            }
            _ => error.into(),
        })?;
        let mut answer = account::brief(&item.summary);
        answer["next"] = account::next(&item).into();
        if item.summary.busy
            && may_host(&item)
            && channel.status().await.is_ok_and(|status| !status.host.works_unasked())
        {
            self.attendance.attend(&item.summary.id, true);
            answer["note"] = account::WHILE_THIS_RUNS.into();
        }
        Ok(answer)
    }

    /// Each look is a task of its own, so that the end of the wait cannot leave it holding the home.
    async fn look_until_settled(&self, id: &str) {
        loop {
            sleep(BETWEEN_LOOKS).await;
            let (mut channel, id) = (self.attendance.channel(), id.to_owned());
            let look = tokio::spawn(async move {
                let item = channel.show(&id).await;
                channel.close().await;
                item.is_ok_and(|item| !is_settled(&item.summary))
            });
            if !look.await.unwrap_or_default() {
                return;
            }
        }
    }

    async fn read(&self, channel: &mut Channel, Read { id, wait_seconds }: Read) -> Result<Value, Failure> {
        let mut item = channel.show(&id).await?;
        let id = item.summary.id.clone();
        if let Some(seconds) = wait_seconds.filter(|_| item.summary.busy) {
            channel.close().await;
            let settled = async {
                if may_host(&item) {
                    self.attendance.attend(&id, false).cancelled().await
                } else {
                    self.look_until_settled(&id).await
                }
            };
            self.cancelled.run_until_cancelled(timeout(Duration::from_secs(seconds.min(LONGEST_WAIT)), settled)).await;
            item = channel.show(&id).await?;
        }
        let said: Vec<_> =
            channel.ask(Request::Messages { item: id.clone(), before: None, limit: Some(RECENT_MESSAGES) }).await?;
        let receipt: Option<Box<Receipt>> = match item.summary.status {
            Status::Done => Some(channel.ask(Request::Report { item: id }).await?),
            _ => None,
        };
        Ok(account::whole(&item, &said, receipt.as_deref()))
    }
}

fn acknowledged(mut answer: Value, action: Option<u32>) -> Value {
    let reader = action.map_or("The Coordinator".into(), |number| format!("Action {number}"));
    answer["next"] = format!("{reader} has your message. read_item with wait_seconds shows what comes of it.").into();
    answer
}

async fn list(channel: &mut Channel, wanted: List) -> Result<Value, Failure> {
    let lane = wanted.lane.map(|stage| match stage {
        Stage::InProgress => Lane::InProgress,
        Stage::NeedsAttention => Lane::NeedsAttention,
        Stage::Closed => Lane::Closed,
    });
    let (workspace, limit) = (wanted.folder.as_deref().map(folder).transpose()?, wanted.limit.unwrap_or(20));
    let limit = Some(limit.clamp(1, MOST_LISTED));
    let request = Request::List { lane, statuses: None, workspace, search: wanted.search, before: None, limit };
    let Listing { items, total } = channel.ask(request).await?;
    Ok(json!({ "items": Vec::from_iter(items.iter().map(account::brief)), "total": total }))
}
