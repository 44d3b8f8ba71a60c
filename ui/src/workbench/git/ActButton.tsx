import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { GitOp, Place } from "../../api/generated";
import { Button, IconButton } from "../../components/Button";
import { act, useActing } from "./acting";

interface Props {
  place: Place;
  op: GitOp;
  label: string;
  icon?: LucideIcon;
  /** With `icon`, the label is only its tooltip. */
  look?: "plain" | "primary" | "quiet" | "icon";
  /** What it acts on, for those who hear the label without seeing the row. */
  subject?: string;
  isBarred?: boolean;
  children?: ReactNode;
}

export function ActButton({ place, op, label, icon, look, subject, isBarred, children }: Props): ReactNode {
  const { latest, pending, isDisabled } = useActing(place);
  const common = {
    isDisabled: isDisabled || isBarred,
    onPress: ({ target }: { target: Element }): void => void press(place, op, target),
  };
  if (look === "icon" && icon) return <IconButton {...common} label={subject ?? label} icon={icon} />;
  const isPending = pending !== undefined && JSON.stringify(latest?.op) === JSON.stringify(op);
  return (
    <Button {...common} look={look === "icon" ? "quiet" : look} icon={icon} aria-label={subject} isPending={isPending}>
      {label}
      {children}
    </Button>
  );
}

/** A row that is staged or discarded goes, and its button with it. The focus then moves to what took its place. */
async function press(place: Place, op: GitOp, button: Element): Promise<void> {
  const panel = button.closest(".git");
  const heads = (): HTMLElement[] => [...(panel?.querySelectorAll<HTMLElement>(".file-head > .fold-head") ?? [])];
  const row = heads().findIndex((head) => head.closest("li")?.contains(button));
  await act(place, op);
  requestAnimationFrame(() => {
    if (document.activeElement !== document.body) return;
    (heads()[row] ?? panel?.querySelector<HTMLElement>(".git-branch"))?.focus({ preventScroll: true });
  });
}
