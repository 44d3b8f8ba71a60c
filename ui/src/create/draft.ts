import type { Access, Defaults, NewCriterion, NewItem, Target, Upload } from "../api/generated";
import { createDrafts } from "../components/drafts";
import { LIMITS, type TypedLimits } from "../components/limits";
import { isOnForge, type Continued } from "../pull/state";
import { BLANK_PLAN, type PlanDraft } from "../schedule/plan";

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

export const targetOf = ({ target, customTarget }: ItemDraft): Target => (target === "custom" ? customTarget : target);

export const goesToForge = (draft: ItemDraft): boolean => isOnForge(targetOf(draft));

export function continuing(draft: ItemDraft, continued: Continued | undefined): ItemDraft {
  if (!continued) return draft;
  return { ...draft, target: draft.isTargetChosen ? draft.target : continued.target, customTarget: continued.target };
}

/** Nobody is likely to be there for what is scheduled. */
export function unattendedOf({ unattended, timing }: ItemDraft): boolean | undefined {
  return unattended ?? (timing === "schedule" || undefined);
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
