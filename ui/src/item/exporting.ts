import { ask } from "../api/client";
import { base64Of, saveFile } from "../api/files";
import type { ItemView, Message } from "../api/generated";
import { announce, complain } from "../components/toast";
import { currentText } from "../i18n";
import { speakerOf } from "./speaker";

const MESSAGES_PER_PAGE = 200;

/** Saves a text under a name made from the item's title. */
export async function exportText(title: string, text: string, extension = "md"): Promise<void> {
  const words = title.slice(0, 60).match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["item"];
  try {
    const file = { name: `${words.join("-")}.${extension}`, base64: await base64Of(new Blob([text, "\n"])) };
    if (await saveFile(file)) announce(currentText().files.saved);
  } catch (thrown) {
    complain(thrown);
  }
}

async function allMessages(item: string): Promise<Message[]> {
  const pages: Message[][] = [];
  let before: number | undefined;
  do {
    const page = await ask("messages", { type: "messages", item, before, limit: MESSAGES_PER_PAGE });
    pages.unshift(page);
    before = page[0]?.number;
  } while (before !== undefined && before > 1);
  return pages.flat();
}

export function exportConversation(item: ItemView): void {
  const t = currentText();
  const section = (message: Message): string[] => {
    const { action, at, text, attachments } = message;
    return [
      `## ${[speakerOf(t, item, message), action && t.common.action(action), t.format.moment(at)].filter(Boolean).join(" · ")}`,
      text,
      attachments.map(({ name }) => `- ${name}`).join("\n"),
    ];
  };
  const response = item.response === null ? [] : [`## ${t.target.response}`, item.response];
  allMessages(item.id).then((messages) => {
    const parts = [`# ${item.title}`, item.requirement, ...messages.flatMap(section), ...response];
    return exportText(item.title, parts.filter(Boolean).join("\n\n"));
  }, complain);
}
