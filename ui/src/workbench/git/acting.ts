import { useIsLive } from "../../api/agents";
import { cache, keys } from "../../api/cache";
import { ask, Failure } from "../../api/client";
import type { GitOp, GitOutcome, Place } from "../../api/generated";
import { held, perAgent, statePerAgent } from "../../api/selection";
import { createDrafts } from "../../components/drafts";
import { keyOfPlace, ownerOf } from "../route";

/** The latest change that was asked for. With neither an `outcome` nor a `failure`, it is under way. */
export interface Act {
  op: GitOp;
  outcome?: GitOutcome;
  failure?: Failure;
}

/** By place. A push goes on, and its output is kept, while the user looks elsewhere. */
const useActs = statePerAgent<Record<string, Act | undefined>>({});

export const commitDrafts = createDrafts({ message: "" }, "commits");

const isUnderWay = (act: Act | undefined): boolean => act !== undefined && !act.outcome && !act.failure;

/** By place, what has been asked for and has not ended. */
const queues = perAgent(() => new Map<string, Map<string, Promise<void>>>());

/** Waits for its turn, so that no quick press is lost, and counts a double one once. It ends when the status shows it. */
export function act(place: Place, op: GitOp): Promise<void> {
  const queue = queues().get(keyOfPlace(place)) ?? new Map<string, Promise<void>>();
  const name = JSON.stringify(op);
  const begin = (): Promise<void> => carryOut(place, op).finally(() => queue.delete(name));
  const turn = queue.get(name) ?? Promise.all(queue.values()).then(begin);
  queues().set(keyOfPlace(place), queue.set(name, turn));
  return turn;
}

async function carryOut(place: Place, op: GitOp): Promise<void> {
  const key = keyOfPlace(place);
  useActs.setState({ [key]: { op } });
  const ended: Act = await ask("gitOutcome", { type: "git", place, op }).then(
    (outcome) => ({ op, outcome }),
    (thrown: unknown) => ({ op, failure: Failure.of(thrown) }),
  );
  const succeeded = ended.outcome?.succeeded === true;
  if (succeeded && op.type === "commit" && commitDrafts.read(key).message === op.message) commitDrafts.discard(key);
  await held(cache.invalidateQueries({ queryKey: keys.diffs(ownerOf(place)) }));
  useActs.setState({ [key]: ended });
}

export function dismiss(place: Place): void {
  useActs.setState({ [keyOfPlace(place)]: undefined });
}

interface Acting {
  latest: Act | undefined;
  /** What is under way. Buttons stay enabled meanwhile, so that they keep the focus. */
  pending: GitOp["type"] | undefined;
  isDisabled: boolean;
}

export function useActing(place: Place): Acting {
  const latest = useActs((all) => all[keyOfPlace(place)]);
  const isDisabled = !useIsLive();
  return { latest, pending: isUnderWay(latest) ? latest?.op.type : undefined, isDisabled };
}
