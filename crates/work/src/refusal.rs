//! Why a command changed nothing.

use crate::schedule::{Mistake, ScheduleState};
use crate::status::Status;
use crate::text::{grouped, short_commit, word};
use crate::{ActionStatus, MAX_LIMIT};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// Its sender no longer has the duty.
    #[error("This came too late to change the item.")]
    Late,
    #[error("The item has changed since it was last read. Look at it again, then repeat the change.")]
    Stale,
    #[error("The {what} is empty. Write one.")]
    Empty { what: &'static str },
    #[error("The {what} is longer than {} characters. Shorten it, or put the detail in a file.", grouped(*limit as u64))]
    TooLong { what: &'static str, limit: usize },
    #[error("There may be at most {limit} {what}.")]
    TooMany { what: &'static str, limit: usize },
    #[error("The limit of {what} must be a whole number from 1 to {}.", grouped(MAX_LIMIT))]
    BadLimit { what: &'static str },
    #[error("The weight of cache reads must be a number from 0 to 1.")]
    BadWeight,
    #[error("Name at least one limit to add to.")]
    NothingToExtend,
    #[error("{name} is larger than 10 MiB, the most that one attachment may be.")]
    AttachmentTooLarge { name: String },
    #[error("There is no room for {name}: an item holds at most 10 attachments, of 50 MiB in all.")]
    NoRoomForAttachment { name: String },
    #[error("This item is {}, and takes no more changes. Go on in a follow-up item, which is given its result.", word(.0))]
    Closed(Status),
    #[error("This item is {}, so it cannot be {verb}.", word(status).replace('_', " "))]
    NotNow { verb: &'static str, status: Status },
    #[error("{reason} Extend the budget, then resume.")]
    Exhausted { reason: String },
    #[error("There is no Action {number}. This item has {count}.")]
    NoSuchAction { number: u32, count: usize },
    #[error("There is no criterion {number}. They are numbered from 1 to {count}.")]
    NoSuchCriterion { number: u32, count: usize },
    #[error("Action {number} is {}, and takes no more changes. More work takes a new Action.", word(status))]
    ActionEnded { number: u32, status: ActionStatus },
    #[error("Action {number} is running, so there is nothing to retry. Write to it instead.")]
    StillRunning { number: u32 },
    #[error(
        "Action {number} has used all {limit} of its attempts. The user can extend the attempts, or it can be closed."
    )]
    NoAttemptsLeft { number: u32, limit: u64 },
    #[error("Only the user can let Action {number} go on, since a command of its was cut off.")]
    NeedsPerson { number: u32 },
    #[error("Only the user changes the goal or the criteria, and no message from the user woke this turn.")]
    NotAskedToRefine,
    #[error("That would change neither the goal nor the criteria.")]
    NothingRefined,
    #[error("There is no refinement to undo.")]
    NothingToUndo,
    #[error("The item is not complete.\n{}", gaps.join("\n"))]
    Incomplete { gaps: Vec<String> },
    #[error("An `integrate` Action needs, as its `sources`, the `isolated-write` Actions that it merges.")]
    NothingToIntegrate,
    #[error("Action {number} is not stopped by a conflict, so there is nothing to resolve.")]
    NoConflict { number: u32 },
    #[error("Action {number} has no worktree that is waiting to be integrated.")]
    NotASource { number: u32 },
    #[error("Criterion {number} has no proposed command to adopt. Give it a check of your own.")]
    NothingProposed { number: u32 },
    #[error("The item is at work. Stop it first.")]
    AtWork,
    #[error("There are no changes in the workspace to undo.")]
    NoChanges,
    #[error(
        "The changes of Action {number} were merged as part of those of Action {through}, which resolved a conflict. \
         They are undone and brought back only with that Action."
    )]
    MergedThrough { number: u32, through: u32 },
    #[error(
        "This item's pull request is merged. To get its changes into your folder, run `git pull` there. To take them \
         back, revert the merge commit on the forge."
    )]
    PullMerged,
    #[error("No changes are undone, so there are none to bring back.")]
    NothingUndone,
    #[error("This item has no worktree of its own, so what it changed is in your folder already.")]
    NotIsolated,
    #[error("This item was applied already.")]
    Applied,
    #[error("This item is still open. Wait until it is done or, to apply it as it stands, cancel it.")]
    StillOpen,
    #[error("A message has arrived that the executor has not read.")]
    Unheard,
    #[error("This item is not delivered through a forge, so it has no pull request.")]
    NoPull,
    #[error("Only an item that is to be merged takes an approval, and only while its proven commit is the head.")]
    NothingToApprove,
    #[error("The head of the pull request is now {}, and not the commit that you named. Look at it again.", short_commit(.head))]
    OtherHead { head: String },
    #[error("CI can be left out only while the pull request is waiting for its first job.")]
    CiReports,
    #[error("This item's worktree has been removed, since it held nothing that is not somewhere else.")]
    Released,
    #[error(transparent)]
    Mistake(#[from] Mistake),
    #[error(transparent)]
    Session(#[from] crate::session::Objection),
    #[error("A model created this draft. Confirm its checks, access and delivery target first, or cancel it.")]
    Unconfirmed,
    #[error("The message was not taken, because {why}. That is for the user to see to, in Work Center.")]
    ForTheUser { why: &'static str },
    #[error("The message was not taken, because the Coordinator is answering the user. Send it again after that.")]
    UserFirst,
    #[error("This item needs no confirming: you created it, or have confirmed it already.")]
    Confirmed,
    #[error("An item is a draft, comes after another or starts at a time. Choose one of these.")]
    TwoStarts,
    #[error("This item's time passed while it was paused. Give it a new time, or start it now.")]
    Overdue,
    #[error("This schedule's latest item, {item}, is not finished. See to that first.")]
    Overlap { item: String },
    #[error("The pull request of this schedule's latest item, {item}, is open. Merge or close that first.")]
    PullOpen { item: String },
    #[error("This schedule is {}, and takes no more changes. Make a new one.", word(.0))]
    ScheduleClosed(ScheduleState),
    #[error("The schedule has changed since it was last read. Look at it again, then repeat the change.")]
    StaleSchedule,
}
