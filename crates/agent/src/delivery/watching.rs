//! Looks at a pull request, and merges it when nothing is in the way.

use std::sync::Arc;
use std::time::Duration;

use forge::{ErrorKind, Forge};
use work::pull::{self, Awaiting, ForgeRules, Pull, PullFact, PullState, Report, Stage, Trouble};
use work::{Command, Item, Refusal, Target};

use super::forges::{self, refusal};
use super::report::ask;
use super::retiring::retire_if_merged;
use super::shells::BranchShells;
use super::{note, pull_of, record};
use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::shift::Shift;
use crate::workspaces::site::Site;

/// A person is waiting.
const PATIENCE: Duration = Duration::from_secs(15);

/// One round. `last` is the report of the round before: nothing is concluded from a single look, since a forge adds
/// jobs and works out conflicts after it has answered.
pub async fn watch(shift: &Shift, item: &Item, last: &mut Option<Report>) -> Result<(), Failure> {
    let (agent, pull) = (&shift.agent, pull_of(item)?);
    let forge = forges::connect(agent, &pull.route).await?;
    let (mut report, logs) = ask(agent, &forge, pull).await?;
    let steady = last.replace(report.clone()).as_ref() == Some(&report);
    if report.state == PullState::Open && steady {
        if let Some(base) = overtaken(shift, item, &report).await? {
            return record(shift, PullFact::Overtaken { base }).await.map(drop);
        }
        // Git has the last word on that.
        report.conflict = report.conflict.map(|_| false);
    }
    let looked = PullFact::Looked { report: Box::new(report), logs, steady };
    let had_trouble = pull.trouble.is_some();
    let item = note_if_news(agent, Command::Pull { duty: Some(shift.duty), fact: looked }, &item.id).await?;
    let head = pull_of(&item)?.current().filter(|_| steady && pull::awaiting(&item) == Some(Awaiting::Merge));
    match head {
        Some(report) => match forge.merge(report.number, &report.head).await {
            // The next look shows it.
            Err(error) if error.kind == ErrorKind::HeadMoved => Ok(()),
            // It is tried again, and a person is told if it lasts.
            Err(error) if error.kind == ErrorKind::NotMergeable => Err(refusal(ErrorKind::Down, error.message)),
            // The look that cleared it was not stored.
            Ok(()) if had_trouble => note(agent, &item.id, PullFact::Trouble(None)).await.map(drop),
            merged => Ok(merged?),
        },
        None => Ok(()),
    }
}

/// `Some` if others' commits have to be taken in, and true if those are the base's.
async fn overtaken(shift: &Shift, item: &Item, report: &Report) -> Result<Option<bool>, Failure> {
    let pull = pull_of(item)?;
    let (ours, branch) = pull.commit.as_ref().zip(pull.branch.as_ref()).ok_or(Refusal::Late)?;
    let is_behind = report.rules == ForgeRules::Behind && item.contract.target == Target::Merge;
    if report.head == *ours && report.conflict != Some(true) && !is_behind {
        return Ok(None);
    }
    let shells = BranchShells::of(&Site::of(&shift.agent, item).await?).await?;
    let found = async {
        if report.head != *ours {
            // The forge may only be late in showing our own push.
            return Ok((shells.fetch_existing(branch, &shift.abort).await? != *ours).then_some(false));
        }
        let base = shells.fetch_existing(&pull.route.base, &shift.abort).await?;
        Ok((!shells.upstream(&shift.abort)?.contains(ours, &base).await?).then_some(true))
    };
    let found = found.await;
    shells.close().await;
    found
}

/// A look that changes nothing is not stored, so a long wait writes nothing.
async fn note_if_news(agent: &Arc<Agent>, command: Command, id: &str) -> Result<Arc<Item>, Failure> {
    let item = agent.item(id).await?;
    if let Command::Pull { fact: PullFact::Looked { report, .. }, .. } = &command {
        // First, since a merge that is recorded ends the duty.
        retire_if_merged(agent, &item, report).await;
    }
    let next = work::apply(&item, command.clone(), agent.clock.now())?.item;
    if (&next.pull, &next.phase) == (&item.pull, &item.phase) {
        Ok(item)
    } else if matches!(command, Command::Pull { duty: Some(_), .. }) && pull::is_merging_again(&item, &next) {
        // Stored, each further refusal would be a new need, and the user would be told of it every few minutes.
        Ok(Arc::new(next))
    } else {
        Ok(agent.change_item(id, command).await?.item)
    }
}

/// Records how the pull request stands. Only the watch merges it, or finds it green for good.
pub async fn look(agent: &Arc<Agent>, forge: &Forge, item: &Item) -> Result<Arc<Item>, Failure> {
    let (report, logs) = ask(agent, forge, pull_of(item)?).await?;
    let fact = PullFact::Looked { report: Box::new(report), logs, steady: false };
    note_if_news(agent, Command::Pull { duty: None, fact }, &item.id).await
}

/// At the user's wish. It also has a delivery that is waiting for the forge try again at once.
pub async fn refresh(agent: &Arc<Agent>, id: &str) -> Result<Arc<Item>, Failure> {
    let mut item = agent.item(id).await?;
    if let Some(Trouble { text, lasting: true }) = pull_of(&item)?.trouble.clone() {
        item = note(agent, id, PullFact::Trouble(Some(Trouble { text, lasting: false }))).await?;
    }
    let pull = pull_of(&item)?;
    if pull.number.is_none() || pull.stage == Stage::Publishing && !item.is_closed() {
        return Ok(item);
    }
    let looking = async { look(agent, &forges::connect(agent, &pull.route).await?, &item).await };
    let silent = |_| refusal(ErrorKind::Down, format!("{} did not answer in time. Try again.", pull.route.forge));
    tokio::time::timeout(PATIENCE, looking).await.map_err(silent)?
}

/// For an item that follows this one up: its pull request as that now is, if it is still open.
pub async fn continued(agent: &Arc<Agent>, earlier: &Item) -> Result<Option<Pull>, Failure> {
    if earlier.pull().is_none_or(|pull| !pull.is_open()) {
        return Ok(None);
    }
    Ok(refresh(agent, &earlier.id).await?.pull().and_then(Pull::continued))
}
