// Turns a draft into what the Agent is asked for.
import type { NewCriterion, NewItem, NewPlan, Zones } from "../api/generated";
import { readLimits } from "../components/limits";
import type { Text } from "../i18n";
import { whenOf } from "../schedule/plan";
import { goesToForge, repeats, targetOf, unattendedOf, type ItemDraft, type Row } from "./draft";

/** An item, or with a plan a schedule. */
export interface Order {
  item: NewItem;
  plan?: NewPlan;
  onlyIf?: string;
}

function criteriaOf(rows: Row[]): NewCriterion[] {
  return rows
    .filter(({ text }) => text.trim())
    .map(({ kind, text, isSuggested, wording }) =>
      kind === "check" ? { text: wording, check: text, suggested: isSuggested } : { text },
    );
}

/** What the Agent is asked, or what keeps the draft from being that. */
export function orderOf(t: Text, draft: ItemDraft, zones: Zones | undefined, follows?: string): Order | string {
  const item = itemOf(t, draft, follows);
  if (typeof item === "string") return item;
  if (draft.timing !== "schedule") return { item };
  const when = whenOf(t, draft.plan, zones);
  if (typeof when === "string") return when;
  return "plan" in when ? { item, ...when, onlyIf: draft.onlyIf.trim() || undefined } : { item: { ...item, ...when } };
}

function itemOf(t: Text, draft: ItemDraft, follows: string | undefined): NewItem | string {
  const workspace = draft.workspace ?? "";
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
      target: targetOf(draft),
      customDelivery: draft.target === "custom" ? draft.custom : undefined,
      access: draft.access ?? undefined,
      isolation: draft.isolates || goesToForge(draft) ? { base: draft.base.trim() || undefined } : undefined,
      setup: draft.setup.trim() || undefined,
      attachments: draft.attachments,
      limits,
      overnight: draft.overnight,
      memory: draft.memory ?? undefined,
      unattended: unattendedOf(draft),
      draft: repeats(draft) ? undefined : draft.timing === "draft",
      after: (draft.timing === "after" && draft.after) || undefined,
      follows,
    }
  );
}
