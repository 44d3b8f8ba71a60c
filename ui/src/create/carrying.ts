// Brings words that were written elsewhere into a draft.
import type { ItemSummary, Upload } from "../api/generated";
import type { Agent } from "../api/selection";
import { withUploads } from "../components/attaching";
import { openOverlay } from "../shell/overlay";
import { itemDrafts, NEW } from "./draft";

function joined(first: string, second: string, between: string): string {
  return second.includes(first) ? second : first.includes(second) ? first : first + between + second;
}

/**
 * Takes what was written for a new item to another Agent, and joins it to any draft there. The folder, the timing, the
 * attachments and the options belong to the first Agent, and are dropped.
 */
export function moveDraft(to: Agent): void {
  if (!(NEW in itemDrafts.all())) return;
  const [from, there] = [itemDrafts.read(NEW), itemDrafts.of(to).read(NEW)];
  const written = there.rows.filter(({ text }) => text.trim());
  const brought = from.rows
    .filter(({ kind, text }) => text.trim() && !written.some((row) => row.kind === kind && row.text === text))
    .map((row) => ({ ...row, key: crypto.randomUUID() }));
  itemDrafts.of(to).edit(NEW, {
    goal: joined(there.goal, from.goal, "\n\n"),
    rows: brought.length > 0 ? [...written, ...brought] : there.rows,
    ...(from.isTargetChosen && { target: from.target, isTargetChosen: true }),
    custom: joined(there.custom, from.custom, " "),
    title: joined(there.title, from.title, " "),
    setup: from.setup || there.setup,
    onlyIf: from.onlyIf || there.onlyIf,
  });
  itemDrafts.discard(NEW);
}

/** Adds what a composer holds to a draft, and loses neither's words. */
export function carryOver(key: string, text: string, attachments: Upload[]): void {
  const draft = itemDrafts.read(key);
  itemDrafts.edit(key, {
    goal: joined(draft.goal, text, "\n\n"),
    attachments: withUploads(draft.attachments, attachments),
  });
}

/** Opens the dialog with what was written to a closed item. The composer keeps it until the follow-up is created. */
export function beginFollowUp(item: ItemSummary, text: string, attachments: Upload[]): void {
  carryOver(item.id, text, attachments);
  openOverlay({ type: "create", follows: item });
}
