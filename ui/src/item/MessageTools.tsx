import { Copy, Download, Pencil, TextQuote } from "lucide-react";
import type { ReactNode } from "react";
import type { ItemView } from "../api/generated";
import { IconButton } from "../components/Button";
import { copy } from "../components/feedback";
import { useText } from "../i18n";
import { addToDraft } from "./drafts";
import { exportText } from "./exporting";

/** What can be done with a message. A closed item takes no new one, so there it can only be taken away. */
export function MessageTools({ item, text, isOwn }: { item: ItemView; text: string; isOwn?: boolean }): ReactNode {
  const t = useText();
  const isOpen = item.lane !== "closed";
  if (!text) return null;
  return (
    <span className="message-tools">
      {isOpen && (
        <IconButton
          label={t.talk.quote}
          icon={TextQuote}
          onPress={() => addToDraft(item.id, `> ${text.trim().replaceAll("\n", "\n> ")}\n\n`)}
        />
      )}
      {isOpen && isOwn && (
        <IconButton label={t.talk.editAsNew} icon={Pencil} onPress={() => addToDraft(item.id, text)} />
      )}
      <IconButton label={t.common.copy} icon={Copy} onPress={() => copy(text)} />
      <IconButton label={t.talk.export} icon={Download} onPress={() => void exportText(item.title, text)} />
    </span>
  );
}
