//! What the Agent does for an `integrate` Action before its executor runs.

use work::changes::{self, Paths};
use work::{Action, Command, Fact, Refusal};

use crate::failure::Failure;
use crate::items::shift::Shift;
use crate::workspaces::site::Site;
use crate::workspaces::worktrees;

/// Merges all the sources into the workspace, or else none, and stops the Action. Says which.
///
/// After a crash in between, the same changes are merged once more, and are found to be there.
pub async fn merge(shift: &Shift, site: &Site, action: &Action) -> Result<bool, Failure> {
    let stop = async |paths| hold_up(shift, paths).await.map(|()| false);
    let item = worktrees::refresh_sources(site, action).await?;
    if !item.incomplete_sources(action).is_empty() {
        return stop(Paths::default()).await;
    }
    let deltas: Vec<_> = changes::to_merge(&item, action).iter().map(|(_, tree)| tree.delta()).collect();
    if deltas.is_empty() {
        return Ok(true);
    }
    // The last moment at which a Stop keeps the user's folder as it is.
    if shift.abort.is_cancelled() {
        return Err(Refusal::Late.into());
    }
    let landed = match site.checkpoints.land(site.workspace.root(), deltas).await? {
        Ok(landed) => landed,
        Err(conflicts) => {
            // So that the item can tell whether the workspace may have a part in the conflict.
            site.look().await?;
            return stop(conflicts).await;
        }
    };
    site.record(Fact::Integrated { action: action.number }).await?;
    if !landed.left.is_empty() {
        let left = Paths::from_iter(landed.left);
        let text = format!("These are ignored or too large to merge, and were left as they are: {left}");
        shift.apply(Command::Note { duty: shift.duty, text }).await?;
    }
    shift.tidy().await;
    Ok(true)
}

/// The Action waits for a person, since its sources cannot be merged. `paths` are those in conflict, if that is why.
pub async fn hold_up(shift: &Shift, paths: Paths) -> Result<(), Failure> {
    shift.apply_unless_aborted(Command::Unmerged { duty: shift.duty, paths }).await.map(drop)
}
