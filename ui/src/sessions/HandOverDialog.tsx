import type { ReactNode } from "react";
import { keepItem, keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import type { Upload } from "../api/generated";
import { once } from "../api/once";
import { chatDrafts, NEW_CHAT } from "../chat/drafts";
import { Switch } from "../components/fields";
import { carryOver } from "../create/carrying";
import { place } from "../create/CreateDialog";
import { itemDrafts, type ItemDraft } from "../create/draft";
import { DraftSheet } from "../create/DraftSheet";
import type { Order } from "../create/order";
import { useText } from "../i18n";
import { openOverlay } from "../shell/overlay";

const keyOf = (session: string | undefined): string => `session/${session ?? ""}`;

interface Written {
  text: string;
  attachments: Upload[];
  workspace: string;
}

/** Opens the dialog with what a composer holds. The composer keeps it until the item is created. */
export function beginHandOver(session: string | undefined, { text, attachments, workspace }: Written): void {
  const key = keyOf(session);
  carryOver(key, text, attachments);
  if (workspace && (!session || itemDrafts.read(key).workspace === null)) itemDrafts.edit(key, { workspace });
  openOverlay({ type: "handOver", session });
}

export function discardDrafts(session: string): void {
  itemDrafts.discard(keyOf(session));
  chatDrafts.discard(session);
}

/** The user stays in the Session, which shows the item. With no Session yet, the item opens. */
export function HandOverDialog({ session }: { session?: string }): ReactNode {
  const t = useText();
  const key = keyOf(session);
  const { hasContext } = itemDrafts.use(key);
  const send = async (order: Order, draft: ItemDraft): Promise<void> => {
    if (session) {
      const item = { ...order.item, session, sessionContext: draft.hasContext };
      keepItem(await once(`create/${key}`, item, (requestId) => ask("item", { type: "create", requestId, item })));
      void refresh(keys.settings);
    } else {
      await place(key, order);
      if (draft.goal.includes(chatDrafts.read(NEW_CHAT).text)) chatDrafts.discard(NEW_CHAT);
    }
  };
  return (
    <DraftSheet title={t.create.title} draftKey={key} isOnce={session !== undefined} send={send}>
      {session && (
        <Switch
          label={t.origin.include}
          help={t.origin.includeHelp}
          isOn={hasContext}
          onChange={(isOn) => itemDrafts.edit(key, { hasContext: isOn })}
        />
      )}
    </DraftSheet>
  );
}
