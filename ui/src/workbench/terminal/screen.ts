import { openUrl } from "@tauri-apps/plugin-opener";
import { FitAddon } from "@xterm/addon-fit";
import { SearchAddon } from "@xterm/addon-search";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal } from "@xterm/xterm";
import type { TerminalOutput } from "../../api/generated";
import { complain, copy } from "../../components/toast";
import { currentText } from "../../i18n";
import { IS_MAC } from "../../palette/shortcuts";
import { currentTheme } from "./colours";
import { commandOf } from "./keys";
import { Line, type Size } from "./line";

const SCROLLBACK_LINES = 10_000;
/** The page answers keys and paints between two of these. */
const SLICE_BYTES = 8192;
/** In pasted text these could end the bracket around it, and run the rest. */
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

function bytesOf(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return bytes;
}

/** One terminal's picture. It is kept while the Workbench is closed, so that coming back costs nothing. */
export class Screen {
  readonly element = document.createElement("div");
  readonly search = new SearchAddon();
  readonly xterm = new Terminal({
    allowProposedApi: true,
    fontFamily: getComputedStyle(document.body).getPropertyValue("--font-code"),
    fontSize: 12,
    lineHeight: 1.2,
    minimumContrastRatio: 4.5,
    scrollback: SCROLLBACK_LINES,
    theme: currentTheme(),
  });
  private readonly fitter = new FitAddon();
  private readonly line: Line;
  private isReplaying = false;
  /** What the Agent was last told. */
  private told?: Size;

  constructor(id: string, isNew: boolean, end: (exitCode: number | null) => void) {
    this.line = new Line(id, { show: (output) => this.show(output), end, complain });
    this.element.className = "terminal-screen";
    this.element.dataset.keepsKeys = "";
    this.element.addEventListener("paste", (event) => this.paste(event), true);
    const links = {
      activate: (event: MouseEvent, url: string): void => {
        if (IS_MAC ? event.metaKey : event.ctrlKey) openUrl(url).catch(complain);
      },
      hover: (_: MouseEvent, url: string): void => {
        this.element.title = currentText().terminal.openLink(url, IS_MAC ? "⌘" : "Ctrl");
      },
      leave: (): void => this.element.removeAttribute("title"),
    };
    this.xterm.options.linkHandler = links;
    for (const addon of [this.fitter, this.search, new Unicode11Addon(), new WebLinksAddon(links.activate, links)])
      this.xterm.loadAddon(addon);
    this.xterm.unicode.activeVersion = "11";
    this.xterm.attachCustomKeyEventHandler((event) => commandOf(event) === undefined);
    this.xterm.onData((text) => this.line.type(text));
    this.xterm.onBinary((bytes) => this.line.typeBytes(bytes));
    void this.line.follow(isNew ? 0 : undefined);
  }

  /** Gives the way to take it out again. */
  showIn(host: HTMLElement): () => void {
    host.append(this.element);
    if (!this.xterm.element) this.xterm.open(this.element);
    // Another window may have given the terminal its own size meanwhile.
    this.told = undefined;
    this.fit();
    const observer = new ResizeObserver(() => this.fit());
    observer.observe(host);
    return () => {
      observer.disconnect();
      this.element.remove();
    };
  }

  describe(label: string, isRead: boolean): void {
    this.xterm.textarea?.setAttribute("aria-label", label);
    this.xterm.options.screenReaderMode = isRead;
  }

  copySelection(): void {
    if (this.xterm.hasSelection()) copy(this.xterm.getSelection());
  }

  dispose(): void {
    this.line.stop();
    this.xterm.dispose();
  }

  private paste(event: ClipboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
    const text = event.clipboardData?.getData("text/plain").replace(CONTROLS, "");
    if (text) this.xterm.paste(text);
  }

  private fit(): void {
    if (this.isReplaying || this.element.clientHeight === 0) return;
    this.fitter.fit();
    const { cols: columns, rows } = this.xterm;
    if (this.told?.columns === columns && this.told.rows === rows) return;
    this.told = { columns, rows };
    this.line.resize(this.told);
  }

  private async show({ pieces, restart, replay }: TerminalOutput): Promise<void> {
    if (restart) this.xterm.reset();
    this.isReplaying = replay;
    for (const { base64, columns, rows } of pieces) {
      // Old output is right only at the size that it was written for.
      if (replay) this.xterm.resize(columns, rows);
      const bytes = bytesOf(base64);
      for (let from = 0; from < bytes.length; from += SLICE_BYTES)
        this.xterm.write(bytes.subarray(from, from + SLICE_BYTES));
      await new Promise<void>((resolve) => this.xterm.write("", resolve));
    }
    this.isReplaying = false;
    if (!replay) return;
    this.fit();
    // The start of a full-screen program's picture may be past keeping. A change of size has it drawn anew.
    if (restart && this.xterm.buffer.active.type === "alternate") {
      const { cols: columns, rows } = this.xterm;
      this.line.resize({ columns: columns - 1, rows }, { columns, rows });
    }
  }
}
