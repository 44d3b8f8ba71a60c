import { useState, type ReactNode } from "react";
import type { ActionView, Diff, FileChange, ItemView } from "../api/generated";
import { useDiff } from "../api/queries";
import { Note, Unanswered } from "../components/feedback";
import { useText, type Text } from "../i18n";
import { Blocker } from "../item/blockers";
import { isDropped, isPushed } from "../pull/state";
import { reviews } from "../review/comments";
import { ReviewBar } from "../review/ReviewBar";
import { FileDiff } from "./FileDiff";
import { FileList, FileRow } from "./FileList";
import { LayoutButton } from "./layout";
import { UndoButtons } from "./WriteButtons";

interface Props {
  item: ItemView;
  /** Left out, the changes are the whole item's. */
  action?: ActionView;
}

/** Where the changes are, if that is not simply the user's folder. */
function whereabouts(t: Text, { item, action }: Props): string | false {
  const { canUndo, canRedo } = (action ?? item).footprint;
  const fate = action?.worktree?.fate.type;
  if (fate === "apart" || fate === "dropped") return t.changes.place[fate];
  if (isDropped(item)) return t.pull.dropped;
  if (isPushed(item)) return item.status === "done" && !item.unapplied && t.pull.pushed;
  if (canRedo) return t.changes.place[canUndo ? "partlyUndone" : "undone"];
  return item.unapplied && item.lane !== "closed" && t.changes.place.isolated;
}

/** What an item or an Action did to files, and the way to take that back. */
export function Changes({ item, action }: Props): ReactNode {
  const t = useText();
  const query = useDiff(item.id, action?.number);
  const [refusal, setRefusal] = useState<string | null>(null);
  const { footprint } = action ?? item;
  const diff = query.error ? undefined : query.data;
  const hasLines = diff !== undefined && diff.added + diff.removed > 0;
  const isFinal = isDropped(item) || isPushed(item);
  const isReversible = !isFinal && (footprint.canUndo || footprint.canRedo);
  const along = action?.undoneWith.map(t.common.action) ?? [];
  const unmerged = action
    ? []
    : item.actions.filter(({ worktree, changed }) => worktree?.fate.type === "apart" && changed.count > 0);
  const remarks = [
    along.length > 0 && t.changes.along(t.format.list(along)),
    along.length > 0 && isReversible && t.changes.undoneAlong,
    whereabouts(t, { item, action }),
    isReversible && item.busy && t.changes.atWork,
  ].filter(Boolean);
  return (
    <div className="changes">
      <div className="toolbar">
        {diff && diff.count > 0 && (
          <p className="summary">
            <strong>{t.changes.files(diff.count)}</strong> <Counts {...diff} />
          </p>
        )}
        {diff?.count === 0 && <p className="soft">{item.busy ? t.changes.noneYet : t.changes.none}</p>}
        <div className="buttons">
          {hasLines && <LayoutButton />}
          {!isFinal && <UndoButtons item={item} action={action?.number} footprint={footprint} onRefusal={setRefusal} />}
        </div>
      </div>
      {remarks.length > 0 && <p className="help">{remarks.join(" ")}</p>}
      {unmerged.map(({ number, changed }) => (
        <Blocker key={number} item={item.id} action={number}>
          {t.changes.unmerged(changed.count)}
        </Blocker>
      ))}
      {refusal && <Note tone="bad">{refusal}</Note>}
      <Unanswered query={query} />
      {diff?.mixed && <Note tone="warning">{t.changes.mixed}</Note>}
      {diff && diff.count > 0 && <Files item={item.id} action={action?.number} diff={diff} />}
      <ReviewBar item={item} hasLines={hasLines} />
    </div>
  );
}

function Files({ item, action, diff }: { item: string; action?: number; diff: Diff }): ReactNode {
  const t = useText();
  const comments = reviews.use(item).comments.filter((comment) => comment.action === action);
  const isSmall = diff.count <= 3 && diff.added + diff.removed <= 60;
  const row = (file: FileChange): ReactNode => {
    const { path, kind, binary } = file;
    const isCommented = comments.some((comment) => comment.path === path);
    const end = binary ? t.changes.uncounted : <Counts {...file} />;
    return (
      <FileRow path={path} mark={kind} end={end} startsOpen={isCommented || (isSmall && !binary)}>
        <FileDiff item={item} action={action} path={path} />
      </FileRow>
    );
  };
  return (
    <FileList label={t.changes.list} files={diff.files} count={diff.count}>
      {row}
    </FileList>
  );
}

function Counts({ added, removed }: Pick<FileChange, "added" | "removed">): ReactNode {
  const { number } = useText().format;
  return (
    <span className="line-counts">
      {added > 0 && <span className="tone-good">+{number(added)}</span>}{" "}
      {removed > 0 && <span className="tone-bad">−{number(removed)}</span>}
    </span>
  );
}
