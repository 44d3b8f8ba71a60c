import { useMutation } from "@tanstack/react-query";
import { useCanChange } from "../api/change";
import type { SessionChange } from "../api/generated";
import { changeSession } from "../api/sessions";
import { complain } from "../components/toast";

interface Changer {
  change: (change: SessionChange) => void;
  isPending: boolean;
  isDisabled: boolean;
}

/** A refusal is shown as a toast. */
export function useSessionChange(session: string): Changer {
  const { mutate, isPending } = useMutation({
    mutationFn: (change: SessionChange) => changeSession(session, change),
    onError: complain,
  });
  return { change: mutate, isPending, isDisabled: !useCanChange() };
}
