import { Archive, ArchiveRestore, Download, FolderInput, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import { ask } from "../api/client";
import type { SessionChange, SessionView } from "../api/generated";
import { changeSession } from "../api/sessions";
import type { Command } from "../components/pickers";
import { announce, complain } from "../components/toast";
import type { Text } from "../i18n";
import { exportText } from "../item/exporting";
import { openOverlay } from "../shell/overlay";
import { beginRenaming } from "./wishes";

/** What can be done with a Session, wherever it is offered: in its header, its row and the palette. */
export function commandsOf(t: Text, session: SessionView): Command[] {
  const { id, pinned, archived, title } = session;
  const words = t.sessions;
  const change = (change: SessionChange, news?: string) => (): void =>
    void changeSession(id, change).then(() => news && announce(news), complain);
  const save = (): void =>
    void ask("text", { type: "session", session: id, op: { type: "export" } }).then(
      (text) => exportText(title ?? words.untitled, text.trimEnd()),
      complain,
    );
  return [
    { name: words.rename, icon: Pencil, run: () => beginRenaming(id) },
    {
      name: pinned ? words.unpin : words.pin,
      icon: pinned ? PinOff : Pin,
      run: change({ type: "pin", pinned: !pinned }),
    },
    { name: words.move, icon: FolderInput, run: () => openOverlay({ type: "moveSession", session }) },
    { name: words.export, icon: Download, run: save },
    archived
      ? { name: words.restore, icon: ArchiveRestore, run: change({ type: "archive", archived: false }) }
      : { name: words.archive, icon: Archive, run: change({ type: "archive", archived: true }, words.wasArchived) },
    { name: words.delete, icon: Trash2, run: () => openOverlay({ type: "deleteSession", session }) },
  ];
}
