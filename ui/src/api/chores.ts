import { useIsMutating, useMutation } from "@tanstack/react-query";
import { cache, keepItem, keys } from "./cache";
import { useCanChange } from "./change";
import { ask, type Failure } from "./client";
import type { ItemView, Request, Written } from "./generated";
import { once } from "./once";
import { held } from "./selection";

export type Writing = Extract<Request, { type: "undo" | "apply" }>;

interface Chore<Input> {
  run: (input: Input) => void;
  /** Also when it was begun elsewhere in the window. */
  isPending: boolean;
  isDisabled: boolean;
}

interface Handlers<Input, Answer> {
  onDone: (answer: Answer, input: Input) => void;
  onError: (failure: Failure) => void;
}

function useChore<Input, Answer>(
  mutationKey: [name: string, item: string],
  mutationFn: (input: Input) => Promise<Answer>,
  { onDone, onError }: Handlers<Input, Answer>,
): Chore<Input> {
  const { mutate } = useMutation({ mutationKey, mutationFn, onSuccess: onDone, onError });
  return { run: mutate, isPending: useIsMutating({ mutationKey }) > 0, isDisabled: !useCanChange() };
}

/** Undo, redo and apply, which write in a folder. */
export function useWriting(item: string, handlers: Handlers<Writing, Written>): Chore<Writing> {
  const write = async (request: Writing): Promise<Written> => {
    const written = await once(`${item}/write`, request, (requestId) => ask("written", { ...request, requestId }));
    keepItem(written.item);
    await held(cache.invalidateQueries({ queryKey: keys.diffs(item) }));
    return written;
  };
  return useChore(["write", item], write, handlers);
}

/** Runs the item's checks again. */
export function useVerify(item: string, handlers: Handlers<void, ItemView>): Chore<void> {
  const verify = async (): Promise<ItemView> => {
    const verified = await ask("item", { type: "verify", item });
    keepItem(verified);
    return verified;
  };
  return useChore(["verify", item], verify, handlers);
}
