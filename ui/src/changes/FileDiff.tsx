import { useMemo, useState, type CSSProperties, type ReactNode } from "react";
import { useDiff } from "../api/queries";
import { Button } from "../components/Button";
import { Unanswered } from "../components/feedback";
import { useText } from "../i18n";
import { readPatch, type Line } from "./patch";

const FIRST_LINES = 300;
const MORE_LINES = 1000;
/** In characters. A minified file is one line. */
const LONGEST_LINE = 2000;
const SIGNS = { added: "+", removed: "−", kept: "" };

export function FileDiff({ item, action, path }: { item: string; action?: number; path: string }): ReactNode {
  const t = useText();
  const query = useDiff(item, action, path);
  const [most, setMost] = useState(FIRST_LINES);
  const patch = query.data?.patch;
  const read = useMemo(() => (patch === undefined ? undefined : readPatch(patch, path)), [patch, path]);
  if (!read || query.error) return <Unanswered query={query} />;
  const { lines, hidden, mode } = read;
  const shown = lines.slice(0, most);
  const highest = Math.max(
    0,
    ...shown.map((line) => ("after" in line && line.after) || ("before" in line && line.before) || 0),
  );
  const isCut = query.data?.truncated === true;
  return (
    <div className="file-diff">
      {mode && <p className="help">{t.changes.mode(mode.before.slice(-3), mode.after.slice(-3))}</p>}
      {hidden && <p className="help">{t.changes.hidden[hidden]}</p>}
      {!hidden && !mode && !isCut && lines.length === 0 && <p className="help">{t.changes.noLines}</p>}
      {lines.length > 0 && (
        <div
          className="diff code"
          role="group"
          aria-label={t.changes.of(path)}
          style={{ "--digits": `${String(highest).length}ch` } as CSSProperties}
        >
          {shown.map((line, place) => (
            <Row key={place} line={line} />
          ))}
        </div>
      )}
      {lines.length > most && (
        <Button look="link" onPress={() => setMost(most + MORE_LINES)}>
          {t.changes.moreLines(t.format.number(lines.length - most))}
        </Button>
      )}
      {isCut && <p className="help tone-warning">{t.changes.truncated}</p>}
    </div>
  );
}

function Row({ line }: { line: Line }): ReactNode {
  const t = useText();
  if (line.type === "unended") return <div className="diff-aside">{t.changes.unended}</div>;
  if (line.type === "hunk") return <div className="diff-aside clip">{line.text}</div>;
  const { type, text, before, after } = line;
  const Text = type === "added" ? "ins" : type === "removed" ? "del" : "span";
  // Numbers and signs are drawn by the style sheet, so that copying takes the code alone.
  return (
    <div className={`diff-line ${type}`}>
      <span data-mark={before} />
      <span data-mark={after} />
      <span data-mark={SIGNS[type]} />
      <Text>
        {text.slice(0, LONGEST_LINE)}
        {text.length > LONGEST_LINE && <i> {t.changes.longLine(t.format.number(text.length - LONGEST_LINE))}</i>}
      </Text>
    </div>
  );
}
