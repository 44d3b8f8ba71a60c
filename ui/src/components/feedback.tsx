import { CircleAlert, CircleCheck, Info, LoaderCircle, X } from "lucide-react";
import type { ReactNode } from "react";
import { createPortal } from "react-dom";
import { create } from "zustand";
import { useConnection } from "../api/agents";
import { Failure } from "../api/client";
import { currentText, useText, type Text } from "../i18n";
import { Button, IconButton } from "./Button";

const ICONS = { info: Info, good: CircleCheck, warning: CircleAlert, bad: CircleAlert };
type Tone = keyof typeof ICONS;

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

const GOOD_NEWS_MILLIS = 3000;
const useToast = create<{ toast: { tone: Tone; text: string } | null }>(() => ({ toast: null }));

export function dismissToast(): void {
  useToast.setState({ toast: null });
}

export function announce(text: string): void {
  const toast = { tone: "good" as const, text };
  useToast.setState({ toast });
  setTimeout(() => useToast.getState().toast === toast && dismissToast(), GOOD_NEWS_MILLIS);
}

/** Stays until it is dismissed. */
export function complain(thrown: unknown): void {
  useToast.setState({ toast: { tone: "bad", text: explain(currentText(), thrown) } });
}

/** Stays until it is dismissed. */
export function warn(text: string): void {
  useToast.setState({ toast: { tone: "warning", text } });
}

/** WebKit takes a write only during a press, so a text that is still to come is handed over as a promise. */
export function copy(text: string | Promise<string>): void {
  const { clipboard } = navigator;
  const blobOf = (words: string): Blob => new Blob([words], { type: "text/plain" });
  const written =
    typeof text === "string"
      ? clipboard.writeText(text)
      : Promise.all([text, clipboard.write([new ClipboardItem({ "text/plain": text.then(blobOf) })])]);
  written.then(() => announce(currentText().common.copied), complain);
}

export function Toast(): ReactNode {
  const t = useText();
  const { toast } = useToast();
  return createPortal(
    // The attribute keeps it readable and pressable while a dialog is open.
    <div className="toast" data-react-aria-top-layer>
      {toast && (
        <Note tone={toast.tone} aside={<IconButton label={t.common.close} icon={X} onPress={dismissToast} />}>
          {toast.text}
        </Note>
      )}
    </div>,
    document.body,
  );
}
