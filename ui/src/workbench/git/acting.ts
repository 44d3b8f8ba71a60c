import { create } from "zustand";
import { cache, keys } from "../../api/cache";
import { ask, Failure } from "../../api/client";
import type { GitOp, GitOutcome, Place } from "../../api/generated";
import { useConnection } from "../../api/live";
import { createDrafts } from "../../components/drafts";
import { keyOfPlace } from "../route";

/** The latest change that was asked for. With neither an `outcome` nor a `failure`, it is under way. */
export interface Act {
  op: GitOp;
  outcome?: GitOutcome;
  failure?: Failure;
}

/** By place. A push goes on, and its output is kept, while the user looks elsewhere. */
const useActs = create<Record<string, Act | undefined>>(() => ({}));

export const commitDrafts = createDrafts({ message: "" }, "commits");

const isUnderWay = (act: Act | undefined): boolean => act !== undefined && !act.outcome && !act.failure;

/** The answer says whether it succeeded. By then the status shows it. */
export async function act(place: Place, op: GitOp): Promise<boolean> {
  const key = keyOfPlace(place);
  if (isUnderWay(useActs.getState()[key])) return false;
  useActs.setState({ [key]: { op } });
  const ended: Act = await ask("gitOutcome", { type: "git", place, op }).then(
    (outcome) => ({ op, outcome }),
    (thrown: unknown) => ({ op, failure: Failure.of(thrown) }),
  );
  const succeeded = ended.outcome?.succeeded === true;
  if (succeeded && op.type === "commit" && commitDrafts.read(key).message === op.message) commitDrafts.discard(key);
  await cache.invalidateQueries({ queryKey: keys.diffs(place.item) });
  useActs.setState({ [key]: ended });
  return succeeded;
}

export function dismiss(place: Place): void {
  useActs.setState({ [keyOfPlace(place)]: undefined });
}

interface Acting {
  latest: Act | undefined;
  /** What is under way. Buttons stay enabled meanwhile, so that they keep the focus, and `act` takes no second. */
  pending: GitOp["type"] | undefined;
  isDisabled: boolean;
}

export function useActing(place: Place): Acting {
  const latest = useActs((all) => all[keyOfPlace(place)]);
  const isDisabled = useConnection(({ state }) => state !== "live");
  return { latest, pending: isUnderWay(latest) ? latest?.op.type : undefined, isDisabled };
}
