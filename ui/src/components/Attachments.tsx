import { useQuery } from "@tanstack/react-query";
import { Download, FileText, Image, Paperclip, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button as AriaButton, FileTrigger } from "react-aria-components";
import { fetchAttachment, openPdf, saveFile, type Holder } from "../api/files";
import type { Attachment, Upload } from "../api/generated";
import { useText } from "../i18n";
import { bytesOf, type Attaching } from "./attaching";
import { Button, IconButton } from "./Button";
import { Unanswered } from "./feedback";
import { LongText } from "./LongText";
import { Sheet } from "./Sheet";
import { announce, complain } from "./toast";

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

export function Attachments({ attachments, ...holder }: Holder & { attachments: Attachment[] }): ReactNode {
  const t = useText();
  const [shown, setShown] = useState<Attachment | null>(null);
  if (attachments.length === 0) return null;
  return (
    <>
      <ul className="chips" aria-label={t.files.label}>
        {attachments.map((attachment, place) => (
          <li key={place}>
            <AriaButton className="chip" onPress={() => setShown(attachment)}>
              {attachment.mediaType.startsWith("image/") ? <Image /> : <FileText />}
              <bdi className="clip">{attachment.name}</bdi>{" "}
              <span className="faint">{t.format.bytes(attachment.bytes)}</span>
            </AriaButton>
          </li>
        ))}
      </ul>
      {shown && <Preview holder={holder} attachment={shown} onClose={() => setShown(null)} />}
    </>
  );
}

const textOf = (base64: string): string =>
  new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));

function Preview({
  holder,
  attachment: { id, name, mediaType },
  onClose,
}: {
  holder: Holder;
  attachment: Attachment;
  onClose: () => void;
}): ReactNode {
  const t = useText();
  const [isImage, isPdf] = [mediaType.startsWith("image/"), mediaType === "application/pdf"];
  const query = useQuery({
    queryKey: ["attachment", holder, id],
    queryFn: async () => {
      const { base64 } = await fetchAttachment(holder, id);
      return { base64, text: isImage || isPdf ? null : textOf(base64) };
    },
    gcTime: 0,
  });
  const file = query.data && { name, base64: query.data.base64 };
  const save = (upload: Upload): void =>
    void saveFile(upload).then((isSaved) => isSaved && announce(t.files.saved), complain);
  return (
    <Sheet title={name} size={isPdf ? "small" : "large"} onClose={onClose}>
      <div className="sheet-body preview">
        <Unanswered query={query} />
        {file && isImage && <img src={`data:${mediaType};base64,${file.base64}`} alt={name} />}
        {query.data?.text && <LongText text={query.data.text} />}
        {isPdf && <p className="soft">{t.files.pdf}</p>}
      </div>
      <div className="sheet-foot">
        <Button icon={Download} isDisabled={!file} onPress={() => file && save(file)}>
          {t.files.saveAs}
        </Button>
        {isPdf && (
          <Button look="primary" isDisabled={!file} onPress={() => file && void openPdf(file).catch(complain)}>
            {t.files.open}
          </Button>
        )}
      </div>
    </Sheet>
  );
}
