import type { Access, ItemSummary, NewCriterion, NewItem, Target, Upload } from "../api/generated";
import { withUploads } from "../components/attaching";
import { createDrafts } from "../components/drafts";
import { readLimits, type TypedLimits } from "../components/limits";
import type { Text } from "../i18n";
import { openOverlay } from "../shell/overlay";

export interface Row {
  key: string;
  kind: "check" | "criterion";
  text: string;
  /** It began as a suggested check. */
  isSuggested?: boolean;
}

export interface ItemDraft {
  goal: string;
  /** `null` until the user touches it, and so with `memory` and `access`: the default shows. */
  workspace: string | null;
  rows: Row[];
  attachments: Upload[];
  target: Target | "custom";
  custom: string;
  timing: "now" | "draft" | "after";
  after: string | null;
  title: string;
  limits: TypedLimits;
  overnight: boolean;
  memory: boolean | null;
  access: Access | null;
  isolates: boolean;
  base: string;
  setup: string;
}

/** A follow-up's draft is kept under the id of the item that it follows. */
export const NEW = "new";

export const itemDrafts = createDrafts<ItemDraft>(
  {
    goal: "",
    workspace: null,
    rows: [{ key: "first", kind: "check", text: "" }],
    attachments: [],
    target: "workspace_files",
    custom: "",
    timing: "now",
    after: null,
    title: "",
    limits: {},
    overnight: false,
    memory: null,
    access: null,
    isolates: false,
    base: "",
    setup: "",
  },
  "items",
);

function criteriaOf(rows: Row[]): NewCriterion[] {
  return rows
    .filter(({ text }) => text.trim())
    .map(({ kind, text, isSuggested }) => (kind === "check" ? { check: text, suggested: isSuggested } : { text }));
}

/** Opens the dialog with what was written to a closed item. The composer keeps it until the follow-up is created. */
export function beginFollowUp(item: ItemSummary, text: string, attachments: Upload[]): void {
  const draft = itemDrafts.read(item.id);
  itemDrafts.edit(item.id, {
    goal: text.includes(draft.goal) ? text : draft.goal.includes(text) ? draft.goal : `${draft.goal}\n\n${text}`,
    attachments: withUploads(draft.attachments, attachments),
  });
  openOverlay({ type: "create", follows: item });
}

/** The request, or what keeps the draft from being one. */
export function itemOf(t: Text, draft: ItemDraft, workspace: string, follows: string | undefined): NewItem | string {
  const { limits, problem } = readLimits(t, draft.limits);
  if (!draft.goal.trim()) return t.create.noGoal;
  if (!workspace.trim()) return t.create.noFolder;
  if (draft.target === "custom" && !draft.custom.trim()) return t.create.noCustom;
  if (draft.timing === "after" && !draft.after) return t.create.noAfter;
  return (
    problem ?? {
      goal: draft.goal,
      workspace: workspace.trim(),
      title: draft.title.trim() || undefined,
      criteria: criteriaOf(draft.rows),
      target: draft.target === "custom" ? "workspace_files" : draft.target,
      customDelivery: draft.target === "custom" ? draft.custom : undefined,
      access: draft.access ?? undefined,
      isolation: draft.isolates ? { base: draft.base.trim() || undefined } : undefined,
      setup: draft.setup.trim() || undefined,
      attachments: draft.attachments,
      limits,
      overnight: draft.overnight,
      memory: draft.memory ?? undefined,
      draft: draft.timing === "draft",
      after: (draft.timing === "after" && draft.after) || undefined,
      follows,
    }
  );
}
