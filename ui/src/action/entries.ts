import type { Step, ToolCall } from "../api/generated";

export interface Call {
  call: ToolCall;
  reply: Step;
  result?: Step;
  hasStarted: boolean;
}

export type Entry =
  | { type: "run"; key: string; run: number }
  | { type: "words"; key: string; step: Step }
  | ({ type: "call"; key: string } & Call);

/** Puts each tool call together with its result. A call's id is unique only within its reply. */
export function entriesOf(steps: Step[]): Entry[] {
  const entries: Entry[] = [];
  let open = new Map<string, Call>();
  let run = steps[0]?.run;
  for (const step of steps) {
    const { body } = step;
    if (step.run !== run) entries.push({ type: "run", key: `run ${step.number}`, run: step.run });
    run = step.run;
    if (body.type === "started" || body.type === "result") {
      const call = open.get(body.callId);
      if (call) call.hasStarted = true;
      if (call && body.type === "result") call.result = step;
      continue;
    }
    if (body.type !== "reply" || body.text || body.reasoning)
      entries.push({ type: "words", key: String(step.number), step });
    if (body.type !== "reply") continue;
    open = new Map();
    for (const call of body.calls) {
      const entry: Entry = { type: "call", key: `${step.number} ${call.id}`, call, reply: step, hasStarted: false };
      open.set(call.id, entry);
      entries.push(entry);
    }
  }
  return entries;
}

export function hasFailed({ result }: Call): boolean {
  return result?.body.type === "result" && result.body.isError;
}

/** One that the tool refused does not count. */
export function isCallOf(entry: Entry, tool: string): boolean {
  return entry.type === "call" && entry.call.name === tool && !hasFailed(entry);
}

export function lastReplyOf(steps: Step[]): Step | undefined {
  return steps.findLast(({ body }) => body.type === "reply");
}

/** Whether one of this step's calls is running. */
export function isInTool(entries: Entry[], reply: Step | undefined): boolean {
  return entries.some((entry) => entry.type === "call" && entry.reply === reply && entry.hasStarted && !entry.result);
}
