//! A Run from its beginning to its outcome.

use super::Step;
use crate::assignment::Assignment;
use crate::evidence::{Check, CheckEnding, Finding, Ground, Source};
use crate::{
    ActionStatus, Completion, Contract, Duty, Event, Letter, Outcome, Refusal, Run, RunStatus, Speaker, Topic, Usage,
    Wait, fence, text,
};

/// The refusal of a claim that fails the Run.
pub const MAX_REFUSALS: u32 = 3;

pub(crate) fn begin(step: &mut Step, duty: Duty, assignment: Assignment) -> Result<(), Refusal> {
    let number = fence::execution(&step.item, duty, false)?;
    let access = step.item.contract.access;
    let action = step.item.action_mut(number)?;
    action.status = ActionStatus::Running;
    let was_parked = action.runs.last_mut().is_some_and(|run| std::mem::take(&mut run.parked));
    let run = match action.runs.last_mut() {
        Some(run) if was_parked && run.assignment == assignment && run.access == access => {
            (run.status, run.ended_at, run.summary) = (RunStatus::Running, None, None);
            run.number
        }
        last => {
            let number = last.map_or(1, |last| last.number + 1);
            action.runs.push(Run {
                number,
                status: RunStatus::Running,
                assignment,
                access,
                warnings: Vec::new(),
                started_at: step.now,
                ended_at: None,
                parked: false,
                requests: 0,
                usage: Usage::default(),
                refusals: 0,
                summary: None,
                response: None,
                files: Vec::new(),
                findings: Vec::new(),
            });
            number
        }
    };
    step.item.epoch += u64::from(action.writes_in_place());
    step.events.push(Event::Run { action: number, run, status: RunStatus::Running });
    Ok(())
}

pub(crate) fn doubt(step: &mut Step, number: u32, entry: u64, command: String) -> Result<(), Refusal> {
    let action = step.item.action(number)?;
    if action.status != ActionStatus::Ready || action.doubted >= Some(entry) {
        return Err(Refusal::Late);
    }
    step.move_action(number, ActionStatus::Waiting)?;
    let action = step.item.action_mut(number)?;
    (action.wait, action.doubted) = (Some(Wait::Uncertain(command)), Some(entry));
    Ok(())
}

pub(crate) fn hear(step: &mut Step, duty: Duty, letters: usize) -> Result<(), Refusal> {
    let number = fence::execution(&step.item, duty, true)?;
    let inbox = &mut step.item.action_mut(number)?.inbox;
    inbox.drain(..letters.min(inbox.len()));
    Ok(())
}

pub(crate) fn submit(step: &mut Step, duty: Duty, outcome: Outcome) -> Result<(), Refusal> {
    let number = fence::execution(&step.item, duty, true)?;
    if !step.item.action(number)?.inbox.is_empty() {
        return Err(Refusal::Unheard);
    }
    let read = |summary: &str| text::required("summary", summary, text::SHORT);
    match outcome {
        Outcome::Completed(completion) => complete(step, number, &read(&completion.summary)?, completion),
        Outcome::Waiting { summary, question } => {
            let question = text::required("question", &question, text::SHORT)?;
            step.end_run(number, RunStatus::Waiting, &read(&summary)?)?;
            step.move_action(number, ActionStatus::Waiting)?;
            step.say(Speaker::Executor, Some(number), &question, Topic::Question);
            step.item.action_mut(number)?.wait = Some(Wait::Question(question));
            Ok(())
        }
        Outcome::Retryable { summary } => {
            step.end_run(number, RunStatus::Retryable, &read(&summary)?)?;
            if step.take_attempt(number).is_err() {
                return step.end_action(number, ActionStatus::Failed);
            }
            let action = step.item.action_mut(number)?;
            let words = format!("This is attempt {}. Go on from where you are.", action.attempts);
            action.inbox.push(Letter::from_agent(&words));
            step.move_action(number, ActionStatus::Ready)
        }
        Outcome::Failed { summary } => end_in_failure(step, number, &read(&summary)?),
    }
}

pub(crate) fn fail(step: &mut Step, duty: Duty, reason: &str) -> Result<(), Refusal> {
    let number = fence::execution(&step.item, duty, true)?;
    end_in_failure(step, number, &text::clip(reason, text::SHORT))
}

fn end_in_failure(step: &mut Step, number: u32, summary: &str) -> Result<(), Refusal> {
    step.end_run(number, RunStatus::Failed, summary)?;
    step.end_action(number, ActionStatus::Failed)
}

impl Completion {
    /// Where the claim and what the Agent found part ways, in words.
    pub fn objections(&self, contract: &Contract) -> Vec<String> {
        // That a check which the executor did not choose cannot start is no fault of the work.
        let is_excused = |number: u32, check: &Check| {
            check.ending == CheckEnding::NotStarted && contract.criterion(number).is_ok_and(|it| it.given().is_some())
        };
        let missing = self.missing.iter().map(|path| format!("{path} is not a file in the workspace."));
        let failed = self.findings.iter().filter_map(|Finding { criterion, ground }| match ground {
            Ground::Check(check)
                if self.claimed.contains(criterion) && !check.passed() && !is_excused(*criterion, check) =>
            {
                Some(format!("Criterion {criterion}: `{}` {}.\n{}", check.command, check.ending, check.output.trim()))
            }
            _ => None,
        });
        missing.chain(failed).collect()
    }
}

fn complete(step: &mut Step, number: u32, summary: &str, mut completion: Completion) -> Result<(), Refusal> {
    let response = text::optional("response", completion.response.as_deref().unwrap_or_default(), text::LONG)?;
    step.assume(Some(number), &completion.assumptions)?;
    let objections = completion.objections(&step.item.contract);
    let is_isolated = step.item.action(number)?.is_isolated();
    for criterion in step.item.contract.criteria.iter_mut().filter(|_| !is_isolated) {
        criterion.compare_files(&completion.files);
    }
    let source = Source { action: number, run: step.item.action(number)?.running().ok_or(Refusal::Late)?.number };
    for criterion in completion.proposed.iter().filter(|_| !is_isolated) {
        step.item.contract.criterion_mut(*criterion)?.chooser = Some(source);
    }
    let run = step.item.action_mut(number)?.running_mut().ok_or(Refusal::Late)?;
    if is_isolated {
        run.findings = std::mem::take(&mut completion.findings);
    }
    if objections.is_empty() {
        (run.response, run.files) = (response, completion.files.clone());
        step.item.vanished.retain(|path| completion.files.iter().all(|file| file.path != *path));
        step.end_run(number, RunStatus::Completed, summary)?;
        step.record(completion.findings, Some(source))?;
        return step.end_action(number, ActionStatus::Completed);
    }

    run.refusals += 1;
    let is_last = run.refusals >= MAX_REFUSALS;
    step.events.push(Event::ClaimRefused { action: number, run: source.run });
    if is_last {
        let objections = objections.join("\n");
        let reason =
            format!("Its claim to be complete was refused {MAX_REFUSALS} times. {}", text::clip(&objections, 2_000));
        end_in_failure(step, number, &reason)?;
    }
    // Only a completed Run can attest, but what the Agent saw stands.
    completion.findings.retain(|finding| matches!(finding.ground, Ground::Check(_)));
    step.record(completion.findings, Some(source))
}
