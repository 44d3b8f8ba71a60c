import type { ReactNode } from "react";
import { LongText } from "./LongText";

const FENCE = /^(`{3,})[^`]*$/;
const SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/;
const MOST_PARTS = 1000;

/** Paragraphs and fenced blocks. A fence that is never closed is prose. */
export function partsOf(text: string): { isCode: boolean; text: string }[] {
  const parts: { isCode: boolean; text: string }[] = [];
  let held: string[] = [];
  let fence: string | undefined;
  const prose = (): void => {
    const paragraphs = held.join("\n").split(/\n\s*\n/);
    parts.push(
      ...paragraphs.filter((one) => one.trim()).map((one) => ({ isCode: false, text: one.replace(/^\n/, "") })),
    );
  };
  for (const line of text.split("\n")) {
    const ticks = FENCE.exec(line)?.[1];
    if (fence && ticks === line.trimEnd() && ticks.length >= fence.length) {
      parts.push({ isCode: true, text: held.slice(1).join("\n") });
      [held, fence] = [[], undefined];
    } else if (!fence && ticks) {
      prose();
      [held, fence] = [[line], ticks];
    } else held.push(line);
  }
  prose();
  return parts;
}

/** What the user wrote, as they wrote it. Only where it holds fenced code is the code set apart. */
export function Written({ text }: { text: string }): ReactNode {
  const parts = text.includes("```") ? partsOf(text) : [];
  if (!parts.some(({ isCode }) => isCode) || parts.length > MOST_PARTS) return <LongText text={text} look="prose" />;
  const spanned = (piece: string, place: number): ReactNode =>
    place % 3 === 0 ? piece : place % 3 === 2 && <code key={place}>{piece}</code>;
  return (
    <div className="written">
      {parts.map((part, place) =>
        part.isCode ? (
          <LongText key={place} text={part.text} />
        ) : (
          <p key={place} className="prose" dir="auto">
            {part.text.split(SPAN).map(spanned)}
          </p>
        ),
      )}
    </div>
  );
}
