import { invoke } from "@tauri-apps/api/core";
import { ask } from "./client";
import type { Upload } from "./generated";

/** What an attachment belongs to. */
export type Holder = { item: string } | { session: string; message: number };

export function fetchAttachment(holder: Holder, id: string): Promise<Upload> {
  if ("item" in holder) return ask("upload", { type: "attachment", item: holder.item, id });
  const { session, message } = holder;
  return ask("upload", { type: "session", session, op: { type: "attachment", message, id } });
}

/** Asks the user where. The answer is whether it was saved. */
export function saveFile(file: Upload): Promise<boolean> {
  return invoke("save", { file });
}

/** In the system's viewer. */
export function openPdf(file: Upload): Promise<void> {
  return invoke("open_pdf", { file });
}

export function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
