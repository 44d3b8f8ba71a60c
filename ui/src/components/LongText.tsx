import { useState, type ReactNode } from "react";
import { useText } from "../i18n";
import { Button } from "./Button";

const PORTION = 20_000;

/** Plain text of any length, laid out a portion at a time. */
export function LongText({ text, look = "output" }: { text: string; look?: "output" | "prose" }): ReactNode {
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
          {part}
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
