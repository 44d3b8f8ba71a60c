import { mockIPC } from "@tauri-apps/api/mocks";
import { act, render } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { vi } from "vitest";
import { useAgents, useConnection } from "../api/agents";
import { cacheOf } from "../api/cache";
import type { AgentRow, Signal } from "../api/client";
import type {
  ErrorCode,
  ItemView,
  Message,
  News,
  Post,
  Project,
  Request,
  Response,
  ScheduleView,
  SessionOp,
  SessionView,
  Step,
} from "../api/generated";
import { followAgents } from "../api/live";
import type { Agent } from "../api/selection";
import { useBoard } from "../board/view";
import { takeDrop } from "../components/attaching";
import { dismissToast } from "../components/toast";
import { itemDrafts, NEW } from "../create/draft";
import { useFirstRun } from "../settings/skipping";
import { App } from "../shell/App";
import { loadRest } from "../shell/loading";
import { closeOverlay } from "../shell/overlay";
import { usePreferences } from "../shell/preferences";
import * as sample from "./samples";

type Of<Type> = Extract<Request, { type: Type }>;
type Answers = { [Type in Request["type"]]?: (request: Of<Type>) => Response | Promise<Response> };
type Ops = { [Type in SessionOp["type"]]?: (op: Extract<SessionOp, { type: Type }>, session: string) => Response };

export const refusal = (code: ErrorCode, message = "Refused.", item: ItemView | null = null) => ({
  code,
  message,
  item,
});

/** A stand-in for one Agent, which answers from `state` or by `answers` and `ops`. */
function standIn({
  items = [] as ItemView[],
  schedules = [] as ScheduleView[],
  overview = sample.overview(),
  messages = [] as Message[],
  steps = [] as Step[],
  sessions = [] as SessionView[],
  projects = [] as Project[],
  posts = [] as Post[],
  ops = {} as Ops,
  settings = sample.settings(),
  answers = {} as Answers,
} = {}) {
  const state = { items, schedules, overview, messages, steps, sessions, projects, posts, settings };
  const requests: Request[] = [];
  const find = (id: string): Response => {
    const value = state.items.find((item) => item.id === id);
    if (!value) throw refusal("not_found", "There is no such item.");
    return { type: "item", value };
  };
  const findSchedule = ({ schedule: id }: { schedule: string }): Response => {
    const value = state.schedules.find((schedule) => schedule.id === id);
    if (!value) throw refusal("not_found", "There is no such schedule.");
    return { type: "schedule", value };
  };
  const findSession = (id: string): Response => {
    const value = state.sessions.find((session) => session.id === id);
    if (!value) throw refusal("not_found", "There is no such Session.");
    return { type: "session", value };
  };
  const usualOps: Ops = {
    show: (_, id) => findSession(id),
    posts: ({ before = Infinity, limit = 50 }) => ({
      type: "posts",
      value: state.posts.filter(({ number }) => number < before).slice(-limit),
    }),
    steps: () => ({ type: "steps", value: state.steps }),
    subAgents: () => ({ type: "subAgents", value: [] }),
    address: ({ text }, id) => usual.address({ text, roster: findSession(id).value.roster }),
    tasks: () => ({ type: "tasks", value: [] }),
  };
  const usual: Answers = {
    session: ({ session, op }) => (ops[op.type] ?? usualOps[op.type])(op, session),
    changeSession: ({ session }) => findSession(session),
    sessions: ({ search, archived = search ? undefined : false }) => {
      const fits = (one: SessionView) =>
        (archived ?? one.archived) === one.archived && (!search || one.title?.includes(search));
      return {
        type: "sessions",
        value: { sessions: state.sessions.filter(fits), hits: [], more: false, projects: state.projects },
      };
    },
    address: ({ text, roster = ["Builder", "Reviewer"] }) => {
      const names = (text.match(/(?<=@)\w+/g) ?? []).flatMap((name) => (name === "all" ? roster : name));
      const to = [...new Set(names)].filter((name) => roster.includes(name));
      const unknown = names.filter((name) => !to.includes(name));
      return { type: "address", value: { to: to.length > 0 ? to : roster.slice(0, 1), unknown } };
    },
    overview: () => ({ type: "overview", value: state.overview }),
    schedules: () => ({ type: "schedules", value: state.schedules }),
    schedule: findSchedule,
    changeSchedule: findSchedule,
    occurrences: () => ({ type: "occurrences", value: [] }),
    zones: () => ({ type: "zones", value: { own: "UTC", all: ["America/New_York", "Europe/Berlin", "UTC"] } }),
    preview: ({ plan }) => ({
      type: "preview",
      value: { zone: plan.zone, due: ["2090-03-06T07:00:00+01:00"], gaps: [] },
    }),
    previewOnce: ({ zone }) => ({ type: "preview", value: { zone, due: ["2090-03-06T07:00:00+01:00"], gaps: [] } }),
    settings: () => ({ type: "settings", value: state.settings }),
    status: () => ({
      type: "status",
      value: { version: "1.0.0", protocol: 1, pid: 1, home: "/data", host: "desktop", capabilities: [] },
    }),
    show: ({ item }) => find(item),
    change: ({ item }) => find(item),
    messages: () => ({ type: "messages", value: state.messages }),
    steps: () => ({ type: "steps", value: state.steps }),
    subAgents: () => ({ type: "subAgents", value: [] }),
    folder: ({ path }) => ({ type: "folder", value: { path, suggestions: [], mcpServers: [], warnings: [] } }),
    list: ({ lane, statuses, workspace, search = "", before, limit = 50 }) => {
      const all = state.items.filter(
        (item) =>
          (!lane || item.lane === lane) &&
          (!statuses || statuses.includes(item.status)) &&
          (!workspace || item.workspace === workspace) &&
          item.title.includes(search),
      );
      const from = all.findIndex(({ id }) => id === before) + 1;
      return { type: "listing", value: { items: all.slice(from, from + limit), total: all.length } };
    },
  };
  return {
    state,
    requests,
    answer: async (asked: Request) => {
      const request = JSON.parse(JSON.stringify(asked));
      requests.push(request);
      return structuredClone(await (answers[request.type] ?? usual[request.type])(request));
    },
    sent: <Type extends Request["type"]>(type: Type) =>
      requests.filter((request): request is Of<Type> => request.type === type),
  };
}

type Scene = Parameters<typeof standIn>[0];

/** Renders the whole window over a stand-in for the desktop program, with the local Agent and any `remotes`. */
export async function openWindow({
  hash = "#/",
  width = 1440,
  remotes = {} as Record<string, Scene & { row?: Partial<AgentRow> }>,
  desktop = {} as Record<string, (payload: unknown) => unknown>,
  ...scene
}: Scene & { hash?: string; width?: number } = {}) {
  const commands: [string, unknown][] = [];
  let hear: (signal: Signal) => void;
  const signal = (signal: Signal) => act(async () => hear(signal));
  const rows = () => ({ type: "agents", agents: [...agents.values()].map(({ row }) => ({ ...row })) }) as const;
  const agentOf = (name: Agent, { row: own, ...scene }: Scene & { row?: Partial<AgentRow> }) => {
    const row = { name, ssh: name, state: "online", problem: null, needsPerson: false, status: null, ...own };
    let seq = 0;
    return {
      ...standIn(scene),
      row,
      tell: (news: News, missed = 0) =>
        signal({ type: "notice", agent: name, notice: { seq: (seq += missed + 1), news } }),
      cut: async (problem: string, needsPerson = false) => {
        Object.assign(row, { state: "offline", problem, needsPerson });
        await signal({ type: "lost", agent: name, error: refusal("disconnected", problem) });
        await signal(rows());
      },
      mend: async () => {
        Object.assign(row, { state: "online", problem: null, needsPerson: false });
        await signal({ type: "connected", agent: name });
        await signal(rows());
      },
    };
  };
  const agents = new Map([[null, scene], ...Object.entries(remotes)].map(([name, its]) => [name, agentOf(name, its)]));
  mockIPC((command, payload) => {
    if (command === "listen") return (hear = payload.channel.onmessage)(rows());
    if (command === "call") {
      const { row, answer } = agents.get(payload.agent);
      if (row.state === "offline") throw refusal("disconnected", row.problem);
      return answer(payload.request);
    }
    commands.push([command, payload]);
    if (desktop[command]) return desktop[command](payload);
    return command === "plugin:dialog|open" ? "/picked/folder" : "/home";
  });
  location.hash = hash;
  dispatchEvent(new HashChangeEvent("hashchange"));
  closeOverlay();
  dismissToast();
  for (const store of [useAgents, usePreferences]) store.setState(store.getInitialState());
  for (const agent of agents.keys()) {
    cacheOf(agent).clear();
    itemDrafts.of(agent).discard(NEW);
    for (const store of [useBoard, useConnection, useFirstRun]) store.of(agent).setState(store.getInitialState());
  }
  vi.stubGlobal("innerWidth", width);
  await Promise.all([followAgents(takeDrop), loadRest()]);
  render(<App />);
  return { ...agents.get(null), on: (name: string) => agents.get(name), commands, signal, user: userEvent.setup() };
}

export function openItem(item: ItemView, options: Parameters<typeof openWindow>[0] = {}, query = "") {
  return openWindow({ items: [item], hash: `#/item/${item.id}${query}`, ...options });
}

export function openChat(session: SessionView, options: Parameters<typeof openWindow>[0] = {}, query = "") {
  return openWindow({ sessions: [session], hash: `#/session/${session.id}${query}`, ...options });
}
