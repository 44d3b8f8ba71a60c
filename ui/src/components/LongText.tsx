import { useState, type ReactNode } from "react";
import { useText } from "../i18n";
import { Button } from "./Button";
import { WithCode } from "./WithCode";

const PORTION = 20_000;

interface Props {
  text: string;
  look?: "output" | "prose";
  /** In prose, backticks mark code. */
  hasCode?: boolean;
}

/** Plain text of any length, laid out a portion at a time. */
export function LongText({ text, look = "output", hasCode }: Props): ReactNode {
  const t = useText();
  const [shown, setShown] = useState(PORTION);
  const part = text.slice(0, shown);
  return (
    <>
      {look === "output" ? (
        <pre className="output" tabIndex={0}>
          {part}
        </pre>
      ) : (
        <p className="prose" dir="auto">
          {hasCode ? <WithCode text={part} /> : part}
        </p>
      )}
      {text.length > shown && (
        <Button look="link" onPress={() => setShown(shown * 3)}>
          {t.common.left(t.format.number(text.length - shown))}
        </Button>
      )}
    </>
  );
}
