// Generated from crates/api by `UPDATE_TYPES=1 cargo test -p api`.

/**
 * What commands may write. The narrower comes first.
 */
export type Access = "workspace" | "full";

export type ActionStatus = "ready" | "running" | "waiting" | "completed" | "failed" | "closed" | "superseded" | "cancelled";

export type ActionType = "research" | "implement" | "test" | "review" | "integrate" | "deliver";

export type ActionView = { number: number, status: ActionStatus, generation: number,
/**
 * Whether the user can write to it or close it.
 */
eligible: boolean,
/**
 * What the user can do about it, the likeliest first.
 */
ways: Array<Way>, question: string | null, attempts: Meter, policy: Policy,
/**
 * Messages that its executor has not read yet.
 */
unread: Array<Letter>,
/**
 * The files that the Agent saw it change.
 */
changed: Paths, worktree: Worktree | null, footprint: Footprint,
/**
 * The other Actions whose work is undone and redone with its own.
 */
undoneWith: Array<number>,
/**
 * Why it merged nothing.
 */
conflict: string | null, runs: Array<Run>, createdAt: string, type: ActionType, objective: string, approach: string, expectedResult: string, workspace: WorkspaceMode,
/**
 * The Actions whose results it builds on.
 */
sources: Array<number>, };

export type Address = {
/**
 * Those that are mentioned, in that order, or else the default VP.
 */
to: Array<string>,
/**
 * What looks like a mention and names nobody in the roster.
 */
unknown: Array<string>, };

export type AgentStatus = { version: string, protocol: number, pid: number, home: string, host: HostKind,
/**
 * The groups of requests that it takes besides those of the first release.
 */
capabilities: Array<string>, };

export type Alert = {
/**
 * The same each time that this alert is handed on.
 */
id: string, kind: AlertKind, at: string, item: string | null,
/**
 * The schedule that paused itself, or that created the item.
 */
schedule: string | null, title: string,
/**
 * The Coordinator's account of what was done, or what a person is needed for.
 */
text: string, workspace: string,
/**
 * The address of the item's pull request.
 */
pullRequest: string | null, verified: number, criteriaCount: number,
/**
 * Verified criteria that have a flag beside them.
 */
flagged: number,
/**
 * A schedule's item found all in order, so its flags are no cause for doubt.
 */
nothingToDo: boolean, };

export type AlertKind = "done" | "needs_person" | "schedule_paused" | "test";

export type ApiError = { code: ErrorCode,
/**
 * The cause and the way out.
 */
message: string,
/**
 * The item as it now is, where its state was the cause.
 */
item: ItemView | null, };

/**
 * Frozen into a Run.
 */
export type Assignment = { vp: string, model: string, fallback: string | null, effort: Effort | null, };

/**
 * A choice that a model made where it could have asked.
 */
export type Assumption = {
/**
 * The Coordinator's, if no Action is named.
 */
action: number | null, text: string, };

export type Attachment = {
/**
 * The digest of its content.
 */
id: string, name: string, mediaType: string, bytes: number, };

export type Awaiting = "push" | "forge" | "ci" | "merge" | "silent_ci" | "red_ci" | "approval" | "rules" | "unreachable" | "empty";

export type Backup = {
/**
 * The folder, on the Agent's machine.
 */
path: string, };

export type Basis = "proven" | "checked" | "attested";

export type BudgetView = { requests: Meter,
/**
 * Reported tokens with cache reads at their weight, unknown usage and `reserved`.
 */
tokens: Meter, stopReason: StopReason | null,
/**
 * Of the Coordinator.
 */
failures: Meter, limits: Limits,
/**
 * Tokens held for requests in flight.
 */
reserved: number, coordinator: Spend, actions: Spend, cacheReadWeight: number, overnight: boolean,
/**
 * An estimate in dollars, where prices are configured.
 */
cost: number | null, };

export type Cause = { "type": "draft" } | { "type": "proposal" } | { "type": "stopped" } | { "type": "paused" } | { "type": "budget", reason: StopReason, lifted: boolean, } | { "type": "fault", kind: FaultKind, } | { "type": "question", action: number | null, } | { "type": "uncertain", action: number, command: string, } | { "type": "conflict", action: number, paths: Paths, } | { "type": "delivery" } | { "type": "pull", awaiting: Awaiting, } | { "type": "idle" };

/**
 * `generation` is the Action's, as the user saw it.
 */
export type Change = { "type": "confirm", criteria: Array<NewCriterion>, access: Access, target: Target, isolation?: Isolation, draft?: boolean, } | { "type": "start" } | { "type": "stop" } | { "type": "resume" } | { "type": "cancel" } | { "type": "reschedule", at: string, zone?: string, } | { "type": "reply", text: string, action?: number, generation?: number, attachments?: Array<Upload>, } | { "type": "retry", action: number, generation?: number, policy?: Policy, } | { "type": "close", action: number, generation?: number, } | { "type": "extend", additions: LimitChanges, } | { "type": "deliver", target: Target, } | { "type": "approve", commit?: string, } | { "type": "skipCi" } | { "type": "undoRefinement" } | { "type": "setCheck", criterion?: number, command: string, } | { "type": "adopt", criterion: number, command?: string, } | { "type": "access", access: Access, } | { "type": "resolve", action: number, } | { "type": "dropSource", source: number, };

export type ChangeKind = "added" | "changed" | "deleted";

export type ChangeSize = { files: number, added: number, removed: number, };

/**
 * What a request turned out to cost.
 */
export type Charge = { "type": "reported", usage: Usage, cost: number | null, } | { "type": "unreported" } | { "type": "lost" } | { "type": "refused" } | { "type": "unsent" };

/**
 * A command, as the Agent saw it run.
 */
export type Check = { command: string, ending: CheckEnding, output: string, millis: number, scene: Scene, };

export type CheckEnding = { "type": "exited", code: number, } | { "type": "signalled", signal: number, } | { "type": "timed_out" } | { "type": "not_started" };

export type Cited = {
/**
 * From the workspace.
 */
path: string, digest: string, };

/**
 * A provider that need not have been saved yet.
 */
export type Connection = { name: string, protocol: Protocol, baseUrl: string,
/**
 * Left out, the provider's present key is used, as long as its address is the same.
 */
key?: Secret,
/**
 * In place of a `key`, for a machine with no keychain: a command there that prints it.
 */
keyCommand?: string, };

export type Counters = { requests: number,
/**
 * Calls that reached their tool.
 */
executed: number,
/**
 * Calls that were answered with earlier work.
 */
reused: number,
/**
 * Calls that gave a result which they had given before.
 */
repeated: number, failed: number, };

export type CriterionState = "verified" | "failed" | "unverified";

export type CriterionView = { text: string, state: CriterionState, basis: Basis | null, flags: Array<Flag>,
/**
 * The user's command.
 */
check: string | null,
/**
 * The command of the caller that created the item.
 */
proposed: string | null, baseline: Check | null, evidence: Evidence | null, };

/**
 * What a new item gets unless it says otherwise.
 */
export type Defaults = { limits: Limits, overnightLimits: Limits, memory: boolean, access: Access, };

export type Delivery = { target: Target, state: DeliveryState,
/**
 * The user's own words for it, while they are a criterion.
 */
custom: string | null, pull: PullView | null,
/**
 * What holds it up, once no Action is left to run.
 */
gaps: Array<DeliveryGap>,
/**
 * The Runs that gave the response or wrote the files.
 */
sources: Array<Source>, };

/**
 * Why completed work is not yet what the delivery target asks for.
 */
export type DeliveryGap = { "type": "no_response" } | { "type": "unmerged", action: number, } | { "type": "only_in_worktrees" };

export type DeliveryState = "pending" | "delivered";

/**
 * What one of the doctor's looks found.
 */
export type Diagnosis = { subject: string, health: Health,
/**
 * Unless it is well, with the way to mend it.
 */
text: string, };

export type Diff = {
/**
 * At most 5,000.
 */
files: Array<FileChange>,
/**
 * How many files changed, and by how many lines.
 */
count: number, added: number, removed: number,
/**
 * In Git's format.
 */
patch: string,
/**
 * The patch was cut short. Ask for one path at a time.
 */
truncated: boolean,
/**
 * Edits that others made between the Actions are shown too, since they overlap with the Actions' own.
 */
mixed: boolean, };

/**
 * Each list is newest first, and holds at most 100.
 */
export type Digest = {
/**
 * Null if the user has never caught up, and asked for no time.
 */
since: string | null,
/**
 * Give this to `catchUp`, so that what has happened meanwhile stays new.
 */
until: string, finished: Array<Finished>, finishedCount: number,
/**
 * All that needs a person now, since whenever.
 */
blocked: Array<ItemSummary>, blockedCount: number,
/**
 * The schedules that paused themselves.
 */
stalled: Array<ScheduleSummary>,
/**
 * Those of a paused schedule are left out, and are in its history.
 */
skipped: Array<Skipped>, skippedCount: number, };

export type Effort = "low" | "medium" | "high" | "xhigh" | "max";

export type ErrorCode = "invalid" | "workspace" | "not_found" | "stale" | "closed" | "refused" | "settings" | "untrusted" | "keychain" | "provider" | "forge" | "storage" | "disconnected" | "internal";

export type Event = { "type": "created" } | { "type": "status", status: Status, } | { "type": "halted", reason: string, } | { "type": "parked", until: string, reason: string, } | { "type": "scheduled", at: string, } | { "type": "extended", limits: Limits, } | { "type": "target", target: Target, } | { "type": "access", access: Access, } | { "type": "check_set", criterion: number, command: string, } | { "type": "isolated", action: number | null, } | { "type": "integrated", action: number, sources: Array<number>, } | { "type": "dropped", action: number, } | { "type": "undone", action: number | null, redo: boolean, } | { "type": "applied" } | { "type": "pushed", commit: string, } | { "type": "approved", commit: string, } | { "type": "reworded", revision: number, } | { "type": "decided", decision: string, } | { "type": "coordinator_failed", reason: string, } | { "type": "action", action: number, status: ActionStatus, } | { "type": "run", action: number, run: number, status: RunStatus, } | { "type": "claim_refused", action: number, run: number, } | { "type": "baseline", criterion: number, passed: boolean, } | { "type": "evidence", criterion: number, ground: Ground, } | { "type": "charged", action: number | null, reserved: number, charge: Charge, };

export type EventRow = { number: number, at: string, event: Event, };

export type Every = "day" | "weekdays" | "week" | "month";

export type Evidence = { ground: Ground,
/**
 * The Run that claimed the criterion. `None` if no Run did, and the Agent ran the check by itself.
 */
source: Source | null, at: string, epoch: number, };

export type Fate = { "type": "apart" } | { "type": "merged", by: number | null, } | { "type": "dropped" };

export type FaultKind = "key" | "billing" | "settings" | "vp" | "network" | "rate_limit" | "outage" | "provider" | "workspace" | "check" | "git" | "storage" | "chain" | "forge" | "token" | "internal";

export type Feedback = { "type": "failed_job", job: Job, log: string | null, } | { "type": "review", review: PullReview, } | { "type": "conflict", paths: Paths, } | { "type": "unproven", gaps: Array<string>, };

export type FileBody = { "type": "text", text: string, digest: string, lineEnds: LineEnds, bom: boolean, readOnly: ReadOnly | null, } | { "type": "media", mime: string, base64: string, } | { "type": "binary", mime: string | null, };

export type FileChange = { path: string, kind: ChangeKind, added: number, removed: number,
/**
 * Its lines were not counted: it is binary or very large.
 */
binary: boolean, };

export type FileContent = {
/**
 * In bytes.
 */
size: number, body: FileBody, };

export type FileEntry = { name: string,
/**
 * Of a link, that of its target.
 */
kind: FileKind, link: boolean, };

export type FileKind = "folder" | "file" | "outside" | "other";

export type FileListing = {
/**
 * At most 5,000, folders first.
 */
entries: Array<FileEntry>, total: number, };

export type FileNews = {
/**
 * It also moves when another file in one of the folders is written.
 */
cursor: number,
/**
 * Those of the paths that may have changed: a file's content, or a folder's entries.
 */
changed: Array<string>,
/**
 * Why changes cannot be seen as they happen. All paths are then named every few seconds.
 */
unwatched: string | null, };

export type FileSaved = {
/**
 * The `base` of the next save.
 */
digest: string,
/**
 * The Action that is writing in this folder. The edit counts among its changes.
 */
atWork: number | null, };

/**
 * A path starts at the place's folder, which itself is the empty path. One that leads out is refused.
 */
export type FilesOp = { "type": "list", path: string, } | { "type": "read", path: string, } | { "type": "save", path: string, text: string, base?: string, } | { "type": "create", path: string, folder?: boolean, } | { "type": "rename", path: string, to: string, } | { "type": "trash", path: string, } | { "type": "find", query: string, reuse?: boolean, } | { "type": "search", pattern: string, regex?: boolean, matchCase?: boolean, wholeWord?: boolean,
/**
 * Only the files that it matches or, after `!`, only the others.
 */
glob?: string, } | { "type": "watch", watch: string, paths: Array<string>, cursor?: number, } | { "type": "openInEditor", path: string, line?: number, };

/**
 * What was seen of one criterion.
 */
export type Finding = { criterion: number, ground: Ground, };

export type Finished = { item: ItemSummary, at: string,
/**
 * The Coordinator's closing words.
 */
account: string,
/**
 * The basis of each verified criterion.
 */
proof: Array<Basis>,
/**
 * Each flag that stands beside a criterion, once.
 */
flags: Array<Flag>, assumptions: Array<Assumption>,
/**
 * Null where its checkpoints are gone, or there were none.
 */
change: ChangeSize | null, usage: BudgetView, };

/**
 * What a reader of the proof should know.
 */
export type Flag = "stale" | "passed_before" | "own_work" | "never_failed" | "tests_changed" | "check_changed" | "wrote" | "nothing_changed" | "later_work" | "no_checkpoint";

/**
 * What can be told of a folder with no model and no command.
 */
export type Folder = {
/**
 * Canonical.
 */
path: string, suggestions: Array<Suggestion>,
/**
 * Those that its `.mcp.json` declares.
 */
mcpServers: Array<McpServer>, warnings: Array<string>, };

/**
 * The folders inside one, for choosing a workspace on another machine.
 */
export type Folders = {
/**
 * Canonical.
 */
path: string, parent: string | null,
/**
 * By name.
 */
folders: Array<Subfolder>,
/**
 * There are more than these 2,000.
 */
truncated: boolean, };

/**
 * Whether changes are in the canonical workspace, and whether any were taken back.
 */
export type Footprint = { canUndo: boolean, canRedo: boolean, };

/**
 * Whether the forge's own rules allow a merge.
 */
export type ForgeRules = { "type": "met" } | { "type": "unknown" } | { "type": "behind" } | { "type": "unmet", reason: string, };

export type ForgeSetting = { name: string, kind: "github" | "gitlab" | "gitea", baseUrl: string, token: KeySource, };

export type FoundFiles = {
/**
 * At most 50, the best first.
 */
paths: Array<string>,
/**
 * How many match.
 */
total: number,
/**
 * Only the first 500,000 files were looked at.
 */
truncated: boolean, };

/**
 * A line, around its first match. Long parts are cut.
 */
export type FoundLine = { path: string, line: number, before: string, matched: string, after: string, };

export type FoundLines = {
/**
 * At most 2,000, in order of path.
 */
lines: Array<FoundLine>,
/**
 * The search ended early, so there may be more.
 */
truncated: boolean,
/**
 * How many files could not be read to their end.
 */
unread: number, };

export type GitBranch = {
/**
 * That of a remote branch begins with its remote.
 */
name: string, remote: boolean, current: boolean, upstream: string | null, };

export type GitBranches = {
/**
 * Local ones first, each kind by its latest commit. At most 5,000.
 */
branches: Array<GitBranch>, remotes: Array<string>, };

export type GitChange = {
/**
 * That of an untracked repository inside this one ends in a slash.
 */
path: string,
/**
 * What a renamed file was called.
 */
from: string | null, mark: GitMark, };

export type GitChanges = {
/**
 * At most 5,000.
 */
files: Array<GitChange>, count: number, };

export type GitCommit = {
/**
 * The message after its subject.
 */
body: string, changes: GitChanges, id: string, subject: string, author: string, at: string,
/**
 * The branches and tags that point at it.
 */
refs: Array<string>, };

export type GitDiff = {
/**
 * In Git's format, to be read: bytes that are not UTF-8 are replaced.
 */
patch: string,
/**
 * The id of each hunk, in order. There are none where the file can only be taken whole.
 */
hunks: Array<string>, truncated: boolean, };

/**
 * What a discard, a `resolve` or an `abort` overwrote.
 */
export type GitDiscard = { id: string, at: string, paths: Paths, };

export type GitLog = { commits: Array<GitLogEntry>,
/**
 * There are older ones.
 */
more: boolean, };

export type GitLogEntry = { id: string, subject: string, author: string, at: string,
/**
 * The branches and tags that point at it.
 */
refs: Array<string>, };

export type GitMark = "added" | "changed" | "deleted" | "renamed" | "untracked" | "conflicted";

/**
 * A path starts at the repository's root, and is never a pattern. Where `paths` is left out, all files are meant; a
 * folder stands for the files in it. Each operation is answered with `gitOutcome`, unless it says otherwise.
 *
 * Hooks run in the item's sandbox, and `git` with them, unless `unconfined` is set.
 */
export type GitOp = { "type": "status" } | { "type": "diff", path: string, staged?: boolean, commit?: string, } | { "type": "log", skip?: number, limit?: number, } | { "type": "show", commit: string, } | { "type": "branches" } | { "type": "setup" } | { "type": "trust", digest: string, } | { "type": "stage", paths?: Array<string>, hunk?: string, } | { "type": "unstage", paths?: Array<string>, hunk?: string, } | { "type": "discard", paths?: Array<string>, hunk?: string, } | { "type": "restore", discard: string, } | { "type": "commit", message: string, unconfined?: boolean, } | { "type": "switch", branch: string, create?: boolean, unconfined?: boolean, } | { "type": "fetch" } | { "type": "pull", rebase?: boolean, unconfined?: boolean, } | { "type": "push", remote?: string, unconfined?: boolean, } | { "type": "resolve", path: string, side: GitSide, } | { "type": "continue", unconfined?: boolean, } | { "type": "abort" } | { "type": "stop" };

export type GitOperation = "merge" | "rebase" | "cherryPick" | "revert" | "am";

/**
 * A command that Git or a hook turned down is an answer too, since its output is what the user needs.
 */
export type GitOutcome = { succeeded: boolean,
/**
 * What Git and its hooks printed.
 */
output: string,
/**
 * It ran in the item's sandbox, which may be why it failed.
 */
confined: boolean,
/**
 * What `restore` takes to bring back what was overwritten.
 */
discard: string | null,
/**
 * Files that were left as they are: repositories inside this one, and what no checkpoint can hold.
 */
left: Paths,
/**
 * Files that `restore` left with conflict markers, because the same lines have changed since.
 */
conflicts: Paths, };

/**
 * Git is offered only at a repository's root, so that nothing outside the folder is staged or committed unseen.
 */
export type GitPresence = { "type": "root" } | { "type": "subfolder", root: string, } | { "type": "noRepository" };

/**
 * What can make `git` run a program.
 */
export type GitSetup = { digest: string,
/**
 * The latest changed first.
 */
files: Array<GitSetupFile>, };

export type GitSetupFile = { path: string, at: string,
/**
 * `null` if it is no text, or holds more than 64 KiB.
 */
text: string | null, };

/**
 * As Git names them: in a rebase, `ours` is the branch that the user's commits are put onto.
 */
export type GitSide = "ours" | "theirs";

export type GitStatus = {
/**
 * `null` on a detached head.
 */
branch: string | null,
/**
 * `null` before the first commit.
 */
commit: string | null, upstream: GitUpstream | null,
/**
 * Begun and not finished.
 */
operation: GitOperation | null, conflicts: GitChanges, staged: GitChanges,
/**
 * With the untracked files.
 */
unstaged: GitChanges,
/**
 * Newest first.
 */
discards: Array<GitDiscard>,
/**
 * An earlier request is still changing the repository.
 */
busy: boolean, };

export type GitUpstream = {
/**
 * Such as `origin/main`.
 */
name: string,
/**
 * In commits, as of the last fetch.
 */
ahead: number, behind: number,
/**
 * The remote does not have that branch.
 */
gone: boolean, };

export type Ground = { "type": "check" } & Check | { "type": "judgement" } & Judgement;

/**
 * What happens while a model works. None of it is stored, but for the steps and the sub-agents.
 */
export type Happening = { "type": "step", step: Step, } | { "type": "asking" } | { "type": "delta", text: string, reasoning: boolean, } | { "type": "retrying", reason: string, millis: number, } | { "type": "counted", counters: Counters, } | { "type": "subAgent", subAgent: SubAgent, };

export type Health = "well" | "limited" | "broken";

export type HostKind = "desktop" | "serve" | "temporary" | "none";

export type Isolation = {
/**
 * A Git ref to start from, in place of the workspace as it is.
 */
base?: string,
/**
 * For a follow-up of an item whose work is not applied: start from that work instead, and apply both as one.
 */
carry?: boolean, };

export type ItemSummary = { id: string, title: string, status: Status, lane: Lane,
/**
 * What a person is needed for, in words.
 */
attention: string | null, need: Need | null,
/**
 * Something is running, or will without a person.
 */
busy: boolean, parked: Parked | null,
/**
 * What is being done outside any Action.
 */
occupation: Occupation | null, underway: Array<Underway>, verified: number, criteriaCount: number,
/**
 * Verified criteria that have a flag beside them.
 */
flagged: number,
/**
 * A schedule's item that is done, changed nothing, and has no flags but `passed_before` and `nothing_changed`.
 */
nothingToDo: boolean, workspace: string,
/**
 * Its changes are in a worktree of its own, and not in the user's folder.
 */
unapplied: boolean,
/**
 * Deleting it would lose work that is only in its worktrees.
 */
onlyCopy: boolean,
/**
 * The user has taken all its changes back.
 */
undone: boolean,
/**
 * The tour, whose model is scripted.
 */
scripted: boolean,
/**
 * Its one time to start. It waits for that only while its status is `scheduled`.
 */
start: Start | null,
/**
 * The schedule that created it.
 */
occasion: Occasion | null,
/**
 * It finished or came to need a person, and the user has not looked since.
 */
unread: boolean,
/**
 * While its delivery target is on a forge.
 */
pull: PullSummary | null,
/**
 * What a change is based on. It rises when the phase, the limits or the contract change.
 */
revision: number,
/**
 * Rises with every change of any kind. Of two views, the one with the higher version is the newer.
 */
version: number, createdAt: string, updatedAt: string, };

export type ItemView = { goal: string,
/**
 * The goal as it was first written.
 */
requirement: string, canUndoRefinement: boolean,
/**
 * All that a person is needed for at once. The first is `need`.
 */
needs: Array<Need>, criteria: Array<CriterionView>, delivery: Delivery, response: string | null, outputs: Array<Output>,
/**
 * Actions changed more files than `outputs` names. The diff has them all.
 */
moreOutputs: boolean, attachments: Array<Attachment>, actions: Array<ActionView>, budget: BudgetView, access: Access, isolation: Isolation | null,
/**
 * The command that is run in each new worktree.
 */
setup: string | null, worktree: Worktree | null,
/**
 * The canonical workspace: the item's worktree until that is applied, else the user's folder.
 */
folder: string,
/**
 * The tree hash of that folder when it was last looked at.
 */
checkpoint: string | null, footprint: Footprint, link: Link | null,
/**
 * The Session that it was created from, which may since have been deleted.
 */
origin: Origin | null,
/**
 * What the model that created it suggests, until the user has confirmed it.
 */
proposal: Proposal | null,
/**
 * The program whose model created it, by the name that it gave itself.
 */
caller: string | null, memory: boolean, unattended: boolean,
/**
 * What models chose where they could have asked.
 */
assumptions: Array<Assumption>,
/**
 * How many messages the conversation holds.
 */
messages: number, id: string, title: string, status: Status, lane: Lane,
/**
 * What a person is needed for, in words.
 */
attention: string | null, need: Need | null,
/**
 * Something is running, or will without a person.
 */
busy: boolean, parked: Parked | null,
/**
 * What is being done outside any Action.
 */
occupation: Occupation | null, underway: Array<Underway>, verified: number, criteriaCount: number,
/**
 * Verified criteria that have a flag beside them.
 */
flagged: number,
/**
 * A schedule's item that is done, changed nothing, and has no flags but `passed_before` and `nothing_changed`.
 */
nothingToDo: boolean, workspace: string,
/**
 * Its changes are in a worktree of its own, and not in the user's folder.
 */
unapplied: boolean,
/**
 * Deleting it would lose work that is only in its worktrees.
 */
onlyCopy: boolean,
/**
 * The user has taken all its changes back.
 */
undone: boolean,
/**
 * The tour, whose model is scripted.
 */
scripted: boolean,
/**
 * Its one time to start. It waits for that only while its status is `scheduled`.
 */
start: Start | null,
/**
 * The schedule that created it.
 */
occasion: Occasion | null,
/**
 * It finished or came to need a person, and the user has not looked since.
 */
unread: boolean,
/**
 * While its delivery target is on a forge.
 */
pull: PullSummary | null,
/**
 * What a change is based on. It rises when the phase, the limits or the contract change.
 */
revision: number,
/**
 * Rises with every change of any kind. Of two views, the one with the higher version is the newer.
 */
version: number, createdAt: string, updatedAt: string, };

export type Job = { id: string, name: string, state: JobState, url: string | null, summary: string, };

export type JobState = "pending" | "passed" | "failed";

/**
 * An executor's word, where no command decides.
 */
export type Judgement = { met: boolean, note: string, files: Array<Cited>,
/**
 * Those of `files` that are no longer as they were.
 */
changed: Array<string>,
/**
 * The files that were judged. `None` where the workspace cannot be checkpointed.
 */
checkpoint: string | null, };

export type KeySource = { "type": "variable", name: string, } | { "type": "command" } | { "type": "keychain" };

export type Lane = "in_progress" | "needs_attention" | "closed";

export type Letter = { from: Speaker, text: string, attachments: Array<Attachment>, };

export type LimitChanges = { requests?: number, tokens?: number, runRequests?: number, attempts?: number, failures?: number, };

export type Limits = { requests: number, tokens: number, runRequests: number,
/**
 * For each Action.
 */
attempts: number,
/**
 * Of the Coordinator.
 */
failures: number, };

export type LineEnds = "lf" | "crlf" | "cr" | "mixed";

/**
 * An earlier item whose result this one is given.
 */
export type Link = { item: string, kind: LinkKind,
/**
 * `None` until that item has closed. A copy, since that item may be deleted.
 */
result: string | null, };

export type LinkKind = "after" | "follow_up";

export type Listing = { items: Array<ItemSummary>,
/**
 * How many match, on all pages.
 */
total: number, };

export type McpServer = { name: string,
/**
 * What consent is given to: this definition, in this folder.
 */
digest: string,
/**
 * All that it would run or reach.
 */
summary: string,
/**
 * The Agent's variables that it would be given.
 */
variables: Array<string>, allowed: boolean, };

export type Message = {
/**
 * From 1, within the item.
 */
number: number, at: string, from: Speaker,
/**
 * The Action that it is written to or is about.
 */
action: number | null, text: string, topic: Topic, attachments: Array<Attachment>, };

export type Meter = { used: number, limit: number, };

export type ModelChoice = { id: string, name?: string | null,
/**
 * As the provider lists it.
 */
contextWindow?: number | null, };

/**
 * Each is `provider/model`.
 */
export type Models = { primary: string | null, fast: string | null, fallback: string | null, };

/**
 * Why a person is needed, and what they can do about it.
 */
export type Need = { cause: Cause, text: string,
/**
 * The likeliest first.
 */
ways: Array<Way>, };

/**
 * Words, a command, or both.
 */
export type NewCriterion = { text?: string, check?: string,
/**
 * It was accepted as Work Center suggested it, so it says nothing of this goal, which stays a criterion.
 */
suggested?: boolean, };

/**
 * An unknown field is refused, so that a misspelt `isolation` never means work in the user's folder. So a field that
 * an earlier release lacks is not sent unless it is set.
 */
export type NewItem = {
/**
 * The address of an issue on a known forge is replaced by that issue.
 */
goal: string,
/**
 * An absolute path on the Agent's machine, which may start with `~`. A follow-up may leave it out.
 */
workspace?: string, title?: string, criteria: Array<NewCriterion>, target?: Target,
/**
 * The user's own words for what is to be delivered. They become a criterion, and grant nothing.
 */
customDelivery?: string, access?: Access,
/**
 * Gives the item a worktree of its own. For a target on a forge it always has one, and `base` is the branch there.
 */
isolation?: Isolation,
/**
 * A command that is run in each new worktree.
 */
setup?: string, attachments: Array<Upload>, limits?: LimitChanges, overnight?: boolean, memory?: boolean, draft?: boolean,
/**
 * Holds the item until this other one is done, and hands it that one's result.
 */
after?: string,
/**
 * The closed item that this one goes on from.
 */
follows?: string,
/**
 * Holds the item until then: in RFC 3339, or as `YYYY-MM-DD HH:MM` or the next `HH:MM` in `zone`.
 */
at?: string,
/**
 * By default that of the Agent's machine.
 */
zone?: string,
/**
 * Models take the most reversible assumption, list it in the receipt, and ask only when none is safe.
 */
unattended?: boolean,
/**
 * The Session that it comes from, which then shows it. The folder may be left out.
 */
session?: string,
/**
 * Whether its models are given the end of that Session's conversation. They are, unless told.
 */
sessionContext?: boolean, };

/**
 * A plan as a person types it.
 */
export type NewPlan = { every: Every,
/**
 * Days of the week such as `mon` or `Monday`, or one day of the month.
 */
on?: Array<string>,
/**
 * On the 24-hour clock.
 */
at: string,
/**
 * By default that of the Agent's machine.
 */
zone?: string,
/**
 * The first day, as YYYY-MM-DD. By default today.
 */
from?: string,
/**
 * The last day.
 */
until?: string,
/**
 * How many items it creates before it ends.
 */
count?: number, };

export type NewSession = {
/**
 * An absolute path on the Agent's machine, which may start with `~`.
 */
workspace: string,
/**
 * By default the start of its first message.
 */
title?: string,
/**
 * Names of VPs, the default one first. By default all, led by one that implements.
 */
roster?: Array<string>,
/**
 * A Project's id or name.
 */
project?: string,
/**
 * `primary`, `fast` or `provider/model`, in place of each VP's own.
 */
model?: string, effort?: Effort, access?: Access, };

export type News = { "type": "item", item: ItemSummary, messages: number, } | { "type": "deleted", item: string, } | { "type": "step", item: string, action: number, step: Step, } | { "type": "asking", item: string, action: number | null, } | { "type": "delta", item: string, action: number | null, text: string, reasoning: boolean, } | { "type": "retrying", item: string, action: number | null, reason: string, millis: number, } | { "type": "counted", item: string, action: number, counters: Counters, } | { "type": "subAgent", item: string, action: number, subAgent: SubAgent, } | { "type": "settings" } | { "type": "schedule", schedule: ScheduleSummary, } | { "type": "scheduleDeleted", schedule: string, } | { "type": "alert", alert: Alert, } | { "type": "overview" } | { "type": "session", session: SessionView, posts: Array<Post>, } | { "type": "sessionDeleted", session: string, } | { "type": "reply", session: string, message: number, vp: string, happening: Happening, } | { "type": "tasks", session: string, } | { "type": "projects" };

export type Notice = {
/**
 * From 1, on each connection. After a gap, fetch everything again.
 */
seq: number, news: News, };

/**
 * The occurrence that an item was created for.
 */
export type Occasion = { schedule: string, due: string,
/**
 * The user asked for it with Run now.
 */
rehearsal: boolean, };

/**
 * What is being done for the item outside any Action.
 */
export type Occupation = "baseline" | "deciding" | "checking";

export type OccurrenceResult = { "type": "started", item: string, } | { "type": "skipped", skip: Skip, };

export type OccurrenceView = {
/**
 * Why it was skipped, in words.
 */
reason: string | null,
/**
 * The item that it created, unless that has been deleted.
 */
item: ItemSummary | null,
/**
 * From 1, within the schedule.
 */
number: number, due: string,
/**
 * When it was run or skipped.
 */
at: string, rehearsal: boolean, result: OccurrenceResult, };

/**
 * The Session from which an item was created. Only the Agent writes it.
 */
export type Origin = { session: string,
/**
 * A copy, as is `context`, since the Session may be deleted.
 */
title: string | null,
/**
 * The VP that created the item, unless the user did.
 */
vp: string | null,
/**
 * The end of the conversation, as the item's models are given it.
 */
context: string | null,
/**
 * That of the Session's Project, which holds for the item too.
 */
instruction: string | null, };

/**
 * A file that an Action wrote, and that is still there.
 */
export type Output = {
/**
 * From the workspace.
 */
path: string, action: number, };

/**
 * What the tray shows.
 */
export type Overview = {
/**
 * How many items are running or ready to, and Sessions in which a VP is at work.
 */
working: number,
/**
 * The newest ten of the items that need a person.
 */
waiting: Array<ItemSummary>, waitingCount: number,
/**
 * Those that paused themselves.
 */
stalled: Array<ScheduleSummary>, next: Upcoming | null,
/**
 * How many items are unread.
 */
unread: number,
/**
 * Something that `pauseAll` paused is still paused.
 */
allPaused: boolean,
/**
 * Whether the user wants alerts as notifications on the desktop.
 */
notifications: boolean,
/**
 * Why the alert command failed, until it next succeeds.
 */
hookProblem: string | null, };

/**
 * A wait that ends by itself.
 */
export type Parked = { until: string, reason: string, };

/**
 * The first few of possibly very many.
 */
export type Paths = { named: Array<string>, count: number, };

/**
 * Where the Workbench works. The Agent finds the folder, so no request can name one.
 */
export type Place = { "type": "item", item: string, action?: number, } | { "type": "session", session: string, worktree?: boolean, };

export type Plan = { every: Every,
/**
 * Of a weekly plan, from Monday on.
 */
weekdays: Array<"Mon" | "Tue" | "Wed" | "Thu" | "Fri" | "Sat" | "Sun">,
/**
 * Of a monthly plan. A shorter month has it on its last day.
 */
monthDay: number | null,
/**
 * As HH:MM:SS.
 */
at: string, zone: string, from: string, until: string | null, count: number | null, };

export type Policy = { vp?: VpChoice,
/**
 * `inherit` (the VP's, else the primary one), `primary`, `fast` or `provider/model`.
 */
model?: string, effort?: Effort, };

/**
 * One message of a transcript. Only a reply changes after it was added, and only until it has ended.
 */
export type Post = {
/**
 * From 1, with no gaps.
 */
number: number,
/**
 * The user's message with which its turn began.
 */
turn: number, at: string,
/**
 * The Session's when this last changed. Of two copies, the one with the higher version is the newer.
 */
version: number, body: PostBody, };

export type PostBody = { "type": "user", text: string,
/**
 * The VPs that are to answer.
 */
to: Array<string>, quote: Quote | null, attachments: Array<Attachment>, } | { "type": "reply" } & Reply | { "type": "handover", from: string, to: string, text: string, } | { "type": "item", item: string, title: string, vp: string | null, } | { "type": "note", text: string, };

export type Preset = { name: string, label: string, protocol: Protocol, baseUrl: string, needsKey: boolean, defaultModel: string | null, };

export type Preview = { zone: string,
/**
 * With the zone's offset at each.
 */
due: Array<string>,
/**
 * The local times among them that do not exist, and are skipped.
 */
gaps: Array<string>, };

/**
 * A group of Sessions.
 */
export type Project = { id: string, name: string,
/**
 * Given to every VP in its Sessions.
 */
instruction: string, };

/**
 * What a model suggests for the draft that it created. None of it holds, and no check is run, until the user confirms.
 */
export type Proposal = { criteria: Array<NewCriterion>, target: Target, };

/**
 * All that a caller may choose.
 */
export type ProposedItem = { goal: string, workspace: string, title?: string, criteria: Array<NewCriterion>,
/**
 * One on a forge always waits for the user.
 */
target?: Target,
/**
 * Gives the item a worktree of its own.
 */
isolate?: boolean, };

export type Protocol = "anthropic" | "openai-responses" | "openai-chat";

export type Provider = { name: string,
/**
 * `None` leaves it to each model's id.
 */
protocol: Protocol | null, baseUrl: string, key: KeySource, };

export type PullComment = { path: string, line: number | null, text: string, };

export type PullReport = { number: number, url: string, state: PullState, head: string, base: string, mergeCommit: string | null,
/**
 * Whether it conflicts with its base. Null while the forge is working that out.
 */
conflict: boolean | null, rules: ForgeRules,
/**
 * Of `head`.
 */
jobs: Array<Job>,
/**
 * Oldest first.
 */
reviews: Array<PullReview>, };

export type PullReview = { id: string, author: string,
/**
 * Its author is a person with write access. No other review starts work, reaches a model or approves.
 */
counts: boolean, verdict: Verdict,
/**
 * The head that it was given on.
 */
commit: string | null, body: string, comments: Array<PullComment>, };

export type PullState = "open" | "closed" | "merged";

/**
 * For a card.
 */
export type PullSummary = {
/**
 * These three are null until the forge has reported it.
 */
number: number | null, url: string | null, state: PullState | null,
/**
 * Null while the models have the item, and once it is halted or closed.
 */
awaiting: Awaiting | null,
/**
 * The same in words.
 */
waitingFor: string | null, };

export type PullView = { route: Route, branch: string | null,
/**
 * The latest commit that was proven and pushed.
 */
commit: string | null,
/**
 * As the forge last reported it.
 */
report: PullReport | null,
/**
 * A person has approved that very commit, on the forge or here.
 */
approved: boolean, trouble: Trouble | null,
/**
 * What the models have been given, and have not yet pushed an answer to.
 */
feedback: Array<Feedback>,
/**
 * The item is done, and `feedback` came later. An item that `follows` it takes that up, on the same branch.
 */
offersFollowUp: boolean,
/**
 * Those whose request for changes still stands.
 */
objectors: Array<string>, };

export type Quote = { message: number,
/**
 * The whole of it or a part.
 */
text: string, };

export type ReadOnly = "too_large" | "not_utf8" | "permission";

/**
 * Stands in for the transcript's start in new windows.
 */
export type Recap = {
/**
 * The last message that it covers.
 */
upTo: number, text: string, };

export type Receipt = { id: string, title: string, goal: string,
/**
 * The goal as it was first written.
 */
requirement: string,
/**
 * What models chose where they could have asked.
 */
assumptions: Array<Assumption>,
/**
 * Criteria that the item began with, and that no longer stand.
 */
withdrawn: Array<string>, undone: boolean, unapplied: boolean, status: Status, updatedAt: string, delivery: Delivery, criteria: Array<CriterionView>, response: string | null, files: Array<FileChange>,
/**
 * Why `files` is not the whole of it.
 */
filesNote: string | null, usage: BudgetView, models: Array<string>,
/**
 * The tree hash of the workspace when it was last looked at.
 */
checkpoint: string | null,
/**
 * All of the above, to paste into a review.
 */
markdown: string, };

export type Reply = { vp: string, state: ReplyState,
/**
 * All that the VP wrote, once the reply has ended. Until then its steps have it.
 */
text: string,
/**
 * It made calls or reasoned, so its steps show more than `text`.
 */
worked: boolean, model: string | null, effort: Effort | null,
/**
 * The journal that has its steps, and its sub-agents.
 */
window: number | null, spend: Spend, warnings: Array<string>, };

export type ReplyState = { "type": "working" } | { "type": "done" } | { "type": "continued" } | { "type": "asking", question: string, options: Array<string>, } | { "type": "stopped" } | { "type": "interrupted" } | { "type": "failed", reason: string,
/**
 * Whether a new key or setting can mend it.
 */
settings: boolean, };

/**
 * Wherever an `item` is named, the start of its id is enough. A `requestId` is applied once: the same request sent
 * again changes nothing, and is answered with the item as it now is.
 */
export type Request = { "type": "status" } | { "type": "create", requestId: string, item: NewItem, } | { "type": "applied", requestId: string, } | { "type": "propose", requestId: string, caller: string, item: ProposedItem, } | { "type": "relay", requestId: string, item: string, text: string, action?: number, } | { "type": "demo", requestId: string, } | { "type": "change", requestId: string, item: string, revision?: number, change: Change, } | { "type": "delete", item: string, discard?: boolean, } | { "type": "verify", item: string, } | { "type": "diff", item: string, action?: number, path?: string, patch?: boolean, } | { "type": "undo", requestId?: string, item: string, action?: number, redo?: boolean, } | { "type": "apply", requestId?: string, item: string, } | { "type": "refresh", item: string, } | { "type": "route", path: string, base?: string, } | { "type": "report", item: string, } | { "type": "subAgents", item: string, action: number, } | { "type": "show", item: string, } | { "type": "list", lane?: Lane, statuses?: Array<Status>, workspace?: string, search?: string, before?: string, limit?: number, } | { "type": "messages", item: string, before?: number, limit?: number, } | { "type": "steps", item: string, action: number, subAgent?: number, before?: number, limit?: number, } | { "type": "step", item: string, action: number, subAgent?: number, number: number, } | { "type": "events", item: string, before?: number, limit?: number, } | { "type": "attachment", item: string, id: string, } | { "type": "zones" } | { "type": "preview", plan: NewPlan, limit?: number, fromStart?: boolean, schedule?: string, } | { "type": "previewOnce", at: string, zone?: string, } | { "type": "createSchedule", requestId: string, plan: NewPlan, item: NewItem, onlyIf?: string, } | { "type": "changeSchedule", requestId: string, schedule: string, revision?: number, change: ScheduleChange, } | { "type": "deleteSchedule", schedule: string, } | { "type": "schedule", schedule: string, } | { "type": "schedules" } | { "type": "occurrences", schedule: string, before?: number, limit?: number, } | { "type": "createSession", requestId: string, session: NewSession, } | { "type": "changeSession", requestId: string, session: string, change: SessionChange, } | { "type": "session", session: string, op: SessionOp, } | { "type": "sessions", search?: string, archived?: boolean, project?: string, limit?: number, } | { "type": "address", text: string, roster?: Array<string>, } | { "type": "saveProject", project?: string, name: string, instruction: string, } | { "type": "deleteProject", project: string, } | { "type": "overview" } | { "type": "digest", since?: string, } | { "type": "markRead", item: string, } | { "type": "catchUp", until?: string, } | { "type": "pauseAll" } | { "type": "resumeAll" } | { "type": "testAlert" } | { "type": "folder", path: string, } | { "type": "folders", path?: string, hidden?: boolean, } | { "type": "consent", path: string, digest: string, allow: boolean, } | { "type": "workbench", place: Place, } | { "type": "git", place: Place, op: GitOp, } | { "type": "review", requestId: string, item: string, comments: Array<ReviewComment>, note?: string, } | { "type": "files", place: Place, op: FilesOp, } | { "type": "terminal", op: TerminalOp, } | { "type": "settings" } | { "type": "configure", settings: Array<Setting>, } | { "type": "listModels", connection: Connection, } | { "type": "testConnection", connection: Connection, model: ModelChoice, } | { "type": "saveProvider", connection: Connection, model: ModelChoice, keepPrimary?: boolean, } | { "type": "setKey", name: string, key: Secret, } | { "type": "removeKey", name: string, } | { "type": "saveVp", vp: Vp, replaces?: string, } | { "type": "removeVp", name: string, } | { "type": "doctor" } | { "type": "backup", folder: string, } | { "type": "resumeBlocked" } | { "type": "subscribe", item?: string, } | { "type": "follow", item: string, } | { "type": "attend", session: string, } | { "type": "handover" } | { "type": "relieve" };

export type Response = { "type": "done", "value": null } | { "type": "status", "value": AgentStatus } | { "type": "item", "value": ItemView } | { "type": "listing", "value": Listing } | { "type": "messages", "value": Array<Message> } | { "type": "steps", "value": Array<Step> } | { "type": "events", "value": Array<EventRow> } | { "type": "upload", "value": Upload } | { "type": "settings", "value": Settings } | { "type": "models", "value": Array<ModelChoice> } | { "type": "testReport", "value": TestReport } | { "type": "diff", "value": Diff } | { "type": "written", "value": Written } | { "type": "receipt", "value": Receipt } | { "type": "folder", "value": Folder } | { "type": "folders", "value": Folders } | { "type": "applied", "value": boolean } | { "type": "diagnoses", "value": Array<Diagnosis> } | { "type": "backup", "value": Backup } | { "type": "subAgents", "value": Array<SubAgent> } | { "type": "preview", "value": Preview } | { "type": "zones", "value": Zones } | { "type": "schedule", "value": ScheduleView } | { "type": "schedules", "value": Array<ScheduleSummary> } | { "type": "occurrences", "value": Array<OccurrenceView> } | { "type": "overview", "value": Overview } | { "type": "digest", "value": Digest } | { "type": "swept", "value": Swept } | { "type": "session", "value": SessionView } | { "type": "sessions", "value": SessionListing } | { "type": "posts", "value": Array<Post> } | { "type": "address", "value": Address } | { "type": "project", "value": Project } | { "type": "sent", "value": Sent } | { "type": "tasks", "value": Array<TaskView> } | { "type": "text", "value": string } | { "type": "route", "value": Route } | { "type": "workbench", "value": Workbench } | { "type": "gitStatus", "value": GitStatus } | { "type": "gitDiff", "value": GitDiff } | { "type": "gitLog", "value": GitLog } | { "type": "gitCommit", "value": GitCommit } | { "type": "gitBranches", "value": GitBranches } | { "type": "gitSetup", "value": GitSetup } | { "type": "gitOutcome", "value": GitOutcome } | { "type": "fileListing", "value": FileListing } | { "type": "fileContent", "value": FileContent } | { "type": "fileSaved", "value": FileSaved } | { "type": "foundFiles", "value": FoundFiles } | { "type": "foundLines", "value": FoundLines } | { "type": "fileNews", "value": FileNews } | { "type": "terminal", "value": TerminalView } | { "type": "terminals", "value": Array<TerminalView> } | { "type": "terminalOutput", "value": TerminalOutput };

export type ReviewComment = { path: string,
/**
 * From 1.
 */
line: number,
/**
 * The last line of a range.
 */
endLine?: number,
/**
 * The lines are those of the file before the change.
 */
before?: boolean,
/**
 * It is about the diff of this Action, and not that of the item.
 */
action?: number,
/**
 * The lines as the user saw them. Left out, they are taken from the diff.
 */
code?: string, text: string, };

/**
 * Where an item's pull request goes.
 */
export type Route = {
/**
 * Git's name for it, such as `origin`.
 */
remote: string,
/**
 * The forge's name in config.toml and the keychain.
 */
forge: string,
/**
 * Such as `owner/name`.
 */
project: string,
/**
 * The branch that it is to be merged into.
 */
base: string, };

export type Run = {
/**
 * From 1, within the Action.
 */
number: number, status: RunStatus, assignment: Assignment, access: Access,
/**
 * What is not shielded, and what of its tools was not available.
 */
warnings: Array<string>, startedAt: string, endedAt: string | null,
/**
 * It was interrupted by a wait that ends by itself, and goes on afterwards.
 */
parked: boolean, requests: number, usage: Usage,
/**
 * Claims of completion that the Agent's checks did not bear out.
 */
refusals: number,
/**
 * What its executor reported, or else why it ended.
 */
summary: string | null, response: string | null, files: Array<Cited>,
/**
 * What the Agent saw in its worktree, which supports this Action only.
 */
findings: Array<Finding>, };

export type RunStatus = "running" | "completed" | "waiting" | "retryable" | "failed" | "interrupted" | "cancelled";

/**
 * The files that a check ran on.
 */
export type Scene = {
/**
 * `None` where the workspace cannot be checkpointed.
 */
checkpoint: string | null,
/**
 * What changed while it ran.
 */
wrote: Paths,
/**
 * Tests and test settings that are not as they were when the item began. A new test is not among them.
 */
tests: Paths,
/**
 * All of those are tests that have only gained lines. That is how good work looks, but a line can also end a test early.
 */
grown: boolean,
/**
 * The files that the command names.
 */
named: Array<Cited>,
/**
 * Those of them that are not as they were when the item began.
 */
altered: Paths, };

export type ScheduleChange = { "type": "pause" } | { "type": "resume" } | { "type": "cancel" } | { "type": "runNow" } | { "type": "edit", plan?: NewPlan, item?: NewItem, keepAttachments?: Array<string>, onlyIf?: string, };

export type ScheduleState = "active" | "paused" | "needs_attention" | "finished" | "cancelled";

export type ScheduleSummary = { id: string, title: string, status: ScheduleState,
/**
 * What a person is needed for, in words.
 */
attention: string | null, plan: Plan,
/**
 * With the offset of the plan's zone. It lies in the past while no Agent is there to run it.
 */
next: string | null,
/**
 * How many items its occurrences have created. Rehearsals are not counted.
 */
created: number,
/**
 * The id of its latest item.
 */
latest: string | null, workspace: string,
/**
 * What a change is based on. It rises when the status, the plan or the work changes.
 */
revision: number,
/**
 * Rises with every change of any kind.
 */
version: number, createdAt: string, updatedAt: string, };

export type ScheduleView = {
/**
 * What each item is made from, in the form that `edit` takes. Its attachments are beside it.
 */
item: NewItem, attachments: Array<Attachment>, onlyIf: string | null,
/**
 * The next few times, which a paused schedule will skip.
 */
upcoming: Preview,
/**
 * The newest line of its history.
 */
last: OccurrenceView | null,
/**
 * How many lines its history has.
 */
occurrences: number, id: string, title: string, status: ScheduleState,
/**
 * What a person is needed for, in words.
 */
attention: string | null, plan: Plan,
/**
 * With the offset of the plan's zone. It lies in the past while no Agent is there to run it.
 */
next: string | null,
/**
 * How many items its occurrences have created. Rehearsals are not counted.
 */
created: number,
/**
 * The id of its latest item.
 */
latest: string | null, workspace: string,
/**
 * What a change is based on. It rises when the status, the plan or the work changes.
 */
revision: number,
/**
 * Rises with every change of any kind.
 */
version: number, createdAt: string, updatedAt: string, };

/**
 * A key on its way to the Agent. `Debug` hides it.
 */
export type Secret = string;

/**
 * One request to a model, before it is put into a provider's protocol.
 */
export type Sent = { model: string, system: string, tools: Array<SentTool>, messages: Array<SentMessage>,
/**
 * Work Center's estimate, which errs on the high side.
 */
estimatedTokens: number,
/**
 * The step that answered it. Null if none has.
 */
step: number | null,
/**
 * The steps of all the reply's requests.
 */
steps: Array<number>, };

export type SentMessage = { role: SentRole,
/**
 * With an assistant's calls, and the names of images and PDFs.
 */
text: string, };

export type SentRole = "user" | "assistant" | "tool";

export type SentTool = { name: string, description: string,
/**
 * A JSON Schema, as text.
 */
parameters: string, };

export type SessionChange = { "type": "send", text: string, to?: Array<string>, quote?: Quote, attachments?: Array<Upload>, } | { "type": "stop", vp?: string, } | { "type": "resume", vp: string, } | { "type": "rename", title: string, } | { "type": "pin", pinned: boolean, } | { "type": "archive", archived: boolean, } | { "type": "move", project?: string, } | { "type": "roster", roster: Array<string>, } | { "type": "model", model?: string, effort?: Effort, } | { "type": "access", access: Access, } | { "type": "leaveWorktree", discard?: boolean, };

export type SessionHit = { session: string, message: number, excerpt: string, };

export type SessionListing = {
/**
 * The pinned ones first, then the latest.
 */
sessions: Array<SessionView>,
/**
 * For a search: the latest message that matches in each of them. A Session whose title alone matches has none.
 */
hits: Array<SessionHit>,
/**
 * More match than were asked for.
 */
more: boolean,
/**
 * All, by name.
 */
projects: Array<Project>, };

export type SessionOp = { "type": "show" } | { "type": "posts", before?: number, limit?: number, } | { "type": "address", text: string, } | { "type": "steps", message: number, subAgent?: number, before?: number, limit?: number, } | { "type": "step", message: number, subAgent?: number, number: number, } | { "type": "sent", message: number, step?: number, } | { "type": "subAgents", message: number, } | { "type": "tasks" } | { "type": "taskLog", vp: string, task: number, } | { "type": "cancelTask", vp: string, task: number, } | { "type": "attachment", message: number, id: string, } | { "type": "export" } | { "type": "delete", discard?: boolean, };

export type SessionView = { id: string,
/**
 * Null until it is named, or has a message.
 */
title: string | null,
/**
 * The user's folder.
 */
workspace: string,
/**
 * Where its tools work: that folder, or the worktree that it has entered.
 */
folder: string, worktree: SessionWorktree | null,
/**
 * The first is the default VP.
 */
roster: Array<string>, model: string | null, effort: Effort | null, access: Access,
/**
 * A Project's id.
 */
project: string | null, pinned: boolean, archived: boolean,
/**
 * The VPs whose replies are under way.
 */
working: Array<string>,
/**
 * A reply has ended in a question, and the user has not written since.
 */
asking: boolean,
/**
 * How many messages the transcript holds.
 */
messages: number,
/**
 * The user's latest message.
 */
turn: number,
/**
 * What new windows are given in place of the transcript's start. Lists and notices leave it out.
 */
recap: Recap | null, recapping: boolean,
/**
 * Of all replies, and of all recaps.
 */
replies: Spend, recaps: Spend,
/**
 * As they count towards the daily cap.
 */
tokens: number,
/**
 * Rises with every change. Of two views, the one with the higher version is the newer.
 */
version: number, createdAt: string,
/**
 * When a message was last added.
 */
activeAt: string, };

export type SessionWorktree = { folder: string,
/**
 * The checkpoint from which its changes count.
 */
base: string,
/**
 * Whether the Session works there now.
 */
entered: boolean, };

/**
 * One key of config.toml.
 */
export type Setting = {
/**
 * The tables that lead to it, then its name.
 */
path: Array<string>,
/**
 * `null` removes the key, so that its default holds.
 */
value: unknown, };

export type Settings = {
/**
 * Of config.toml.
 */
path: string,
/**
 * What is wrong with config.toml or a VP's file. With a broken config.toml, the rest shows the defaults.
 */
problem: string | null,
/**
 * With no `primary`, no item can run yet.
 */
models: Models, providers: Array<Provider>, presets: Array<Preset>,
/**
 * Those in config.toml.
 */
forges: Array<ForgeSetting>, vps: Array<Vp>,
/**
 * The names of those that are the user's files. The others are built in.
 */
ownVps: Array<string>, defaults: Defaults,
/**
 * Workspaces of earlier items, the latest first.
 */
recentFolders: Array<string>,
/**
 * Custom delivery texts of earlier items, the latest first.
 */
recentDeliveries: Array<string>,
/**
 * What config.toml holds, as it is written.
 */
values: Record<string, unknown>,
/**
 * How many items are halted by a fault that a key or a setting can mend.
 */
blocked: number, };

export type Skip = { "type": "missed" } | { "type": "overlap", item: string, } | { "type": "gap", local: string, } | { "type": "paused" } | { "type": "condition", check: Check, };

export type Skipped = { schedule: string, title: string, occurrence: OccurrenceView, };

export type Source = { action: number, run: number, };

export type Speaker = "user" | "coordinator" | "executor" | "agent" | "caller";

export type Spend = { requests: number, reported: Usage,
/**
 * The reservations of requests whose usage is not known. They count in full.
 */
unknown: number,
/**
 * In dollars, of the requests whose model has prices.
 */
cost: number | null, };

/**
 * The one time at which an item starts by itself.
 */
export type Start = { at: string,
/**
 * The zone in which it was chosen.
 */
zone: string, paused: boolean, };

export type Status = "draft" | "scheduled" | "ready" | "running" | "waiting" | "needs_attention" | "done" | "cancelled";

export type Step = {
/**
 * Rises within the Action, across its Runs, with gaps.
 */
number: number, run: number, at: string,
/**
 * A long text was cut short. The `step` request gives it whole.
 */
shortened: boolean, body: StepBody, };

export type StepBody = { "type": "brief", text: string, } | { "type": "message", from: Speaker, text: string, } | { "type": "reply", model: string, text: string, reasoning: string, calls: Array<ToolCall>, usage: Usage | null, millis: number, } | { "type": "started", callId: string, } | { "type": "result", callId: string, text: string, isError: boolean, millis: number, };

export type StopReason = "requests" | "tokens" | "run_requests" | "failures";

/**
 * A model to which an executor handed a part of its work. This is stored as it is.
 */
export type SubAgent = {
/**
 * From 1, within the Action.
 */
number: number, task: string, key: string | null, writes: boolean, state: SubAgentState,
/**
 * Requests that it may make for each task or prompt.
 */
allowance: number,
/**
 * The count of `requests` at which it has to stop.
 */
limit: number, requests: number, tokens: number, activeAt: string,
/**
 * Prompts that it has not read yet.
 */
inbox: Array<string>,
/**
 * It was prompted or closed, so its latest reply is no longer to `task`.
 */
redirected: boolean,
/**
 * The first is revision 1.
 */
replies: Array<string>,
/**
 * The last revisions that the executor has taken, and been told of.
 */
collected: number, announced: number, };

export type SubAgentState = "working" | "idle" | "failed" | "closed";

export type Subfolder = { name: string, path: string, isRepository: boolean, };

export type Suggestion = { command: string,
/**
 * The file that it was read from.
 */
source: string, };

/**
 * What `pauseAll` or `resumeAll` changed.
 */
export type Swept = { items: Array<ItemSummary>, schedules: Array<ScheduleSummary>,
/**
 * Whose replies were stopped. Each goes on only when it is asked to.
 */
sessions: Array<string>,
/**
 * What could not be resumed, such as an item whose time has passed.
 */
left: Array<ItemSummary>, };

export type Target = "response" | "workspace_files" | "ask" | "pull_request" | "merge";

export type TaskState = "running" | "exited" | "failed" | "cancelled" | "orphaned";

/**
 * A command that runs in the background, or did.
 */
export type TaskView = { vp: string,
/**
 * From 1, for each VP.
 */
number: number, command: string, state: TaskState, exitCode: number | null,
/**
 * How long it ran, once it has ended.
 */
seconds: number | null, };

export type TerminalOp = { "type": "list", place?: Place, } | { "type": "open", place: Place, columns: number, rows: number, } | { "type": "read", id: string, cursor?: number, follow?: boolean, } | { "type": "write", id: string, base64: string, } | { "type": "resize", id: string, columns: number, rows: number, } | { "type": "close", id: string, };

export type TerminalOutput = { pieces: Array<TerminalPiece>,
/**
 * For the next request. It counts all bytes since the terminal was opened.
 */
cursor: number,
/**
 * This does not go on from the cursor that was given, and belongs on an empty screen.
 */
restart: boolean,
/**
 * This is old, and no program still waits for an answer to the queries in it.
 */
replay: boolean,
/**
 * Set once no more output will come.
 */
exitCode: number | null, };

/**
 * Bytes as the programs wrote them, with the size that the screen had.
 */
export type TerminalPiece = { base64: string, columns: number, rows: number, };

export type TerminalView = { id: string, place: Place,
/**
 * From 1, among the open terminals of its place.
 */
number: number,
/**
 * Where it started. The place's folder may be another by now.
 */
folder: string, shell: string,
/**
 * A program other than the shell is in front.
 */
busy: boolean,
/**
 * Set once the shell has ended. Its output can be read until the terminal is closed.
 */
exitCode: number | null, };

export type TestReport = { millis: number,
/**
 * A model that answers and calls no tool cannot do the work.
 */
calledTool: boolean, };

export type ToolCall = {
/**
 * Unique within its reply.
 */
id: string, name: string,
/**
 * What it is about, in one line: the file, the command, the pattern or the outcome.
 */
subject: string,
/**
 * As the model wrote them, which need not be JSON.
 */
arguments: string, };

export type Topic = { "type": "plain" } | { "type": "plan", actions: Array<number>, } | { "type": "question" } | { "type": "refinement", before: Wording, after: Wording, } | { "type": "completion" };

/**
 * Why the forge could not be asked. The Agent goes on trying.
 */
export type Trouble = { text: string,
/**
 * It has gone on for long enough to tell a person.
 */
lasting: boolean, };

/**
 * An Action that is ready, running or waiting.
 */
export type Underway = { number: number, objective: string, status: ActionStatus, vp: string | null, createdAt: string, };

/**
 * The next thing to start by itself: an item or a schedule.
 */
export type Upcoming = { at: string, title: string, item: string | null, schedule: string | null, };

export type Upload = { name: string, base64: string, };

/**
 * Tokens as the provider reported them, in four parts that never overlap.
 */
export type Usage = { input: number, cacheRead: number, cacheWrite: number, output: number, };

export type Verdict = "approved" | "changes_requested" | "commented";

export type Vp = { name: string, capabilities: Array<ActionType>,
/**
 * `primary`, `fast` or `provider/model`.
 */
model: string | null, effort: Effort | null, persona: string, };

export type VpChoice = string | Array<string>;

export type Way = { "type": "confirm" } | { "type": "start" } | { "type": "resume" } | { "type": "reschedule" } | { "type": "extend" } | { "type": "settings" } | { "type": "reply", action: number | null, } | { "type": "retry", action: number, } | { "type": "close", action: number, } | { "type": "deliver" } | { "type": "approve" } | { "type": "refresh" } | { "type": "skip_ci" } | { "type": "edit_check" } | { "type": "resolve", action: number, } | { "type": "drop_source", source: number, };

/**
 * The part of a contract that a refinement may change.
 */
export type Wording = { goal: string,
/**
 * Those that have no check of the user's.
 */
criteria: Array<string>, };

/**
 * What a place is.
 */
export type Workbench = {
/**
 * An absolute path on the Agent's machine.
 */
folder: string,
/**
 * The name of the user's folder, of which this may be a worktree.
 */
label: string, isWorktree: boolean, git: GitPresence,
/**
 * The Actions whose worktrees can be opened.
 */
worktrees: Array<number>, };

export type WorkspaceMode = "read" | "shared" | "isolated-write" | "integrate";

/**
 * A folder under the home, in which an Action or a whole item works apart.
 */
export type Worktree = { folder: string,
/**
 * The checkpoint that it started from. That holds its sources, unless it `contains` them.
 */
base: string,
/**
 * Its content when it was last looked at, and the paths in which that differs from `base`.
 */
tip: string, paths: Paths,
/**
 * The Actions whose worktrees it takes the place of, because they could not be merged without it.
 */
contains: Array<number>,
/**
 * The files in which they conflicted.
 */
conflicts: Paths, fate: Fate,
/**
 * The folder is gone. Its content is in `tip`.
 */
removed: boolean,
/**
 * It is no longer needed, and stays until the item is deleted, since removing it might lose something.
 */
kept: boolean, };

/**
 * What an undo, a redo or an apply wrote.
 */
export type Written = { item: ItemView, paths: Array<string>,
/**
 * Ignored or too large for checkpoints, and left as they are.
 */
left: Array<string>, };

export type Zones = {
/**
 * That of the Agent's machine, if it is known.
 */
own: string | null, all: Array<string>, };
