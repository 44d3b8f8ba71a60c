import { Channel, invoke } from "@tauri-apps/api/core";
import type { ApiError, ErrorCode, ItemView, Notice, Request, Response, Upload } from "./generated";

/** What the desktop program tells the window unasked. It mirrors `Signal` in src-tauri. */
export type Signal =
  | { type: "connected" }
  | { type: "lost"; error: ApiError }
  | { type: "notice"; notice: Notice }
  | { type: "dragging"; over: boolean }
  | { type: "dropped"; files: Upload[]; unread: { name: string; cause: string | null }[] };

export class Failure extends Error {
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

export async function ask<Kind extends keyof Answers>(kind: Kind, request: Request): Promise<Answers[Kind]> {
  const response = await invoke<Response>("call", { request }).catch((thrown: unknown) => {
    throw Failure.of(thrown);
  });
  if (response.type !== kind)
    throw new Failure("internal", `Expected ${kind} from the Agent, and got ${response.type}.`);
  return response.value as Answers[Kind];
}

export function listen(hear: (signal: Signal) => void): Promise<void> {
  return invoke("listen", { channel: new Channel<Signal>(hear) });
}
