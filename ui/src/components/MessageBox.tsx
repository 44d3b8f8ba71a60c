import { ArrowUp } from "lucide-react";
import type { ComponentProps, KeyboardEvent, ReactNode, RefObject } from "react";
import type { Upload } from "../api/generated";
import { useText } from "../i18n";
import { useAttaching } from "./attaching";
import { AttachButton, Uploads } from "./Attachments";
import { IconButton } from "./Button";
import type { Unsent } from "./drafts";
import { GrowingText, isUnshiftedEnter } from "./fields";

interface Props {
  area: RefObject<HTMLTextAreaElement | null>;
  draft: Unsent;
  hint: string;
  onEdit: (edits: Partial<Unsent>) => void;
  /** Files take time to read, so they must be added to the draft as it is by then. */
  onAttach: (more: Upload[]) => void;
  onSubmit: () => void;
  /** What stands above the text. */
  above?: ReactNode;
  /** More attributes of the text area. */
  field?: ComponentProps<"textarea">;
  /** Is offered each key first, and says whether it took it. */
  takesKey?: (event: KeyboardEvent) => boolean;
  /** The tools after the one that attaches. */
  children: ReactNode;
}

/** Where a message to an item or to a Session is written. */
export function MessageBox(props: Props): ReactNode {
  const { area, draft, hint, onEdit, onAttach, onSubmit, above, field, takesKey, children } = props;
  const t = useText();
  const attaching = useAttaching(onAttach);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (takesKey?.(event) || !isUnshiftedEnter(event)) return;
    event.preventDefault();
    onSubmit();
  };
  return (
    <div className="writing">
      {above}
      <GrowingText
        {...field}
        ref={area}
        rows={1}
        aria-label={t.talk.message}
        placeholder={hint}
        value={draft.text}
        onChange={(event) => onEdit({ text: event.target.value })}
        onKeyDown={onKeyDown}
        onPaste={attaching.onPaste}
      />
      <Uploads uploads={draft.attachments} onChange={(attachments) => onEdit({ attachments })} />
      <div className="writing-tools">
        <AttachButton attaching={attaching} />
        {children}
      </div>
    </div>
  );
}

export function SendButton({ isDisabled, onPress }: { isDisabled: boolean; onPress: () => void }): ReactNode {
  const t = useText();
  return <IconButton look="primary" label={t.talk.send} icon={ArrowUp} isDisabled={isDisabled} onPress={onPress} />;
}
