//! Who may run now: within an item, and across the Agent. Who runs it is in [`crate::assignment`].

use std::collections::HashMap;
use std::path::PathBuf;

use crate::{Action, ActionStatus, Item};

/// Actions run in the order of their numbers, except that those which read or are isolated run side by side.
pub(crate) fn is_next(item: &Item, action: &Action) -> bool {
    let coordinator = &item.coordinator;
    let plan_is_in_doubt = coordinator.is_due() || coordinator.question.is_some();
    if coordinator.asker() == Some(crate::Speaker::User) || plan_is_in_doubt && action.runs.is_empty() {
        return false;
    }
    let holds_it_up = |earlier: &Action| match earlier.status {
        ActionStatus::Ready | ActionStatus::Running => true,
        // A later plan was made in the knowledge that this one waits.
        ActionStatus::Waiting => earlier.plan >= action.plan,
        _ => false,
    };
    // One that resolves a conflict is the source of an earlier Action, and all that follows is waiting for that one.
    let goes_first = item.unfinished().any(|it| it.number < action.number && it.brief.sources.contains(&action.number));
    let depends_on = |other: &&Action| {
        let is_in_the_way = other.number < action.number && (other.writes_in_place() || action.writes_in_place());
        action.brief.sources.contains(&other.number) || is_in_the_way && !goes_first
    };
    // What was under way goes on, even past an earlier Action that is held back.
    !item
        .actions
        .iter()
        .filter(depends_on)
        .any(|earlier| holds_it_up(earlier) && !(plan_is_in_doubt && earlier.runs.is_empty()))
}

/// What a Run or a check needs before it may begin.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claim {
    pub item: String,
    /// One of the Agent's `max_concurrent_actions`.
    pub slot: bool,
    /// The turn to write in this canonical folder.
    pub folder: Option<PathBuf>,
}

impl Claim {
    fn overlaps(&self, other: &Self) -> bool {
        matches!((&self.folder, &other.folder), (Some(a), Some(b)) if a.starts_with(b) || b.starts_with(a))
    }
}

/// The claims that are granted and those that wait, each under a ticket of the caller's choosing.
#[derive(Debug, Default)]
pub struct Queue {
    waiting: Vec<(u64, Claim)>,
    granted: Vec<(u64, Claim)>,
    /// When each item that has a claim was last served, as a count of grants.
    served: HashMap<String, u64>,
    grants: u64,
}

impl Queue {
    pub fn join(&mut self, ticket: u64, claim: Claim) {
        // A newcomer takes its place behind those who were served before it came.
        self.served.entry(claim.item.clone()).or_insert(self.grants);
        self.waiting.push((ticket, claim));
    }

    pub fn leave(&mut self, ticket: u64) {
        let Some((_, left)) = [&mut self.granted, &mut self.waiting]
            .into_iter()
            .find_map(|claims| claims.iter().position(|(held, _)| *held == ticket).map(|place| claims.remove(place)))
        else {
            return;
        };
        if !self.granted.iter().chain(&self.waiting).any(|(_, claim)| claim.item == left.item) {
            self.served.remove(&left.item);
        }
    }

    /// Grants one claim, if any can be. The item with the fewest slots goes first, then the one served longest ago.
    pub fn grant(&mut self, slots: usize) -> Option<u64> {
        let holders = || self.granted.iter().map(|(_, claim)| claim).filter(|claim| claim.slot);
        let has_slot = holders().count() < slots;
        let mut candidates: Vec<_> = self
            .waiting
            .iter()
            .map(|(_, claim)| claim)
            .enumerate()
            .filter(|(_, claim)| has_slot || !claim.slot)
            .collect();
        candidates.sort_by_cached_key(|(_, claim)| {
            (holders().filter(|held| held.item == claim.item).count(), self.served.get(&claim.item))
        });
        // One that is passed over keeps its folder clear, or work in subfolders could starve it.
        let mut in_the_way: Vec<_> = self.granted.iter().map(|(_, claim)| claim).collect();
        let (place, _) = candidates.into_iter().find(|(_, claim)| {
            let is_free = !in_the_way.iter().any(|other| other.overlaps(claim));
            if !in_the_way.iter().any(|other| other.folder == claim.folder) {
                in_the_way.push(claim);
            }
            is_free
        })?;
        let (ticket, claim) = self.waiting.remove(place);
        self.grants += 1;
        self.served.insert(claim.item.clone(), self.grants);
        self.granted.push((ticket, claim));
        Some(ticket)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queue(claims: &[(&str, bool, Option<&str>)]) -> Queue {
        let mut queue = Queue::default();
        for (ticket, (item, slot, folder)) in (1..).zip(claims) {
            queue.join(ticket, Claim { item: (*item).into(), slot: *slot, folder: folder.map(PathBuf::from) });
        }
        queue
    }

    fn grant_all(queue: &mut Queue, slots: usize) -> Vec<u64> {
        std::iter::from_fn(|| queue.grant(slots)).collect()
    }

    #[test]
    fn an_item_with_many_actions_does_not_crowd_out_the_others() {
        let mut queue = queue(&[("a", true, None), ("a", true, None), ("a", true, None), ("b", true, None)]);
        assert_eq!(grant_all(&mut queue, 2), [1, 4]);
    }

    #[test]
    fn items_take_turns_at_a_single_slot() {
        let mut queue = queue(&[("a", true, None), ("a", true, None), ("b", true, None), ("b", true, None)]);
        let order = std::iter::from_fn(|| queue.grant(1).inspect(|ticket| queue.leave(*ticket)));
        assert_eq!(order.collect::<Vec<_>>(), [1, 3, 2, 4]);
    }

    #[test]
    fn a_folder_conflicts_with_one_inside_it_but_not_with_a_neighbour() {
        let mut queue =
            queue(&[("a", true, Some("/r/app")), ("b", true, Some("/r/app/ui")), ("c", true, Some("/r/app2"))]);
        assert_eq!(grant_all(&mut queue, 12), [1, 3]);
        queue.leave(1);
        assert_eq!(grant_all(&mut queue, 12), [2]);
    }

    #[test]
    fn work_in_subfolders_cannot_starve_their_parent() {
        let mut queue = queue(&[("a", true, Some("/r/x")), ("b", true, Some("/r")), ("c", true, Some("/r/y"))]);
        assert_eq!(grant_all(&mut queue, 12), [1]);
        queue.leave(1);
        assert_eq!(grant_all(&mut queue, 12), [2]);
    }

    #[test]
    fn the_check_of_a_run_that_holds_the_last_slot_is_not_stuck_behind_a_writer() {
        let mut queue = queue(&[("a", true, None), ("b", true, Some("/r")), ("a", false, Some("/r"))]);
        assert_eq!(grant_all(&mut queue, 1), [1, 3]);
    }
}
