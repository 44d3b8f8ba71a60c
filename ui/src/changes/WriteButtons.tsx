import { FolderInput, Redo2, Undo2, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useWriting, type Writing } from "../api/chores";
import type { Footprint, ItemSummary, Written } from "../api/generated";
import { Button } from "../components/Button";
import { explainChore } from "../components/feedback";
import { announce, dismissToast, warn } from "../components/toast";
import { currentText, useText } from "../i18n";

const MOST_NAMED = 10;

function tell({ paths, left }: Written, request: Writing): void {
  const t = currentText();
  const done = t.changes.written[request.type === "undo" && request.redo ? "redo" : request.type](paths.length);
  if (left.length === 0) return announce(done);
  const more = left.length > MOST_NAMED ? [t.changes.andMore(t.format.number(left.length - MOST_NAMED))] : [];
  warn([`${done} ${t.changes.left}`, ...left.slice(0, MOST_NAMED), ...more].join("\n"));
}

interface Refusable {
  /** Is told why nothing was written, and `null` when the user tries again. */
  onRefusal: (words: string | null) => void;
}

interface Props extends Refusable {
  request: Writing;
  icon: LucideIcon;
  leads?: boolean;
  isBarred?: boolean;
  children: string;
}

function WriteButton({ request, icon, leads, isBarred, onRefusal, children }: Props): ReactNode {
  const t = useText();
  const { run, isPending, isDisabled } = useWriting(request.item, {
    onDone: tell,
    onError: (failure) => onRefusal(explainChore(t, failure)),
  });
  // It stays this button's own for as long as it is pending. Disabled for even one frame, it would lose the focus.
  const [isOwn, setOwn] = useState(false);
  const [wasPending, setWasPending] = useState(isPending);
  if (wasPending !== isPending) {
    setWasPending(isPending);
    if (!isPending) setOwn(false);
  }
  const press = (): void => {
    dismissToast();
    onRefusal(null);
    setOwn(true);
    run(request);
  };
  return (
    <Button
      look={leads ? "primary" : "plain"}
      icon={icon}
      isPending={isPending && isOwn}
      isDisabled={isDisabled || isBarred || (isPending && !isOwn)}
      onPress={press}
    >
      {children}
    </Button>
  );
}

export function ApplyButton({ item, leads, onRefusal }: Refusable & { item: string; leads?: boolean }): ReactNode {
  const t = useText();
  return (
    <WriteButton request={{ type: "apply", item }} icon={FolderInput} leads={leads} onRefusal={onRefusal}>
      {t.changes.apply}
    </WriteButton>
  );
}

/** Each takes the other back, so neither asks first. */
export function UndoButtons({
  item,
  action,
  footprint: { canUndo, canRedo },
  onRefusal,
}: Refusable & {
  item: ItemSummary;
  action?: number;
  footprint: Footprint;
}): ReactNode {
  const t = useText();
  const offered = [...(canUndo ? [false] : []), ...(canRedo ? [true] : [])];
  // Keyed by place, so that the focus stays on the button when Undo becomes Redo.
  return offered.map((redo, place) => (
    <WriteButton
      key={place}
      request={{ type: "undo", item: item.id, action, redo }}
      icon={redo ? Redo2 : Undo2}
      isBarred={item.busy}
      onRefusal={onRefusal}
    >
      {redo ? t.changes.redo : t.changes.undo}
    </WriteButton>
  ));
}
