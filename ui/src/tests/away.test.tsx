import { fireEvent, screen, waitFor } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { item, overview } from "./samples";
import { openItem, openWindow } from "./window";

const done = () => ({ type: "done", value: null }) as const;

test("an item is marked as read only once its window has the focus", async () => {
  const hasFocus = vi.spyOn(document, "hasFocus").mockReturnValue(false);
  const unread = item({ unread: true });
  const { sent } = await openItem(unread, { answers: { markRead: done } });
  await screen.findByLabelText("Message");
  expect(sent("markRead")).toEqual([]);
  hasFocus.mockReturnValue(true);
  fireEvent.focus(window);
  await waitFor(() => expect(sent("markRead")).toEqual([{ type: "markRead", item: unread.id }]));
});

test("Mark all as read reaches only as far as what was shown, and a list that was cut says so", async () => {
  const closed = item({ status: "done", lane: "closed", verified: 1 });
  const finished = {
    item: closed,
    at: closed.updatedAt,
    account: "It is mended.",
    proof: ["attested"],
    flags: ["tests_changed"],
    assumptions: [],
    change: null,
    usage: { ...closed.budget, cost: 0.25 },
  };
  const none = { blocked: [], blockedCount: 0, stalled: [], skipped: [], skippedCount: 0 };
  const value = { ...none, since: null, until: "2026-03-02T10:00:00Z", finished: [finished], finishedCount: 140 };
  const { user, sent } = await openWindow({
    hash: "#/away",
    answers: { digest: () => ({ type: "digest", value }), catchUp: done },
  });
  await screen.findByText("Tests were changed");
  screen.getByText("3 requests · 900 tokens · $0.25");
  screen.getByText("Only the newest 1 are listed.");
  await user.click(screen.getByText("Mark all as read"));
  expect(sent("catchUp")).toEqual([{ type: "catchUp", until: value.until }]);
});

test("Resume all names what it could not resume", async () => {
  const { user, state } = await openWindow({
    overview: overview({ allPaused: true }),
    answers: {
      resumeAll: () => {
        state.overview = overview();
        return {
          type: "swept",
          value: { items: [item()], schedules: [], sessions: [], left: [item({ title: "Too late" })] },
        };
      },
    },
  });
  await user.click(await screen.findByText("Resume all"));
  await screen.findByText(/^Resumed 1 item\. Not resumed: “Too late”/);
  await waitFor(() => expect(screen.queryByText("Resume all")).toBeNull());
});
