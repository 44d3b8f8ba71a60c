import { memo, useMemo, useState, type CSSProperties, type ReactNode } from "react";
import { useDiff } from "../api/queries";
import { Button } from "../components/Button";
import { Unanswered } from "../components/feedback";
import { useText } from "../i18n";
import { colour, type Token } from "./colouring";
import { readPatch, type Line } from "./patch";

const FIRST_LINES = 300;
const MORE_LINES = 1000;
/** In characters. A minified file is one line. */
const LONGEST_LINE = 2000;
const SIGNS = { added: "+", removed: "−", kept: "" };

export function FileDiff({ item, action, path }: { item: string; action?: number; path: string }): ReactNode {
  const t = useText();
  const query = useDiff(item, action, path);
  const patch = query.data?.patch;
  const read = useMemo(() => (patch === undefined ? undefined : readPatch(patch, path)), [patch, path]);
  if (!read || query.error) return <Unanswered query={query} />;
  const { lines, hidden, mode } = read;
  const isCut = query.data?.truncated === true;
  return (
    <div className="file-diff">
      {mode && <p className="help">{t.changes.mode(mode.before.slice(-3), mode.after.slice(-3))}</p>}
      {hidden && <p className="help">{t.changes.hidden[hidden]}</p>}
      {!hidden && !mode && !isCut && lines.length === 0 && <p className="help">{t.changes.noLines}</p>}
      {isCut && <p className="help tone-warning">{t.changes.truncated}</p>}
      {lines.length > 0 && <Lines lines={lines} path={path} />}
    </div>
  );
}

const numberOf = (line: Line): number =>
  line.type === "hunk" || line.type === "unended" ? 0 : Math.max(line.before ?? 0, line.after ?? 0);

const Lines = memo(function Lines({ lines, path }: { lines: Line[]; path: string }): ReactNode {
  const t = useText();
  const [most, setMost] = useState(FIRST_LINES);
  const shown = useMemo(() => lines.slice(0, most), [lines, most]);
  const coloured = useMemo(() => colour(shown, path), [shown, path]);
  const digits = String(shown.reduce((highest, line) => Math.max(highest, numberOf(line)), 0)).length;
  return (
    <>
      <div
        className="diff code"
        role="group"
        aria-label={t.changes.of(path)}
        style={{ "--digits": `${digits}ch` } as CSSProperties}
      >
        {shown.map((line, place) => (
          <Row key={place} line={line} tokens={coloured.get(line)} />
        ))}
      </div>
      {lines.length > most && (
        <Button look="link" onPress={() => setMost(most + MORE_LINES)}>
          {t.changes.moreLines(t.format.number(lines.length - most))}
        </Button>
      )}
    </>
  );
});

function Row({ line, tokens }: { line: Line; tokens?: Token[] }): ReactNode {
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
        {tokens && text.length <= LONGEST_LINE
          ? tokens.map((token, place) => (
              <span key={place} className={token.className}>
                {token.text}
              </span>
            ))
          : text.slice(0, LONGEST_LINE)}
        {text.length > LONGEST_LINE && <i> {t.changes.longLine(t.format.number(text.length - LONGEST_LINE))}</i>}
      </Text>
    </div>
  );
}
