// Generated from crates/api by `UPDATE_TYPES=1 cargo test -p api`.

export type ActionStatus = "ready" | "running" | "waiting" | "completed" | "failed" | "closed" | "superseded" | "cancelled";

export type ActionType = "research" | "implement" | "test" | "review" | "integrate" | "deliver";

export type ActionView = { number: number, status: ActionStatus, generation: number,
/**
 * Whether the user can write to it or close it.
 */
eligible: boolean, question: string | null, attempts: Meter, policy: Policy,
/**
 * Messages that its executor has not read yet.
 */
unread: Array<Letter>, runs: Array<Run>, createdAt: string, type: ActionType, objective: string, approach: string, expectedResult: string, workspace: WorkspaceMode,
/**
 * The Actions whose results it builds on.
 */
sources: Array<number>, };

export type AgentStatus = { version: string, protocol: number, pid: number, home: string, host: HostKind, };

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

export type Attachment = {
/**
 * The digest of its content.
 */
id: string, name: string, mediaType: string, bytes: number, };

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

export type Cause = { "type": "draft" } | { "type": "stopped" } | { "type": "budget", reason: StopReason, lifted: boolean, } | { "type": "fault", kind: FaultKind, } | { "type": "question", action: number | null, } | { "type": "uncertain", action: number, command: string, } | { "type": "delivery" } | { "type": "idle" };

/**
 * `generation` is the Action's, as the user saw it.
 */
export type Change = { "type": "start" } | { "type": "stop" } | { "type": "resume" } | { "type": "cancel" } | { "type": "reply", text: string, action?: number, generation?: number, attachments?: Array<Upload>, } | { "type": "retry", action: number, generation?: number, policy?: Policy, } | { "type": "close", action: number, generation?: number, } | { "type": "extend", additions: LimitChanges, } | { "type": "deliver", target: Target, } | { "type": "undoRefinement" };

/**
 * What a request turned out to cost.
 */
export type Charge = { "type": "reported", usage: Usage, cost: number | null, } | { "type": "unreported" } | { "type": "lost" } | { "type": "refused" } | { "type": "unsent" };

/**
 * A command, as the Agent saw it run.
 */
export type Check = { command: string, ending: CheckEnding, output: string, millis: number, };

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
key?: Secret, };

export type CriterionState = "verified" | "failed" | "unverified";

export type CriterionView = { text: string, state: CriterionState, basis: Basis | null, flags: Array<Flag>,
/**
 * The user's command.
 */
check: string | null, baseline: Check | null, evidence: Evidence | null, };

/**
 * What a new item gets unless it says otherwise.
 */
export type Defaults = { limits: Limits, overnightLimits: Limits, memory: boolean, };

export type Delivery = { target: Target, state: DeliveryState, };

export type DeliveryState = "pending" | "delivered";

export type Effort = "low" | "medium" | "high" | "xhigh" | "max";

export type ErrorCode = "invalid" | "workspace" | "not_found" | "stale" | "closed" | "refused" | "settings" | "keychain" | "provider" | "storage" | "disconnected" | "internal";

export type Event = { "type": "created" } | { "type": "status", status: Status, } | { "type": "halted", reason: string, } | { "type": "parked", until: string, reason: string, } | { "type": "extended", limits: Limits, } | { "type": "target", target: Target, } | { "type": "reworded", revision: number, } | { "type": "decided", decision: string, } | { "type": "coordinator_failed", reason: string, } | { "type": "action", action: number, status: ActionStatus, } | { "type": "run", action: number, run: number, status: RunStatus, } | { "type": "claim_refused", action: number, run: number, } | { "type": "baseline", criterion: number, passed: boolean, } | { "type": "evidence", criterion: number, ground: Ground, } | { "type": "charged", action: number | null, reserved: number, charge: Charge, };

export type EventRow = { number: number, at: string, event: Event, };

export type Evidence = { ground: Ground,
/**
 * The Run that claimed the criterion. `None` if no Run did, and the Agent ran the check by itself.
 */
source: Source | null, at: string, epoch: number, };

export type FaultKind = "key" | "billing" | "settings" | "vp" | "network" | "rate_limit" | "outage" | "provider" | "workspace" | "storage" | "chain" | "internal";

/**
 * What a reader of the proof should know.
 */
export type Flag = "stale" | "passed_before" | "own_work";

export type Ground = { "type": "check" } & Check | { "type": "judgement" } & Judgement;

export type HostKind = "desktop" | "serve" | "temporary" | "none";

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
occupation: Occupation | null, underway: Array<Underway>, verified: number, criteriaCount: number, workspace: string,
/**
 * The tour, whose model is scripted.
 */
scripted: boolean,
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
requirement: string, canUndoRefinement: boolean, criteria: Array<CriterionView>, delivery: Delivery, response: string | null, outputs: Array<Output>, attachments: Array<Attachment>, actions: Array<ActionView>, budget: BudgetView, link: Link | null, memory: boolean,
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
occupation: Occupation | null, underway: Array<Underway>, verified: number, criteriaCount: number, workspace: string,
/**
 * The tour, whose model is scripted.
 */
scripted: boolean,
/**
 * What a change is based on. It rises when the phase, the limits or the contract change.
 */
revision: number,
/**
 * Rises with every change of any kind. Of two views, the one with the higher version is the newer.
 */
version: number, createdAt: string, updatedAt: string, };

/**
 * An executor's word, where no command decides.
 */
export type Judgement = { met: boolean, note: string, files: Array<Cited>,
/**
 * Those of `files` that are no longer as they were.
 */
changed: Array<string>, };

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
export type NewCriterion = { text?: string, check?: string, };

export type NewItem = { goal: string,
/**
 * An absolute path on the Agent's machine, which may start with `~`. A follow-up may leave it out.
 */
workspace?: string, title?: string, criteria: Array<NewCriterion>, target?: Target, attachments: Array<Upload>, limits?: LimitChanges, overnight?: boolean, memory?: boolean, draft?: boolean,
/**
 * Holds the item until this other one is done, and hands it that one's result.
 */
after?: string,
/**
 * The closed item that this one goes on from.
 */
follows?: string, };

export type News = { "type": "item", item: ItemSummary, messages: number, } | { "type": "deleted", item: string, } | { "type": "step", item: string, action: number, step: Step, } | { "type": "asking", item: string, action: number | null, } | { "type": "delta", item: string, action: number | null, text: string, reasoning: boolean, } | { "type": "retrying", item: string, action: number | null, reason: string, millis: number, } | { "type": "settings" };

export type Notice = {
/**
 * From 1, on each connection. After a gap, fetch everything again.
 */
seq: number, news: News, };

/**
 * What is being done for the item outside any Action.
 */
export type Occupation = "baseline" | "deciding" | "checking";

/**
 * A file that a completed Run wrote.
 */
export type Output = {
/**
 * From the workspace.
 */
path: string, action: number, };

/**
 * A wait that ends by itself.
 */
export type Parked = { until: string, reason: string, };

export type Policy = { vp?: VpChoice,
/**
 * `inherit` (the VP's, else the primary one), `primary`, `fast` or `provider/model`.
 */
model?: string, effort?: Effort, };

export type Preset = { name: string, label: string, protocol: Protocol, baseUrl: string, needsKey: boolean, defaultModel: string | null, };

export type Protocol = "anthropic" | "openai-responses" | "openai-chat";

export type Provider = { name: string,
/**
 * `None` leaves it to each model's id.
 */
protocol: Protocol | null, baseUrl: string, key: KeySource, };

/**
 * Wherever an `item` is named, the start of its id is enough. A `requestId` is applied once: the same request sent
 * again changes nothing, and is answered with the item as it now is.
 */
export type Request = { "type": "status" } | { "type": "create", requestId: string, item: NewItem, } | { "type": "demo", requestId: string, } | { "type": "change", requestId: string, item: string, revision?: number, change: Change, } | { "type": "delete", item: string, } | { "type": "show", item: string, } | { "type": "list", lane?: Lane, search?: string, before?: string, limit?: number, } | { "type": "messages", item: string, before?: number, limit?: number, } | { "type": "steps", item: string, action: number, before?: number, limit?: number, } | { "type": "step", item: string, action: number, number: number, } | { "type": "events", item: string, before?: number, limit?: number, } | { "type": "attachment", item: string, id: string, } | { "type": "settings" } | { "type": "listModels", connection: Connection, } | { "type": "testConnection", connection: Connection, model: ModelChoice, } | { "type": "saveProvider", connection: Connection, model: ModelChoice, } | { "type": "setKey", name: string, key: Secret, } | { "type": "removeKey", name: string, } | { "type": "resumeBlocked" } | { "type": "subscribe", item?: string, } | { "type": "follow", item: string, } | { "type": "handover" };

export type Response = { "type": "done", "value": null } | { "type": "status", "value": AgentStatus } | { "type": "item", "value": ItemView } | { "type": "listing", "value": Listing } | { "type": "messages", "value": Array<Message> } | { "type": "steps", "value": Array<Step> } | { "type": "events", "value": Array<EventRow> } | { "type": "upload", "value": Upload } | { "type": "settings", "value": Settings } | { "type": "models", "value": Array<ModelChoice> } | { "type": "testReport", "value": TestReport };

export type Run = {
/**
 * From 1, within the Action.
 */
number: number, status: RunStatus, assignment: Assignment, startedAt: string, endedAt: string | null,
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
summary: string | null, response: string | null, files: Array<Cited>, };

export type RunStatus = "running" | "completed" | "waiting" | "retryable" | "failed" | "interrupted" | "cancelled";

/**
 * A key on its way to the Agent. `Debug` hides it.
 */
export type Secret = string;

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
models: Models, providers: Array<Provider>, presets: Array<Preset>, vps: Array<Vp>, defaults: Defaults,
/**
 * Workspaces of earlier items, the latest first.
 */
recentFolders: Array<string>,
/**
 * How many items are halted by a fault that a key or a setting can mend.
 */
blocked: number, };

export type Source = { action: number, run: number, };

export type Speaker = "user" | "coordinator" | "executor" | "agent";

export type Spend = { requests: number, reported: Usage,
/**
 * The reservations of requests whose usage is not known. They count in full.
 */
unknown: number,
/**
 * In dollars, of the requests whose model has prices.
 */
cost: number | null, };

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

export type Target = "response" | "workspace_files" | "ask";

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
 * An Action that is ready, running or waiting.
 */
export type Underway = { number: number, objective: string, status: ActionStatus, vp: string | null, createdAt: string, };

export type Upload = { name: string, base64: string, };

/**
 * Tokens as the provider reported them, in four parts that never overlap.
 */
export type Usage = { input: number, cacheRead: number, cacheWrite: number, output: number, };

export type Vp = { name: string, capabilities: Array<ActionType>,
/**
 * `primary`, `fast` or `provider/model`.
 */
model: string | null, effort: Effort | null, persona: string, };

export type VpChoice = string | Array<string>;

export type Way = { "type": "start" } | { "type": "resume" } | { "type": "extend" } | { "type": "settings" } | { "type": "reply", action: number | null, } | { "type": "retry", action: number, } | { "type": "close", action: number, } | { "type": "deliver" };

/**
 * The part of a contract that a refinement may change.
 */
export type Wording = { goal: string,
/**
 * Those that have no check of the user's.
 */
criteria: Array<string>, };

export type WorkspaceMode = "read" | "shared";
