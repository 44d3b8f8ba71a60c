// pdf.js only draws here: no script, form or link of a PDF is active.
import { getDocument, PDFWorker, TextLayer, type PDFDocumentProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import PdfThread from "pdfjs-dist/legacy/build/pdf.worker.min.mjs?worker";
import { ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { VList } from "virtua";
import { IconButton } from "../../components/Button";
import { useText } from "../../i18n";

const MARGIN = 32;
const MOST_PIXELS = 16_000_000;
const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3];

/** The content policy lets the page fetch nothing, so character maps come as modules, each when it is needed. */
const CHARACTER_MAPS = import.meta.glob<string>("/node_modules/pdfjs-dist/cmaps/*.bcmap", {
  query: "?url&inline",
  import: "default",
  exhaustive: true,
});

function bytesOf(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

class CharacterMaps {
  async fetch({ name }: { name: string }): Promise<{ cMapData: Uint8Array; isCompressed: boolean }> {
    const address = await CHARACTER_MAPS[`/node_modules/pdfjs-dist/cmaps/${name}.bcmap`]?.();
    if (!address) throw new Error(`There is no character map ${name}.`);
    return { cMapData: bytesOf(address.slice(address.indexOf(",") + 1)), isCompressed: true };
  }
}

interface Opened {
  base64: string;
  pdf?: PDFDocumentProxy;
  /** Height by width of the first page, which the others are taken to have until they are read. */
  shape?: number;
  error?: Error;
}

function useDocument(base64: string): Opened | undefined {
  const [opened, setOpened] = useState<Opened>();
  useEffect(() => {
    const thread = new PdfThread();
    const worker = PDFWorker.fromPort({ port: thread }) as PDFWorker;
    const task = getDocument({
      data: bytesOf(base64),
      worker,
      isEvalSupported: false,
      CMapReaderFactory: CharacterMaps,
    });
    const open = async (): Promise<Opened> => {
      const pdf = await task.promise;
      const { width, height } = (await pdf.getPage(1)).getViewport({ scale: 1 });
      return { base64, pdf, shape: height / width };
    };
    void open()
      .catch((error: Error) => ({ base64, error }))
      .then((result) => task.destroyed || setOpened(result));
    return () => void task.destroy().finally(() => thread.terminate());
  }, [base64]);
  return opened?.base64 === base64 ? opened : undefined;
}

export function Pdf({ name, base64 }: { name: string; base64: string }): ReactNode {
  const t = useText();
  const { pdf, shape = 1, error } = useDocument(base64) ?? {};
  const frame = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  const [zoom, setZoom] = useState(ZOOMS.indexOf(1));
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(Math.floor(entry?.contentRect.width ?? 0)));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  const width = (room - MARGIN) * (ZOOMS[zoom] ?? 1);
  return (
    <div className="pdf" ref={frame}>
      {error && (
        <p className="empty">
          {error.name === "PasswordException" ? t.browse.lockedPdf : t.browse.brokenPdf(error.message)}
        </p>
      )}
      {!pdf && !error && <p className="empty late">{t.common.loading}</p>}
      {pdf && width > 0 && (
        <>
          <VList
            role="document"
            aria-label={name}
            tabIndex={0}
            style={{ overflowX: "auto" }}
            data={{ length: pdf.numPages }}
          >
            {(_, place) => <Page key={place} pdf={pdf} number={place + 1} width={width} shape={shape} />}
          </VList>
          <div className="pdf-tools">
            <span>{t.browse.pages(pdf.numPages)}</span>
            <IconButton label={t.browse.zoomOut} icon={ZoomOut} onPress={() => setZoom(Math.max(zoom - 1, 0))} />
            <IconButton
              label={t.browse.zoomIn}
              icon={ZoomIn}
              onPress={() => setZoom(Math.min(zoom + 1, ZOOMS.length - 1))}
            />
          </div>
        </>
      )}
    </div>
  );
}

function Page({
  pdf,
  number,
  width,
  shape,
}: {
  pdf: PDFDocumentProxy;
  number: number;
  width: number;
  shape: number;
}): ReactNode {
  const sheet = useRef<HTMLDivElement>(null);
  const [ownShape, setShape] = useState(shape);
  const t = useText();
  useEffect(() => {
    const ending = new AbortController();
    const draw = async (): Promise<void> => {
      const page = await pdf.getPage(number);
      if (ending.signal.aborted) return;
      const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width });
      setShape(viewport.height / viewport.width);
      const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (viewport.width * viewport.height)));
      const [canvas, container] = [document.createElement("canvas"), document.createElement("div")];
      Object.assign(canvas, { width: viewport.width * density, height: viewport.height * density });
      const canvasContext = canvas.getContext("2d") as CanvasRenderingContext2D;
      const drawing = page.render({ canvasContext, viewport, transform: [density, 0, 0, density, 0, 0] });
      ending.signal.addEventListener("abort", () => drawing.cancel());
      await drawing.promise;
      container.style.setProperty("--scale-factor", String(viewport.scale));
      await new TextLayer({ textContentSource: page.streamTextContent(), container, viewport }).render();
      page.cleanup();
      if (!ending.signal.aborted) sheet.current?.replaceChildren(canvas, container);
    };
    draw().catch(
      (error: Error) => ending.signal.aborted || sheet.current?.replaceChildren(t.browse.brokenPdf(error.message)),
    );
    return () => ending.abort();
  }, [pdf, number, width, t]);
  return (
    <div className="pdf-page">
      <div ref={sheet} style={{ width, height: width * ownShape }} />
    </div>
  );
}
