// How wide the Actions pane and the Workbench are beside the conversation.
import { useLayout } from "./layout";
import { usePreferences } from "./preferences";

const LEAST_PANE = 300;
const LEAST_CONVERSATION = 420;
const PANE_SHARE = 0.38;
const LEAST_BENCH = 560;
const BENCH_SHARE = 0.62;

/** The width of what is right of the divider. */
export interface Split {
  width: number;
  least: number;
  most: number;
  /** `null` is the usual width. */
  resize: (wanted: number | null) => void;
}

interface Wish {
  chosen: number | null;
  least: number;
  share: number;
  keep: (width: number | null) => void;
}

function splitOf(room: number, { chosen, least, share, keep }: Wish): Split {
  const most = room - LEAST_CONVERSATION;
  const clamp = (width: number): number => Math.round(Math.max(least, Math.min(width, most)));
  const resize = (wanted: number | null): void => keep(wanted === null ? null : clamp(wanted));
  return { width: clamp(chosen ?? room * share), least, most, resize };
}

export function usePaneSplit(): Split {
  const chosen = usePreferences(({ paneWidth }) => paneWidth);
  const keep = (paneWidth: number | null): void => void usePreferences.setState({ paneWidth });
  return splitOf(useLayout().width, { chosen, least: LEAST_PANE, share: PANE_SHARE, keep });
}

export function useBenchSplit(): Split {
  const chosen = usePreferences(({ benchWidth }) => benchWidth);
  const keep = (benchWidth: number | null): void => void usePreferences.setState({ benchWidth });
  return splitOf(useLayout().width, { chosen, least: LEAST_BENCH, share: BENCH_SHARE, keep });
}
