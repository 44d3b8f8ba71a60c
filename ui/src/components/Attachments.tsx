import { useQuery } from "@tanstack/react-query";
import { FileText, Image, Paperclip, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, FileTrigger } from "react-aria-components";
import { ask } from "../api/client";
import type { Attachment, Upload } from "../api/generated";
import { useText } from "../i18n";
import { bytesOf, type Attaching } from "./attaching";
import { IconButton } from "./Button";
import { Unanswered } from "./feedback";
import { LongText } from "./LongText";
import { Sheet } from "./Sheet";

export function AttachButton({ attaching }: { attaching: Attaching }): ReactNode {
  const t = useText();
  return (
    <FileTrigger allowsMultiple onSelect={(files) => void attaching.addFiles(files ?? [])}>
      <IconButton label={t.files.attach} icon={Paperclip} />
    </FileTrigger>
  );
}

/** Files that have not been sent yet. */
export function Uploads({
  uploads,
  onChange,
}: {
  uploads: Upload[];
  onChange: (uploads: Upload[]) => void;
}): ReactNode {
  const t = useText();
  if (uploads.length === 0) return null;
  return (
    <ul className="chips" aria-label={t.files.label}>
      {uploads.map((upload, place) => (
        <li key={place} className="chip">
          <Paperclip />
          <bdi className="clip">{upload.name}</bdi>
          <span className="faint">{t.format.bytes(bytesOf(upload))}</span>
          <IconButton
            label={t.common.remove(upload.name)}
            icon={X}
            onPress={() => onChange(uploads.toSpliced(place, 1))}
          />
        </li>
      ))}
    </ul>
  );
}

export function Attachments({ item, attachments }: { item: string; attachments: Attachment[] }): ReactNode {
  const t = useText();
  const [shown, setShown] = useState<Attachment | null>(null);
  if (attachments.length === 0) return null;
  return (
    <>
      <ul className="chips" aria-label={t.files.label}>
        {attachments.map((attachment, place) => {
          const { name, mediaType, bytes } = attachment;
          const face = (
            <>
              {mediaType.startsWith("image/") ? <Image /> : <FileText />}
              <bdi className="clip">{name}</bdi>
              <span className="faint">{t.format.bytes(bytes)}</span>
            </>
          );
          return (
            <li key={place}>
              {mediaType === "application/pdf" ? (
                <span className="chip">{face}</span>
              ) : (
                <Button className="chip" onPress={() => setShown(attachment)}>
                  {face}
                </Button>
              )}
            </li>
          );
        })}
      </ul>
      {shown && <Preview item={item} attachment={shown} onClose={() => setShown(null)} />}
    </>
  );
}

const textOf = (base64: string): string =>
  new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));

function Preview({
  item,
  attachment: { id, name, mediaType },
  onClose,
}: {
  item: string;
  attachment: Attachment;
  onClose: () => void;
}): ReactNode {
  const isImage = mediaType.startsWith("image/");
  const query = useQuery({
    queryKey: ["attachment", item, id],
    queryFn: async () => {
      const { base64 } = await ask("upload", { type: "attachment", item, id });
      return isImage ? `data:${mediaType};base64,${base64}` : textOf(base64);
    },
    gcTime: 0,
  });
  return (
    <Sheet title={name} onClose={onClose}>
      <div className="sheet-body preview">
        <Unanswered query={query} />
        {query.data !== undefined && (isImage ? <img src={query.data} alt={name} /> : <LongText text={query.data} />)}
      </div>
    </Sheet>
  );
}
