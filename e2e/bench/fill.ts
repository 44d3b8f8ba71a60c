import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { ItemView, NewItem } from "../../ui/src/api/generated";
import { ask, finish, MEND, solo, type App, type Line, type Script } from "../harness";
import type { Link } from "./socket";

export const ITEMS = 10_000;
export const LONG = "Survey every module";
const DRAFTS = 1_000;
/** Of each of done and waiting: a full page of the lane. */
const WORKED = 30;
/** 500 replies with nine results each are 5,000 messages. */
const [REPLIES, CALLS] = [500, 9];
const AT_ONCE = 16;
const ROOMY = { requests: 100_000, tokens: 1_000_000_000, runRequests: 10_000 };

const prose = (n: number): string =>
  `Module ${n} **parses** its input twice, and \`total\` is rounded in both places.\n\n` +
  "- The first pass can go.\n- The second needs the *line number*.\n\n" +
  `\`\`\`js\nconst total = lines.reduce((sum, line) => sum + line.price * ${n}, 0);\n\`\`\`\n\n`;

/** Reads that differ, so that the Agent sees progress. */
function reading(app: App, folder: string, replies: number, calls: number, paragraphs: number): Line[] {
  return Array.from({ length: replies }, (_, reply) => ({
    text: prose(reply).repeat(paragraphs),
    calls: Array.from({ length: calls }, (_, call): [string, object] => {
      const file_path = `module-${reply}-${call}.js`;
      app.desktop.write(`${folder}/${file_path}`, `export const value = ${reply * calls + call};\n`);
      return ["FileRead", { file_path }];
    }),
  }));
}

const survey = (objective: string, lines: Line[]): Script => ({
  parts: [{ objective, type: "research", workspace: "read", lines: [...lines, finish({ response: "Surveyed." })] }],
});

function create(agent: Link, item: Partial<NewItem> & { goal: string }): Promise<ItemView> {
  const whole = { criteria: [], attachments: [], memory: false, ...item };
  return agent.ask("item", { type: "create", requestId: crypto.randomUUID(), item: whole });
}

async function work(app: App, agent: Link, script: Script, item: Parameters<typeof create>[1]): Promise<ItemView> {
  app.model.play(item.goal, script);
  let view = await create(agent, item);
  while (view.busy) {
    await sleep(100);
    view = await agent.ask("item", { type: "show", item: view.id });
    app.model.heard.length = 0;
  }
  return view;
}

/** Fills the store through real requests. The newest items, which the board shows, have really run. */
export async function fill(app: App, agent: Link): Promise<void> {
  const idle = ITEMS - 2 * WORKED - 1;
  let made = 0;
  const maker = async (): Promise<void> => {
    for (let n = ++made; n <= idle; n = ++made) {
      const { id } = await create(agent, {
        goal: `Tidy up part ${n} of the project`,
        workspace: app.project,
        draft: true,
      });
      if (n > DRAFTS)
        await agent.ask("item", {
          type: "change",
          requestId: crypto.randomUUID(),
          item: id,
          change: { type: "cancel" },
        });
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, maker));
  for (let n = 1; n <= WORKED; n++) {
    const workspace = app.folder(`project-${n}`);
    const [mended, asking] = [solo(MEND, `Spell word ${n}`), solo([ask("Which dialect?")], `Choose dialect ${n}`)];
    assert.equal((await work(app, agent, mended, { goal: `Mend greeting ${n}.`, workspace })).status, "done");
    assert.equal((await work(app, agent, asking, { goal: `Port grammar ${n}.`, workspace })).status, "waiting");
  }
  const script = survey("Read each module", reading(app, "modules", REPLIES, CALLS, 1));
  const long = await work(app, agent, script, {
    goal: LONG,
    workspace: app.folder("modules"),
    target: "response",
    limits: ROOMY,
  });
  assert.equal(long.status, "done", long.attention ?? "");
}

/** Starts items whose Runs each stream replies of about 1,000 characters, for longer than the benchmark lasts. */
export async function startStreams(app: App, agent: Link, count: number): Promise<string[]> {
  const lines = reading(app, "streams", 200, 1, 5);
  const ids = [];
  for (let n = 1; n <= count; n++) {
    const goal = `Stream survey ${n}.`;
    app.model.play(goal, survey(`Describe area ${n}`, lines));
    ids.push((await create(agent, { goal, workspace: app.folder("streams"), limits: ROOMY })).id);
  }
  return ids;
}
