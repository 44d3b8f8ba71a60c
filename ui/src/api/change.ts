import { useMutation } from "@tanstack/react-query";
import { createContext, use } from "react";
import { useIsLive } from "./agents";
import { keepItem, keys, refresh } from "./cache";
import { ask, Failure } from "./client";
import type { Change, ItemSummary, ItemView } from "./generated";
import { once } from "./once";

/** The item as the user saw it. */
export type Seen = Pick<ItemSummary, "id" | "revision">;

/** A message or an addition that did arrive has moved the fences itself, and must still be known as the same one. */
function identity({ revision }: Seen, change: Change): unknown {
  if (change.type === "reply") return { ...change, generation: undefined };
  return change.type === "extend" ? change : { ...change, revision };
}

async function sendChange(seen: Seen, change: Change): Promise<ItemView> {
  try {
    const item = await once(`${seen.id}/${change.type}`, identity(seen, change), (requestId) =>
      ask("item", { type: "change", requestId, item: seen.id, revision: seen.revision, change }),
    );
    keepItem(item);
    return item;
  } catch (thrown) {
    const failure = Failure.of(thrown);
    if (failure.item) keepItem(failure.item);
    else void refresh(keys.item(seen.id));
    if (failure.code === "stale") void refresh(keys.lists);
    throw failure;
  }
}

/** The item on the page could not be fetched again, so what it shows may have passed. */
export const OutOfDate = createContext(false);

export function useCanChange(): boolean {
  const isOutOfDate = use(OutOfDate);
  return useIsLive() && !isOutOfDate;
}

export interface Changer {
  /** Never tried again by itself. The answer says whether the change was made. */
  send: (seen: Seen, change: Change) => Promise<boolean>;
  isDisabled: boolean;
  error: Failure | null;
  forgetError: () => void;
}

export function useChange(onError?: (failure: Failure) => void): Changer {
  const canChange = useCanChange();
  const { mutateAsync, isPending, error, reset } = useMutation({
    mutationFn: ([seen, change]: [Seen, Change]) => sendChange(seen, change),
    onError: (failure) => onError?.(failure),
  });
  return {
    send: (seen, change) =>
      mutateAsync([seen, change]).then(
        () => true,
        () => false,
      ),
    isDisabled: isPending || !canChange,
    error,
    forgetError: reset,
  };
}
