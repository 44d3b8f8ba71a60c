import { useEffect, useMemo, type ReactNode } from "react";
import { keys, refresh } from "../api/cache";
import type { Place, SessionView } from "../api/generated";
import { useText } from "../i18n";
import type { BenchRoute } from "../shell/route";
import { placeOf } from "./route";
import { Workbench } from "./Workbench";

/** A status costs a walk of the whole folder. */
const PAUSE_MILLIS = 1500;

interface Props {
  session: SessionView;
  route: BenchRoute;
  width: number | string;
}

export function SessionBench({ session, route, width }: Props): ReactNode {
  const t = useText();
  const { id, version } = session;
  const { worktree } = placeOf(session, route);
  const place = useMemo((): Place => ({ type: "session", session: id, worktree }), [id, worktree]);
  // A reply may have written in a folder that is not watched.
  useEffect(() => () => void refresh(keys.diffs(id), PAUSE_MILLIS), [id, version]);
  const folder = { name: t.sessions.ownFolder, place: { type: "session", session: id } } as const;
  const tree = { name: t.sessions.ownWorktree, place: { ...folder.place, worktree: true } };
  return (
    <Workbench
      {...{ place, width }}
      tab={route.tab}
      choices={session.worktree ? [folder, tree] : [folder]}
      signs={[session.worktree?.folder]}
    />
  );
}
