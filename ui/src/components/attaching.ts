import { useEffect, useEffectEvent, type ClipboardEvent } from "react";
import { create } from "zustand";
import { base64Of } from "../api/files";
import type { Upload } from "../api/generated";
import type { DropSignal } from "../api/live";
import { held } from "../api/selection";
import { currentText } from "../i18n";
import { complain } from "./toast";

// The Agent decides what it takes. These only spare reading and holding what it would refuse.
const MAX_BYTES = 10 * 1024 * 1024;
const MAX_TOTAL_BYTES = 50 * 1024 * 1024;
const MAX_COUNT = 10;

export function bytesOf({ base64 }: Upload): number {
  return (base64.length / 4) * 3 - (base64.endsWith("==") ? 2 : base64.endsWith("=") ? 1 : 0);
}

export function withUploads(kept: Upload[], more: Upload[]): Upload[] {
  const all = [...kept];
  for (const upload of more) {
    if (all.some(({ name, base64 }) => name === upload.name && base64 === upload.base64)) continue;
    const total = [...all, upload].reduce((sum, one) => sum + bytesOf(one), 0);
    if (all.length < MAX_COUNT && total <= MAX_TOTAL_BYTES) all.push(upload);
    else complain(currentText().files.noRoom(upload.name));
  }
  return all;
}

async function readFile(file: File): Promise<Upload> {
  const t = currentText();
  if (file.size > MAX_BYTES) throw new Error(t.files.tooLarge(file.name));
  const base64 = await base64Of(file).catch((cause: Error) => {
    throw new Error(t.files.unreadable(file.name, cause.message));
  });
  return { name: file.name, base64 };
}

/** WebKitGTK leaves a copied image out of the paste event, and gives it only when asked. */
async function clipboardImages(): Promise<File[]> {
  const images = (await navigator.clipboard.read()).filter(({ types }) => types.includes("image/png"));
  return Promise.all(images.map(async (image) => new File([await image.getType("image/png")], "image.png")));
}

type Receiver = (uploads: Upload[]) => void;

/** A drop goes to the last of these, which is the one in front. */
const receivers: Receiver[] = [];

export const useDragging = create(() => ({ isOver: false }));

export function takeDrop(signal: DropSignal): void {
  const t = currentText();
  const receive = receivers.at(-1);
  useDragging.setState({ isOver: signal.type === "dragging" && signal.over && receive !== undefined });
  if (signal.type === "dragging") return;
  if (!receive) return complain(t.files.nowhere);
  for (const { name, cause } of signal.unread)
    complain(cause === null ? t.files.tooLarge(name) : t.files.unreadable(name, cause));
  receive(signal.files);
}

export interface Attaching {
  addFiles: (files: Iterable<File>) => Promise<void>;
  onPaste: (event: ClipboardEvent) => void;
}

/** Takes files that are picked, pasted, or dropped on the window. */
export function useAttaching(receive: Receiver): Attaching {
  const onDrop = useEffectEvent(receive);
  useEffect(() => {
    const receiver: Receiver = (uploads) => onDrop(uploads);
    receivers.push(receiver);
    return () => void receivers.splice(receivers.indexOf(receiver), 1);
  }, []);
  const addFiles = async (files: Iterable<File>): Promise<void> => {
    for (const file of [...files]) await held(readFile(file)).then((upload) => receive([upload]), complain);
  };
  const onPaste = (event: ClipboardEvent): void => {
    const { files, types } = event.clipboardData;
    if (files.length > 0) {
      event.preventDefault();
      void addFiles(files);
    } else if (types.length === 0) {
      held(clipboardImages()).then(addFiles, complain);
    }
  };
  return { addFiles, onPaste };
}
