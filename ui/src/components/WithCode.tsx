import type { ReactNode } from "react";

/** Plain text, in which only what stands between backticks is set apart. */
export function WithCode({ text }: { text: string }): ReactNode {
  return text.split(/(```[^`]+```|`[^`\n]+`)/).map((part, place) =>
    place % 2 === 0 ? (
      part
    ) : (
      <code key={place} className="quoted-code">
        {part.replace(/^```\w*\n|\n```$|`/g, "")}
      </code>
    ),
  );
}
