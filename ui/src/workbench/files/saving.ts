import { useMutation } from "@tanstack/react-query";
import { useIsLive } from "../../api/agents";
import { cache, refresh } from "../../api/cache";
import { ask } from "../../api/client";
import type { FileContent } from "../../api/generated";
import { held } from "../../api/selection";
import { complain, warn } from "../../components/toast";
import { currentText } from "../../i18n";
import { keyOfContent, type Site } from "./requests";
import { discard, keep, unsavedOf } from "./unsaved";

async function save(site: Site, path: string, base: string | undefined): Promise<void> {
  const text = unsavedOf(site, path)?.text.toString();
  if (text === undefined) return;
  const { digest, atWork } = await ask("fileSaved", {
    type: "files",
    place: site.place,
    op: { type: "save", path, text, base },
  });
  const queryKey = keyOfContent(site, path);
  // A read that is under way may be older than the save.
  await cache.cancelQueries({ queryKey });
  cache.setQueryData<FileContent>(queryKey, (old) => {
    const form = old?.body.type === "text" ? old.body : { lineEnds: "lf" as const, bom: false };
    return { size: old?.size ?? 0, body: { ...form, type: "text", text, digest, readOnly: null } };
  });
  // The page hears of it in the next task. Edits that were dropped sooner would show the old text in between.
  await held(new Promise((resolve) => setTimeout(resolve)));
  const since = unsavedOf(site, path);
  if (since && since.text.toString() !== text) keep({ ...since, base: digest });
  else discard(site, path);
  if (atWork !== null) warn(currentText().browse.atWork(atWork));
}

interface Saving {
  /** `base` is the digest of the version that the user means to replace. */
  save: (base: string | undefined) => void;
  isSaving: boolean;
  canSave: boolean;
}

export function useSaving(site: Site, path: string): Saving {
  const canSave = useIsLive();
  const { mutate, isPending } = useMutation({
    mutationFn: (base: string | undefined) => save(site, path, base),
    // Once the other version has been read, the two are shown.
    onError: (failure) => failure.code !== "stale" && complain(failure),
    onSettled: () => void refresh(keyOfContent(site, path)),
  });
  return { save: (base) => void (canSave && !isPending && mutate(base)), isSaving: isPending, canSave };
}
