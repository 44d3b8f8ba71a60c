// Times the start of a turn in a short Session and in a long one. docs/sessions.md has the method and the figures.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { App, PROGRAMS } from "../harness/app";
import { link } from "./socket";

const SIZES = [100, 10_000];
/** Two windows' worth, so that every fill of a window is in both samples. */
const ROUNDS = 102;
const WORDS = "The quick brown fox jumps over the lazy dog. ".repeat(5);

let arrived: number | undefined;
const model = createServer((request, response) => {
  void text(request).then(() => {
    arrived ??= performance.now();
    const chunk = { choices: [{ index: 0, delta: { content: WORDS }, finish_reason: "stop" }] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
});

const app = new App();
try {
  await Promise.all([app.desktop.start(), once(model.listen(0, "127.0.0.1"), "listening")]);
  const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  const provider = `[providers.bench]\nprotocol = "openai-chat"\nbase_url = "${url}"\n`;
  const limits = "[providers.bench.models.large]\ncontext_window = 200000\n";
  app.desktop.write(".config/workcenter/config.toml", `${provider}${limits}[models]\nprimary = "bench/large"\n`);
  app.desktop.write("greeter/greeting.txt", "helo\n");
  await app.serve();
  const agent = await link(join(app.desktop.home, ".local/share/workcenter/run/agent.sock"));

  /** From sending a message until the model has the whole request. */
  const turn = async (session: string): Promise<number> => {
    arrived = undefined;
    const began = performance.now();
    const change = { type: "send", text: WORDS } as const;
    let view = await agent.ask("session", { type: "changeSession", requestId: randomUUID(), session, change });
    while (view.working.length > 0 || view.recapping) {
      await sleep(2);
      if (arrived !== undefined || performance.now() - began > 5000)
        view = await agent.ask("session", { type: "session", session, op: { type: "show" } });
    }
    if (arrived === undefined) throw new Error("The model was not asked.");
    return arrived - began;
  };

  const sessions: string[] = [];
  for (const size of SIZES) {
    const session = { workspace: app.project };
    const { id } = await agent.ask("session", { type: "createSession", requestId: randomUUID(), session });
    for (let messages = 0; messages < size; messages += 2) await turn(id);
    sessions.push(id);
  }
  const times: number[][] = SIZES.map(() => []);
  for (let round = 0; round < ROUNDS; round += 1)
    for (const [place, session] of sessions.entries()) times[place].push(await turn(session));

  console.log(`${PROGRAMS}, ${cpus().length} cores, load ${loadavg()[0]}`);
  const [short, long] = times.map((all) => all.toSorted((a, b) => a - b)[ROUNDS / 2]);
  console.log(`From ${SIZES[0]} messages: ${short.toFixed(1)} ms. From ${SIZES[1]}: ${long.toFixed(1)} ms.`);
  console.log(`${(long / short).toFixed(2)} times`);
  agent.close();
} finally {
  model.close();
  await app.close();
}
