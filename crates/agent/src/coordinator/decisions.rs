//! The Coordinator's six tools. Doc comments on their fields are what the model reads.

use std::marker::PhantomData;
use std::sync::Arc;

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError, Toolbox};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use work::assignment::Policy;
use work::question::with_options;
use work::{ActionType, Brief, Decision, Guidance, WorkspaceMode};

use super::desk::Desk;

pub fn toolbox(desk: &Arc<Desk>) -> Toolbox {
    Toolbox::default()
        .with(Decide::<CreateActions>::at(desk))
        .with(Decide::<GuideActions>::at(desk))
        .with(Decide::<RefineContract>::at(desk))
        .with(Decide::<AskHuman>::at(desk))
        .with(Decide::<Reply>::at(desk))
        .with(Decide::<Complete>::at(desk))
}

trait Arguments: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const NAME: &'static str;
    const DESCRIPTION: &'static str;

    fn decision(self) -> Decision;
}

struct Decide<A>(Arc<Desk>, PhantomData<A>);

impl<A> Decide<A> {
    fn at(desk: &Arc<Desk>) -> Self {
        Self(desk.clone(), PhantomData)
    }
}

#[async_trait]
impl<A: Arguments> Tool for Decide<A> {
    type Args = A;
    const NAME: &'static str = A::NAME;
    const DESCRIPTION: &'static str = A::DESCRIPTION;
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, args: A, _: &Abort) -> Result<Output, ToolError> {
        self.0.decide(args.decision()).await
    }
}

#[derive(Deserialize, JsonSchema)]
struct CreateActions {
    /// For the user: what will be done, in a sentence or two.
    message: String,
    /// With the first plan: a name for the item, of at most eight words.
    title: Option<String>,
    actions: Vec<NewAction>,
    /// Each open question that you settled yourself, in a sentence. Most plans have none.
    assumptions: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
struct NewAction {
    /// Chooses who does it. research finds out, implement changes things, test writes or runs tests, review judges
    /// the work of others, integrate joins parallel parts, and deliver writes up or packages the result.
    r#type: Kind,
    /// What is to be achieved, in one line.
    objective: String,
    /// What you know that helps: constraints, what the user said, what was tried. Do not guess at code.
    approach: String,
    /// What will be true when it is done.
    expected_result: String,
    /// shared: it changes files in the folder. read: it changes nothing. isolated-write: it changes files in a worktree
    /// of its own. integrate: Work Center merges its `sources` into the folder, and then its executor checks the whole.
    workspace: Mode,
    /// The numbers of the Actions, of this call or before, whose results it needs. An item's first Action is 1. It waits for them.
    sources: Option<Vec<u32>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Research,
    Implement,
    Test,
    Review,
    Integrate,
    Deliver,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Mode {
    Read,
    Shared,
    IsolatedWrite,
    Integrate,
}

impl Arguments for CreateActions {
    const NAME: &'static str = "CreateActions";
    const DESCRIPTION: &'static str = "Hand work to executors. The Actions are numbered on from the last, and run in \
        that order; `read` and `isolated-write` Actions that follow each other run side by side.";

    fn decision(self) -> Decision {
        let actions = self.actions.into_iter().map(|action| (action.brief(), Policy::default())).collect();
        let assumptions = self.assumptions.unwrap_or_default();
        Decision::CreateActions { message: self.message, title: self.title, actions, assumptions }
    }
}

impl NewAction {
    fn brief(self) -> Brief {
        let r#type = match self.r#type {
            Kind::Research => ActionType::Research,
            Kind::Implement => ActionType::Implement,
            Kind::Test => ActionType::Test,
            Kind::Review => ActionType::Review,
            Kind::Integrate => ActionType::Integrate,
            Kind::Deliver => ActionType::Deliver,
        };
        let workspace = match self.workspace {
            Mode::Read => WorkspaceMode::Read,
            Mode::Shared => WorkspaceMode::Shared,
            Mode::IsolatedWrite => WorkspaceMode::IsolatedWrite,
            Mode::Integrate => WorkspaceMode::Integrate,
        };
        let Self { objective, approach, expected_result, sources, .. } = self;
        Brief { r#type, objective, approach, expected_result, workspace, sources: sources.unwrap_or_default() }
    }
}

#[derive(Deserialize, JsonSchema)]
struct GuideActions {
    /// For the user: what you are changing, and why.
    message: String,
    guidance: Vec<Guide>,
}

#[derive(Deserialize, JsonSchema)]
struct Guide {
    /// Its number.
    action: u32,
    /// What its executor is told.
    instruction: Option<String>,
    /// End the Action instead, since it is no longer wanted. This also drops the worktree of a completed one.
    close: Option<bool>,
}

impl Arguments for GuideActions {
    const NAME: &'static str = "GuideActions";
    const DESCRIPTION: &'static str = "Steer or close Actions that are ready, running, waiting or failed. Given an \
        instruction, a waiting or failed one goes on with all that it has learnt; a failed one uses up an attempt.";

    fn decision(self) -> Decision {
        let guidance = self.guidance.into_iter().map(|Guide { action, instruction, close }| Guidance {
            action,
            instruction,
            close: close.unwrap_or_default(),
        });
        Decision::GuideActions { message: self.message, guidance: guidance.collect() }
    }
}

#[derive(Deserialize, JsonSchema)]
struct RefineContract {
    /// For the user: what has changed.
    message: String,
    /// The whole new goal.
    goal: Option<String>,
    /// Replaces all criteria that have no check of the user's, so repeat those that stay, word for word.
    criteria: Option<Vec<String>>,
}

impl Arguments for RefineContract {
    const NAME: &'static str = "RefineContract";
    const DESCRIPTION: &'static str = "Change the goal or the criteria, as a new message from the user asks. It is \
        refused at any other time. Your turn then goes on, and you make one more decision.";

    fn decision(self) -> Decision {
        Decision::RefineContract { message: self.message, goal: self.goal, criteria: self.criteria }
    }
}

#[derive(Deserialize, JsonSchema)]
struct AskHuman {
    message: String,
    /// Answers to choose from, the best first. The user sees them numbered from 1.
    options: Option<Vec<String>>,
    /// If this is your first decision on the item: a name for it, of at most eight words.
    title: Option<String>,
}

impl Arguments for AskHuman {
    const NAME: &'static str = "AskHuman";
    const DESCRIPTION: &'static str =
        "Ask the user for what only they can give. No new Action starts until they answer.";

    fn decision(self) -> Decision {
        Decision::AskHuman { message: with_options(&self.message, self.options), title: self.title }
    }
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    message: String,
    /// If this is your first decision on the item: a name for it, of at most eight words.
    title: Option<String>,
}

impl Arguments for Reply {
    const NAME: &'static str = "Reply";
    const DESCRIPTION: &'static str =
        "Answer the user and change nothing. If no Action is left to run, the item then waits for them.";

    fn decision(self) -> Decision {
        Decision::Reply { message: self.message, title: self.title }
    }
}

#[derive(Deserialize, JsonSchema)]
struct Complete {
    message: String,
    /// Only where the delivery is a pull request: a subject line for what changed since the last push, then any detail.
    commit_message: Option<String>,
}

impl Arguments for Complete {
    const NAME: &'static str = "Complete";
    const DESCRIPTION: &'static str = "Finish the item, with a short account for the user. Work Center first runs \
        every check again, and refuses unless each criterion holds.";

    fn decision(self) -> Decision {
        Decision::Complete { message: self.message, commit_message: self.commit_message }
    }
}
