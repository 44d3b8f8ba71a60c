import { memo, type ReactNode } from "react";
import { useText } from "../i18n";
import type { Token } from "./colouring";
import type { CodeLine } from "./patch";
import { marked, type Stretch } from "./words";

/** In characters. A minified file is one line. */
const LONGEST_LINE = 2000;
const SIGNS = { added: "+", removed: "−", kept: "" };

interface Props {
  line: CodeLine;
  /** Left out, it has the numbers of both sides. */
  side?: "before" | "after";
  tokens?: Token[];
  words?: Stretch[];
  /** Its place among the lines that can be picked, if it can. */
  place?: number;
  isStop: boolean;
  isPicked: boolean;
}

/** Numbers and signs are drawn by the style sheet, so that copying takes the code alone. */
export const DiffLine = memo(function DiffLine({ line, side, tokens, words, place, isStop, isPicked }: Props) {
  const t = useText();
  const { type, text, before, after } = line;
  const Text = type === "added" ? "ins" : type === "removed" ? "del" : "span";
  const isLong = text.length > LONGEST_LINE;
  const parts = marked(tokens && !isLong ? tokens : [{ text: text.slice(0, LONGEST_LINE) }], words ?? []);
  const part = ({ text: shown, className, isChanged }: (typeof parts)[number], key: number): ReactNode =>
    isChanged ? (
      <mark key={key} className={className}>
        {shown.replace("\r", "␍")}
      </mark>
    ) : (
      <span key={key} className={className}>
        {shown}
      </span>
    );
  return (
    <div className={`diff-line ${type}`} data-picked={isPicked || undefined}>
      {side !== "after" && <span data-mark={before ?? ""} />}
      {side !== "before" && <span data-mark={after ?? ""} />}
      <span className="diff-sign" data-mark={SIGNS[type]} />
      {place !== undefined && (
        <button
          type="button"
          className="diff-pick"
          data-place={place}
          tabIndex={isStop ? 0 : -1}
          aria-label={t.review.commentOn(after ?? before ?? 0, after === undefined)}
        />
      )}
      <Text>
        {parts.map(part)}
        {isLong && <i> {t.changes.longLine(t.format.number(text.length - LONGEST_LINE))}</i>}
      </Text>
    </div>
  );
});
