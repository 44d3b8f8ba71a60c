import type { CriterionView, ItemView } from "../api/generated";
import { createDrafts } from "../components/drafts";
import { goToItem, uncovered } from "../shell/route";

/** A criterion's number, a new criterion, or whichever has a check that could not start. */
type Subject = number | "new" | "unstarted";

interface CheckDraft {
  subject: Subject | null;
  /** `null` until it is touched. */
  command: string | null;
  /** Only when it was asked for. A form that comes back with its tab leaves the focus among the tabs. */
  takesFocus: boolean;
}

export const checkDrafts = createDrafts<CheckDraft>({ subject: null, command: null, takesFocus: false });

export function beginCheck(item: string, subject: Subject): void {
  const held = checkDrafts.read(item);
  checkDrafts.edit(item, { subject, command: held.subject === subject ? held.command : null, takesFocus: true });
  goToItem(item, { tab: "goals", ...uncovered() });
}

/** A done item takes new checks too. */
export function takesChecks({ status }: ItemView): boolean {
  return status !== "cancelled";
}

/** The user's check, or else the command that a caller or an executor proposed. */
export function commandOf({ check, proposed, evidence }: CriterionView): string | null {
  return check ?? proposed ?? (evidence?.ground.type === "check" ? evidence.ground.command : null);
}

function couldNotStart({ check, evidence, baseline }: CriterionView): boolean {
  const latest = evidence?.ground.type === "check" ? evidence.ground : baseline;
  return check !== null && latest?.ending.type === "not_started";
}

export function useEditedCheck(item: ItemView): number | "new" | null {
  const { subject } = checkDrafts.use(item.id);
  if (!takesChecks(item)) return null;
  return subject === "unstarted" ? item.criteria.findIndex(couldNotStart) + 1 || null : subject;
}
