import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { call, complete, type Line, type Part, type Script, type Talk } from "./script";

interface Role {
  lines: Line[];
  said: number;
}

interface Chat {
  messages: { role: string; content: unknown }[];
  tools?: { function: { name: string } }[];
}

interface Pace {
  letters: number;
  millis: number;
}

export const MODELS = ["scripted-large", "scripted-small"];

const approachOf = ({ objective }: Part): string => `${objective}, and change nothing else.`;
/** As it stands in a request's body. */
const encoded = (words: string): string => JSON.stringify(words.slice(0, 200)).slice(1, -1);

/** A Chat Completions server on the loopback address, which says what the test's scripts tell it to. */
export class Model {
  /** The key that it demands, if any. */
  key: string | null = null;
  /** How much text one event carries, and the pause after it. */
  pace: Pace = { letters: 40, millis: 0 };
  /** The body of every request for an answer. */
  readonly heard: string[] = [];
  /** Every path that was asked for. */
  readonly paths: string[] = [];
  private readonly coordinators = new Map<string, Role>();
  private readonly executors = new Map<string, Role>();
  private readonly talks: { opening: string; vp: string; role: Role }[] = [];
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch((error) => refuse(response, { status: 400 }, String(error)));
  });

  async start(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  /** An item is known by its goal, and an Action by its objective. */
  play(goal: string, script: Script): void {
    const { title, message, parts = [], coordinator = [complete()], others = {} } = script;
    for (const [mark, lines] of Object.entries(others)) this.executors.set(mark, { lines, said: 0 });
    const plan = parts.length > 0 ? [this.plan(parts, message, title)] : [];
    this.coordinators.set(goal, { lines: [...plan, ...coordinator], said: 0 });
  }

  /** The Coordinator's line that creates these Actions. */
  plan(parts: Part[], message = "Here is the plan.", title?: string): Line {
    const actions = parts.map((part) => {
      const { objective, type = "implement", workspace = "shared", sources, lines } = part;
      this.executors.set(approachOf(part), { lines, said: 0 });
      return { objective, type, workspace, sources, approach: approachOf(part), expected_result: "The checks pass." };
    });
    return call("CreateActions", { message, title, actions });
  }

  /** A Session is known by its first message. Items that are given that message keep their own scripts. */
  talk(opening: string, talk: Talk): void {
    for (const [vp, lines] of Object.entries(Array.isArray(talk) ? { "": talk } : talk))
      this.talks.push({ opening, vp, role: { lines, said: 0 } });
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private roleOf({ messages, tools = [] }: Chat): Role {
    const offers = (tool: string): boolean => tools.some((one) => one.function.name === tool);
    if (offers("Confirm")) return { lines: [call("Confirm", { word: "ready" })], said: 0 };
    // Other items may be recalled further on, so the first mention decides.
    const brief = JSON.stringify(messages.filter(({ role }) => role === "user"));
    const talks = this.talks
      .filter(({ vp }) => offers("CreateWorkItem") && String(messages[0].content).includes(`You are ${vp}`))
      .map(({ opening, role }) => [opening, role] as const);
    const [first] = [...talks, ...(offers("Complete") ? this.coordinators : this.executors)]
      .map(([mark, role]) => ({ role, place: brief.indexOf(encoded(mark)) }))
      .filter(({ place }) => place >= 0)
      .sort((a, b) => a.place - b.place);
    if (!first) throw new Error(`No script fits ${brief.slice(0, 300)}`);
    return first.role;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    this.paths.push(request.url ?? "");
    const body = await text(request);
    if (this.key !== null && request.headers.authorization !== `Bearer ${this.key}`)
      return refuse(response, { status: 401 }, "Incorrect API key.");
    if (request.url === "/v1/models") return void response.end(JSON.stringify({ data: MODELS.map((id) => ({ id })) }));
    this.heard.push(body);
    const role = this.roleOf(JSON.parse(body) as Chat);
    const line = role.lines[Math.min(role.said, role.lines.length - 1)];
    if (line.refusal) refuse(response, line.refusal, "The script refuses.");
    else if (!(await stream(response, line, body.length, this.pace))) return;
    role.said += 1;
  }
}

function refuse(response: ServerResponse, { status, headers }: NonNullable<Line["refusal"]>, message: string): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify({ error: { message } }));
}

/** Whether the Agent stayed to the end. A line that it did not hear out is said again. */
async function stream(
  response: ServerResponse,
  { reasoning, text = "", calls = [], until }: Line,
  asked: number,
  { letters, millis }: Pace,
): Promise<boolean> {
  const send = (event: object): boolean => response.write(`data: ${JSON.stringify(event)}\n\n`);
  const delta = (delta: object, finish_reason: string | null = null): boolean =>
    send({ choices: [{ index: 0, delta, finish_reason }] });
  response.writeHead(200, { "content-type": "text/event-stream" });
  delta({ role: "assistant", reasoning_content: reasoning });
  for (const content of text.match(new RegExp(`.{1,${letters}}`, "gsu")) ?? []) {
    if (response.destroyed) return false;
    delta({ content });
    if (millis > 0) await sleep(millis);
  }
  await until;
  if (response.destroyed) return false;
  for (const [index, [name, args]] of calls.entries()) {
    const called = { name, arguments: JSON.stringify(args) };
    delta({ tool_calls: [{ index, id: `call_${crypto.randomUUID()}`, type: "function", function: called }] });
  }
  delta({}, calls.length > 0 ? "tool_calls" : "stop");
  const tokens = (length: number): number => Math.ceil(length / 4);
  const written = text.length + JSON.stringify(calls).length;
  send({ choices: [], usage: { prompt_tokens: tokens(asked), completion_tokens: tokens(written) } });
  response.end("data: [DONE]\n\n");
  return true;
}
