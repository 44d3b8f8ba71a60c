// The requests that go out to a forge.
import { useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect } from "react";
import { keepItem } from "../api/cache";
import { useCanChange } from "../api/change";
import { ask } from "../api/client";
import type { ItemView, Route } from "../api/generated";
import { announce, complain, dismissToast } from "../components/toast";
import { currentText } from "../i18n";

const QUIET_MILLIS = 60_000;
const askedAt = new Map<string, number>();

async function refresh(item: string): Promise<void> {
  askedAt.set(item, Date.now());
  keepItem(await ask("item", { type: "refresh", item }));
}

export function useRefresh(item: string): { run: () => void; isPending: boolean; isDisabled: boolean } {
  const { mutate, isPending } = useMutation({
    mutationFn: () => refresh(item),
    onMutate: dismissToast,
    onSuccess: () => announce(currentText().pull.refreshed),
    onError: complain,
  });
  return { run: () => mutate(), isPending, isDisabled: !useCanChange() };
}

/** A done item is not watched, so a look at it is what finds a later review. Nobody asked, so a failure is not told. */
export function useRefreshOnOpening({ id, delivery }: ItemView): void {
  const isDue = useCanChange() && delivery.pull?.report?.state === "open";
  useEffect(() => {
    if (isDue && Date.now() - (askedAt.get(id) ?? 0) >= QUIET_MILLIS) refresh(id).catch(() => undefined);
  }, [id, isDue]);
}

/** With `orDefault`, a base that the forge does not have is passed over, as it is when a target is chosen later. */
export function useRoute(path: string, base: string, orDefault: boolean): UseQueryResult<Route> {
  const find = (named?: string): Promise<Route> => ask("route", { type: "route", path, base: named });
  return useQuery({
    queryKey: ["route", path, base, orDefault],
    queryFn: () => (base && orDefault ? find(base).catch(() => find()) : find(base || undefined)),
    enabled: path !== "",
    gcTime: 0,
  });
}
