//! `SubmitOutcome`: the executor's claim, and the Agent's look at it.

use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::Workspace;
use schemars::JsonSchema;
use serde::Deserialize;
use tools::Bench;
use work::evidence::{Cited, Finding, Ground, Judgement};
use work::question::with_options;
use work::text::clip;
use work::{Action, Attachment, Command, Completion, Item, MAX_REFUSALS, Outcome, Refusal};

use crate::attachments;
use crate::checks::{self, Wanted};
use crate::failure::{Failure, FailureSlot};
use crate::items::shift::Shift;
use crate::workshop::{Team, Workshop};
use crate::workspaces::changes;
use crate::workspaces::site::{Licence, Site};

const MAX_FILES: usize = 500;

#[derive(Clone)]
pub struct SubmitOutcome {
    shift: Shift,
    workshop: Arc<Workshop>,
    bench: Bench,
    team: Team,
    pub failure_slot: FailureSlot,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// completed: the objective is met. waiting: only the user can unblock you. retryable: something outside the work
    /// failed and may pass. failed: it cannot be done this way.
    outcome: Kind,
    /// What you did and found, in a few sentences. The Coordinator and later Actions see nothing else of your work.
    summary: String,
    /// The answer for the user, whole, in Markdown. Give it if the goal asks for an answer or a report.
    response: Option<String>,
    /// For waiting: what you need, put so that it can be answered without reading anything else.
    question: Option<String>,
    /// For waiting: answers to choose from, the best first. The user sees them numbered from 1, and may reply with a number.
    options: Option<Vec<String>>,
    /// Files that you created or changed, or on which your judgement rests. Each must exist in the workspace now.
    files: Option<Vec<String>>,
    /// One for each criterion that you can judge.
    checks: Option<Vec<Claim>>,
    /// Each choice you made that the user might have made otherwise, in a sentence. Most work has none.
    assumptions: Option<Vec<String>>,
}

impl Args {
    pub fn waiting(question: String, options: Option<Vec<String>>) -> Self {
        Self {
            outcome: Kind::Waiting,
            summary: with_options(&question, options),
            response: None,
            question: None,
            options: None,
            files: None,
            checks: None,
            assumptions: None,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Completed,
    Waiting,
    Retryable,
    Failed,
}

#[derive(Deserialize, JsonSchema)]
struct Claim {
    /// Its number.
    criterion: u32,
    status: Verdict,
    /// Where the user gave no check: a command, safe to repeat, that exits 0 only if the criterion holds.
    command: Option<String>,
    /// What you saw that shows it. Needed where no command decides.
    note: Option<String>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Passed,
    Failed,
}

/// What the executor is told of an outcome that the rules have weighed.
enum Answer {
    Recorded,
    Refused(String),
}

/// An executor's claims, by what decides them.
struct Sorted {
    commands: Vec<Wanted>,
    /// Those that no command decides: the criterion, whether it is met, and the note.
    judged: Vec<(u32, bool, String)>,
    /// The criteria whose command this Run chose.
    proposed: Vec<u32>,
}

#[async_trait]
impl Tool for SubmitOutcome {
    type Args = Args;
    const NAME: &'static str = "SubmitOutcome";
    const DESCRIPTION: &'static str = "End your work on this Action. For `completed`, Work Center ends your background \
        processes, runs the command of each criterion that you report as passed, and looks for each file. What does \
        not hold comes back to you to mend, and the third refusal fails the Action.";
    const REPLAY: Replay = Replay::Safe;

    async fn run(&self, args: Args, _: &Abort) -> Result<Output, ToolError> {
        let answer = self.submit(args).await;
        // Unless that ended the Run, the executor may write again.
        if !self.shift.abort.is_cancelled()
            && let Err(failure) = changes::open(&self.workshop.site, self.workshop.action).await
        {
            return Ok(self.failure_slot.end_turn_with(failure));
        }
        match answer {
            Ok(Answer::Recorded) => Ok(Output::concluding("Recorded.")),
            Ok(Answer::Refused(why)) => Err(ToolError::new(why)),
            Err(Failure::Refused(Refusal::Unheard)) => Err(ToolError::new(
                "A message has arrived for you, and follows. Act on it, then submit again. This is not held against you.",
            )),
            Err(Failure::Refused(refusal)) if refusal != Refusal::Late => Err(ToolError::new(refusal)),
            Err(Failure::Request(mistake)) => Err(ToolError::new(mistake)),
            Err(failure) => Ok(self.failure_slot.end_turn_with(failure)),
        }
    }
}

impl SubmitOutcome {
    pub fn new(shift: Shift, workshop: Arc<Workshop>, bench: Bench, team: Team) -> Self {
        Self { shift, workshop, bench, team, failure_slot: FailureSlot::default() }
    }

    async fn submit(&self, args: Args) -> Result<Answer, Failure> {
        let (shift, action) = (&self.shift, &self.workshop.action);
        let item = shift.item().await?;
        if !item.action(*action)?.inbox.is_empty() {
            return Err(Refusal::Unheard.into());
        }
        let summary = args.summary.clone();
        let (outcome, objections) = match args.outcome {
            Kind::Completed => {
                let completion = self.examine_claim(&item, args).await?;
                let objections = completion.objections(&item.contract);
                (Outcome::Completed(completion), objections)
            }
            Kind::Waiting => {
                let question = with_options(args.question.as_deref().unwrap_or(&summary), args.options);
                (Outcome::Waiting { summary, question }, Vec::new())
            }
            Kind::Retryable => (Outcome::Retryable { summary }, Vec::new()),
            Kind::Failed => (Outcome::Failed { summary }, Vec::new()),
        };
        let item = shift.apply(Command::Submit { duty: shift.duty, outcome }).await?.item;
        if objections.is_empty() {
            return Ok(Answer::Recorded);
        }
        let next = match item.action(*action)?.running() {
            Some(run) => format!(
                "Mend the cause and submit again, or report truthfully what does not hold. This was refusal {} of {}.",
                run.refusals, MAX_REFUSALS
            ),
            None => "That was the last refusal, so this attempt has failed.".into(),
        };
        let found = objections.join("\n\n");
        Ok(Answer::Refused(format!("Work Center checked your claim, and refused it.\n\n{found}\n\n{next}")))
    }

    /// Gathers the Agent's own evidence on a claim that the work is complete.
    async fn examine_claim(&self, item: &Item, args: Args) -> Result<Completion, Failure> {
        let (shift, Workshop { site, action, licence, .. }) = (&self.shift, &*self.workshop);
        if let Some(number) = self.team.at_work().await {
            return Err(Failure::invalid(format!(
                "Sub-agent {number} is still at work. Wait for it or close it first."
            )));
        }
        let (mut paths, claims) = (args.files.unwrap_or_default(), args.checks.unwrap_or_default());
        if paths.len() > MAX_FILES {
            return Err(Refusal::TooMany { what: "files in one outcome", limit: MAX_FILES }.into());
        }
        // A judgement may well rest on an attachment, which lies outside the workspace and cannot change.
        let kept = attachments::folder(&site.agent.home, &item.id);
        let workspace = &self.bench.workspace;
        let means = |path: &str, file: &Attachment| {
            Path::new(path) == kept.join(&file.id) || (path == file.name && !workspace.resolve(path).is_file())
        };
        paths.retain(|path| !item.contract.attachments.iter().any(|file| means(path, file)));
        let Sorted { commands, judged, proposed } = sort_claims(item, &claims, *licence)?;

        self.bench.close().await;
        changes::close(site, *action).await?;
        require_no_conflict(item.action(*action)?, site).await?;
        let has_the_turn = licence.writes || commands.is_empty();
        let _turn = if has_the_turn { None } else { Some(shift.claim(false, Some(workspace)).await?) };
        let claimed = commands.iter().map(|wanted| wanted.criterion).collect();
        let (mut findings, checkpoint) = self.run_claimed_checks(commands).await?;
        let (files, missing) = cite_files(workspace, paths).await?;
        checks::sort_out(site, *action, checkpoint.as_deref(), &files).await?;
        findings.extend(judged.into_iter().map(|(criterion, met, note)| {
            let judgement =
                Judgement { met, note, files: files.clone(), changed: Vec::new(), checkpoint: checkpoint.clone() };
            Finding { criterion, ground: Ground::Judgement(judgement) }
        }));
        let (summary, response, assumptions) = (args.summary, args.response, args.assumptions.unwrap_or_default());
        Ok(Completion { summary, response, files, missing, findings, claimed, proposed, assumptions })
    }

    /// Also gives the checkpoint that they left. The caller holds the turn to write.
    async fn run_claimed_checks(&self, commands: Vec<Wanted>) -> Result<(Vec<Finding>, Option<String>), Failure> {
        let (shift, Workshop { site, action, .. }) = (&self.shift, &*self.workshop);
        let mut checkpoint = site.look().await?;
        let findings = checks::run(site, checkpoint.clone(), commands, &shift.abort).await?;
        let wrote = |it: &Finding| matches!(&it.ground, Ground::Check(check) if !check.scene.wrote.is_empty());
        if findings.iter().any(wrote) {
            // A formatter in a check works on this Action's lines, and a proposed command is the model's own doing.
            changes::open_from(site, *action, checkpoint).await?;
            changes::close(site, *action).await?;
            checkpoint = site.look().await?;
        }
        Ok((findings, checkpoint))
    }
}

/// `licence` is the Run's, which a command of its own choosing keeps.
fn sort_claims(item: &Item, claims: &[Claim], licence: Licence) -> Result<Sorted, Failure> {
    let (mut commands, mut judged, mut proposed) = (Vec::new(), Vec::new(), Vec::new());
    for (place, claim) in claims.iter().enumerate() {
        let (number, met) = (claim.criterion, claim.status == Verdict::Passed);
        if claims[..place].iter().any(|earlier| earlier.criterion == number) {
            return Err(Failure::invalid(format!("Criterion {number} is in `checks` twice. Give it once.")));
        }
        let note = claim.note.as_deref().unwrap_or_default().trim();
        let criterion = item.contract.criterion(number)?;
        // "Not met" may dispute a command that a model chose, and never the user's.
        let command = if met { criterion.command(claim.command.as_deref()) } else { criterion.check.as_deref() };
        match command {
            Some(command) => {
                let is_its_own = criterion.given().is_none() && claim.command.as_deref() == Some(command);
                proposed.extend(is_its_own.then_some(number));
                let licence = if is_its_own { licence } else { checks::licence(item, criterion) };
                commands.extend(met.then(|| Wanted { criterion: number, command: command.into(), licence }));
            }
            None if met && note.is_empty() => {
                let message = format!("Criterion {number} has no check, so give a `command` or a `note` for it.");
                return Err(Failure::invalid(message));
            }
            None => judged.push((number, met, clip(note, 4_000).into_owned())),
        }
    }
    Ok(Sorted { commands, judged, proposed })
}

/// The files that are there, each once, and the paths of those that are not.
async fn cite_files(workspace: &Workspace, paths: Vec<String>) -> Result<(Vec<Cited>, Vec<String>), Failure> {
    let (mut files, mut missing) = (Vec::new(), Vec::new());
    for cited in checks::cite(workspace, paths).await? {
        match cited {
            Ok(file) if files.contains(&file) => {}
            Ok(file) => files.push(file),
            Err(path) => missing.push(work::text::headline(&path, 300)),
        }
    }
    Ok((files, missing))
}

async fn require_no_conflict(action: &Action, site: &Site) -> Result<(), Failure> {
    let Some(tree) = &action.worktree else { return Ok(()) };
    let left = site.unresolved(&tree.conflicts, &tree.base).await?;
    if left.is_empty() {
        return Ok(());
    }
    Err(Failure::invalid(format!(
        "These still have conflict markers, or a `~conflict` file beside them: {left}. Resolve them, then submit again."
    )))
}
