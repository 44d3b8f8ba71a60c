import { lazy, Suspense, type ReactNode } from "react";
import type { FileContent } from "../../api/generated";
import { Note, Unanswered } from "../../components/feedback";
import { useText } from "../../i18n";
import { FileBar } from "./FileBar";
import { nameOf } from "./paths";
import { Picture } from "./previews";
import { useContent, type Site } from "./requests";
import { TextFile } from "./TextFile";
import { idOf, useUnsaved } from "./unsaved";

const Pdf = lazy(async () => ({ default: (await import("./Pdf")).Pdf }));

/** One file, as whatever it turns out to be. */
export function Viewer({ site, path, line }: { site: Site; path: string; line?: number }): ReactNode {
  const t = useText();
  const query = useContent(site, path);
  const hasEdits = useUnsaved(({ all }) => all[idOf(site.folder, path)] !== undefined);
  const isRefused = query.error !== null && query.error.code !== "disconnected";
  const content = isRefused ? undefined : query.data;
  const disk = content?.body.type === "text" ? content.body : undefined;
  if (disk || (hasEdits && (content || isRefused))) return <TextFile {...{ site, path, line, disk }} />;
  if (!content) {
    return (
      <div className="bench-note">
        {query.error?.code === "not_found" ? <Note tone="info">{t.browse.gone}</Note> : <Unanswered query={query} />}
      </div>
    );
  }
  return (
    <>
      <FileBar site={site} path={path} facts={[t.format.bytes(content.size)]} />
      <Other name={nameOf(path)} content={content} />
    </>
  );
}

function Other({ name, content: { body } }: { name: string; content: FileContent }): ReactNode {
  const t = useText();
  if (body.type !== "media")
    return <p className="empty">{t.browse.binary(body.type === "binary" ? body.mime : null)}</p>;
  if (body.mime !== "application/pdf")
    return <Picture name={name} source={`data:${body.mime};base64,${body.base64}`} />;
  return (
    <Suspense fallback={<p className="empty late">{t.common.loading}</p>}>
      <Pdf name={name} base64={body.base64} />
    </Suspense>
  );
}
