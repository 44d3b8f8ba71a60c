import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { item, settings } from "./samples";
import { openItem, openWindow, refusal } from "./window";

const button = (name: string) => screen.findByRole("button", { name });
const fresh = () => settings({ providers: [], models: { primary: null, fast: null, fallback: null } });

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
  await user.click(await button("Settings"));
  await user.click(screen.getByText("Dark"));
  await user.click(screen.getByText("简体中文"));
  screen.getByRole("dialog", { name: "设置" });
  expect([document.documentElement.dataset.theme, document.documentElement.lang]).toEqual(["dark", "zh-CN"]);
});
