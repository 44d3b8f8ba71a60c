import type {
  Access,
  Defaults,
  ItemSummary,
  NewCriterion,
  NewItem,
  NewPlan,
  Target,
  Upload,
  Zones,
} from "../api/generated";
import type { Agent } from "../api/selection";
import { withUploads } from "../components/attaching";
import { createDrafts } from "../components/drafts";
import { LIMITS, readLimits, type TypedLimits } from "../components/limits";
import type { Text } from "../i18n";
import { isOnForge, type Continued } from "../pull/state";
import { BLANK_PLAN, whenOf, type PlanDraft } from "../schedule/plan";
import { openOverlay } from "../shell/overlay";

export interface Row {
  key: string;
  kind: "check" | "criterion";
  text: string;
  /** It began as a suggested check. */
  isSuggested?: boolean;
  /** The words of a check that came with some. No field shows them. */
  wording?: string;
}

export interface ItemDraft {
  goal: string;
  /** `null` until the user touches it, and so with `memory`, `access` and `unattended`: the default shows. */
  workspace: string | null;
  rows: Row[];
  attachments: Upload[];
  target: Target | "custom";
  /** Until then, a follow-up has the target of the pull request that it goes on with. */
  isTargetChosen: boolean;
  custom: string;
  /** The target that goes with custom words. */
  customTarget: Target;
  timing: "now" | "draft" | "schedule" | "after";
  plan: PlanDraft;
  onlyIf: string;
  unattended: boolean | null;
  /** The ids of an edited schedule's attachments that are to go. */
  dropped: string[];
  after: string | null;
  title: string;
  limits: TypedLimits;
  overnight: boolean;
  memory: boolean | null;
  access: Access | null;
  isolates: boolean;
  base: string;
  setup: string;
  /** For an item from a Session: its models are given the end of the conversation. */
  hasContext: boolean;
}

export type Edit = (edits: Partial<ItemDraft>) => void;

/** An item, or with a plan a schedule. */
export interface Order {
  item: NewItem;
  plan?: NewPlan;
  onlyIf?: string;
}

/** A follow-up's draft is kept under the id of the item that it follows. */
export const NEW = "new";

export const BLANK: ItemDraft = {
  goal: "",
  workspace: null,
  rows: [{ key: "first", kind: "check", text: "" }],
  attachments: [],
  target: "workspace_files",
  isTargetChosen: false,
  custom: "",
  customTarget: "workspace_files",
  timing: "now",
  plan: BLANK_PLAN,
  onlyIf: "",
  unattended: null,
  dropped: [],
  after: null,
  title: "",
  limits: {},
  overnight: false,
  memory: null,
  access: null,
  isolates: false,
  base: "",
  setup: "",
  hasContext: true,
};

export const itemDrafts = createDrafts(BLANK, "items");

export const repeats = ({ timing, plan }: ItemDraft): boolean => timing === "schedule" && plan.repeat !== "once";

const targetOf = ({ target, customTarget }: ItemDraft): Target => (target === "custom" ? customTarget : target);

export const goesToForge = (draft: ItemDraft): boolean => isOnForge(targetOf(draft));

export function continuing(draft: ItemDraft, continued: Continued | undefined): ItemDraft {
  if (!continued) return draft;
  return { ...draft, target: draft.isTargetChosen ? draft.target : continued.target, customTarget: continued.target };
}

/** Nobody is likely to be there for what is scheduled. */
export function unattendedOf({ unattended, timing }: ItemDraft): boolean | undefined {
  return unattended ?? (timing === "schedule" || undefined);
}

function criteriaOf(rows: Row[]): NewCriterion[] {
  return rows
    .filter(({ text }) => text.trim())
    .map(({ kind, text, isSuggested, wording }) =>
      kind === "check" ? { text: wording, check: text, suggested: isSuggested } : { text },
    );
}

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

/** Work that the Agent holds, to be edited. What equals a default is left to it. */
export function draftOfWork(item: NewItem, defaults: Defaults | undefined): ItemDraft {
  const usual = defaults?.[item.overnight ? "overnightLimits" : "limits"];
  const own = LIMITS.filter((name) => item.limits?.[name] && item.limits[name] !== usual?.[name]);
  const target = item.target ?? BLANK.customTarget;
  const rowOf = ({ text, check, suggested }: NewCriterion, place: number): Row =>
    check
      ? {
          key: String(place),
          kind: "check",
          text: check,
          isSuggested: suggested ?? undefined,
          wording: text ?? undefined,
        }
      : { key: String(place), kind: "criterion", text: text ?? "" };
  return {
    ...BLANK,
    goal: item.goal,
    workspace: item.workspace ?? null,
    rows: item.criteria.length > 0 ? item.criteria.map(rowOf) : BLANK.rows,
    ...(item.customDelivery ? { target: "custom", custom: item.customDelivery, customTarget: target } : { target }),
    title: item.title ?? "",
    limits: Object.fromEntries(own.map((name) => [name, String(item.limits?.[name])])),
    overnight: item.overnight ?? false,
    memory: item.memory === defaults?.memory ? null : (item.memory ?? null),
    access: item.access ?? null,
    isolates: Boolean(item.isolation),
    base: item.isolation?.base ?? "",
    setup: item.setup ?? "",
    unattended: item.unattended ?? null,
  };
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
