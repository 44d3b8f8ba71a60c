import { FileDiff as FileChanged, FileMinus, FilePlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { ActionView, Diff, FileChange, ItemView } from "../api/generated";
import { useDiff } from "../api/queries";
import { Button } from "../components/Button";
import { Note, Unanswered } from "../components/feedback";
import { Fold } from "../components/Fold";
import { useText, type Text } from "../i18n";
import { FileDiff } from "./FileDiff";
import { UndoButtons } from "./WriteButtons";

const FILES_AT_ONCE = 100;
const ICONS = { added: FilePlus, changed: FileChanged, deleted: FileMinus };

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
  const isBarred = item.busy && (footprint.canUndo || footprint.canRedo);
  const remarks = [whereabouts(t, { item, action }), isBarred && t.changes.atWork].filter(Boolean);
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
          <UndoButtons item={item} action={action?.number} footprint={footprint} onRefusal={setRefusal} />
        </div>
      </div>
      {remarks.length > 0 && <p className="help">{remarks.join(" ")}</p>}
      {refusal && <Note tone="bad">{refusal}</Note>}
      <Unanswered query={query} />
      {diff?.mixed && <Note tone="warning">{t.changes.mixed}</Note>}
      {diff && diff.count > 0 && <Files item={item.id} action={action?.number} diff={diff} />}
    </div>
  );
}

function Files({ item, action, diff }: { item: string; action?: number; diff: Diff }): ReactNode {
  const t = useText();
  const [most, setMost] = useState(FILES_AT_ONCE);
  const { files, count } = diff;
  const isSmall = count <= 3 && diff.added + diff.removed <= 60;
  return (
    <>
      <ul className="files" aria-label={t.changes.list}>
        {files.slice(0, most).map((file) => (
          <li key={file.path}>
            <Fold summary={<FileName file={file} />} startsOpen={isSmall && !file.binary}>
              <FileDiff item={item} action={action} path={file.path} />
            </Fold>
          </li>
        ))}
      </ul>
      {files.length > most && (
        <Button look="link" onPress={() => setMost(most * 3)}>
          {t.changes.moreFiles(t.format.number(files.length - most))}
        </Button>
      )}
      {count > files.length && <p className="help tone-warning">{t.changes.unlisted(t.format.number(files.length))}</p>}
    </>
  );
}

function FileName({ file }: { file: FileChange }): ReactNode {
  const t = useText();
  const { path, kind, binary } = file;
  const Icon = ICONS[kind];
  const cut = path.lastIndexOf("/") + 1;
  return (
    <>
      <Icon className={`file-${kind}`} role="img" aria-label={t.changes.kind[kind]} />{" "}
      <bdi className="file-name code" dir="ltr" title={path}>
        {cut > 0 && <span className="clip faint">{path.slice(0, cut)}</span>}
        <span className="clip">{path.slice(cut)}</span>
      </bdi>{" "}
      <span className="end">{binary ? t.changes.uncounted : <Counts {...file} />}</span>
    </>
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
