// The one line of news that lies over the page.
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { createPortal } from "react-dom";
import { create } from "zustand";
import { currentText, useText } from "../i18n";
import { IconButton } from "./Button";
import { explain, Note, type Tone } from "./feedback";

const GOOD_NEWS_MILLIS = 3000;
const useToast = create<{ toast: { tone: Tone; text: string; page?: string } | null }>(() => ({ toast: null }));

/** Tabs and panes are in the query, and are no other page. */
const pageNow = (): string => location.hash.replace(/\?.*/, "");

addEventListener("hashchange", () => {
  const page = useToast.getState().toast?.page;
  if (page !== undefined && page !== pageNow()) dismissToast();
});

export function dismissToast(): void {
  useToast.setState({ toast: null });
}

export function announce(text: string): void {
  const toast = { tone: "good" as const, text };
  useToast.setState({ toast });
  setTimeout(() => useToast.getState().toast === toast && dismissToast(), GOOD_NEWS_MILLIS);
}

/** Stays until it is dismissed, or the user goes to another page. */
export function complain(thrown: unknown): void {
  useToast.setState({ toast: { tone: "bad", text: explain(currentText(), thrown), page: pageNow() } });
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
