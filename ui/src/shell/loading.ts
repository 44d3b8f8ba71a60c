// The board comes first. All else is one more script, which is loaded once the board is drawn, or as soon as it is needed.
import { useEffect } from "react";
import { create } from "zustand";
import { complain } from "../components/toast";

type Rest = typeof import("./rest");

/** Not React's `lazy`, which holds a part back for 300 ms. */
const useLoaded = create<{ rest?: Rest }>(() => ({}));

export function loadRest(): Promise<void> {
  return import("./rest").then((rest) => useLoaded.setState({ rest }), complain);
}

/** `undefined` until it is loaded. */
export function useRest(isNeeded = true): Rest | undefined {
  const rest = useLoaded(({ rest }) => (isNeeded ? rest : undefined));
  useEffect(() => {
    if (isNeeded && !rest) void loadRest();
  }, [isNeeded, rest]);
  return rest;
}
