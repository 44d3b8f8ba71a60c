// Each drawing of the whole window costs more than a request, so the first one waits for all that it shows.
import { cache } from "../api/cache";
import { overviewOf } from "../api/overview";
import { prefetchListing, prefetchSettings } from "../api/queries";
import { SCHEDULES } from "../api/schedules";
import { selected } from "../api/selection";
import { CARDS_PER_PAGE, LANES } from "../board/view";
import { STARTED } from "./Activity";
import { loadRest } from "./loading";
import { currentRoute, showsBoard } from "./route";

/** An Agent that is slow to start, or far away, does not keep the window blank. */
const PATIENCE_MILLIS = 250;

export function prepareFirstDrawing(): Promise<unknown> {
  const all = Promise.allSettled([
    prefetchSettings(selected()),
    cache.prefetchQuery(overviewOf(selected())),
    cache.prefetchQuery(SCHEDULES),
    prefetchListing(STARTED),
    ...LANES.map((lane) => prefetchListing({ lane, limit: CARDS_PER_PAGE })),
    document.fonts.load(getComputedStyle(document.body).font),
    showsBoard(currentRoute()) || loadRest(),
  ]);
  return Promise.race([all, new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLIS))]);
}
