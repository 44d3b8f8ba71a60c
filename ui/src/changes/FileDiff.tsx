import { useMemo, type ReactNode } from "react";
import { useDiff } from "../api/queries";
import { Unanswered } from "../components/feedback";
import { useMargin } from "../review/margin";
import { DiffView } from "./DiffView";
import { readPatch } from "./patch";

/** What an item or an Action did to one file, with the user's comments. */
export function FileDiff({ item, action, path }: { item: string; action?: number; path: string }): ReactNode {
  const query = useDiff(item, action, path);
  const text = query.data?.patch;
  const patch = useMemo(() => (text === undefined ? undefined : readPatch(text, path)), [text, path]);
  const { margin, adrift } = useMargin({ item, action, path }, patch?.lines ?? []);
  if (!patch || query.error) return <Unanswered query={query} />;
  return (
    <DiffView path={path} patch={patch} isCut={query.data?.truncated === true} margin={margin}>
      {adrift}
    </DiffView>
  );
}
