//! An item's way from complete to done, when its target is on a forge.

use chrono::TimeDelta;

use super::{Step, lifecycle};
use crate::pull::{self, Feedback, Published, Pull, PullFact, PullState, Report, Round, Route, Stage};
use crate::{Duty, Event, Fault, FaultKind, Halt, Phase, Refusal, Speaker, Target, Topic, Wake, evidence, fence, text};

/// How long CI may take to show that it has begun.
const CI_PATIENCE: TimeDelta = TimeDelta::minutes(10);
/// A quick job, such as a licence check, can be green before the others have appeared.
const CI_GATHERING: TimeDelta = TimeDelta::seconds(20);
/// How long a forge may take to say whether there is a conflict.
const CONFLICT_PATIENCE: TimeDelta = TimeDelta::seconds(30);
const MAX_FEEDBACK: usize = 30;
const MAX_ROUNDS: usize = 20;

fn pull(step: &mut Step) -> Result<&mut Pull, Refusal> {
    step.item.pull.as_mut().ok_or(Refusal::NoPull)
}

fn tell(step: &mut Step, text: &str) {
    step.say(Speaker::Agent, None, text, Topic::Plain);
}

/// `Complete` was accepted.
pub(super) fn begin(step: &mut Step, account: &str, commit_message: Option<&str>) -> Result<(), Refusal> {
    let given = text::optional("commit message", commit_message.unwrap_or_default(), text::SHORT)?;
    let (title, name) = (text::headline(&step.item.title, 72), pull::branch_name(&step.item.title, &step.item.id));
    let pull = pull(step)?;
    pull.branch.get_or_insert(name);
    if pull.published.is_none() {
        pull.rounds.clear();
    } else if pull.rounds.len() == MAX_ROUNDS {
        pull.rounds.remove(1);
    }
    pull.rounds.push(Round { cause: headlines(&pull.feedback), account: account.trim().into() });
    pull.message = given.unwrap_or_else(|| format!("{title}\n\n{}", account.trim()));
    (pull.stage, pull.answered) = (Stage::Publishing, true);
    Ok(())
}

/// An item that has a branch keeps its route.
pub(crate) fn route(step: &mut Step, target: Target, route: Route) -> Result<(), Refusal> {
    if step.item.pull.as_ref().is_none_or(|pull| pull.commit.is_none() && pull.number.is_none()) {
        step.item.pull = Some(Pull::new(route));
    }
    lifecycle::deliver(step, target)
}

pub(crate) fn approve(step: &mut Step, commit: Option<&str>) -> Result<(), Refusal> {
    let is_watched = step.item.contract.target == Target::Merge && pull(step)?.stage == Stage::Watching;
    let pull = pull(step)?;
    let head = pull.current().filter(|_| is_watched).ok_or(Refusal::NothingToApprove)?.head.clone();
    if commit.is_some_and(|seen| seen.len() < text::SHORT_COMMIT || !head.starts_with(&seen.to_lowercase())) {
        return Err(Refusal::OtherHead { head });
    }
    pull.approved = Some(head.clone());
    step.events.push(Event::Approved { commit: head });
    Ok(())
}

pub(crate) fn skip_ci(step: &mut Step) -> Result<(), Refusal> {
    let pull = pull(step)?;
    if pull.current().is_none_or(|report| !report.jobs.is_empty()) {
        return Err(Refusal::CiReports);
    }
    pull.without_ci = true;
    tell(step, "CI is no longer waited for.");
    Ok(())
}

/// What has happened to the worktree or the branch is recorded whatever has become of the item. What moves the item
/// on takes the duty.
pub(crate) fn record(step: &mut Step, duty: Option<Duty>, fact: PullFact) -> Result<(), Refusal> {
    let has_duty = duty.is_some_and(|it| matches!(it, Duty::Deliver { .. }) && fence::duty(&step.item, it).is_ok());
    match fact {
        PullFact::Seated { worktree, commit } => {
            let item = &mut step.item;
            item.contract.isolation.get_or_insert_default();
            (item.origin, item.checkpoint) = (Some(worktree.base.clone()), Some(worktree.tip.clone()));
            (item.worktree, item.epoch) = (Some(worktree), item.epoch + 1);
            let pull = pull(step)?;
            pull.remote_head = pull.number.map(|_| commit.clone());
            pull.commit = Some(commit);
            step.events.push(Event::Isolated { action: None });
        }
        PullFact::Unsettled { commit, is_theirs } => {
            let pull = pull(step)?;
            if is_theirs {
                pull.remote_head = Some(commit.clone());
            }
            (pull.commit, pull.unsettled, pull.merging) = (Some(commit), true, None);
        }
        PullFact::Settled { checkpoint } => {
            let pull = pull(step)?;
            (pull.checkpoint, pull.unsettled) = (Some(checkpoint), false);
        }
        PullFact::Merging { commit, conflicts, base } => {
            let pull = pull(step)?;
            (pull.merging, pull.unsettled) = (Some((commit, conflicts.clone())), false);
            pull.outdated &= base.is_none();
            if let Some((base, tree)) = base.zip(step.item.worktree.as_mut()) {
                // What the base has gained is no part of the item's diff.
                (step.item.origin, tree.base) = (Some(base.clone()), base);
            }
            if !conflicts.is_empty() && !step.item.is_closed() {
                hand_back(step, vec![Feedback::Conflict { paths: conflicts }])?;
            }
        }
        PullFact::Pushed { commit } => {
            pull(step)?.remote_head = Some(commit.clone());
            step.events.push(Event::Pushed { commit });
        }
        PullFact::Looked { report, logs, steady } => look(step, *report, &logs, steady && has_duty)?,
        PullFact::Trouble(trouble) => pull(step)?.trouble = trouble,

        _ if !has_duty => return Err(Refusal::Late),
        PullFact::Unresolved(paths) => hand_back(step, vec![Feedback::Conflict { paths }])?,
        PullFact::Checked { commit } => {
            if holds(step)? {
                pull(step)?.proven = Some(commit);
            }
        }
        // A recurring job often finds that there is nothing to do.
        PullFact::Empty if step.item.occasion.is_some() => {
            tell(step, "Nothing had to be changed, so no pull request was opened.");
            lifecycle::close(step, Phase::Done);
        }
        PullFact::Empty => pull(step)?.stage = Stage::Empty,
        PullFact::Published { number, expects_ci } => publish(step, number, expects_ci)?,
        PullFact::Overtaken { base } => {
            let pull = pull(step)?;
            (pull.stage, pull.outdated) = (Stage::Publishing, base);
            let what = if base { "The base has moved on" } else { "Someone else has pushed to the branch" };
            tell(step, &format!("{what}. That is taken in, and the result is checked again."));
        }
    }
    Ok(())
}

fn publish(step: &mut Step, number: u64, expects_ci: bool) -> Result<(), Refusal> {
    let (at, checkpoint) = (step.now, step.item.worktree.as_ref().map(|tree| tree.tip.clone()));
    let pull = pull(step)?;
    let commit = pull.proven.clone().filter(|proven| pull.remote_head.as_ref() == Some(proven)).ok_or(Refusal::Late)?;
    // A new head has no jobs for a moment.
    let had_ci = pull.published.as_ref().is_some_and(|it| it.expects_ci)
        || pull.report.as_ref().is_some_and(|report| !report.jobs.is_empty());
    let is_new = pull.published.as_ref().is_none_or(|earlier| earlier.commit != commit);
    let text = format!("Commit {} is proven, and is the head of pull request #{number}.", text::short_commit(&commit));
    let earlier_jobs = pull.report.iter().flat_map(|report| &report.jobs).map(|job| job.name.clone()).collect();
    pull.published = Some(Published { commit, checkpoint, at, expects_ci: expects_ci || had_ci, earlier_jobs });
    (pull.number, pull.stage, pull.outdated) = (Some(number), Stage::Watching, false);
    // A review stays until a model has seen it, and something was pushed after that.
    let is_answered = std::mem::take(&mut pull.answered) && is_new;
    pull.feedback.retain(|feedback| !is_answered && matches!(feedback, Feedback::Review { .. }));
    (pull.trouble, pull.ci_is_silent) = (None, false);
    if is_new {
        tell(step, &text);
    }
    Ok(())
}

/// Whether every criterion does. If not, the Coordinator is told.
fn holds(step: &mut Step) -> Result<bool, Refusal> {
    let gaps = evidence::progress(&step.item).gaps;
    if gaps.is_empty() {
        return Ok(true);
    }
    pull(step)?.proven = None;
    hand_back(step, vec![Feedback::Unproven { gaps }]).map(|()| false)
}

fn keep(pull: &mut Pull, news: Vec<Feedback>) {
    pull.heard.extend(news.iter().filter_map(Feedback::id));
    // Those that are not the forge's say how things stand, and give way to the next.
    pull.feedback.retain(|earlier| earlier.id().is_some() || news.iter().all(|new| new.id().is_some()));
    pull.feedback.extend(news);
    pull.feedback.drain(..pull.feedback.len().saturating_sub(MAX_FEEDBACK));
}

fn headlines(feedback: &[Feedback]) -> String {
    let mut headlines = Vec::from_iter(feedback.iter().filter(|it| it.starts_work()).map(Feedback::headline));
    headlines.dedup();
    headlines.join(" ")
}

fn hand_back(step: &mut Step, news: Vec<Feedback>) -> Result<(), Refusal> {
    let (headlines, pull) = (headlines(&news), pull(step)?);
    keep(pull, news);
    (pull.stage, pull.trouble) = (Stage::Working, None);
    tell(step, &headlines);
    step.wake(Wake::Forge);
    Ok(())
}

fn look(step: &mut Step, report: Report, logs: &[(String, String)], steady: bool) -> Result<(), Refusal> {
    let (now, target, is_done) = (step.now, step.item.contract.target, step.item.phase == Phase::Done);
    let is_pushed = step.item.is_pushed();
    let is_in_hand = step.item.phase == Phase::Open && step.item.is_being_delivered();
    let pull = pull(step)?;
    let mut news = pull.news_in(&report);
    for feedback in &mut news {
        if let Feedback::FailedJob { job, log } = feedback {
            *log = logs.iter().find(|(id, _)| *id == job.id).map(|(_, text)| text.clone());
        }
    }
    let (state, is_sure_of_conflicts) = (report.state, report.conflict.is_some());
    if report.base != pull.route.base {
        (pull.route.base, pull.retargeted, pull.approved) = (report.base.clone(), true, None);
    }
    let waited = pull.published.as_ref().map_or(TimeDelta::zero(), |published| now - published.at);
    let earlier = pull.published.as_ref().map_or(&[][..], |published| &published.earlier_jobs);
    let has_them_all =
        !earlier.is_empty() && earlier.iter().all(|name| report.jobs.iter().any(|job| job.name == *name));
    (pull.ci_is_silent, pull.ci_is_young) = (waited > CI_PATIENCE, waited < CI_GATHERING && !has_them_all);
    (pull.report, pull.trouble) = (Some(report), None);
    match state {
        // It is offered as a follow-up, unless someone has pushed since.
        PullState::Open if is_done && pull.current().is_some() => keep(pull, news),
        _ if is_done => pull.feedback.clear(),
        _ if !is_in_hand => {}
        PullState::Open if pull.stage != Stage::Watching || pull.current().is_none() => {}
        PullState::Open if news.iter().any(Feedback::starts_work) => hand_back(step, news)?,
        PullState::Open => {
            keep(pull, news);
            let is_there = pull.obstacle(target).is_none() && (is_sure_of_conflicts || waited > CONFLICT_PATIENCE);
            if holds(step)? && is_there && steady {
                arrive(step, "is open, and no CI job has failed")?;
            }
        }
        PullState::Merged if !pull.answered && pull.current().is_some() => arrive(step, "is merged")?,
        PullState::Merged if !pull.answered => {
            arrive(step, "was merged by someone else, with later commits that Work Center has not checked")?;
        }
        PullState::Merged if is_pushed => arrive(step, "is merged")?,
        PullState::Merged => halt(step, "was merged before this work was pushed. Deliver the files, or cancel")?,
        PullState::Closed => {
            halt(step, "was closed on the forge. Reopen it there and resume, deliver the files instead, or cancel")?;
        }
    }
    Ok(())
}

fn arrive(step: &mut Step, how: &str) -> Result<(), Refusal> {
    let pull = pull(step)?;
    let text = format!("{} {how}: {}", pull.name(), pull.report.as_ref().map_or("", |report| &report.url));
    step.say(Speaker::Agent, None, &text, Topic::Completion);
    lifecycle::close(step, Phase::Done);
    Ok(())
}

fn halt(step: &mut Step, why: &str) -> Result<(), Refusal> {
    let message = format!("{} {why}. The work is kept.", pull(step)?.name());
    step.end_turn();
    step.halt(Halt::Fault(Fault::new(FaultKind::Forge, message)));
    Ok(())
}

/// The target is no longer on the forge, so the Coordinator completes the item anew.
pub(super) fn give_up(step: &mut Step) {
    let pull = step.item.pull.as_mut().filter(|pull| pull.stage != Stage::Working);
    if let Some(pull) = pull {
        pull.stage = Stage::Working;
        step.wake(Wake::ContractChanged);
        if matches!(step.item.halt(), Some(Halt::Fault(_))) {
            lifecycle::go_on(step);
        }
    }
}
