import { create } from "zustand";
import { appended, createDrafts, type Unsent } from "../components/drafts";
import { goToItem, uncovered } from "../shell/route";

export interface MessageDraft extends Unsent {
  /** `null` for the Coordinator. Once anything is written, only the user changes it. */
  action: number | null;
  /** The user chose the recipient. */
  isChosen: boolean;
}

export const messageDrafts = createDrafts<MessageDraft>(
  { text: "", attachments: [], action: null, isChosen: false },
  "messages",
);

/** The item whose composer takes the focus as soon as it shows. */
export const useWantedComposer = create<{ item: string | null }>(() => ({ item: null }));

export function focusComposer(item: string): void {
  goToItem(item, uncovered());
  useWantedComposer.setState({ item });
}

/** Chooses the recipient and leads to the composer. It sends nothing. */
export function beginReply(item: string, action: number | null): void {
  messageDrafts.edit(item, { action, isChosen: true });
  focusComposer(item);
}

/** Writes one of a question's options to whoever asked, in the place of another. The user's own words stay. It sends nothing. */
export function beginAnswer(item: string, action: number | null, option: string, options: string[]): void {
  const { text } = messageDrafts.read(item);
  const own = text.split("\n\n").filter((part) => !options.includes(part.trim()));
  messageDrafts.edit(item, { text: appended(own.join("\n\n"), option) });
  beginReply(item, action);
}

/** The option that stands in a message to whoever asked, if any does. */
export function answerIn(draft: MessageDraft, action: number | null, options: string[]): string | undefined {
  if (draft.action !== action) return undefined;
  return draft.text
    .split("\n\n")
    .map((part) => part.trim())
    .find((part) => options.includes(part));
}

export function addToDraft(item: string, more: string): void {
  messageDrafts.edit(item, { text: appended(messageDrafts.read(item).text, more) });
  focusComposer(item);
}
