import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { item, settings } from "./samples";
import { openItem, openWindow, refusal } from "./window";

const button = (name: string) => screen.findByRole("button", { name });
const fresh = () => settings({ providers: [], models: { primary: null, fast: null, fallback: null } });
async function openSettings(user, tab: string) {
  await user.click(await screen.findByLabelText("Settings"));
  await user.click(screen.getByRole("tab", { name: tab }));
}

test("the first run lists models, keeps the form through a refused key, and saves", async () => {
  const answers = {
    listModels: () => ({ type: "models", value: [{ id: "large", contextWindow: 9000 }] }),
    testConnection: () => {
      throw refusal("provider", "The key was refused.");
    },
    saveProvider: () => ({ type: "settings", value: settings() }),
  };
  const { user, sent } = await openWindow({ settings: fresh(), answers });
  await user.type(await screen.findByLabelText("API key"), "sk-secret");
  await user.click(screen.getByText("Ollama"));
  expect(screen.getByLabelText("API key").value).toBe("");
  await user.click(screen.getByText("Anthropic"));
  await user.click(await button("List models"));
  await screen.findByText("The provider lists 1 model.");
  await user.click(await button("Test connection"));
  await screen.findByText("The key was refused.");
  expect(JSON.stringify({ ...localStorage })).not.toContain("sk-secret");
  await user.click(await button("Save and use"));
  await screen.findByRole("heading", { name: "Work items" });
  expect(sent("saveProvider")).toMatchObject([
    { connection: { name: "anthropic", key: "sk-secret" }, model: { id: "large", contextWindow: 9000 } },
  ]);
});

test("the tour opens with no model, and says that its model is scripted", async () => {
  const { user } = await openWindow({
    settings: fresh(),
    answers: { demo: () => ({ type: "item", value: item({ scripted: true }) }) },
  });
  await user.click(await button("Take the tour"));
  await screen.findByText(/This is the tour. Its model is scripted/);
});

test("a refused key leads to Settings, which offers to resume what it blocked", async () => {
  const blocked = item({
    status: "needs_attention",
    lane: "needs_attention",
    need: { cause: { type: "fault", kind: "key" }, text: "401", ways: [{ type: "settings" }] },
  });
  const answers = {
    setKey: () => ({ type: "settings", value: settings({ blocked: 1 }) }),
    resumeBlocked: () => ({ type: "listing", value: { items: [blocked], total: 1 } }),
  };
  const { user, sent } = await openItem(blocked, { answers, settings: settings({ blocked: 1 }) });
  await user.click(await button("Open settings"));
  await user.click(await button("Key of local"));
  await user.click(screen.getByRole("menuitem", { name: "Replace key" }));
  await user.type(screen.getByLabelText("API key"), "new{Enter}");
  await user.click(await button("Resume all"));
  await screen.findByText("1 item resumed.");
  expect(sent("setKey")).toMatchObject([{ name: "local", key: "new" }]);
});

test("theme and language take effect at once", async () => {
  const { user } = await openWindow();
  await openSettings(user, "General");
  await user.click(screen.getByText("Dark"));
  await user.click(screen.getByText("简体中文"));
  screen.getByRole("dialog", { name: "设置" });
  expect([document.documentElement.dataset.theme, document.documentElement.lang]).toEqual(["dark", "zh-CN"]);
});

test("a field is sent only when it was changed, and a refusal keeps it with the cause", async () => {
  const configure = () => {
    throw refusal("settings", "Too long.");
  };
  const { user, sent } = await openWindow({
    settings: settings({ values: { budget: { tokens: 5000 } } }),
    answers: { configure },
  });
  await openSettings(user, "Work");
  await user.click(screen.getByLabelText("Tokens, Default"));
  const field = screen.getByLabelText("Seconds for a check");
  await user.type(field, "1.5{Enter}");
  await screen.findByText(/Enter a whole number/);
  expect(sent("configure")).toEqual([]);
  await user.clear(field);
  await user.type(field, "999,999{Enter}");
  await screen.findByText("Too long.");
  expect(field.value).toBe("999,999");
  expect(sent("configure")).toMatchObject([{ settings: [{ path: ["work", "check_timeout"], value: 999_999 }] }]);
});

test("an edit of the file shows on coming back to the window, and what was being typed stays", async () => {
  const { user, state } = await openWindow({ settings: settings({ values: { budget: { tokens: 5000 } } }) });
  await openSettings(user, "Work");
  const [tokens, seconds] = ["Tokens, Default", "Seconds for a check"].map((label) => screen.getByLabelText(label));
  await user.clear(seconds);
  await user.type(seconds, "45");
  expect(tokens.value).toBe("5,000");
  state.settings = settings({ values: { budget: { tokens: 7000 }, work: { check_timeout: 9 } } });
  dispatchEvent(new Event("focus"));
  await waitFor(() => expect(tokens.value).toBe("7,000"));
  expect(seconds.value).toBe("45");
});

test("a server's token goes to the keychain alone, and a locked keychain is tried again", async () => {
  const saved = settings({
    values: { mcp: { 文档: { url: "http://127.0.0.1:9/mcp", bearer_token_env: "MCP_TOKEN" } } },
  });
  let isLocked = true;
  const answers = {
    configure: () => ({ type: "settings", value: saved }),
    setKey: () => {
      if (isLocked) throw refusal("keychain", "The keychain is locked.");
      return { type: "settings", value: saved };
    },
  };
  const { user, sent } = await openWindow({ answers });
  await openSettings(user, "MCP and web");
  await user.click(screen.getByText("Add server"));
  await user.type(screen.getByLabelText("Name"), "文档");
  await user.click(screen.getByText("HTTP"));
  await user.type(screen.getByLabelText("Address"), "http://127.0.0.1:9/mcp");
  await user.type(screen.getByLabelText("Bearer token"), "hush{Enter}");
  await screen.findByText("The keychain is locked.");
  isLocked = false;
  await user.keyboard("{Enter}");
  await waitFor(() => expect(sent("setKey")).toHaveLength(2));
  expect(sent("setKey")[1]).toMatchObject({ name: "MCP_TOKEN", key: "hush" });
  expect(JSON.stringify([sent("configure"), { ...localStorage }])).not.toContain("hush");
});

test("another search service does not get the key of the one before", async () => {
  const values = { web: { search: { provider: "Brave", api_key_env: "BRAVE_API_KEY" } } };
  const answers = { configure: () => ({ type: "settings", value: settings() }) };
  const { user, sent } = await openWindow({ settings: settings({ values }), answers });
  await openSettings(user, "MCP and web");
  await user.click(screen.getByLabelText("Edit Web search"));
  await user.click(screen.getByText("Tavily"));
  await user.click(screen.getByText("Save"));
  await screen.findByText("Saved");
  expect(sent("configure")[0].settings).toEqual([
    { path: ["web", "search", "provider"], value: "tavily" },
    { path: ["web", "search", "api_key_env"], value: null },
  ]);
});

test("a provider is not said to have a key, since the keychain is not asked", async () => {
  const { user } = await openWindow();
  await openSettings(user, "Providers and models");
  await screen.findByText("http://127.0.0.1:8080 · Uses a key only if the keychain has one");
});
