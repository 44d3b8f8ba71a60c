import { useMutation } from "@tanstack/react-query";
import { useIsLive } from "../api/agents";
import { keepItem } from "../api/cache";
import { ask } from "../api/client";
import { once } from "../api/once";
import { complain } from "../components/toast";
import { closeOverlay } from "../shell/overlay";
import { goToItem } from "../shell/route";

/** The properties of a button that starts the tour and opens it. */
export function useTour(): { isPending: boolean; isDisabled: boolean; onPress: () => void } {
  const { mutate, isPending } = useMutation({
    mutationFn: () => once("demo", null, (requestId) => ask("item", { type: "demo", requestId })),
    onSuccess: (item) => {
      keepItem(item);
      closeOverlay();
      goToItem(item.id);
    },
    onError: complain,
  });
  return { isPending, isDisabled: !useIsLive(), onPress: () => mutate() };
}
