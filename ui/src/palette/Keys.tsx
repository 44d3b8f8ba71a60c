import { closeOverlay, openOverlay, useOverlay } from "../shell/overlay";
import { useCommands } from "./commands";
import { useShortcuts } from "./shortcuts";

/** The palette gives the focus back as it closes, so what takes the focus comes afterwards. */
export function leaveFor(run: () => void): void {
  if (useOverlay.getState().overlay === null) return run();
  closeOverlay();
  setTimeout(run);
}

export function Keys(): null {
  const commands = useCommands().map(({ key, run }) => ({ key, run: () => leaveFor(run) }));
  const toggle = (): void =>
    useOverlay.getState().overlay?.type === "palette" ? closeOverlay() : openOverlay({ type: "palette" });
  useShortcuts([{ key: "k", run: toggle }, ...commands]);
  return null;
}
