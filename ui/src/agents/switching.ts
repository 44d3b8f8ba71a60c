import { onSwitch, selected, type Agent } from "../api/selection";
import { dismissToast } from "../components/toast";
import { lastPage } from "../sessions/memory";
import { useOverlay, type Overlay } from "../shell/overlay";
import { currentRoute, href, showsSessions, type Route } from "../shell/route";

let toCarry: Overlay | undefined;

// However the route came to change, nothing that lay over one Agent's page stays over another's.
onSwitch(() => {
  useOverlay.setState({ overlay: toCarry ?? null, carried: toCarry });
  toCarry = undefined;
  dismissToast();
});

/** The like of the open page. An item or a schedule has none on another Agent, so the board stands in. */
function counterpart(agent: Agent): Route {
  const route = currentRoute();
  if (showsSessions(route)) return lastPage(agent);
  return { page: route.page === "away" ? "away" : "board" };
}

/** The `overlay` is open afterwards. */
export function switchTo(agent: Agent, overlay?: Overlay): void {
  if (agent === selected()) return useOverlay.setState({ overlay: overlay ?? null });
  toCarry = overlay;
  location.hash = href(counterpart(agent), agent);
}
