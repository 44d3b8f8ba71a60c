import { Fragment, useMemo, useState, type CSSProperties, type ReactNode } from "react";
import { Button } from "../components/Button";
import { useText } from "../i18n";
import { colour } from "./colouring";
import { DiffLine } from "./DiffLine";
import { useDiffLayout } from "./layout";
import type { CodeLine, FilePatch, Line } from "./patch";
import { usePicking, type Picked } from "./picking";
import { changedWords, isCode, pairUp, type Aside } from "./words";

const FIRST_LINES = 300;
const MORE_LINES = 1000;

/** What lets the user pick lines and write beneath them. */
export interface Margin {
  onPick: (picked: Picked, isWidened: boolean) => void;
  isMarked: (line: CodeLine) => boolean;
  below: (line: CodeLine) => ReactNode;
}

interface Props {
  path: string;
  patch: FilePatch;
  isCut: boolean;
  /** Is given the hunk's place, from 0. */
  hunkTools?: (place: number) => ReactNode;
  margin?: Margin;
  /** Shown above the lines. */
  children?: ReactNode;
}

/** The diff of one file, wherever it comes from. */
export function DiffView(props: Props): ReactNode {
  const t = useText();
  const { patch, isCut, children } = props;
  const { lines, hidden, mode } = patch;
  return (
    <div className="file-diff">
      {mode && <p className="help">{t.changes.mode(mode.before.slice(-3), mode.after.slice(-3))}</p>}
      {hidden && <p className="help">{t.changes.hidden[hidden]}</p>}
      {!hidden && !mode && !isCut && lines.length === 0 && <p className="help">{t.changes.noLines}</p>}
      {isCut && <p className="help tone-warning">{t.changes.truncated}</p>}
      {children}
      {lines.length > 0 && <Lines {...props} />}
    </div>
  );
}

function Lines({ path, patch: { lines }, hunkTools, margin }: Props): ReactNode {
  const t = useText();
  const { isSplit } = useDiffLayout();
  const [most, setMost] = useState(FIRST_LINES);
  const { shown, code, rows, coloured, words, places } = useMemo(() => {
    const shown = lines.slice(0, most);
    const [code, rows] = [shown.filter(isCode), pairUp(shown)];
    const numbered = [code, shown.filter(({ type }) => type === "hunk")];
    const places = new Map(numbered.flatMap((some) => some.map((line, place): [Line, number] => [line, place])));
    return { shown, code, rows, coloured: colour(shown, path), words: changedWords(rows), places };
  }, [lines, most, path]);
  const { stop, drawn, handlers } = usePicking(code, (picked, isWidened) => margin?.onPick(picked, isWidened));
  const digits = String(code.reduce((highest, line) => Math.max(highest, line.before ?? 0, line.after ?? 0), 0)).length;

  const aside = (line: Aside): ReactNode =>
    line.type === "unended" ? (
      <div className="diff-aside">{t.changes.unended}</div>
    ) : (
      <div className="diff-aside">
        <span className="clip">{line.text}</span>
        {hunkTools?.(places.get(line) ?? 0)}
      </div>
    );
  const cell = (line: CodeLine | undefined, side?: "before" | "after"): ReactNode => {
    if (!line) return <div className="diff-void" />;
    const isTwin = side === "before" && line.type === "kept";
    return (
      <DiffLine
        line={line}
        side={side}
        tokens={coloured.get(line)}
        words={words.get(line)}
        place={margin && !isTwin ? places.get(line) : undefined}
        isStop={line === stop}
        isPicked={drawn.has(line) || margin?.isMarked(line) === true}
      />
    );
  };
  const unified = (line: Line, key: number): ReactNode => (
    <Fragment key={key}>
      {isCode(line) ? cell(line) : aside(line)}
      {isCode(line) && margin?.below(line)}
    </Fragment>
  );
  const split = (row: (typeof rows)[number], key: number): ReactNode => (
    <Fragment key={key}>
      {"type" in row ? (
        aside(row)
      ) : (
        <>
          <div className="diff-pair">
            {cell(row.left, "before")}
            {cell(row.right, "after")}
          </div>
          {row.left && row.left !== row.right && margin?.below(row.left)}
          {row.right && margin?.below(row.right)}
        </>
      )}
    </Fragment>
  );
  return (
    <>
      <div
        className="diff code"
        role="group"
        aria-label={t.changes.of(path)}
        style={{ "--digits": `${digits}ch` } as CSSProperties}
        {...(margin && handlers)}
      >
        {isSplit ? rows.map(split) : shown.map(unified)}
      </div>
      {lines.length > most && (
        <Button look="link" onPress={() => setMost(most + MORE_LINES)}>
          {t.changes.moreLines(t.format.number(lines.length - most))}
        </Button>
      )}
    </>
  );
}
