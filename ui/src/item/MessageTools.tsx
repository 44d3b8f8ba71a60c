import { Copy, Download, Pencil, TextQuote } from "lucide-react";
import type { ReactNode } from "react";
import type { ItemView } from "../api/generated";
import { IconButton } from "../components/Button";
import { copy } from "../components/toast";
import { useText } from "../i18n";
import { addToDraft } from "./drafts";
import { exportText } from "./exporting";

interface Props {
  /** Names the file that it is exported to. */
  title: string;
  text: string;
  onQuote?: () => void;
  onEdit?: () => void;
  /** Further buttons. */
  children?: ReactNode;
}

/** What can be done with a message. */
export function TextTools({ title, text, onQuote, onEdit, children }: Props): ReactNode {
  const t = useText();
  return (
    <span className="message-tools">
      {text && onQuote && <IconButton label={t.talk.quote} icon={TextQuote} onPress={onQuote} />}
      {onEdit && <IconButton label={t.talk.editAsNew} icon={Pencil} onPress={onEdit} />}
      {text && <IconButton label={t.common.copy} icon={Copy} onPress={() => copy(text)} />}
      {text && <IconButton label={t.talk.export} icon={Download} onPress={() => void exportText(title, text)} />}
      {children}
    </span>
  );
}

/** A closed item takes no new message, so there one can only be taken away. */
export function MessageTools({ item, text, isOwn }: { item: ItemView; text: string; isOwn?: boolean }): ReactNode {
  const isOpen = item.lane !== "closed";
  if (!text) return null;
  const quote = (): void => addToDraft(item.id, `> ${text.trim().replaceAll("\n", "\n> ")}\n\n`);
  const edit = (): void => addToDraft(item.id, text);
  return (
    <TextTools
      title={item.title}
      text={text}
      onQuote={isOpen ? quote : undefined}
      onEdit={isOpen && isOwn ? edit : undefined}
    />
  );
}
