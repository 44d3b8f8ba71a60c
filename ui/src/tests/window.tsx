import { mockIPC } from "@tauri-apps/api/mocks";
import { act, render } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { vi } from "vitest";
import { cache } from "../api/cache";
import type { Signal } from "../api/client";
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
import { followAgent, useConnection } from "../api/live";
import { useBoard } from "../board/view";
import { takeDrop } from "../components/attaching";
import { dismissToast } from "../components/feedback";
import { itemDrafts, NEW } from "../create/draft";
import { App } from "../shell/App";
import { closeOverlay } from "../shell/overlay";
import { usePreferences } from "../shell/preferences";
import * as sample from "./samples";

type Of<Type> = Extract<Request, { type: Type }>;
type Answers = { [Type in Request["type"]]?: (request: Of<Type>) => Response };
type Ops = { [Type in SessionOp["type"]]?: (op: Extract<SessionOp, { type: Type }>, session: string) => Response };

export const refusal = (code: ErrorCode, message = "Refused.", item: ItemView | null = null) => ({
  code,
  message,
  item,
});

/** Renders the whole window over a stand-in for the desktop program, which answers from `state` or by `answers` and `ops`. */
export async function openWindow({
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
  hash = "#/",
  width = 1440,
} = {}) {
  const state = { items, schedules, overview, messages, steps, sessions, projects, posts, settings };
  const requests: Request[] = [];
  const commands: [string, unknown][] = [];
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
      value: { version: "1.0.0", protocol: 1, pid: 1, home: "/data", host: "desktop" },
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
  let hear: (signal: Signal) => void;
  mockIPC((command, payload) => {
    if (command === "listen") return void (hear = payload.channel.onmessage);
    if (command === "call") {
      const request = JSON.parse(JSON.stringify(payload.request));
      requests.push(request);
      return structuredClone((answers[request.type] ?? usual[request.type])(request));
    }
    commands.push([command, payload]);
    return command === "plugin:dialog|open" ? "/picked/folder" : "/home";
  });
  cache.clear();
  closeOverlay();
  dismissToast();
  itemDrafts.discard(NEW);
  for (const store of [useBoard, useConnection, usePreferences]) store.setState(store.getInitialState());
  vi.stubGlobal("innerWidth", width);
  location.hash = hash;
  await followAgent(takeDrop);
  render(<App />);

  let seq = 0;
  const signal = (signal: Signal) => act(async () => hear(signal));
  return {
    state,
    commands,
    signal,
    user: userEvent.setup(),
    sent: <Type extends Request["type"]>(type: Type) =>
      requests.filter((request): request is Of<Type> => request.type === type),
    tell: (news: News, missed = 0) => signal({ type: "notice", notice: { seq: (seq += missed + 1), news } }),
  };
}

export function openItem(item: ItemView, options: Parameters<typeof openWindow>[0] = {}, query = "") {
  return openWindow({ items: [item], hash: `#/item/${item.id}${query}`, ...options });
}

export function openChat(session: SessionView, options: Parameters<typeof openWindow>[0] = {}, query = "") {
  return openWindow({ sessions: [session], hash: `#/session/${session.id}${query}`, ...options });
}
