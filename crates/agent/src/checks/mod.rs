//! The Agent's own look at a workspace: running checks, and seeing whether cited files are as they were.

mod cited;
mod running;

pub use cited::{cite, inspect, sort_out};
use engine::Abort;
pub use running::{Wanted, run, run_command};
use work::evidence::{CheckEnding, Finding, Ground};
use work::{Access, Command, Criterion, Fault, FaultKind, Item, Occupation};

use crate::failure::Failure;
use crate::items::preparing;
use crate::items::shift::Shift;
use crate::workspaces::site::{Licence, Site};

/// The command of each criterion that has one. A proposed one keeps the licence of the Run that chose it.
pub fn commands(item: &Item) -> Vec<Wanted> {
    let wanted = |(number, criterion): (u32, &Criterion)| {
        let command = criterion.command(None)?.to_owned();
        Some(Wanted { criterion: number, command, licence: licence(item, criterion) })
    };
    (1..).zip(&item.contract.criteria).filter_map(wanted).collect()
}

pub fn licence(item: &Item, criterion: &Criterion) -> Licence {
    let users = Licence { access: item.contract.access, writes: true };
    let chooser = || {
        let source = criterion.chooser.filter(|_| criterion.check.is_none())?;
        let action = item.action(source.action).ok()?;
        let run = action.runs.iter().find(|run| run.number == source.run)?;
        Some(Licence { access: run.access.min(users.access), writes: action.writes() })
    };
    // A caller's stays in the sandbox, whatever access the user gives the item later.
    let callers = criterion.proposed.as_ref().map(|_| Licence { access: Access::Workspace, ..users });
    callers.or_else(chooser).unwrap_or(users)
}

pub async fn baseline(shift: &Shift) -> Result<(), Failure> {
    let site = preparing::ensure_workspace(shift).await?;
    let _turn = shift.claim(false, Some(&site.workspace)).await?;
    let item =
        shift.apply_unless_aborted(Command::Occupy { duty: shift.duty, occupation: Occupation::Baseline }).await?;
    let findings = run(&site, site.look().await?, commands(&item), &shift.abort).await?;
    let checks = findings.into_iter().filter_map(|finding| match finding.ground {
        Ground::Check(check) => Some(check),
        Ground::Judgement(_) => None,
    });
    shift.apply(Command::Baseline { duty: shift.duty, checks: checks.collect() }).await.map(drop)
}

/// Runs every check, also one that is not stale, since an ignored file may have changed unseen. The caller holds the
/// turn to write. Gives the fault of a user's check that could not be started.
pub async fn verify(site: &Site, abort: &Abort) -> Result<Option<Fault>, Failure> {
    // One look only. With a file that keeps changing, a second would make all that follows stale.
    let first = site.look().await?;
    let item = site.item().await?;
    let findings = run(site, first, commands(&item), abort).await?;
    let fault = findings.iter().find_map(|finding| unstartable(&item, finding));
    inspect(site, &item, findings).await?;
    Ok(fault)
}

fn unstartable(item: &Item, Finding { criterion, ground }: &Finding) -> Option<Fault> {
    let Ground::Check(check) = ground else { return None };
    item.contract.criterion(*criterion).ok()?.given().filter(|_| check.ending == CheckEnding::NotStarted)?;
    let message = format!(
        "The check `{}` could not be started, so the work is neither proven nor at fault. Install what it needs and \
         resume, or change the check.\n{}",
        check.command,
        work::text::clip(check.output.trim(), 1_000)
    );
    Some(Fault::new(FaultKind::Check, message))
}
