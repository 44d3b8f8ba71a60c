import type { ReactNode } from "react";
import { Fact } from "../components/Facts";
import { useText } from "../i18n";

/** The `name` is the program's own word, so it never stands alone. */
export function CallerFact({ name }: { name: string }): ReactNode {
  const t = useText();
  return (
    <Fact name={t.callers.createdBy}>
      <p>
        <bdi>{name}</bdi>
        <span className="faint"> · {t.callers.ownName}</span>
      </p>
    </Fact>
  );
}
