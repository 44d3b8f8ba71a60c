import { CircleAlert, CircleCheck, Info, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { useConnection } from "../api/agents";
import { Failure } from "../api/client";
import { useText, type Text } from "../i18n";
import { Button } from "./Button";

const ICONS = { info: Info, good: CircleCheck, warning: CircleAlert, bad: CircleAlert };
export type Tone = keyof typeof ICONS;

export function Note({ tone, children, aside }: { tone: Tone; children: ReactNode; aside?: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`note ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div className="note-text">{children}</div>
      {aside}
    </div>
  );
}

/** Why a change was not made. */
export function explain(t: Text, thrown: unknown): string {
  const { code, message, isRepeatable } = Failure.of(thrown);
  if (code === "forge") return t.failure.forge(message);
  if (code === "disconnected") return isRepeatable ? t.failure.unknown : t.failure.inDoubt;
  return code === "stale" ? t.failure.stale : message;
}

/** After a lost connection a chore may have been carried out, and the item then shows it. */
export function explainChore(t: Text, { code, message }: Failure): string {
  return code === "disconnected" ? t.changes.cutOff : message;
}

/** What stands in for an answer that has not come. */
export function Unanswered({
  query,
}: {
  query: { data?: unknown; error: Error | null; isPending: boolean; refetch: () => unknown };
}): ReactNode {
  const t = useText();
  const isLost = useConnection(({ state }) => state === "lost");
  // The banner has the cause and the way out.
  if (query.error && isLost) return query.data === undefined && <p className="empty">{t.agents.notLoaded}</p>;
  if (query.error) {
    return (
      <Note tone="bad" aside={<Button onPress={() => query.refetch()}>{t.common.tryAgain}</Button>}>
        {query.error.message}
      </Note>
    );
  }
  return (
    query.isPending && (
      <p className="empty late" role="status">
        {t.common.loading}
      </p>
    )
  );
}

export function Working({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="working">
      <LoaderCircle className="spin" />
      <span className="clip">{children}</span>
    </p>
  );
}
