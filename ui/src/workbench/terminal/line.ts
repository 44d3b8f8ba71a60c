import { useConnection } from "../../api/agents";
import { askOf, Failure } from "../../api/client";
import type { TerminalOp, TerminalOutput } from "../../api/generated";
import { selected, untilSelected, type Agent } from "../../api/selection";

const RETRY_MILLIS = 500;
/** What a terminal says in answer to a program's query, or to tell of its focus. No key sends these. */
// eslint-disable-next-line no-control-regex
const REPORT = /^\x1b(\[[?>]?[\d;]*(\$y|[cnRtIO])$|[\]P].)/;

export interface Size {
  columns: number;
  rows: number;
}

/** What a line needs of a screen. */
export interface Display {
  /** Ends once the screen has taken it in, which is what paces the programs. */
  show: (output: TerminalOutput) => Promise<void>;
  /** With `null`, the Agent no longer has the terminal. */
  end: (exitCode: number | null) => void;
  complain: (failure: Failure) => void;
}

/** A hidden page's timers are slowed, and would slow the programs too. */
async function untilReachable(agent: Agent): Promise<void> {
  const connection = useConnection.of(agent);
  while (document.hidden || connection.getState().state === "lost") {
    await new Promise<void>((resolve) => {
      const changed = (): void => {
        unsubscribe();
        document.removeEventListener("visibilitychange", changed);
        resolve();
      };
      const unsubscribe = connection.subscribe(changed);
      document.addEventListener("visibilitychange", changed);
    });
  }
}

/** Carries one terminal's output to a screen, and its input back in order. */
export class Line {
  private readonly agent = selected();
  private isReplaying = false;
  private isOver = false;
  private isSending = false;
  /** One character for each byte. */
  private typed = "";
  private sizes: Size[] = [];

  constructor(
    private readonly id: string,
    private readonly display: Display,
  ) {}

  /** With no `cursor`, all that is kept is replayed first. */
  async follow(cursor?: number): Promise<void> {
    while (!this.isOver) {
      await untilReachable(this.agent);
      await untilSelected(this.agent);
      const op: TerminalOp = { type: "read", id: this.id, cursor, follow: true };
      const output = await askOf(this.agent, "terminalOutput", { type: "terminal", op }).catch(Failure.of);
      if (this.isOver) return;
      if (output instanceof Failure) {
        if (output.code === "not_found") return this.end(null);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
        continue;
      }
      this.isReplaying = output.replay;
      await this.display.show(output);
      this.isReplaying = false;
      cursor = output.cursor;
      if (output.exitCode !== null) return this.end(output.exitCode);
    }
  }

  stop(): void {
    this.isOver = true;
  }

  type(text: string): void {
    if (this.isReplaying && REPORT.test(text)) return;
    this.typeBytes(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""));
  }

  typeBytes(bytes: string): void {
    this.typed += bytes;
    void this.send();
  }

  /** They take the place of any that are still unsent. */
  resize(...sizes: Size[]): void {
    this.sizes = sizes;
    void this.send();
  }

  private async end(exitCode: number | null): Promise<void> {
    this.stop();
    await untilSelected(this.agent);
    this.display.end(exitCode);
  }

  /** One request at a time, since the Agent answers requests in any order. */
  private async send(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    for (let op = this.next(); op && !this.isOver; op = this.next()) {
      const failure = await askOf(this.agent, "done", { type: "terminal", op }).then(() => null, Failure.of);
      if (failure && op.type === "write") {
        // The end of a command whose start was lost is another command.
        this.typed = "";
        if (failure.code === "invalid") this.display.complain(failure);
      }
    }
    this.isSending = false;
  }

  private next(): TerminalOp | null {
    const size = this.sizes.shift();
    if (size) return { type: "resize", id: this.id, ...size };
    const base64 = btoa(this.typed);
    this.typed = "";
    return base64 ? { type: "write", id: this.id, base64 } : null;
  }
}
