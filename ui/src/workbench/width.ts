import { splitOf, type Split } from "../action/Divider";
import { useLayout } from "../shell/layout";
import { usePreferences } from "../shell/preferences";

const LEAST = 560;
const USUAL_SHARE = 0.62;

export function useBenchSplit(): Split {
  const chosen = usePreferences(({ benchWidth }) => benchWidth);
  const keep = (benchWidth: number | null): void => void usePreferences.setState({ benchWidth });
  return splitOf(useLayout().width, { chosen, least: LEAST, share: USUAL_SHARE, keep });
}
