import { create } from "zustand";
import { fetchAttachment } from "../api/files";
import type { Post, Quote, Upload } from "../api/generated";
import { withUploads } from "../components/attaching";
import { appended, createDrafts, type Unsent } from "../components/drafts";
import { complain } from "../components/toast";

export interface ChatDraft extends Unsent {
  quote: Quote | null;
  /** How many messages there were when this text was taken to the dialog for a new item. */
  offeredAt: number | null;
}

/** The key of the draft that has no Session yet. */
export const NEW_CHAT = "new";

export const chatDrafts = createDrafts<ChatDraft>({ text: "", attachments: [], quote: null, offeredAt: null }, "chats");

/** The Session whose composer is to take the focus. */
export const useWantedComposer = create<{ session: string | null }>(() => ({ session: null }));

export function focusChatComposer(session: string): void {
  useWantedComposer.setState({ session });
}

export function attach(session: string, more: Upload[]): void {
  chatDrafts.edit(session, { attachments: withUploads(chatDrafts.read(session).attachments, more), offeredAt: null });
}

/** Quotes what is selected within `element`, or else the whole text. */
export function beginQuote(session: string, { message, text }: Quote, element: Element | null): void {
  const selection = getSelection();
  const isWithin = selection && element?.contains(selection.anchorNode) && element.contains(selection.focusNode);
  chatDrafts.edit(session, { quote: { message, text: (isWithin && selection.toString().trim()) || text } });
  focusChatComposer(session);
}

export function editAsNew(session: string, { number: message, body }: Post): void {
  if (body.type !== "user") return;
  const { text, quote } = chatDrafts.read(session);
  chatDrafts.edit(session, { text: appended(text, body.text), quote: quote ?? body.quote, offeredAt: null });
  focusChatComposer(session);
  const uploads = body.attachments.map(async ({ id, name }) => ({
    ...(await fetchAttachment({ session, message }, id)),
    name,
  }));
  Promise.all(uploads).then((all) => all.length > 0 && attach(session, all), complain);
}
