// Where an entry of Settings is edited or removed.
import { useMutation } from "@tanstack/react-query";
import { ChevronLeft } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { useIsLive } from "../api/agents";
import type { Agent } from "../api/selection";
import { Button, IconButton } from "../components/Button";
import { Note } from "../components/feedback";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";

/** Takes the place of a page. The focus comes to it, and goes back to the page when it is left. */
export function Subpage({
  title,
  onBack,
  children,
}: {
  title: string;
  onBack: () => void;
  children: ReactNode;
}): ReactNode {
  const t = useText();
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const panel = ref.current?.closest<HTMLElement>("[role=tabpanel]");
    panel?.scrollTo?.(0, 0);
    ref.current?.querySelector<HTMLElement>("input:not([readonly]), [role=radio]")?.focus();
    return () => panel?.querySelector<HTMLElement>("button, input")?.focus({ preventScroll: true });
  }, []);
  return (
    <div className="stack subpage" ref={ref}>
      <header>
        <IconButton label={t.common.back} icon={ChevronLeft} onPress={onBack} />
        <h3 className="clip">{title}</h3>
      </header>
      {children}
    </div>
  );
}

/** Saves its fields together. If `save` is refused, they stay as they are and the cause is shown. */
export function Form({
  save,
  onCancel,
  note,
  buttons,
  children,
}: {
  save: () => Promise<void>;
  onCancel: () => void;
  /** These two stay in sight with Save. */
  note?: ReactNode;
  buttons?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const t = useText();
  const { mutate, isPending, error } = useMutation({ mutationFn: save });
  return (
    <form
      className="stack setting-form"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate();
      }}
    >
      {children}
      <footer className="stack">
        {error && <Note tone="bad">{error.message}</Note>}
        {note}
        <div className="buttons last">
          <Button onPress={onCancel}>{t.common.cancel}</Button>
          {buttons}
          <Button look="primary" type="submit" isPending={isPending}>
            {t.common.save}
          </Button>
        </div>
      </footer>
    </form>
  );
}

export function ConfirmRemoval({
  agent,
  name,
  help,
  remove,
  onClose,
}: {
  /** Whose setting it is, if not the selected Agent's. */
  agent?: Agent;
  name: string;
  help: string;
  remove: () => Promise<void>;
  onClose: () => void;
}): ReactNode {
  const t = useText();
  const isLive = useIsLive(agent);
  const { mutate, isPending, error } = useMutation({ mutationFn: remove, onSuccess: onClose });
  return (
    <Sheet title={t.common.remove(name)} size="small" role="alertdialog" onClose={onClose}>
      <div className="sheet-body">
        <p className="soft">{help}</p>
        {error && <Note tone="bad">{error.message}</Note>}
      </div>
      <div className="sheet-foot">
        <Button autoFocus onPress={onClose}>
          {t.common.cancel}
        </Button>
        <Button look="danger" isDisabled={!isLive} isPending={isPending} onPress={() => mutate()}>
          {t.settings.remove}
        </Button>
      </div>
    </Sheet>
  );
}
