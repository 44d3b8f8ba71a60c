import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { keepSettings } from "../api/cache";
import { askOf, Failure } from "../api/client";
import type { Request, Setting, Settings } from "../api/generated";
import { held, onSwitch, selected, type Agent } from "../api/selection";
import { createDrafts } from "../components/drafts";
import { announce, complain } from "../components/toast";
import { currentText } from "../i18n";
import { useOverlay } from "../shell/overlay";
import type { Path } from "./values";

/** Sends a request that is answered with the settings, and shows them. */
export async function changeOn(agent: Agent, request: Request): Promise<Settings> {
  const settings = await askOf(agent, "settings", request);
  keepSettings(settings, agent);
  // The pages hear of it in the next task. A draft that was dropped sooner would show the old value in between.
  await new Promise((resolve) => setTimeout(resolve));
  return settings;
}

export type Send = (request: Request) => Promise<Settings>;

function warnNotSaved(agent: Agent, cause: string): void {
  const t = currentText();
  complain(new Error(agent === null ? t.settings.notSaved(cause) : t.agents.notSaved(agent, cause)));
}

/**
 * Every step goes to the Agent that is selected now, and none waits for the user's return: a key that was still to be
 * sent would be lost with the window. Only the outcome is `held`. A switch closes the form, so a toast tells of a refusal.
 */
export function changeInSteps(steps: (send: Send) => Promise<unknown>): Promise<void> {
  const agent = selected();
  let wasLeft = false;
  const stopWatching = onSwitch(() => (wasLeft = true));
  const run = async (): Promise<void> => {
    try {
      await steps((request) => changeOn(agent, request));
    } catch (thrown) {
      if (wasLeft) warnNotSaved(agent, Failure.of(thrown).message);
      throw thrown;
    } finally {
      stopWatching();
    }
  };
  return held(run());
}

export function change(request: Request): Promise<void> {
  return changeInSteps((send) => send(request));
}

export async function configure(settings: Setting[]): Promise<void> {
  if (settings.length > 0) await change({ type: "configure", settings });
}

interface Unsaved {
  typed: string | null;
  problem: string | null;
}

/** By path. What was refused is still there, with its cause, after a visit to another page. */
export const unsaved = createDrafts<Unsaved>({ typed: null, problem: null });

/** For when Settings is closed, and a refusal would go unseen. */
export function warnOfUnsaved(agent: Agent): void {
  const problem = Object.values(unsaved.of(agent).all()).find((one) => one.problem)?.problem;
  if (problem) warnNotSaved(agent, problem);
}

export const keyOf = (path: Path): string => JSON.stringify(path);

export interface Saver extends Unsaved {
  /** `value` may refuse what was typed. */
  save: (value: () => unknown) => void;
  /** The value that is on its way, to be shown meanwhile. */
  pending: unknown;
  type: (text: string) => void;
  revert: () => void;
}

/** One key of config.toml that is saved by itself. */
export function useSaver(path: Path, agent = selected()): Saver {
  const key = keyOf(path);
  const drafts = unsaved.of(agent);
  const [shownFor] = useState(selected);
  const { mutate, isPending, variables } = useMutation({
    mutationFn: async ({ value }: { value: unknown }) => {
      const { typed } = drafts.read(key);
      await changeOn(agent, { type: "configure", settings: [{ path, value }] });
      // More may have been typed since.
      if (drafts.read(key).typed === typed) drafts.discard(key);
      announce(currentText().settings.saved);
    },
    onError: ({ message }) => {
      drafts.edit(key, { problem: message });
      if (useOverlay.getState().overlay?.type !== "settings" || selected() !== shownFor) warnOfUnsaved(agent);
    },
    scope: { id: "configure" },
  });
  return {
    ...drafts.use(key),
    pending: isPending ? variables.value : undefined,
    save: (value) => {
      try {
        mutate({ value: value() });
      } catch (thrown) {
        drafts.edit(key, { problem: Failure.of(thrown).message });
      }
    },
    type: (typed) => drafts.edit(key, { typed, problem: null }),
    revert: () => drafts.discard(key),
  };
}
