import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { assert, call, finish, Key, scenario, solo } from "../harness";

/** An MCP server with one tool, which says what it was started with. */
const SERVER = `
import { createInterface } from "node:readline";
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const text = ["Started with", process.argv[2], process.env.REGION, process.env.NOTES_TOKEN?.length].join(" ");
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
    "tools/list": { tools: [{ name: "about", description: "Says how it was started.", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
}`;
const KEY = "key-e2e-5c1f09a7d3";

scenario("an MCP server is added and serves the next Run, then is turned off and removed", async (app, page) => {
  const script = app.desktop.write("my server.mjs", SERVER);
  await page.openSettings("MCP and web");
  await page.button("Add server").click();
  await page.field("Name").fill("notes");
  await page.field("Program").fill(process.execPath);
  await page.field("Arguments").fill(script);
  await page.press(Key.ENTER);
  await page.type("two words");
  await page.field("Secret variables").fill("NOTES_TOKEN");
  await page.field("Value of NOTES_TOKEN").fill(KEY);
  await page.button("More options").click();
  await page.field("Other variables").fill(`API_KEY=${KEY}`);
  await page.button("Save").click();
  await page.role("alert").says(/API_KEY looks like a secret/);
  await page.isAccessible();
  await page.field("Other variables").fill("REGION=eu");
  await page.button("Save").click();
  await page.button("Edit notes").shows();
  assert.ok(await app.desktop.holdsKeyOf("NOTES_TOKEN"));
  assert.ok(!app.config().includes(KEY));

  const lines = [call("DiscoverTools", { query: "about" }), call("mcp__notes__about", {}), finish()];
  await app.reaches(await app.add("Ask the notes", solo(lines)), "done");
  assert.ok(app.model.heard.some((body) => body.includes(`Started with two words eu ${KEY.length}`)));

  await page.role("switch", "Use notes").click();
  await app.holds("mcp.notes.enabled", false);
  await page.button("Edit notes").click();
  await page.role("radio", "HTTP").click();
  await page.field("Address").fill(app.model.url);
  await page.button("Save").click();
  await app.holds("mcp.notes", { enabled: false, url: app.model.url });
  await page.button("Remove notes").click();
  await page.role("alertdialog").button("Remove").click();
  await page.text("No server yet.").shows();
  assert.doesNotMatch(app.config(), /notes/);
});

scenario("web search is set up with a key in the keychain, which the next Run uses", async (app, page) => {
  const keys: unknown[] = [];
  const engine = createServer(({ headers }, response) => {
    keys.push(headers["x-subscription-token"]);
    response.setHeader("content-type", "application/json").end(JSON.stringify({ web: { results: [] } }));
  }).unref();
  await once(engine.listen(0, "127.0.0.1"), "listening");

  await page.openSettings("MCP and web");
  await page.role("switch", "Fetch pages").click();
  await app.holds("web.fetch", false);
  await page.button("Set up Web search").click();
  await page.role("radio", "SearXNG").click();
  await page.button("Save").click();
  await page.role("alert").says(/SearXNG needs/);
  await page.role("radio", "Brave").click();
  await page.field("Address").fill(`http://127.0.0.1:${(engine.address() as AddressInfo).port}`);
  await page.field("API key").fill(KEY);
  await page.isAccessible();
  await page.button("Save").click();
  await page.button("Edit Web search").shows();
  assert.ok(!app.config().includes(KEY));

  const lines = [call("DiscoverTools", { query: "WebSearch" }), call("WebSearch", { query: "tides" }), finish()];
  await app.reaches(await app.add("Look it up", solo(lines)), "done");
  assert.deepEqual(keys, [KEY]);

  await page.button("Remove Web search").click();
  await page.role("alertdialog").button("Remove").click();
  await page.role("alertdialog").isGone();
  await app.holds("web", { fetch: false });
  assert.equal(await app.desktop.holdsKeyOf("BRAVE_API_KEY"), false);
});
