import { create } from "zustand";
import { appended, createDrafts, type Unsent } from "../components/drafts";
import { goToItem, uncovered } from "../shell/route";

export interface MessageDraft extends Unsent {
  /** `null` for the Coordinator. Only the user changes it. */
  action: number | null;
}

export const messageDrafts = createDrafts<MessageDraft>({ text: "", attachments: [], action: null }, "messages");

/** The item whose composer takes the focus as soon as it shows. */
export const useWantedComposer = create<{ item: string | null }>(() => ({ item: null }));

export function focusComposer(item: string): void {
  goToItem(item, uncovered());
  useWantedComposer.setState({ item });
}

/** Chooses the recipient and leads to the composer. It sends nothing. */
export function beginReply(item: string, action: number | null): void {
  messageDrafts.edit(item, { action });
  focusComposer(item);
}

export function addToDraft(item: string, more: string): void {
  messageDrafts.edit(item, { text: appended(messageDrafts.read(item).text, more) });
  focusComposer(item);
}
