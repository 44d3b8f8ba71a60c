import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import { useChange } from "../api/change";
import type { ItemView } from "../api/generated";
import { Button } from "../components/Button";
import { explain, Note } from "../components/feedback";
import { GrowingText, isUnshiftedEnter } from "../components/fields";
import { useText } from "../i18n";
import { checkDrafts } from "./editing";

interface Props {
  item: ItemView;
  /** Left out, the check becomes a new criterion. */
  criterion?: number;
  present?: string;
}

export function CheckForm({ item, criterion, present = "" }: Props): ReactNode {
  const t = useText();
  const { command: typed, takesFocus } = checkDrafts.use(item.id);
  const command = typed ?? present;
  const { send, isDisabled, error } = useChange();
  const area = useRef<HTMLTextAreaElement>(null);
  const opener = useRef<Element | null>(null);
  useEffect(() => {
    if (!takesFocus) return;
    opener.current = document.activeElement;
    area.current?.focus();
    area.current?.setSelectionRange(area.current.value.length, area.current.value.length);
    checkDrafts.edit(item.id, { takesFocus: false });
  }, [item.id, takesFocus]);
  const close = (): void => {
    if (opener.current instanceof HTMLElement) opener.current.focus();
    checkDrafts.discard(item.id);
  };
  const canSave = !isDisabled && command.trim() !== "";
  const save = async (): Promise<void> => {
    if (canSave && (await send(item, { type: "setCheck", criterion, command }))) close();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && !event.nativeEvent.isComposing) close();
    if (!isUnshiftedEnter(event)) return;
    event.preventDefault();
    void save();
  };
  return (
    <div className="check-form">
      <div className="writing">
        <GrowingText
          ref={area}
          className="code"
          rows={1}
          spellCheck={false}
          aria-label={t.proof.command}
          placeholder={t.create.checkHint}
          value={command}
          onChange={(event) => checkDrafts.edit(item.id, { command: event.target.value })}
          onKeyDown={onKeyDown}
        />
      </div>
      {error && <Note tone="bad">{explain(t, error)}</Note>}
      <div className="toolbar">
        <p className="help">{t.proof.commandHelp}</p>
        <div className="buttons">
          <Button look="quiet" onPress={close}>
            {t.common.cancel}
          </Button>
          <Button look="primary" isDisabled={!canSave} onPress={() => void save()}>
            {t.proof.saveCheck}
          </Button>
        </div>
      </div>
    </div>
  );
}
