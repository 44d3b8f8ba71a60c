import { Channel, invoke } from "@tauri-apps/api/core";
import type { AgentStatus, ApiError, ErrorCode, ItemView, Notice, Request, Response, Upload } from "./generated";
import { held, selected, type Agent } from "./selection";

export interface AgentRow {
  name: Agent;
  ssh: string | null;
  state: "connecting" | "online" | "offline";
  problem: string | null;
  /** Trying again is unlikely to help, and is done only rarely. */
  needsPerson: boolean;
  status: AgentStatus | null;
}

/** What the desktop program tells the window unasked. It mirrors `Signal` in src-tauri. */
export type Signal =
  | { type: "agents"; agents: AgentRow[] }
  | { type: "connected"; agent: Agent }
  | { type: "lost"; agent: Agent; error: ApiError }
  | { type: "notice"; agent: Agent; notice: Notice }
  | { type: "dragging"; over: boolean }
  | { type: "dropped"; files: Upload[]; unread: { name: string; cause: string | null }[] };

export class Failure extends Error {
  /** The request had an id, which is kept for the next try. */
  isRepeatable = false;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly item: ItemView | null = null,
  ) {
    super(message);
  }

  static of(thrown: unknown): Failure {
    if (thrown instanceof Failure) return thrown;
    if (typeof thrown === "object" && thrown !== null && "code" in thrown && "item" in thrown) {
      const { code, message, item } = thrown as ApiError;
      return new Failure(code, message, item);
    }
    return new Failure("internal", thrown instanceof Error ? thrown.message : String(thrown));
  }
}

type Answers = { [R in Response as R["type"]]: R["value"] };

/** One of the desktop program's. */
export function command<Answer = void>(name: string, args?: Record<string, unknown>): Promise<Answer> {
  return invoke<Answer>(name, args).catch((thrown: unknown) => {
    throw Failure.of(thrown);
  });
}

/** Asks the selected Agent. The answer is `held`: it comes only while that Agent is selected. */
export function ask<Kind extends keyof Answers>(kind: Kind, request: Request): Promise<Answers[Kind]> {
  return held(askOf(selected(), kind, request));
}

/** The answer comes whichever Agent is selected by then, so all that follows it must name the Agent too. */
export async function askOf<Kind extends keyof Answers>(
  agent: Agent,
  kind: Kind,
  request: Request,
): Promise<Answers[Kind]> {
  const response = await command<Response>("call", { agent, request });
  if (response.type !== kind)
    throw new Failure("internal", `Expected ${kind} from the Agent, and got ${response.type}.`);
  return response.value as Answers[Kind];
}

/** Tries an Agent that is offline now, and reads the list of Agents again. */
export const reconnect = (agent: Agent): Promise<void> => command("reconnect", { agent });

/** As a table of `[agents]` in config.toml. */
export interface Remote {
  ssh: string;
  ssh_args: string[];
  program: string | null;
}

export const testAgent = (remote: Remote): Promise<AgentStatus> => command("test_agent", { remote });

export function listen(hear: (signal: Signal) => void): Promise<void> {
  return invoke("listen", { channel: new Channel<Signal>(hear) });
}
