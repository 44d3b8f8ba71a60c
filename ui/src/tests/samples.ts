import type {
  ActionView,
  ItemView,
  Message,
  Overview,
  Post,
  PostBody,
  Reply,
  ScheduleView,
  SessionView,
  Settings,
  Step,
  StepBody,
} from "../api/generated";

const at = "2026-03-02T09:00:00Z";
const limits = { requests: 200, tokens: 2_000_000, runRequests: 40, attempts: 3, failures: 3 };
const usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
const spend = { requests: 0, reported: usage, unknown: 0, cost: null };
let made = 0;

export function item(changes: Partial<ItemView> = {}): ItemView {
  return {
    id: `item-${++made}`,
    title: "Mend the parser",
    goal: "Make the test pass",
    requirement: "Make the test pass",
    status: "running",
    lane: "in_progress",
    attention: null,
    need: null,
    needs: changes.need ? [changes.need] : [],
    busy: true,
    parked: null,
    occupation: null,
    underway: [],
    verified: 0,
    criteriaCount: 1,
    workspace: "/projects/parser",
    scripted: false,
    start: null,
    occasion: null,
    unread: false,
    pull: null,
    unattended: false,
    assumptions: [],
    revision: 4,
    version: 10,
    createdAt: at,
    updatedAt: at,
    canUndoRefinement: false,
    criteria: [],
    delivery: { target: "workspace_files", state: "pending", custom: null, pull: null, gaps: [], sources: [] },
    flagged: 0,
    nothingToDo: false,
    unapplied: false,
    onlyCopy: false,
    undone: false,
    access: "workspace",
    isolation: null,
    worktree: null,
    setup: null,
    folder: "/projects/parser",
    checkpoint: null,
    footprint: { canUndo: false, canRedo: false },
    response: null,
    outputs: [],
    moreOutputs: false,
    attachments: [],
    actions: [],
    link: null,
    origin: null,
    caller: null,
    proposal: null,
    memory: true,
    messages: 0,
    budget: {
      requests: { used: 3, limit: 200 },
      tokens: { used: 900, limit: 2_000_000 },
      failures: { used: 0, limit: 3 },
      stopReason: null,
      limits,
      reserved: 0,
      coordinator: spend,
      actions: spend,
      cacheReadWeight: 0.1,
      overnight: false,
      cost: null,
    },
    ...changes,
  };
}

export function schedule(changes: Partial<ScheduleView> = {}): ScheduleView {
  return {
    id: `schedule-${++made}`,
    title: "Update the dependencies",
    status: "active",
    attention: null,
    plan: {
      every: "weekdays",
      weekdays: [],
      monthDay: null,
      at: "07:00:00",
      zone: "Europe/Berlin",
      from: "2026-03-02",
      until: null,
      count: null,
    },
    next: "2090-03-06T07:00:00+01:00",
    created: 0,
    latest: null,
    workspace: "/projects/parser",
    revision: 2,
    version: 5,
    createdAt: at,
    updatedAt: at,
    item: {
      goal: "Update the dependencies",
      workspace: "/projects/parser",
      criteria: [{ check: "npm test" }],
      attachments: [],
      target: "workspace_files",
      access: "workspace",
      limits,
      overnight: false,
      memory: true,
      unattended: true,
    },
    attachments: [],
    onlyIf: null,
    upcoming: { zone: "Europe/Berlin", due: [], gaps: [] },
    last: null,
    occurrences: 0,
    ...changes,
  };
}

export function overview(changes: Partial<Overview> = {}): Overview {
  return {
    working: 0,
    waiting: [],
    waitingCount: 0,
    stalled: [],
    next: null,
    unread: 0,
    allPaused: false,
    notifications: true,
    hookProblem: null,
    ...changes,
  };
}

export function action(changes: Partial<ActionView> = {}): ActionView {
  const { number = 1 } = changes;
  return {
    number,
    status: "running",
    generation: 7,
    eligible: true,
    ways: [
      { type: "reply", action: number },
      { type: "close", action: number },
    ],
    question: null,
    attempts: { used: 0, limit: 3 },
    policy: {},
    unread: [],
    changed: { named: [], count: 0 },
    worktree: null,
    footprint: { canUndo: false, canRedo: false },
    undoneWith: [],
    conflict: null,
    runs: [],
    createdAt: at,
    type: "implement",
    objective: "Find the fault",
    approach: "Read, then edit",
    expectedResult: "The test passes",
    workspace: "shared",
    sources: [],
    ...changes,
  };
}

export function message(changes: Partial<Message>): Message {
  return {
    number: 1,
    at,
    from: "coordinator",
    action: null,
    text: "",
    topic: { type: "plain" },
    attachments: [],
    ...changes,
  };
}

export function step(number: number, body: StepBody, shortened = false): Step {
  return { number, run: 1, at, shortened, body };
}

export function reply(text: string, subject?: string): StepBody {
  const calls = subject
    ? [{ id: "call_1", name: "Bash", subject, arguments: JSON.stringify({ command: subject }) }]
    : [];
  return { type: "reply", model: "local/small", text, reasoning: "", calls, usage, millis: 20 };
}

export function session(changes: Partial<SessionView> = {}): SessionView {
  return {
    id: `session-${++made}`,
    title: "The parser's future",
    workspace: "/projects/parser",
    folder: "/projects/parser",
    worktree: null,
    roster: ["Builder", "Reviewer"],
    model: null,
    effort: null,
    access: "workspace",
    project: null,
    pinned: false,
    archived: false,
    working: [],
    asking: false,
    messages: 0,
    turn: 0,
    recap: null,
    recapping: false,
    replies: spend,
    recaps: spend,
    tokens: 0,
    version: 10,
    createdAt: at,
    activeAt: at,
    ...changes,
  };
}

export function post(number: number, body: PostBody, changes: Partial<Post> = {}): Post {
  return { number, turn: 1, at, version: 10, body, ...changes };
}

export function written(text: string, to = ["Builder"]): PostBody {
  return { type: "user", text, to, quote: null, attachments: [] };
}

export function answer(vp: string, changes: Partial<Reply> = {}): PostBody {
  const usual = { text: "", worked: false, model: "local/small", effort: null, window: 1, spend, warnings: [] };
  return { type: "reply", vp, state: { type: "done" }, ...usual, ...changes };
}

export function settings(changes: Partial<Settings> = {}): Settings {
  return {
    path: "/home/config.toml",
    problem: null,
    models: { primary: "local/small", fast: null, fallback: null },
    providers: [
      { name: "local", protocol: "openai-chat", baseUrl: "http://127.0.0.1:8080", key: { type: "keychain" } },
    ],
    presets: [
      {
        name: "anthropic",
        label: "Anthropic",
        protocol: "anthropic",
        baseUrl: "https://api.anthropic.com",
        needsKey: true,
        defaultModel: null,
      },
      {
        name: "ollama",
        label: "Ollama",
        protocol: "openai-chat",
        baseUrl: "http://127.0.0.1:11434",
        needsKey: false,
        defaultModel: null,
      },
    ],
    forges: [],
    vps: [],
    ownVps: [],
    defaults: { limits, overnightLimits: limits, memory: true },
    recentFolders: [],
    values: {},
    blocked: 0,
    ...changes,
  };
}
